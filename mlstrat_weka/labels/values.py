"""What one value means: a number, a text or nothing, and which values are true and false."""

import math
import numbers
import re
from collections.abc import Iterable, Set
from typing import Any
from unicodedata import normalize

import numpy as np

from mlstrat_weka.labels.missing import could_be_a_name, is_missing

Value = int | float | str | None

_NUMERAL = re.compile(r"[-+]?\d+(\.\d+)?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"-?[01](,0+)?|0,\d+")
_TRUE = frozenset({1, "yes", "y", "true", "t"})
_NO_YES, _FALSE_TRUE = {"no", "n", "yes", "y"}, {"false", "f", "true", "t"}
_PAIRS = ({0, 1}, {-1, 1}, _NO_YES, _FALSE_TRUE)
_MIXTURES = ({0, 1, *_NO_YES}, {0, 1, *_FALSE_TRUE}, {0, 1, "no", "yes", "false", "true"})


class Numeral(str):
    """A name such as ``0117`` or ``250.00``, which keeps its spelling but sorts by size."""


def as_name(cell: Any) -> Any:
    """A cell that is declared to be a name. In memory, the number 5.0 is the name 5."""
    if not isinstance(cell, str | bytes):
        return value_of(cell)
    text = normalize("NFC", text_of(cell))
    return Numeral(text) if _NUMERAL.fullmatch(text) else text


def value_of(cell: Any) -> Value:
    """The number or the trimmed text, or None. A word such as NA stays, for the column to judge."""
    if isinstance(cell, int | np.integer | np.bool_):
        return int(cell)
    text = text_of(cell)
    if is_missing(cell):
        return text if isinstance(cell, str | bytes) and could_be_a_name(text) else None
    try:
        # Python reads 1_2 as twelve, but to a user it is a class name.
        number = float(text.replace("_", " "))
    except ValueError:
        return text
    if math.isinf(number) and isinstance(cell, str):
        return text
    if not number.is_integer():
        return number
    return int(text if text.isdecimal() and len(text) < 40 else number)  # A float rounds long ids.


def text_of(cell: Any) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace").strip()
    return encodable(str(cell)).strip()


def encodable(text: str) -> str:
    """With each lone surrogate spelled as its escape, since no file or terminal can take one."""
    if text.isascii():
        return text
    return text.encode(errors="backslashreplace").decode()


def as_decimals(values: list[Value]) -> list[Value]:
    """Where all are like ``1,0`` or ``0,25``, as spreadsheets in much of the world save them."""
    if all(_DECIMAL_COMMA.fullmatch(str(value)) for value in values if not is_missing(value)):
        return [value_of(v.replace(",", ".")) if isinstance(v, str) else v for v in values]
    return values


def is_binary(values: Iterable[Value]) -> bool:
    """Whether those that are not None can be the values of one label.

    Pairs may mix, as in a sheet that was filled in by hand. But a letter mixes only with 0, 1 and
    its own pair: F and N, or T, Y and N, are classes.
    """
    return _are_within(values, _PAIRS + _MIXTURES)


def is_one_pair(values: Iterable[Value]) -> bool:
    """Such as 0/1 or yes/no."""
    return _are_within(values, _PAIRS)


def is_true(value: Value) -> bool:
    return _folded(value) in _TRUE


def sort_key(value: Any) -> tuple[bool, Any, str]:
    """Numbers by size, then everything else as text."""
    size = value_of(value) if isinstance(value, Numeral) else value
    return (False, size, str(value)) if isinstance(size, numbers.Real) else (True, str(value), "")


def _are_within(values: Iterable[Value], vocabularies: Iterable[Set[object]]) -> bool:
    words = {_folded(value) for value in values} - {None}
    return any(words <= vocabulary for vocabulary in vocabularies)


def _folded(value: Value) -> Value:
    return value.lower() if isinstance(value, str) else value
