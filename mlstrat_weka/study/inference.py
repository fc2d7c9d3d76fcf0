"""Telling a difference between methods from noise."""

import math
from functools import cache, lru_cache
from itertools import count, permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

LEVEL = 0.05
CONFIDENCE = 1 - LEVEL
# Friedman's p counts all orders of the ranks while that takes at most so many sums for a data set.
_MOST_SUMS = 300_000
DRAWN_ORDERS = 100_000


class Interval(NamedTuple):
    difference: float
    low: float
    high: float


class Friedman(NamedTuple):
    average_ranks: NDArray[np.float64]
    datasets: int
    chi_square: float = math.nan
    p_value: float = math.nan
    critical_difference: float = math.nan
    iman_davenport: float = math.nan
    iman_davenport_p: float = math.nan


class SignedRanks(NamedTuple):
    ranks_won: float
    ranks_lost: float
    unadjusted_p: float


def paired_interval(differences: NDArray[np.float64]) -> Interval:
    """The mean of paired differences, with Student's interval."""
    mean, error = float(differences.mean()), stats.sem(differences)
    if error == 0:
        # SciPy's interval is NaN here, and its t-test warns of lost precision.
        return Interval(mean, mean, mean)
    low, high = stats.t.interval(CONFIDENCE, len(differences) - 1, loc=mean, scale=error)
    return Interval(mean, float(low), float(high))


def interval_over_sets(effects: NDArray[np.float64], errors: NDArray[np.float64]) -> Interval:
    """The mean of several data sets' effects, each of which has a standard error of its own.

    The effects' spread already holds those errors on average. But a few sets can agree by luck,
    so the mean's error is never taken to be less than they alone would make it.
    """
    between = float(stats.sem(effects))
    within = math.sqrt((errors**2).sum()) / len(effects)
    margin = stats.t.ppf(1 - LEVEL / 2, len(effects) - 1) * max(between, within)
    mean = float(effects.mean())
    return Interval(mean, mean - margin, mean + margin)


def rank_methods(losses: NDArray[np.float64]) -> Friedman:
    """Average ranks, Friedman's test, Nemenyi's critical difference, and Iman and Davenport's F.

    ``losses`` has a row per data set and a column per method, and lower is better. A data set
    that lacks a value is left out. The test needs two data sets and at least one difference.
    """
    complete = losses[~np.isnan(losses).any(axis=1)]
    datasets, methods = complete.shape
    if datasets == 0:
        return Friedman(np.full(methods, np.nan), 0)
    ranks = shared_ranks(complete)
    if datasets == 1 or not np.ptp(ranks, axis=1).any():
        return Friedman(ranks.mean(axis=0), datasets)
    chi_square, p_value = _friedman(ranks)
    # SciPy has neither this F nor Nemenyi's test. F divides by 0 where all data sets agree.
    rest = datasets * (methods - 1) - chi_square
    ratio = float((datasets - 1) * chi_square / rest) if rest > 1e-9 else math.nan
    return Friedman(
        ranks.mean(axis=0),
        datasets,
        chi_square,
        p_value,
        _critical_range(methods) * _rank_error(methods, datasets),
        ratio,
        float(stats.f.sf(ratio, methods - 1, (methods - 1) * (datasets - 1))),
    )


def shared_ranks(losses: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each row's ranks, from 1 for its lowest loss. Equal losses share the mean of their ranks."""
    # SciPy alone would rank losses that differ only in their last bits.
    ranks = np.empty_like(losses)
    for row, values in zip(ranks, losses, strict=True):
        order = values.argsort()
        rises = ~_equal(values[order][1:], values[order][:-1])
        row[order] = stats.rankdata(np.cumsum([0, *rises]))
    return ranks


def beats(test: Friedman) -> NDArray[np.bool_]:
    """Whether method i is shown to be better than method j, which needs both tests to say so."""
    lead = test.average_ranks[None, :] - test.average_ranks[:, None]
    # Friedman's test of two methods is about that pair already.
    needed = test.critical_difference if len(lead) > 2 else 0
    return np.asarray((lead > needed) & (test.p_value < LEVEL))


def nemenyi_p(test: Friedman, first: int, second: int) -> float:
    """The chance that some two of the methods lie as far apart as these, if all are alike."""
    if math.isnan(test.p_value):
        return math.nan
    ranks = test.average_ranks
    spread = abs(ranks[first] - ranks[second]) / _rank_error(len(ranks), test.datasets)
    return float(stats.studentized_range.sf(spread, len(ranks), np.inf))


@cache
def datasets_needed(methods: int) -> int:
    """With fewer data sets than this, no result at all can show one method to beat another."""
    one_order = np.arange(methods, dtype=float)
    return next(n for n in count(2) if beats(rank_methods(np.tile(one_order, (n, 1)))).any())


def wilcoxon(first: NDArray[np.float64], second: NDArray[np.float64]) -> SignedRanks:
    """The two-sided signed-rank test of paired losses. Its p is exact, with ties too.

    Pairs of equal losses are dropped.
    """
    # SciPy's exact p assumes that no ranks are tied, and its permutation test lists all 2ⁿ signs
    # or draws some. Scores often tie, and this one count serves with ties and without.
    leads = (second - first)[~_equal(first, second)]
    doubled = (2 * shared_ranks(np.abs(leads)[None, :])[0]).astype(int) if len(leads) else leads
    chances = np.ones(1)  # Of each sum of the ranks that a coin gives to the first.
    for rank in doubled:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    won, lost = int(doubled[leads > 0].sum()), int(doubled[leads < 0].sum())
    return SignedRanks(won / 2, lost / 2, min(1.0, 2 * float(chances[: min(won, lost) + 1].sum())))


def holm(p_values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each p, adjusted so that the chance of any false finding among them stays at the level."""
    # SciPy only adjusts for the false discovery rate, which is a weaker promise.
    order, adjusted = p_values.argsort(), np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def _equal(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Equal means can differ in their last bits, when their folds were summed in another order."""
    return np.isclose(first, second, rtol=1e-11, atol=1e-15)


def _friedman(ranks: NDArray[np.float64]) -> tuple[float, float]:
    """Friedman's chi-square, corrected for ties, and its p."""
    if ranks.shape[1] == 2:
        # SciPy's function needs three methods. For two, Friedman's test is the sign test.
        wins = np.count_nonzero(ranks == 1, axis=0).tolist()
        exact = stats.binomtest(wins[0], sum(wins))
        return float(stats.chisquare(wins).statistic), float(exact.pvalue)
    test = stats.friedmanchisquare(*ranks.T)
    # Equal rank sums can give a statistic that is a rounding error below 0.
    return max(0.0, float(test.statistic)), _permutation_p(ranks, float(test.pvalue))


def _permutation_p(ranks: NDArray[np.float64], approximation: float) -> float:
    """The share of all orders of each data set's ranks whose sums are at least as far apart.

    SciPy's chi-square approximation finds differences too easily with ties or few data sets: one
    winner among four on three sets would have p = 0.029, and not 0.0625. It serves only beyond the
    reach of the draws. SciPy's permutation test lists every order, which is 24¹² for four methods
    on twelve sets. Merging equal sums counts those exactly.
    """
    centred = ranks - (ranks.shape[1] + 1) / 2
    doubled = (2 * centred).astype(int)
    # Sorted, so that p does not depend on the order of methods or data sets.
    rows = tuple(sorted(tuple(sorted(row)) for row in doubled.tolist() if any(row)))
    spreads, chances = _spreads(rows)
    share = float(chances[spreads >= np.square(doubled.sum(axis=0)).sum()].sum())
    return min(share, 1) or min(approximation, 1 / DRAWN_ORDERS)


@lru_cache(32)
def _spreads(rows: tuple[tuple[int, ...], ...]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The sums of squared rank sums that arise if all methods are alike, and their chances."""
    methods = len(rows[0])
    sums = np.array(rows[:1])
    chances: NDArray[Any] = np.ones(1)
    for row in rows[1:]:
        if len(sums) * math.factorial(methods) > _MOST_SUMS:
            draw, shape = np.random.default_rng(0).permuted, (DRAWN_ORDERS, methods)
            sums = np.zeros(shape, int)
            for each in rows:
                sums += draw(np.broadcast_to(each, shape), axis=1)
            return np.square(sums).sum(axis=1), np.full(DRAWN_ORDERS, 1 / DRAWN_ORDERS)
        orders = np.array(sorted(set(permutations(row))))
        # It does not matter which method has which sum.
        reached = np.sort(sums[:, None] + orders).reshape(-1, methods)
        merged = pd.Series(chances.repeat(len(orders)) / len(orders)).groupby([*reached.T]).sum()
        sums, chances = merged.index.to_frame().to_numpy(), merged.to_numpy()
    return np.square(sums).sum(axis=1), chances


@cache
def _critical_range(methods: int) -> float:
    return float(stats.studentized_range.ppf(CONFIDENCE, methods, np.inf))


def _rank_error(methods: int, datasets: int) -> float:
    return math.sqrt(methods * (methods + 1) / (12 * datasets))
