"""Finding a table's header, below any title, and the label columns in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

from mlstrat_weka._text import shorten
from mlstrat_weka.data import limits
from mlstrat_weka.data.files import BOM, InputFile
from mlstrat_weka.data.selection import ColumnNames, Selection, is_positional
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.csv.records import Dialect, Record
from mlstrat_weka.labels.columns import is_binary, meaning


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]
    label_columns: list[int]
    text: str
    """With everything above it."""
    line: int
    n_records: int

    def rows(
        self, file: InputFile, dialect: Dialect, advance: Callable[[int], object] = int
    ) -> Iterator[Record]:
        """The records below the header that are not blank, each checked against it."""
        width = len(self.names)
        for record in islice(dialect.records(file, advance), self.n_records, None):
            if record.is_blank:
                continue
            found = len(record.cells)
            # Empty cells beyond the header are a spreadsheet's leftovers.
            if found < width or (found > width and record.filled_width > width):
                hint = f". A cell that holds {dialect.delimiter!r} must be quoted" * (found > width)
                cells = "1 cell" if found == 1 else f"{found:,} cells"
                raise file.error(
                    record.line, f"the row has {cells}, but the header has {width:,}{hint}"
                )
            if width > 1 and record.cells[1] == self.names[1] and self._is_repeated(record):
                raise file.error(
                    record.line, "the header is repeated. Give each file by itself, not joined"
                )
            yield record

    def _is_repeated(self, record: Record) -> bool:
        return all(c.strip(f' "{BOM}') == n for c, n in zip(record.cells, self.names, strict=False))


def read_header(file: InputFile, dialect: Dialect, labels: Selection | None) -> Header:
    """The first record that is not too narrow for a header, and that has the label columns."""
    records = dialect.sample(file)
    widths = [record.filled_width for record in records if not record.is_blank]
    if not any(widths):
        list(dialect.records(file))  # It may be a fault that left the sample empty.
        raise InputError(f"{file.shown} is empty")
    width = median_high(widths)
    first_error = None
    for position, record in enumerate(records):
        if _is_title(record, width):
            continue
        names = tuple(cell.strip() for cell in record.cells[: record.filled_width])
        if len(names) > limits.COLUMNS:
            raise file.error(record.line, f"more columns than the limit, {limits.COLUMNS:,}")
        try:
            columns = ColumnNames(names, file.shown).select(labels)
        except InputError as error:
            first_error = first_error or error
            if len(names) >= width:
                break
            continue
        if is_positional(labels) and _looks_like_data(names, columns):
            raise missing_header(file, record.line)
        _require_names(file, record.line, names, columns)
        text = "".join(above.text for above in records[: position + 1])
        return Header(names, columns, text, record.line, position + 1)
    raise first_error or InputError(f"{file.shown} has no header")


def missing_header(file: InputFile, line: int) -> InputError:
    return file.error(
        line,
        "this looks like a row of data, but the file needs a header. If it is the header, give "
        "the label columns by name",
    )


def _looks_like_data(names: tuple[str, ...], columns: list[int]) -> bool:
    return is_binary({meaning(names[column]) for column in columns} - {None})


def _is_title(record: Record, width: int) -> bool:
    filled = sum(bool(cell.strip()) for cell in record.cells)
    is_comment = record.text.startswith("#") and len(record.cells) != width
    return is_comment or not filled or (record.filled_width < width and 2 * filled <= width)


def _require_names(file: InputFile, line: int, names: tuple[str, ...], columns: list[int]) -> None:
    chosen = [names[column] for column in columns]
    if "" in chosen:
        raise file.error(line, f"label column {columns[chosen.index('')] + 1} has no name")
    seen: set[str] = set()
    for name in chosen:
        if name in seen:
            raise file.error(line, f"two label columns are named {shorten(name)}")
        seen.add(name)
