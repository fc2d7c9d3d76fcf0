"""What an interpreted kernel gets in place of arrays: views that hold Python's own numbers.

NumPy's scalars are several times slower, and they overflow and round by their own narrow types, by
rules that differ between its versions. A view has only ``len`` and ``[]``, with one index at a
time, and a record's fields are attributes.
"""

import ctypes
from functools import cache
from typing import Any

import numpy as np


@cache
def _ctype(dtype: np.dtype[Any]) -> Any:
    """Records must be aligned. NumPy would pack them, in a way that Python 3.14 warns of."""
    if not dtype.names:
        return np.ctypeslib.as_ctypes_type(dtype)
    assert dtype.isalignedstruct
    fields = [(name, _ctype(dtype[name])) for name in dtype.names]
    return type("Record", (ctypes.Structure,), {"_fields_": fields})


def viewed(value: Any) -> Any:
    """For a number, an array or a named tuple of them. A view shares its array's memory."""
    if isinstance(value, tuple):
        return type(value)(*map(viewed, value))
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        return value
    if value.ndim == 1 and not value.dtype.names:
        return value.data
    kind: Any = _ctype(value.dtype)
    for length in reversed(value.shape):
        kind *= length
    return kind.from_buffer(value)


def largest_size(value: Any) -> int:
    """The elements in the largest array among nested tuples."""
    if isinstance(value, tuple):
        return max(map(largest_size, value))
    return int(np.size(value))
