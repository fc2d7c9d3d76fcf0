"""A key for each row, which is the same exactly where two rows' features are equal.

Splits store digests of these keys, so their bytes never change.
"""

import marshal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import compress, groupby, islice, pairwise, repeat
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels.missing import is_missing, is_null

BLOCK_ROWS = 256
_BLOCK_CELLS = 2**17
_EXACT = 2.0**53
_BY_VALUE = 2
"""Later versions of ``marshal`` also record which objects are shared."""
_LIST, _FLOAT, _NONE = b"[", b"g", b"N"
"""What ``marshal`` writes before a list's length and items, before a float, and for None."""


def in_blocks(keys: Iterable[bytes]) -> Iterator[list[bytes]]:
    keys = iter(keys)
    while block := list(islice(keys, BLOCK_ROWS)):
        yield block


def key_of_values(cells: Iterable[Any]) -> bytes:
    """For cells that have types, where the text ``"1"`` is no number."""
    return marshal.dumps(list(map(_of_value, cells)), _BY_VALUE)


def keys_of_columns(
    numbers: NDArray[np.float64], others: Mapping[int, Sequence[bytes]]
) -> list[bytes]:
    """What ``key_of_values`` gives for each row, without an object for each number.

    ``others`` has some columns by their position, from ``encoded_texts`` or ``encoded_values``.
    The rest are those of ``numbers``, in order, for which ``are_exact`` must hold.
    """
    n_rows, width = len(numbers), numbers.shape[1] + len(others)
    pieces: list[Iterable[bytes]] = [repeat(_LIST + width.to_bytes(4, "little"), n_rows)]
    start = 0
    for is_other, run in groupby(range(width), others.__contains__):
        if is_other:
            pieces += [others[position] for position in run]
        else:
            end = start + len(list(run))
            pieces.append(_encoded_numbers(numbers[:, start:end]))
            start = end
    return list(map(b"".join, zip(*pieces, strict=True)))


def keys_of_arrays(n_rows: int, columns: Sequence[Any]) -> list[bytes]:
    """The same for columns whose cells have types. Each is a NumPy array or a list."""
    numeric = [position for position, column in enumerate(columns) if _has_numbers(column)]
    numbers = np.empty((n_rows, len(numeric)))
    for place, position in enumerate(numeric):
        numbers[:, place] = columns[position]
    is_exact = are_exact(numbers)
    others = {}
    for position in set(range(len(columns))).difference(compress(numeric, is_exact)):
        cells = columns[position]
        if isinstance(cells, np.ndarray):
            cells = cells.tolist()
        others[position] = encoded_values(cells)
    return keys_of_columns(numbers.compress(is_exact, axis=1), others)


def rows_in_a_block(width: int) -> int:
    """Enough that a call for each column is worth its cost."""
    return max(BLOCK_ROWS, _BLOCK_CELLS // max(width, 8))


def _has_numbers(column: Any) -> bool:
    return isinstance(column, np.ndarray) and column.ndim == 1 and np.can_cast(column.dtype, float)


def are_exact(numbers: NDArray[np.float64]) -> NDArray[np.bool_]:
    """For each column, whether it has no number so large that a float may have rounded it."""
    is_large = np.abs(numbers) >= _EXACT
    if not is_large.any():
        return np.ones(numbers.shape[1], bool)
    return np.asarray(~is_large.any(axis=0))


def encoded_texts(cells: Sequence[str]) -> list[bytes]:
    """For a column of a text table, where ``1.0`` and ``1`` are one number."""
    encoded = {cell: marshal.dumps(_of_text(cell), _BY_VALUE) for cell in set(cells)}
    return list(map(encoded.__getitem__, cells))


def encoded_values(cells: Iterable[Any]) -> list[bytes]:
    """For a column whose cells have types."""
    return list(map(marshal.dumps, map(_of_value, cells), repeat(_BY_VALUE)))


def _encoded_numbers(numbers: NDArray[np.float64]) -> list[bytes]:
    """The cells of each row, one after another."""
    cells = np.empty(numbers.shape, [("kind", "u1"), ("value", "<f8")])
    cells["kind"] = ord(_FLOAT)
    cells["value"] = numbers + 0.0  # Adding makes 0 of -0.
    is_gap = np.isnan(numbers)
    if not is_gap.any():
        rows: list[bytes] = cells.view(f"V{cells.itemsize * numbers.shape[1]}")[:, 0].tolist()
        return rows
    cells["kind"][is_gap] = ord(_NONE)
    is_written = np.ones((*numbers.shape, cells.itemsize), bool)
    is_written[is_gap, 1:] = False
    content = cells.view(np.uint8).ravel()[is_written.ravel()].tobytes()
    lengths = cells.itemsize * numbers.shape[1] - (cells.itemsize - 1) * is_gap.sum(axis=1)
    return [content[start:end] for start, end in pairwise([0, *lengths.cumsum().tolist()])]


def keys_of_matrix(matrix: Any) -> list[bytes]:
    """For the rows of a SciPy sparse matrix."""
    if matrix.dtype.kind == "f":
        matrix = matrix.astype(float)
    cells = matrix.tocsr(copy=True)
    cells.sum_duplicates()
    n_rows = cells.shape[0]
    rows = np.arange(n_rows).repeat(np.diff(cells.indptr))
    return keys_of_entries(n_rows, rows, cells.indices, cells.data)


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


def _of_text(cell: str) -> Any:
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


def _of_value(cell: Any) -> Any:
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
