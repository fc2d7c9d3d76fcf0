"""What a column of plain values means: a binary label, a count, or one label per class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.labels import doubts
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.labels.reading import LabelError, Missing, Reading, missing_error
from mlstrat_weka.labels.values import Value, is_binary, is_true, sort_key, value_of

Integers = NDArray[np.integer[Any]]

_LARGEST_TOTAL = 2**53
"""Shares of a total are computed in floating point, which is exact up to here."""
_DECIMAL_COMMA = re.compile(r"-?[01](,0+)?|0,\d+")


@dataclass(frozen=True)
class Column:
    """One target column, as the rows that are positive and the label that each has."""

    name: str
    rows: Integers
    classes: tuple[str, ...] = ()
    """Empty for a binary label or a count."""
    codes: Integers | int = 0
    gaps: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    """The rows whose value is missing, in ascending order."""
    amounts: NDArray[np.int64] | None = None

    def among(self, rows: Integers) -> "Column":
        """The same, where its rows were only these of a longer column."""
        return replace(self, rows=rows[self.rows], gaps=rows[self.gaps])


def read_column(name: str, cells: Any, reading: Reading) -> Column:
    """From an array or a list."""
    if isinstance(cells, np.ndarray) and cells.ndim == 1 and cells.dtype.kind in "biuf":
        rows = np.flatnonzero(cells != 0)
        return read_numbers(name, rows, cells[rows], len(cells), reading.counts)
    seen: dict[Any, int] = {}
    try:
        listed = cells.tolist() if isinstance(cells, np.ndarray) else cells
        codes = np.array([seen.setdefault(cell, len(seen)) for cell in listed], np.intp)
    except TypeError:
        raise doubts.lists_among_columns(name) from None
    values = judge_cells(name, list(seen), reading, is_alone=False)
    return _read_dense(name, values, codes, reading.counts)


def judge_cells(name: str, cells: Sequence[Any], reading: Reading, is_alone: bool) -> list[Value]:
    """The values of a column's distinct cells. No header declares them, so they are questioned."""
    values = [value_of(cell) for cell in cells]
    texts = [value for value in values if isinstance(value, str) and not is_missing(value)]
    numbers = (str(value) for value in values if not is_missing(value))
    if texts and all(map(_DECIMAL_COMMA.fullmatch, numbers)):
        if is_alone and len(texts) < len(values):
            doubts.question_decimal_commas(name, texts)
        values = [value_of(v.replace(",", ".")) if isinstance(v, str) else v for v in values]
        texts = []
    known = [None if is_missing(value) else value for value in values]
    if reading.counts or is_binary(known):
        return known
    doubts.question_classes(name, cells, texts, reading.is_strict, is_alone)
    if texts and reading.has_nulls:
        doubts.question_missing_words([v for v in values if v is not None], "class")
        return values
    return known


def read_numbers(name: str, rows: Integers, cells: Any, n_rows: int, counts: bool) -> Column:
    """From the cells that are not 0, with NaN for a missing one."""
    distinct, codes = np.unique(cells, return_inverse=True)
    values = [value_of(number) for number in distinct.tolist()]
    if len(rows) == n_rows:
        return _read_dense(name, values, codes, counts)
    return read_sparse(name, [0, *values], rows, codes + 1, n_rows, counts)


def read_sparse(
    name: str, values: Sequence[Value], rows: Integers, codes: Integers, n_rows: int, counts: bool
) -> Column:
    """From positions in ``values``. Rows that are not listed have the first value."""
    omitted = values[0]
    if (
        omitted == 0
        if counts
        else omitted is not None and not is_true(omitted) and is_binary(values)
    ):
        return _read_dense(name, values, codes, counts).among(rows)
    # An omitted cell is no negative here, as under {1,0}, so the column is spelled out.
    dense = np.zeros(n_rows, np.intp)
    dense[rows] = codes
    return _read_dense(name, values, dense, counts)


def _read_dense(name: str, values: Sequence[Value], codes: Integers, counts: bool) -> Column:
    gaps = np.flatnonzero(np.array([value is None for value in values], bool)[codes])
    if is_binary(values) and not (counts and -1 in values):
        doubts.question_binary(name, values, has_gaps=bool(len(gaps)))
        amounts = np.array([is_true(value) for value in values], np.int64)
    elif counts:
        amounts = np.array([_as_count(name, value) for value in values], np.int64)
    else:
        return _read_classes(name, values, codes, gaps)
    rows = np.flatnonzero((amounts > 0)[codes])
    if not counts:
        return Column(name, rows, gaps=gaps)
    amounts = amounts[codes[rows]]
    if amounts.sum(dtype=float) > _LARGEST_TOTAL:
        raise LabelError(f"the counts of column {shorten(name)} sum to more than the limit, 2**53")
    return Column(name, rows, gaps=gaps, amounts=amounts)


def _as_count(name: str, value: Value) -> int:
    if value is None or (isinstance(value, int) and 0 <= value <= _LARGEST_TOTAL):
        return value or 0
    raise LabelError(
        f"column {shorten(name)} holds {shorten(str(value))}, but counts are whole numbers from 0 "
        "to 2**53"
    )


def _read_classes(name: str, values: Sequence[Value], codes: Integers, gaps: Integers) -> Column:
    if fractions := [value for value in values if isinstance(value, float)]:
        raise fraction_error(name, min(fractions))
    occurring = {values[code] for code in np.flatnonzero(np.bincount(codes)).tolist()}
    classes = sorted(occurring - {None}, key=sort_key)
    place_of = {value: place for place, value in enumerate(classes)}
    places = np.array([place_of.get(value, -1) for value in values], np.int64)[codes]
    rows = np.flatnonzero(places >= 0)
    return Column(name, rows, tuple(map(str, classes)), places[rows], gaps)


def fraction_error(name: str, fraction: float) -> LabelError:
    return LabelError(
        f"column {shorten(name)} holds values that are not whole numbers, such as {fraction}. "
        "Threshold it to 0/1, or bin it into classes"
    )


def join_columns(columns: Sequence[Column], n_rows: int, missing: Missing) -> Labels:
    """The columns' labels side by side."""
    gapped = [column for column in columns if len(column.gaps)]
    if gapped and missing == "error":
        first = min(gapped, key=lambda column: int(column.gaps[0]))
        raise missing_error(int(first.gaps[0]), f", column {shorten(first.name)}")
    names: list[str] = []
    none = np.empty(0, np.int64)
    rows, labels, gap_rows, gap_labels = ([none] for _ in range(4))
    for column in columns:
        start = len(names)
        names += [f"{column.name}={value}" for value in column.classes] or [column.name]
        rows.append(column.rows.astype(np.int64, copy=False))
        labels.append(np.full(len(column.rows), start) + column.codes)
        if missing == "unknown":
            gap_rows.append(np.repeat(column.gaps, len(names) - start).astype(np.int64))
            gap_labels.append(np.tile(np.arange(start, len(names)), len(column.gaps)))
    amounts = [column.amounts for column in columns if column.amounts is not None]
    classes = [value for column in columns for value in column.classes]
    unknown = None
    if gapped and missing == "unknown":
        gaps = np.concatenate(gap_rows), np.concatenate(gap_labels)
        unknown = Labels.from_pairs(*gaps, n_rows, names)
    return replace(
        Labels.from_pairs(
            np.concatenate(rows),
            np.concatenate(labels),
            n_rows,
            names,
            np.concatenate(amounts) if amounts else None,
        ),
        multiclass=tuple(column.name for column in columns if column.classes),
        unknown=unknown,
        hides_counts=bool(classes) and all(map(str.isdecimal, classes)),
        hides_unknown=bool(gapped) and unknown is None,
    )
