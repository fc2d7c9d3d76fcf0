"""Label columns of a text table. No header declares their values, so odd ones are questioned."""

import math
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, cycle
from operator import getitem

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.formats.cells import Cells, labels_of, refuse_missing, require_rows
from mlstrat_weka.formats.csv.records import Record
from mlstrat_weka.labels import Labels, Missing
from mlstrat_weka.labels.columns import meaning
from mlstrat_weka.labels.missing import is_missing_text
from mlstrat_weka.labels.tag_text import refuse_unseparated


class _Positions(dict[str, float]):
    """From a column's cell to the position of its value, in order of appearance."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.words: dict[str, int] = {}

    def __missing__(self, cell: str) -> float:
        word = re.sub(r"^(-?[01]),(\d+)$", r"\1.\2", cell.strip())  # A decimal comma.
        refuse_unseparated(self.name, [word])
        is_missing = is_missing_text(word)
        self[cell] = math.nan if is_missing else self.words.setdefault(word, len(self.words))
        return self[cell]


def read_label_columns(
    files: Sequence[InputFile],
    blocks: Iterable[tuple[InputFile, list[Record]]],
    columns: dict[str, int],
    missing: Missing,
    place_of_row: Callable[[int], tuple[InputFile, int]],
) -> Labels:
    names = list(columns)
    positions = list(map(_Positions, names))
    cells = Cells()
    for file, records in blocks:
        texts = chain.from_iterable(map(r.cells.__getitem__, columns.values()) for r in records)
        values = np.fromiter(map(getitem, cycle(positions), texts), np.float64)
        stored = np.flatnonzero(values != 0)
        rows, labels = np.divmod(stored, len(names))
        if missing == "error":
            refuse_missing(file, values[stored], [r.line for r in records], rows, names, labels)
        cells.add(len(records), rows, labels, values[stored])
    require_rows(files, cells.n_rows)
    words = {column.name: tuple(column.words) for column in positions}
    for name, (rows_of_column, codes) in zip(names, cells.by_column(len(names)), strict=True):
        if 2 < len(words[name]) < 10:
            dense = np.zeros(cells.n_rows)
            dense[rows_of_column] = codes
            if stray := _stray_value(name, words[name], dense):
                file, line = place_of_row(stray[0])
                raise file.error(line, stray[1])
    result = labels_of(files, cells, names, list(words.values()))
    if result.multiclass:
        found = [f"{name} ({first_few(words[name])})" for name in result.multiclass]
        warnings.warn(
            f"read as multi-class, with a label for each value: {first_few(found, 3)}", stacklevel=2
        )
    return result


def _stray_value(
    name: str, words: tuple[str, ...], positions: NDArray[np.float64]
) -> tuple[int, str] | None:
    """The one row that keeps a column from being 0/1, if it holds text or the column's total."""
    meanings = [meaning(word) for word in words]
    odd = np.flatnonzero(np.isin(positions, [p for p, m in enumerate(meanings) if m not in (0, 1)]))
    if len(odd) != 1 or not any(word[0] in "01" for word in words):
        return None
    row = int(odd[0])
    word = words[int(positions[row])]
    if isinstance(meaning(word), str):
        return row, f"label {shorten(name)} is 0 or 1 in every other row, but {shorten(word)} here"
    total = np.isin(positions, [p for p, m in enumerate(meanings) if m == 1]).sum()
    if row == len(positions) - 1 and meaning(word) == total:
        return row, f"the last row holds the total of {shorten(name)}. Remove that row"
    return None
