"""Keys: the values of ids and groups, and the one way in which they are compared.

A key is a text without outer spaces, so 7, 7.0 and " 7" are one key. Keys *look alike* when they
differ only in letter case, Unicode form or the spelling of a number, as 007 and 7 do.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.missing import is_null
from mlstrat_weka.pickling import State, Stored

Codes = NDArray[np.int64]
NO_KEY = -1
_PICKLED = ("source", "codes", "values", "absent", "_version")

# The quantifiers never give back, so that a long run of digits costs linear time.
_NUMBER = re.compile(r"[-+]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:e[-+]?[0-9]{1,2})?")
_ODD_NUMBER = re.compile(r"\n(?:[-+.]|0[^\n]|[0-9]++[.eE])")


@dataclass(frozen=True)
class Captured(Stored):
    """Groups of the text that a regular expression captures in each id."""

    pattern: str

    def __str__(self) -> str:
        return f"the pattern {self.pattern}"


@dataclass(frozen=True)
class Duplicates(Stored):
    """Groups of the rows whose features are equal, but for some columns."""

    ignored: tuple[str, ...] = field(default=(), compare=False)

    def __str__(self) -> str:
        return "duplicates"


@dataclass(frozen=True)
class Inferred(Stored):
    """Groups that the data itself states, such as the frames of a video."""

    name: str

    def __str__(self) -> str:
        return self.name


KeySource = str | Captured | Duplicates | Inferred
"""How to get keys from a data set again. A text is a column's name."""


@dataclass(frozen=True, eq=False)
class Keys(Stored):
    """Ids, or one column of groups. Row ``i`` has ``values[codes[i]]``, or ``NO_KEY``."""

    source: KeySource | None
    codes: Codes
    values: Sequence[Any]
    """Each key as it was first given, in order of first appearance."""
    absent: Mapping[str, int] = field(default_factory=dict)
    """The part of each key that an earlier split placed, and that no row has now."""

    _version = 2

    @property
    def column_name(self) -> str | None:
        return self.source if isinstance(self.source, str) else None

    @cached_property
    def texts(self) -> list[str]:
        kinds = self._kinds
        if kinds == {str}:
            return list(map(str.strip, self.values))
        if kinds == {int}:
            return list(map(str, self.values))
        return list(map(_as_text, self.values))

    @cached_property
    def likenesses(self) -> list[str]:
        return list(map(likeness, self.texts))

    @cached_property
    def alike_codes(self) -> Codes:
        """As ``codes``, with one number for the keys that look alike."""
        if self._kinds == {int} or _are_plain(self.texts):
            return self.codes
        if len(set(self.likenesses)) == len(self.values):
            return self.codes
        return self.per_row(_numbers_of(self.likenesses), NO_KEY)

    @cached_property
    def _kinds(self) -> set[type]:
        return set(map(type, self.values))

    @property
    def are_distinct(self) -> bool:
        return len(self.values) == len(self.codes)

    def per_row(self, of_each_key: Iterable[Any], of_no_key: Any) -> NDArray[Any]:
        """Spreads something that is known of each key over the rows."""
        kind = np.int64 if isinstance(of_no_key, int) else object
        table = np.fromiter([*of_each_key, of_no_key], kind, len(self.values) + 1)
        return table[self.codes]

    def text_of(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def take(self, rows: NDArray[np.integer]) -> "Keys":
        codes, first_rows = renumbered(self.codes[rows])
        kept = self.codes[rows[first_rows]].tolist()
        return replace(self, codes=codes, values=[self.values[code] for code in kept])

    def placements(self, assignment: NDArray[np.integer]) -> list[tuple[str, int]]:
        """Every key with its part, whether a row has it or not."""
        parts = np.empty(len(self.values) + 1, np.int64)
        parts[self.codes] = assignment
        return [*self.absent.items(), *zip(self.texts, parts[:-1].tolist(), strict=True)]

    def remembering(self, placements: Iterable[tuple[str, int]]) -> "Keys":
        present = set(self.texts)
        absent = {text: part for text, part in placements if text not in present}
        return replace(self, absent=absent)

    def require_distinct(self) -> None:
        """Of ids."""
        if self.are_distinct:
            return
        first_rows: dict[int, int] = {}
        for row, code in enumerate(self.codes.tolist()):
            if code == NO_KEY:
                raise InputError(f"the id of row {row} (from 0) is missing")
            if first_rows.setdefault(code, row) != row:
                raise InputError(
                    f"rows {first_rows[code]} and {row} (from 0) both have the id "
                    f"{shorten(self.texts[code])}. An id names one row. To keep rows with one "
                    "value together, pass it as groups (--groups)"
                )

    def __getstate__(self) -> State:
        return {name: value for name, value in super().__getstate__().items() if name in _PICKLED}

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        source = source_named(state["name"], state.get("ignored", ()))
        return {"source": source} | {name: state[name] for name in ("codes", "values", "absent")}


def as_keys(
    what: str,
    given: Any,
    n_rows: int,
    source: KeySource | None = None,
    *,
    may_lack: bool = False,
    place_of: Callable[[int], str] | None = None,
) -> Keys:
    """From a value for each row. ``what`` is ids or groups, and a row ``may_lack`` one or not."""
    if isinstance(given, str):
        raise InputError(
            f"{what} takes the column itself, or its name, such as {given!r}, if Y is a data set "
            "from load"
        )
    if source is None:
        source = name_of(given)
    keys = Keys(source, *_by_value(what, given, n_rows))
    if keys._kinds == {int}:
        return keys
    distinct = set(keys.texts)
    if "" in distinct and not may_lack:
        row = int((keys.codes == keys.texts.index("")).argmax())
        if place_of is None:
            raise InputError(f"the {what[:-1]} of row {row} (from 0) is missing")
        raise InputError(f"{place_of(row)}: {source!r} is missing")
    if "" in distinct or len(distinct) < len(keys.values):
        return _by_text(keys)
    return keys


def name_of(column: Any) -> str | None:
    """The name that a column carries, as a pandas Series does."""
    name = getattr(column, "name", None)
    return name if isinstance(name, str) and name else None


def shown_key(key: Any) -> str:
    """For a message, in which a whole text would be too long."""
    return shorten(key) if isinstance(key, str) else repr(key)


def likeness(text: str) -> str:
    """What keys that look alike have in common."""
    if text.isdigit() and text.isascii():
        return text.lstrip("0") or "0"
    folded = name_key(text)
    if not _NUMBER.fullmatch(folded):
        return folded
    whole, _, fraction = format(Decimal(folded), "f").partition(".")
    return f"{whole}.{fraction.rstrip('0')}".removesuffix(".")


def renumbered(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """The codes counted from 0 by first appearance, and the first row of each."""
    rows = np.flatnonzero(codes >= 0)
    first_rows = np.full(codes.max(initial=0) + 1, len(codes))
    np.minimum.at(first_rows, codes[rows], rows)
    first_rows = np.sort(first_rows[first_rows < len(codes)])
    numbers = np.full(codes.max(initial=0) + 2, NO_KEY, np.int64)
    numbers[codes[first_rows]] = np.arange(len(first_rows))
    return numbers[codes], first_rows


def values_per_row(name: str, column: Any, n_rows: int) -> list[Any]:
    """The values of a list, an array or a column, taken by position."""
    values = column if isinstance(column, list) else np.asarray(column)
    if isinstance(values, np.ndarray):
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            raise InputError(f"{name} must hold one value per row, not the shape {values.shape}")
        values = values.tolist()
    if len(values) != n_rows:
        raise InputError(f"{name} has {len(values)} values, but there are {n_rows} rows")
    try:
        hash(tuple(values))
    except TypeError as error:
        raise InputError(f"{name} must hold one name or number per row: {error}") from None
    return list(values)


def _are_plain(texts: Sequence[str]) -> bool:
    """A quick way to see that most lists of keys have none that look alike."""
    lines = "\n" + "\n".join(texts)
    if not lines.isascii() or _ODD_NUMBER.search(lines):
        return False
    return len(set(map(str.lower, texts))) == len(texts)


def _as_text(value: Any) -> str:
    """Empty for a missing value."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    if not isinstance(value, str) and is_null(value):
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value).strip()


def _by_value(what: str, given: Any, n_rows: int) -> tuple[Codes, list[Any]]:
    """The number of each row's value, and the distinct values, of which fewer need a text."""
    if hasattr(given, "factorize") and given.shape == (n_rows,):  # From pandas, which is faster.
        with suppress(TypeError):
            codes, values = given.factorize(use_na_sentinel=False)
            return codes.astype(np.int64), np.asarray(values).tolist()
    seen: dict[Any, int] = {}
    codes = [seen.setdefault(cell, len(seen)) for cell in values_per_row(what, given, n_rows)]
    return np.array(codes, np.int64), list(seen)


def _by_text(keys: Keys) -> Keys:
    """Values with one text become one key, and an empty text becomes none."""
    numbers = np.array(_numbers_of(keys.texts), np.int64)
    if "" in keys.texts:
        numbers[numbers == numbers[keys.texts.index("")]] = NO_KEY
    numbers, first_values = renumbered(numbers)
    values = [keys.values[place] for place in first_values.tolist()]
    return Keys(keys.source, numbers[keys.codes], values)


def _numbers_of(things: Iterable[Hashable]) -> list[int]:
    seen: dict[Hashable, int] = {}
    return [seen.setdefault(thing, len(seen)) for thing in things]


# Stored splits and pickles name a source that is no column by the flag that asks for it.
_DUPLICATES, _PATTERN, _INFERRED = "--group-duplicates", "--group-pattern ", "--inferred "


def stored_name(source: KeySource | None) -> str | None:
    match source:
        case Duplicates():
            return _DUPLICATES
        case Captured(pattern):
            return _PATTERN + pattern
        case Inferred(name):
            return _INFERRED + name
    return source


def source_named(name: str | None, ignored_by_duplicates: Sequence[str]) -> KeySource | None:
    if name is None:
        return None
    if name == _DUPLICATES:
        return Duplicates(tuple(ignored_by_duplicates))
    if name.startswith(_PATTERN):
        return Captured(name.removeprefix(_PATTERN))
    if name.startswith(_INFERRED):
        return Inferred(name.removeprefix(_INFERRED))
    return name
