"""A text table's features, with its columns of plain numbers read many at a time."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.numbers import numbers_in
from mlstrat_weka.data.row_keys import are_exact, encoded_texts, keys_of_columns
from mlstrat_weka.formats.csv.blocks import Block
from mlstrat_weka.formats.csv.values import typed_column


def feature_columns(
    blocks: Callable[[], Iterable[Block]],
    n_rows: int,
    names: Mapping[int, str],
    delimiter: str,
    texts: Collection[str],
) -> Iterator[Any]:
    """The values in each of the named columns. Those named in ``texts`` are never numbers."""
    numeric = [column for column, name in names.items() if name not in texts]
    cells_of: dict[int, list[str]] = {}
    # Memory is taken only by what is written, so the columns of text cost nothing here.
    matrix = np.empty((len(names), n_rows))
    place_of = {column: place for place, column in enumerate(names)}
    start = 0
    for block in blocks():
        numeric, numbers = _numbers(block, numeric)
        if start == 0:
            cells_of = {column: [] for column in sorted(names.keys() - numeric)}
        _add_cells(block, cells_of)
        places = list(map(place_of.__getitem__, numeric))
        matrix[places, start : start + len(block)] = numbers.T
        start += len(block)

    # These columns looked like numbers at first, so their texts were not kept.
    late: dict[int, list[str]] = {column: [] for column in names.keys() - numeric - cells_of.keys()}
    if late:
        for block in blocks():
            _add_cells(block, late)
        cells_of |= late

    for column, name in names.items():
        if column in cells_of:
            yield typed_column(name, cells_of.pop(column), delimiter, name in texts)
        else:
            yield matrix[place_of[column]]


def row_keys(blocks: Iterable[Block], columns: list[int]) -> Iterator[list[bytes]]:
    """For each block, a key for each row's cells in these columns."""
    position_of = {column: position for position, column in enumerate(columns)}
    numeric = columns
    for block in blocks:
        numeric, numbers = _numbers(block, numeric)
        is_exact = are_exact(numbers)
        if not is_exact.all():
            numeric, numbers = list(compress(numeric, is_exact)), numbers[:, is_exact]
        others: dict[int, list[str]] = {column: [] for column in position_of.keys() - numeric}
        _add_cells(block, others)
        encoded = {position_of[column]: encoded_texts(cells) for column, cells in others.items()}
        yield keys_of_columns(numbers, encoded)


def _numbers(block: Block, columns: list[int]) -> tuple[list[int], NDArray[np.float64]]:
    """Those of the columns that hold only plain numbers and gaps here, and their values."""
    if not columns:
        return [], np.empty((len(block), 0))
    numbers = numbers_in(block.spans(columns))
    if numbers is not None:
        return columns, numbers.reshape(len(block), len(columns))
    if len(columns) == 1:
        return _numbers(block, [])
    # Halving finds the few columns of text among many of numbers in a few steps.
    middle = len(columns) // 2
    left, left_numbers = _numbers(block, columns[:middle])
    right, right_numbers = _numbers(block, columns[middle:])
    return left + right, np.hstack([left_numbers, right_numbers])


def _add_cells(block: Block, cells_of: Mapping[int, list[str]]) -> None:
    if not cells_of:
        return
    cells = block.cells(list(cells_of))
    for place, column in enumerate(cells_of.values()):
        column += cells[place :: len(cells_of)]
