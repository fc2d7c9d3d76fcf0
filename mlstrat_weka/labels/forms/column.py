"""A column of single values, before and after it is read, and such columns side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.reading import LabelError, Reading, missing_error

Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Cells:
    """A column as its distinct values, and each listed row's position among them.

    The rows ascend. Those that are not listed have the first value, so sparse stays sparse.
    """

    name: str
    values: Sequence[Any]
    rows: Integers
    codes: Integers
    n_rows: int

    @classmethod
    def of(cls, name: str, cells: Any) -> "Cells":
        """From an array or a list. A cell that is a list raises ``TypeError``."""
        if isinstance(cells, np.ndarray) and cells.ndim == 1 and cells.dtype.kind in "biuf":
            rows = np.flatnonzero(cells != 0)
            return cls.of_numbers(name, rows, cells[rows], len(cells))
        seen: dict[Any, int] = {}
        if isinstance(cells, np.ndarray):
            cells = cells.tolist()
        codes = np.array([seen.setdefault(cell, len(seen)) for cell in cells], np.intp)
        rows = np.flatnonzero(codes)
        return cls(name, list(seen), rows, codes[rows], len(codes))

    @classmethod
    def of_numbers(cls, name: str, rows: Integers, numbers: Any, n_rows: int) -> "Cells":
        """From the numbers that are not 0."""
        distinct, codes = np.unique(numbers, return_inverse=True)
        values = distinct.tolist()
        if len(rows) < n_rows:  # The other rows hold 0, which must be the first value.
            values.insert(0, 0)
            codes += 1
        return cls(name, values, rows, codes, n_rows)

    def where(self, marks: ArrayLike) -> tuple[Integers, Integers]:
        """The rows whose value is marked, and their codes. There is a mark for each value."""
        marks = np.asarray(marks, bool)
        rows, codes = self.rows, self.codes
        if marks[:1].any():  # The rows that are not listed are marked too.
            rows = np.arange(self.n_rows)
            codes = np.zeros(self.n_rows, np.intp)
            codes[self.rows] = self.codes
        return rows[marks[codes]], codes[marks[codes]]

    def error(self, position: int, problem: str) -> LabelError:
        """About the first row that has the value at this position."""
        rows, _ = self.where(np.arange(len(self.values)) == position)
        start = f"column {shorten(self.name)} holds {shorten(str(self.values[position]))}"
        if not len(rows):  # An ARFF header declares it.
            return LabelError(start + problem)
        return LabelError(f"{start} at ", int(rows[0]), problem)

    def gaps(self) -> Integers:
        return self.where([value is None for value in self.values])[0]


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


def require_no_gaps(columns: Sequence[Column], hint: str = "") -> None:
    gapped = [column for column in columns if len(column.gaps)]
    if gapped:
        first = min(gapped, key=lambda column: int(column.gaps[0]))
        raise missing_error(int(first.gaps[0]), f", column {shorten(first.name)}{hint}")


def join_columns(columns: Sequence[Column], n_rows: int, reading: Reading) -> Labels:
    """The columns' labels side by side."""
    gapped = any(len(column.gaps) for column in columns)
    if reading.missing == "error":
        require_no_gaps(columns)
    names: list[str] = []
    rows = [np.empty(0, np.int64)]
    labels = [np.empty(0, np.int32)]
    for column in columns:
        rows.append(column.rows.astype(np.int64, copy=False))
        labels.append(np.full(len(column.rows), len(names) + column.codes, np.int32))
        if column.classes:
            names += [f"{column.name}={value}" for value in column.classes]
        else:
            names.append(column.name)
    amounts = [column.amounts for column in columns if column.amounts is not None]
    classes = [value for column in columns for value in column.classes]
    # One column of numbers is far more often the rows' classes.
    may_be_counts = len(columns) > 1 and reading.label_format in (None, "vector")
    unknown = None
    if gapped and reading.missing == "unknown":
        unknown = _gaps(columns, n_rows, names)
    form: str
    if reading.label_format:
        form = reading.label_format
    elif classes:
        form = "classes"
    elif amounts:
        form = "counts"
    else:
        form = "binary"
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
        hides_counts=may_be_counts and bool(classes) and all(map(str.isdecimal, classes)),
        hides_unknown=gapped and unknown is None,
        form=form,
        is_declared=reading.label_format is not None,
    )


def _gaps(columns: Sequence[Column], n_rows: int, names: Sequence[str]) -> Labels:
    """They may be most of all cells, so SciPy transposes them in 32 bits."""
    from scipy.sparse import csc_matrix

    gaps = []
    for column in columns:
        n_labels = max(1, len(column.classes))
        gaps += [column.gaps] * n_labels
    rows = np.concatenate(gaps, dtype=np.int32)
    ends = np.cumsum([0, *map(len, gaps)])
    by_row = csc_matrix((np.ones(len(rows), bool), rows, ends), (n_rows, len(names))).tocsr()
    return Labels(
        by_row.indptr.astype(np.int64), np.asarray(by_row.indices, np.int32), tuple(names)
    )
