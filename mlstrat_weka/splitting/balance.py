"""Further columns to balance, as a label for each of their categories or ranges."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.forms.ranges import ranges_of
from mlstrat_weka.labels.missing import is_null
from mlstrat_weka.splitting.keys import values_per_row


def as_balance(columns: Sequence[tuple[Any, Any]], n_rows: int) -> Labels | None:
    """The result's ``multiclass`` says how each column was read, such as ``age (10 ranges)``."""
    if not columns:
        return None
    read = [_column(str(name), cells, n_rows) for name, cells in columns]
    readings = tuple(reading for column in read for reading in column.multiclass)
    return replace(reduce(Labels.beside, read), multiclass=readings)


def balance_given(balance: Any) -> list[tuple[Any, Any]]:
    """The names and cells in a frame, a dictionary of columns, a matrix or one column."""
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
    values = values_per_row(f"the balance column {name!r}", column, n_rows)
    is_category = str(getattr(column, "dtype", "")).lower().startswith("categor")
    ranges = None if is_category else ranges_of(f"the balance column {name!r}", values)
    if ranges is None:
        texts = ["(missing)" if is_null(value) else str(value).strip() for value in values]
        distinct, codes = np.unique(np.array(texts, object), return_inverse=True)
        ranges = codes, distinct.tolist(), "values"
    codes, classes, kind = ranges
    names = [f"{name}={value}" for value in classes]
    indptr = np.arange(n_rows + 1, dtype=np.int64)
    return Labels(indptr, codes.astype(np.int32), names, (f"{name} ({len(names)} {kind})",))
