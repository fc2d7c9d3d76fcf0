"""ARFF rows, copied with a new attribute and with the strings that they omit."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from mlstrat_weka.data.copy import Target, TextCopy
from mlstrat_weka.data.files import Advance, lines_of
from mlstrat_weka.data.table import Attribute
from mlstrat_weka.formats.arff.header import Header
from mlstrat_weka.formats.arff.syntax import BLANKS, tokens_of, unquote
from mlstrat_weka.formats.arff.tokens import split_rows

_BARE = re.compile(r"""[^\x00-\x20,{}%'"\\]+""")
_NEEDS_TOKENS = re.compile(r"""[{%'"]""")
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


class ArffCopy(TextCopy):
    _is_whole = False
    """Whether all rows are written in their order, so that the first strings stay the first."""

    @cached_property
    def header(self) -> Header:
        return cast(Header, self.source.header)

    def plain_rows(self, advance: Advance) -> Iterator[str]:
        """Without the new attribute."""
        rows = super().rows(advance)
        if self._is_whole or not self._string_columns:
            return rows
        return map(self._with_omitted_strings, rows)

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        self._is_whole = all(chosen.all() for _, chosen in targets)
        super().write_rows(targets, advance)

    @cached_property
    def _string_columns(self) -> list[int]:
        attributes = self.header.attributes
        return [column for column, one in enumerate(attributes) if one.kind == "string"]

    @cached_property
    def _first_strings(self) -> dict[int, str]:
        """The token of each string column's first value, if it has any."""
        found: dict[int, str] = {}
        for row in self.source.row_texts(int):
            cells = dict(self._columns_and_tokens(row))
            for column in self._string_columns:
                if cells.get(column, "?") != "?":
                    found.setdefault(column, cells[column])
            if len(found) == len(self._string_columns):
                break
        return found

    def _with_omitted_strings(self, row: str) -> str:
        """Weka reads such a cell as the first string in its file, which would differ in a part."""
        if not _is_sparse(row):
            return row
        tokens = tokens_of(row)
        listed = {int(unquote(index)) for index in tokens[1 : tokens.index("}") : 2]}
        for column in self._string_columns:
            if column not in listed and column in self._first_strings:
                row = _with_sparse_cell(row, column, self._first_strings[column])
        return row

    @property
    def _goes_first(self) -> bool:
        """Under ``-C -n``, MEKA would take a new last attribute for a label."""
        return (self.header.meka_count or 0) < 0

    def header_text(self, n_rows: int) -> str:
        lines = lines_of(self.header.text)
        if self.column:
            attribute = Attribute(self.column.name, "nominal", tuple(map(str, self.column.parts)))
            if self._goes_first:
                declares = [line.lstrip(BLANKS).lower().startswith("@attribute") for line in lines]
                place = declares.index(True)
            else:
                place = len(lines) - 1
            above = lines[place - 1]
            line_end = above[len(above.rstrip("\r\n")) :]
            lines.insert(place, declaration(attribute) + line_end)
        return "".join(lines)

    def rows(self, advance: Advance) -> Iterator[str]:
        rows = self.plain_rows(advance)
        if not self.column:
            return rows
        cells = (quote(str(cell)) for cell in self.column.cells())
        if self._goes_first:
            return map(self._with_first, rows, cells)
        return map(self._with_last, rows, cells)

    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        for row in self.plain_rows(int):
            cells = self._columns_and_tokens(row)
            yield {self.names[column]: unquote(token) for column, token in cells}

    def _columns_and_tokens(self, row: str) -> Iterator[tuple[int, str]]:
        layout, tokens = split_rows([(0, row)], len(self.names))
        return zip(layout.columns.tolist(), tokens, strict=True)

    def _with_last(self, row: str, cell: str) -> str:
        width = len(self.header.attributes)
        if _is_sparse(row):
            return _with_sparse_cell(row, width, cell)
        if _NEEDS_TOKENS.search(row):
            _, ends = _tokens_and_ends(row)
            end = ends[width - 1]
        else:
            end = len(row.rstrip(BLANKS))
        return f"{row[:end]},{cell}{row[end:]}"

    def _with_first(self, row: str, cell: str) -> str:
        if not _is_sparse(row):
            return f"{cell},{row}"
        tokens, ends = _tokens_and_ends(row)
        indices = range(1, tokens.index("}"), 2)
        done = ends[0]
        pieces = [row[:done], f"0 {cell}"]
        if indices:
            pieces.append(",")
        for index in indices:
            between = row[done : ends[index] - len(tokens[index])]
            pieces += [between, str(int(unquote(tokens[index])) + 1)]
            done = ends[index]
        return "".join([*pieces, row[done:]])


def quote(text: str) -> str:
    """The token that Weka reads as this text."""
    if _BARE.fullmatch(text) and text != "?":
        return text
    return f"'{text.translate(_ESCAPES)}'"


def declaration(attribute: Attribute) -> str:
    kind: str = attribute.kind
    if kind == "nominal":
        kind = f"{{{','.join(map(quote, attribute.values))}}}"
    elif attribute.date_format:
        kind += f" {quote(attribute.date_format)}"
    return f"@attribute {quote(attribute.name)} {kind}"


def _is_sparse(row: str) -> bool:
    return row.lstrip(BLANKS).startswith("{")


def _with_sparse_cell(row: str, column: int, cell: str) -> str:
    """The row must lack that column. The cell goes after the last one with a lower index."""
    tokens, ends = _tokens_and_ends(row)
    before = tokens.index("}") - 1
    is_empty = before == 0
    while before and int(unquote(tokens[before - 1])) > column:
        before -= 2
    entry = f"{column} {cell}"
    if before:
        entry = f",{entry}"
    elif not is_empty:
        entry = f"{entry},"
    return row[: ends[before]] + entry + row[ends[before] :]


def _tokens_and_ends(row: str) -> tuple[list[str], list[int]]:
    tokens = tokens_of(row)
    ends = []
    end = 0
    for token in tokens:
        end = row.index(token, end) + len(token)
        ends.append(end)
    return tokens, ends
