"""Finding a table's header, below any title, and holding the rows to it."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

from mlstrat_weka._text import shorten
from mlstrat_weka.data import limits
from mlstrat_weka.data.files import BLOCK_CHARACTERS, BOM, Advance, InputFile, lines_of
from mlstrat_weka.data.selection import ColumnNames, Selection, is_positional
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.csv.blocks import Block, LineBlock, RecordBlock
from mlstrat_weka.formats.csv.records import CsvRecord, Dialect, QuotingError
from mlstrat_weka.labels.reading import declaration, warn
from mlstrat_weka.labels.values import is_binary, value_of
from mlstrat_weka.pickling import Stored

_Piece = CsvRecord | LineBlock

_SINGLE_QUOTES = (
    "The file has cells in single quotes, as Weka saves them, but CSV has double quotes. Save it "
    "from Weka as ARFF instead"
)
_KEPT = "and is read as a row. If it is none, remove it"
_SKIPPED = "and is no row. If its labels are negative or absent, pass --missing negative"
_PASSED_OVER = (
    "and is no row. Programs that count it, as pandas does, number later rows differently"
)


@dataclass(frozen=True)
class Header(Stored):
    names: tuple[str, ...]
    label_columns: list[int]
    text: str
    """With everything above it."""
    line: int
    """0 where the file has no header."""

    def rows(
        self, file: InputFile, dialect: Dialect, advance: Advance = int
    ) -> Iterator[CsvRecord]:
        """The rows below the header, each checked against it."""
        for block in self.blocks(file, dialect, advance):
            if isinstance(block, RecordBlock):
                yield from block.records
            else:
                yield from dialect.records_from(file, (block.first_line, block.text), iter([]))

    def blocks(self, file: InputFile, dialect: Dialect, advance: Advance = int) -> Iterator[Block]:
        """The same rows, many at a time."""
        records: list[CsvRecord] = []
        length = 0
        try:
            for piece in self._checked(file, dialect, advance):
                if isinstance(piece, CsvRecord):
                    records.append(piece)
                    length += len(piece.text)
                if records and (length > BLOCK_CHARACTERS or isinstance(piece, LineBlock)):
                    yield RecordBlock(records)
                    records, length = [], 0
                if isinstance(piece, LineBlock):
                    yield piece
        except InputError:
            # A fault in the cells of an earlier row is to be named first.
            if records:
                yield RecordBlock(records)
            raise
        if records:
            yield RecordBlock(records)

    def _checked(self, file: InputFile, dialect: Dialect, advance: Advance) -> Iterator[_Piece]:
        width, is_questioned = len(self.names), False
        for record in self._without_blanks(file, dialect, advance):
            if isinstance(record, LineBlock):
                yield record
                continue
            found = len(record.cells)
            if dialect.is_ragged and set(range(found, width)) <= set(self.label_columns):
                absent = [""] * (width - found)
                record = record._replace(cells=record.cells + absent, n_absent=len(absent))
            # Empty cells beyond the header are a spreadsheet's leftovers.
            elif found < width or (found > width and record.filled_width > width):
                raise file.error(record.line, self._wrong_width(record, file, dialect))
            if width > 1 and record.cells[1] == self.names[1] and self._is_repeated(record):
                raise file.error(
                    record.line, "the header is repeated. Give each file by itself, not joined"
                )
            if record.n_lines > 1 and width > 1 and not is_questioned:
                is_questioned = _question_quotes(file, dialect, record)
            yield record

    def _without_blanks(
        self, file: InputFile, dialect: Dialect, advance: Advance
    ) -> Iterator[_Piece]:
        """What is below the header, but for the blank records that are no rows."""
        # Only a later row tells that these two are not the last lines.
        waiting: list[CsvRecord] = []
        latest_skipped: list[int] = []
        kept_lines: list[int] = []
        skipped_lines: list[int] = []
        above = ""
        for piece in self._pieces(file, dialect, advance):
            # On Windows, Python's csv module often ends every row with \r\r\n.
            ends_the_row_above = piece.text == "\r\n" and above.endswith("\r")
            above = piece.text
            if isinstance(piece, CsvRecord):
                if piece.line <= self.line or ends_the_row_above:
                    continue
                if piece.is_blank:
                    if self._may_be_a_row(piece, dialect):
                        waiting.append(piece._replace(cells=piece.cells or [""]))
                    elif len(piece.cells) >= len(self.names) > 1:
                        latest_skipped.append(piece.line)
                    continue
            if waiting or latest_skipped:
                kept_lines += [empty.line for empty in waiting]
                skipped_lines += latest_skipped
                yield from waiting
                waiting, latest_skipped = [], []
            yield piece
        _point_out(file, skipped_lines, _PASSED_OVER)
        last_lines = [empty.line for empty in waiting]
        if dialect.keeps_last_empty:
            yield from waiting
            _point_out(file, kept_lines + last_lines, _KEPT)
        else:
            _point_out(file, kept_lines, _KEPT)
            _point_out(file, last_lines, _SKIPPED if self.label_columns else "and is no row")

    def _pieces(self, file: InputFile, dialect: Dialect, advance: Advance) -> Iterator[_Piece]:
        """Each chunk as one block, or else as records, where some line needs a closer look."""
        with closing(file.chunks(advance, dialect.skip)) as chunks:
            for line, text in chunks:
                block = None
                if line > max(self.line, 1):  # The first line may have a BOM.
                    block = LineBlock.of(line, text, dialect, len(self.names))
                if block is None or block.has_blank_row() or self._may_be_repeated_in(block):
                    yield from dialect.records_from(file, (line, text), chunks)
                else:
                    yield block

    def _may_be_repeated_in(self, block: LineBlock) -> bool:
        return self.line > 0 and len(self.names) > 1 and self.names[1] in block.cells([1])

    def _may_be_a_row(self, blank: CsvRecord, dialect: Dialect) -> bool:
        """Where a table has labels and other columns too, a true row has something in those."""
        width = len(self.names)
        has_every_cell = max(len(blank.cells), 1) >= width or dialect.is_ragged
        # Predictions are joined to their rows by position, so where no labels are read, it stays.
        return dialect.keeps_empty and has_every_cell and len(self.label_columns) in (0, width)

    def _is_repeated(self, record: CsvRecord) -> bool:
        cells = (cell.strip(f' "{BOM}') for cell in record.cells)
        return self.line > 0 and all(c == n for c, n in zip(cells, self.names, strict=False))

    def _wrong_width(self, record: CsvRecord, file: InputFile, dialect: Dialect) -> str:
        found, width = len(record.cells), len(self.names)
        problem = (
            f"the row has {found:,} cell{'s' * (found != 1)}, but the "
            f"{'header' if self.line else 'first'} has {width:,}"
        )
        if not self.line and len(self.label_columns) == 1 and dialect.delimiter != "\t":
            problem += ". If each line is one cell of tags, pass --delimiter tab"
        ends_in_labels = {min(found, width) - 1, width - 1} <= set(self.label_columns)
        if ends_in_labels and not is_binary([value_of(record.cells[-1])]):
            problem += f". If a row has a cell for each of its labels, pass {declaration('slots')}"
        if found < width:
            return problem
        if _has_single_quotes(record.text, dialect):
            return f"{problem}. {_SINGLE_QUOTES}"
        hint = f"A cell that holds {dialect.delimiter!r} must be quoted"
        rows = [r for r in dialect.sample(file) if r.line > self.line and not r.is_blank]
        if self.line and all(len(row.cells) == width + 1 for row in rows):
            hint = (
                "If each row starts with a row name, as R writes it, choose the labels by name and "
                f"put one {dialect.delimiter!r} at the start of the header. {hint}"
            )
        return f"{problem}. {hint}"


def _point_out(file: InputFile, empty_lines: Sequence[int], outcome: str) -> None:
    """A line of empty cells may be a row or a leftover, so neither reading is silent."""
    if not empty_lines:
        return
    doubt = f"{file.shown}, line {empty_lines[0]} has only empty cells, {outcome}"
    if len(empty_lines) > 1:
        doubt += f". That goes for {len(empty_lines):,} lines in all"
    warn(doubt)


def read_header(file: InputFile, dialect: Dialect, labels: Selection | None) -> Header:
    """The first record that is not too narrow for a header, and that has the label columns."""
    records = _sample(file, dialect)
    widths = [record.filled_width for record in records if not record.is_blank]
    width = min(widths[-50:]) if dialect.is_ragged else median_high(widths)
    first_error = None
    for position, record in enumerate(records):
        if _is_title(record, width, records[position + 1 : position + 2]):
            continue
        try:
            return _header(file, dialect, record, records[position + 1 :], labels)
        except InputError as error:
            first_error = first_error or error
            if record.filled_width >= width and not dialect.is_ragged:
                break
    raise first_error or InputError(f"{file.shown} has no header")


def header_at(file: InputFile, dialect: Dialect, labels: Selection | None) -> Header:
    """The record that starts after the lines that the dialect skips."""
    record, *below = _sample(file, dialect)
    if record.is_blank:
        raise file.error(record.line, "this is given as the header row, but it is blank")
    return _header(file, dialect, record, below, labels)


def numbered_header(file: InputFile, dialect: Dialect, labels: Selection | None) -> Header:
    """For a file that has none: the columns of its first row, named 1, 2 and so on."""
    first = next(record for record in _sample(file, dialect) if not record.is_blank)
    names = tuple(map(str, range(1, len(first.cells) + 1)))
    return Header(names, ColumnNames(names, file.shown).select(labels), _above(file, 1), 0)


def _sample(file: InputFile, dialect: Dialect) -> list[CsvRecord]:
    records = dialect.sample(file)
    if not any(record.filled_width for record in records):
        deque(dialect.records(file), 0)  # It may be a fault that left the sample empty.
        where = f" from line {dialect.skip + 1} on" * bool(dialect.skip)
        raise InputError(f"{file.shown} is empty{where}")
    return records


def _header(
    file: InputFile,
    dialect: Dialect,
    record: CsvRecord,
    below: Sequence[CsvRecord],
    labels: Selection | None,
) -> Header:
    names = tuple(cell.strip() for cell in record.cells[: record.filled_width])
    if len(names) > limits.COLUMNS:
        raise file.error(record.line, f"more columns than the limit, {limits.COLUMNS:,}")
    counts_from_the_start = is_positional(labels) and not str(labels).startswith("-")
    if _has_row_names(record, below, dialect) and not counts_from_the_start:
        names = ("", *names)
    try:
        columns = ColumnNames(names, file.shown).select(labels)
    except InputError as error:
        if _has_single_quotes(record.text, dialect):
            raise file.error(
                record.line, f"the label columns are not found. {_SINGLE_QUOTES}"
            ) from None
        spaced = [len(r.cells) < 2 and " " in r.text for r in below if not r.is_blank]
        if len(names) == 1 and not dialect.is_padded and spaced and all(spaced):
            hint = "If spaces separate the cells, pass --delimiter whitespace"
            raise InputError(f"{str(error).rstrip('.')}. {hint}") from None
        raise
    _require_names(file, record.line, names, columns)
    return Header(names, columns, _above(file, record.line) + record.text, record.line)


def _above(file: InputFile, line: int) -> str:
    """The text before a line, which for the first is the BOM or nothing."""
    with closing(file.lines()) as lines:
        return "".join(islice(lines, line - 1)) or BOM * next(lines, "").startswith(BOM)


def _is_title(record: CsvRecord, width: int, following: Sequence[CsvRecord]) -> bool:
    filled = sum(bool(cell.strip()) for cell in record.cells)
    # A header may be the last of some comments, as in AudioSet's files.
    is_comment = record.text.startswith("#") and (
        len(record.cells) != width
        or any(r.text.startswith("# ") and len(r.cells) == width for r in following)
    )
    return is_comment or not filled or (record.filled_width < width and 2 * filled <= width)


def _has_row_names(header: CsvRecord, below: Sequence[CsvRecord], dialect: Dialect) -> bool:
    """Distinct first cells with no name above them: in R's quotes, or in a padded table."""
    rows = [record for record in below if not record.is_blank]
    width = len(header.cells) + 1
    quoted = dialect.delimiter.join(f'"{cell}"' for cell in header.cells)
    is_from_r = header.text.rstrip("\r\n") == quoted and all(row.text[0] == '"' for row in rows)
    return (
        (is_from_r or (dialect.is_padded and not dialect.is_ragged))
        and all(len(row.cells) == width for row in rows)
        and any(row.filled_width == width for row in rows)
        and len({row.cells[0] for row in rows}) == len(rows)
    )


def _has_single_quotes(text: str, dialect: Dialect) -> bool:
    edge = re.escape(dialect.delimiter)
    return re.search(rf"(?:^|{edge})'(?:[^'\\]|\\.)++'(?:{edge}|\s*$)", text) is not None and (
        '"' not in text
    )


def _question_quotes(file: InputFile, dialect: Dialect, record: CsvRecord) -> bool:
    """Two stray quotes make one cell of all the rows between them. Tells whether it warned."""
    lines = [line for line in lines_of(record.text) if line.strip()]
    gaps = len(record.cells) - 1
    like_rows = sum(
        line.count(dialect.delimiter) == gaps and not line[0].isspace() for line in lines
    )
    if len(lines) < 2 or like_rows < 0.9 * len(lines):
        return False
    problem = (
        f"{file.shown}, line {record.line}: a quote opens a cell that ends on line "
        f"{record.line + record.n_lines - 1}, though each of these lines looks like a row. A quote "
        'inside a cell is written "", and the cell is quoted'
    )
    # Prose rarely has tabs, but a few of its lines may well have one comma each.
    is_unlike_prose = dialect.delimiter == "\t" or len(lines) >= 10
    if is_unlike_prose and not _quotes_with_care(file, dialect):
        raise QuotingError(problem)
    if is_doubtful := is_unlike_prose or len(lines) * gaps > 2:
        warn(f"{problem}. They are read as one row")
    return is_doubtful


def _quotes_with_care(file: InputFile, dialect: Dialect) -> bool:
    """Whether its writer quotes a cell that holds the delimiter, or doubles a quote in one."""
    return any(
        dialect.delimiter in cell or ('"' in cell and cell.replace('"', '""') in record.text)
        for record in dialect.sample(file)
        if record.n_lines == 1
        for cell in record.cells
    )


def _require_names(file: InputFile, line: int, names: tuple[str, ...], columns: list[int]) -> None:
    chosen = [names[column] for column in columns]
    if "" in chosen:
        raise file.error(line, f"label column {columns[chosen.index('')] + 1} has no name")
    if twice := [name for name, count in Counter(chosen).items() if count > 1]:
        raise file.error(line, f"two label columns are named {shorten(twice[0])}")
