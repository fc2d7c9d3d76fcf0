"""Takes cells apart: lists, sets, lists saved as text, and tags with a separator between them."""

from collections.abc import Collection, Mapping, Sequence, Set
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np

from mlstrat_weka._text import shorten
from mlstrat_weka.labels.forms import list_text
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.labels.reading import LabelError
from mlstrat_weka.labels.values import text_of, value_of

_PLAIN = (str, int, float, bytes, np.number)
_MAPPINGS = (
    "the cells are mappings (dictionaries), in which a value of 0 may or may not mean that a label "
    "is absent. Give each key a column, or list the labels that each row has. The first is at "
)


class Kind(IntEnum):
    MISSING = 0
    SINGLE = 1
    LIST = 2
    SET = 3
    JOINED = 4


_COLLECTIONS: dict[type, Kind] = {list: Kind.LIST, tuple: Kind.LIST, set: Kind.SET}
"""The usual ones, which are told apart faster by their type."""


class Opener:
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

    def _open(self, cell: Any) -> tuple[Kind, Collection[Any]]:
        if isinstance(cell, str | bytes):
            return self._open_text(text_of(cell))
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
        if isinstance(cell, Sequence):
            return Kind.LIST, cell
        if isinstance(cell, Set):
            return Kind.SET, cell
        if isinstance(cell, Mapping):
            raise LabelError(_MAPPINGS, len(self.kinds))
        if self.separator and isinstance(number := value_of(cell), int):
            return Kind.JOINED, [str(number)]  # pandas makes numbers of cells with one id.
        return Kind.MISSING if is_missing(cell) else Kind.SINGLE, [cell]

    def _open_text(self, text: str) -> tuple[Kind, Collection[Any]]:
        separator = self.separator
        if is_missing(text) and (text or not separator):
            return Kind.MISSING, [text]
        if list_text.is_mapping(text):
            raise LabelError(_MAPPINGS, len(self.kinds))
        items = None
        if self.has_lists or separator:
            # With a separator, ids are texts like other tags, so both sort alike.
            items = list_text.literal_items(text, keep_digits=bool(separator))
        if items is None and (self.has_lists or (separator in (",", " ") and text[:1] == "[")):
            items = list_text.bare_items(text, separator)
        if items is not None:
            return Kind.LIST, items
        if list_text.starts_a_list(text) or (self.has_lists and not separator and text[0] == "["):
            problem = f" is {shorten(text)}, which is a nested list or one that was cut short"
            raise LabelError("the cell at ", len(self.kinds), problem)
        if self.has_lists and list_text.is_range(text):
            problem = f" is {shorten(text)}, which may be a tag or a range of ids. List each id"
            raise LabelError("the cell at ", len(self.kinds), problem)
        if not separator:
            return Kind.SINGLE, [text]
        pieces = _unquoted(text).split(separator)
        return Kind.JOINED, [tag for piece in pieces if (tag := _unquoted(piece.strip()))]


def _unquoted(text: str) -> str:
    """Weka saves a cell that holds spaces in single quotes."""
    return text[1:-1] if text[:1] == text[-1:] == "'" and text.count("'") == 2 else text
