"""A comparison's numbers, as tidy data frames.

As in the study's tables, a mean is NaN if any of its folds failed or was undefined.
"""

from itertools import combinations, product

import numpy as np
import pandas as pd

from mlstrat_weka.study.comparison.run import PLACE, Comparison
from mlstrat_weka.study.inference import beats, nemenyi_p, shared_ranks
from mlstrat_weka.study.measures import POOLED, loss_sign
from mlstrat_weka.study.records import (
    Records,
    Tables,
    as_tables,
    by_measure,
    count_failed,
    data_set_records,
    rank_records,
    ranking_of,
)
from mlstrat_weka.study.trials import failures


def make_tables(comparison: Comparison) -> Tables:
    """Each table that has rows, by the name of its files."""
    scores = pd.DataFrame(_scores(comparison))
    ranks = pd.DataFrame(_ranks(scores))
    return as_tables(
        failures(comparison.trials, PLACE),
        {
            "ranks": ranks,
            "scores": scores.assign(rank=_places(scores)),
            "pairs": _pairs(ranks),
            "datasets": data_set_records(comparison.datasets),
        },
    )


def _scores(comparison: Comparison) -> Records:
    folds = dict(iter(comparison.trials.groupby(["dataset", "learner"])))
    design = comparison.design
    pooled = comparison.pooled.set_index(PLACE[:3])
    for measure in design.measures:
        for is_pooled in (False, True) if measure in pooled else (False,):
            for cell in product(comparison.datasets, design.learners):
                trials = folds[cell]
                repeats = [(*cell, repeat) for repeat in range(design.repeats)]
                values = pooled[measure].reindex(repeats) if is_pooled else trials[measure]
                values = values.astype(float)
                yield {
                    "measure": POOLED[measure] if is_pooled else measure,
                    "dataset": cell[0],
                    "learner": cell[1],
                    "mean": values.mean(skipna=False),
                    # Mulan's deviation, which `mlstrat evaluate` prints too.
                    "sd": values.std(ddof=0, skipna=False) if len(values) > 1 else np.nan,
                    "undefined_labels": trials["undefined_labels"].mean(skipna=False),
                    "failed": count_failed(trials),
                    "left_out": comparison.left_out.get(cell, {}).get(measure, ""),
                }


def _losses(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each measure that two learners can give, a row per data set and a column per learner.

    A learner that cannot give the measure has no column, or it would rule out every data set.
    """
    losses = {}
    for measure, rows in by_measure(scores):
        unable = set(rows.loc[rows["left_out"] != "", "learner"])
        unable -= set(rows.loc[(rows["left_out"] == "") & (rows["failed"] == 0), "learner"])
        able = [name for name in rows["learner"].unique() if name not in unable]
        if len(able) > 1:
            means = rows.pivot(index="dataset", columns="learner", values="mean")
            losses[measure] = loss_sign(measure) * means[able]
    return losses


def _places(scores: pd.DataFrame) -> list[float]:
    """Each score's rank in its data set, where that data set counts in the average ranks."""
    places: dict[tuple[str, ...], float] = {}
    for measure, losses in _losses(scores).items():
        complete = losses.dropna()
        ranks = shared_ranks(complete.to_numpy(float)).flat
        places |= dict(
            zip(product([measure], complete.index, complete.columns), ranks, strict=True)
        )
    cells = scores[["measure", "dataset", "learner"]].itertuples(index=False)
    return [places.get(cell, np.nan) for cell in cells]


def _ranks(scores: pd.DataFrame) -> Records:
    for measure, losses in _losses(scores).items():
        for record in rank_records(losses):
            yield {"measure": measure, **record}


def _pairs(ranks: pd.DataFrame) -> Records:
    """Two learners need none, since Friedman's test is then about that pair, and is exact."""
    for measure, records in () if ranks.empty else by_measure(ranks):
        ranking, names = ranking_of(records), list(records["learner"])
        if len(names) > 2 and not np.isnan(ranking.p_value):
            shown = beats(ranking)
            for a, b in combinations(range(len(names)), 2):
                yield {
                    "measure": measure,
                    "learner": names[a],
                    "other": names[b],
                    "rank_difference": ranking.average_ranks[a] - ranking.average_ranks[b],
                    "p_value": nemenyi_p(ranking, a, b),
                    "differ": bool(shown[a, b] or shown[b, a]),
                }
