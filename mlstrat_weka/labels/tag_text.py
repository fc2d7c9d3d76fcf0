"""Labels written as one column of tags, such as ``cat|dog``."""

import warnings
from array import array
from collections.abc import Iterable, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.columns import from_columns
from mlstrat_weka.labels.convert import as_labels
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import Missing, is_missing
from mlstrat_weka.labels.tags import COLLECTIONS

_SEPARATORS = "|;,"


def labels_of_tags(cells: Iterable[str], separator: str) -> Labels:
    """One label for each tag, in the order of their names. An empty cell has no label."""
    numbers: dict[str, int] = {}
    columns, counts = array("i"), array("i")
    for cell in cells:
        tags = tags_in(cell, separator)
        columns.extend([numbers.setdefault(tag, len(numbers)) for tag in tags])
        counts.append(len(tags))
    if not numbers:
        raise InputError("no row has a tag" if counts else "the table has no rows")
    names = sorted(numbers)
    spellings: dict[str, str] = {}
    if twins := [
        f"{shorten(spellings[_loose(name)])} and {shorten(name)}"
        for name in names
        if spellings.setdefault(_loose(name), name) != name
    ]:
        warnings.warn(
            f"these tags look alike, but are separate labels: {first_few(twins, 3)}",
            stacklevel=2,
        )
    others = [other for other in _SEPARATORS if any(other in name for name in names)]
    if others and max(counts) == 1:
        warnings.warn(
            f"no cell holds the separator {separator!r}, but some hold {others[0]!r}", stacklevel=2
        )
    rank = np.argsort([numbers[name] for name in names])
    rows = np.repeat(np.arange(len(counts)), counts)
    return Labels.from_pairs(rows, rank[np.asarray(columns)], len(counts), names)


def labels_of_columns(
    names: Sequence[str], columns: Iterable[NDArray[Any]], missing: Missing, separator: str | None
) -> Labels:
    """From typed columns: indicators, classes, or one column of tags as text or as lists."""
    if separator is not None:
        require_one_column(names)
    if len(names) == 1:
        (only,) = columns = list(columns)
        if only.dtype == object and any(isinstance(cell, COLLECTIONS) for cell in only):
            return as_labels(only, missing)
        if separator is not None:
            if only.ndim != 1 or not all(isinstance(c, str) or is_missing(c) for c in only):
                raise InputError(f"column {shorten(names[0])} must hold text to separate into tags")
            return labels_of_tags((c if isinstance(c, str) else "" for c in only), separator)
    return from_columns(names, map(_without_tags, names, columns), missing)


def _without_tags(name: str, values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype == object:
        refuse_unseparated(name, (value for value in values if isinstance(value, str)))
    return values


def require_one_column(names: Sequence[str]) -> None:
    if len(names) > 1:
        raise InputError(f"a tag separator applies to one column, not to {first_few(names)}")


def refuse_unseparated(name: str, values: Iterable[str]) -> None:
    """Without this, each combination of tags would silently become a class."""
    for value in values:
        for separator in _SEPARATORS:
            if separator in value:
                raise InputError(
                    f"label column {shorten(name)} holds {shorten(value)}. If those are tags, pass "
                    f"--tag-separator '{separator}' (tag_separator= in Python); if it is one "
                    "class, pass a separator that never occurs"
                )


def _loose(tag: str) -> str:
    return normalize("NFKC", tag).strip().casefold().rstrip(".")


def tags_in(cell: str, separator: str) -> set[str]:
    cell = normalize("NFC", cell).strip()
    # pandas saves a list as ['cat', 'dog'].
    is_list = cell[:1] + cell[-1:] in ("[]", "{}", "()") and (len(cell) == 2 or cell[1] in "'\"")
    is_list |= separator in ", " and cell[:1] + cell[-1:] == "[]"
    tags = (tag.strip() for tag in (cell[1:-1] if is_list else cell).split(separator))
    return {tag.strip("'\"") if is_list else tag for tag in tags if tag}
