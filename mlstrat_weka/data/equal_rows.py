"""Finds the equal rows of columns in memory, by the rules of ``row_keys``, with no key for each."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from mlstrat_weka.data.row_keys import encoded_values

_Codes = NDArray[np.int64]
_SMALL = 2**15


def equal_rows(n_rows: int, columns: Iterable[Any]) -> _Codes:
    """Equal rows get one number, from 0 in order of first appearance.

    A column is a pandas series, a NumPy array, or a list of texts. Each splits the sets of rows
    that are equal so far. A row that is alone in its set is settled, and is not looked at again.
    """
    unsettled = np.arange(n_rows, dtype=np.int64)
    sets, n_sets = np.zeros(n_rows, np.int64), 1
    for column in columns:
        # Numbering the sets anew takes a while, so it waits until their numbers grow long.
        if n_sets * n_rows >= 2**62:
            unsettled, sets, n_sets = _with_company(unsettled, sets)
        if not len(unsettled):
            break
        if isinstance(column, pd.Series) and _has_numbers(column):
            column = column.to_numpy()
        if len(unsettled) < n_rows:
            column = column.take(unsettled)
        codes, n_codes = _codes(column)
        sets *= n_codes
        sets += codes
        n_sets *= n_codes
    return _numbered(n_rows, unsettled, sets, n_sets)


def _with_company(rows: _Codes, sets: _Codes) -> tuple[_Codes, _Codes, int]:
    """The rows that share their set, and those sets under numbers that are smaller again."""
    sets, distinct = pd.factorize(sets)
    has_company = np.bincount(sets)[sets] > 1
    return rows[has_company], sets[has_company].astype(np.int64), len(distinct)


def _numbered(n_rows: int, rows: _Codes, sets: _Codes, n_sets: int) -> _Codes:
    """Every row's number, where these rows are in these sets and all others are alone."""
    if n_sets > n_rows:
        sets, distinct = pd.factorize(sets)
        n_sets = len(distinct)
    first_of_set = np.full(n_sets, n_rows, np.int64)
    np.minimum.at(first_of_set, sets, rows)
    firsts = first_of_set[sets]
    is_first = np.ones(n_rows, bool)
    is_first[rows] = firsts == rows
    numbers: _Codes = is_first.cumsum(dtype=np.int64) - 1
    numbers[rows] = numbers[firsts]
    return numbers


def _codes(column: Any) -> tuple[NDArray[Any], int]:
    """Equal cells get one code. The second value is above every code, and near their number."""
    if isinstance(column, list | tuple):
        return _codes_of_objects(column)
    if _has_numbers(column):
        if column.dtype.kind == "f":
            column = np.ascontiguousarray(column, np.float64)
        else:
            column = np.ascontiguousarray(column, column.dtype.newbyteorder("="))
        if (found := _codes_of_small_whole_numbers(column)) is not None:
            return found
    elif not _has_exact_factorize(column.dtype):
        return _codes_of_objects(column.tolist())
    codes, distinct = pd.factorize(column)
    codes += 1  # A missing value has -1.
    return codes, len(distinct) + 1


def _has_numbers(column: Any) -> bool:
    return isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"


def _codes_of_small_whole_numbers(numbers: NDArray[Any]) -> tuple[NDArray[Any], int] | None:
    """Flags and counts are their own codes."""
    top = numbers.max()
    if not (numbers.min() >= 0 and top < min(len(numbers), _SMALL)):
        return None
    codes = numbers.astype(np.int16)
    if numbers.dtype.kind == "f" and (codes != numbers).any():
        return None
    return codes, int(top) + 1


def _has_exact_factorize(dtype: Any) -> bool:
    """Among Python's objects, pandas ends a text at a NUL, and cannot compare lists."""
    if isinstance(dtype, pd.StringDtype):
        return bool(dtype.storage != "python")
    return isinstance(dtype, pd.CategoricalDtype) or dtype.kind in "biuMm"


def _codes_of_objects(cells: Sequence[Any]) -> tuple[NDArray[Any], int]:
    texts = None
    if set(map(type, cells)) == {str}:
        with suppress(UnicodeEncodeError):  # Half of a character has no UTF-8.
            texts = pa.array(cells, pa.large_binary())
    if texts is None:
        texts = pa.array(encoded_values(cells), pa.large_binary())
    coded = texts.dictionary_encode()
    return coded.indices.to_numpy(), len(coded.dictionary)
