"""CSV and TSV files. Rows are copied as text, so ``007`` stays ``007``."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.data.selection import Selection, is_positional, name_key
from mlstrat_weka.data.source import TextSource, require_rows
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.csv import doubts
from mlstrat_weka.formats.csv.blocks import Block
from mlstrat_weka.formats.csv.copy import CsvCopy
from mlstrat_weka.formats.csv.features import feature_columns, row_keys
from mlstrat_weka.formats.csv.header import Header, header_at, numbered_header, read_header
from mlstrat_weka.formats.csv.records import CsvRecord, Dialect, QuotingError, detect_delimiter
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.tables import from_rows
from mlstrat_weka.pickling import State, Stored


@dataclass(frozen=True)
class TableLayout(Stored):
    """What the user says of a text table. ``load`` explains each field."""

    no_header: bool = False
    header_row: int | None = None
    delimiter: str | None = None

    def __post_init__(self) -> None:
        row, delimiter = self.header_row, self.delimiter
        if self.no_header not in (True, False):
            raise InputError(f"no_header must be True or False, not {self.no_header!r}")
        if row is not None and (not hasattr(row, "__index__") or row < 1):
            raise InputError(f"the header row must be a line's number, from 1, not {row!r}")
        if row is not None and self.no_header:
            raise InputError("a file with no header has no header row. Give one of the two")
        if delimiter in ("tab", "\\t"):  # A tab is hard to type in a shell.
            object.__setattr__(self, "delimiter", "\t")
        elif delimiter not in (None, "whitespace") and (
            not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n\0'
        ):
            raise InputError(
                "the delimiter must be 'tab', 'whitespace', or one character that is no quote or "
                f"line break, not {delimiter!r}"
            )


class CsvSource(TextSource):
    def __init__(
        self, files: Sequence[InputFile], labels: Selection | None, layout: TableLayout
    ) -> None:
        self.files, self._selection, self._layout = files, labels, layout
        self._text_columns: Collection[str] = ()

    def header_text(self, n_rows: int) -> str:
        return self.header.text

    def records(self, advance: Advance) -> Iterator[CsvRecord]:
        return self._through_files(self._records, advance)

    def blocks(self, advance: Advance = int) -> Iterator[Block]:
        """The rows of all files, which are counted on the way."""
        sizes = [0] * len(self.files)
        for number, (file, header) in enumerate(zip(self.files, self._headers, strict=True)):
            for block in header.blocks(file, self.dialect, advance):
                sizes[number] += len(block)
                yield block
        require_rows(self.files, sum(sizes))
        self.sizes = sizes

    def copy(self) -> CsvCopy:
        return CsvCopy(self)

    def feature_blocks(self) -> Iterator[list[bytes]]:
        return row_keys(self.blocks(), self._feature_columns())

    def expect(self, features: Collection[str], texts: Collection[str]) -> None:
        super().expect(features, texts)
        self._text_columns = set(texts)

    def _series(self, columns: list[int]) -> Iterator[Any]:
        names = {column: self.names[column] for column in columns}
        n_rows, delimiter = sum(self.sizes), self.dialect.delimiter
        return feature_columns(self.blocks, n_rows, names, delimiter, self._text_columns)

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        return {"_layout": TableLayout(), "_text_columns": ()} | super()._upgraded(state, version)

    def _read_labels(self, reading: Reading, advance: Advance) -> Labels:
        self.dialect = self._find_dialect(reading)
        try:
            return self._read_in_dialect(reading, advance)
        except QuotingError:
            if self.dialect.delimiter != "\t" and not self.dialect.is_padded:
                raise
        # Spreadsheets quote the cells of a TSV file. Most programs do not, and a quote is text.
        self.dialect = replace(self.dialect, quoted=False)
        return self._read_in_dialect(reading, int)

    def _find_dialect(self, reading: Reading) -> Dialect:
        layout, is_ragged = self._layout, reading.label_format == "slots"
        skip = (layout.header_row or 1) - 1
        dialect = Dialect(
            " ",
            skip=skip,
            is_ragged=is_ragged,
            keeps_empty=True,
            keeps_last_empty=reading.accepts_empty_cells,
        )
        if layout.delimiter == "whitespace":
            return replace(dialect, is_padded=True)
        found = [
            layout.delimiter
            or detect_delimiter(f, reading.tag_separator, skip, layout.no_header, is_ragged)
            for f in self.files
        ]
        if len(set(found)) > 1:
            listed = [f"{d!r} in {file.shown}" for d, file in zip(found, self.files, strict=True)]
            raise InputError(f"the files have different delimiters: {first_few(listed)}")
        return replace(dialect, delimiter=found[0])

    def _read_in_dialect(self, reading: Reading, advance: Advance) -> Labels:
        self._headers = [self._header_of(file, reading.tag_separator) for file in self.files]
        self.header = self._headers[0]
        self.names, self.label_columns = self.header.names, self.header.label_columns
        for file, header in zip(self.files[1:], self._headers[1:], strict=True):
            pairs = zip_longest(map(name_key, self.names), map(name_key, header.names))
            if different := [number for number, (a, b) in enumerate(pairs, 1) if a != b]:
                raise InputError(
                    f"{self.files[0].shown} and {file.shown} have different headers, "
                    f"from column {different[0]} on"
                )
        further = len(self.names) if self.dialect.is_ragged else None
        blocks = self.blocks(advance)
        rows = chain.from_iterable(block.rows(self.label_columns, further) for block in blocks)
        labels = from_rows(self.label_names(), rows, replace(reading, has_nulls=False))
        if not reading.label_format:
            doubts.refuse_stray_cells(labels, self.place_of)
        return labels

    def _header_of(self, file: InputFile, tag_separator: str | None) -> Header:
        if self._layout.header_row:
            return header_at(file, self.dialect, self._selection)
        if self._layout.no_header:
            header = numbered_header(file, self.dialect, self._selection)
            doubts.question_first_row(file, self.dialect, tag_separator)
            return header
        header = read_header(file, self.dialect, self._selection)
        if is_positional(self._selection):
            doubts.question_header(file, self.dialect, header, tag_separator)
        return header

    def _feature_columns(self) -> list[int]:
        # pandas saves its index with no name.
        return [column for column in super()._feature_columns() if self.names[column]]

    def _cells(self, columns: list[int]) -> Iterable[NDArray[Any]]:
        shared: dict[str, str | None] = {"": None}  # One object for all cells of the same text.
        found: list[str | None] = []
        for block in self.blocks():
            cells = list(map(str.strip, block.cells(columns)))
            found += map(shared.setdefault, cells, cells)
        width = len(columns)
        return (np.array(found[place::width], object) for place in range(width))

    def _records(self, number: int, advance: Advance) -> Iterator[CsvRecord]:
        return self._headers[number].rows(self.files[number], self.dialect, advance)

    def _texts(self, number: int, advance: Advance) -> Iterator[tuple[int, str]]:
        blocks = self._headers[number].blocks(self.files[number], self.dialect, advance)
        return chain.from_iterable(block.numbered_texts() for block in blocks)
