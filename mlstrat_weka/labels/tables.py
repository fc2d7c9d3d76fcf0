"""Labels from named columns: hands each to the reader of its form."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.labels import doubts, guess
from mlstrat_weka.labels.forms import single_values
from mlstrat_weka.labels.forms.column import Cells, Column, join_columns
from mlstrat_weka.labels.forms.lists import Kind, Opener
from mlstrat_weka.labels.forms.mapping import read_mappings
from mlstrat_weka.labels.forms.rows import CodedRows
from mlstrat_weka.labels.forms.tags import read_tags
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.reading import LabelError, Reading, declaration
from mlstrat_weka.labels.values import value_of


def from_columns(names: Sequence[str], columns: Iterable[Any], reading: Reading) -> Labels:
    """From columns of one length: lists, or those of NumPy, pandas, polars or Arrow."""
    if reading.has_lists:
        rows = zip(*map(cells_of, columns), strict=True)
        return _from_declared_lists(rows, len(names), reading)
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
    """From a stream of rows, each with a cell for every name. Slots may have more."""
    if not names:
        return Labels.from_pairs([], [], sum(1 for _ in rows), [])
    if reading.has_lists:
        return _from_declared_lists(rows, len(names), reading)
    require_one_for_tags(names, reading)
    if len(names) == 1 and not reading.label_format:
        return from_cells(names[0], map(itemgetter(0), rows), reading)
    coded = CodedRows(rows)
    doubts.require_one_length(coded.lengths, np.ones(len(coded.lengths), bool))
    columns, n_rows = [read_column(c, reading) for c in coded.columns(names)], len(coded.lengths)
    del coded  # Joining is the peak of memory.
    return _join(columns, n_rows, reading)


def from_cells(name: str, cells: Iterable[Any], reading: Reading, is_column: bool = True) -> Labels:
    """The labels of one column. ``is_column`` is False for a nested list, which may be a matrix."""
    if reading.label_format:
        return from_rows([name], zip(cells), reading)
    cells = iter(cells)
    start, has_lists = guess.sample_for_lists(cells)
    opener = Opener(reading, has_lists)
    rows = CodedRows(opener.items_of_column(chain(start, cells)))
    kinds = np.array(opener.kinds, np.uint8)
    if not len(kinds):
        raise LabelError("the labels have no rows")
    if reading.tag_separator is None and (kinds <= Kind.SINGLE).all():
        column = read_column(next(rows.columns([name])), reading, is_alone=True)
        return _join([column], len(kinds), reading)
    if guess.form_of_lists(name, rows, kinds, reading, is_column or has_lists) == "vector":
        return _from_vectors(rows, kinds != Kind.MISSING, reading)
    labels = read_tags(rows, kinds, reading)
    doubts.question_tags(labels.names, reading.tag_separator, rows.lengths.max())
    return labels


def read_column(
    cells: Cells, reading: Reading, is_alone: bool = False, has_header: bool = False
) -> Column:
    """``has_header`` says that the file lists the values, which are then not questioned."""
    form: str | None = reading.label_format
    if form:
        values = single_values.declared_values(cells, reading)
    elif has_header:
        values = list(map(value_of, cells.values))
    else:
        values = guess.values_of(cells.name, cells.values, reading, is_alone)
    cells = replace(cells, values=values)
    match form if form and form != "vector" else guess.form_of_values(cells, reading.counts):
        case "counts":
            return single_values.read_counts(cells)
        case "classes":
            return single_values.read_classes(cells)
        case "numbers":
            return single_values.read_numbers(cells)
    column = single_values.read_binary(cells, reading.counts)
    if not form:
        doubts.question_binary(cells.name, values, has_gaps=bool(len(column.gaps)))
    return column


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
        raise LabelError(
            f"a tag separator applies to one column, not to {first_few(names)}. If each of them "
            f"holds tags, add {declaration('tags')}"
        )


def _from_declared_lists(rows: Iterable[Sequence[Any]], width: int, reading: Reading) -> Labels:
    """A row's cells make one list."""
    if reading.label_format == "mapping":
        return read_mappings(rows, reading)
    opener = Opener(reading, has_lists=reading.tag_separator is None)
    if width == 1 and reading.label_format != "slots":  # Slots may run past the names.
        coded = CodedRows(opener.items_of_column(map(itemgetter(0), rows)))
    else:
        coded = CodedRows(map(opener.items, rows))
    kinds = np.array(opener.kinds, np.uint8)
    if reading.label_format == "vector":
        return _from_vectors(coded, kinds != Kind.MISSING, reading)
    labels = read_tags(coded, kinds, reading)
    if reading.label_format == "slots":
        doubts.question_slots(labels.names)
        doubts.question_fillers(coded)
    return labels


def _from_vectors(rows: CodedRows, present: NDArray[np.bool_], reading: Reading) -> Labels:
    """Each place in the lists is a column, named by its number."""
    doubts.require_one_length(rows.lengths, present)
    if not rows.lengths[present].any():
        raise LabelError("no row has a value")
    names = [str(place) for place in range(rows.lengths[present][0])]
    known, absent = np.flatnonzero(present), np.flatnonzero(~present)
    try:
        places = rows.columns(names, present)
        columns = [read_column(cells, reading, len(names) == 1).among(known) for cells in places]
    except LabelError as error:
        row = None if error.row is None else int(known[error.row])
        raise LabelError(error.before, row, error.after) from None
    whole = [replace(column, gaps=np.union1d(column.gaps, absent)) for column in columns]
    return replace(join_columns(whole, len(present), reading), form="vector")


def _join(columns: Sequence[Column], n_rows: int, reading: Reading) -> Labels:
    may_be_slots = not reading.label_format and doubts.question_columns(columns, n_rows, reading)
    labels = join_columns(columns, n_rows, reading)
    if reading.positive is not None and not len(labels.indices):
        raise LabelError(f"no label cell holds the positive value, {reading.positive!r}")
    return replace(labels, hides_counts=False) if may_be_slots else labels
