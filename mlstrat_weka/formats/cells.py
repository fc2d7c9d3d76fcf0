"""Cells gathered from blocks of rows, and the labels that they spell."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.columns import Column, is_binary, join_columns, meaning, read_column
from mlstrat_weka.labels.missing import missing_error

Vocabulary = tuple[str, ...]
"""What a column's numbers are positions in. Empty where they stand for themselves."""


class Cells:
    """The cells of some columns that are not 0, with NaN for a missing value."""

    def __init__(self) -> None:
        self.n_rows = 0
        self._rows: list[NDArray[np.int32]] = []
        self._columns: list[NDArray[np.int32]] = []
        self._values: list[NDArray[np.float64]] = []

    def add(
        self,
        n_rows: int,
        rows: NDArray[np.int64],
        columns: NDArray[np.int64],
        values: NDArray[np.float64],
    ) -> None:
        """Append ``n_rows`` rows, which ``rows`` counts from 0."""
        self._rows.append((rows + self.n_rows).astype(np.int32))
        self._columns.append(columns.astype(np.int32))
        self._values.append(values)
        self.n_rows += n_rows

    def arrays(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        return (
            np.concatenate(self._rows),
            np.concatenate(self._columns),
            np.concatenate(self._values),
        )

    def by_column(self, width: int) -> Iterator[tuple[NDArray[np.int32], NDArray[np.float64]]]:
        rows, columns, values = self.arrays()
        order = np.argsort(columns.astype(np.min_scalar_type(width)), kind="stable")
        for cells in np.split(order, np.cumsum(np.bincount(columns, minlength=width))[:-1]):
            yield rows[cells], values[cells]


def require_rows(files: Sequence[InputFile], n_rows: int) -> None:
    if not n_rows:
        raise InputError(f"{files[0].shown} has no rows")


def refuse_missing(
    file: InputFile,
    values: NDArray[np.float64],
    lines: Sequence[int] | NDArray[np.int64],
    rows: NDArray[np.int64],
    names: Sequence[str],
    columns: NDArray[np.int64],
) -> None:
    """``rows`` and ``columns`` place each value, as positions in ``lines`` and ``names``."""
    if (missing := np.isnan(values)).any():
        first = missing.argmax()
        line, name = lines[rows[first]], names[columns[first]]
        raise missing_error(f"{file.shown}, line {line}, column {shorten(name)}")


def labels_of(
    files: Sequence[InputFile],
    cells: Cells,
    names: Sequence[str],
    vocabularies: Sequence[Vocabulary],
) -> Labels:
    """One label for each binary column, and one for each value that occurs in the others."""
    require_rows(files, cells.n_rows)
    read = zip(names, vocabularies, cells.by_column(len(names)), strict=True)
    try:
        columns = [label_column(name, words, *stored, cells.n_rows) for name, words, stored in read]
    except InputError as error:
        raise InputError(f"{files[0].shown}: {error}") from None
    return join_columns(columns, cells.n_rows, "negative")


def label_column(
    name: str, words: Vocabulary, rows: NDArray[Any], values: NDArray[np.float64], n_rows: int
) -> Column:
    """From a column's cells that are not 0. What it declares decides whether it is binary."""
    known = ~np.isnan(values)
    truth = _truth(words)
    if truth is not None and not truth[0] and (words or np.all(values[known] == 1)):
        return Column(name, rows[known][truth[values[known].astype(np.intp)]])
    # An omitted cell may be positive here, as under {1,0}, so the column is spelled out.
    dense = np.zeros(n_rows)
    dense[rows] = values
    if not words:
        return read_column(name, dense)
    rows = np.flatnonzero(~np.isnan(dense))
    positions = dense[rows].astype(np.intp)
    if truth is not None:
        return Column(name, rows[truth[positions]])
    declared = read_column(name, list(words))
    class_of_word = np.full(len(words), -1)
    class_of_word[declared.rows] = declared.codes
    classes = class_of_word[positions]
    used, codes = np.unique(classes[classes >= 0], return_inverse=True)
    return Column(name, rows[classes >= 0], tuple(declared.classes[c] for c in used), codes)


@lru_cache(maxsize=16)
def _truth(words: Vocabulary) -> NDArray[np.bool_] | None:
    """Which values are positive, or None if the column is not binary."""
    meanings = [meaning(word) for word in words or (0, 1)]
    return np.array([m == 1 for m in meanings]) if is_binary(set(meanings) - {None}) else None
