import pickle

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java, wrapper
from mlstrat_weka.bridge.learners import alternatives
from mlstrat_weka.bridge.meka_learners import DEFAULT_BASES, MEKA_LEARNERS
from mlstrat_weka.bridge.mulan_learners import LEARNERS
from tests.evaluation.samples import learnable, write_hierarchy

TREE = "weka.classifiers.trees.J48"


def test_text_and_keywords_give_the_same_learner():
    written = ms.Learner("rakel threshold=.6 subset=2 base='J48 -C 0.1'")
    assert written == ms.Learner("RAkEL", "J48 -C 0.1", subset=2, threshold=0.6)
    assert str(written) == "RAkEL base='J48 -C 0.1' subset=2 threshold=0.6"
    assert written != ms.Learner("RAkEL", "J48 -C 0.1", subset=2)
    assert pickle.loads(pickle.dumps(written)) == written


@pytest.mark.parametrize("name", LEARNERS)
def test_a_description_spells_out_the_defaults_and_reads_back(name):
    learner = ms.Learner(name)
    assert str(learner) == name
    options = set(LEARNERS[name].options) - {"fast"}
    assert all(f" {option}=" in learner.description for option in options)
    assert ("fast=" in learner.description) == (name == "BR" or "over" in options)
    assert ms.Learner(learner.description) == learner


def test_mekas_options_may_be_flags_or_keywords():
    written = ms.Learner("meka.classifiers.multilabel.RAkEL -M 5 -k 2 -W J48 -- -U -M 3", k=4)
    assert written == ms.Learner("meka.rakel M=5 k=4 base='J48 -U -M 3'")
    assert str(written) == "meka.RAkEL M=5 base='J48 -U -M 3' k=4"
    assert ms.Learner(written.description) == written != ms.Learner(written, threshold=0.4)


@pytest.mark.parametrize("name", MEKA_LEARNERS)
def test_mekas_own_configuration_is_read_back_and_has_the_listed_base(name):
    made = java(MEKA_LEARNERS[name])()
    if name == "meka.PLST":  # Its default base cannot learn numbers.
        made.setOptions(["-W", "meka.classifiers.multitarget.CR"])
    configuration = str(java("weka.core.Utils").toCommandLine(made))
    built = ms.Learner(configuration).build(0, 5)
    while hasattr(built, "getBaseLearner"):
        built = built.getBaseLearner()
    assert list(built.getBaseClassifier().getOptions()) == list(made.getOptions())
    if name not in ("meka.PLST", "meka.DBPNN") and DEFAULT_BASES[name]:
        assert type(made.getClassifier()).__name__.endswith(DEFAULT_BASES[name].split(".")[-1])


@pytest.mark.parametrize(
    ("text", "base"),
    [
        ("BR", "LibLINEAR -S 0 -C 1 -B 1 -P"),
        ("RCut over='CC base=weka.classifiers.trees.J48'", "J48"),
        ("MLkNN", None),
        ("meka.BPNN -W weka.classifiers.trees.J48 -- -C 0.25", None),
        ("meka.CC", "J48"),
        ("meka.BaggingML", "meka.CC over J48"),
        ("meka.MBR -W meka.classifiers.multilabel.BR -- -W SMO", "meka.BR -W SMO"),
    ],
)
def test_a_learner_names_its_base(text, base):
    assert ms.Learner(text).base == base


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("MLkNN k=5", [{}]),
        (
            "MLkNN k=5|10 smoothing='1|2'",
            [{"k": k, "smoothing": s} for k in ("5", "10") for s in "12"],
        ),
        ("meka.RAkEL -k 3|4 -M 5", [{"k": "3"}, {"k": "4"}]),
        ("BR base='J48 -M 3'|SMO", [{"base": "J48 -M 3"}, {"base": "SMO"}]),
        ("BR base='J48 -C .1|1e-2 -M 3'", [{"base": f"J48 -C {c} -M 3"} for c in (".1", "1e-2")]),
        ("RCut over='BR base=J48|SMO'", [{"over": "BR base=J48"}, {"over": "BR base=SMO"}]),
        ("BR base='FilteredClassifier -F \"RemoveByName -E id|name\"'", [{}]),
    ],
)
def test_bars_stand_for_alternatives(text, choices):
    found = alternatives(text)
    assert [chosen for chosen, _ in found] == choices
    first = ms.Learner(found[0][1])
    assert [ms.Learner(one) for _, one in found] == [ms.Learner(first, **c) for c in choices]


@pytest.mark.parametrize("name", ["BR", "MLkNN", "RAkEL", "PS", "Stacking", "meka.RT", "meka.FW"])
def test_pcut_is_the_highest_threshold_that_gives_the_training_rows_their_labels(name):
    data = learnable()
    model = ms.MulanClassifier(name, threshold=None if "meka" in name else "pcut").fit(data)
    confidences, predicted = model.predict_proba(data), model.predict(data) == 1
    threshold = confidences[predicted].min()
    assert threshold > confidences[~predicted].max()
    assert (confidences > threshold).sum() < data.labels.counts.sum() <= predicted.sum()
    assert (model.predict(data.take([3])) == predicted[3]).all()


def test_pcut_never_predicts_a_confidence_of_0():
    data = learnable(rates=(0.3, 0.3, 0.3))
    model = ms.MekaClassifier("MajorityLabelset", threshold="pcut").fit(data)
    assert not model.predict(data).any()


def test_ml_knn_predicts_an_exact_tie():
    X, Y = [[0.0], [1.0], [10.0], [11.0]], [[1, 1], [1, 1], [0, 1], [0, 0]]
    model = ms.MulanClassifier("MLkNN k=2").fit([*X, [20.0], [21.0]], [*Y, [1, 0], [0, 0]])
    rows = [[x / 4] for x in range(90)]
    confidences = model.predict_proba(rows)
    assert (confidences == 0.5).sum() > 10
    assert (model.predict(rows) == (confidences >= 0.5)).all()


def test_pcut_needs_confidences():
    with pytest.raises(ms.JavaError, match="no confidences"):
        ms.MulanClassifier("MMP threshold=pcut").fit(learnable())


def test_a_label_that_no_subset_of_rakel_holds_gets_0():
    data = learnable()
    confidences = ms.MekaClassifier("RAkEL -M 1 -k 2").fit(data).predict_proba(data)
    assert sorted(confidences.max(axis=0))[-3:] == [0, 1, 1]


def test_a_learner_within_a_learner_is_described_in_full():
    assert str(ms.Learner("RCut over='MLkNN k=10'")) == "RCut over=MLkNN"
    assert "smoothing=1.0" in ms.Learner("RCut over=MLkNN").description


def test_java_objects_get_readable_and_distinct_names():
    tree = java(TREE)()
    tree.setMinNumObj(7)
    neighbours = java("mulan.classifier.lazy.MLkNN")
    chain = java("mulan.classifier.transformation.ClassifierChain")(java(TREE)())
    learners = [neighbours(3, 1.0), neighbours(5, 1.0), chain, ms.Learner("CC", tree)]
    names = list(ms.cross_validate(learnable(), learners, 2).learners)
    assert names == ["MLkNN", "MLkNN (2)", "ClassifierChain(J48)", "CC base='J48 -C 0.25 -M 7'"]


def test_names_may_be_written_as_in_the_papers():
    names = [str(ms.Learner(name)) for name in ("ML-kNN", "BP-MLL", "AdaBoost.MH")]
    assert names == ["MLkNN", "BPMLL", "AdaBoostMH"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SVM", "unknown learner 'SVM'. The learners are: BR, LP, .*HOMER"),
        ("", "unknown learner"),
        ("BR k=3", "BR has no option 'k'. Its options: base, fast"),
        ("MLkNN base=J48", "no option 'base'"),
        ("MLkNN k=0", "whole number from 1"),
        ("MLkNN k=2.5", "whole number"),
        ("MLkNN smoothing=nan", "a number from 0"),
        ("RAkEL threshold=50", "from 0 to 1"),
        ("BR fast=maybe", "true or false"),
        ("HOMER method=kmeans", "one of clustering, balanced, random"),
        ("BR base=J48 -C 0.1", "quote a value"),
        ("BR base='J48", "quotation"),
        ("BR base=", "a Weka class"),
        ("BR base=NoSuchTree", "NoSuchTree"),
        ("BR base=java.util.Date", "not a Weka classifier"),
        ("BR base=weka.classifiers.AbstractClassifier", "AbstractClassifier"),
        (f"BR base='{TREE} -nonsense'", "Illegal options: -nonsense"),
        ("meka.XYZ", "The learners are: meka.BR, .*meka.CC"),
        ("meka.CC -X 1", "Illegal options: -X 1"),
        ("meka.CC 3", "write MEKA's options as"),
        ("meka.CC -- -C 2", "name one with -W"),
        ("meka.BaggingML base=J48", "must be a MEKA learner"),
        ("meka.BR base=meka.CC", "must be a Weka classifier"),
        ("meka.BPNN base=J48", "takes no base"),
        ("meka.BPNN -W SMO", "takes no base"),
        ("meka.DBPNN base=meka.BR", "must be meka.BPNN"),
        ("meka.MajorityLabelset base=J48", "takes no base"),
        ("meka.classifiers.multilabel.meta.EM", "not offered: it needs unlabelled rows"),
        ("meka.MULAN", "needs at least 5 labels"),
        ("meka.Maniac", "not offered: it needs a library"),
        ("meka.neurofuzzy.HARAMNetwork", "not offered"),
        ("BR threshold=rcut", "from 0 to 1, or pcut"),
        ("SCut over=SVM", "unknown learner 'SVM'"),
        ("BPMLL rate=3", "learning rate"),
        ("CopyWeight base=weka.classifiers.functions.LibLINEAR", "uses row weights"),
    ],
)
def test_a_bad_learner_names_the_cause(text, message):
    with pytest.raises(ms.InputError, match=message):
        ms.Learner(text).build(0, 4)


def test_objects_of_the_wrong_kind_are_refused():
    tree = java(TREE)()
    with pytest.raises(ms.InputError, match="MultiLabelLearner"):
        ms.Learner(tree)
    with pytest.raises(ms.InputError, match="Classifier, not int"):
        ms.Learner("BR", 3)
    with pytest.raises(ms.InputError, match="takes no options"):
        ms.Learner(java("mulan.classifier.lazy.MLkNN")(), k=3)


def test_a_wrapper_classifier_and_a_built_learner_score_as_their_names_do():
    ms.start_jvm()
    tree = wrapper("weka.classifiers").Classifier(TREE, options=["-M", "7"])
    built = java("mulan.classifier.transformation.ClassifierChain")(tree.jobject)
    untrained = str(tree)
    learners = {
        "named": f"CC base='{TREE} -M 7'",
        "wrapped": ms.Learner("CC", tree),
        "built": built,
        "other": f"CC base={TREE}",
    }
    scores = ms.cross_validate(learnable(), learners, 2).scores
    same = [scores.loc[name].equals(scores.loc["named"]) for name in learners]
    assert same == [True, True, True, False]
    assert str(tree) == untrained
    assert ms.Learner(built) == ms.Learner(built)
    assert learners["wrapped"] != ms.Learner("CC", java(TREE)())


@pytest.mark.parametrize("name", ["BR", "CC", "LP", "meka.BR"])
def test_a_models_text_shows_its_base_models(name):
    X = pd.DataFrame({"age": np.arange(40.0), "size": np.arange(40.0) % 2})
    Y = pd.DataFrame({"old": X["age"] > 29, "big": X["size"] > 0})
    text = ms.MulanClassifier(name, "J48").fit(X, Y).as_text()
    assert "age <= 29" in text
    assert "old" in text or name == "meka.BR"
    assert "size <= 0" in text


def test_a_models_text_shows_the_default_bases_weights():
    for name in ("BR", "BR fast=false", "CC", "LP"):
        assert "x5" in ms.MulanClassifier(name).fit(learnable()).as_text()


def test_hmc_passes_over_a_parent_that_no_training_row_has(tmp_path):
    arff, xml = write_hierarchy(tmp_path, [(x, 0, int(x > 9), 0, 0) for x in range(20)])
    with pytest.raises(ms.InputError, match=r"no sibling: lion, cat"):
        ms.MulanClassifier("HMC").fit(ms.load(arff, xml))
    xml.write_text(
        xml.read_text().replace('><label name="lion"/></label>', '/><label name="lion"/>')
    )
    data = ms.load(arff, xml)
    predicted = ms.MulanClassifier("HMC").fit(data).predict(data)
    assert predicted[::19].tolist() == [[0, 0, 0, 0], [0, 1, 0, 0]]


@pytest.mark.parametrize(("name", "order"), [("SelectMax", [2, 1, 3]), ("SelectMin", [2, 3, 1])])
def test_a_selection_keeps_only_a_label_that_the_row_has(name, order):
    Y = [[1, 0, 0]] * 2 + [[0, 1, 1]] * 5 + [[0, 1, 0]] + [[0, 0, 0]] * 9
    X = np.zeros((len(Y), 1))
    ranking = ms.MulanClassifier(name, "ZeroR").fit(X, Y).predictions(X)["ranking"]
    assert ranking.iloc[0].tolist() == order


def test_a_random_selection_follows_its_seed_and_passes_over_rows_with_no_label():
    Y = [[1, 1, 0]] * 400 + [[0, 0, 0]] * 9
    X = np.zeros((len(Y), 1))

    def shares(seed):
        model = ms.MulanClassifier("SelectRandom", "ZeroR", random_state=seed).fit(X, Y)
        return model.predict_proba(X[:1])[0].tolist()

    assert shares(1) == shares(1) != shares(2)
    assert shares(1) == pytest.approx([0.5, 0.5, 0], abs=0.08)


@pytest.mark.parametrize(
    "name", ["meka.BPNN", "meka.DBPNN -E 20", "meka.DeepML -E 20", "meka.PSUpdateable"]
)
def test_a_meka_learner_learns_from_a_few_rows_of_large_numbers_with_a_gap(name):
    Y = np.eye(3, dtype=int)[np.arange(120) % 3]
    X = 5000 + 1000 * Y + np.random.default_rng(0).normal(0, 50, Y.shape)
    X[0, 0] = np.nan
    model = ms.MulanClassifier(name).fit(X[:90], Y[:90])
    assert (model.predict(X[90:]) == Y[90:]).mean() > 0.9


def test_mekas_rakel_can_predict_each_of_many_labels():
    Y = np.eye(40, dtype=int).repeat(4, axis=0)
    assert ms.MulanClassifier("meka.RAkEL").fit(Y, Y).predict(Y).any(axis=0).all()


@pytest.mark.parametrize("name", ["meka.PCC", "meka.BaggingML -W meka.PCC"])
def test_pcc_refuses_labels_that_its_search_would_never_reach(name):
    with pytest.raises(ms.InputError, match=r"up to 19 labels, and the data has 20\. Use meka"):
        ms.MulanClassifier(name).fit(np.eye(20), np.eye(20, dtype=int))


@pytest.mark.parametrize(
    "name", ["LP base=J48", "PS", "RAkELd subset=2", "IncludeLabels", "Copy", "meka.LC"]
)
def test_a_features_name_makes_no_difference(name):
    X = np.random.default_rng(0).normal(size=(60, 5))
    Y = X[:, :3] > 0
    awkward = pd.DataFrame(X, columns=["class", "Class", "Label", "C", "class_"])
    expected = ms.MulanClassifier(name).fit(X, Y).predict_proba(X)
    assert (ms.MulanClassifier(name).fit(awkward, Y).predict_proba(awkward) == expected).all()


def test_mmp_learns_which_labels_are_common_in_spite_of_a_missing_value():
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(300, 30)), random.random((300, 4)) < [0.02, 0.98, 0.02, 0.02]
    X[0, 0] = np.nan
    ranks = ms.MulanClassifier("MMP").fit(X, Y).predictions(X)["ranking"].to_numpy()
    assert (ranks[:, 1] == 1).mean() > 0.9


def test_bp_mll_says_what_it_needs_for_two_features():
    with pytest.raises(ms.InputError, match="hidden=4"):
        ms.MulanClassifier("BPMLL").fit(np.eye(2), np.eye(2, dtype=int))


def test_bp_mll_learns_from_sparse_words():
    random = np.random.default_rng(0)
    X = (random.random((150, 300)) < 0.01).astype(float)
    X[:, :3] = Y = np.eye(3)[np.arange(150) % 3]
    model = ms.MulanClassifier("BPMLL hidden=10 epochs=20").fit(X[:120], Y[:120])
    assert (model.predict(X[120:]) == Y[120:]).mean() > 0.9


@pytest.mark.parametrize(
    ("name", "today"),
    [
        ("AdaBoostMH", "IncludeLabels base=AdaBoostM1"),
        ("BPMLL", "BPMLL centre=false"),
        ("meka.DeepML", "meka.DeepML normalize=false"),
        ("meka.PSUpdateable", "meka.PSUpdateable -I 1000"),
        ("meka.RAkEL", "meka.RAkEL -M 10"),
    ],
)
def test_a_learner_from_an_earlier_pickle_stays_what_it_was(name, today):
    stored = object.__new__(ms.Learner)
    stored.__setstate__({"_kind": name, "_options": {}, "_wants_base": False, "_version": 1})
    assert stored == ms.Learner(today)
