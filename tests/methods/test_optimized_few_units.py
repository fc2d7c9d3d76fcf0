"""Problems that are small enough to be solved outright."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats

import mlstrat_weka as ms
from tests.generated_labels import long_tailed


def test_few_groups_get_the_sizes_that_exist():
    groups = np.arange(9).repeat([3, 7, 4, 4, 1, 2, 3, 3, 1])
    fixed = np.array([-1, -1, 0, -1, 2, 1, -1, -1, -1])[groups]
    for seed in range(20):
        split = ms.stratify(
            long_tailed(28, 3, seed), (20, 20, 60), groups=groups, fixed=fixed, seed=seed
        )
        assert split.sizes == (5, 6, 17)


@pytest.mark.parametrize("seed", range(12))
def test_few_groups_get_the_best_of_all_their_splits(seed):
    rng = np.random.default_rng(seed)
    shares = np.array([[1, 1, 1], [1, 1, 3], [2, 3, 5]][seed % 3])
    groups = np.arange(8).repeat(rng.integers(1, 9, 8))
    Y = rng.random((len(groups), 4)) < 0.4
    table = np.eye(8, dtype=int)[groups].T @ np.column_stack([np.ones(len(Y), int), Y])
    aims = np.outer(shares, table.sum(axis=0))
    low, high = aims // shares.sum(), -(-aims // shares.sum())

    def errors(parts_of_groups):
        counts = np.eye(3, dtype=int)[parts_of_groups].transpose(0, 2, 1) @ table
        off = np.maximum(low - counts, counts - high).clip(min=0).sum(axis=1)
        return np.column_stack([off[:, 0], off[:, 1:].sum(axis=1)]).tolist()

    every = np.array([one for one in product(range(3), repeat=8) if len(set(one)) == 3])
    split = ms.stratify(Y, shares / shares.sum(), groups=groups, seed=seed)
    found = split.assignment[np.unique(groups, return_index=True)[1]]
    assert errors(found[None]) == [min(errors(every))]


def test_equally_good_splits_of_few_groups_are_equally_likely():
    # No split has 10 and 11 rows. The best have 9 and 12: three groups of 3, or one 3 and the 6.
    groups = np.arange(6).repeat([3, 3, 3, 3, 3, 6])
    splits = [ms.stratify([1] * 21, 2, groups=groups, seed=seed) for seed in range(200)]
    drawn = Counter(split.assignment.tobytes() for split in splits)
    assert len(drawn) == 2 * (10 + 5)
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001
