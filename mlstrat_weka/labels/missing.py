"""The one rule for what is a missing value."""

from collections.abc import Iterable
from typing import Any

import numpy as np

_MARKS = frozenset({"", "?", "nan", "-nan", "+nan"})
_WORDS = frozenset({"na", "n/a", "#n/a", "null", "<na>", "\\n"})
"""What programs write for a missing value, in lower case."""
_LONGEST = max(map(len, _MARKS | _WORDS))


def is_missing(value: Any) -> bool:
    """Whether a value is null, empty, ``?``, or a word such as ``NA`` or ``null``."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        return (text := value.strip().lower()) in _MARKS or text in _WORDS
    return is_null(value)


def has_missing_mark(texts: Iterable[str]) -> bool:
    """Whether one of many stripped texts is missing, and is not just empty."""
    short = [text for text in texts if 0 < len(text) <= _LONGEST]
    return any(map(is_missing, set(short)))


def is_null(value: Any) -> bool:
    """Whether it is None, NaN, or pandas' NA or NaT: missing whatever the texts beside it mean."""
    if value is None or type(value).__name__ == "NAType":
        return True
    differs = value != value
    return isinstance(differs, bool | np.bool_) and bool(differs)


def could_be_a_name(text: str) -> bool:
    """Whether it is one of the missing words that can also be meant, as NA for North America."""
    return text.lower() in _WORDS
