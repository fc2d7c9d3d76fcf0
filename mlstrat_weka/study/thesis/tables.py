"""The study's numbers, as tidy data frames.

A mean over folds is NaN if any fold failed or was undefined: the mean of the other folds would
not be comparable with another method's.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, MEASURES
from mlstrat_weka.study.inference import paired_interval
from mlstrat_weka.study.measures import POOLED, is_gain
from mlstrat_weka.study.records import (
    Records,
    Tables,
    as_tables,
    count_failed,
    data_set_records,
    rank_records,
)
from mlstrat_weka.study.thesis.effects import effect_records
from mlstrat_weka.study.thesis.protocol import BASELINE, SPLIT_MEASURES, STUDY_MEASURES
from mlstrat_weka.study.thesis.run import Study, size_from_curve

# The thesis groups its data sets by the labelsets per row of their samples.
THRESHOLD = 0.36
LOW, HIGH, ALL = f"below {THRESHOLD}", f"{THRESHOLD} or above", "all"


def make_tables(study: Study) -> Tables:
    """Each table that has rows, by the name of its files."""
    tables = as_tables(study.failures, {name: records(study) for name, records in TABLES.items()})
    return as_tables(study.failures, {**tables, "effects": effect_records(tables, study.trials)})


def _data_sets(study: Study) -> Records:
    return data_set_records({subject.name: subject.data for subject in study.subjects})


def _measures(study: Study) -> Records:
    for name in _given(study, STUDY_MEASURES):
        yield {
            "needs": MEASURES[name].needs,
            "measure": name,
            "higher_is_better": MEASURES[name].higher_is_better,
            "for_samples": name in DEFAULT_MEASURES,
        }


def _sample_sizes(study: Study) -> Records:
    for subject in study.subjects if "samples" in study.settings.experiments else ():
        yield {
            "dataset": subject.name,
            "size": subject.size,
            "share": (subject.size or np.nan) / study.settings.training_rows(subject.data),
            "size_from": subject.size_from,
            "size_by_rule": size_from_curve(subject, study.settings, study.trials),
        }


def _sample_labelsets(study: Study) -> Records:
    groups = _groups(study)
    for place, trials in _cells(study, "samples", "splits"):
        ratio = trials["labelsets_per_row"].mean()
        yield {"group": groups[place["dataset"]], **place, "labelsets_per_row": ratio}


def _sample_quality(study: Study) -> Records:
    for place, trials in _cells(study, "samples", "splits"):
        yield place | {name: trials[name].mean(skipna=False) for name in (*SPLIT_MEASURES, "rows")}


def _sample_scores(study: Study) -> Records:
    groups = _groups(study)
    for measure in _given(study, DEFAULT_MEASURES):
        for place, trials in _cells(study, "samples"):
            yield {
                "measure": measure,
                "group": groups[place["dataset"]],
                **place,
                "mean": trials[measure].mean(skipna=False),
                "sd": trials[measure].std(skipna=False),
                "undefined_labels": trials["undefined_labels"].mean(skipna=False),
                "failed": count_failed(trials),
            }


def _sample_ranks(study: Study) -> Records:
    scores = pd.DataFrame(_sample_scores(study))
    for group in () if scores.empty else (LOW, HIGH, ALL):
        members = scores if group == ALL else scores[scores["group"] == group]
        for measure, rows in members.groupby("measure", sort=False):
            loss = -rows["mean"] if is_gain(str(measure)) else rows["mean"]
            for row in _ranks(study, rows.assign(loss=loss)):
                yield {"group": group, "measure": measure, **row}


def _differences(study: Study) -> Records:
    cells = list(_cells(study, "samples"))
    baselines = {place["dataset"]: trials for place, trials in cells if place["method"] == BASELINE}
    for measure in _given(study, DEFAULT_MEASURES):
        for place, trials in cells:
            if place["method"] != BASELINE:
                pairs = trials.merge(baselines[place["dataset"]], on=["repeat", "fold"])
                differences = (pairs[f"{measure}_x"] - pairs[f"{measure}_y"]).astype(float)
                interval = paired_interval(np.asarray(differences, np.float64))
                yield {
                    "measure": measure,
                    **place,
                    **interval._asdict(),
                    "standard_error": differences.sem(skipna=False),
                    "verdict": _verdict(measure, interval.low, interval.high),
                    "failed": count_failed(trials) + count_failed(baselines[place["dataset"]]),
                }


def _curves(study: Study) -> Records:
    for place, trials in _cells(study, "curves"):
        for size, point in trials.groupby("size"):
            yield {
                **place,
                "size": size,
                "mean": point["map"].mean(skipna=False),
                "sd": point["map"].std(skipna=False),
                "failed": count_failed(point),
            }


def _fold_deviations(study: Study) -> Records:
    # A label with t positive rows must be absent from all but t folds.
    fewest = {
        subject.name: np.maximum(0, 1 - subject.data.labels.counts / study.settings.folds).sum()
        for subject in study.subjects
    }
    for measure in _given(study, STUDY_MEASURES):
        for place, trials in _cells(study, "folds"):
            no_number = trials[measure].isna() & trials["error"].isna()
            absent_label = (trials["undefined_labels"] > 0) & (measure in POOLED)
            deviations = [folds.std(skipna=False) for _, folds in trials.groupby("repeat")[measure]]
            yield {
                "measure": measure,
                **place,
                "mean": trials[measure].mean(skipna=False),
                "sd": np.mean(deviations),
                "folds": len(trials),
                "undefined_folds": int((no_number | absent_label).sum()),
                "undefined_labels": trials["undefined_labels"].mean(skipna=False),
                "fewest_undefined_labels": fewest[place["dataset"]],
                "failed": count_failed(trials),
            }


def _fold_ranks(study: Study) -> Records:
    deviations = pd.DataFrame(_fold_deviations(study))
    for measure, rows in () if deviations.empty else deviations.groupby("measure", sort=False):
        for row in _ranks(study, rows.assign(loss=rows["sd"])):
            yield {"measure": measure, **row}


TABLES: dict[str, Callable[[Study], Records]] = {
    "table-3.1": _data_sets,
    "curves": _curves,
    "table-4.1": _measures,
    "table-4.2": _sample_sizes,
    "table-4.3": _sample_labelsets,
    "table-4.4": _sample_quality,
    "table-4.5": _sample_scores,
    "ranks": _sample_ranks,
    "differences": _differences,
    "folds": _fold_deviations,
    "fold-ranks": _fold_ranks,
}


def _cells(study: Study, *experiments: str) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """An experiment's trials, by data set and method."""
    trials = study.trials[study.trials["experiment"].isin(experiments)]
    for (dataset, method), cell in trials.groupby(["dataset", "method"], sort=False):
        yield {"dataset": str(dataset), "method": str(method)}, cell


def _groups(study: Study) -> dict[str, str]:
    """Random's samples decide, so that a data set is in one group for every method."""
    return {
        place["dataset"]: LOW if trials["labelsets_per_row"].mean() < THRESHOLD else HIGH
        for place, trials in _cells(study, "samples", "splits")
        if place["method"] == BASELINE
    }


def _ranks(study: Study, rows: pd.DataFrame) -> Records:
    losses = rows.pivot(index="dataset", columns="method", values="loss")
    return rank_records(losses[list(study.settings.methods)])


def _verdict(measure: str, low: float, high: float) -> str:
    if np.isnan(low):
        return "undefined"
    # The margin keeps rounding error in equal scores from counting as a difference.
    if low <= 1e-12 and high >= -1e-12:
        return "unclear"
    return "better" if (low > 0) == MEASURES[measure].higher_is_better else "worse"


def _given(study: Study, measures: Sequence[str]) -> list[str]:
    return [measure for measure in measures if measure not in study.left_out]
