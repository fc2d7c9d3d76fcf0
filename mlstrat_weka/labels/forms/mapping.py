"""Rows that give a value for some names, as ``{"cat": 1, "dog": 0}``. Any other is negative."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from mlstrat_weka._text import shorten
from mlstrat_weka.labels.forms.list_text import pairs_of
from mlstrat_weka.labels.forms.single_values import NO_COUNT, is_count, require_exact_total
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.labels.reading import LabelError, Reading, missing_error
from mlstrat_weka.labels.values import as_name, is_binary, is_true, sort_key, text_of, value_of

_UNKNOWN = -1
_NO_VALUE = ", but a value is a number from 0, no or yes, or false or true"


def read_mappings(rows: Iterable[Iterable[Any]], reading: Reading) -> Labels:
    """Every name is a label, also one that is never positive."""
    codes: dict[Any, int] = {}
    entries = array("q")  # An entry is a row, a name's code and an amount.
    empty_rows = []
    row = -1
    amount_of = lru_cache(maxsize=2**12)(lambda value: _amount(value, reading.counts))
    for row, cells in enumerate(rows):
        for cell in cells:
            pairs = _pairs(cell, row, reading.tag_separator)
            if pairs is None:
                empty_rows.append(row)
                continue
            for key, value in pairs:
                code = codes.setdefault(key, len(codes))
                try:
                    amount = amount_of(value)
                    if amount:
                        entries.extend((row, code, amount))
                except (TypeError, ValueError):
                    problem = NO_COUNT if reading.counts else _NO_VALUE
                    start = f"{shorten(str(key))} has the value {shorten(str(value))} at "
                    raise LabelError(start, row, problem) from None
    if not codes:
        raise LabelError("no row names a label")
    names = list(dict.fromkeys(map(str, sorted(map(as_name, codes), key=sort_key))))
    column_of = {name: column for column, name in enumerate(names)}
    entry_rows, entry_codes, amounts = np.array(entries, np.int64).reshape(-1, 3).T
    columns = np.array([column_of[str(as_name(key))] for key in codes])[entry_codes]
    known = amounts != _UNKNOWN
    n_rows = row + 1
    totals = np.bincount(columns[known], amounts[known], len(names))
    require_exact_total(names[totals.argmax()], totals.max())
    counts = amounts[known] if reading.counts else None
    labels = Labels.from_pairs(entry_rows[known], columns[known], n_rows, names, counts)
    labels = replace(labels, form="mapping", is_declared=True)
    gaps = np.array(empty_rows, np.int64)
    if known.all() and not empty_rows:
        return labels
    if reading.missing == "error":
        raise missing_error(int(np.concatenate((gaps, entry_rows[~known])).min()), "")
    if reading.missing == "negative":
        return replace(labels, hides_unknown=True)
    gap_rows, unlisted = np.nonzero(labels.take(gaps).toarray() == 0)
    unknown_rows = np.append(gaps[gap_rows], entry_rows[~known])
    unknown_columns = np.append(unlisted, columns[~known])
    return replace(labels, unknown=Labels.from_pairs(unknown_rows, unknown_columns, n_rows, names))


def _pairs(cell: Any, row: int, separator: str | None) -> Iterable[tuple[Any, Any]] | None:
    """None for a missing cell."""
    if isinstance(cell, Mapping):
        return cell.items()
    if is_missing(cell):
        return None
    pairs = None
    if isinstance(cell, str | bytes):
        pairs = pairs_of(text_of(cell), separator)
    if pairs is None:
        problem = f" is {shorten(text_of(cell))}, which is no mapping of names to single values"
        raise LabelError("the cell at ", row, problem)
    return pairs


def _amount(cell: Any, counts: bool) -> int:
    if is_missing(cell):
        return _UNKNOWN
    value = value_of(cell)
    if isinstance(value, str) and is_binary([value]):
        return is_true(value)
    # Some mean absent by -1, and others uncertain.
    if value is None or isinstance(value, str) or value < 0 or (counts and not is_count(value)):
        raise ValueError(value)
    if counts:
        return int(value)
    return value > 0
