"""The rows of CSV, JSON Lines and LibSVM files, copied with a new column where they take one."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from mlstrat_weka.data.source import Advance
from mlstrat_weka.errors import InputError
from mlstrat_weka.storage.copies.base import TextCopy


class CsvCopy(TextCopy):
    """The new cell follows the last named one, before any empty cells that a spreadsheet left."""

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
        for record, cell in zip(self.source.records(advance), self.column.cells(), strict=True):
            text = record.text
            if not text.endswith(("\n", "\r")):
                text += self.source.newline
            end = len(text.rstrip("\r\n").rsplit(delimiter, len(record.cells) - width)[0])
            yield text[:end] + self._cell(str(cell)) + text[end:]

    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        return (dict(zip(self.names, r.cells, strict=False)) for r in self.source.records(int))

    def _cell(self, text: str, is_quoted: bool = False) -> str:
        delimiter: str = self.source.dialect.delimiter
        return f'{delimiter}"{text}"' if is_quoted or delimiter in text else delimiter + text


class JsonLinesCopy(TextCopy):
    def rows(self, advance: Advance) -> Iterator[str]:
        if not self.column:
            yield from super().rows(advance)
            return
        for row, cell in zip(super().rows(advance), self.column.cells(), strict=True):
            members = row[: row.rindex("}")].rstrip()
            comma = "" if members.endswith("{") else ", "
            added = json.dumps({self.column.name: cell})[1:-1]
            yield members + comma + added + row[len(members) :]

    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        for row in super().rows(int):
            yield json.loads(row, parse_float=str, parse_int=str)


class LibSvmCopy(TextCopy):
    def require_new_column(self, name: str) -> None:
        raise InputError(
            "a LibSVM file has no named columns to add one to. Use the assignment.csv that split "
            "writes without --add-column, or add --to mulan or --to meka"
        )

    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        for row in self.rows(int):
            yield {f"x{index}": text for index, text in re.findall(r"(\d+):(\S+)", row)}
