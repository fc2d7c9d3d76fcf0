import re
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics
from sklearn.dummy import DummyClassifier

import mlstrat_weka as ms
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, MEASURES
from mlstrat_weka.bridge.mulan_learners import LEARNERS
from tests.evaluation.samples import BROKEN, learnable, write_awkward_arff
from tests.real_data import load_set


@pytest.fixture(scope="module")
def data():
    return learnable()


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return ms.load(*write_awkward_arff(tmp_path_factory.mktemp("awkward")))


def test_a_row_per_fold_with_the_seven_measures_and_the_split(data):
    result = ms.cross_validate(data, learner="BR", folds=3, method="hybrid", seed=5)
    assert list(result.scores.columns) == [*DEFAULT_MEASURES, "undefined_labels"]
    assert (result.scores.index.name, list(result.scores.index)) == ("fold", [0, 1, 2])
    expected = ms.stratify(data.labels, 3, method="hybrid", seed=5)
    assert result.split.assignment.tolist() == expected.assignment.tolist()
    assert result.summary.loc["map"].tolist() == pytest.approx(
        [np.mean(result.scores["map"]), np.std(result.scores["map"].to_numpy())]
    )
    assert "{:.4f} ± {:.4f}".format(*result.summary.loc["map"]) in str(result)
    assert str(result.split) in str(result)


def test_measures_agree_with_scikit_learn_on_the_same_predictions(data):
    result = ms.cross_validate(data, folds=3, measures="all", predictions=True)
    assert result.predictions.index.tolist() == list(range(60))
    for fold, rows in enumerate(result.split.parts()):
        truth = data.labels.toarray()[rows]
        chosen = result.predictions["bipartition"].to_numpy()[rows]
        confidences = result.predictions["confidences"].to_numpy()[rows]
        # A row without labels has coverage 0 in both, and the others one less in Mulan.
        expected = {
            "hamming_loss": metrics.hamming_loss(truth, chosen),
            "subset_accuracy": metrics.accuracy_score(truth, chosen),
            "micro_f1": metrics.f1_score(truth, chosen, average="micro"),
            "macro_f1": metrics.f1_score(truth, chosen, average="macro", zero_division=1),
            "ranking_loss": metrics.label_ranking_loss(truth, confidences),
            "coverage": metrics.coverage_error(truth, confidences) - truth.any(axis=1).mean(),
            "map": metrics.average_precision_score(truth, confidences),
            "micro_auc": metrics.roc_auc_score(truth, confidences, average="micro"),
            "macro_auc": metrics.roc_auc_score(truth, confidences),
        }
        assert result.scores.loc[fold, list(expected)].to_dict() == pytest.approx(
            expected, abs=1e-12
        )
        assert result.per_label.loc[fold, "macro_auc"].to_numpy() == pytest.approx(
            metrics.roc_auc_score(truth, confidences, average=None), abs=1e-12
        )
        ranks = result.predictions["ranking"].to_numpy()[rows]
        assert (ranks.argmin(axis=1) == confidences.argmax(axis=1)).all()


def test_micro_auc_agrees_with_scikit_learn_where_confidences_tie(data):
    result = ms.cross_validate(data, "BRkNN k=3", (0.5, 0.5), predictions=True)
    truth = data.labels.toarray()[result.predictions.index]
    expected = metrics.roc_auc_score(truth, result.predictions["confidences"], average="micro")
    assert result.scores["micro_auc"].item() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("options", ["-S 0 -P", "-S 0 -C 0.3 -B -1 -Z -P", "-S 7 -P", "-S 1"])
def test_fast_binary_relevance_predicts_as_the_stock_one_bit_for_bit(awkward, options):
    base = f"weka.classifiers.functions.LibLINEAR {options}"
    learners = {"fast": ms.Learner("BR", base), "stock": ms.Learner("BR", base, fast=False)}
    built = [type(learner.build(0, 5)).__name__ for learner in learners.values()]
    assert [name.split(".")[-1] for name in built] == ["FastBinaryRelevance", "BinaryRelevance"]
    predictions = ms.cross_validate(awkward, learners, 3, predictions=True).predictions
    assert predictions.loc["fast"].equals(predictions.loc["stock"])


def test_undefined_values_are_counted_and_stay_nan_in_mulans_convention(awkward):
    result = ms.cross_validate(awkward, folds=4, measures="all", convention="mulan")
    absent = [~awkward.labels.toarray()[rows].any(axis=0) for rows in result.split.parts()]
    assert result.scores["undefined_labels"].tolist() == np.sum(absent, axis=1).tolist()
    for measure in ("macro_auc", "geometric_map", "interpolated_map", "geometric_interpolated_map"):
        assert result.scores[measure].isna().all()
        assert np.isnan(result.summary.loc[measure, "mean"])
    assert result.scores["map"].notna().all()
    for measure in ("map", "interpolated_map", "macro_auc"):
        assert result.per_label[measure].isna().tolist() == np.concatenate(absent).tolist()
    assert "Convention: mulan" in str(result)
    assert result.to_dict()["convention"] == "mulan"


def test_every_average_over_labels_leaves_out_the_undefined_ones(awkward):
    result = ms.cross_validate(awkward, folds=4, measures="all")
    absent = [~awkward.labels.toarray()[rows].any(axis=0) for rows in result.split.parts()]
    assert result.scores.notna().all(axis=None)
    for measure, values in result.per_label.items():
        assert values.isna().tolist() == np.concatenate(absent).tolist()
        if not measure.startswith("geometric"):
            means = values.groupby(level="fold").mean()
            assert result.scores[measure].tolist() == pytest.approx(means.tolist())
    assert "Convention: neutral" in str(result)


def test_measures_that_a_learner_cannot_give_are_left_out_with_a_reason(data):
    result = ms.cross_validate(data, "MMP", 2, measures="all")
    ranking = [name for name, measure in MEASURES.items() if measure.needs == "ranking"]
    assert list(result.scores.columns[:-1]) == ranking
    assert result.left_out["micro_f1"] == "the learner gives no bipartition"
    assert result.left_out["map"] == "the learner gives no confidences"
    assert "Left out, as the learner gives no confidences: map" in str(result)
    flat = ms.cross_validate(data, folds=2, measures=["hierarchical_loss"])
    assert flat.left_out == {"hierarchical_loss": "the labels have no hierarchy"}


def test_a_seed_repeats_in_series_and_in_parallel(data):
    learners = ["BR", "RAkEL", "BPMLL epochs=3", "MMP", "Stacking", "LP", "CC"]
    first = ms.cross_validate(data, learners, 3, seed=7).scores
    assert ms.cross_validate(data, learners, 3, seed=7, n_jobs=3).scores.equals(first)
    alone = ms.cross_validate(data, "LP", 3, seed=7).scores
    assert first.loc["LP"].equals(alone)


def test_the_seed_reaches_the_learner(data):
    split = ms.stratify(data.labels, 2)
    one, other = (ms.cross_validate(data, "BPMLL epochs=2", split, seed=s) for s in (1, 2**40))
    assert not one.scores.equals(other.scores)


def test_repeats_use_the_following_seeds(data):
    result = ms.cross_validate(data, ["BR", "MMP"], 2, seed=3, repeats=2, predictions=True)
    assert result.scores.index.names == ["learner", "repeat", "fold"]
    assert result.predictions.index.names == ["learner", "repeat", "row"]
    assert result.scores.loc["BR", 1].equals(ms.cross_validate(data, folds=2, seed=4).scores)
    assert result.left_out["map"] == "MMP: the learner gives no confidences"
    assert "left out" in str(result)


@pytest.mark.parametrize("seed", [3, None])
def test_each_repeat_seeds_the_split_and_the_learner_anew(data, seed):
    learner = "BPMLL epochs=2"
    result = ms.cross_validate(data, learner, 2, seed=seed, repeats=3)
    first = result.split.seed
    assert [split.seed for split in result.splits] == [first, first + 1, first + 2]
    for repeat, split in enumerate(result.splits):
        alone = ms.cross_validate(data, learner, split, seed=first + repeat)
        assert result.scores.loc[repeat].equals(alone.scores)


def test_proportions_make_a_holdout_on_the_last_part(data):
    result = ms.cross_validate(data, folds=(0.7, 0.3), predictions=True)
    assert result.holdout
    assert result.predictions.index.tolist() == result.split.parts()[1].tolist()
    assert ms.cross_validate(data, folds=result.split).scores.equals(result.scores)
    both = ms.cross_validate(data, folds=result.split, holdout=False).scores
    assert both.loc[[1]].equals(result.scores)
    assert len(both) == 2


def test_times_are_kept_apart_from_the_scores_unless_they_are_asked_for(data):
    class Slow(DummyClassifier):
        def fit(self, X, y):
            clock[0] += 3
            return super().fit(X, y)

        def predict(self, X):
            clock[0] += 0.5
            return super().predict(X)

    clock = [0.0]
    with mock.patch("mlstrat_weka.evaluation.running.task.time", perf_counter=lambda: clock[0]):
        result = ms.cross_validate(data, Slow(), 2, measures="micro_f1,train_seconds")
    assert result.times.to_dict("list") == {"train_seconds": [3, 3], "predict_seconds": [0.5, 0.5]}
    assert list(result.scores.columns) == ["micro_f1", "train_seconds", "undefined_labels"]
    assert (result.summary.loc["train_seconds", "mean"], result.pooled["train_seconds"]) == (3, 6)
    assert (ms.cross_validate(data, folds=2).times > 0).all(axis=None)


@pytest.mark.parametrize("learner", ["BR base=OneR", "Ignore base=IBk"])
def test_a_learners_ties_do_not_favour_an_order_of_the_labels(data, learner):
    labels, split = data.labels.toarray(), ms.stratify(data.labels, 2).folds()
    scores = {}
    for convention in ("neutral", "mulan"):
        for step in (1, -1):
            mirrored = ms.load(data.features, labels[:, ::step])
            options = {"measures": "ranking_loss,precision@1", "convention": convention}
            result = ms.cross_validate(mirrored, learner, split, **options)
            scores[convention, step] = result.scores.to_numpy()
    assert scores["neutral", 1] == pytest.approx(scores["neutral", -1])
    assert scores["mulan", 1] != pytest.approx(scores["mulan", -1])
    assert result.to_dict()["learners"][0]["folds"][0]["crisp"] == ("OneR" in learner)


def test_the_report_counts_the_test_rows_that_have_a_duplicate_in_training(data):
    copied = data.take([*range(40), 0, 1, 2, 45, 45, *range(46, 50)])
    result = ms.cross_validate(copied, folds=[(np.arange(40), np.arange(40, 49))])
    assert "Duplicates: 3 of 9 test rows" in str(result)
    assert result.to_dict()["learners"][0]["folds"][0]["duplicates_in_training"] == 3
    assert "Duplicates:" not in str(
        ms.cross_validate(copied, folds=2, groups=ms.duplicates(copied))
    )


def test_a_notebook_shows_tables_in_which_names_stay_text(data):
    result = ms.cross_validate(data, {"<i>mine</i>": "BR"}, 2)
    page = result._repr_html_()
    mean, deviation = result.summary.loc["<i>mine</i>", "map"]
    assert f"<td>{mean:.4f} ± {deviation:.4f}</td>" in page
    assert f"<td>{result.scores['map'].iloc[1]:.4f}</td>" in page
    assert "&lt;i&gt;mine" in page
    assert "<i>" not in page


def test_the_report_names_each_base(data):
    result = ms.cross_validate(data, ["BR", "meka.BR", "MLkNN", "LP base=J48|OneR"], (0.5, 0.5))
    bases = ["LibLINEAR -S 0 -C 1 -B 1 -P", "J48", None, "J48 or OneR"]
    assert [learner["base"] for learner in result.to_dict()["learners"]] == bases
    assert re.findall("Base: (.*)", str(result)) == list(filter(None, bases))


def test_groups_stay_together(data):
    groups = np.arange(60) // 5
    assignment = ms.cross_validate(data, folds=3, groups=groups).split.assignment
    assert (pd.Series(assignment).groupby(groups).nunique() == 1).all()


@pytest.mark.parametrize("learner", [BROKEN, f"{BROKEN} fast=false", BROKEN.replace("BR", "LP")])
def test_a_failure_that_mulan_swallows_is_raised_with_its_cause(data, learner, capfd):
    with pytest.raises(ms.JavaError, match=r"fold 0: .*probability estimation is currently only"):
        ms.cross_validate(data, learner, 2)
    assert capfd.readouterr() == ("", "")


def test_nan_confidences_are_refused(awkward):
    with pytest.raises(ms.JavaError, match=r"NaN as a confidence|Matrix"):
        ms.cross_validate(awkward, "BPMLL epochs=2", 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": ["map", "f1"]}, "unknown measure 'f1'.*micro_f1"),
        ({"measures": []}, "no measure"),
        ({"learner": []}, "no learner"),
        ({"repeats": 0}, "repeats"),
        ({"n_jobs": 0}, "jobs"),
        ({"time_limit": 0}, "time limit"),
        ({"heap": "lots"}, "heap"),
        ({"learner": "RAkEL subset=4"}, "below the 4 labels"),
        ({"learner": "RAkEL models=5"}, "only 4 subsets"),
        ({"learner": "HMC"}, "needs a hierarchy"),
        ({"folds": ms.stratify([0, 1] * 5, 2)}, "10 rows"),
        ({"folds": ms.stratify([0, 1] * 30, 2), "repeats": 2}, "repeats cannot apply"),
        ({"folds": ms.stratify([0, 1] * 30, 2), "method": "random"}, "method cannot apply"),
    ],
)
def test_bad_requests_name_their_cause(data, options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.cross_validate(data, **options)


def test_one_label_is_too_few_for_mulan():
    with pytest.raises(ms.InputError, match="at least 2 labels"):
        ms.cross_validate(learnable(rates=(0.5,)))


@pytest.fixture(scope="module")
def medical_sample(datasets):
    """150 rows, cut to 12 labels and the commonest words so that every learner is quick."""
    table = load_set("medical").table()
    cells = sparse.csr_array((table.values, table.indices, table.indptr))[:150]
    words = cells[:, : table.label_columns[0]]
    labels = load_set("medical").labels.toarray()[:150]
    by_count = np.argsort(-labels.sum(axis=0), kind="stable")
    data = ms.load(words[:, np.argsort(-words.sum(axis=0))[:30]], labels[:, by_count[::4]])
    assert (data.labels.counts == 0).any()
    return data


@pytest.mark.parametrize("learner", [name for name in LEARNERS if name != "HMC"])
def test_every_learner_copes_with_a_sparse_sample(medical_sample, learner):
    result = ms.cross_validate(medical_sample, learner, (130, 20))
    assert 0 <= result.scores["ranking_loss"].item() < 0.5


def test_delicious_evaluates_although_wekas_loader_fails_on_it(datasets, tmp_path):
    header, rows = (datasets / "delicious.arff").read_text().split("@data\n")
    sample = tmp_path / "sample.arff"
    sample.write_text(header + "@data\n" + "\n".join(rows.splitlines()[:40]))
    result = ms.cross_validate(ms.load(sample, datasets / "delicious.xml"), folds=(30, 10))
    assert len(result.per_label) == 983
    assert result.scores["micro_auc"].item() > 0.5
