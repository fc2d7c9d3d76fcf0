"""Nested samples, and ``cover`` as a least number."""

import numpy as np
import pytest

import mlstrat_weka as ms
from tests.generated_labels import counts_per_part, long_tailed, random_groups
from tests.real_data import load_set

Y = long_tailed(1000, 30)
RARE = np.eye(7, dtype=int)[np.arange(7).repeat([1, 2, 3, 4, 5, 9, 76])]


def is_stratified(rows, labels=Y):
    return np.abs(labels[rows].sum(axis=0) - labels.mean(axis=0) * len(rows)).max() < 1


@pytest.mark.parametrize("method", ["optimized", "labelset", "random"])
def test_samples_nest_and_come_in_the_order_asked_for(method):
    middle, small, whole, large = ms.sample(Y, [130, 0.05, 1000, 500], method=method, seed=3)
    assert [len(rows) for rows in (small, middle, large, whole)] == [50, 130, 500, 1000]
    assert set(small) < set(middle) < set(large) < set(whole)
    assert np.array_equal(large, ms.sample(Y, 500, method=method, seed=3))


@pytest.mark.parametrize("seed", range(5))
def test_each_nested_sample_is_stratified_against_all_rows(seed):
    assert all(map(is_stratified, ms.sample(Y, np.array([37, 130, 333, 500, 900]), seed=seed)))


def test_nested_samples_keep_groups_whole_and_fixed_rows_in_place():
    groups, fixed = random_groups(1000, largest=4), [0, 1] + [-1] * 998
    for rows in ms.sample(Y, [100, 300], groups=groups, fixed=fixed, effort=0.05):
        assert np.array_equal(np.flatnonzero(np.isin(groups, groups[rows])), rows)
        assert (len(rows) in (100, 300), 0 in rows, 1 in rows) == (True, True, False)


def test_samples_share_out_counts():
    boxes = Y[:, :3] * (1 + np.arange(1000)[:, None] % 3)
    assert all(is_stratified(rows, boxes) for rows in ms.sample(boxes, [100, 300], counts=True))


@pytest.mark.parametrize("size", [[], [10, 0], [10, 1001], "10", [[10]]], ids=str)
def test_bad_sizes_are_refused(size):
    with pytest.raises(ms.InputError, match="size"):
        ms.sample(Y, size)


@pytest.mark.parametrize(
    ("cover", "in_test", "too_rare"),
    [
        ({"train": 1, "test": 3}, [0, 1, 2, 3, 3, 3], "3 labels are"),
        ({1: 3, 0: 1}, [1, 2, 3, 3, 3, 3], "3 labels are"),
        (2, [None, 1, 1, 2, 2, 2], "3 labels are"),
    ],
    ids=str,
)
def test_cover_gives_each_part_its_least_number_and_the_earlier_first(cover, in_test, too_rare):
    split = ms.stratify(RARE, {"train": 80, "test": 20}, cover=cover, effort=0.05)
    found = counts_per_part(RARE, split.assignment)[1]
    assert all(wanted in (None, count) for wanted, count in zip(in_test, found, strict=False))
    assert split.sizes == (80, 20)
    assert f"{too_rare} too rare for all that cover asks" in str(split)


@pytest.mark.parametrize("seed", range(4))
def test_cover_by_part_follows_the_names_of_equal_parts(seed):
    parts = {"train": 60, "a": 20, "b": 20}
    split = ms.stratify(RARE, parts, cover={"b": 2}, seed=seed, effort=0.05)
    assert (counts_per_part(RARE, split.assignment)[2, :6] >= [1, 2, 2, 2, 2, 2]).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_label_that_one_group_holds_goes_to_the_earlier_part(seed):
    groups = np.where(RARE[:, 3], -1, np.arange(100))
    options = {"cover": {"train": 1, "test": 3}, "groups": groups, "effort": 0.02}
    _, test = ms.train_test_split(RARE, stratify=RARE, test_size=0.2, random_state=seed, **options)
    assert test.sum(axis=0)[:6].tolist() == [0, 1, 2, 0, 3, 3]


@pytest.mark.parametrize("cover", [-1, 1.5, "3", {"test": "3"}, {"tset": 3}, {2: 1}], ids=str)
def test_a_bad_cover_is_refused(cover):
    with pytest.raises(ms.InputError, match=r"cover (must|names)"):
        ms.stratify(RARE, (0.8, 0.2), cover=cover)


def test_corel5k_has_no_label_in_the_test_part_alone_and_three_there_of_each_with_four(datasets):
    labels = load_set("corel5k").labels
    for seed in range(3):
        split = ms.stratify(labels, (0.8, 0.2), cover={"train": 1, "test": 3}, seed=seed)
        train, test = counts_per_part(labels.toarray(), split.assignment)
        assert train[labels.counts > 0].min() >= 1
        assert test[labels.counts >= 4].min() >= 3
