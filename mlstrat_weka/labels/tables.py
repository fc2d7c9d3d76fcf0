"""Labels from the named columns of a table, given column by column or row by row."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.labels import doubts
from mlstrat_weka.labels.cells import from_cells
from mlstrat_weka.labels.coded import CodedRows
from mlstrat_weka.labels.columns import Column, join_columns, read_column
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.reading import LabelError, Reading


def from_columns(names: Sequence[str], columns: Iterable[Any], reading: Reading) -> Labels:
    """From columns of one length: lists, or those of NumPy, pandas, polars or Arrow."""
    require_one_for_tags(names, reading)
    read, n_rows = [], 0
    for name, column in zip(names, columns, strict=True):
        cells = cells_of(column)
        are_numbers = isinstance(cells, np.ndarray) and cells.ndim == 1
        if len(names) == 1 and (reading.tag_separator or not are_numbers):
            return from_cells(name, cells, reading)
        n_rows = len(cells)
        read.append(read_column(name, cells, reading))
    return _join(read, n_rows, reading)


def from_rows(names: Sequence[str], rows: Iterable[Sequence[Any]], reading: Reading) -> Labels:
    """From a stream of rows, each with a cell for every name."""
    require_one_for_tags(names, reading)
    if not names:
        return Labels.from_pairs([], [], sum(1 for _ in rows), [])
    if len(names) == 1:
        return from_cells(names[0], (row[0] for row in rows), reading)
    coded = CodedRows(rows)
    return _join(list(coded.columns(names, reading)), len(coded.lengths), reading)


def cells_of(column: Any) -> Any:
    """A NumPy array if the column has only numbers, and else Python's own values."""
    if hasattr(column, "to_pylist"):
        kind = str(column.type)
        if kind.startswith("map<"):
            return [None if pairs is None else dict(pairs) for pairs in column.to_pylist()]
        if column.null_count or not kind.startswith(("int", "uint", "float", "double", "bool")):
            return column.to_pylist()
    elif hasattr(column, "null_count") and not column.dtype.is_numeric():
        return column.to_list()
    elif not hasattr(column, "__array__"):
        return column if isinstance(column, list) else list(column)
    values = np.asarray(column)
    if values.dtype.kind in "biuf":
        return values
    return values.tolist() if values.dtype.kind in "US" else list(values)


def require_one_for_tags(names: Sequence[str], reading: Reading) -> None:
    if reading.tag_separator is not None and len(names) > 1:
        raise LabelError(f"a tag separator applies to one column, not to {first_few(names)}")


def _join(columns: Sequence[Column], n_rows: int, reading: Reading) -> Labels:
    labels = join_columns(columns, n_rows, reading.missing)
    named = [column for column in columns if column.classes and column.classes[0][0].isalpha()]
    names = sorted({name for column in named for name in column.classes})
    if len(names) < sum(len(column.classes) for column in named):
        # Class columns that share their values would also agree in some row.
        tags = [np.searchsorted(names, column.classes)[column.codes] for column in named]
        rows = np.concatenate([column.rows for column in named])
        if len(Labels.from_pairs(rows, np.concatenate(tags), n_rows, names).indices) == len(rows):
            doubts.warn(
                f"columns {first_few([shorten(column.name) for column in named])} share their "
                "values, and each is read as classes of its own. If together they list each "
                "row's tags, join them into one column"
            )
    return labels
