"""A table's features as one matrix of numbers, for scikit-learn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.table import Attribute, Feature, Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.values import is_binary, is_true, value_of

_MOST_ADDED_CELLS = 2**27
"""Columns for categories may add this many cells to a dense matrix before it turns sparse."""
_TILE_ROWS, _TILE_COLUMNS = 4096, 16


def features_of(table: Table) -> Any:
    """Rows × numbers. The columns follow from the attributes alone, whatever the rows.

    A nominal attribute of two values is one column of 0 and 1, and any other has a column for each
    value. The matrix is a ``csr_array`` if most rows are sparse, and else a NumPy array.
    """
    n_rows, labels = len(table.weights), set(table.label_columns)
    shape = n_rows, len(table.attributes)
    stored = scipy.sparse.csr_array((table.values, table.indices, table.indptr), shape)
    features = [column for column in range(shape[1]) if column not in labels]
    recoded = {column for column in features if not _is_stored_as_it_is(table.attributes[column])}
    if recoded:
        matrix = _with_indicators(stored.tocsc(), table.attributes, features, recoded)
    else:
        matrix = stored[:, features]
    is_wide = n_rows * (matrix.shape[1] - len(features)) > _MOST_ADDED_CELLS
    if 2 * table.sparse_rows.sum() <= n_rows and not is_wide:
        return matrix.toarray()
    if max(matrix.nnz, *matrix.shape) < 2**31:  # Most estimators refuse 64-bit indices.
        matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    return matrix


def stacked(features: Sequence[Feature], n_rows: int) -> NDArray[np.float64] | None:
    """The same as ``features_of`` their table, or None where that would be sparse."""
    width = sum(_width(attribute) for attribute, _ in features)
    if n_rows * (width - len(features)) > _MOST_ADDED_CELLS:
        return None
    columns: list[NDArray[np.float64]] = []
    for attribute, values in features:
        if _is_stored_as_it_is(attribute):
            columns.append(values)
        else:
            columns += list(_indicators(attribute, values).toarray().T)
    matrix = np.empty((n_rows, width))
    # Whole columns would each pass through all of the matrix's memory.
    for left in range(0, width, _TILE_COLUMNS):
        across = slice(left, left + _TILE_COLUMNS)
        for top in range(0, n_rows, _TILE_ROWS):
            down = slice(top, top + _TILE_ROWS)
            tile = np.array([column[down] for column in columns[across]])
            tile += 0.0  # As in a table, -0 becomes 0.
            matrix[down, across] = tile.T
    return matrix


def _with_indicators(
    stored: Any, attributes: Sequence[Attribute], features: list[int], recoded: set[int]
) -> Any:
    pieces = []
    run: list[int] = []
    for column in features:
        if column in recoded:
            positions = stored[:, [column]].toarray()[:, 0]
            pieces += [stored[:, run], _indicators(attributes[column], positions)]
            run = []
        else:
            run.append(column)
    return scipy.sparse.csr_array(scipy.sparse.hstack([*pieces, stored[:, run]]))


def _width(attribute: Attribute) -> int:
    """How many columns stand for it."""
    if len(attribute.values) > 2:
        return len(attribute.values)
    return 1


def _is_stored_as_it_is(attribute: Attribute) -> bool:
    if attribute.kind in ("string", "date"):
        raise InputError(
            f"{shorten(attribute.name)} is a {attribute.kind} attribute, which is no number. "
            "Leave it out with --ignore (ignore= in Python)"
        )
    return len(attribute.values) <= 2 and not _is_true_first(attribute)


def _is_true_first(attribute: Attribute) -> bool:
    """As ``{1,0}`` and ``{yes,no}`` are declared."""
    values = [value_of(value) for value in attribute.values]
    return len(values) == 2 and is_binary(values) and is_true(values[0])


def _indicators(attribute: Attribute, positions: Any) -> Any:
    """A column for each value, or for the first of two. A missing value is NaN in them all."""
    width = _width(attribute)
    known, gaps = np.flatnonzero(positions < width), np.flatnonzero(np.isnan(positions))
    rows = np.concatenate((known, gaps.repeat(width)))
    columns = np.concatenate((positions[known].astype(int), np.tile(np.arange(width), len(gaps))))
    values = np.where(np.arange(len(rows)) < len(known), 1.0, np.nan)
    return scipy.sparse.csc_array((values, (rows, columns)), (len(positions), width))
