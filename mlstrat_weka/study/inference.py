"""Telling a difference between methods from noise."""

import math
from collections import Counter
from functools import cache
from itertools import count, permutations, product
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

LEVEL = 0.05
CONFIDENCE = 1 - LEVEL
# For so few, the chi-square approximation finds differences too easily: four wins of four would
# have p = 0.046, and not 0.125. For more methods it errs on the safe side.
MOST_METHODS_FOR_EXACT_P = 3


class Interval(NamedTuple):
    difference: float
    low: float
    high: float


class Ranking(NamedTuple):
    average_ranks: NDArray[np.float64]
    datasets: int
    chi_square: float
    p_value: float
    critical_difference: float


def paired_interval(differences: NDArray[np.float64]) -> Interval:
    """The mean of paired differences, with Student's interval."""
    pairs, mean = len(differences), float(differences.mean())
    error = differences.std(ddof=1) / math.sqrt(pairs)
    margin = float(stats.t.ppf((1 + CONFIDENCE) / 2, pairs - 1) * error)
    return Interval(mean, mean - margin, mean + margin)


def rank_methods(losses: NDArray[np.float64]) -> Ranking:
    """Average ranks, Friedman's test and Nemenyi's critical difference.

    ``losses`` has a row per data set and a column per method, and lower is better. A data set
    that lacks a value is left out. The test needs two data sets and at least one difference.
    """
    complete = losses[~np.isnan(losses).any(axis=1)]
    datasets, methods = complete.shape
    if datasets == 0:
        return Ranking(np.full(methods, np.nan), 0, math.nan, math.nan, math.nan)
    ranks = shared_ranks(complete)
    centred = ranks - (methods + 1) / 2
    if datasets == 1 or not centred.any():
        return Ranking(ranks.mean(axis=0), datasets, math.nan, math.nan, math.nan)
    # This form corrects for ties and, unlike SciPy's function, also takes two methods.
    chi_square = (methods - 1) * np.square(centred.sum(axis=0)).sum() / np.square(centred).sum()
    exact = methods <= MOST_METHODS_FOR_EXACT_P
    return Ranking(
        ranks.mean(axis=0),
        datasets,
        float(chi_square),
        _exact_p(centred) if exact else float(stats.chi2.sf(chi_square, methods - 1)),
        _critical_range(methods) * _rank_error(methods, datasets),
    )


def shared_ranks(losses: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each row's ranks, from 1 for its lowest loss. Equal losses share the mean of their ranks."""
    ranks = np.empty_like(losses)
    for row, values in zip(ranks, losses, strict=True):
        order = values.argsort()
        # Equal means can differ in their last bits, when their folds were summed in another order.
        rises = ~np.isclose(values[order][1:], values[order][:-1], rtol=1e-11, atol=1e-15)
        row[order] = stats.rankdata(np.cumsum([0, *rises]))
    return ranks


def beats(ranking: Ranking) -> NDArray[np.bool_]:
    """Whether method i is shown to be better than method j, which needs both tests to say so."""
    lead = ranking.average_ranks[None, :] - ranking.average_ranks[:, None]
    return np.asarray((lead > ranking.critical_difference) & (ranking.p_value < LEVEL))


def nemenyi_p(ranking: Ranking, first: int, second: int) -> float:
    """The chance that some two of the methods lie as far apart as these, if all are alike."""
    if math.isnan(ranking.p_value):
        return math.nan
    ranks = ranking.average_ranks
    spread = abs(ranks[first] - ranks[second]) / _rank_error(len(ranks), ranking.datasets)
    return float(stats.studentized_range.sf(spread, len(ranks), np.inf))


@cache
def datasets_needed(methods: int) -> int:
    """With fewer data sets than this, no result at all can show one method to beat another."""
    one_order = np.arange(methods, dtype=float)
    return next(n for n in count(2) if beats(rank_methods(np.tile(one_order, (n, 1)))).any())


def _exact_p(centred: NDArray[np.float64]) -> float:
    """The share of all orders of each data set's ranks whose sums are at least as far apart."""
    doubled = (2 * centred).astype(int)
    ways = Counter({(0,) * doubled.shape[1]: 1})
    for row in doubled.tolist():
        earlier, ways, orders = ways, Counter(), set(permutations(row))
        for (sums, number), order in product(earlier.items(), orders):
            # It does not matter which method has which sum.
            ways[tuple(sorted(map(add, sums, order)))] += number
    seen = np.square(doubled.sum(axis=0)).sum()
    return sum(n for sums, n in ways.items() if sum(x * x for x in sums) >= seen) / ways.total()


@cache
def _critical_range(methods: int) -> float:
    return float(stats.studentized_range.ppf(CONFIDENCE, methods, np.inf))


def _rank_error(methods: int, datasets: int) -> float:
    return math.sqrt(methods * (methods + 1) / (12 * datasets))
