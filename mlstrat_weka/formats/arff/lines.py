"""A table's rows as lines of ARFF, in which a number keeps the spelling that its file gave it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.numbers import Spans, numbers_in
from mlstrat_weka.data.table import Table
from mlstrat_weka.formats.arff.copy import quote

_Spelling = Mapping[str, Any]
"""One row's cells as they are written, by column. Cells may be left out."""

_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_BLOCK_CELLS = 2**14


class TableLines:
    """``order`` lists the table's columns as they are to be written. A place counts in it."""

    def __init__(self, table: Table, order: Sequence[int]) -> None:
        self._table, self._width = table, len(order)
        self._place_of_column = np.argsort(order)
        attributes = [table.attributes[column] for column in order]
        self._names = np.array([attribute.name for attribute in attributes], object)
        self._is_numeric = np.array([attribute.kind == "numeric" for attribute in attributes])
        self._strings = np.flatnonzero([attribute.kind == "string" for attribute in attributes])
        words = [attribute.values or [""] for attribute in attributes]
        self._words = np.array(list(map(quote, chain.from_iterable(words))), object)
        self._first_word = np.cumsum([0, *map(len, words)])

    def of(self, spellings: Iterator[_Spelling]) -> Iterator[str]:
        """Each row's line, with its ending."""
        table = self._table
        n_rows = len(table.weights)
        n_cells = len(table.values) + self._width * np.count_nonzero(~table.sparse_rows)
        step = 1 + _BLOCK_CELLS * n_rows // (int(n_cells) + n_rows)
        for start in range(0, n_rows, step):
            block = table.take(np.arange(start, min(start + step, n_rows), dtype=np.int64))
            yield from self._lines(block, list(islice(spellings, len(block.weights))))

    def _lines(self, block: Table, spellings: list[_Spelling]) -> Iterator[str]:
        rows, places, values = self._written_cells(block)
        tokens = np.full(len(values), "?", object)
        is_known, is_numeric = ~np.isnan(values), self._is_numeric[places]
        is_word, is_number = is_known & ~is_numeric, is_known & is_numeric
        words = self._first_word[places[is_word]] + values[is_word].astype(np.int64)
        tokens[is_word] = self._words[words]
        names = self._names[places[is_number]].tolist()
        tokens[is_number] = _numbers(values[is_number], rows[is_number], names, spellings)

        listed = tokens.tolist()
        bounds = _bounds(rows, len(spellings))
        facts = zip(bounds, block.sparse_rows.tolist(), block.weights.tolist(), strict=True)
        for (start, end), is_sparse, weight in facts:
            if is_sparse:
                pairs = map("{} {}".format, places[start:end].tolist(), listed[start:end])
                line = "{" + ",".join(pairs) + "}"
            else:
                line = ",".join(listed[start:end])
            if weight != 1:
                line += ",{" + _number(weight) + "}"
            yield line + "\n"

    def _written_cells(self, block: Table) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Their rows, places and values, in the order of the text."""
        width = self._width
        row_starts = np.arange(len(block.weights), dtype=np.int64) * width
        stored = row_starts.repeat(np.diff(block.indptr)) + self._place_of_column[block.indices]
        if block.sparse_rows.any():
            of_dense = row_starts[~block.sparse_rows, None] + np.arange(width)
            # Weka reads an omitted string as the first in its file, which differs between parts.
            strings = row_starts[:, None] + self._strings
            written = np.unique(np.concatenate([stored, of_dense.ravel(), strings.ravel()]))
            stored = written.searchsorted(stored)
        else:
            written = np.arange(len(row_starts) * width, dtype=np.int64)
        values = np.zeros(len(written))
        values[stored] = block.values
        rows = written // width
        return rows, written - rows * width, values


def _bounds(rows: NDArray[Any], n_rows: int) -> Iterator[tuple[int, int]]:
    """Where each row's cells start and end, given each cell's row."""
    return pairwise(rows.searchsorted(np.arange(n_rows + 1)).tolist())


def _numbers(
    values: NDArray[np.float64], rows: NDArray[Any], names: list[str], spellings: list[_Spelling]
) -> list[str]:
    """The value is what was read. A text is only its spelling, and is kept if it agrees."""
    if not names or not any(spellings):
        return list(map(_number, values.tolist()))
    if list in map(type, spellings[0].values()):  # A column of vectors has one in every row.
        spellings = list(map(_by_feature, spellings))
    cells: list[Any] = []
    for spelling, (start, end) in zip(spellings, _bounds(rows, len(spellings)), strict=True):
        cells += map(spelling.get, names[start:end], repeat(""))
    try:
        tokens = list(map(str.strip, cells))
    except TypeError:  # Parquet's cells are not texts, and nor is JSON's true.
        tokens = [str(cell).strip() for cell in cells]

    # Most texts are plain numbers, which are checked all at once.
    spelt_values = numbers_in(Spans.of(tokens))
    if spelt_values is None:
        doubtful = np.arange(len(values))
    else:
        doubtful = np.flatnonzero(spelt_values != values)
    for cell, row, value in zip(
        doubtful.tolist(), rows[doubtful].tolist(), values[doubtful].tolist(), strict=True
    ):
        tokens[cell] = _spelt(value, names[cell], spellings[row])
    return tokens


def _spelt(value: float, name: str, spelling: _Spelling) -> str:
    if name not in spelling:
        name = name.removesuffix("_")  # A label's namesake got an underscore.
    text = str(spelling.get(name)).strip().replace(",", ".")
    if _DECIMAL.fullmatch(text) and float(text) == value:
        return text
    return _number(value)


def _by_feature(cells: _Spelling) -> _Spelling:
    """A column of vectors, v, gives the features v0, v1 and so on."""
    features: dict[str, Any] = {}
    for name, cell in cells.items():
        if type(cell) is list:
            elements = np.ravel(np.array(cell, object))
            features |= {f"{name}{place}": element for place, element in enumerate(elements)}
    return features | dict(cells)


def _number(value: float) -> str:
    """The shortest text that Java reads as this number."""
    return repr(value).removesuffix(".0").replace("inf", "Infinity")
