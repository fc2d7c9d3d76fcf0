"""On the same folds, we get what a plain Java program gets from Mulan's own loader and learners."""

import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.measures import MEASURES
from mlstrat_weka.bridge.meka_learners import MEKA_LEARNERS, OUR_OPTIONS
from mlstrat_weka.bridge.mulan_learners import LEARNERS
from tests.evaluation.samples import write_awkward_arff, write_hierarchy
from tests.plain_mulan import PlainMulan
from tests.real_data import load_set

RANKERS = ("MMP", "Copy", "CopyWeight", "Ignore")
# Mulan's SelectRandom has no seed, HMC needs a hierarchy, and plain Mulan cannot run the others.
APART = ("SelectRandom", "HMC", "IBLRML", "RPC", "MLPP", "MLC45", "AdaBoostMR", "RankSVM", "MMAC")
APART += ("AdaBoostMH", "SelectMax", "SelectMin")  # Mulan's own are faulty.
REPEATABLE = [name for name in LEARNERS if name not in APART] + [
    "OneThreshold over=MLkNN measure=micro_f1 folds=2",
    "BR base=J48",
    "PPT prune=5 pruned=drop",
    "RAkEL models=5 subset=2 threshold=0.7",
    "ECC models=2 vote=bipartitions replacement=False",
    "BRkNN k=5 extension=b",
    "BPMLL hidden=4 epochs=5 rate=0.1 centre=False",
    "IncludeLabels base=AdaBoostM1",
    "MMP update=max loss=one_error standardize=False",
]


@pytest.fixture(scope="module")
def mulan(tmp_path_factory):
    return PlainMulan(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def on_emotions(datasets, mulan):
    """Ours run in one call, one after another, so a learner that disturbs the next is caught."""
    data = load_set("emotions")
    split = ms.stratify(data.labels, (0.25, 0.75))
    files = datasets / "emotions.arff", datasets / "emotions.xml"
    ours = ms.cross_validate(data, REPEATABLE, split, convention="mulan").scores
    return ours, mulan.scores(*files, split.assignment - 1, REPEATABLE)


def assert_same(ours, theirs):
    ours = ours.drop(columns="undefined_labels")
    np.testing.assert_allclose(ours, theirs[ours.columns], rtol=0, atol=1e-9)


@pytest.mark.parametrize("learner", REPEATABLE)
def test_every_learner_gives_plain_mulans_numbers(on_emotions, learner):
    ours, theirs = (scores.loc[learner] for scores in on_emotions)
    ours = ours.dropna(axis=1)
    if learner in RANKERS and learner != "MMP":  # Mulan's own give no confidences.
        ours = ours.drop(columns=["map", "micro_auc"])
    assert len(ours.columns) == (3 if learner.split()[0] in RANKERS else 8)
    if learner == "RCut":  # Mulan's own drops the ranking and the confidences.
        ours = ours.drop(columns=["coverage", "ranking_loss", "map", "micro_auc"])
    assert_same(ours, theirs)


def test_every_meka_learner_predicts_what_plain_meka_does(datasets, mulan):
    """Ours share one table and one JVM, so a learner that disturbs the next is caught."""
    quick = {"BPNN": "-E 2", "PMCC": "-Is 11", "CDN": "-I 30 -Ic 9", "CDT": "-I 30 -Ic 9"}
    quick |= {
        "DBPNN": f"-E 2 -W {MEKA_LEARNERS['meka.BPNN']} -- -E 2",
        "DeepML": "-E 2",
        "ERFH": "-I 2",
        "PLST": "-W meka.classifiers.multitarget.CR -- -W weka.classifiers.functions.SMOreg",
        "PSUpdateable": "-I 20",
        "RAkEL": "-M 10",
    }
    classes = list(MEKA_LEARNERS.values())
    commands = [f"{name} {quick.get(name.split('.')[-1], '')}" for name in classes] + [
        f"{MEKA_LEARNERS['meka.BaggingML']} -I 2 -S 7 -W {MEKA_LEARNERS['meka.RAkEL']} -- -k 6 "
        '-W weka.classifiers.functions.SMO -- -K "weka.classifiers.functions.supportVector.'
        'PolyKernel -E 2"'
    ]
    # MEKA gives these as counts. RAkEL's ten subsets hold the labels this often.
    voters = {
        "RAkEL -M 10": np.array([2, 6, 5, 6, 5, 6]),
        "FW": 5,
        "RandomSubspaceML": 10,
        "BaggingML -I 2": 10,
    }
    theirs = mulan.meka_confidences(datasets / "emotions.arff", 6, 40, 20, commands)
    data = load_set("emotions")
    train, test = data.take(range(40)), data.take(range(40, 60))
    for command, counts in zip(commands, theirs, strict=True):
        model = ms.MekaClassifier(command.removeprefix("meka.classifiers.multilabel."))
        if ms.Learner(command).name in OUR_OPTIONS:
            model.set_params(normalize=False)
        model.fit(train)
        expected = counts / voters.get(command.split(" -S")[0].split(".")[-1].strip(), 1)
        if "MajorityLabelset" in command:  # MEKA's own evaluation loses its predictions.
            labelsets, sizes = np.unique(train.labels.toarray(), axis=0, return_counts=True)
            expected = np.tile(labelsets[sizes.argmax()], (20, 1))
        assert model.predict_proba(test).tolist() == expected.tolist(), command
        assert 0 <= expected.min() <= expected.max() <= 1 + 1e-12, command
        if command.endswith(".BR "):
            assert (model.predict(test) == (expected >= 0.5)).all()


def test_every_measure_is_mulans_own_on_a_hierarchy(tmp_path, mulan):
    rng = np.random.default_rng(0)
    depths = rng.integers(0, 4, 100)
    rows = [(d + rng.normal(), d > 2, rng.random() < 0.4, d > 1, d > 0) for d in depths]
    files = write_hierarchy(tmp_path, [(x, *map(int, labels)) for x, *labels in rows])
    data = ms.load(*files)
    result = ms.cross_validate(data, "BR", 2, measures="all", convention="mulan")
    assert list(result.scores.columns[:-1]) == list(MEASURES)
    theirs = mulan.scores(*files, result.split.assignment, measures="all")
    assert_same(result.scores, theirs)


def test_hmc_is_mulans_own(tmp_path, mulan):
    rng = np.random.default_rng(0)
    arff, xml = tmp_path / "tree.arff", tmp_path / "tree.xml"
    cells = rng.normal(size=(60, 3))
    animal = cells[:, 0] > -0.5
    labels = np.column_stack([~animal, animal, *(animal & (cells[:, c] > 0) for c in (1, 2))])
    header = [f"@attribute {name} numeric" for name in "xyz"]
    header += [f"@attribute {name} {{0,1}}" for name in ("plant", "animal", "cat", "dog")]
    rows = np.hstack([cells + rng.normal(0, 0.5, cells.shape), labels])
    header = "\n".join(["@relation tree", *header, "@data"])
    np.savetxt(arff, rows, "%g", ",", header=header, comments="")
    xml.write_text(
        '<labels xmlns="http://mulan.sourceforge.net/labels"><label name="plant"/>'
        '<label name="animal"><label name="cat"/><label name="dog"/></label></labels>'
    )
    result = ms.cross_validate(ms.load(arff, xml), "HMC", 2, convention="mulan")
    assert_same(result.scores, mulan.scores(arff, xml, result.split.assignment, ["HMC"]))


def test_medical_with_labels_of_one_row(datasets, mulan):
    result = ms.cross_validate(load_set("medical"), folds=(0.9, 0.1), convention="mulan")
    files = datasets / "medical.arff", datasets / "medical.xml"
    assert_same(result.scores, mulan.scores(*files, result.split.assignment - 1))


def test_missing_values_and_mixed_rows(tmp_path, mulan):
    files = write_awkward_arff(tmp_path)
    result = ms.cross_validate(ms.load(*files), folds=4, convention="mulan")
    assert_same(result.scores, mulan.scores(*files, result.split.assignment))
