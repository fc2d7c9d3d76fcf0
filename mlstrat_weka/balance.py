"""Further columns to balance, as a label for each of their categories or ranges."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError
from mlstrat_weka.groups import per_row
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.missing import is_missing, is_null

MOST_BINS = 10


def as_balance(balance: Any, n_rows: int) -> Labels:
    """From a frame, a dictionary of columns, a matrix or one column.

    The result's ``multiclass`` says how each column was read, such as ``age (10 ranges)``.
    """
    columns = [_column(str(name), column, n_rows) for name, column in _named_columns(balance)]
    if not columns:
        raise InputError("balance has no columns")
    readings = tuple(reading for column in columns for reading in column.multiclass)
    return replace(reduce(Labels.beside, columns), multiclass=readings)


def _named_columns(balance: Any) -> list[tuple[Any, Any]]:
    if isinstance(balance, Mapping) or (hasattr(balance, "iloc") and balance.ndim == 2):
        return list(balance.items())
    if names := getattr(balance, "column_names", None) or getattr(balance, "columns", None):
        return [(name, balance[name]) for name in names]
    if isinstance(balance, str) or (
        isinstance(balance, list) and len(balance) < 2 and np.ndim(balance) < 2
    ):
        raise InputError(f"balance takes the columns themselves, not names such as {balance!r}")
    if not hasattr(balance, "iloc") and (matrix := np.asarray(balance, object)).ndim == 2:
        return [(f"balance {number}", column) for number, column in enumerate(matrix.T)]
    return [(getattr(balance, "name", None) or "balance", balance)]


def _column(name: str, column: Any, n_rows: int) -> Labels:
    values = per_row(f"the balance column {name!r}", column, n_rows)
    number_of = {value: _number(value) for value in set(values)}
    words = [value for value, number in number_of.items() if number is None]
    is_category = str(getattr(column, "dtype", "")).lower().startswith("categor")
    if words or is_category:
        if not is_category and len(number_of) - len(words) > max(MOST_BINS, len(words)):
            warnings.warn(
                f"the balance column {name!r} is read as {len(number_of)} categories and not as "
                f"numbers, because it holds {first_few(sorted(map(repr, words)), 3)}",
                stacklevel=2,
            )
        texts = ["(missing)" if is_null(value) else str(value).strip() for value in values]
        distinct, codes = np.unique(np.array(texts, object), return_inverse=True)
        classes, kind = distinct.tolist(), "values"
    else:
        codes, classes, kind = _ranges(np.array([number_of[value] for value in values], float))
    names = [f"{name}={value}" for value in classes]
    indptr = np.arange(n_rows + 1, dtype=np.int64)
    return Labels(indptr, codes.astype(np.int32), names, (f"{name} ({len(names)} {kind})",))


def _number(value: Any) -> float | None:
    """NaN for a missing value, and None for a word."""
    if is_missing(value):
        return np.nan
    if isinstance(value, date):
        return value.toordinal()
    try:
        # Spreadsheets in much of the world save 20.5 as 20,5.
        return float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError):
        return None


def _ranges(numbers: NDArray[np.float64]) -> tuple[NDArray[np.intp], list[str], str]:
    """Each row's class and the classes' names. Few distinct numbers are each a class."""
    is_known = ~np.isnan(numbers)
    known = np.sort(numbers[is_known])
    tops, kind = np.unique(known), "values"
    if len(tops) > MOST_BINS:
        places = np.arange(1, MOST_BINS + 1) * (len(known) - 1) // MOST_BINS
        tops, kind = np.unique(known[places]), "ranges"
    bottoms = known[np.append(0, known.searchsorted(tops, "right"))[:-1]]
    names = [
        f"{top:g}" if bottom == top else f"{bottom:g} to {top:g}"
        for bottom, top in zip(bottoms, tops, strict=True)
    ]
    # NaN sorts after every number, so it gets the class after the last.
    return tops.searchsorted(numbers), names + ["(missing)"] * (not is_known.all()), kind
