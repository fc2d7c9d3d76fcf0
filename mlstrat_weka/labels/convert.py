"""Recognises the container that Y comes in. pandas and SciPy are never imported for it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.columns import Column, from_columns, join_columns, read_column
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import Missing, is_missing, require_policy
from mlstrat_weka.labels.tags import COLLECTIONS, are_tags, from_tags

# A dense Y is scanned this many cells at a time, so that no copy has its size.
_BLOCK_CELLS = 1 << 22


def as_labels(Y: Any, missing: Missing = "error") -> Labels:
    """Validate Y and return its label matrix. Y itself is left as it is."""
    require_policy(missing)
    labels = _convert(Y, missing)
    if labels.n_rows == 0:
        raise InputError("the labels have no rows")
    return labels


def _convert(Y: Any, missing: Missing) -> Labels:
    if isinstance(Y, Labels):
        return Y
    if isinstance(Y, np.ma.MaskedArray):
        return _from_array(np.where(np.ma.getmaskarray(Y), np.array(None), Y.data), missing)
    if isinstance(Y, np.ndarray):
        return _from_array(np.asarray(Y), missing)
    if hasattr(Y, "iloc"):
        return _from_frame(Y if Y.ndim == 2 else Y.to_frame(Y.name or "y"), missing)
    if isinstance(getattr(Y, "labels", None), Labels):
        return _convert(Y.labels, missing)
    if hasattr(Y, "tocsr"):
        return _from_sparse(Y, missing)
    if hasattr(Y, "__array__"):
        return _from_array(np.asarray(Y), missing)
    if isinstance(Y, Sequence) and not isinstance(Y, str | bytes | Mapping):
        return _from_rows(list(Y), missing)
    hint = ". To read a file, call load() first" if isinstance(Y, str) else ""
    raise InputError(
        "the labels must be a list, an array, a DataFrame or a sparse matrix, "
        f"not {type(Y).__name__}{hint}"
    )


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def _from_array(Y: NDArray[Any], missing: Missing, names: Sequence[str] | None = None) -> Labels:
    if Y.ndim == 1:
        if Y.dtype == object:
            return _from_rows(list(Y), missing)
        return from_columns(["y"], [Y], missing)
    if Y.ndim != 2:
        raise InputError(f"the labels must have one or two dimensions, not the shape {Y.shape}")
    if Y.shape[1] == 0:
        raise InputError("the labels have no columns")
    names = names or _numbered(Y.shape[1])
    indicator = _from_indicator(Y, names) if Y.dtype.kind in "biuf" and len(Y) else None
    return from_columns(names, Y.T, missing) if indicator is None else indicator


def _from_indicator(Y: NDArray[Any], names: Sequence[str]) -> Labels | None:
    """The fast way for a numeric matrix, or None if it holds anything but 0 and 1."""
    n_rows, n_labels = Y.shape
    step = max(1, _BLOCK_CELLS // n_labels)
    indptr = np.zeros(n_rows + 1, np.int64)
    indices = []
    for start in range(0, n_rows, step):
        block = Y[start : start + step].ravel()
        cells = (block if block.dtype == bool else block != 0).nonzero()[0]
        if block.dtype != bool and not (block[cells] == 1).all():
            return None
        rows = cells // n_labels
        indices.append((cells - rows * n_labels).astype(np.int32))
        lengths = np.bincount(rows, minlength=len(block) // n_labels)
        indptr[start + 1 : start + step + 1] = lengths
    return Labels(indptr.cumsum(), np.concatenate(indices), names)


def _from_sparse(Y: Any, missing: Missing, names: Sequence[str] | None = None) -> Labels:
    if Y.ndim != 2:
        return _from_array(Y.toarray(), missing)
    matrix = Y.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    names = names or _numbered(matrix.shape[1])
    if (matrix.data == 1).all():
        return Labels(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), names)

    matrix = matrix.tocsc()
    columns = []
    for name, (start, end) in zip(names, pairwise(matrix.indptr), strict=True):
        rows, values = matrix.indices[start:end].astype(np.int64), matrix.data[start:end]
        gaps = rows[np.isnan(values)]
        if len(gaps) + np.count_nonzero(values == 1) == len(rows):
            first_missing = int(gaps[0]) if len(gaps) else None
            columns.append(Column(name, rows[values == 1], first_missing=first_missing))
        else:
            dense = np.zeros(matrix.shape[0], values.dtype)
            dense[rows] = values
            columns.append(read_column(name, dense))
    return join_columns(columns, matrix.shape[0], missing)


def _from_frame(frame: Any, missing: Missing) -> Labels:
    names = tuple(map(str, frame.columns))
    dtypes = set(frame.dtypes)
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        values = frame.to_numpy(np.result_type(*dtypes, bool))
        return _from_array(values, missing, names)
    if all(getattr(dtype, "fill_value", None) in (0,) for dtype in dtypes):
        return _from_sparse(frame.sparse.to_coo(), missing, names)
    if len(names) == 1:
        return _from_rows(frame.iloc[:, 0].tolist(), missing, names[0])
    return from_columns(names, (column.to_numpy() for _, column in frame.items()), missing)


def _from_rows(rows: list[Any], missing: Missing, name: str = "y") -> Labels:
    first = next((row for row in rows if isinstance(row, COLLECTIONS)), None)
    if first is None:
        if any(isinstance(row, Mapping) for row in rows):
            raise InputError("the labels are dictionaries. Make a DataFrame of them first")
        return from_columns([name], [rows], missing)
    if are_tags(rows):
        return from_tags(rows, missing)
    for number, row in enumerate(rows):
        if not isinstance(row, COLLECTIONS) and is_missing(row):
            rows[number] = [None] * len(first)
        elif np.size(row) != len(first):
            raise InputError(
                f"row {number} (from 0) of the labels has {np.size(row)} values, but the first "
                f"has {len(first)}. If rows list the ids of their labels, make each a set"
            )
    values = np.array(rows)
    return _from_array(values if values.dtype.kind in "biuf" else np.array(rows, object), missing)
