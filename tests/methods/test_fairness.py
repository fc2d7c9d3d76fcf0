"""A balanced split is still a random sample: no kind of group or row is kept out of a part."""

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.real_data import patients

pytestmark = pytest.mark.usefixtures("datasets")


def size_classes(groups):
    """For each row, whether its group has 1, 2 to 4, 5 to 19, or more rows."""
    return np.digitize(groups.map(groups.value_counts()), [2, 5, 20])


def rates(classes, chosen):
    """How often a row of each class was chosen, from a mask of rows per seed."""
    return np.bincount(classes, np.mean(chosen, axis=0)) / np.bincount(classes)


@pytest.mark.parametrize("parts", [(0.8, 0.1, 0.1), (0.8, 0.2)], ids=str)
def test_patients_land_in_proportion_however_many_images_they_have(parts):
    frame, Y = patients("nih.csv.gz")
    splits = [ms.stratify(Y, parts, groups=frame["patient"], seed=seed) for seed in range(20)]
    classes = size_classes(frame["patient"])
    for part, proportion in enumerate(parts):
        chosen = [split.assignment == part for split in splits]
        assert rates(classes, chosen) == pytest.approx([proportion] * 4, rel=0.1)
    assert all(split.quality.exact for split in splits)


def held_out_by_sample(Y, groups, seed):
    return ms.sample(Y, 0.1, groups=groups, seed=seed, effort=0.03)


def held_out_by_train_test_split(Y, groups, seed):
    options = {"stratify": Y, "groups": groups, "random_state": seed, "effort": 0.03}
    return ms.train_test_split(np.arange(len(Y)), test_size=0.1, **options)[1]


def held_out_by_shuffle_split(Y, groups, seed):
    splitter = ms.MultilabelStratifiedShuffleSplit(1, random_state=seed, effort=0.03)
    return next(splitter.split(Y, Y, groups))[1]


@pytest.mark.parametrize(
    "held_out", [held_out_by_sample, held_out_by_train_test_split, held_out_by_shuffle_split]
)
def test_a_hold_out_of_few_patients_is_fair_too(held_out):
    frame, Y = patients("nih-1000.csv")
    rows = np.arange(len(Y))
    chosen = [np.isin(rows, held_out(Y, frame["patient"], seed)) for seed in range(100)]
    assert rates(size_classes(frame["patient"]), chosen) == pytest.approx([0.1] * 4, rel=0.3)


def test_rows_with_large_counts_land_in_proportion(datasets):
    frame, Y = patients("nih.csv.gz")
    per_patient = Y.groupby(frame["patient"]).sum()
    boxes = pd.read_csv(datasets / "grouped" / "bccd.csv", index_col=0)
    for counts, bounds, n_seeds in (per_patient, [1, 4, 20], 20), (boxes, [10, 15, 20], 200):
        classes = np.digitize(counts.sum(axis=1), bounds)
        splits = [ms.stratify(counts, (0.9, 0.1), counts=True, seed=s) for s in range(n_seeds)]
        chosen = [split.assignment == 1 for split in splits]
        assert rates(classes, chosen) == pytest.approx([0.1] * 4, rel=0.1)
        assert all(split.quality.exact for split in splits)
