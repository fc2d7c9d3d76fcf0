"""What a person reads about a split."""

import re

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.generated_labels import long_tailed

PETS = pd.DataFrame({"cat": [1, 1, 1, 1, 0, 0, 0, 0], "<dog>": [0, 0, 0, 0, 1, 1, 0, 0]})


def rows_of(split):
    return [line.split() for line in str(split).splitlines()]


def test_it_starts_with_what_was_read_and_counts_each_part():
    split = ms.stratify(PETS, {"train": 0.5, "test": 0.5})
    assert str(split).splitlines()[:2] == [
        "Read 2 labels: cat, <dog>. Form: binary.",
        "8 rows in 2 parts by optimized, seed 0.",
    ]
    assert ["part", "all", "train", "test"] in rows_of(split)
    assert ["cat", "4", "2", "2"] in rows_of(split)
    assert split.table.to_dict() == {name: {"cat": 2, "<dog>": 1} for name in ("train", "test")}


def test_of_many_labels_it_shows_the_rarest_and_the_worst():
    Y = long_tailed(300, 30)
    split = ms.stratify(Y, 3, method="random")
    worst, rarest = next(iter(split.quality.off_labels)), Y.sum(axis=0).argmin()
    for label in int(worst), rarest:
        counts = [Y[rows, label].sum() for rows in split.parts()]
        assert list(map(str, [label, sum(counts), *counts])) in rows_of(split)
    assert len(rows_of(split)) < 30


def test_a_group_that_forces_a_fault_is_named():
    split = ms.stratify(PETS, 2, groups=["Rex", "Rex", "Rex", "Rex", "a", "b", "c", "c"])
    assert split.quality.misplaced_floor == 4
    assert "Group 'Rex' holds 4 of the 4 in cat, so at least 4 must be misplaced." in str(split)
    assert "smaller groups" in str(split)
    assert sorted(next(row for row in rows_of(split) if row[:1] == ["groups"])[2:]) == ["1", "3"]
    assert "rows per group" in str(split)


@pytest.mark.parametrize(
    ("Y", "options", "cause"),
    [
        ([[1], [1], [0], [0]], {"fixed": [0, 0, -1, -1]}, "Rows fixed to part 0 hold 2 of the 2"),
        ([[1], [9], [1], [1]], {"counts": True}, "Row 1 holds 9 of the 12 in 0, so at least 6"),
        ([[2], [2], [2], [0]], {"counts": True}, "at least 2 must be misplaced"),
        ([[0]] * 4, {"groups": [7, 7, 7, 8]}, "Group 7 holds 3 of the 4 rows"),
    ],
)
def test_each_kind_of_cause_is_named(Y, options, cause):
    assert cause in " ".join(ms.stratify(Y, 2, effort=0.01, **options).quality.causes)


def test_a_split_made_elsewhere_is_scored_with_the_same_options():
    theirs = [0, 1] * 4
    quality = ms.Split.from_assignment(
        PETS, theirs, groups=list("aabbcdef"), fixed=[-1] * 7 + [0], balance=theirs
    ).quality
    assert (quality.divided_groups, quality.moved_rows, quality.balance_misplaced) == (2, 1, 8)
    assert quality.misplaced_floor == 0


def test_counts_read_as_classes_name_the_option():
    boxes = pd.DataFrame({"car": [0, 3, 1, 2] * 2, "bus": [2, 0, 0, 5] * 2})
    assert "counts=True" in str(ms.stratify(boxes, 2))
    assert "counts=True" not in str(ms.stratify(boxes, 2, counts=True))


def test_counts_are_reported_beside_the_rows_that_hold_them():
    boxes = pd.DataFrame({"car": [3, 0, 0, 1, 1, 1]})
    split = ms.Split.from_assignment(boxes, [0, 0, 0, 1, 1, 1], counts=True)
    quality = split.quality
    assert (quality.misplaced, quality.misplaced_rows, quality.off_rows) == (0, 2, {"car": 2})
    rows = rows_of(split)
    assert rows[rows.index(["car", "6", "3", "3"]) + 1] == ["in", "rows", "4", "1", "3"]
    assert ["misplaced", "rows", "2"] in [row[:3] for row in rows]


def test_the_report_carries_the_remarks_on_groups_and_cover():
    chained = {"patient": [0, 0, 1, 1, 2, 2, 3, 4], "device": [0, 1, 1, 2, 2, 3, 4, 5]}
    assert "make one giant group" in str(ms.stratify(PETS, 2, groups=chained))
    assert "too rare for all that cover asks: <dog>" in str(ms.stratify(PETS, 2, cover=2))


def test_unmeasured_cells_are_left_out_of_the_rates():
    Y = [[1], [0], [np.nan], [np.nan], [1], [1], [0], [0]]
    quality = ms.Split.from_assignment(Y, [0] * 4 + [1] * 4, missing="unknown").quality
    assert (quality.ld, quality.rld) == (0, 0)


def test_each_measure_is_explained_beside_its_value():
    split = ms.Split.from_assignment(PETS, [0, 0, 0, 0, 1, 1, 1, 1])
    for page in str(split), split._repr_html_():
        assert re.search(r"LD +inf  label distribution: \w", page)
        assert re.search(r"ED +0  example distribution: \w", page)
        assert re.search(r"FZ +2  parts in which some label has no positive", page)
        assert re.search(r"FLZ +2  pairs of a part and a label with no positive", page)


def test_a_notebook_shows_names_as_text():
    page = ms.stratify(PETS, {"<b>": 0.5, "test": 0.5})._repr_html_()
    assert "&lt;dog&gt;" in page
    assert "<dog>" not in page
    assert "<b>" not in page
