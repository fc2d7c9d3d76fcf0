"""Picks a form for labels that nobody declared. The form's own reader then reads them.

This grows no further. A new form is declared, and a doubt names the declaration.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.labels import doubts
from mlstrat_weka.labels.forms import list_text
from mlstrat_weka.labels.forms.column import Cells
from mlstrat_weka.labels.forms.lists import Kind
from mlstrat_weka.labels.forms.rows import CodedRows
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.labels.reading import LabelError, Reading, declaration
from mlstrat_weka.labels.values import Numeral, Value, as_decimals, is_binary, text_of, value_of

_SAMPLE_CELLS = 1000


def values_of(name: str, cells: Sequence[Any], reading: Reading, is_alone: bool) -> list[Value]:
    """What a column's distinct cells stand for, with None for a missing one."""
    values = [value_of(cell) for cell in cells]
    texts = [value for value in values if isinstance(value, str) and not is_missing(value)]
    numbers = as_decimals(values) if texts else values
    if numbers is not values:
        if is_alone and len(texts) < len(values):
            doubts.question_decimal_commas(name, texts)
        values = numbers
        texts = []
    known = [None if isinstance(v, str) and is_missing(v) else v for v in values]
    if reading.counts or is_binary(known):
        return known
    doubts.question_classes(name, cells, texts, reading.is_strict, is_alone)
    if texts and reading.has_nulls:
        doubts.question_missing_words([v for v in values if v is not None], "class")
        return values
    return known


def form_of_values(cells: Cells, counts: bool) -> str:
    if is_binary(cells.values) and not (counts and -1 in cells.values):
        return "binary"
    if counts:
        return "counts"
    fractions = [value for value in cells.values if isinstance(value, float)]
    if fractions:
        raise cells.error(cells.values.index(min(fractions)), doubts.FRACTIONS)
    return "classes"


def sample_for_lists(cells: Iterator[Any]) -> tuple[list[Any], bool]:
    """The first cells, and whether the texts are lists, not classes such as ``[none]``."""
    start = []
    texts = []
    n_known = 0
    for cell in cells:
        start.append(cell)
        if not isinstance(cell, str | bytes):
            if cell is not None and not isinstance(cell, float):
                n_known += 1
        elif not is_missing(cell):
            texts.append(text_of(cell))
            n_known += 1
        if n_known == _SAMPLE_CELLS:
            break
    if any(map(list_text.is_interval, texts)):
        return start, False
    if any(list_text.literal_items(text) is not None for text in texts):
        return start, True
    are_bracketed = all(list_text.bare_items(text, None) is not None for text in texts)
    return start, are_bracketed and any(re.search(r"[,;| ]", text) for text in texts)


def form_of_lists(
    name: str, rows: CodedRows, kinds: NDArray[np.uint8], reading: Reading, is_column: bool
) -> str:
    """Whether lists name labels, as ``[2, 11]``, or have a value for each, as ``[0, 1, 1]``."""
    if (kinds == Kind.SET).any():
        return "tags"
    present = kinds != Kind.MISSING
    if _are_vectors(rows, present, reading, is_column):
        is_dense = reading.counts and rows.negatives().max() < 2
        if is_dense and not is_binary(map(value_of, rows.cells)) and _ascend(rows):
            doubts.question_lists("each row's list is read as counts", are_ids=False)
        return "vector"
    # Codes such as 401.9 come in texts of different lengths, and are not all probabilities.
    numerals = [float(cell) for cell in rows.cells if isinstance(cell, Numeral)]
    are_codes = len(np.unique(rows.lengths[present])) > 1 and max(numerals, default=0) > 1
    for cell in rows.cells:
        if isinstance(cell, Numeral):
            is_name = are_codes
        else:
            is_name = isinstance(cell, str | bytes)
        if not is_name and isinstance(value_of(cell), float):
            raise LabelError(
                f"column {shorten(name)} lists values that are not whole numbers, such as {cell}. "
                f"Threshold them to 0/1. If they are codes, pass {declaration('tags')}"
            )
    return "tags"


def _are_vectors(
    rows: CodedRows, present: NDArray[np.bool_], reading: Reading, is_column: bool
) -> bool:
    """Judge by the rows that are present. Vectors of which some are cut short are refused."""
    values = {value_of(cell) for cell in rows.cells if not is_missing(cell)}
    if not values:
        return False
    lengths = rows.lengths[present]
    if lengths.min() < lengths.max():
        _refuse_cut_vectors(rows, present, values, reading)
        return False
    is_joined = reading.tag_separator is not None
    is_one_word = len(values) == 1 and all(isinstance(value, str) for value in values)
    if lengths[0] == 1 and (is_joined or (is_column and is_one_word)):
        return False
    if all(is_binary([value]) for value in values):
        is_in_doubt = is_column and _may_be_two_ids(rows, present)
        return not is_in_doubt or lengths[0] > 1
    numbers = [value for value in values if isinstance(value, int | float)]
    if len(numbers) < len(values):
        return not is_joined and not reading.counts and rows.repeat_a_value()
    if any(isinstance(number, float) for number in numbers):
        # Probabilities are refused as vectors, but a text such as "401.9" may well be a name.
        return not (is_column or is_joined) or all(0 <= number <= 1 for number in numbers)
    if is_joined:
        are_sparse = _are_mostly_negative(rows, present)
        if not are_sparse and (reading.counts or rows.repeat_a_value()):
            fact = f"every cell has {lengths[0]} numbers, which are read as the ids of labels"
            doubts.question_lists(fact, are_ids=True)
        return are_sparse
    return reading.counts or rows.repeat_a_value() or not _are_ids(rows, present, is_column)


def _may_be_two_ids(rows: CodedRows, present: NDArray[np.bool_]) -> bool:
    """Rows that are all ``[0]`` or ``[1]``, or all ``[0, 1]``, have both readings."""
    cells = [cell for cell in rows.cells if not is_missing(cell)]
    if not all(type(cell) in (int, str) and str(cell) in ("0", "1") for cell in cells):
        return False
    if rows.repeat_a_value() or not _ascend(rows):
        return False
    is_one = rows.lengths[present][0] == 1
    if is_one:
        fact = "every row is [0] or [1], which is read as the id of its label"
    else:
        fact = "every row is [0, 1], which is read as two labels' values"
    doubts.question_lists(fact, are_ids=is_one)
    return True


def _are_ids(rows: CodedRows, present: NDArray[np.bool_], is_column: bool) -> bool:
    """For equally many whole numbers in each row, none of them twice."""
    matrix = _ranks(rows)[present.repeat(rows.lengths)].reshape(present.sum(), -1)
    n_values = len(np.unique(matrix))
    # Where each place has values of its own, both readings balance the same counts.
    places_overlap = n_values < sum(len(np.unique(column)) for column in matrix.T)
    ascend = bool((np.diff(matrix) > 0).all())
    if not places_overlap or (ascend and is_column):
        return is_column
    if n_values == matrix.shape[1]:
        return False  # Every row has every number, as in a ranking.
    are_ids = is_column or ascend
    meaning = "the ids of its labels" if are_ids else "columns of classes"
    fact = f"every row has {matrix.shape[1]} different numbers, which are read as {meaning}"
    doubts.question_lists(fact, are_ids)
    return are_ids


def _refuse_cut_vectors(
    rows: CodedRows, present: NDArray[np.bool_], values: set[Value], reading: Reading
) -> None:
    lengths = rows.lengths[present]
    are_mostly_full = 2 * (lengths == lengths.max()).sum() > len(lengths)
    if is_binary(values):
        # Two labels may be named 0 and 1 too. Then no row has one twice, unless as a count, and
        # they come in order, or with a separator that some cell does without.
        is_tag_text = reading.tag_separator is not None and (lengths == 1).any()
        are_tags = not rows.repeat_a_value() and (is_tag_text or _ascend(rows))
        is_cut = not are_tags and (are_mostly_full or not reading.counts)
    else:
        is_cut = are_mostly_full and _are_mostly_negative(rows, present)
    if is_cut:
        hint = f". If they list ids, pass {declaration('tags')}"
        doubts.require_one_length(rows.lengths, present, hint)


def _are_mostly_negative(rows: CodedRows, present: NDArray[np.bool_]) -> bool:
    """Whether most rows have 0 more than once."""
    return bool(2 * (rows.negatives() > 1).sum() > present.sum())


def _ascend(rows: CodedRows) -> bool:
    entry_rows = np.repeat(np.arange(len(rows.lengths)), rows.lengths)
    return bool((np.diff(_ranks(rows)) > 0)[np.diff(entry_rows) == 0].all())


def _ranks(rows: CodedRows) -> NDArray[np.float64]:
    """Every value's place among the whole numbers, row after row, or NaN if it is none of them."""
    values = [value_of(cell) for cell in rows.cells]
    ordered = sorted({value for value in values if isinstance(value, int)})
    rank_of: dict[Value, int] = {value: rank for rank, value in enumerate(ordered)}
    return np.array([rank_of.get(value, np.nan) for value in values], float)[rows.flat()]
