"""Values to tune, searches, and the groups that both must keep whole."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier
from sklearn.metrics import f1_score, label_ranking_loss
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import mlstrat_weka as ms
from tests.evaluation.samples import learnable, write_awkward_arff

DATA = learnable()
X, Y = np.asarray(DATA.features), DATA.labels.toarray()
GROUPS = np.arange(60) % 15  # Spread out, so that no plain folds keep them whole by chance.


@pytest.mark.parametrize("measure", ["micro_f1", "ranking_loss"])
def test_each_fold_gets_the_value_that_is_best_on_its_own_training_rows(measure):
    def loss(k, rows):
        inner = ms.stratify(Y[rows], 2, seed=5, groups=GROUPS[rows], effort=0.1).folds()
        model = ms.MulanClassifier("BRkNN", k=k)
        made = cross_val_predict(model, X[rows], Y[rows], cv=inner, method="predict_proba")
        if measure == "micro_f1":
            return -f1_score(Y[rows], made > 0.5, average="micro")
        return label_ranking_loss(Y[rows], made + np.arange(4) * 1e-12)

    text = f"BRkNN k=1|5|13 tune_by={measure} tune_folds=2"
    result = ms.cross_validate(DATA, text, 3, groups=GROUPS, seed=5, effort=0.01)
    for fold, (train, test) in enumerate(result.split.folds()):
        best = min((1, 5, 13), key=lambda k, rows=train: loss(k, rows))
        assert result.tuned.loc[fold, "k"] == str(best)
        plain = ms.cross_validate(DATA, f"BRkNN k={best}", [(train, test)])
        assert result.scores.loc[fold].tolist() == plain.scores.loc[0].tolist()
        assert f"k={best} (" in str(result)
    folds = pickle.loads(pickle.dumps(result)).to_dict()["learners"][0]["folds"]
    assert [fold["tuned"] for fold in folds] == result.tuned.to_dict("records")


def twins():
    """Each row has three copies, so one neighbour is perfect if the folds divide them."""
    features, labels = (np.repeat(cells, 4, axis=0) for cells in (X, Y))
    return features, labels, np.arange(240) // 4


def test_tuning_keeps_groups_whole_in_every_place_that_takes_a_learner(mlstrat, tmp_path):
    features, labels, groups = twins()
    data, text = ms.load(features, labels), "BRkNN k=1|30 tune_by=ranking_loss"
    assert ms.MulanClassifier(text).fit(data).best_params_ == {"k": "1"}
    assert ms.MulanClassifier(text).fit(data, groups=groups).best_params_ == {"k": "30"}
    piped = make_pipeline(StandardScaler(), ms.MulanClassifier("BRkNN tune_by=map", k="1|30"))
    split = ms.stratify(labels, (0.8, 0.2), groups=groups, effort=0.01)
    assert ms.cross_validate(data, [text, piped], split).tuned["k"].tolist() == ["30", "30"]

    frame = pd.DataFrame(np.hstack([labels, features])).add_prefix("c").assign(twin=groups)
    frame.to_csv(tmp_path / "t.csv", index=False)
    options = "--labels=4", "--groups=twin", "--ignore=twin", "--learner", text
    assert (
        "Chosen: k=30"
        in mlstrat("evaluate", tmp_path / "t.csv", *options, "--folds=2", "--effort=0.01")[1]
    )
    assert (
        "Chosen: k=30" in mlstrat("train", tmp_path / "t.csv", *options, "--out", tmp_path / "m")[1]
    )
    assert "k=30" in ms.load_model(tmp_path / "m").learner


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("MLkNN k=3|many", "k must be a whole number"),
        ("MLkNN k=3|5 tune_by=f1", "tune_by must be one of"),
        ("MLkNN k=3|5 tune_folds=1", "tune_folds must be"),
        ("MLkNN k=3|5 tune_folds=50", "cannot be tuned.*Lower tune_folds"),
        ("MLkNN k=3 tune_by=map", "need values to choose among"),
        ("MMP epochs=1|2", "tuned by micro_f1, as the learner gives no bipartition"),
    ],
)
def test_a_bad_request_to_tune_names_its_cause(text, message):
    with pytest.raises(ms.InputError, match=message):
        ms.cross_validate(DATA, text, 2)


def test_tuning_copes_with_labels_that_are_all_rare_or_unmeasured():
    cells = np.eye(60, 2)
    cells[10:14, 0] = np.nan
    with warnings.catch_warnings(action="error"):
        model = ms.MulanClassifier("BR threshold=0.01|0.5").fit(
            ms.load(X, cells, missing="unknown")
        )
    assert model.best_params_.keys() == {"threshold"}


class Watcher(ClassifierMixin, BaseEstimator):
    """Its one feature is the group. Notes each prediction for a group that it was trained on."""

    leaks = None

    def __init__(self, setting=0):
        self.setting = setting

    def fit(self, X, y):
        self.seen_, self.shape_, self.classes_ = X[:, 0], y.shape[1:], np.array([0, 1])
        return self

    def predict(self, X):
        Watcher.leaks.append(np.isin(X[:, 0], self.seen_).any())
        return np.zeros((len(X), *self.shape_), int)

    def decision_function(self, X):
        return self.predict(X) + 0.5


def search(inner=None, **options):
    grid = {"setting": [0, 1]} if inner is None else {}
    return GridSearchCV(inner or Watcher(), grid, **{"cv": 2} | options)


def leaks_in(estimator, folds, **options):
    Watcher.leaks = []
    data = ms.load(GROUPS + 0.5, Y)
    ms.cross_validate(data, estimator, folds, measures="micro_f1", **options)
    assert len(Watcher.leaks) > 2
    return any(Watcher.leaks)


GROUPED = ms.Split.from_assignment(Y, GROUPS < 3, (0.8, 0.2), groups=GROUPS)


@pytest.mark.parametrize(
    "estimator",
    [
        search(),
        search(cv=None),
        search(cv=GroupKFold(2)),
        search(cv=ms.MultilabelStratifiedKFold(2, effort=0.01)),
        make_pipeline(FunctionTransformer(), search()),
        make_pipeline(make_pipeline(MultiOutputClassifier(make_pipeline(search())))),
        ClassifierChain(search()),
        OneVsRestClassifier(CalibratedClassifierCV(Watcher(), cv=2)),
    ],
    ids=lambda estimator: " ".join(repr(estimator).split())[:60],
)
@pytest.mark.filterwarnings("error::mlstrat_weka.SplitWarning")
def test_no_inner_search_divides_a_group(estimator):
    assert not leaks_in(estimator, GROUPED)


@pytest.mark.filterwarnings("error::mlstrat_weka.SplitWarning")
def test_groups_reach_a_search_however_the_folds_are_given(tmp_path):
    piped = make_pipeline(FunctionTransformer(), search())
    GROUPED.save(tmp_path)
    assert not leaks_in(piped, tmp_path)
    bare = ms.Split.from_assignment(Y, GROUPED.assignment)
    for folds in ((0.8, 0.2), GROUPED.folds()[1:], bare):
        assert not leaks_in(piped, folds, groups=GROUPS)
    assert leaks_in(piped, bare)


@pytest.mark.parametrize(
    ("estimator", "reason"),
    [
        (search(cv=KFold(2)), "its cv, a KFold, takes none"),
        (search(search()), "it gets its rows from GridSearchCV"),
        (MultiOutputClassifier(BaggingClassifier(search(), 2)), "it gets its rows from Bagging"),
    ],
)
def test_a_search_that_groups_cannot_reach_says_so(estimator, reason):
    with pytest.warns(ms.SplitWarning, match=f"may divide the groups, as {reason}"):
        assert leaks_in(estimator, GROUPED)


def test_a_java_learner_that_makes_its_own_folds_says_so():
    data = ms.load(np.random.default_rng(0).random((len(Y), 2)), Y)
    with pytest.warns(ms.SplitWarning, match="inner folds of OneThreshold may divide the groups"):
        ms.cross_validate(data, "OneThreshold", GROUPED)


@pytest.mark.parametrize("learner", ["MLkNN", "RAkEL base=J48", "meka.CC -W NaiveBayes"])
def test_a_search_that_tunes_nothing_changes_no_score(tmp_path, learner):
    data, ours = ms.load(*write_awkward_arff(tmp_path)), ms.MulanClassifier(learner)
    learners = {"alone": ours, "search": search(ours), "piped": search(make_pipeline(ours))}
    scores = ms.cross_validate(data, learners, (0.6, 0.4), seed=3).scores
    assert scores.loc["search"].equals(scores.loc["alone"])
    assert scores.loc["piped"].equals(scores.loc["alone"])


def test_a_search_may_put_another_estimator_in_the_place_of_a_java_learner():
    other = OneVsRestClassifier(GaussianNB())
    swap = GridSearchCV(make_pipeline(ms.MulanClassifier()), {"mulanclassifier": [other]}, cv=2)
    result = ms.cross_validate(DATA, {"swap": swap, "other": other}, (0.6, 0.4))
    assert result.scores.loc["swap"].equals(result.scores.loc["other"])
    assert "Chosen: mulanclassifier=OneVsRestClassifier" in str(result)


def test_groups_pass_also_where_scikit_learn_routes_them():
    piped = make_pipeline(ms.MulanClassifier("BRkNN k=1|3 tune_folds=2"))
    with config_context(enable_metadata_routing=True):
        assert (
            search(ms.MulanClassifier(), cv=GroupKFold(2)).fit(X, Y, groups=GROUPS).n_splits_ == 2
        )
        assert list(ms.cross_validate(DATA, piped, GROUPED).tuned) == ["k"]
