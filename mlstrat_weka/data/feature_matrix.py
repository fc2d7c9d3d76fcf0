"""A table's features as one matrix of numbers, for scikit-learn."""

from typing import Any

import numpy as np
import scipy.sparse

from mlstrat_weka._text import shorten
from mlstrat_weka.data.table import Attribute, Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.values import is_binary, is_true, value_of

_MOST_ADDED_CELLS = 2**27
"""Columns for categories may add this many cells to a dense matrix before it turns sparse."""


def features_of(table: Table) -> Any:
    """Rows × numbers. The columns follow from the attributes alone, whatever the rows.

    A nominal attribute of two values is one column of 0 and 1, and any other has a column for each
    value. The matrix is a ``csr_array`` if most rows are sparse, and else a NumPy array.
    """
    n_rows, labels = len(table.weights), set(table.label_columns)
    shape = n_rows, len(table.attributes)
    stored = scipy.sparse.csr_array((table.values, table.indices, table.indptr), shape).tocsc()
    features = [column for column in range(shape[1]) if column not in labels]
    pieces, run = [], []
    for column in features:
        if _is_stored_as_it_is(table.attributes[column]):
            run.append(column)
        else:
            positions = stored[:, [column]].toarray()[:, 0]
            pieces += [stored[:, run], _indicators(table.attributes[column], positions)]
            run = []
    matrix = scipy.sparse.csr_array(scipy.sparse.hstack([*pieces, stored[:, run]]))
    is_wide = n_rows * (matrix.shape[1] - len(features)) > _MOST_ADDED_CELLS
    if 2 * table.sparse_rows.sum() <= n_rows and not is_wide:
        return matrix.toarray()
    if max(matrix.nnz, *matrix.shape) < 2**31:  # Most estimators refuse 64-bit indices.
        matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    return matrix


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
    width = 1 if len(attribute.values) == 2 else len(attribute.values)
    known, gaps = np.flatnonzero(positions < width), np.flatnonzero(np.isnan(positions))
    rows = np.concatenate((known, gaps.repeat(width)))
    columns = np.concatenate((positions[known].astype(int), np.tile(np.arange(width), len(gaps))))
    values = np.where(np.arange(len(rows)) < len(known), 1.0, np.nan)
    return scipy.sparse.csc_array((values, (rows, columns)), (len(positions), width))
