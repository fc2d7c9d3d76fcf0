"""Label matrices made up for tests, and the split measures computed the slow, plain way."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st


def long_tailed(n_rows, n_labels, seed=0, top=0.5):
    rates = top / np.arange(1, n_labels + 1)
    return (np.random.default_rng(seed).random((n_rows, n_labels)) < rates).astype(int)


@st.composite
def requests(draw):
    """Labels, the parts to ask for, and those parts' exact proportions."""
    n_rows = draw(st.integers(2, 80))
    rates = draw(st.lists(st.sampled_from([0, 0.03, 0.2, 0.5, 0.9, 1]), min_size=1, max_size=8))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    Y = (rng.random((n_rows, len(rates))) < rates).astype(int)
    k = draw(st.integers(2, min(n_rows, 10)))
    kind = draw(st.sampled_from(["folds", "counts", "proportions"]))
    if kind == "folds":
        return Y, k, [Fraction(1, k)] * k
    if kind == "counts" or n_rows < 20:
        counts = (1 + rng.multinomial(n_rows - k, rng.dirichlet([1] * k))).tolist()
        return Y, counts, [Fraction(count, n_rows) for count in counts]
    twentieths = (1 + rng.multinomial(20 - k, [1 / k] * k)).tolist()
    return Y, [part / 20 for part in twentieths], [Fraction(part, 20) for part in twentieths]


def counts_per_part(Y, assignment):
    return np.array([Y[assignment == part].sum(axis=0) for part in range(max(assignment) + 1)])


def outside_rounding(count, share):
    return max(math.floor(share) - count, count - math.ceil(share), 0)


def misplaced(Y, assignment, proportions):
    counts, totals = counts_per_part(Y, assignment).tolist(), Y.sum(axis=0).tolist()
    return sum(
        outside_rounding(count, proportion * total)
        for row, proportion in zip(counts, proportions, strict=True)
        for count, total in zip(row, totals, strict=True)
    )


def ld(Y, assignment):
    Y = Y[:, Y.any(axis=0) & ~Y.all(axis=0)]
    if Y.size == 0:
        return math.nan
    counts, sizes, totals = counts_per_part(Y, assignment), np.bincount(assignment), Y.sum(axis=0)
    with np.errstate(divide="ignore"):
        return np.abs(counts / (sizes[:, None] - counts) - totals / (len(Y) - totals)).mean()


def ideal_ld(Y, k):
    """The LD of the table in which the larger folds take every label's extra positives."""
    n, totals, fold = len(Y), Y.sum(axis=0, dtype=int), np.arange(k)[:, None]
    sizes, counts = n // k + (fold < n % k), totals // k + (fold < totals % k)
    return np.abs(counts / (sizes - counts) - totals / (n - totals)).mean()


def random_groups(n_rows, largest=20, seed=0):
    rng = np.random.default_rng(seed)
    return rng.permutation(np.arange(n_rows).repeat(rng.integers(1, largest + 1, n_rows))[:n_rows])
