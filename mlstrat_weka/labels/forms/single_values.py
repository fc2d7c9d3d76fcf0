"""The forms in which a cell is one value. Each takes values in which None is the only gap."""

import numpy as np

from mlstrat_weka._text import shorten
from mlstrat_weka.labels.forms.column import Cells, Column
from mlstrat_weka.labels.reading import LabelError
from mlstrat_weka.labels.values import Value, is_true, sort_key

_LARGEST_TOTAL = 2**53
"""Shares of a total are computed in floating point, which is exact up to here."""


def read_binary(cells: Cells) -> Column:
    rows, _ = cells.where(list(map(is_true, cells.values)))
    return Column(cells.name, rows, gaps=cells.gaps())


def read_counts(cells: Cells) -> Column:
    counts = np.array([as_count(cells.name, value) for value in cells.values], np.int64)
    rows, codes = cells.where(counts > 0)
    if counts[codes].sum(dtype=float) > _LARGEST_TOTAL:
        name = shorten(cells.name)
        raise LabelError(f"the counts of column {name} sum to more than the limit, 2**53")
    return Column(cells.name, rows, gaps=cells.gaps(), amounts=counts[codes])


def as_count(name: str, value: Value) -> int:
    if value is None or (isinstance(value, int) and 0 <= value <= _LARGEST_TOTAL):
        return value or 0
    raise LabelError(
        f"column {shorten(name)} holds {shorten(str(value))}, but counts are whole numbers from 0 "
        "to 2**53"
    )


def read_classes(cells: Cells) -> Column:
    """A label for each value that occurs."""
    rows, codes = cells.where([value is not None for value in cells.values])
    occurring = {cells.values[code] for code in np.flatnonzero(np.bincount(codes)).tolist()}
    place_of = {value: place for place, value in enumerate(sorted(occurring, key=sort_key))}
    places = np.array([place_of.get(value, -1) for value in cells.values], np.int64)
    return Column(cells.name, rows, tuple(map(str, place_of)), places[codes], cells.gaps())
