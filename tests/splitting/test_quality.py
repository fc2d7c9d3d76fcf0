import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given

import mlstrat_weka as ms
from tests import generated_labels as plain

#    a  b  c  nowhere
Y = [
    [1, 1, 0, 0],  # part 0 has a 3, b 1, c 0
    [1, 0, 0, 0],
    [1, 0, 0, 0],
    [0, 0, 0, 0],
    [0, 0, 0, 0],
    [1, 1, 0, 0],  # part 1 has a 1, b 1, c 1
    [0, 0, 1, 0],
    [0, 0, 0, 0],
]
ASSIGNMENT = [0, 0, 0, 0, 0, 1, 1, 1]


def test_an_example_worked_on_paper():
    quality = ms.Split.from_assignment(Y, ASSIGNMENT, 2).quality
    odds_off = [3 / 2 - 1, 1 - 1 / 2, 1 / 3 - 1 / 4, 1 / 2 - 1 / 3, 1 / 7, 1 / 2 - 1 / 7]
    assert quality.ld == pytest.approx(sum(odds_off) / 6)
    assert quality.rld == pytest.approx((1 / 5 + 1 / 3 + 1 / 5 + 1 / 3 + 1 + 5 / 3) / 6)
    assert quality.lpd == pytest.approx((1 / 3 - 1 / 4 + 1 / 2 - 1 / 3) / 2)
    assert (quality.ed, quality.fz, quality.flz, quality.flz_floor) == (1, 1, 1, 1)
    assert (quality.misplaced, quality.off_labels, quality.exact) == (2, {"0": 2}, False)
    assert quality.empty_labels == ["3"]


def test_the_report_says_what_is_off_and_what_is_left_out():
    report = str(ms.Split.from_assignment(Y, ASSIGNMENT, 2).quality)
    assert "sizes are not within rounding" in report
    assert "0 by 2" in report
    assert "no positive row: 3" in report


def test_the_same_split_is_exact_for_the_proportions_that_it_has():
    assert ms.Split.from_assignment(Y, ASSIGNMENT, (5, 3)).quality.exact


def test_balanced_labels_in_parts_of_the_wrong_size_are_not_exact():
    quality = ms.Split.from_assignment([[1], [1], [0], [0]], [0, 1, 1, 1], 2).quality
    assert (quality.misplaced, quality.exact) == (0, False)
    assert "Exact" not in str(quality)


def test_ld_is_infinite_where_a_part_has_no_negative():
    assert ms.Split.from_assignment([1, 1, 1, 0], [0, 0, 1, 1]).quality.ld == math.inf


def test_a_tenth_of_thirty_is_exactly_three():
    labels = [1] * 30 + [0] * 70
    assignment = np.repeat([0, 1, 0, 1], [4, 26, 6, 64])
    assert ms.Split.from_assignment(labels, assignment, (0.1, 0.9)).quality.misplaced == 2


@given(plain.requests())
def test_measures_agree_with_the_dense_formulas(asked):
    Y, parts, proportions = asked
    split = ms.stratify(Y, parts, method="iterative")
    quality, assignment, sizes = split.quality, split.assignment, np.array(split.sizes)
    used = Y[:, Y.any(axis=0)]
    counts, rates = plain.counts_per_part(used, assignment), used.mean(axis=0)
    pairs = np.array([a * b for a, b in combinations(Y.T, 2)]).reshape(-1, len(Y)).T

    assert quality.ld == pytest.approx(plain.ld(Y, assignment), nan_ok=True)
    assert quality.lpd == pytest.approx(plain.ld(pairs, assignment), nan_ok=True)
    assert quality.misplaced == plain.misplaced(Y, assignment, proportions)
    sizes_hold = all(abs(s - r * len(Y)) < 1 for s, r in zip(split.sizes, proportions, strict=True))
    assert quality.exact == (sizes_hold and quality.misplaced == 0)
    assert quality.ed == pytest.approx(np.abs(sizes - np.array(proportions, float) * len(Y)).mean())
    assert (quality.fz, quality.flz) == ((counts == 0).any(axis=1).sum(), (counts == 0).sum())
    if used.size:
        assert quality.rld == pytest.approx(np.abs(counts / sizes[:, None] / rates - 1).mean())


def test_statistics_worked_on_paper():
    assert ms.describe(Y).to_dict() == {
        "rows": 8,
        "labels": 4,
        "labelsets": 4,
        "labelsets_per_row": 0.5,
        "rows_per_labelset": {"min": 1, "mean": 2, "max": 3},
        "rows_per_label": {"min": 0, "mean": 1.75, "max": 4},
        "cardinality": 7 / 8,
        "density": 7 / 32,
    }
