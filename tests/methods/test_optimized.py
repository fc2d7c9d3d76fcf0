from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from sklearn.model_selection import GroupKFold

import mlstrat_weka as ms
from benchmarks.splitters.data import zipf_labels
from mlstrat_weka.splitting import shares
from mlstrat_weka.splitting.methods.optimized import columns
from tests.generated_labels import (
    counts_per_part,
    ideal_ld,
    long_tailed,
    misplaced,
    random_groups,
    requests,
)
from tests.methods.oracle import least_misplaced


@given(requests())
def test_small_inputs_reach_the_optimum_of_integer_programming(asked):
    Y, parts, proportions = asked
    split = ms.stratify(Y, parts)
    found = misplaced(Y, split.assignment, proportions)
    assert found == 0 or found == least_misplaced(Y, proportions)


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
    splits = [ms.stratify(classes, 10, seed=seed) for seed in range(40)]
    taken = sum(np.bincount(one.assignment, rare)[np.argsort(one.sizes)] for one in splits)
    assert taken[:2].mean() == pytest.approx(taken[2:].mean(), rel=0.15)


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


@pytest.mark.parametrize("parts", [[Fraction(1, 5)] * 5, [Fraction(n, 10) for n in (8, 1, 1)]])
def test_counts_are_shared_out_and_then_the_rows_that_have_any(parts):
    Y = long_tailed(600, 8) * np.random.default_rng(0).geometric(0.5, (600, 8))
    assignment = ms.stratify(Y, list(map(float, parts)), counts=True).assignment
    assert misplaced(Y, assignment, parts) == misplaced(Y.clip(max=1), assignment, parts) == 0


def test_the_totals_of_counts_come_before_their_rows():
    Y = np.array([[6], [1], [1], [1], [1], [1], [1]] + [[0]] * 5)
    for seed in range(5):
        assignment = ms.stratify(Y, 2, counts=True, seed=seed).assignment
        assert counts_per_part(Y, assignment).tolist() == [[6], [6]]


def test_unknown_labels_are_split_alike_in_small_runs_of_rows(monkeypatch):
    rng = np.random.default_rng(1)
    Y = np.where(rng.random((300, 7)) < 0.2, np.nan, long_tailed(300, 7))
    options = {"missing": "unknown", "groups": random_groups(300, largest=3), "effort": 0.01}
    whole = ms.stratify(Y, 3, **options)
    monkeypatch.setattr(shares, "_ENTRIES_AT_ONCE", 50)
    split = ms.stratify(Y, 3, **options)
    assert np.array_equal(split.assignment, whole.assignment)
    assert np.array_equal(
        split.table.T, counts_per_part(np.hstack([Y == 1, Y == 0]), split.assignment)
    )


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


def test_too_many_pairs_are_refused_before_they_are_listed(monkeypatch):
    monkeypatch.delattr(columns, "label_pairs")
    with pytest.raises(ms.InputError, match="300 labels and their pairs × 1,000 parts is above"):
        ms.stratify(np.random.default_rng(0).random((2000, 300)) < 0.2, 1000, pairs=True)


@pytest.mark.parametrize("seed", range(4))
def test_cover_never_leaves_more_cells_empty(seed):
    Y = long_tailed(150, 400, seed, top=2)
    request = {"parts": (0.9, 0.05, 0.05), "seed": seed, "effort": 0.02}
    plain, covered = (ms.stratify(Y, cover=cover, **request) for cover in (False, True))
    assert covered.quality.flz < plain.quality.flz
    assert covered.sizes == plain.sizes


def test_sizes_come_before_cover():
    Y, pairs = long_tailed(1000, 300, top=2), np.arange(1000) // 2
    assert len(ms.sample(Y, 20, cover=True, groups=pairs, effort=0.02)) == 20


def test_pairs_of_rows_fill_a_thousand_folds_evenly():
    split = ms.stratify(long_tailed(20_000, 3), 1000, groups=np.arange(20_000) // 2, effort=0.01)
    assert set(split.sizes) == {20}


def test_large_data_with_one_group_of_two_stays_exact():
    groups = np.arange(100_000).clip(min=1)
    assert ms.stratify(zipf_labels(100_000, 10_000), groups=groups).quality.exact


def test_folds_beside_a_giant_group_share_the_rest_evenly():
    groups = np.arange(1000).clip(max=600)
    sizes = ms.stratify(long_tailed(1000, 4), 5, groups=groups, effort=0.02).sizes
    assert sorted(sizes) == [150, 150, 150, 150, 400]


def test_sizes_are_within_rounding_with_no_small_group_to_mend_them():
    groups = np.arange(150).repeat(np.random.default_rng(0).integers(60, 200, 150))
    assert np.ptp(ms.stratify(long_tailed(len(groups), 12), groups=groups).sizes) <= 1
