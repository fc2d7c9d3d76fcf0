"""Whatever a user pickled with a release loads and works. ``pickles.py`` wrote the samples."""

import copy
import pickle
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from sklearn.base import clone

import mlstrat_weka as ms
from mlstrat_weka import pickling
from tests.released import pickles
from tests.released.pickles import X, Y

SAMPLES = {
    path.stem.removeprefix("objects-"): pickle.loads(path.read_bytes())
    for path in sorted(Path(__file__).parent.glob("objects-*.pickle"))
}


def each(*kinds):
    """Runs a test on every sample of these kinds, with its name and the results that it had."""
    cases = [
        pytest.param((release, kind, name), id=f"{release}-{name}")
        for release, sample in SAMPLES.items()
        for kind in kinds
        for name in sample["pickles"][kind]
    ]
    return pytest.mark.parametrize("stored", cases, indirect=True)


@pytest.fixture
def stored(request, tmp_path):
    release, kind, name = request.param
    sample = SAMPLES[release]
    pickles.write_files(tmp_path, sample["files"])
    thing = pickles.loads(sample["pickles"][kind][name], tmp_path)
    return thing, name, sample["results"][kind][name]


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """The same data sets, loaded by this code."""
    folder = tmp_path_factory.mktemp("fresh")
    pickles.write_files(folder, pickles.files())
    with chdir(folder):
        return pickles.data_sets()


def assert_same_results(thing, then):
    now = pickles.results_of(thing)
    np.testing.assert_equal({name: now[name] for name in then}, then)


def dense(features):
    return features.toarray() if scipy.sparse.issparse(features) else features


@each("data_sets")
def test_a_data_set_has_its_labels_and_features(stored, fresh):
    data, name, _ = stored
    assert repr(data) == repr(fresh[name])
    assert data.labels.names == fresh[name].labels.names
    assert np.array_equal(data.labels.toarray(), fresh[name].labels.toarray())
    assert np.array_equal(dense(data.features), dense(fresh[name].features))
    assert np.array_equal(dense(data.take([3, 1]).features), dense(data.features)[[3, 1]])
    assert ms.stratify(data, 2).quality.exact


@each("splits")
def test_a_split_keeps_its_rows_and_scores(stored):
    split, name, then = stored
    assert_same_results(split, then)
    assert "misplaced" in str(split)
    assert "misplaced" in split._repr_html_()
    n_untested = name in ("named", "test and folds")
    assert split.table.shape[1] == len(split.folds()) + n_untested == split.n_parts


@pytest.mark.parametrize("release", [r for r in SAMPLES if SAMPLES[r].get("stored split")])
def test_a_stored_split_still_knows_the_rows_and_groups_that_had_gone(release, tmp_path):
    contents, parts = SAMPLES[release]["stored split"]
    pickles.write_files(tmp_path, contents)
    assert ms.load_split(tmp_path, Y[10:]).assignment.tolist() == parts[10:]
    by_group = ["new0", "new1", "new2", "new3", *pickles.IDS[4:].tolist()]
    split = ms.stratify(Y, 2, ids=by_group, groups=pickles.PATIENTS, fixed=tmp_path)
    assert split.assignment.tolist() == parts


@pytest.mark.parametrize("release", [release for release in SAMPLES if release >= "0.4"])
def test_a_stored_split_still_tells_corrected_labels_from_another_order(release, tmp_path):
    contents, parts = SAMPLES[release]["stored split"]
    pickles.write_files(tmp_path, contents)
    labels = Y[10:].copy()
    with pytest.raises(ms.InputError, match="the same labels in another order"):
        ms.load_split(tmp_path, labels[[1, 0, *range(2, 30)]])
    labels[0, 0] ^= 1
    assert ms.load_split(tmp_path, labels).assignment.tolist() == parts[10:]


@each("splitters")
def test_a_splitter_keeps_its_folds(stored):
    splitter, _, then = stored
    assert_same_results(splitter, then)
    assert_same_results(clone(splitter, safe=False), then)
    assert f"method={splitter.method!r}" in repr(splitter)


@each("evaluations")
def test_an_evaluation_has_all_its_tables(stored):
    result, name, then = stored
    assert_same_results(result, then)
    assert "hamming_loss" in str(result)
    assert result.left_out == {}
    assert len(result.summary) == len(result.learners) * len(result.scores.columns)
    assert len(result.per_label) == 3 * len(result.scores)
    assert [one["name"] for one in result.to_dict()["learners"]] == list(result.learners)
    if name == "predictions":
        table = result.predictions
        assert np.array_equal(table["truth"].loc[0], Y)
        wrong = (table["bipartition"] != table["truth"]).to_numpy().mean()
        assert wrong == pytest.approx(np.mean(then["hamming_loss"]))
        assert result.pooled["hamming_loss"] == pytest.approx(wrong)


def test_pooled_scores_that_were_never_kept_are_refused(tmp_path):
    result = pickles.loads(SAMPLES["0.1.0"]["pickles"]["evaluations"]["folds"], tmp_path)
    with pytest.raises(ms.InputError, match=r"0\.1\.0 kept no predictions"):
        _ = result.pooled


@each("estimators")
def test_an_estimator_predicts_as_it_did_and_can_be_fitted(stored):
    estimator, _, then = stored
    assert_same_results(estimator, then)
    assert clone(estimator).fit(X, Y).predict(X).shape == Y.shape


@each("others")
def test_the_other_objects_equal_those_made_now(stored, tmp_path, request):
    thing, name, _ = stored
    release = request.node.callspec.params["stored"][0]
    if name in ms.__all__:
        assert thing is getattr(ms, name)
    elif name == "Learner with an object":
        assert len(ms.cross_validate(ms.load(X, Y), thing, 2).scores) == 2
    elif name.startswith("Learner "):
        text = name.removeprefix("Learner ")
        if text == "HOMER" and release < "0.4":  # It keeps the default base that it had.
            text += " base=weka.classifiers.trees.J48"
        now = ms.Learner(text)
        assert (thing, repr(thing)) == (now, repr(now))
    elif name == "describe()":
        assert (thing, repr(thing)) == (ms.describe(Y), repr(ms.describe(Y)))
    elif name == "quality":
        now = ms.stratify(Y, 3, method="random").quality
        assert (thing.to_dict(), thing.lpd, repr(thing)) == (now.to_dict(), now.lpd, repr(now))
    elif name == "ranking":
        assert thing.ranks.equals(ms.rank(pickles.SCORES).ranks)
        assert thing.findings[0] in " ".join(str(thing).split())
        assert "<table" in thing._repr_html_()
    elif name == "detection set":
        split = ms.stratify(thing, 2)
        assert split.table.sum(axis=1).tolist() == (2 * Y.sum(axis=0)).tolist()
        assert ms.write_parts(thing, split, tmp_path / "parts")[0].name == "boxes-fold0.json"
    elif name == "labels":
        assert np.array_equal(ms.stratify(thing, 2).assignment, ms.stratify(Y, 2).assignment)
    else:
        assert isinstance(thing, ms.InputError)
        assert "missing" in str(thing)


@pytest.fixture(scope="module")
def made_now():
    return pickles.sample()


def test_new_pickles_name_no_private_module(made_now):
    named = {
        (name, module.decode())
        for contents in made_now["pickles"].values()
        for name, content in contents.items()
        if name not in (*ms.__all__, "error")  # Python names classes and functions its own way.
        for module in re.findall(rb"mlstrat_weka[.a-z_]*", content)
    }
    assert {entry for entry in named if entry[1] != pickling.__name__} == set()


def test_every_pickle_loads_in_a_process_that_has_imported_nothing(made_now, tmp_path):
    (tmp_path / "samples").write_bytes(pickle.dumps([*SAMPLES.values(), made_now]))
    code = """
import io, pickle
class Unpickler(pickle.Unpickler):
    persistent_load = str
samples = pickle.load(open("samples", "rb"))
kinds = [kind for sample in samples for kind in sample["pickles"].values()]
print(len([Unpickler(io.BytesIO(one)).load() for kind in kinds for one in kind.values()]))
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    kinds = [kind for one in (*SAMPLES.values(), made_now) for kind in one["pickles"].values()]
    assert int(done.stdout) == sum(map(len, kinds))


def test_a_state_from_a_later_release_is_refused(monkeypatch):
    split = ms.stratify(Y, 2, method="random")
    with monkeypatch.context() as later:
        later.setattr(ms.Split, "_version", ms.Split._version + 1)
        content = pickle.dumps(split)
    with pytest.raises(ms.InputError, match="from a later release"):
        pickle.loads(content)


def test_a_users_subclass_stays_itself():
    class Mine(ms.MultilabelStratifiedKFold):
        pass

    copied = copy.deepcopy(Mine(4))
    assert (type(copied), copied.n_splits) == (Mine, 4)
