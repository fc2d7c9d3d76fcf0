"""The rows of CSV and TSV files, copied as text, and perhaps with a new column."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from typing import Any

from mlstrat_weka.data.copy import TextCopy
from mlstrat_weka.data.files import Advance


class CsvCopy(TextCopy):
    """The new cell follows the last named one, before further slots or empty leftovers."""

    def header_text(self, n_rows: int) -> str:
        text, delimiter = super().header_text(n_rows), self.source.dialect.delimiter
        if not self.column or not self.source.header.line:
            return text
        leftovers = rf'(?:{re.escape(delimiter)} *(?:"" *)?)*[\r\n]*\Z'
        end = next(re.finditer(leftovers, text)).start()
        # R's row names are recognised by a header in which every cell is quoted.
        is_quoted = self.source.dialect.quoted and text[:end].endswith('"')
        return text[:end] + self._cell(self.column.name, is_quoted) + text[end:]

    def rows(self, advance: Advance) -> Iterator[str]:
        if not self.column:
            yield from super().rows(advance)
            return
        delimiter, width = self.source.dialect.delimiter, len(self.names)
        empty = ' ""' if delimiter == " " else delimiter
        for record, cell in zip(self.source.records(advance), self.column.cells(), strict=True):
            text = record.text
            if not text.endswith(("\n", "\r")):
                text += self.source.newline
            if delimiter == " " and text.isspace():
                text = '""' + text  # A space at the start of a line would mark no cell.
            end = len(text.rstrip("\r\n"))
            if further := record.cells[width:]:
                end = self._start_of(further, text[:end])
            yield text[:end] + empty * record.n_absent + self._cell(str(cell)) + text[end:]

    def _start_of(self, last_cells: list[str], text: str) -> int:
        """Where the delimiter before a row's last cells is."""
        if self.source.dialect.is_padded:
            return len(text.rsplit(None, sum(max(len(c.split()), 1) for c in last_cells))[0])
        delimiter = self.source.dialect.delimiter
        return len(text.rsplit(delimiter, sum(1 + cell.count(delimiter) for cell in last_cells))[0])

    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        columns = range(len(self.names))
        rows = chain.from_iterable(block.rows(columns) for block in self.source.blocks())
        return map(dict, map(zip, repeat(self.names), rows))

    def _cell(self, text: str, is_quoted: bool = False) -> str:
        delimiter: str = self.source.dialect.delimiter
        return f'{delimiter}"{text}"' if is_quoted or delimiter in text else delimiter + text
