"""A key for each row, which is the same exactly where two rows' features are equal."""

import marshal
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import islice, pairwise
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels.missing import is_missing, is_null

BLOCK_ROWS = 256
_EXACT = 2.0**53
_BY_VALUE = 2
"""Later versions of ``marshal`` also record which objects are shared."""


def in_blocks(keys: Iterable[bytes]) -> Iterator[list[bytes]]:
    keys = iter(keys)
    while block := list(islice(keys, BLOCK_ROWS)):
        yield block


def key_of_texts(cells: Iterable[str]) -> bytes:
    """For a text table, where ``1.0`` and ``1`` are one number."""
    return marshal.dumps(list(map(_of_text, cells)), _BY_VALUE)


def key_of_values(cells: Iterable[Any]) -> bytes:
    """For cells that have types, where the text ``"1"`` is no number."""
    return marshal.dumps(list(map(_of_value, cells)), _BY_VALUE)


def keys_of_entries(
    n_rows: int, rows: NDArray[Any], columns: NDArray[Any], values: NDArray[Any]
) -> list[bytes]:
    """For numbers, row after row and by ascending column. A stored 0 is like none."""
    kept = values != 0
    entries = np.empty(kept.sum(), [("column", "<i4"), ("value", values.dtype.newbyteorder("<"))])
    entries["column"], entries["value"] = columns[kept], values[kept]
    if values.dtype.kind == "f":
        entries["value"][np.isnan(entries["value"])] = np.nan  # NaN has many spellings in bits.
    bounds = rows[kept].searchsorted(np.arange(n_rows + 1)) * entries.itemsize
    content = entries.tobytes()
    return [content[start:end] for start, end in pairwise(bounds.tolist())]


def _of_text(cell: str) -> object:
    try:
        number = float(cell)
    except ValueError:
        return None if is_missing(cell) else cell.strip()
    if "_" in cell:  # Python alone reads 1_2 as twelve.
        return cell.strip()
    if -_EXACT < number < _EXACT:
        return number + 0.0  # Adding makes 0 of -0.
    is_whole = cell.strip().lstrip("+-").isdecimal()
    return _of_value(Decimal(cell) if is_whole else number) if number == number else None


def _of_value(cell: Any) -> object:
    kind = type(cell)
    if kind is str:
        return cell
    if kind in (float, int, bool) and -_EXACT < cell < _EXACT:
        return cell + 0.0
    if isinstance(cell, np.ndarray | np.generic) and cell.dtype.kind in "biufOSU":
        return _of_value(cell.tolist())
    if isinstance(cell, list | tuple):
        return list(map(_of_value, cell))
    if isinstance(cell, Mapping):
        return tuple((str(key), _of_value(cell[key])) for key in sorted(cell, key=str))
    if isinstance(cell, set | frozenset):
        return sorted(key_of_values([item]) for item in cell)
    if is_null(cell):
        return None
    if isinstance(cell, int | float | Decimal) and -inf < cell < inf:
        is_float = -_EXACT < cell < _EXACT and cell == float(cell)
        return float(cell) + 0.0 if is_float else cell.as_integer_ratio()
    return repr(cell).encode()
