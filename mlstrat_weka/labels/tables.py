"""Labels from named columns: hands each to the reader of its form."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.labels import doubts, guess
from mlstrat_weka.labels.forms.column import Cells, Column, join_columns
from mlstrat_weka.labels.forms.lists import Kind, Opener
from mlstrat_weka.labels.forms.rows import CodedRows
from mlstrat_weka.labels.forms.single_values import read_binary, read_classes, read_counts
from mlstrat_weka.labels.forms.tags import read_tags
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.reading import LabelError, Reading
from mlstrat_weka.labels.values import value_of


def from_columns(names: Sequence[str], columns: Iterable[Any], reading: Reading) -> Labels:
    """From columns of one length: lists, or those of NumPy, pandas, polars or Arrow."""
    require_one_for_tags(names, reading)
    read, n_rows = [], 0
    for name, column in zip(names, map(cells_of, columns), strict=True):
        are_numbers = isinstance(column, np.ndarray) and column.ndim == 1
        if len(names) == 1 and (reading.tag_separator or not are_numbers):
            return from_cells(name, column, reading)
        try:
            cells, n_rows = Cells.of(name, column), len(column)
        except TypeError:
            raise doubts.lists_among_columns(name) from None
        read.append(read_column(cells, reading))
    return _join(read, n_rows, reading)


def from_rows(names: Sequence[str], rows: Iterable[Sequence[Any]], reading: Reading) -> Labels:
    """From a stream of rows, each with a cell for every name."""
    require_one_for_tags(names, reading)
    if not names:
        return Labels.from_pairs([], [], sum(1 for _ in rows), [])
    if len(names) == 1:
        return from_cells(names[0], (row[0] for row in rows), reading)
    coded = CodedRows(rows)
    columns = [read_column(cells, reading) for cells in coded.columns(names)]
    return _join(columns, len(coded.lengths), reading)


def from_cells(name: str, cells: Iterable[Any], reading: Reading, is_column: bool = True) -> Labels:
    """The labels of one column. ``is_column`` is False for a nested list, which may be a matrix."""
    cells = iter(cells)
    start, has_lists = guess.sample_for_lists(cells)
    opener = Opener(reading.tag_separator, has_lists)
    rows = CodedRows(map(opener.items, chain(start, cells)))
    kinds = np.array(opener.kinds, np.uint8)
    if not len(kinds):
        raise LabelError("the labels have no rows")
    if reading.tag_separator is None and (kinds <= Kind.SINGLE).all():
        column = read_column(next(rows.columns([name])), reading, is_alone=True)
        return join_columns([column], len(kinds), reading.missing)
    if guess.form_of_lists(name, rows, kinds, reading, is_column or has_lists) == "vector":
        return _from_vectors(rows, kinds != Kind.MISSING, reading)
    labels = read_tags(rows, kinds, reading)
    doubts.question_tags(labels.names, reading.tag_separator, rows.lengths.max())
    return labels


def from_tags(tags: Iterable[Collection[Any]], reading: Reading) -> Labels:
    """From rows that are known to list their labels."""
    rows = CodedRows(tags)
    return read_tags(rows, np.full(len(rows.lengths), Kind.LIST, np.uint8), reading)


def read_column(
    cells: Cells, reading: Reading, is_alone: bool = False, has_header: bool = False
) -> Column:
    """``has_header`` says that the file declares the values, which are then not questioned."""
    name = cells.name
    if has_header:
        cells = replace(cells, values=list(map(value_of, cells.values)))
    else:
        cells = replace(cells, values=guess.values_of(name, cells.values, reading, is_alone))
    form = guess.form_of_values(name, cells.values, reading.counts)
    if form != "binary":
        return read_counts(cells) if form == "counts" else read_classes(cells)
    column = read_binary(cells)
    doubts.question_binary(name, cells.values, has_gaps=bool(len(column.gaps)))
    return (
        replace(column, amounts=np.ones(len(column.rows), np.int64)) if reading.counts else column
    )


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


def _from_vectors(rows: CodedRows, present: NDArray[np.bool_], reading: Reading) -> Labels:
    """Each place in the lists is a column, named by its number."""
    names = [str(place) for place in range(rows.lengths[present][0])]
    known, absent = np.flatnonzero(present), np.flatnonzero(~present)
    places = rows.columns(names, present)
    columns = (read_column(cells, reading, len(names) == 1).among(known) for cells in places)
    whole = [replace(column, gaps=np.union1d(column.gaps, absent)) for column in columns]
    return join_columns(whole, len(present), reading.missing)


def _join(columns: Sequence[Column], n_rows: int, reading: Reading) -> Labels:
    labels = join_columns(columns, n_rows, reading.missing)
    doubts.question_columns(columns, n_rows)
    return labels
