"""Rows given as collections of label names or ids."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.columns import is_binary, meaning, sort_key
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import Missing, is_missing, missing_error

COLLECTIONS = (set, frozenset, list, tuple, np.ndarray)


def are_tags(rows: Sequence[Any]) -> bool:
    """Whether rows list the labels that they have, rather than a value for every column."""
    lists = [row for row in rows if isinstance(row, COLLECTIONS)]
    if any(isinstance(row, set | frozenset) for row in lists):
        return True
    try:
        values = set().union(*lists)
    except TypeError:
        raise InputError("the labels must have one or two dimensions, not more") from None
    if not values:
        return True
    meanings = {meaning(value) for value in values} - {None}
    # A fraction is a probability, but the text "401.9" may well be a name.
    if is_binary(meanings) or any(
        isinstance(meaning(v), float) for v in values if not isinstance(v, str)
    ):
        return False
    if len({len(row) for row in lists}) > 1:
        return True
    # Rows of one length could be class columns. They are, if they hold numbers or repeat a value.
    has_names = any(isinstance(value, str) for value in meanings)
    return has_names and all(len(set(row)) == len(row) for row in lists)


def from_tags(rows: Sequence[Any], missing: Missing) -> Labels:
    """The indicator matrix, with the names sorted."""
    entry_rows: list[int] = []
    tags: list[Any] = []
    for number, row in enumerate(rows):
        row_tags = row if isinstance(row, COLLECTIONS) else [row]
        entry_rows += [number] * len(row_tags)
        tags.extend(row_tags)
    names = sorted((tag for tag in set(tags) if not is_missing(tag)), key=sort_key)
    column_of = {name: column for column, name in enumerate(names)}
    columns = np.array([column_of.get(tag, -1) for tag in tags], np.int64)
    known = columns >= 0
    if missing == "error" and not known.all():
        raise missing_error(f"row {entry_rows[known.argmin()]} (from 0)")
    return Labels.from_pairs(
        np.array(entry_rows, np.int64)[known], columns[known], len(rows), list(map(str, names))
    )
