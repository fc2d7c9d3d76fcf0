"""The published methods follow their definitions, and a seed keeps its split for ever."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given

import mlstrat_weka as ms
from tests.generated_labels import counts_per_part, long_tailed, outside_rounding, requests


def counts_per_labelset(Y, split):
    _, classes = np.unique(Y, axis=0, return_inverse=True)
    return counts_per_part(np.eye(classes.max() + 1, dtype=int)[classes.ravel()], split.assignment)


@given(requests())
def test_labelset_keeps_each_class_within_rounding_in_equal_parts(asked):
    Y, _, proportions = asked
    counts = counts_per_labelset(Y, ms.stratify(Y, len(proportions), method="labelset"))
    assert np.ptp(counts, axis=0).max() <= 1


@given(requests())
def test_labelset_keeps_each_class_near_any_proportions(asked):
    Y, parts, proportions = asked
    counts = counts_per_labelset(Y, ms.stratify(Y, parts, method="labelset"))
    for row, proportion in zip(counts, proportions, strict=True):
        assert max(map(outside_rounding, row, proportion * counts.sum(axis=0))) <= 2


@given(requests())
def test_hybrid_gives_each_part_its_whole_share_of_each_labelset(asked):
    Y, parts, proportions = asked
    counts = counts_per_labelset(Y, ms.stratify(Y, parts, method="hybrid"))
    for row, proportion in zip(counts, proportions, strict=True):
        assert all(row >= proportion * counts.sum(axis=0) // 1)


def all_iterative_outcomes(Y, proportions):
    """Every assignment that some sequence of random choices lets the paper's algorithm reach."""

    def choices(placed, label):
        def want(part):
            own = [row for row, chosen in placed.items() if chosen == part]
            of_rows = proportions[part] * len(Y) - len(own)
            if label is None:
                return (of_rows,)
            return proportions[part] * int(Y[:, label].sum()) - int(Y[own, label].sum()), of_rows

        wants = [want(part) for part in range(len(proportions))]
        return [part for part, value in enumerate(wants) if value == max(wants)]

    def deal(placed, rows, label):
        if not rows:
            yield from next_label(placed)
            return
        for part in choices(placed, label):
            yield from deal({**placed, rows[0]: part}, rows[1:], label)

    def next_label(placed):
        free = [row for row in range(len(Y)) if row not in placed]
        if not free:
            yield tuple(placed[row] for row in range(len(Y)))
            return
        left = Y[free].sum(axis=0)
        for label in np.flatnonzero(left == left[left > 0].min()) if left.any() else [None]:
            for rows in permutations(row for row in free if label is None or Y[row, label]):
                yield from deal(placed, rows, label)

    return set(next_label({}))


@pytest.mark.parametrize("sizes", [(1, 1), (1, 1, 1), (4, 3)])
@pytest.mark.parametrize("data_seed", range(4))
def test_iterative_reaches_exactly_the_outcomes_of_the_paper(sizes, data_seed):
    Y = long_tailed(7, 3, data_seed, top=0.7)
    possible = all_iterative_outcomes(Y, [Fraction(size, sum(sizes)) for size in sizes])
    parts = sizes if sum(sizes) == len(Y) else len(sizes)
    found = {
        tuple(ms.stratify(Y, parts, method="iterative", seed=seed).assignment)
        for seed in range(20 * len(possible))
    }
    assert found <= possible
    assert len(found) >= 0.95 * len(possible)


def test_pairwise_balances_pairs_better_than_iterative():
    Y = long_tailed(1000, 10, top=0.8)
    pairwise, iterative = (ms.stratify(Y, method=m).quality for m in ("pairwise", "iterative"))
    assert pairwise.lpd < 0.8 * iterative.lpd


# Released splits. These are a promise to users: never regenerate them.
RELEASED = {
    ("random", 3): "0101021122221102120021200000210112102120",
    ("random", (0.6, 0.25, 0.15)): "0000020021120001010020100000210002101110",
    ("labelset", 3): "0201122021001020210010202102121121012120",
    ("labelset", (0.6, 0.25, 0.15)): "0002002000011110100121010021000010000202",
    ("iterative", 3): "2112211121220110200120122202011000002101",
    ("iterative", (0.6, 0.25, 0.15)): "0101000021000000100120000021010220121001",
    ("hybrid", 3): "0112011221211100110001102221220202100220",
    ("hybrid", (0.6, 0.25, 0.15)): "0000020120110000100000012120110201000120",
    ("pairwise", 3): "2111010200100010222112200110210022221121",
    ("pairwise", (0.6, 0.25, 0.15)): "0100221012000000100220000001111210100000",
}


@pytest.mark.parametrize(("method", "parts"), RELEASED)
def test_a_seed_keeps_its_released_split(method, parts):
    Y = [[int(row * row % 41 % step == 0) for step in (2, 3, 5, 7)] for row in range(40)]
    split = ms.stratify(Y, parts, method=method, seed=7)
    assert "".join(map(str, split.assignment)) == RELEASED[method, parts]
