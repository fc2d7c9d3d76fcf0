from statistics import mean, stdev

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mlstrat_weka.study.store import Store
from mlstrat_weka.study.thesis.effects import effect_records
from mlstrat_weka.study.thesis.findings import findings
from mlstrat_weka.study.thesis.protocol import Settings
from mlstrat_weka.study.thesis.run import run_study
from mlstrat_weka.study.thesis.tables import make_tables
from tests.study.made_up import StandIn, arrays, subject

METHODS = ("labelset", "random", "optimized")
SETTINGS = Settings(METHODS, folds=4, repeats=2)
SHAPES = {"many": (0.5,) * 8, "few": (0.5, 0.3, 0.02), "fewer": (0.5, 0.1)}


def study_of(folder, runner):
    subjects = [subject(name, rates=rates) for name, rates in SHAPES.items()]
    return run_study(subjects, SETTINGS, Store(folder), runner)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("store"), StandIn())


@pytest.fixture(scope="module")
def tables(study):
    return make_tables(study)


def values(study, column, **place):
    trials = study.trials.to_dict("records")
    return [trial[column] for trial in trials if place.items() <= trial.items()]


def test_data_sets_are_described_in_order_of_labelsets_per_row(tables):
    assert tables["table-3.1"]["dataset"].tolist() == ["fewer", "few", "many"]
    for row in tables["table-3.1"].itertuples():
        _, Y = arrays(0, rates=SHAPES[row.dataset])
        _, repeats = np.unique(Y, axis=0, return_counts=True)
        assert (row.labelsets, row.rows_per_labelset_max) == (len(repeats), repeats.max())
        assert (row.rows_per_label_min, row.density) == (Y.sum(0).min(), pytest.approx(Y.mean()))


def test_means_are_over_all_folds_of_all_repeats(study, tables):
    assert len(tables["table-4.5"]) == 7 * 3 * 3
    for row in tables["table-4.5"].itertuples():
        place = {"experiment": "samples", "dataset": row.dataset, "method": row.method}
        scores = values(study, row.measure, **place)
        assert len(scores) == 8
        assert (row.mean, row.sd) == pytest.approx((mean(scores), stdev(scores)))
        assert row.group == ("0.36 or above" if row.dataset == "many" else "below 0.36")


@pytest.mark.parametrize(("measure", "sign"), [("map", -1), ("coverage", 1)])
def test_ranks_put_the_better_score_first(study, tables, measure, sign):
    means = [
        [mean(values(study, measure, experiment="samples", dataset=d, method=m)) for m in METHODS]
        for d in SHAPES
    ]
    for group, members in (("all", means), ("below 0.36", means[1:])):
        found = tables["ranks"].query(f"measure == '{measure}' and group == '{group}'")
        ranks = (sign * np.array(members)).argsort().argsort() + 1
        assert found["average_rank"].tolist() == pytest.approx(ranks.mean(axis=0))
        expected = stats.friedmanchisquare(*np.transpose(members)).statistic
        assert found["chi_square"].tolist() == pytest.approx([expected] * 3, abs=1e-6)


def test_differences_pair_each_fold_with_randoms(study, tables):
    for row in tables["differences"].query("measure == 'map'").itertuples():
        ours, randoms = (
            values(study, "map", experiment="samples", dataset=row.dataset, method=method)
            for method in (row.method, "random")
        )
        expected = stats.ttest_rel(ours, randoms)
        assert (row.low, row.high) == pytest.approx(tuple(expected.confidence_interval()))
        assert (row.verdict == "unclear") == (expected.pvalue > 0.05)


def test_a_verdict_follows_the_measures_direction(tmp_path):
    def imbalance(task):
        rate = task.data.labels.take(task.train).counts / len(task.train)
        distance = np.abs(rate - 0.5).sum()
        return {"map": distance, "coverage": distance, "micro_f1": 1.0}

    found = make_tables(study_of(tmp_path, StandIn(scores=imbalance)))["differences"]
    verdicts = found.query("dataset == 'many' and method == 'optimized'").set_index("measure")
    assert verdicts.loc[["map", "coverage", "micro_f1"], "verdict"].tolist() == [
        "worse", "better", "unclear",
    ]  # fmt: skip


def test_deviation_is_across_the_folds_of_one_split(study, tables):
    place = {"experiment": "folds", "dataset": "few", "method": "random"}
    expected = mean(stdev(values(study, "macro_f1", repeat=r, **place)) for r in range(2))
    found = tables["folds"].set_index(["measure", "dataset", "method"])
    assert found.loc[("macro_f1", "few", "random"), "sd"] == pytest.approx(expected)


def test_a_label_on_two_rows_leaves_macro_averages_undefined_in_two_folds_of_four(tables):
    found = tables["folds"].query("dataset == 'few' and method == 'optimized'").set_index("measure")
    counts = found["undefined_folds"]
    assert counts[counts > 0].to_dict() == dict.fromkeys(
        ["map", "macro_recall", "macro_f1", "macro_auc"], 2 * 2
    )
    assert found["mean"].isna().tolist() == [measure == "macro_auc" for measure in found.index]
    assert set(found["undefined_labels"]) == set(found["fewest_undefined_labels"]) == {0.5}


def test_one_failed_fold_empties_its_cell_and_no_other(tmp_path):
    runner = StandIn(fails=lambda task: task is runner.tasks[0] and "broken")
    tables = make_tables(study_of(tmp_path, runner))
    assert tables["failures"][["dataset", "method", "error"]].to_numpy().tolist() == [
        ["many", "labelset", "broken"]
    ]
    for name, column in (("table-4.5", "mean"), ("differences", "difference")):
        table = tables[name]
        hit = (table["dataset"] == "many") & (table["method"] == "labelset")
        assert table[column].isna().tolist() == hit.tolist() == (table["failed"] == 1).tolist()
    assert set(tables["ranks"].query("group == 'all'")["datasets"]) == {2}


@pytest.mark.parametrize("measure", ["map", "coverage", "ld"])
def test_an_effect_is_at_least_as_unsure_as_the_paired_interval_over_sets(study, tables, measure):
    def means(method):
        place = {"experiment": "samples", "method": method}
        found = np.array([mean(values(study, measure, dataset=name, **place)) for name in SHAPES])
        if measure == "coverage":
            return found / [len(rates) for rates in SHAPES.values()]
        return np.log(found) if measure == "ld" else found

    paired = stats.ttest_rel(means("labelset"), means("random")).confidence_interval()
    row = tables["effects"].set_index(["measure", "method"]).loc[(measure, "labelset")]
    ends = row[["low", "high"]].to_numpy(float)
    low, high = np.log(ends) if measure == "ld" else ends
    assert low + high == pytest.approx(sum(paired))
    assert high >= paired.high - 1e-12


def test_two_sets_that_agree_by_luck_show_no_effect_that_neither_supports(tables):
    differences = tables["differences"].query("measure == 'map' and method == 'labelset'")[:2]
    for error, expected in ((0.02, "no method is shown"), (0.0001, "labelset is better than")):
        agreeing = differences.assign(difference=[0.0100, 0.0101], standard_error=error)
        records = effect_records({"table-3.1": tables["table-3.1"], "differences": agreeing}, None)
        [sentence] = findings({"effects": pd.DataFrame(records)})
        assert sentence.startswith(f"Over 2 data sets, {expected}")
