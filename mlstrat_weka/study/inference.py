"""Telling a difference between methods from noise."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

CONFIDENCE = 0.95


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
    count, mean = len(differences), float(differences.mean())
    error = differences.std(ddof=1) / math.sqrt(count)
    margin = float(stats.t.ppf((1 + CONFIDENCE) / 2, count - 1) * error)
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
    # Equal means can differ in their last bits, when their folds were summed in another order.
    ranks = stats.rankdata(complete.round(12), axis=1)
    centred = ranks - (methods + 1) / 2
    if datasets == 1 or not centred.any():
        return Ranking(ranks.mean(axis=0), datasets, math.nan, math.nan, math.nan)
    # This form corrects for ties and, unlike SciPy's function, also takes two methods.
    chi_square = (methods - 1) * np.square(centred.sum(axis=0)).sum() / np.square(centred).sum()
    studentized = stats.studentized_range.ppf(CONFIDENCE, methods, np.inf)
    return Ranking(
        ranks.mean(axis=0),
        datasets,
        float(chi_square),
        float(stats.chi2.sf(chi_square, methods - 1)),
        float(studentized * math.sqrt(methods * (methods + 1) / (12 * datasets))),
    )
