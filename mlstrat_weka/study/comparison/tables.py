"""A comparison's numbers, as tidy data frames.

As in the study's tables, a mean is NaN if any of its folds failed or was undefined.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlstrat_weka.bridge.measures import TIMES
from mlstrat_weka.study import inference
from mlstrat_weka.study.comparison.run import PLACE, Comparison
from mlstrat_weka.study.measures import POOLED, is_gain
from mlstrat_weka.study.records import (
    Records,
    Tables,
    as_tables,
    by_measure,
    count_failed,
    data_set_records,
    rank_records,
)
from mlstrat_weka.study.trials import failures


class Analysis(NamedTuple):
    """How the scores are judged and shown. ``rank`` explains the fields."""

    test: str = "nemenyi"
    control: str | None = None
    decimals: int = 4
    higher_is_better: Sequence[str] = ()
    lower_is_better: Sequence[str] = ()


def make_tables(comparison: Comparison, analysis: Analysis) -> Tables:
    """Each table that has rows, by the name of its files."""
    trials, scores = comparison.trials, pd.DataFrame(_scores(comparison))
    losses = _losses(scores, analysis)
    test_pairs = _nemenyi if analysis.test == "nemenyi" else _wilcoxon
    ranks, pairs = [], []
    for measure, table in losses.items():
        ranks += [{"measure": measure, **record} for record in rank_records(table)]
        pairs += [{"measure": measure, **record} for record in test_pairs(table, analysis)]
    tuned = trials.value_counts([*PLACE[:2], "tuned"], sort=False)
    return as_tables(
        failures(trials, PLACE),
        {
            "ranks": pd.DataFrame(ranks),
            "scores": scores.assign(rank=_places(scores, losses)),
            "pairs": pd.DataFrame(pairs),
            "learners": _learners(comparison),
            "tuned": tuned.reset_index(name="folds"),
            "times": _times(trials) if comparison.datasets else pd.DataFrame(),
            "datasets": data_set_records(comparison.datasets),
        },
    )


def _scores(comparison: Comparison) -> Records:
    every, design = comparison.trials, comparison.design
    folds = dict(iter(every.groupby(PLACE[:2])))
    pooled = comparison.pooled.set_index(PLACE[:3])
    for measure in design.measures:
        for is_pooled in (False, True) if measure in pooled else (False,):
            for cell in product(every["dataset"].unique(), every["learner"].unique()):
                trials = folds.get(cell, every[:0])
                repeats = [(*cell, repeat) for repeat in range(design.repeats)]
                values = pooled[measure].reindex(repeats) if is_pooled else trials[measure]
                values = values.astype(float)
                left_out = comparison.left_out.get(cell, {}).get(measure, "")
                if cell[1] not in design.learners and values.isna().all():
                    left_out = "the table of scores has no value"
                yield {
                    "measure": POOLED[measure] if is_pooled else measure,
                    "dataset": cell[0],
                    "learner": cell[1],
                    "mean": values.mean(skipna=False),
                    # Mulan's deviation, which `mlstrat evaluate` prints too.
                    "sd": values.std(ddof=0, skipna=False) if len(values) > 1 else np.nan,
                    "undefined_labels": trials["undefined_labels"].mean(skipna=False),
                    "failed": count_failed(trials),
                    "left_out": left_out,
                }


def _losses(scores: pd.DataFrame, analysis: Analysis) -> dict[str, pd.DataFrame]:
    """For each measure that two learners can give, a row per data set and a column per learner.

    A learner that cannot give the measure has no column, or it would rule out every data set.
    """
    losses = {}
    for measure, rows in by_measure(scores):
        unable = set(rows.loc[rows["left_out"] != "", "learner"])
        unable -= set(rows.loc[(rows["left_out"] == "") & (rows["failed"] == 0), "learner"])
        able = [name for name in rows["learner"].unique() if name not in unable]
        if len(able) > 1:
            means = rows.pivot(index="dataset", columns="learner", values="mean")[able].dropna()
            losses[measure] = -means if is_gain(measure, analysis.higher_is_better) else means
    return losses


def _places(scores: pd.DataFrame, losses: Mapping[str, pd.DataFrame]) -> list[float]:
    """Each score's rank in its data set, where that data set counts in the average ranks."""
    places: dict[tuple[str, ...], float] = {}
    for measure, table in losses.items():
        ranks = inference.shared_ranks(table.to_numpy(float)).flat
        places |= dict(zip(product([measure], table.index, table.columns), ranks, strict=True))
    cells = scores[["measure", "dataset", "learner"]].itertuples(index=False)
    return [places.get(cell, np.nan) for cell in cells]


def _nemenyi(losses: pd.DataFrame, _: Analysis) -> Records:
    """Two learners need none, since Friedman's test is then about that pair."""
    test, names = inference.rank_methods(losses.to_numpy(float)), list(losses.columns)
    if len(names) > 2 and not np.isnan(test.p_value):
        shown = inference.beats(test)
        for a, b in combinations(range(len(names)), 2):
            yield {
                "learner": names[a],
                "other": names[b],
                "rank_difference": test.average_ranks[a] - test.average_ranks[b],
                "p_value": inference.nemenyi_p(test, a, b),
                "differ": bool(shown[a, b] or shown[b, a]),
            }


def _wilcoxon(losses: pd.DataFrame, analysis: Analysis) -> Records:
    pairs = [
        (a, b) if b != analysis.control else (b, a)
        for a, b in combinations(losses.columns, 2)
        if analysis.control in (None, a, b) and len(losses) > 1
    ]
    ranks = pd.DataFrame(inference.shared_ranks(losses.to_numpy(float)), columns=losses.columns)
    tests = [inference.wilcoxon(*losses[[*pair]].to_numpy(float).T) for pair in pairs]
    adjusted = inference.holm(np.array([test.unadjusted_p for test in tests]))
    for (a, b), test, p_value in zip(pairs, tests, adjusted, strict=True):
        yield {
            "learner": a,
            "other": b,
            "rank_difference": (ranks[a] - ranks[b]).mean(),
            **test._asdict(),
            "p_value": p_value,
            "differ": bool(p_value < inference.LEVEL),
        }


def _learners(comparison: Comparison) -> Records:
    for name, (learner, _) in comparison.design.learners.items():
        # A function's address would differ in every run.
        yield {
            "learner": name,
            "base": learner.base or "",
            "settings": re.sub(" at 0x[0-9a-fA-F]+", "", learner.description),
        }


def _times(trials: pd.DataFrame) -> Records:
    for (dataset, learner), folds in trials.groupby(PLACE[:2], sort=False):
        means = folds[list(TIMES)].astype(float).mean(skipna=False)
        if means.notna().any():
            yield {"dataset": dataset, "learner": learner, **dict(zip(TIMES, means, strict=True))}
