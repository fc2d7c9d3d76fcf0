"""Rows of values, taken in one at a time and kept in memory that follows the positives."""

from array import array
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels.forms.column import Cells
from mlstrat_weka.labels.forms.lists import NESTED
from mlstrat_weka.labels.missing import is_null
from mlstrat_weka.labels.reading import LabelError
from mlstrat_weka.labels.values import is_binary, is_true, value_of

_BLOCK_ROWS, _BLOCK_VALUES = 2**11, 2**15


class _Codes(dict[Any, int]):
    """From a cell to its position in ``cells``. The first negative, such as 0 or no, gets 0."""

    def __init__(self) -> None:
        self.cells: list[Any] = [None]

    def __missing__(self, cell: Any) -> int:
        if cell is not None and is_null(cell):
            return self[None]  # Each NaN would be a key of its own.
        value = value_of(cell) if self.cells[0] is None else None
        if value is not None and is_binary([value]) and not is_true(value):
            self.cells[0], self[cell] = cell, 0
        else:
            self[cell] = len(self.cells)
            self.cells.append(cell)
        return self[cell]


class CodedRows:
    """Each value as a code, its position in ``cells``. Only codes that are not 0 are stored.

    The first cell is None if no value has that code. ``lengths`` counts each row's values.
    """

    def __init__(self, rows: Iterable[Collection[Any]]) -> None:
        coder = _Codes()
        # A piece for each block would leave the heap in holes that the process never gives back.
        lengths, places, codes = array("q"), bytearray(), bytearray()
        start = 0
        for block in _blocks(rows):
            try:
                dense = np.fromiter(map(coder.__getitem__, chain.from_iterable(block)), np.int32)
            except TypeError:
                raise _nesting_error(block, len(lengths)) from None
            kept = np.flatnonzero(dense != 0).astype(np.int64, copy=False)
            places += (kept + start).data
            codes += dense[kept].data
            lengths.fromlist(list(map(len, block)))
            start += len(dense)
        self.cells = coder.cells
        self.lengths = np.frombuffer(lengths, np.int64)
        self._places = np.frombuffer(places, np.int64)
        self._codes = np.frombuffer(codes, np.int32)

    @cached_property
    def _rows(self) -> NDArray[np.intp]:
        """The row of each stored code."""
        return self.lengths.cumsum().searchsorted(self._places, "right")

    def flat(self) -> NDArray[np.int32]:
        """Every value's code, row after row."""
        n_values = self.lengths.sum()
        if len(self._codes) == n_values:
            return self._codes.copy()
        codes = np.zeros(n_values, np.int32)
        codes[self._places] = self._codes
        return codes

    def negatives(self) -> NDArray[np.int64]:
        """How often each row has the value with the code 0."""
        return self.lengths - np.bincount(self._rows, minlength=len(self.lengths))

    def repeat_a_value(self) -> bool:
        cells = np.sort(self._rows * len(self.cells) + self._codes)
        return bool((self.negatives() > 1).any() or (np.diff(cells) == 0).any())

    def columns(
        self, names: Collection[str], chosen: NDArray[np.bool_] | None = None
    ) -> Iterator[Cells]:
        """A column for each place in the chosen rows, which have one value for each name."""
        rows, codes, n_rows = self._rows, self._codes, len(self.lengths)
        columns = self._places - (self.lengths.cumsum() - self.lengths)[rows]
        if chosen is not None:
            kept, n_rows = chosen[rows], int(chosen.sum())
            rows = (chosen.cumsum(dtype=np.int64) - 1)[rows[kept]]
            codes, columns = codes[kept], columns[kept]
        columns = columns.astype(np.min_scalar_type(len(names)))
        order = np.argsort(columns, kind="stable")
        bounds = np.bincount(columns, minlength=len(names)).cumsum()[:-1]
        for name, entries in zip(names, np.split(order, bounds), strict=True):
            used, places = np.unique(codes[entries], return_inverse=True)
            has_omitted = len(entries) < n_rows
            cells = [self.cells[code] for code in [0] * has_omitted + used.tolist()]
            yield Cells(name, cells, rows[entries], places + has_omitted, n_rows)


def _blocks(rows: Iterable[Collection[Any]]) -> Iterator[list[Collection[Any]]]:
    """Many rows at a time, or fewer where they are long."""
    rows, n_rows = iter(rows), 1
    while block := list(islice(rows, n_rows)):
        yield block
        n_rows = min(_BLOCK_ROWS, 1 + _BLOCK_VALUES // (1 + len(block[-1])))


def _nesting_error(block: list[Collection[Any]], first_row: int) -> LabelError:
    row = first_row
    with suppress(TypeError):
        for values in block:
            hash(tuple(values))
            row += 1
    return LabelError(
        "there are lists or mappings at ",
        row,
        ", where single values should be. Labels have one or two dimensions: several columns of "
        f"values, or one column of flat lists. {NESTED}",
    )
