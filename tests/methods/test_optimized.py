from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from scipy import optimize, sparse
from sklearn.model_selection import GroupKFold

import mlstrat_weka as ms
from tests.generated_labels import (
    counts_per_part,
    ideal_ld,
    long_tailed,
    misplaced,
    random_groups,
    requests,
)


def least_misplaced(Y, sizes, proportions):
    """The optimum, by integer programming over how many rows of each labelset each part gets."""
    labelsets, repeats = np.unique(Y, axis=0, return_counts=True)
    k, cells = len(sizes), len(sizes) * Y.shape[1]
    shares = [r * total for r in proportions for total in Y.sum(axis=0).tolist()]
    counts, slack = np.kron(np.eye(k), labelsets.T), np.eye(cells)

    def padded(matrix):
        return np.hstack([matrix, np.zeros((len(matrix), cells))])

    constraints = [
        (padded(np.tile(np.eye(len(repeats)), k)), repeats, repeats),
        (padded(np.kron(np.eye(k), np.ones(len(repeats)))), sizes, sizes),
        (np.hstack([counts, slack]), [share // 1 for share in shares], np.inf),
        (np.hstack([counts, -slack]), -np.inf, [-(-share // 1) for share in shares]),
    ]
    costs = np.append(np.zeros(k * len(repeats)), np.ones(cells))
    return round(optimize.milp(costs, integrality=1, constraints=constraints).fun)


@given(requests())
def test_small_inputs_reach_the_optimum_of_integer_programming(asked):
    Y, parts, proportions = asked
    split = ms.stratify(Y, parts)
    found = misplaced(Y, split.assignment, proportions)
    assert found == 0 or found == least_misplaced(Y, split.sizes, proportions)


def test_data_with_no_exact_split_gets_the_nearest():
    quality = ms.stratify([{"a", "b"}, {"b", "c"}, {"a", "c"}], 2).quality
    assert (quality.exact, quality.misplaced, list(quality.off_labels.values())) == (False, 2, [2])


def test_a_label_on_nearly_every_row_is_exact_beside_a_tiny_part():
    Y = np.arange(31)[:, None] < [12, 31, 28]
    parts = (0.45, 0.25, 0.25, 0.05)
    assert all(ms.stratify(Y, parts, seed=seed).quality.exact for seed in range(300))


def test_larger_folds_take_the_extra_positives():
    Y = long_tailed(1003, 12)
    assert ms.stratify(Y, 10).quality.ld == pytest.approx(ideal_ld(Y, 10))


def test_rare_labels_favour_no_fold_where_each_row_has_one_label():
    classes = np.arange(50).repeat([29] * 20 + [3] * 30)[:668]
    rare = classes >= 20
    taken = sum(np.bincount(ms.stratify(classes, 10, seed=s).assignment, rare) for s in range(40))
    assert taken[8:].mean() == pytest.approx(taken[:8].mean(), rel=0.15)


def test_a_share_rounds_up_as_often_as_its_fraction_says():
    Y = np.eye(100, dtype=int)[np.arange(10).repeat([1, 2, 3, 4, 6, 7, 8, 9, 11, 49])][:, :10]
    small = [
        counts_per_part(Y, ms.stratify(Y, (0.8, 0.2), seed=s).assignment)[1] for s in range(400)
    ]
    assert np.mean(small, axis=0) == pytest.approx(0.2 * Y.sum(axis=0), abs=0.08)


@pytest.mark.parametrize("groups", [None, np.append(np.arange(60), 60 + np.arange(240) // 2)])
@pytest.mark.parametrize("seed", range(3))
def test_cover_gives_every_part_each_label_that_has_enough_rows(groups, seed):
    Y = np.eye(300, dtype=int)[np.arange(300).clip(max=60) // 3][:, :20]
    split = ms.stratify(Y, (0.8, 0.1, 0.1), cover=True, seed=seed, groups=groups)
    assert split.sizes == (240, 30, 30)
    assert counts_per_part(Y, split.assignment).min() == 1
    assert ms.stratify(Y, (0.8, 0.1, 0.1), seed=seed, groups=groups).quality.flz > 0


def test_more_effort_balances_hard_data_better():
    Y = (np.random.default_rng(0).random((600, 60)) < 0.3).astype(int)
    low, high = (ms.stratify(Y, effort=effort).quality.misplaced for effort in (0.001, 1))
    assert high < 0.8 * low


@pytest.mark.parametrize("parts", [10, (0.8, 0.2)])
def test_pairs_lower_lpd_and_labels_stay_exact(parts):
    Y = long_tailed(1000, 10, top=0.8)
    plain, paired = (ms.stratify(Y, parts, pairs=pairs).quality for pairs in (False, True))
    assert paired.exact
    assert paired.lpd < 0.7 * plain.lpd


@given(requests())
def test_groups_stay_whole_and_no_part_is_empty(asked):
    Y, parts, proportions = asked
    groups = np.arange(len(Y)) % max(len(proportions), len(Y) // 3)
    split = ms.stratify(Y, parts, groups=groups, effort=0.01, pairs=True)
    assert len(set(zip(groups, split.assignment, strict=True))) == len(set(groups))
    assert min(split.sizes) > 0


def test_groups_are_balanced_far_better_than_by_size_alone():
    Y, groups = long_tailed(2000, 20), random_groups(2000)
    by_size = np.empty(len(Y), int)
    for fold, (_, test) in enumerate(GroupKFold(10).split(Y, groups=groups)):
        by_size[test] = fold
    split = ms.stratify(Y, 10, groups=groups)
    tenths = [Fraction(1, 10)] * 10
    assert misplaced(Y, split.assignment, tenths) <= misplaced(Y, by_size, tenths) / 3
    assert set(split.sizes) == {200}


def test_the_names_of_groups_do_not_matter():
    Y, groups = long_tailed(100, 4), random_groups(100, largest=4)
    named = [f"patient {99 - group}" for group in groups]
    splits = [ms.stratify(Y, 3, groups=g, effort=0.1).assignment for g in (groups, named)]
    assert np.array_equal(*splits)


def test_too_many_parts_are_refused_with_the_limit():
    Y = sparse.eye_array(100_000, format="csr")
    with pytest.raises(ms.InputError, match=r"limit of 20,000,000 for optimized"):
        ms.stratify(Y, 1000)
    with pytest.raises(ms.InputError, match=r"limit of 2,000,000,000 for iterative"):
        ms.stratify(Y, 99_999, method="iterative")
    assert ms.stratify(Y, 99_999, method="labelset").quality.exact
