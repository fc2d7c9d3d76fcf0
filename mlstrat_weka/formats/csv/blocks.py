"""Many rows of a text table at once, so that only the cells that are asked for become strings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.files import lines_of
from mlstrat_weka.data.numbers import Spans
from mlstrat_weka.formats.csv.records import CsvRecord, Dialect

_QUOTE, _LINE_FEED, _RETURN, _SPACE = b'"\n\r '


@dataclass(frozen=True)
class RecordBlock:
    """Records as the csv module read them."""

    records: list[CsvRecord]

    def __len__(self) -> int:
        return len(self.records)

    def numbered_texts(self) -> Iterable[tuple[int, str]]:
        return ((record.line, record.text) for record in self.records)

    def cells(self, columns: Sequence[int]) -> list[str]:
        """Those in some columns, row after row."""
        return [record.cells[column] for record in self.records for column in columns]

    def rows(self, columns: Sequence[int], further: int | None = None) -> Iterable[Sequence[str]]:
        """Each row's cells in some columns, and then all from the position ``further`` on."""
        for record in self.records:
            cells = [record.cells[column] for column in columns]
            if further is not None:
                cells += record.cells[further:]
            yield cells

    def spans(self, columns: Sequence[int]) -> Spans:
        return Spans.of(self.cells(columns))


@dataclass(frozen=True)
class LineBlock:
    """Lines that are each one row of the table's width. The methods are those of ``RecordBlock``.

    ``starts`` and ``ends`` have the shape (rows, columns), and include a cell's quotes.
    """

    first_line: int
    text: str
    content: bytes
    delimiter: bytes
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    has_quotes: bool

    @classmethod
    def of(cls, first_line: int, text: str, dialect: Dialect, width: int) -> "LineBlock | None":
        """None unless the csv module would surely find the same cells, and no fault."""
        if dialect.delimiter == " " or not dialect.delimiter.isascii():
            return None
        content = text.encode()
        if not content.endswith(b"\n"):
            content += b"\n"
        codes = np.frombuffer(content, np.uint8)
        is_line_end = codes == _LINE_FEED
        ends_a_cell = is_line_end | (codes == ord(dialect.delimiter))
        ends: NDArray[np.int64] = np.flatnonzero(ends_a_cell).astype(np.int64, copy=False)

        has_quotes = dialect.quoted and '"' in text
        if has_quotes:
            quotes = np.flatnonzero(codes == _QUOTE)
            if not _enclose_whole_cells(quotes, codes, ends_a_cell):
                return None
            ends = _outside(quotes, ends)

        # This also rules out a line break within quotes.
        n_lines = np.count_nonzero(is_line_end)
        if len(ends) != n_lines * width or not is_line_end[ends[width - 1 :: width]].all():
            return None
        starts = np.concatenate(([0], ends[:-1] + 1)).reshape(n_lines, width)
        ends = ends.reshape(n_lines, width)
        if "\r" in text:
            has_return = codes[ends[:, -1] - 1] == _RETURN
            if text.endswith("\r") or has_return.sum() != np.count_nonzero(codes == _RETURN):
                return None
            ends[:, -1] -= has_return
        return cls(first_line, text, content, dialect.delimiter.encode(), starts, ends, has_quotes)

    def __len__(self) -> int:
        return len(self.starts)

    def has_blank_row(self) -> bool:
        # Mostly one byte of the first or last cell shows that a row is filled.
        outer = self.spans([0, -1])
        codes = outer.codes[outer.starts]
        is_filled = (codes > _SPACE) & (codes < 128) & (outer.starts < outer.ends)
        if (is_filled[::2] | is_filled[1::2]).all():
            return False
        if all(map(str.strip, self.cells([0]))):
            return False
        rows = self.rows(range(self.starts.shape[1]))
        return not all(any(map(str.strip, row)) for row in rows)

    def numbered_texts(self) -> Iterable[tuple[int, str]]:
        return enumerate(lines_of(self.text), self.first_line)

    def cells(self, columns: Sequence[int]) -> list[str]:
        if columns == range(self.starts.shape[1]) and not self.has_quotes:
            joined = self.content.replace(b"\r", b"").replace(self.delimiter, b"\n").decode()
        else:
            joined = self._with_quotes(columns).lines()
        cells = joined.split("\n")
        cells.pop()
        # The csv module drops the spaces before a cell.
        if " " in joined:
            cells = list(map(str.lstrip, cells, repeat(" ")))
        if self.has_quotes and '"' in joined:
            cells = list(map(_unquoted, cells))
        return cells

    def rows(self, columns: Sequence[int], further: int | None = None) -> Iterable[Sequence[str]]:
        if not columns:
            return repeat((), len(self))
        # One iterator in every place deals the cells out, a row at a time.
        cells = iter(self.cells(columns))
        return zip(*[cells] * len(columns), strict=True)

    def spans(self, columns: Sequence[int]) -> Spans:
        spans = self._with_quotes(columns)
        if not self.has_quotes:
            return spans
        is_quoted = spans.codes[spans.starts] == _QUOTE
        return Spans(spans.content, spans.starts + is_quoted, spans.ends - is_quoted)

    def _with_quotes(self, columns: Sequence[int]) -> Spans:
        chosen = np.asarray(columns, np.intp)
        starts, ends = self.starts.take(chosen, axis=1), self.ends.take(chosen, axis=1)
        return Spans(self.content, starts.ravel(), ends.ravel())


Block = RecordBlock | LineBlock


def _enclose_whole_cells(
    quotes: NDArray[np.intp], codes: NDArray[np.uint8], ends_a_cell: NDArray[np.bool_]
) -> bool:
    """Whether each quote starts a cell, ends one, or is doubled inside one."""
    if len(quotes) % 2:
        return False
    # Before the text's first byte comes its last, which is a line feed.
    before, after = quotes[::2] - 1, quotes[1::2] + 1
    open_a_cell = ends_a_cell[before] | (codes[before] == _QUOTE)
    close_a_cell = ends_a_cell[after] | (codes[after] == _QUOTE) | (codes[after] == _RETURN)
    return bool(open_a_cell.all() and close_a_cell.all())


def _outside(quotes: NDArray[np.intp], places: NDArray[np.int64]) -> NDArray[np.int64]:
    """The places that lie between no pair of quotes."""
    run_lengths = np.diff(places.searchsorted(quotes), prepend=0, append=len(places))
    is_outside = np.arange(len(run_lengths)) % 2 == 0
    return places.compress(is_outside.repeat(run_lengths))


def _unquoted(cell: str) -> str:
    if cell.startswith('"'):
        return cell[1:-1].replace('""', '"')
    return cell
