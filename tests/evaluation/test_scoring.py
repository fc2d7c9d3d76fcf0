"""Pooled scores, ``score``, and labels that were not measured."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.tree import DecisionTreeClassifier

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java, java_array
from mlstrat_weka.bridge.measures import MEASURES
from tests.evaluation.samples import learnable
from tests.real_data import load_set

RNG = np.random.default_rng(0)
Y = (RNG.random((50, 4)) < 0.4).astype(int)
P = np.clip(0.3 * Y + 0.7 * RNG.random(Y.shape), 0, 1)


def test_pooled_scores_on_medical_are_scikit_learns_and_honest_about_zeror(datasets):
    learners = {"BR": "BR", "ZeroR": "BR base=ZeroR"}
    data = load_set("medical")
    # ZeroR reads no feature, and Mulan's BR is slow to hand it 1,449 of them.
    words = data.features[:, np.argsort(-data.features.sum(axis=0))[:40]]
    data = ms.load(words, data.labels)
    result = ms.cross_validate(data, learners, measures="macro_f1,macro_auc", predictions=True)
    assert result.summary.loc[("ZeroR", "macro_f1"), "mean"] == 0
    assert result.pooled.loc["ZeroR", "macro_f1"] == 0
    made = result.predictions.loc["BR"]
    assert (made["truth"].to_numpy() == data.labels.toarray()).all()
    assert (made["fold"] == result.split.assignment).all()
    assert result.pooled.loc["BR"].to_dict() == pytest.approx(
        {
            "macro_f1": metrics.f1_score(made["truth"], made["bipartition"], average="macro"),
            "macro_auc": metrics.roc_auc_score(made["truth"], made["confidences"]),
            "undefined_labels": 0,
        },
        abs=1e-12,
    )
    [line] = [line for line in str(result).splitlines() if line.startswith("macro_f1")]
    assert line.endswith(" 0.0000")
    assert result.to_dict()["learners"][1]["pooled"]["macro_f1"] == 0


def test_pooled_scores_leave_out_a_label_with_no_positive_and_average_the_repeats():
    data = learnable(rates=(0.5, 0.3, 0))
    result = ms.cross_validate(data, folds=2, repeats=2, measures="macro_f1", predictions=True)
    of_repeats = [
        metrics.f1_score(made["truth"], made["bipartition"], average="macro", labels=[0, 1])
        for _, made in result.predictions.groupby(level="repeat")
    ]
    expected = {"macro_f1": np.mean(of_repeats), "undefined_labels": 1}
    assert result.pooled.to_dict() == pytest.approx(expected)


def test_pooled_scores_are_printed_only_where_a_label_is_undefined():
    assert "pooled" not in str(ms.cross_validate(learnable(), folds=2)).lower()


def test_score_agrees_with_scikit_learn():
    scores = ms.score(Y, confidences=P)
    assert scores["micro_f1"] == pytest.approx(metrics.f1_score(Y, P >= 0.5, average="micro"))
    assert scores["ranking_loss"] == pytest.approx(metrics.label_ranking_loss(Y, P))
    assert scores["map"] == pytest.approx(metrics.average_precision_score(Y, P))
    margins = ms.score(Y, confidences=P * 9 - 4)
    assert "micro_f1" not in margins
    assert margins["micro_auc"] == pytest.approx(metrics.roc_auc_score(Y, P, average="micro"))
    assert ms.score(Y, P >= 0.5)["hamming_loss"] == scores["hamming_loss"]
    assert ms.score(Y, ranking=stats.rankdata(-P, axis=1))["coverage"] == scores["coverage"]


def test_score_matches_named_columns():
    truth, confidences = (pd.DataFrame(values, columns=list("abcd")) for values in (Y, P))
    assert ms.score(truth, confidences=confidences[list("dcab")]).equals(ms.score(Y, confidences=P))
    with pytest.raises(ms.InputError, match="none for d"):
        ms.score(truth, confidences=confidences.rename(columns={"d": "e"}))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "give the predictions"),
        ({"bipartition": P}, "as confidences="),
        ({"confidences": P[:, :3]}, r"shape \(50, 3\)"),
        ({"confidences": P * np.nan}, "missing values"),
        ({"ranking": np.argsort(P)}, "each rank from 1 to 4"),
        ({"bipartition": Y, "measures": "map"}, "map cannot be measured"),
    ],
)
def test_score_names_what_is_wrong(given, message):
    with pytest.raises(ms.InputError, match=message):
        ms.score(Y, **given)


def test_the_geometric_maps_do_not_underflow():
    truth = np.arange(40)[:, None] == np.arange(600) % 40
    confidences = np.random.default_rng(0).random(truth.shape)
    scores = ms.score(truth, confidences=confidences, measures="all")
    # With one positive row, a label's precision is the same at every level of recall.
    precisions = 1 / stats.rankdata(-confidences, axis=0).T[truth.T]
    assert precisions.prod() == 0
    for measure in ("geometric_map", "geometric_interpolated_map"):
        assert scores[measure] == pytest.approx(stats.gmean(precisions))


def test_unmeasured_labels_are_not_scored():
    known = np.random.default_rng(1).random(Y.shape) < 0.8
    scores = ms.score(np.where(known, Y, np.nan), confidences=P, measures="all", missing="unknown")
    columns = [(y[k], p[k]) for y, p, k in zip(Y.T, P.T, known.T, strict=True)]
    whole = known.all(axis=1)
    expected = {
        "hamming_loss": np.mean(Y[known] != (P[known] >= 0.5)),
        "micro_auc": metrics.roc_auc_score(Y[known], P[known]),
        "macro_auc": np.mean([metrics.roc_auc_score(y, p) for y, p in columns]),
        "macro_f1": np.mean([metrics.f1_score(y, p >= 0.5) for y, p in columns]),
        "map": np.mean([metrics.average_precision_score(y, p) for y, p in columns]),
        "ranking_loss": metrics.label_ranking_loss(Y[whole], P[whole]),
    }
    assert scores[list(expected)].to_dict() == pytest.approx(expected)


def test_unmeasured_labels_are_not_trained_on():
    X = np.asarray(learnable(rows=50).features)
    measured = np.arange(50) % 3 > 0
    labels = Y.astype(float)
    labels[~measured, 0] = np.nan
    data = ms.load(X, labels, missing="unknown")
    confidences = ms.MulanClassifier().fit(data).predict_proba(X)
    for label, rows in ((0, measured), (1, slice(None))):
        expected = ms.MulanClassifier().fit(X[rows], Y[rows]).predict_proba(X)
        assert (confidences[:, label] == expected[:, label]).all()
    result = ms.cross_validate(data, folds=2, predictions=True)
    assert result.predictions["truth"].isna().sum().tolist() == [17, 0, 0, 0]
    assert "use the 33 of 50 rows" in str(result)
    for learner in ("LP", "meka.CC", "RCut", DecisionTreeClassifier()):
        with pytest.raises(ms.InputError, match="would learn them as negatives"):
            ms.cross_validate(data, learner, 2)


@pytest.mark.parametrize(
    ("case", "different"),
    [
        ("plain", set()),
        ("ties", {"one_error", "average_precision", "ranking_loss", "map"}),
        ("rows with no label", {"example_f1", "average_precision"}),
        (
            "a label with no row",
            {"macro_f1", "macro_precision", "macro_recall", "macro_auc", "map"},
        ),
    ],
)
def test_meka_defines_only_the_documented_measures_otherwise(case, different):
    rng = np.random.default_rng(0)
    truth = (rng.random((50, 5)) < 0.4).astype(np.int32)
    truth[truth[:, :4].sum(axis=1) == 0, 0] = 1
    truth[:8] *= case != "rows with no label"
    truth[:, 4] *= case != "a label with no row"
    confidences = (rng.random((50, 5)) * 0.6 + 0.3 * truth).round(0 if case == "ties" else 9)
    confidences[:, 4] *= 0.8
    chosen = (confidences >= 0.5).astype(np.int32)
    ours = ms.score(truth, chosen, confidences=confidences, measures="all")
    methods = {
        "hamming_loss": "L_Hamming", "subset_accuracy": "P_ExactMatch", "micro_f1": "P_FmicroAvg",
        "example_accuracy": "P_Accuracy", "example_f1": "P_FmacroAvgD", "macro_f1": "P_FmacroAvgL",
        "macro_precision": "P_PrecisionMacro", "macro_recall": "P_RecallMacro",
        "one_error": "L_OneError", "ranking_loss": "L_RankLoss", "macro_auc": "P_macroAUROC",
        "average_precision": "P_AveragePrecision", "map": "P_macroAUPRC",
    }  # fmt: skip
    found = set()
    for name, method in methods.items():
        output = chosen if MEASURES[name].needs == "bipartition" else confidences
        theirs = getattr(java("meka.core.Metrics"), method)(java_array(truth), java_array(output))
        found |= set() if theirs == pytest.approx(ours[name], nan_ok=True) else {name}
    assert found == different
