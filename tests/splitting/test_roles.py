"""Which parts are trained on, and which are scored."""

import numpy as np
import pytest

import mlstrat_weka as ms
from tests.generated_labels import long_tailed
from tests.real_data import patients

Y = long_tailed(100, 3)


@pytest.mark.parametrize(
    ("parts", "pairs", "reserved"),
    [
        ({"valid": 20, "train": 80}, [({1}, 0)], []),
        ({"TRAINING": 50, "Dev": 50}, [({0}, 1)], []),
        ({"rest": 20, "train": 80}, [({1}, 0)], []),
        ({"test": 20, "fit": 80}, [({1}, 0)], []),
        ({"a": 70, "b": 30}, [({0}, 1)], []),
        ({"Test": 10, "val": 20, "train": 70}, [({2}, 1)], [0]),
        ({"fit": 70, "val": 20, "final": 10}, [({0}, 1)], [2]),
        ({"train": 70, "test_a": 20, "test_b": 10}, [({0}, 2)], []),
        ({"fold1": 45, "fold2": 35, "test": 20}, [({1}, 0), ({0}, 1)], [2]),
        ({"fold1": 60, "fold2": 40}, [({1}, 0), ({0}, 1)], []),
        ({"device1": 50, "device2": 50}, [({1}, 0), ({0}, 1)], []),
        ((70, 20, 10), [({0}, 1)], [2]),
    ],
)
def test_names_decide_and_otherwise_positions_do(parts, pairs, reserved):
    split = ms.stratify(Y, parts)
    rows = split.non_test_rows
    assert rows.tolist() == [row for row in range(100) if split.assignment[row] not in reserved]
    part_of = split.assignment[rows]
    found = [(set(part_of[train]), *set(part_of[test])) for train, test in split.split(Y[rows])]
    assert (found, split.get_n_splits()) == (pairs, len(pairs))


def test_a_part_named_for_training_is_never_tested_on():
    split = ms.stratify(Y, {"train": 70, "validation": 20, "test": 10})
    [(train, test)] = split.folds()
    assert (set(split.assignment[train]), set(split.assignment[test])) == ({0}, {1})
    with pytest.raises(ms.InputError, match="every part is named for training"):
        ms.stratify(Y, {"train1": 50, "train2": 50}).folds()


def test_repeated_grouped_holdouts_have_the_whole_tables_share_of_ap_views(datasets):
    frame, labels = patients("nih-1000.csv")
    is_ap = (frame["view"] == "AP").to_numpy()
    splitter = ms.MultilabelStratifiedShuffleSplit(200, test_size=0.2, random_state=0, effort=0.02)
    shares = [is_ap[test].mean() for _, test in splitter.split(frame, labels, frame["patient"])]
    assert abs(np.mean(shares) - is_ap.mean()) < 3 * np.std(shares, ddof=1) / np.sqrt(200)


@pytest.mark.parametrize(
    ("n_splits", "options", "is_equal"),
    [(2, {}, True), (1, {}, False), (2, {"cover": True}, False)],
)
def test_chances_are_equal_by_default_only_where_holdouts_are_averaged(n_splits, options, is_equal):
    def first_test_part(**more):
        splitter = ms.MultilabelStratifiedShuffleSplit(
            n_splits, test_size=0.2, random_state=0, effort=0.01, **options, **more
        )
        return next(splitter.split(Y, Y, np.sqrt(np.arange(100) * 20).astype(int)))[1].tolist()

    assert first_test_part() == first_test_part(equal_chance=is_equal)


def test_too_few_groups_for_equal_chances_name_the_way_out():
    splitter = ms.MultilabelStratifiedShuffleSplit(2, test_size=0.1, random_state=0)
    with pytest.raises(ms.InputError, match="pass equal_chance=False"):
        list(splitter.split(Y, Y, np.arange(100) // 25))
