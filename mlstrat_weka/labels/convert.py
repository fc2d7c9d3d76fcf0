"""Recognises the container that Y comes in. No library is imported for it but NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.forms.class_names import features_of, with_class_names
from mlstrat_weka.labels.forms.column import Cells, join_columns
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.reading import LabelFormat, Missing, Reading
from mlstrat_weka.labels.tables import (
    from_cells,
    from_columns,
    from_rows,
    read_column,
    require_one_for_tags,
)

# A dense Y is scanned this many cells at a time, so that no copy has its size.
_BLOCK_CELLS = 1 << 22


def as_labels(
    Y: Any,
    missing: Missing = "error",
    *,
    counts: bool = False,
    tag_separator: str | None = None,
    label_format: LabelFormat | None = None,
) -> Labels:
    """Validate Y and return its label matrix. Y itself is left as it is.

    Labels that were loaded already keep their counts and unknown cells with the default options.
    """
    return read_labels(Y, Reading(missing, counts, tag_separator, label_format))


def read_labels(Y: Any, reading: Reading) -> Labels:
    labels = _convert(Y, reading)
    if labels.n_rows == 0:
        raise InputError("the labels have no rows")
    return with_class_names(labels, features_of(Y))


def _convert(Y: Any, reading: Reading) -> Labels:
    if isinstance(Y, Labels):
        return _from_loaded(Y, reading)
    if isinstance(Y, np.ndarray) and Y.dtype.names:
        fields = (Y[name].tolist() for name in Y.dtype.names)
        return from_columns(Y.dtype.names, fields, reading)
    if isinstance(Y, np.ma.MaskedArray):
        return _from_array(np.where(np.ma.getmaskarray(Y), np.array(None), Y.data), reading)
    if isinstance(Y, np.ndarray):
        return _from_array(np.asarray(Y), reading)
    if hasattr(Y, "iloc"):
        return _from_frame(Y if Y.ndim == 2 else Y.to_frame(Y.name or "y"), reading)
    if isinstance(getattr(Y, "labels", None), Labels):
        return _from_loaded(Y.labels, reading)
    if hasattr(Y, "tocsr"):
        return _from_sparse(Y, reading)
    # A polars frame, an Arrow table or a Hugging Face data set; then one of their columns.
    names = Y.columns if hasattr(Y, "get_column") else getattr(Y, "column_names", None)
    if isinstance(names, list):
        return from_columns(_some(names), (Y[name] for name in names), reading)
    if hasattr(Y, "null_count") and hasattr(Y, "__len__"):
        return from_columns([getattr(Y, "name", None) or "y"], [Y], reading)
    if hasattr(Y, "__array__"):
        return _from_array(np.asarray(Y), reading)
    if isinstance(Y, Sequence) and not isinstance(Y, str | bytes | Mapping):
        are_ints = len(Y) and type(Y[0]) is int and set(map(type, Y)) == {int}
        if are_ints and max(map(abs, Y)) < 2**63:  # The same result, sooner.
            return _from_array(np.array(Y, np.int64), reading)
        is_matrix = len(Y) and isinstance(Y[0], list | tuple | np.ndarray)
        if is_matrix and reading.label_format and not reading.has_lists:
            return from_rows(_numbered(len(Y[0])), map(_as_row, Y), reading)
        return from_cells("y", Y, reading, is_column=not isinstance(Y, list | tuple))
    hint = ". To read a file, call load() first" if isinstance(Y, str) else ""
    raise InputError(
        "the labels must be a list, an array, a DataFrame or a sparse matrix, "
        f"not {type(Y).__name__}{hint}"
    )


def _from_loaded(labels: Labels, reading: Reading) -> Labels:
    """What an earlier reading left out cannot be brought back, so asking for it is refused."""
    separator = reading.tag_separator
    lacking = None
    if reading.counts and (labels.multiclass or labels.hides_counts):
        lacking = "counts=True"
    elif reading.missing == "unknown" and labels.hides_unknown:
        lacking = 'missing="unknown"'
    elif reading.label_format and labels.form not in (reading.label_format, ""):
        if (reading.label_format, labels.form) != ("binary", "counts"):
            lacking = f'label_format="{reading.label_format}"'
    elif separator and labels.multiclass:
        classes = (name.partition("=")[2] for name in labels.names)
        if any(separator in name for name in classes):
            lacking = f"tag_separator={separator!r}"
    if lacking:
        raise InputError(f"these labels were read without {lacking}. Pass it to load() too")
    if reading.missing == "negative" and labels.unknown is not None:
        labels = replace(labels, unknown=None, hides_unknown=True)
    return _counted(labels, reading)


def _counted(labels: Labels, reading: Reading) -> Labels:
    """Zeros and ones are counts too."""
    if reading.counts and labels.amounts is None:
        return replace(labels, amounts=np.ones(len(labels.indices), np.int64))
    return labels


def _some(names: Sequence[str]) -> Sequence[str]:
    if not names:
        raise InputError("the labels have no columns")
    return names


def _as_row(cell: Any) -> Any:
    return cell if isinstance(cell, list | tuple | np.ndarray) else [cell]


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def _from_array(Y: NDArray[Any], reading: Reading, names: Sequence[str] | None = None) -> Labels:
    if Y.ndim == 1:
        return from_columns(["y"], [Y], reading)
    if Y.ndim != 2:
        raise InputError(f"the labels must have one or two dimensions, not the shape {Y.shape}")
    names = _some(names or _numbered(Y.shape[1]))
    is_numeric = Y.dtype.kind in "biuf" and len(Y) and reading.tag_separator is None
    if is_numeric and _takes_indicators(reading):
        indicator = _from_indicator(Y, names)
        if indicator is not None:
            return _as_read(indicator, reading)
    if is_numeric and reading.counts and not reading.label_format and names == ("0",):
        return from_cells("y", Y.tolist(), reading, is_column=False)  # They may be classes' ids.
    return from_columns(names, Y.T, reading)


def _takes_indicators(reading: Reading) -> bool:
    """Whether a matrix of 0 and 1 is the labels as it is."""
    return reading.label_format in (None, "binary", "vector") and reading.positive is None


def _as_read(indicator: Labels, reading: Reading) -> Labels:
    form = reading.label_format or ("counts" if reading.counts else "binary")
    return _counted(replace(indicator, form=form, is_declared=bool(reading.label_format)), reading)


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


def _from_sparse(Y: Any, reading: Reading, names: Sequence[str] | None = None) -> Labels:
    if Y.ndim != 2 or not _takes_indicators(reading):
        return _from_array(Y.toarray(), reading, names)
    matrix = Y.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    n_rows, names = matrix.shape[0], names or _numbered(matrix.shape[1])
    require_one_for_tags(names, reading)
    if (matrix.data == 1).all():
        labels = Labels(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), names)
        return _as_read(labels, reading)
    matrix = matrix.tocsc()
    columns = [
        read_column(Cells.of_numbers(name, matrix.indices[a:b], matrix.data[a:b], n_rows), reading)
        for name, (a, b) in zip(names, pairwise(matrix.indptr), strict=True)
    ]
    return join_columns(columns, n_rows, reading)


def _from_frame(frame: Any, reading: Reading) -> Labels:
    names = tuple(map(str, frame.columns))
    dtypes = set(frame.dtypes)
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        values = frame.to_numpy(np.result_type(*dtypes, bool))
        return _from_array(values, reading, names)
    if all(getattr(dtype, "fill_value", None) in (0,) for dtype in dtypes):
        return _from_sparse(frame.sparse.to_coo(), reading, names)
    return from_columns(names, (column for _, column in frame.items()), reading)
