"""The one rule for a column of label cells, from any file or container.

A cell is a single value, a list, a set, a list saved as text, or tags with a separator between
them. The whole column decides whether its lists name labels, as ``[2, 11]`` does, or have a value
for every label, as ``[0, 1, 1]`` does.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.labels import doubts, list_text
from mlstrat_weka.labels.coded import CodedRows
from mlstrat_weka.labels.columns import fraction_error, join_columns
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.labels.reading import LabelError, Reading, missing_error
from mlstrat_weka.labels.values import sort_key, text_of, value_of
from mlstrat_weka.labels.vectors import are_vectors

_SAMPLE_CELLS = 1000
_PLAIN = (str, int, float, bytes, np.number)
_MAPPINGS = (
    "the cells are mappings (dictionaries), in which a value of 0 may or may not mean that a label "
    "is absent. Give each key a column, or list the labels that each row has. The first is at "
)


class _Kind(IntEnum):
    MISSING = 0
    SINGLE = 1
    LIST = 2
    SET = 3
    JOINED = 4


_COLLECTIONS: dict[type, _Kind] = {list: _Kind.LIST, tuple: _Kind.LIST, set: _Kind.SET}
"""The usual ones, which are told apart faster by their type."""


def from_cells(name: str, cells: Iterable[Any], reading: Reading, is_column: bool = True) -> Labels:
    """The labels of one column. ``is_column`` is False for a nested list, which may be a matrix."""
    cells = iter(cells)
    start, texts = _peek(cells)
    opener = _Opener(reading.tag_separator, list_text.are_lists(texts))
    rows = CodedRows(map(opener.items, chain(start, cells)))
    kinds = np.array(opener.kinds, np.uint8)
    present = kinds != _Kind.MISSING
    if not len(kinds):
        raise LabelError("the labels have no rows")
    if reading.tag_separator is None and (kinds <= _Kind.SINGLE).all():
        return join_columns(list(rows.columns([name], reading)), len(kinds), reading.missing)
    if not (kinds == _Kind.SET).any():
        if are_vectors(rows, present, reading, is_column or opener.has_lists):
            return _from_vectors(rows, present, reading)
        numbers = [value_of(cell) for cell in rows.cells if not isinstance(cell, str | bytes)]
        if fractions := [number for number in numbers if isinstance(number, float)]:
            raise fraction_error(name, min(fractions))
    return _from_tags(rows, kinds, reading)


def from_ids(ids: Iterable[Collection[int]], reading: Reading) -> Labels:
    """From rows that are known to list their labels."""
    rows = CodedRows(ids)
    return _from_tags(rows, np.full(len(rows.lengths), _Kind.LIST, np.uint8), reading)


def _peek(cells: Iterator[Any]) -> tuple[list[Any], list[str]]:
    """The first cells, and those among them that are texts and not missing."""
    start, texts, n_known = [], [], 0
    for cell in cells:
        start.append(cell)
        if not isinstance(cell, str | bytes):
            n_known += cell is not None and not isinstance(cell, float)
        elif not is_missing(cell):
            texts.append(text_of(cell))
            n_known += 1
        if n_known == _SAMPLE_CELLS:
            break
    return start, texts


class _Opener:
    """Takes each cell apart into its items, and notes what kind of cell it was."""

    def __init__(self, separator: str | None, has_lists: bool) -> None:
        self.separator, self.has_lists = separator, has_lists
        self.kinds = bytearray()
        self._open_once = lru_cache(maxsize=2**10, typed=True)(self._open)

    def items(self, cell: Any) -> Collection[Any]:
        if kind := _COLLECTIONS.get(type(cell)):
            items: Collection[Any] = cell
        else:
            kind, items = (self._open_once if isinstance(cell, _PLAIN) else self._open)(cell)
        self.kinds.append(kind)
        return items

    def _open(self, cell: Any) -> tuple[_Kind, Collection[Any]]:
        if isinstance(cell, str | bytes):
            return self._open_text(text_of(cell))
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
        if isinstance(cell, Sequence):
            return _Kind.LIST, cell
        if isinstance(cell, Set):
            return _Kind.SET, cell
        if isinstance(cell, Mapping):
            raise LabelError(_MAPPINGS, len(self.kinds))
        if self.separator and isinstance(number := value_of(cell), int):
            return _Kind.JOINED, [str(number)]  # pandas makes numbers of cells with one id.
        return _Kind.MISSING if is_missing(cell) else _Kind.SINGLE, [cell]

    def _open_text(self, text: str) -> tuple[_Kind, Collection[Any]]:
        separator = self.separator
        if is_missing(text) and (text or not separator):
            return _Kind.MISSING, [text]
        if list_text.is_mapping(text):
            raise LabelError(_MAPPINGS, len(self.kinds))
        items = None
        if self.has_lists or separator:
            # With a separator, ids are texts like other tags, so both sort alike.
            items = list_text.literal_items(text, keep_digits=bool(separator))
        if items is None and (self.has_lists or (separator in (",", " ") and text[:1] == "[")):
            items = list_text.bare_items(text, separator)
        if items is not None:
            return _Kind.LIST, items
        if list_text.starts_a_list(text) or (self.has_lists and not separator and text[0] == "["):
            problem = f" is {shorten(text)}, which is a nested list or one that was cut short"
            raise LabelError("the cell at ", len(self.kinds), problem)
        if self.has_lists and list_text.is_range(text):
            problem = f" is {shorten(text)}, which may be a tag or a range of ids. List each id"
            raise LabelError("the cell at ", len(self.kinds), problem)
        if not separator:
            return _Kind.SINGLE, [text]
        pieces = _unquoted(text).split(separator)
        return _Kind.JOINED, [tag for piece in pieces if (tag := _unquoted(piece.strip()))]


def _unquoted(text: str) -> str:
    """Weka saves a cell that holds spaces in single quotes."""
    return text[1:-1] if text[:1] == text[-1:] == "'" and text.count("'") == 2 else text


def _from_vectors(rows: CodedRows, present: NDArray[np.bool_], reading: Reading) -> Labels:
    names = [str(place) for place in range(rows.lengths[present][0])]
    known, absent = np.flatnonzero(present), np.flatnonzero(~present)
    columns = (column.among(known) for column in rows.columns(names, reading, present))
    whole = [replace(column, gaps=np.union1d(column.gaps, absent)) for column in columns]
    return join_columns(whole, len(present), reading.missing)


def _from_tags(rows: CodedRows, kinds: NDArray[np.uint8], reading: Reading) -> Labels:
    """A label for each tag, with numbers by size and then names as text."""
    n_rows, codes = len(kinds), rows.flat()
    entry_rows = np.repeat(np.arange(n_rows, dtype=np.int64), rows.lengths)
    kinds = kinds[entry_rows]
    tags = [normalize("NFC", text_of(c)) if isinstance(c, str | bytes) else c for c in rows.cells]
    is_null = np.array([value_of(tag) is None for tag in tags])[codes]
    is_tag = (kinds == _Kind.JOINED) | ((kinds != _Kind.MISSING) & ~is_null)
    is_used = np.bincount(codes[is_tag], minlength=len(tags)) > 0
    # A cell that is just NA is missing, unless other cells show that there is such a tag.
    is_tag |= (kinds == _Kind.MISSING) & is_used[codes]
    # "".split("|") gives [""], which is a row with no tag.
    is_empty = np.array([isinstance(tag, str) and not tag for tag in tags])[codes]
    gaps = np.unique(entry_rows[~is_tag & ~(is_empty & (kinds != _Kind.MISSING))])
    if len(gaps) and reading.missing == "error":
        # pandas reads an empty cell as a null, and among joined tags an empty cell has none.
        is_none = np.array([tag is None for tag in tags])[codes] & (kinds == _Kind.MISSING)
        marked = np.setdiff1d(gaps, entry_rows[is_none]) if reading.tag_separator else gaps
        if len(marked):
            raise missing_error(int(marked[0]), "", "that the row has no tags")
        doubts.warn(
            f"{len(gaps):,} of the tag cells {'is' if len(gaps) == 1 else 'are'} null, which is "
            'read as no tags. If that is meant, pass missing="negative" (--missing negative); if '
            'they were not measured, missing="unknown" (--missing unknown)'
        )

    used = sorted((tags[code] for code in np.flatnonzero(is_used).tolist()), key=sort_key)
    column_of = {name: column for column, name in enumerate(dict.fromkeys(map(str, used)))}
    if not column_of and reading.is_strict:
        raise LabelError("no row has a tag")
    columns = np.array([column_of.get(str(tag), -1) for tag in tags], np.int64)[codes[is_tag]]
    names, amounts = list(column_of), np.ones(len(columns), np.int64) if reading.counts else None
    labels = Labels.from_pairs(entry_rows[is_tag], columns, n_rows, names, amounts)
    doubts.question_tags(names, reading.tag_separator, rows.lengths.max())
    labels = replace(labels, hides_counts=not reading.counts and len(labels.indices) < len(columns))
    if not len(gaps) or reading.missing != "unknown":
        return replace(labels, hides_unknown=bool(len(gaps)))
    gap_rows, unlisted = np.nonzero(labels.take(gaps).toarray() == 0)
    return replace(labels, unknown=Labels.from_pairs(gaps[gap_rows], unlisted, n_rows, names))
