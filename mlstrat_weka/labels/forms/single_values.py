"""The forms in which a cell is one value. Each takes values in which None is the only gap."""

from typing import Any

import numpy as np

from mlstrat_weka._text import shorten
from mlstrat_weka.labels.forms.column import Cells, Column
from mlstrat_weka.labels.forms.ranges import ranges_of
from mlstrat_weka.labels.missing import is_missing, is_null
from mlstrat_weka.labels.reading import LabelError, Reading
from mlstrat_weka.labels.values import (
    Value,
    as_decimals,
    as_name,
    is_binary,
    is_true,
    sort_key,
    text_of,
    value_of,
)

_LARGEST_TOTAL = 2**53
"""Shares of a total are computed in floating point, which is exact up to here."""
NO_COUNT = ", but counts are whole numbers from 0 to 2**53"


def declared_values(cells: Cells, reading: Reading) -> list[Any]:
    """What the distinct cells stand for in the declared form, with None for a missing one."""
    if reading.label_format == "classes":
        return [None if _is_empty(cell) else as_name(cell) for cell in cells.values]
    if reading.positive is not None:
        return _against_positive(cells, reading)
    known = [None if is_missing(cell) else cell for cell in cells.values]
    if reading.label_format == "numbers":
        return known
    return as_decimals(list(map(value_of, known)))


def _against_positive(cells: Cells, reading: Reading) -> list[bool | None]:
    positive = _spellings(reading.positive)
    negative = None
    truths: list[bool | None] = []
    for position, cell in enumerate(cells.values):
        if _is_empty(cell):
            truths.append(None if reading.missing == "unknown" else False)
            continue
        spellings = _spellings(cell)
        if not positive.isdisjoint(spellings):
            truths.append(True)
        elif is_missing(cell):
            truths.append(None)
        elif negative is None or not spellings.isdisjoint(_spellings(negative)):
            negative = cell
            truths.append(False)
        else:
            raise cells.error(
                position,
                f", a third value beside the positive {shorten(str(reading.positive))} and the "
                f"negative {shorten(text_of(negative))}",
            )
    return truths


def _spellings(cell: Any) -> set[Value]:
    """So that x is X, 1 is 1.0, and the text true is JSON's true."""
    return {as_name(text_of(cell).casefold()), value_of(cell)} - {None}


def _is_empty(cell: Any) -> bool:
    return is_null(cell) or not text_of(cell)


def read_binary(cells: Cells, counts: bool) -> Column:
    values = cells.values
    if not is_binary(values):
        odd = next(end for end in range(len(values)) if not is_binary(values[: end + 1]))
        raise cells.error(
            odd,
            ", but a binary label is 0/1, -1/1, no/yes or false/true. For other words, name the "
            "positive one with --positive (positive= in load)",
        )
    rows, _ = cells.where(list(map(is_true, values)))
    amounts = np.ones(len(rows), np.int64) if counts else None
    return Column(cells.name, rows, gaps=cells.gaps(), amounts=amounts)


def read_counts(cells: Cells) -> Column:
    for position, value in enumerate(cells.values):
        if value is not None and not is_count(value):
            raise cells.error(position, NO_COUNT)
    counts = np.array([value or 0 for value in cells.values], np.int64)
    rows, codes = cells.where(counts > 0)
    require_exact_total(cells.name, counts[codes].sum(dtype=float))
    return Column(cells.name, rows, gaps=cells.gaps(), amounts=counts[codes])


def is_count(value: Value) -> bool:
    return isinstance(value, int) and 0 <= value <= _LARGEST_TOTAL


def require_exact_total(name: str, total: float) -> None:
    if total > _LARGEST_TOTAL:
        raise LabelError(f"the counts of {shorten(name)} sum to more than the limit, 2**53")


def read_numbers(cells: Cells) -> Column:
    """A label for each of up to ten ranges with equally many rows."""
    rows, codes = cells.where([value is not None for value in cells.values])
    found = ranges_of(f"column {shorten(cells.name)}", [cells.values[c] for c in codes.tolist()])
    if found is None:
        odd = (c for c in dict.fromkeys(codes.tolist()) if not ranges_of("", [cells.values[c]]))
        raise cells.error(next(odd, codes[0]), ", which is no number, or is unlike the others")
    places, ranges, _ = found
    # Ranges that are narrower than their names' digits would share a name.
    names = list(ranges)
    for place, name in enumerate(ranges):
        if ranges.count(name) > 1:
            names[place] = f"{name} ({place + 1})"
    return Column(cells.name, rows, tuple(names), places, cells.gaps())


def read_classes(cells: Cells) -> Column:
    """A label for each value that occurs."""
    rows, codes = cells.where([value is not None for value in cells.values])
    occurring = [cells.values[code] for code in np.flatnonzero(np.bincount(codes)).tolist()]
    names = tuple(dict.fromkeys(map(str, sorted(occurring, key=sort_key))))
    place_of = {name: place for place, name in enumerate(names)}
    places = np.array([place_of.get(str(value), -1) for value in cells.values], np.int64)
    return Column(cells.name, rows, names, places[codes], cells.gaps())
