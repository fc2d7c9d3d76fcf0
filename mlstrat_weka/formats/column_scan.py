"""Streams the cells of some columns, so that a look at all of them takes little memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset, _Taken
from mlstrat_weka.data.source import FileSource, TextSource
from mlstrat_weka.formats.arff.reader import ArffSource
from mlstrat_weka.formats.arff.rows import RowReader
from mlstrat_weka.formats.csv.reader import CsvSource

_BLOCK_ROWS = 256
_WIDE = 2000
_Rows = NDArray[np.intp]


class Piece(NamedTuple):
    """One column's cells in some rows."""

    name: str
    rows: _Rows
    cells: Sequence[Any]


def scan(data: Dataset, wanted: set[str]) -> Iterator[Piece]:
    """Every cell of the ``wanted`` columns. The caller may remove columns from that set meanwhile.

    Where the format has types, a column is removed from it as soon as it shows a fraction. In very
    wide data, so are the columns that are 0 in nearly every row.
    """
    source = data._source
    if isinstance(source, _Taken):
        return _of_taken(source, wanted)
    if not wanted or not source.names:
        return iter(())
    if isinstance(source, ArffSource):
        return _of_arff(source, wanted)
    if isinstance(source, TextSource):
        return _of_text(source, wanted)
    if isinstance(source, FileSource):
        return _of_parquet(source, wanted)
    return _of_memory(data, wanted)


def _of_taken(source: _Taken, wanted: set[str]) -> Iterator[Piece]:
    whole, taken = source.whole, source.rows
    while isinstance(whole._source, _Taken):
        taken = whole._source.rows[taken]
        whole = whole._source.whole
    # Each piece of the whole is a run of rows, so those taken from it are a run once sorted.
    order = taken.argsort(kind="stable")
    ascending = taken[order]
    for name, rows, cells in scan(whole, wanted):
        start, end = ascending.searchsorted([rows[0], rows[-1] + 1])
        places = ascending[start:end] - rows[0]
        yield Piece(name, order[start:end], [cells[place] for place in places.tolist()])


def _of_text(source: TextSource, wanted: set[str]) -> Iterator[Piece]:
    columns = _positions(source.names, wanted)
    rows: Iterator[Iterable[Any]]
    if isinstance(source, CsvSource):  # Its own reader of values would keep every text.
        rows = (map(record.cells.__getitem__, columns) for record in source.records(int))
    else:
        rows = source._values(columns)
    start = 0
    while wanted and (block := list(islice(rows, _BLOCK_ROWS))):
        numbers = np.arange(start, start + len(block))
        for column, cells in zip(columns, zip(*block, strict=True), strict=True):
            if source.names[column] in wanted:
                yield Piece(source.names[column], numbers, cells)
        start += len(block)


def _of_parquet(source: Any, wanted: set[str]) -> Iterator[Piece]:
    start = 0
    for batch in source.batches(int):
        numbers = np.arange(start, start + len(batch))
        for column in _positions(batch.schema.names, wanted):
            yield Piece(batch.schema.names[column], numbers, batch.column(column).to_pylist())
        start += len(batch)
        if not wanted:
            return


def _of_arff(source: ArffSource, wanted: set[str]) -> Iterator[Piece]:
    attributes = source.header.attributes
    # A bag of words has thousands of these, and they can name nothing.
    wanted -= {one.name for one in attributes if set(one.values) == {"0", "1"}}
    if len(wanted) > _WIDE:
        reader = RowReader(attributes, keep=_positions(source.names, wanted))
        sparse = _SparseColumns(len(attributes))
        for _, block, values in source._blocks(reader):
            reader.forget_texts()
            sparse.add(len(block.lines), block.columns, values)
        numeric = {column for column, one in enumerate(attributes) if one.kind == "numeric"}
        wanted -= {source.names[column] for column in numeric.intersection(sparse.dull())}
    if not wanted:
        return
    reader = RowReader(attributes, keep=_positions(source.names, wanted))
    start = 0
    for _, block, values in source._blocks(reader):
        texts = reader.forget_texts()
        numbers = np.arange(start, start + len(block.lines))
        columns = _positions(source.names, wanted)
        for column, cells in _dense(len(numbers), block.rows, block.columns, values, columns):
            words = texts.get(column, attributes[column].values)
            yield from _decoded(source.names[column], numbers, cells, words, wanted)
        start += len(numbers)
        if not wanted:
            return


def _of_memory(data: Dataset, wanted: set[str]) -> Iterator[Piece]:
    table, numbers = data.table(), np.arange(data.labels.n_rows)
    names = [attribute.name for attribute in table.attributes]
    if len(wanted) > _WIDE:
        sparse = _SparseColumns(len(names))
        sparse.add(len(numbers), table.indices, table.values)
        wanted -= {names[one] for one in sparse.dull() if not table.attributes[one].values}
    # The table renames a feature that has a label's name, and takes vectors apart.
    in_table = wanted.intersection(names).difference(data.labels.names)
    for name in sorted(wanted - in_table):
        yield Piece(name, numbers, data.columns([name])[name].tolist())
    rows = numbers.repeat(np.diff(table.indptr))
    columns = _positions(names, in_table)
    for column, cells in _dense(len(numbers), rows, table.indices, table.values, columns):
        yield from _decoded(names[column], numbers, cells, table.attributes[column].values, wanted)


class _SparseColumns:
    """Spares us making thousands of columns dense, only to find them of no interest."""

    def __init__(self, width: int) -> None:
        self._n_rows = 0
        self._n_filled = np.zeros(width, np.int64)
        self._has_fractions = np.zeros(width, bool)

    def add(self, n_rows: int, columns: NDArray[Any], values: NDArray[np.float64]) -> None:
        self._n_rows += n_rows
        self._n_filled += np.bincount(columns[values != 0], minlength=len(self._n_filled))
        self._has_fractions[columns[values > np.floor(values)]] = True

    def dull(self) -> list[int]:
        is_rare = self._n_filled**2 < self._n_rows
        return list(np.flatnonzero(is_rare | self._has_fractions).tolist())


def _positions(names: Sequence[str], wanted: set[str]) -> list[int]:
    """Of the wanted columns. Of two with one name, only the first can be asked for."""
    first_of: dict[str, int] = {}
    for column, name in enumerate(names):
        if name in wanted:
            first_of.setdefault(name, column)
    return list(first_of.values())


def _dense(
    n_rows: int, rows: NDArray[Any], columns: NDArray[Any], values: NDArray[Any], chosen: list[int]
) -> Iterator[tuple[int, NDArray[np.float64]]]:
    """Each chosen column of a sparse block, one at a time."""
    entries = np.flatnonzero(np.isin(columns, chosen) & (values != 0))
    entries = entries[columns[entries].argsort(kind="stable")]
    starts = columns[entries].searchsorted(chosen)
    ends = columns[entries].searchsorted(chosen, side="right")
    for column, start, end in zip(chosen, starts.tolist(), ends.tolist(), strict=True):
        cells = np.zeros(n_rows)
        cells[rows[entries[start:end]]] = values[entries[start:end]]
        yield column, cells


def _decoded(
    name: str, rows: _Rows, cells: NDArray[np.float64], words: Sequence[str], wanted: set[str]
) -> Iterator[Piece]:
    """From Weka's numbers, which are positions among the ``words`` if there are any."""
    is_missing = np.isnan(cells)
    if words:
        places = np.where(is_missing, -1, cells).astype(np.intp).tolist()
        yield Piece(name, rows, [None if place < 0 else words[place] for place in places])
    elif (cells > np.floor(cells)).any():
        wanted.discard(name)
    else:
        numbers = cells.astype(object)
        numbers[is_missing] = None
        yield Piece(name, rows, numbers.tolist())
