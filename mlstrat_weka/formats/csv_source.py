"""CSV and TSV files. Rows are copied as text, so ``007`` stays ``007``."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, takewhile
from operator import eq, getitem
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats import tags
from mlstrat_weka.formats.cells import Cells, labels_of, refuse_missing, require_rows
from mlstrat_weka.formats.csv_header import read_header
from mlstrat_weka.formats.csv_records import Dialect, QuotingError, Record, detect_delimiter
from mlstrat_weka.formats.csv_values import MISSING, typed_column
from mlstrat_weka.formats.files import BLOCK_CHARACTERS, InputFile, shorten
from mlstrat_weka.formats.selection import Columns, Selection, name_key
from mlstrat_weka.formats.source import Advance, FileSource, Target, copy_text_rows
from mlstrat_weka.formats.table import Table
from mlstrat_weka.labels import Labels, Missing
from mlstrat_weka.labels.columns import is_binary, meaning


class _Positions(dict[str, float]):
    """From a label column's cell to the position of its value, in order of appearance."""

    def __init__(self) -> None:
        super().__init__()
        self.words: dict[str, int] = {}

    def __missing__(self, cell: str) -> float:
        word = re.sub(r"^(-?[01]),(\d+)$", r"\1.\2", cell.strip())  # A decimal comma.
        is_missing = word.lower() in MISSING
        self[cell] = math.nan if is_missing else self.words.setdefault(word, len(self.words))
        return self[cell]


class CsvSource(FileSource):
    def __init__(
        self, files: Sequence[InputFile], labels: Selection | None, tag_separator: str | None
    ) -> None:
        self.files, self._selection, self._tag_separator = files, labels, tag_separator
        delimiters = [detect_delimiter(file, tag_separator) for file in files]
        if len(set(delimiters)) > 1:
            found = [f"{d!r} in {file.shown}" for d, file in zip(delimiters, files, strict=True)]
            raise InputError(f"the files have different delimiters: {first_few(found)}")
        self._dialect = Dialect(delimiters[0])

    def read_labels(self, missing: Missing, advance: Advance) -> Labels:
        try:
            return self._read_labels(missing, advance)
        except QuotingError:
            if self._dialect != Dialect("\t"):
                raise
        # Spreadsheets quote the cells of a TSV file. Most programs do not, and a quote is text.
        self._dialect = Dialect("\t", quoted=False)
        return self._read_labels(missing, int)

    def column(self, name: str) -> NDArray[Any]:
        column = Columns(self._header.names, self.files[0].shown).position(name)
        numbers: dict[str, int] = {}
        values = []
        for file, records in self._blocks():
            for record in records:
                if not (cell := record.cells[column].strip()):
                    raise file.error(record.line, f"{shorten(name)} is missing")
                values.append(numbers.setdefault(cell, len(numbers)))
        return np.array(values)

    def table(self, labels: Labels) -> Table:
        from mlstrat_weka.formats.features import table_of_columns

        rows = [record.cells for _, records in self._blocks() for record in records]
        label_columns = set(self._header.label_columns)
        features = (
            (name, typed_column(name, [row[column] for row in rows], self._dialect.delimiter))
            for column, name in enumerate(self._header.names)
            if name and column not in label_columns  # pandas saves its index with no name.
        )
        return table_of_columns(self.files[0].plain_name.stem, features, labels)

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        blocks = ([record.text for record in records] for _, records in self._blocks(advance))
        copy_text_rows(self._header.text, blocks, targets, self.files[0].encoding)

    def _read_labels(self, missing: Missing, advance: Advance) -> Labels:
        self._headers = [read_header(file, self._dialect, self._selection) for file in self.files]
        self._header = self._headers[0]
        for file, header in zip(self.files, self._headers, strict=True):
            self._require_same_columns(
                file, *(list(map(name_key, h.names)) for h in (self._header, header))
            )
        columns = self._header.label_columns
        names = [self._header.names[column] for column in columns]
        if self._tag_separator is None:
            return self._read_columns(names, missing, advance)
        tags.require_one_column(names)
        cells = (r.cells[columns[0]] for _, records in self._blocks(advance) for r in records)
        return tags.labels_of_tags(cells, self._tag_separator)

    def _read_columns(self, names: list[str], missing: Missing, advance: Advance) -> Labels:
        columns = self._header.label_columns
        positions = [_Positions() for _ in columns]
        cells = Cells()
        for file, records in self._blocks(advance):
            texts = chain.from_iterable(map(r.cells.__getitem__, columns) for r in records)
            values = np.fromiter(map(getitem, cycle(positions), texts), np.float64)
            stored = np.flatnonzero(values != 0)
            rows, labels = np.divmod(stored, len(columns))
            if missing == "error" and np.isnan(values).any():
                self._refuse_tags(names, positions)
                lines = [record.line for record in records]
                refuse_missing(file, values[stored], lines, rows, names, labels)
            cells.add(len(records), rows, labels, values[stored])
        require_rows(self.files, cells.n_rows)
        self._refuse_tags(names, positions)
        _refuse_totals(file, records[-1], names, columns, positions, cells)
        result = labels_of(self.files, cells, names, [tuple(p.words) for p in positions])
        if result.multiclass:
            # A stray value does this to a 0/1 column, and no header declares what was meant.
            words = {name: list(p.words) for name, p in zip(names, positions, strict=True)}
            found = [f"{name} ({first_few(words[name])})" for name in result.multiclass]
            warnings.warn(
                f"read as multi-class, with a label for each value: {first_few(found, 3)}",
                stacklevel=5,
            )
        return result

    @staticmethod
    def _refuse_tags(names: list[str], positions: list[_Positions]) -> None:
        for name, column in zip(names, positions, strict=True):
            tags.refuse_unseparated(name, column.words)

    def _require_same_columns(self, file: InputFile, ours: list[str], theirs: list[str]) -> None:
        if ours != theirs:
            same = len(list(takewhile(bool, map(eq, ours, theirs))))
            raise InputError(
                f"{self.files[0].shown} and {file.shown} have different headers, "
                f"from column {same + 1} on"
            )

    def _blocks(self, advance: Advance = int) -> Iterator[tuple[InputFile, list[Record]]]:
        self.sizes = [0] * len(self.files)
        for number, (file, header) in enumerate(zip(self.files, self._headers, strict=True)):
            block: list[Record] = []
            length = 0
            for record in header.rows(file, self._dialect, advance):
                block.append(record)
                self.sizes[number] += 1
                length += len(record.text)
                if length > BLOCK_CHARACTERS:
                    yield file, block
                    block, length = [], 0
            if block:
                yield file, block


def _refuse_totals(
    file: InputFile,
    last: Record,
    names: list[str],
    columns: list[int],
    positions: list[_Positions],
    cells: Cells,
) -> None:
    """Refuse a last row that alone makes a 0/1 column multi-class, with that column's sum."""
    read = zip(names, columns, positions, cells.by_column(len(names)), strict=True)
    for name, column, found, (_, values) in read:
        *before, total = [meaning(word) for word in found.words] or [None]
        if set(before) == {0, 1} and isinstance(total, int) and not is_binary({0, total}):
            counts = np.bincount(values[~np.isnan(values)].astype(np.intp))
            counts[0] = cells.n_rows - len(values)
            is_sum = total == sum(c for c, value in zip(counts, before, strict=False) if value)
            if is_sum and counts[-1] == 1 and meaning(last.cells[column]) == total:
                raise file.error(
                    last.line, f"the last row holds the total of {shorten(name)}. Remove that row"
                )
