"""A whole data set in Weka's terms, as plain arrays that can be pickled and handed to Java."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels.matrix import Labels, row_entries
from mlstrat_weka.pickling import Stored


@dataclass(frozen=True)
class Attribute(Stored):
    name: str
    kind: Literal["numeric", "nominal", "string", "date"]
    values: tuple[str, ...] = ()
    """A nominal attribute's declared values, or the texts of a string attribute."""
    date_format: str | None = None


Feature = tuple[Attribute, NDArray[np.float64]]
"""An attribute and its cell in every row, as a ``Table`` would hold it."""


@dataclass(frozen=True, eq=False)
class Table(Stored):
    """Every cell, in compressed sparse rows.

    A cell holds what Weka would hold: a number, the position of a nominal value or a text in
    ``Attribute.values``, or NaN where it is missing. A date is also the position of its text, for
    Weka to parse, and is stored even at position 0. A cell that is not stored is 0, which for a
    date is the start of 1970. Binary labels are nominal ``{0,1}``, whatever the file declared.
    """

    relation: str
    attributes: tuple[Attribute, ...]
    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    values: NDArray[np.float64]
    weights: NDArray[np.float64]
    sparse_rows: NDArray[np.bool_]
    """Which rows Weka would hold as a ``SparseInstance``."""
    label_columns: tuple[int, ...]
    """The positions of the label attributes, in ascending order."""
    label_parents: dict[str, str]
    """Each nested label's parent. Empty where the labels have no hierarchy."""

    def take(self, rows: NDArray[np.int64]) -> "Table":
        """These rows, under the same attributes."""
        indptr, entries = row_entries(self.indptr, rows)
        return replace(
            self,
            indptr=indptr,
            indices=self.indices[entries],
            values=self.values[entries],
            weights=self.weights[rows],
            sparse_rows=self.sparse_rows[rows],
        )


def label_cells(labels: Labels) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
    """The rows, labels and values that a table stores: 1 for a positive and NaN for an unknown."""
    parts = [labels] if labels.unknown is None else [labels, labels.unknown]
    rows = np.concatenate([part.entry_rows() for part in parts])
    values = np.where(np.arange(len(rows)) < len(labels.indices), 1.0, np.nan)
    return rows, np.concatenate([part.indices for part in parts]), values


def compress_rows(
    n_rows: int, *pieces: tuple[NDArray[Any], NDArray[Any], NDArray[Any]]
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float64]]:
    """A table's ``indptr``, ``indices`` and ``values``, from pieces of rows, columns and values."""
    rows, columns, values = (np.concatenate(arrays) for arrays in zip(*pieces, strict=True))
    # A stable sort merges the runs that are in order already.
    order = np.argsort(rows.astype(np.int64) << 32 | columns, kind="stable")
    indptr = np.zeros(n_rows + 1, np.int64)
    np.cumsum(np.bincount(rows, minlength=n_rows), out=indptr[1:])
    return indptr, columns[order].astype(np.int32), values[order].astype(np.float64)
