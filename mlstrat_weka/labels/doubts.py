"""Labels that can be read, but may not be what was meant. Each doubt names its way out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, product
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.labels.forms import list_text
from mlstrat_weka.labels.forms.column import Column, require_no_gaps
from mlstrat_weka.labels.forms.rows import CodedRows
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import could_be_a_name, is_missing
from mlstrat_weka.labels.reading import LabelError, LabelFormat, Reading, declaration, warn
from mlstrat_weka.labels.values import Value, is_one_pair, is_true, text_of

_SEPARATORS = "|;,"
_RARER_SEPARATORS = "\t\n/+&@#:>\u3001\uff0c\uff1b "
"""Names hold these too, so they count only where the pieces between them recur."""
_IN_ADDRESSES = "/:#>@"
_JOINERS = "_-/:>"
"""Most names hold these, so they count only between whole names."""
_MATCH = f"If it separates tags, match them with --tag-pattern; if not, pass {declaration('tags')}"
FRACTIONS = (
    ", which is not a whole number. Threshold it to 0/1. To bin a regression target, pass "
    f"{declaration('numbers')}; for codes such as 401.9, {declaration('classes')}"
)


def lists_among_columns(name: str) -> LabelError:
    return LabelError(
        f"column {shorten(name)} holds collections. Pass that column alone as the labels. If "
        f"every column lists tags, pass {declaration('tags')}"
    )


def require_one_length(lengths: NDArray[Any], present: NDArray[np.bool_], hint: str = "") -> None:
    rows = np.flatnonzero(present)
    for row in rows[lengths[rows] != lengths[rows[:1]]][:1].tolist():
        raise LabelError(
            "",
            row,
            f" has {lengths[row]} values, but the first has {lengths[rows[0]]}. Rows with a value "
            f"for each label must be equally long{hint}",
        )


def question_lists(reading: str, are_ids: bool) -> None:
    hints = [
        f"If each place is a label, pass {declaration('vector')}",
        f"If they are ids, pass {declaration('tags')}, or make each row a set",
    ]
    warn(". ".join([reading, *(hints if are_ids else reversed(hints))]))


def question_binary(name: str, values: Sequence[Value], has_gaps: bool) -> None:
    if not is_one_pair(values):
        words = dict.fromkeys(value for value in values if value is not None)
        meanings = [f"{word} as {int(is_true(word))}" for word in words]
        warn(
            f"label column {shorten(name)} mixes ways to say yes and no, and is read with "
            f"{first_few(meanings, 8)}. If those are classes, pass {declaration('classes')}"
        )
    elif has_gaps and -1 in values:
        warn(
            f"label column {shorten(name)} has both -1 and missing cells, and -1 is read as "
            f"negative. If it is a class, such as uncertain, pass {declaration('classes')}"
        )


def question_decimal_commas(name: str, texts: Sequence[str]) -> None:
    """For a column such as ``0``, ``1`` and ``1,0``. No list of ids would be ``0,0``."""
    if not any(re.search("^0,0|,0.", text) for text in texts):
        warn(
            f"label column {shorten(name)} holds {shorten(texts[0])}, which is read as a number "
            f"with a decimal comma. If those are the ids of labels, pass {_option(',')}"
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
    separator = _separator_in(texts)
    if texts and separator is None:
        separator, _ = _joining(list(map(text_of, known)), _JOINERS)
    if separator is not None:
        example = next(text for text in map(text_of, known) if separator in text)
        doubt = (
            f"label column {shorten(name)} holds {shorten(example)}. If those are tags, pass "
            f"{'' if is_alone else 'that column alone, with '}{_option(separator)}"
        )
        if is_strict and is_alone and separator in _SEPARATORS:
            raise LabelError(f"{doubt}; if it is one class, {declaration('classes')}")
        warn(f"{doubt}. Each text is now read as one class; {declaration('classes')} says so")
    digits = [cell.strip() for cell in known if isinstance(cell, str) and cell.strip().isdecimal()]
    twins = _twins(digits, lambda text: text.lstrip("0"))
    if twins:
        warn(
            f"in label column {shorten(name)}, these are read as one class: {twins}. To keep them "
            f"apart, pass {declaration('classes')}"
        )
    if list(texts) == ["None"]:
        _warn_of_missing_word("None", "class")
    are_bits = all(isinstance(c, str) and re.fullmatch("[01]{2,}", c) for c in known)
    if are_bits and len(set(map(len, known))) == 1:
        warn(
            f"label column {shorten(name)} holds {shorten(known[0])}, which is read as one class. "
            f"If each digit is a label, pass {declaration('vector')}"
        )


def question_columns(columns: Sequence[Column], n_rows: int, reading: Reading) -> bool:
    """Whether columns of classes look like slots, or like marks such as x. Those have gaps."""
    slots = [column for column in columns if column.classes]
    names = sorted({name for column in slots for name in column.classes})
    is_shared = len(names) < sum(len(column.classes) for column in slots)
    run_out = len({len(column.gaps) for column in slots}) > 1 and all(
        np.isin(left.gaps, right.gaps).all() for left, right in pairwise(slots)
    )
    hint = ""
    if run_out or (is_shared and any(name[0].isalpha() for name in names)):
        # Class columns that share their values would also agree in some row.
        tags = [np.searchsorted(names, column.classes)[column.codes] for column in slots]
        rows = np.concatenate([column.rows for column in slots])
        if len(Labels.from_pairs(rows, np.concatenate(tags), n_rows, names).indices) == len(rows):
            hint = f". If each cell holds one label's name or nothing, pass {declaration('slots')}"
    are_marks = len(set(map(str.casefold, names))) == 1
    hint = positive_hint(names) if are_marks else hint
    if hint and reading.missing == "error":
        require_no_gaps(columns, hint)
    if hint and is_shared:
        shown = first_few([shorten(column.name) for column in slots])
        warn(f"columns {shown} share their values, but each is read as its own classes{hint}")
    return bool(hint) and is_shared


def positive_hint(classes: Iterable[str]) -> str:
    """For columns with one or two words in all, such as Checked and Unchecked."""
    words = {word.casefold(): word for word in classes}
    if not 0 < len(words) <= 2 or any(map(str.isdecimal, words)):
        return ""
    options = " or ".join(f"--positive {word!r}" for word in words.values())
    return f". If each column is one label, name what means yes: {options} (positive= in load)"


def announce_classes(labels: Labels, n_columns: int) -> None:
    """No header declares a table's classes, so they may as well be counts or an item's tags."""
    in_order = dict.fromkeys(labels.indices.tolist())
    found = []
    for column in labels.multiclass[:3]:
        value_of = {label: value for value, label in labels.classes_of(column).items()}
        found.append(f"{column} ({first_few([value_of[n] for n in in_order if n in value_of])})")
    message = (
        "read as multi-class, with a label for each value: "
        f"{first_few([*found, *labels.multiclass[3:]], 3)}"
    )
    ids = [c for c in labels.multiclass[:3] if len(labels.classes_of(c)) == labels.n_rows]
    if ids and n_columns > 1:
        message += f". {ids[0]} differs in every row. If it is an id, leave it out of the labels"
    if labels.hides_counts:
        message += ". If the values are counts, pass --counts (counts=True)"
    if n_columns == len(labels.multiclass) > 1:
        message += positive_hint(name.rpartition("=")[2] for name in labels.names)
    if n_columns == len(labels.multiclass):
        message += f". If they are classes, {declaration('classes')} says so"
    if n_columns == len(labels.multiclass) == 1:
        message += ". If an item has a row for each of its labels, name its id with --groups"
    warn(message)


def question_slots(names: Sequence[str]) -> None:
    twins = _twins(names, lambda name: re.sub(r"^(\d+)\.0$", r"\1", name))
    if twins:
        warn(
            f"these are separate labels: {twins}. pandas adds .0 in a column with gaps. If they "
            r"are the same, read the columns with --tag-pattern '^\d+' instead"
        )


def question_fillers(slots: CodedRows) -> None:
    """A word such as NA is a name, but one that a row repeats more likely fills unused slots."""
    for code, cell in enumerate(slots.cells):
        if not isinstance(cell, str) or not could_be_a_name(cell):
            continue
        rows = np.repeat(np.arange(len(slots.lengths)), slots.lengths)[slots.flat() == code]
        if (np.diff(rows) == 0).any():
            warn(
                f"{shorten(cell)} fills several slots of a row, and is read as a label. If it "
                'marks an unused slot, leave those cells empty, as na = "" does in R'
            )


def question_tags(names: Sequence[str], separator: str | None, most_in_a_row: int) -> None:
    opened = [name for name in names if _depth(name) > 0]
    if separator and opened and any(_depth(name) < 0 for name in names):
        between = re.escape(separator)
        pattern = rf"(?:^|{between})((?:\(.*?\)|\[.*?\]|(?!{between}).)+)"
        warn(
            f"the separator cuts through brackets, as in the tag {shorten(opened[0])}. To keep "
            f"them whole, pass --tag-pattern '{pattern}' (tag_pattern= in load)"
        )
    twins = _twins(names, _loosely)
    if twins:
        warn(
            f"these tags look alike, but are separate labels: {twins}. If only a part of each is "
            f"the name, match it with --tag-pattern. If they differ, pass {declaration('tags')}"
        )
    other = _separator_in(names) if most_in_a_row == 1 else None
    if other and separator:
        warn(
            f"no cell holds the separator {separator!r}, but some hold {other!r}. If that is "
            f"meant, pass {_option(other)}; if each cell is one tag, {declaration('tags')}"
        )
    elif other:
        warn(f"no row lists more than one tag, but some tags hold {other!r}. {_MATCH}")
    else:
        joiner, tag = _joining(names, _SEPARATORS)
        if joiner:
            warn(
                f"{shorten(tag)} is read as one tag, though {joiner!r} joins other tags in it. "
                f"{_MATCH}"
            )
    question_missing_words(names, "tag")
    if "None" in names:
        _warn_of_missing_word("None", "tag")


def question_missing_words(names: Iterable[Any], kind: str) -> None:
    words = [name for name in names if is_missing(name)]
    if words:
        _warn_of_missing_word(words[0], kind)


def _warn_of_missing_word(word: str, kind: str) -> None:
    form: LabelFormat = "tags" if kind == "tag" else "classes"
    warn(
        f"{shorten(word)} is read as a {kind}, like the names beside it. If it stands for a "
        f"missing value, replace it. If not, pass {declaration(form)}"
    )


def _depth(text: str) -> int:
    """How many brackets it leaves open."""
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def _twins(texts: Iterable[str], key: Callable[[str], str]) -> str:
    """The first few pairs of different texts that have one key."""
    firsts: dict[str, str] = {}
    pairs = ((firsts.setdefault(key(text), text), text) for text in texts)
    return first_few([f"{shorten(a)} and {shorten(b)}" for a, b in pairs if a != b], 3)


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
    """Whether half the texts of several pieces have only numbers, or pieces that others have.

    Where their lengths differ, it is enough that most pieces recur.
    """
    pieces = [{piece.strip() for piece in text.split(separator)} - {""} for text in texts]
    uses = Counter(piece for some in pieces for piece in some)
    several = [some for some in pieces if len(some) > 1]
    # Tags take any place. The pieces of an address or an id, such as GO:0005515, keep theirs.
    firsts, lasts = ({text.split(separator)[end].strip() for text in texts} for end in (0, -1))
    moving = (p for p in firsts & lasts if uses[p] > 1 and not p.isdecimal())
    if separator in _IN_ADDRESSES and not any(moving):
        return False
    combined = sum(all(uses[p] > 1 or p.isdecimal() for p in some) for some in several)
    recur = [uses[piece] > 1 for some in several for piece in some]
    lengths_differ = len(set(map(len, several))) > 1
    return 2 * combined >= len(several) > 0 or (lengths_differ and 2 * sum(recur) > len(recur))


def _option(separator: str) -> str:
    return f"--tag-separator {separator!r} (tag_separator= in Python)"


def _loosely(tag: str) -> str:
    """Without letter case, leftover quotes or brackets, a score as in cat:0.9, or the .0 of 3.0."""
    bare = normalize("NFKC", tag).casefold().rstrip(".").strip("\"'<>[]")
    return re.sub(r"[:=]\s*\d*\.\d+$|^(\d+)\.0$", r"\1", bare)
