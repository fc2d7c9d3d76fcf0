"""The labels that Weka's cells spell, whether they come from an ARFF file or from Java."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.forms.column import Cells, join_columns
from mlstrat_weka.labels.tables import read_column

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
        read_column(_cells(name, words, rows, values, n_rows), reading, has_header=True)
        for name, words, (rows, values) in zip(names, vocabularies, cells, strict=True)
    ]
    return join_columns(columns, n_rows, reading)


def _cells(
    name: str, words: Vocabulary, rows: NDArray[Any], values: NDArray[np.float64], n_rows: int
) -> Cells:
    """What a column declares decides whether it is binary, whatever occurs in it."""
    if not words:
        return Cells.of_numbers(name, rows, values, n_rows)
    positions = np.where(np.isnan(values), len(words), values).astype(np.intp)
    return Cells(name, [*words, None], rows, positions, n_rows)
