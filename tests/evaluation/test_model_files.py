import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.meka_learners import MEKA_LEARNERS
from mlstrat_weka.bridge.mulan_learners import LEARNERS
from mlstrat_weka.bridge.objects import Serialized
from mlstrat_weka.evaluation.models.model import from_bytes, read_model
from tests.evaluation.samples import learnable

DATA = learnable(rows=40)
VERSION_1 = Path(__file__).with_name("models-version-1")
QUICK = {
    "meka.MLRF": " -k 2",
    "meka.BPNN": " -E 2",
    "meka.DBPNN": " -E 2 base='meka.BPNN -E 2'",
    "meka.MULAN": " -S BR",
    "meka.ERFH": " -I 2",
    "meka.DeepML": " -E 2",
    "meka.CDN": " -I 9 -Ic 3",
    "meka.CDT": " -I 9 -Ic 3",
}


@pytest.mark.parametrize("name", [name for name in (*LEARNERS, *MEKA_LEARNERS) if name != "HMC"])
def test_a_saved_model_predicts_what_the_learner_does_in_a_fold(tmp_path, name):
    learner, train, test = name + QUICK.get(name, ""), np.arange(30), np.arange(30, 40)
    ms.MulanClassifier(learner).fit(DATA.take(train)).save(tmp_path / "model")
    saved = read_model(tmp_path / "model", trusted=False).predict(DATA.take(test).table())
    in_fold = ms.cross_validate(DATA, learner, [(train, test)], predictions=True).predictions
    assert set(in_fold.columns.get_level_values(0)) == {*saved, "truth", "fold"}
    for output, values in saved.items():
        assert (in_fold[output].to_numpy() == values).all()


@pytest.mark.parametrize("path", sorted(VERSION_1.glob("*.model")), ids=lambda path: path.stem)
def test_models_of_version_1_predict_as_in_the_process_that_saved_them(path):
    """Between them, they hold each of our own Java learners. Never write them anew."""
    expected = json.loads((VERSION_1 / "expected.json").read_text("utf-8"))[path.stem]
    model, rows = ms.load_model(path), pd.read_csv(VERSION_1 / "rows.csv")
    assert model.predict(rows).tolist() == expected["bipartition"]
    if "confidences" in expected:
        np.testing.assert_allclose(model.predict_proba(rows), expected["confidences"], atol=1e-12)


def test_a_model_of_version_2_still_predicts():
    """Release 0.4.0 saved it. Never write it anew."""
    model = ms.load_model(Path(__file__).with_name("model-version-2.model"), trust=True)
    rows = pd.DataFrame({"legs": [4, 0], "size": [1, 9]})
    assert model.predict(rows).tolist() == [[0, 1], [1, 0]]


@pytest.fixture
def saved(tmp_path):
    ms.MulanClassifier().fit(DATA).save(tmp_path / "saved")
    return tmp_path / "saved"


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        files = {one: archive.read(one) for one in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for one, content in (files | {name: change(files[name])}).items():
            archive.writestr(one, content)
    return path


@pytest.mark.parametrize(
    "class_name",
    [
        "java.util.PriorityQueue",
        "weka.classifiers.misc.SerializedClassifier",
        "weka.core.converters.ArffLoader",
        "weka.filters.unsupervised.instance.MultiLabelStratify",
    ],
)
def test_a_class_that_no_model_needs_is_refused(saved, class_name):
    inside = java("java.util.ArrayList")([java(class_name)()])
    content = Serialized.of(inside, "java.io.Serializable").content
    with pytest.raises(ms.InputError, match=f"holds the Java class {class_name}.*--trust"):
        ms.load_model(rewritten(saved, "learner.ser", lambda _: content)).predict(DATA)


def test_trust_accepts_any_class(tmp_path):
    model = ms.MulanClassifier("BR", "Vote").fit(DATA)
    model.save(tmp_path / "model")
    with pytest.raises(ms.InputError, match="Vote"):
        ms.load_model(tmp_path / "model").predict(DATA)
    assert (
        ms.load_model(tmp_path / "model", trust=True).predict(DATA) == model.predict(DATA)
    ).all()


def test_a_newer_or_damaged_file_says_so_and_none_is_overwritten(saved):
    with pytest.raises(ms.InputError, match="exists already"):
        ms.load_model(saved).save(saved)
    whole = saved.read_bytes()
    with pytest.raises(ms.InputError, match="was not loaded"):
        ms.load_model(rewritten(saved, "learner.ser", lambda content: content[:-99])).predict(DATA)
    with pytest.raises(ms.InputError, match=r"format version 3.*upgrade"):
        ms.load_model(rewritten(saved, "model.json", lambda _: '{"format_version": 3}'))
    for content in (whole[:-50], b"", b"a,b\n"):
        saved.write_bytes(content)
        with pytest.raises(ms.InputError, match="not a model"):
            ms.load_model(saved)


def test_a_change_of_any_one_bit_is_refused_or_changes_nothing():
    whole = (VERSION_1 / "br.model").read_bytes()
    expected, refused = from_bytes(whole, False), 0
    # Every bit of the zip's headers and directory, and a sample of the packed bytes between them.
    starts = [at for at in range(len(whole)) if whole.startswith(b"PK", at)]
    places = {at + step for at in starts for step in range(60)} | set(range(0, len(whole), 100))
    for at in places & set(range(len(whole))):
        for bit in range(8):
            changed = whole[:at] + bytes([whole[at] ^ 1 << bit]) + whole[at + 1 :]
            try:
                model = from_bytes(changed, False)
            except ms.InputError as error:
                refused += "it is damaged" in str(error)
            else:
                assert (repr(model), model.content) == (repr(expected), expected.content)
    assert refused > 1000
