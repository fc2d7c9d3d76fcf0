"""Groups of rows that must stay together, as a number per row."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.missing import is_null
from mlstrat_weka.pickling import stably_named


@stably_named
class Groups(NamedTuple):
    ids: NDArray[np.int64]
    """Groups are numbered by first appearance, so that their names do not change the split."""
    names: list[Any]


def named_groups(groups: Any, n_rows: int, n_parts: int) -> Groups:
    seen: dict[Any, int] = {}
    values = per_row("groups", groups, n_rows)
    ids = np.array([seen.setdefault(value, len(seen)) for value in values], np.int64)
    for value, number in seen.items():
        if is_null(value):
            raise InputError(f"the group of row {(ids == number).argmax()} (from 0) is missing")
    if len(seen) < n_parts:
        raise InputError(f"cannot make {n_parts} parts from {len(seen)} groups")
    return Groups(ids, list(seen))


def as_groups(groups: Any, n_rows: int, n_parts: int) -> NDArray[np.int64]:
    return named_groups(groups, n_rows, n_parts).ids


def per_row(name: str, column: Any, n_rows: int) -> list[Any]:
    """The values of a list, an array or a column, taken by position."""
    values = column if isinstance(column, list) else np.asarray(column)
    if isinstance(values, np.ndarray):
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            raise InputError(f"{name} must hold one value per row, not the shape {values.shape}")
        values = values.tolist()
    if len(values) != n_rows:
        raise InputError(f"{name} has {len(values)} values, but there are {n_rows} rows")
    try:
        hash(tuple(values))
    except TypeError as error:
        raise InputError(f"{name} must hold one name or number per row: {error}") from None
    return list(values)
