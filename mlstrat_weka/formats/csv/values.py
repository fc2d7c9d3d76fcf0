"""What the cells of a text table mean as features. Splitting never asks: it copies their text."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from mlstrat_weka._text import shorten
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.labels.reading import warn

if TYPE_CHECKING:
    import pandas as pd

_NUMBER = re.compile(r"[+-]?(?:(?:\d++(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?)", re.I | re.A)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+(,\d+)?([eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?(\d+|[1-9]\d{0,2},\d{3})")
_FORMATTED = re.compile(r"[-+(]?[$€£¥]?\s?[-+]?\d[\d\s.,']*[-%$€£¥]?\)?")
_CODE = re.compile(r"\d[\d. ]*")  # Such as a version, an address or a telephone number.
_MOST_STRAY_WORDS, _FEWEST_MEASUREMENTS = 3, 30
"""A column with so few distinct words, among so many distinct fractions, holds no codes."""


def typed_column(name: str, cells: list[str], delimiter: str, is_text: bool) -> "pd.Series[Any]":
    """Numbers if every cell is one or is missing, and otherwise text."""
    import pandas as pd

    cells = [cell.strip() for cell in cells]
    as_text = pd.Series([None if cell in ("", "?") else cell for cell in cells], dtype=object)
    if is_text:
        return as_text
    counts = Counter(cells)
    plain = {
        cell: normalize("NFKC", cell).replace("−", "-") for cell in counts if not is_missing(cell)
    }
    words = [cell for cell, text in plain.items() if not _NUMBER.fullmatch(text)]
    # Only where the decimal mark is a comma do spreadsheets put semicolons between cells.
    has_decimal_commas = all(map(_DECIMAL_COMMA.fullmatch, plain.values())) and (
        delimiter == ";" or not all(map(_MAYBE_THOUSANDS.fullmatch, plain.values()))
    )
    if has_decimal_commas or not words:
        numbers = {cell: float(text.replace(",", ".")) for cell, text in plain.items()}
        return pd.Series([numbers.get(cell) for cell in cells], dtype=float)
    if all(map(_FORMATTED.fullmatch, words)) and not all(map(_CODE.fullmatch, words)):
        raise InputError(
            f"column {shorten(name)} holds formatted numbers, such as {shorten(words[0])}. "
            "Save it as plain numbers, such as 1234.5, or leave it out with --ignore"
        )
    # As categories, measurements would teach a learner nothing.
    n_fractions = sum("." in text for text in plain.values())
    if len(words) <= _MOST_STRAY_WORDS and n_fractions >= _FEWEST_MEASUREMENTS:
        raise InputError(
            f"column {shorten(name)} holds {shorten(words[0])} among its measurements. Make such "
            "cells empty or numbers, or leave the column out with --ignore"
        )
    if 2 * sum(counts[word] for word in words) < sum(counts[cell] for cell in plain):
        warn(
            f"column {shorten(name)} is read as text, since it holds {shorten(words[0])} "
            "among its numbers"
        )
    return as_text
