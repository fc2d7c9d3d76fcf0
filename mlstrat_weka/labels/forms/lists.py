"""Takes cells apart: lists, sets, lists saved as text, and tags with a separator between them."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import numpy as np

from mlstrat_weka._text import shorten
from mlstrat_weka.labels.forms import list_text
from mlstrat_weka.labels.missing import could_be_a_name, has_missing_mark, is_missing, is_null
from mlstrat_weka.labels.reading import LabelError, Reading, declaration
from mlstrat_weka.labels.values import as_name, encodable, text_of, value_of

_PLAIN = (str, int, float, bytes, np.number)
_KEY_PATTERNS = {
    "'": r""" "'([^']+)':|\x22([^\x22]+)\x22:" """.strip(),  # Python may use either.
    '"': '\'"([^"]+)":\'',
    "": r"'(\w+) ?(?::|=|->)'",
}
"""By the quote around a mapping's keys, and as a shell takes them."""
_NEEDS_A_LOOK = "[{('"
"""A text without these is no list or mapping, and is not in Weka's quotes."""
_BLOCK_ROWS = 2**9
NESTED = "In a JSON file, pick the labels with --select; in a text, with --tag-pattern"


class Kind(IntEnum):
    MISSING = 0
    SINGLE = 1
    LIST = 2
    SET = 3
    JOINED = 4


class Opener:
    """Takes each row's cells apart into their items, and notes what kind of row it was."""

    def __init__(self, reading: Reading, has_lists: bool) -> None:
        """``has_lists`` says that a text in brackets is a list."""
        self.form, self.separator = reading.label_format, reading.tag_separator
        self.pattern = None if reading.tag_pattern is None else re.compile(reading.tag_pattern)
        self.has_lists, self.kinds = has_lists, bytearray()
        self._open_once = lru_cache(maxsize=2**10, typed=True)(self._open)

    def items_of_column(self, cells: Iterable[Any]) -> Iterator[Collection[Any]]:
        """Each row's items, where a row has one cell."""
        cells = iter(cells)
        blocks = iter(lambda: list(islice(cells, _BLOCK_ROWS)), [])
        return chain.from_iterable(map(self._items_of_block, blocks))

    def _items_of_block(self, cells: list[Any]) -> Iterable[Collection[Any]]:
        """The usual cells, which are lists, sets or plainly joined tags, need no call each."""
        if not self.pattern and self.form != "slots":
            types = set(map(type, cells))
            if types <= {list, tuple}:
                self.kinds += bytes([Kind.LIST]) * len(cells)
                return cells
            if types <= {set, frozenset}:
                self.kinds += bytes([Kind.SET]) * len(cells)
                return cells
            if types == {str} and (tags := self._plainly_joined(cells)) is not None:
                self.kinds += bytes([Kind.JOINED]) * len(cells)
                return tags
        return map(self.items, zip(cells))

    def _plainly_joined(self, texts: list[str]) -> list[list[str]] | None:
        """What ``_open_text`` would find, or None if a text may be more than its tags."""
        separator = self.separator
        if not separator or self.has_lists or self.form not in (None, "tags"):
            return None
        texts = list(map(str.strip, texts))
        whole = "".join(texts)
        if any(mark in whole for mark in _NEEDS_A_LOOK) or encodable(whole) != whole:
            return None
        if has_missing_mark(texts):
            return None
        rows = [text.split(separator) if text else [] for text in texts]
        has_blanks = len(whole.split(maxsplit=1)) > 1
        is_tidy = not has_blanks and all(map(all, rows))
        if is_tidy:
            return rows
        return [list(filter(None, map(str.strip, row))) for row in rows]

    def items(self, cells: Sequence[Any]) -> Collection[Any]:
        if len(cells) == 1:
            kind, items = self._opened(cells[0])
        else:
            kinds, lists = zip(*map(self._opened, cells), strict=True)
            kind, items = kinds[0] if len(set(kinds)) == 1 else Kind.LIST, list(chain(*lists))
        self.kinds.append(kind)
        return items

    def _opened(self, cell: Any) -> tuple[Kind, Collection[Any]]:
        if type(cell) is list and not self.pattern and self.form != "slots":  # The usual, sooner.
            return Kind.LIST, cell
        return (self._open_once if isinstance(cell, _PLAIN) else self._open)(cell)

    def _open(self, cell: Any) -> tuple[Kind, Collection[Any]]:
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
        if isinstance(cell, Mapping):  # Parquet gives each row every key, and nulls for most.
            known = {str(key): value for key, value in cell.items() if value is not None}
            cell = json.dumps(known, ensure_ascii=False, default=str)
            if not self.pattern:
                raise self._mapping_error(cell)
        is_text = isinstance(cell, str | bytes)
        is_list = not is_text and isinstance(cell, Sequence | Set)
        if self.form == "slots":
            slots = map(self._slot, cell if is_list else [cell])
            return Kind.JOINED, list(filter(_is_declared_name, slots))
        if self.pattern and not is_null(cell):
            return _matches(self.pattern, cell if is_list else [cell])
        if is_text:
            return self._open_text(text_of(cell))
        if is_list:
            return Kind.SET if isinstance(cell, Set) else Kind.LIST, cell
        if (self.separator or self.form) and isinstance(number := value_of(cell), int):
            # pandas makes numbers of cells with one id.
            return Kind.JOINED, [str(number) if self.separator else number]
        return Kind.MISSING if is_missing(cell) else Kind.SINGLE, [cell]

    def _open_text(self, text: str) -> tuple[Kind, Collection[Any]]:
        separator, are_tags = self.separator, self.form == "tags"
        if not text and (are_tags or (separator and not self.form)):
            return Kind.JOINED, []
        if is_missing(text) and not (are_tags and _is_declared_name(text)):
            return Kind.MISSING, [text]
        if list_text.is_mapping(text):
            raise self._mapping_error(text)
        items = None
        if self.has_lists or separator:
            # With a separator, ids are texts like other tags, so both sort alike.
            items = list_text.literal_items(text, keep_digits=bool(separator))
        if items is None and (self.has_lists or (separator in (",", " ") and text[:1] == "[")):
            items = list_text.bare_items(text, separator)
        if items is not None:
            return Kind.LIST, items
        if list_text.starts_a_list(text) or (self.has_lists and not separator and text[0] == "["):
            raise self._error(text, f"which is a nested list or one that was cut short. {NESTED}")
        if self.has_lists and list_text.is_range(text):
            raise self._error(text, "which may be a tag or a range of ids. List each id")
        if separator:
            pieces = _unquoted(text).split(separator)
            return Kind.JOINED, [tag for piece in pieces if (tag := _unquoted(piece.strip()))]
        if self.form == "vector":
            return Kind.LIST, list(text) if set(text) <= {"0", "1"} else re.split(r"[\s,;|]+", text)
        return Kind.SINGLE, [as_name(text) if are_tags else text]

    def _slot(self, cell: Any) -> Any:
        if isinstance(cell, Collection) and not isinstance(cell, str | bytes):
            raise self._error(str(cell), "but a slot holds one name")
        return as_name(cell)

    def _error(self, text: str, problem: str) -> LabelError:
        return LabelError("the cell at ", len(self.kinds), f" is {shorten(text)}, {problem}")

    def _mapping_error(self, text: str) -> LabelError:
        quote = next((character for character in text if character in _KEY_PATTERNS), "")
        return LabelError(
            "the cells are mappings (dictionaries), in which a value of 0 may or may not mean that "
            "a label is absent, as at ",
            len(self.kinds),
            f". If it does, pass {declaration('mapping')}. If every key is a label, whatever its "
            f"value, pass --tag-pattern {_KEY_PATTERNS[quote]} (tag_pattern= in load)",
        )


def _is_declared_name(cell: Any) -> bool:
    """Where cells are declared to hold names, a word such as NA is one. A null or ``?`` is not."""
    return not is_missing(cell) or (isinstance(cell, str) and could_be_a_name(cell))


def _matches(pattern: re.Pattern[str], cells: Collection[Any]) -> tuple[Kind, list[Any]]:
    """Each match is a tag. Where the pattern has groups, it is the first that took part."""
    texts = [text_of(as_name(c) if isinstance(c, float) else c) for c in cells if not is_null(c)]
    matches = (match for text in texts for match in pattern.finditer(text))
    found = (next((g for g in m.groups() or [m[0]] if g is not None), "") for m in matches)
    tags = [name for text in found if (name := as_name(text))]
    if not tags and len(texts) == 1 and texts[0] and is_missing(texts[0]):
        return Kind.MISSING, ["?"]
    return Kind.JOINED, tags


def _unquoted(text: str) -> str:
    """Weka saves a cell that holds spaces in single quotes."""
    return text[1:-1] if text[:1] == text[-1:] == "'" and text.count("'") == 2 else text
