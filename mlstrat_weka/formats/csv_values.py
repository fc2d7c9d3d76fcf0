"""What the cells of a text table mean as features. Splitting never asks: it copies their text."""

import re
import warnings
from typing import TYPE_CHECKING, Any

from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.files import shorten

if TYPE_CHECKING:
    import pandas as pd

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n"})
"""In lower case."""

_DECIMAL_COMMA = re.compile(r"[+-]?\d+(,\d+)?([eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?(\d+|[1-9]\d{0,2},\d{3})")
_FORMATTED_NUMBER = re.compile(r"[-+−(]?[$€£¥]?\s?[-+−]?\d[\d\s.,']*[%$€£¥]?\)?")
_CODE = re.compile(r"\d[\d. ]*")  # Such as a version, an address or a telephone number.
_PLAIN_NUMBER = re.compile(
    r"[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|[iI]nf(?:inity)?)"
)


def typed_column(name: str, cells: list[str], delimiter: str) -> "pd.Series[Any]":
    """Numbers if every cell is one or is missing, and otherwise text."""
    import pandas as pd

    cells = [cell.strip() for cell in cells]
    distinct = [cell for cell in dict.fromkeys(cells) if cell.lower() not in MISSING]
    words = [cell for cell in distinct if not _PLAIN_NUMBER.fullmatch(cell)]
    # Only where the decimal mark is a comma do spreadsheets put semicolons between cells.
    has_decimal_commas = all(map(_DECIMAL_COMMA.fullmatch, distinct)) and (
        delimiter == ";" or not all(map(_MAYBE_THOUSANDS.fullmatch, distinct))
    )
    if has_decimal_commas or not words:
        numbers = {cell: float(cell.replace(",", ".")) for cell in distinct}
        return pd.Series([numbers.get(cell) for cell in cells], dtype=float)
    is_formatted = all(map(_FORMATTED_NUMBER.fullmatch, words))
    if is_formatted and not all(map(_CODE.fullmatch, words)):
        raise InputError(
            f"column {shorten(name)} holds formatted numbers, such as {shorten(words[0])}. "
            "To use it as a feature, save it as plain numbers, such as 1234.5"
        )
    if len(words) * 10 < len(distinct):
        warnings.warn(
            f"column {shorten(name)} is read as text, since it holds {shorten(words[0])} "
            "among its numbers",
            stacklevel=2,
        )
    return pd.Series([None if cell in ("", "?") else cell for cell in cells], dtype=object)
