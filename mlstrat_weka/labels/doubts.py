"""Labels that can be read, but may not be what was meant. Each doubt names its way out."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any
from unicodedata import normalize

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.labels import list_text
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.labels.reading import LabelError
from mlstrat_weka.labels.values import text_of

_SEPARATORS = "|;,"
_RARER_SEPARATORS = "\t\n/+&@#:>\u3001\uff0c\uff1b "
"""Names hold these too, so they count only where the pieces between them recur."""
_JOINERS = "_-"
"""Most names hold these, so they count only between whole names."""


def warn(doubt: str) -> None:
    warnings.warn(doubt, stacklevel=3)


def lists_among_columns(name: str) -> LabelError:
    return LabelError(
        f"column {shorten(name)} holds collections. Pass that column alone as the labels"
    )


def question_classes(
    name: str, cells: Sequence[Any], texts: Sequence[str], is_strict: bool, is_alone: bool
) -> None:
    """Without this, each combination of tags would silently become a class."""
    if any(map(list_text.is_interval, texts)):
        return
    if any(list_text.starts_a_list(text) or list_text.is_mapping(text) for text in texts):
        raise lists_among_columns(name)
    known = [cell for cell in cells if not is_missing(cell)]
    if texts and (
        separator := _separator_in(texts) or _joining(list(map(text_of, known)), _JOINERS)[0]
    ):
        example = next(text for text in map(text_of, known) if separator in text)
        doubt = (
            f"label column {shorten(name)} holds {shorten(example)}. If those are tags, pass "
            f"{'' if is_alone else 'that column alone, with '}{_option(separator)}"
        )
        if is_strict and is_alone and separator in _SEPARATORS:
            raise LabelError(f"{doubt}; if it is one class, pass a separator that never occurs")
        warn(f"{doubt}. Each text is now read as one class")
    are_bits = all(isinstance(c, str) and re.fullmatch("[01]{2,}", c) for c in known)
    if are_bits and len(set(map(len, known))) == 1:
        warn(
            f"label column {shorten(name)} holds {shorten(known[0])}, which is read as one class. "
            "If each digit is a label, give each a column of its own"
        )


def question_tags(names: Sequence[str], separator: str | None, most_in_a_row: int) -> None:
    spellings: dict[str, str] = {}
    if twins := [
        f"{shorten(first)} and {shorten(name)}"
        for name in names
        if (first := spellings.setdefault(_loosely(name), name)) != name
    ]:
        warn(f"these tags look alike, but are separate labels: {first_few(twins, 3)}")
    if most_in_a_row == 1 and (other := _separator_in(names)):
        warn(
            f"no cell holds the separator {separator!r}, but some hold {other!r}"
            if separator
            else f"no row lists more than one tag, but some tags hold {other!r}"
        )
    elif (joined := _joining(names, _SEPARATORS))[0]:
        warn(
            f"{shorten(joined[1])} is read as one tag, though {joined[0]!r} joins other tags in it"
        )
    question_missing_words(names, "tag")


def question_missing_words(names: Iterable[Any], kind: str) -> None:
    if words := [name for name in names if is_missing(name)]:
        warn(
            f"{shorten(words[0])} is read as a {kind}, like the names beside it. If it stands for "
            "a missing value, replace it"
        )


def _separator_in(texts: Sequence[str]) -> str | None:
    for separator in _SEPARATORS + _RARER_SEPARATORS:
        if any(separator in text for text in texts) and (
            separator in _SEPARATORS or _are_combinations(texts, separator)
        ):
            return separator
    return None


def _joining(texts: Sequence[str], separators: str) -> tuple[str | None, str]:
    """A separator, and a text that it makes of other texts."""
    known = set(texts)
    for text, separator in product(texts, separators):
        if separator in text and known.issuperset(map(str.strip, text.split(separator))):
            return separator, text
    return None, ""


def _are_combinations(texts: Sequence[str], separator: str) -> bool:
    """Whether half the texts of several pieces have only numbers, or pieces that others have."""
    pieces = [{piece.strip() for piece in text.split(separator)} - {""} for text in texts]
    uses = Counter(piece for some in pieces for piece in some)
    several = [some for some in pieces if len(some) > 1]
    combined = sum(all(uses[p] > 1 or p.isdecimal() for p in some) for some in several)
    return 2 * combined >= len(several) > 0


def _option(separator: str) -> str:
    return f"--tag-separator {separator!r} (tag_separator= in Python)"


def _loosely(tag: str) -> str:
    return normalize("NFKC", tag).casefold().rstrip(".")
