"""A balanced split is still a random sample: no kind of group or row is kept out of a part."""

import numpy as np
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
