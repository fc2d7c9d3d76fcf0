"""The labels that Weka's cells spell, whether they come from an ARFF file or from Java."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.columns import Column, join_columns, read_numbers, read_sparse
from mlstrat_weka.labels.values import Value, value_of

Vocabulary = tuple[str, ...]
"""What a column's numbers are positions in. Empty where they stand for themselves."""


def labels_of_attributes(
    names: Sequence[str],
    vocabularies: Sequence[Vocabulary],
    cells: Iterable[tuple[NDArray[Any], NDArray[np.float64]]],
    n_rows: int,
    reading: Reading,
) -> Labels:
    """``cells`` has each column's rows that are not 0 and their values, with NaN for missing."""
    columns = [
        _label_column(name, words, rows, values, n_rows, reading.counts)
        for name, words, (rows, values) in zip(names, vocabularies, cells, strict=True)
    ]
    return join_columns(columns, n_rows, reading.missing)


def _label_column(
    name: str,
    words: Vocabulary,
    rows: NDArray[Any],
    values: NDArray[np.float64],
    n_rows: int,
    counts: bool,
) -> Column:
    """What a column declares decides whether it is binary, whatever occurs in it."""
    if not words:
        return read_numbers(name, rows, values, n_rows, counts)
    positions = np.where(np.isnan(values), len(words), values).astype(np.intp)
    return read_sparse(name, _values(words), rows, positions, n_rows, counts)


@lru_cache(maxsize=16)
def _values(words: Vocabulary) -> list[Value]:
    return [*map(value_of, words), None]
