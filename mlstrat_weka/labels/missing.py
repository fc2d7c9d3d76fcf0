"""What counts as a missing value, and what a missing label means."""

import math
from contextlib import suppress
from typing import Any, Literal, get_args

from mlstrat_weka.errors import InputError

Missing = Literal["error", "negative"]

_MARKS = frozenset({"", "?"})
_WORDS = frozenset({"na", "n/a", "#n/a", "nan", "null", "<na>", "\\n"})
"""What programs write in a text table for a missing value, in lower case."""


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, pandas' NA or NaT, an empty text or ``?``."""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    text = str(value).strip()
    with suppress(ValueError):
        return math.isnan(float(text))
    return text in _MARKS


def is_missing_text(cell: str) -> bool:
    """The same for a cell of a text table, which has only words such as ``NA`` to say so."""
    return (word := cell.strip().lower()) in _MARKS or word in _WORDS


def require_policy(missing: Any) -> None:
    if missing not in get_args(Missing):
        raise InputError(f'missing must be "error" or "negative", not {missing!r}')


def missing_error(place: str) -> InputError:
    return InputError(
        f"a label is missing at {place}. To treat missing labels as negative, pass "
        'missing="negative" (--missing negative)'
    )
