"""CSV and TSV files. Rows are copied as text, so ``007`` stays ``007``."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.data.files import BLOCK_CHARACTERS, InputFile
from mlstrat_weka.data.selection import Selection, is_positional, name_key
from mlstrat_weka.data.source import Advance, FileSource, Target, copy_text_rows
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.csv.header import missing_header, read_header
from mlstrat_weka.formats.csv.labels import read_label_columns
from mlstrat_weka.formats.csv.records import Dialect, QuotingError, Record, detect_delimiter
from mlstrat_weka.formats.csv.values import typed_column
from mlstrat_weka.labels import Labels, Missing
from mlstrat_weka.labels import tag_text as tags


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
        column = self._columns().position(name)
        numbers: dict[str, int] = {}
        values = []
        for file, records in self._blocks():
            for record in records:
                if not (cell := record.cells[column].strip()):
                    raise file.error(record.line, f"{shorten(name)} is missing")
                values.append(numbers.setdefault(cell, len(numbers)))
        return np.array(values)

    def table(self, labels: Labels) -> Table:
        from mlstrat_weka.data.features import table_of_columns

        rows = [record.cells for _, records in self._blocks() for record in records]
        left_out = self.ignored.union(self._header.label_columns)
        features = (
            (name, typed_column(name, [row[column] for row in rows], self._dialect.delimiter))
            for column, name in enumerate(self._header.names)
            if name and column not in left_out  # pandas saves its index with no name.
        )
        return table_of_columns(self.files[0].plain_name.stem, features, labels)

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        blocks = ([record.text for record in records] for _, records in self._blocks(advance))
        copy_text_rows(self._header.text, blocks, targets, self.files[0].encoding)

    def _read_labels(self, missing: Missing, advance: Advance) -> Labels:
        self._headers = [read_header(file, self._dialect, self._selection) for file in self.files]
        self._header = self._headers[0]
        self._names, self._label_columns = self._header.names, self._header.label_columns
        for file, header in zip(self.files[1:], self._headers[1:], strict=True):
            pairs = zip_longest(map(name_key, self._header.names), map(name_key, header.names))
            if different := [number for number, (a, b) in enumerate(pairs, 1) if a != b]:
                raise InputError(
                    f"{self.files[0].shown} and {file.shown} have different headers, "
                    f"from column {different[0]} on"
                )
        columns = {self._header.names[column]: column for column in self._header.label_columns}
        blocks = self._blocks(advance)
        if self._tag_separator is None:
            return read_label_columns(self.files, blocks, columns, missing, self._place_of_row)
        tags.require_one_column(list(columns))
        ((name, column),) = columns.items()
        cells = (record.cells[column] for _, records in blocks for record in records)
        labels = tags.labels_of_tags(cells, self._tag_separator)
        name_holds_tags = not tags.tags_in(name, self._tag_separator).isdisjoint(labels.names)
        if name_holds_tags and is_positional(self._selection):
            raise missing_header(self.files[0], self._header.line)
        return labels

    def _place_of_row(self, row: int) -> tuple[InputFile, int]:
        places = ((file, record.line) for file, records in self._blocks() for record in records)
        return next(islice(places, row, None))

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
