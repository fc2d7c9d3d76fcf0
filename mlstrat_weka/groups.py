"""Groups of rows that must stay together, as a number per row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError


def as_groups(groups: Any, n_rows: int, n_parts: int) -> NDArray[np.int64]:
    """Number the groups by first appearance, so that their names do not change the split."""
    values = groups if isinstance(groups, list) else np.asarray(groups)
    if isinstance(values, np.ndarray):
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            raise InputError(f"groups must hold one value per row, not the shape {values.shape}")
        values = values.tolist()
    if len(values) != n_rows:
        raise InputError(f"groups has {len(values)} values, but there are {n_rows} rows")
    seen: dict[Any, int] = {}
    try:
        ids = np.array([seen.setdefault(value, len(seen)) for value in values], np.int64)
    except TypeError as error:
        raise InputError(f"groups must hold one name or number per row: {error}") from None
    for value, number in seen.items():
        # NaN and pandas' NA are the values that do not equal themselves.
        if value is None or not isinstance(same := value == value, bool | np.bool_) or not same:
            raise InputError(f"the group of row {(ids == number).argmax()} (from 0) is missing")
    if len(seen) < n_parts:
        raise InputError(f"cannot make {n_parts} parts from {len(seen)} groups")
    return ids
