"""Every kind of learner and every way to give folds."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

import mlstrat_weka as ms
from tests.evaluation.samples import learnable

DATA = learnable()
X, Y = np.asarray(DATA.features), DATA.labels.toarray()
GROUPS = np.arange(60) // 5


def test_scikit_learns_estimators_get_its_own_scores_beside_the_others():
    theirs = [
        OneVsRestClassifier(LogisticRegression()),
        OneVsRestClassifier(LinearSVC(random_state=0)),
        RandomForestClassifier(5, random_state=0),
        GridSearchCV(ms.MulanClassifier("MLkNN"), {"k": [1, 7]}, cv=2),
    ]
    ours = ["BR", ms.MulanClassifier(), ms.MekaClassifier("CC")]
    result = ms.cross_validate(DATA, [*ours, *theirs], 2, measures="micro_f1,macro_auc")
    assert list(result.learners)[:3] == ["BR", "meka.CC", "OneVsRestClassifier(LogisticRegression)"]
    for name, estimator in list(result.learners.items())[2:]:
        for measure, scoring in (("micro_f1", "f1_micro"), ("macro_auc", "roc_auc")):
            expected = cross_val_score(estimator, X, Y, scoring=scoring, cv=result.split.folds())
            assert result.scores.loc[name, measure].to_numpy() == pytest.approx(expected), name
    assert not hasattr(theirs[0], "classes_")


def test_an_unseeded_estimator_from_a_script_repeats_in_a_child_process():
    class Local(RandomForestClassifier):
        pass

    data = learnable(rates=(0.5, 0.3, 0, 1))
    here = ms.cross_validate(data, Local(3), 2, predictions=True)
    assert ms.cross_validate(data, Local(3), 2, time_limit=600).scores.equals(here.scores)
    assert here.predictions["confidences"].mean().tolist()[2:] == [0, 1]


def test_a_nested_search_gets_the_groups_of_its_training_rows():
    search = GridSearchCV(RandomForestClassifier(2), {"max_depth": [1, 2]}, cv=GroupKFold(2))
    assert len(ms.cross_validate(DATA, search, 2, groups=GROUPS).scores) == 2
    with pytest.raises(ms.InputError, match="'groups' parameter should not be None"):
        ms.cross_validate(DATA, search, 2)


def test_a_splitter_or_its_list_gives_the_scores_of_the_same_split():
    splitter = KFold(3, shuffle=True, random_state=0)
    result = ms.cross_validate(DATA, folds=splitter)
    masks = [(result.split.assignment != k, result.split.assignment == k) for k in range(3)]
    for folds in (splitter.split(X), list(splitter.split(X)), masks, result.split):
        assert ms.cross_validate(DATA, folds=folds).scores.equals(result.scores)


@pytest.mark.parametrize("reading", [{"counts": True}, {"missing": "unknown"}])
@pytest.mark.parametrize(
    "splitter",
    [
        ms.MultilabelStratifiedKFold(3, random_state=0),
        ms.RepeatedMultilabelStratifiedKFold(2, n_repeats=2, random_state=0),
        ms.MultilabelStratifiedShuffleSplit(2, test_size=0.3, random_state=0),
    ],
    ids=["folds", "repeated", "shuffle"],
)
def test_our_splitters_get_the_counts_and_the_unmeasured_labels(splitter, reading):
    draws = np.random.default_rng(0).integers(1, 6, Y.shape)
    cells = Y * draws if "counts" in reading else np.where(draws == 1, np.nan, Y)
    data = ms.load(X, cells, **reading)
    folds = ms.cross_validate(data, folds=splitter, predictions=True).predictions["fold"]
    tested = [rows.index.tolist() for _, rows in folds.groupby(folds)]
    told = type(splitter)(splitter.n_splits)
    vars(told).update(vars(splitter) | reading)
    assert tested == [test.tolist() for _, test in told.split(X, cells)]
    assert tested != [test.tolist() for _, test in splitter.split(X, data.labels.toarray())]


def test_a_splitter_that_knows_no_counts_gets_the_rows_that_have_a_label():
    splitter = ms.MultilabelStratifiedKFold(2, method="iterative")
    result = ms.cross_validate(ms.load(X, Y * 3, counts=True), folds=splitter)
    assert result.split.parts()[0].tolist() == next(splitter.split(X, Y))[1].tolist()


def test_folds_may_overlap_and_leave_rows_out():
    folds = list(ShuffleSplit(3, train_size=20, test_size=30, random_state=0).split(X))
    result = ms.cross_validate(DATA, folds=folds, predictions=True)
    assert result.split is None
    assert "3 given folds" in str(result)
    for fold, (train, test) in enumerate(folds):
        made = result.predictions[result.predictions["fold"] == fold].loc[test]
        expected = ms.MulanClassifier().fit(X[train], Y[train]).predict_proba(X[test])
        assert (made["confidences"].to_numpy() == expected).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": [([0, 1, 2], [2, 3])]}, "both trains and tests on row 2"),
        ({"folds": [([0, 1], [2])], "groups": GROUPS}, "the group of row 2"),
        ({"folds": [([0, 1], [60])]}, "numbers from 0 to 59"),
        ({"folds": [([0, 1], [])]}, "must have training and test rows"),
        ({"folds": [[0, 1, 2]]}, "must be a pair"),
        ({"folds": KFold(2), "repeats": 2}, "repeats cannot apply"),
        ({"folds": KFold(2), "balance": GROUPS}, "balance cannot apply"),
        ({"folds": StratifiedKFold(2)}, "StratifiedKFold cannot split these labels"),
        ({"learner": LogisticRegression()}, "LogisticRegression failed: ValueError"),
        ({"learner": LinearRegression()}, "no classifier"),
    ],
)
def test_bad_folds_and_estimators_name_their_cause(options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.cross_validate(DATA, **options)


def test_the_part_named_test_is_the_one_that_is_tested():
    result = ms.cross_validate(
        DATA, folds={"train": 0.6, "test": 0.3, "dev": 0.1}, predictions=True
    )
    assert result.predictions.index.tolist() == result.split.parts()[1].tolist()
    assert "tested on the part named test" in str(result)
    halves = ms.stratify(DATA.labels, {"test": 0.5, "train": 0.5})
    assert ms.cross_validate(DATA, folds=halves).scores.index.tolist() == [0]


def test_three_uneven_parts_are_a_holdout_unless_they_are_declared_folds():
    parts = np.repeat([0, 1, 2], [26, 20, 14])
    split = ms.Split.from_assignment(Y, parts)
    assert "hold-out, tested on the last of 3 parts" in str(ms.cross_validate(DATA, folds=split))
    assert len(ms.cross_validate(DATA, folds=split, holdout=False).scores) == 3
    folds = ms.Split.from_assignment(Y, np.char.add("fold", parts.astype(str)))
    assert len(ms.cross_validate(DATA, folds=folds).scores) == 3
    named = ms.Split.from_assignment(Y, np.take(["train", "dev", "test"], parts))
    with pytest.raises(ms.InputError, match="a hold-out by their names"):
        ms.cross_validate(DATA, folds=named, holdout=False)


def test_the_validation_part_is_tested_where_there_is_no_test_part():
    result = ms.cross_validate(DATA, folds={"valid": 20, "train": 80}, predictions=True)
    assert result.predictions.index.tolist() == result.split.parts()[0].tolist()


def test_a_column_of_groups_is_no_feature_anywhere():
    # Each patient has labels of their own, which only the patient's number could tell.
    labels = np.random.default_rng(0).integers(0, 2, (12, 3))[GROUPS]
    frame = pd.DataFrame(X).add_prefix("x")
    data, plain = ms.load(frame.assign(patient=GROUPS), labels), ms.load(frame, labels)
    expected = ms.cross_validate(plain, ["BR", "MLkNN"], 3, groups=GROUPS)
    for groups in ("patient", GROUPS):
        result = ms.cross_validate(data, ["BR", "MLkNN"], 3, groups=groups)
        assert result.scores.equals(expected.scores)

    def ranked(data, groups):
        return ms.rank({"set": data}, ["BR", "MLkNN"], 3, groups=groups).tables["scores"]

    columns = ["learner", "measure", "mean"]
    assert ranked(data, "patient")[columns].equals(ranked(plain, {"set": GROUPS})[columns])
    model = ms.MulanClassifier("MLkNN k=1|2").fit(data, groups="patient")
    assert model.n_features_in_ == X.shape[1]
    assert model.predict(data).shape == labels.shape


def test_ids_are_no_feature_and_stay_in_the_callers_data():
    frame = pd.DataFrame(X).assign(image=np.arange(60))
    data, expected = ms.load(frame, Y), ms.cross_validate(DATA, folds=2, ids=range(60)).scores
    for ids in ("image", frame["image"], list(range(60))):
        assert ms.cross_validate(data, folds=2, ids=ids).scores.equals(expected)
    assert data.features.shape == (60, 7)
    with pytest.warns(ms.EvaluationWarning, match="train on image, which holds the ids"):
        ms.cross_validate(data, folds=2, ids=list(range(100, 160)))


@pytest.mark.parametrize("learner", ["BR", "MLkNN k=1|2", RandomForestClassifier()])
def test_data_with_no_features_says_so(learner):
    with pytest.raises(ms.InputError, match="only labels, and no feature"):
        ms.cross_validate(ms.load(pd.DataFrame({"id": range(60)}), Y), learner, 2, ids="id")


def test_constraints_reach_the_split():
    options = {"fixed": np.where(np.arange(60) < 6, 2, -1), "balance": GROUPS % 2, "seed": 4}
    expected = ms.stratify(DATA.labels, 3, **options).assignment
    assert (ms.cross_validate(DATA, folds=3, **options).split.assignment == expected).all()


def test_features_that_hold_groups_or_parts_are_not_trained_on_in_silence():
    split = ms.stratify(DATA.labels, 3, groups=GROUPS)
    fixed = np.where(GROUPS == 0, 1, np.nan)
    frame = pd.DataFrame(X).assign(patient=[f"p{g}" for g in GROUPS], fold=split.assignment)
    data = ms.load(frame.assign(placed=fixed), Y)
    for options, named in (
        ({"groups": GROUPS}, "patient, which holds the groups"),
        ({"fixed": fixed}, "placed, which holds the fixed parts"),
        ({"folds": split}, "patient, fold, which holds the parts"),
    ):
        with pytest.warns(UserWarning, match=f"train on {named}"):
            ms.cross_validate(data, **{"folds": 3} | options)
        with warnings.catch_warnings(action="error"):
            ms.cross_validate(DATA, **{"folds": 3} | options)
