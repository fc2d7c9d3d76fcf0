"""What only a text table gets wrong: a row taken for the header, a stray cell, a row of totals."""

from collections.abc import Callable, Sequence

import numpy as np

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.csv.header import Header
from mlstrat_weka.formats.csv.records import Dialect
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.forms.list_text import literal_items
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.labels.reading import declaration, warn
from mlstrat_weka.labels.values import is_binary, value_of


def question_header(
    file: InputFile, dialect: Dialect, header: Header, tag_separator: str | None
) -> None:
    """For labels that were chosen by position, which fits a row as well as a header."""
    rows = [r.cells for r in dialect.sample(file) if r.line > header.line and not r.is_blank]
    remedy = (
        "If the file has none, pass --no-header (no_header=True). If this is the header, pass "
        f"--header-row {header.line} (header_row={header.line})"
    )
    names = [header.names[column] for column in header.label_columns]
    columns = [[cell for row in rows for cell in row[c : c + 1]] for c in header.label_columns]
    is_data = all(
        is_binary(value_of(cell) for cell in [name, *cells] if not is_missing(cell))
        for name, cells in zip(names, columns, strict=True)
    )
    if len(names) == 1:
        is_data |= literal_items(names[0]) is not None
        if tag_separator:
            tags = {tag.strip() for cell in columns[0] for tag in cell.split(tag_separator)}
            is_data |= not tags.isdisjoint(map(str.strip, names[0].split(tag_separator)))
    if is_data:
        raise file.error(
            header.line, f"this looks like a row of data, but the file needs a header. {remedy}"
        )
    are_numbered = len(names) > 2 and names == list(map(str, range(len(names))))
    if not are_numbered and not _stands_out(header.names, rows, tag_separator):
        warn(f"{file.shown}, line {header.line} is taken as the header, not as a row. {remedy}")


def question_first_row(file: InputFile, dialect: Dialect, tag_separator: str | None) -> None:
    """For a file that is said to have no header."""
    first, *rows = [record for record in dialect.sample(file) if not record.is_blank]
    is_title = 2 * first.filled_width <= min((row.filled_width for row in rows), default=0)
    if len(rows) <= 2:
        return
    if is_title or _stands_out(first.cells, [row.cells for row in rows], tag_separator):
        warn(
            f"{file.shown}, line {first.line} looks like a header or a title, but is read as a row"
        )


def _stands_out(first: Sequence[str], rows: list[list[str]], tag_separator: str | None) -> bool:
    """Whether some column has a name above cells that are all numbers, truth words or lists."""

    def is_name(cell: str) -> bool:
        values = map(value_of, cell.replace(tag_separator or ",", ",").split(","))
        has_text = any(isinstance(value, str) and not is_missing(value) for value in values)
        return has_text and literal_items(cell.strip()) is None

    for top, *cells in zip(first, *rows, strict=False):
        if not is_name(top):
            continue
        known = {cell for cell in cells if not is_missing(cell)}
        if known:
            values = set(map(value_of, known))
            breaks_a_pair = is_binary(values) and not is_binary({*values, value_of(top)})
            if breaks_a_pair or not any(map(is_name, known)):
                return True
    return False


def refuse_stray_cells(labels: Labels, place_of: Callable[[int], str]) -> None:
    """One row must not turn a column of 0 and 1 into classes, or double a column of counts."""
    last = labels.take([-1])
    are_counts = labels.counts.max(initial=0) > 3 and last.totals.max(initial=0) > 1
    if are_counts and np.array_equal(2 * last.totals, labels.totals):
        raise _totals_error(place_of(labels.n_rows - 1), labels.names[last.indices[0]])
    for name in labels.multiclass:
        label_of = {value_of(value): label for value, label in labels.classes_of(name).items()}
        odd = label_of.keys() - {0, 1}
        if len(label_of) != 3 or len(odd) != 1:
            continue
        value = odd.pop()
        if labels.counts[label_of[value]] > 1:
            continue
        row = int(labels.entry_rows()[labels.indices == label_of[value]][0])
        if isinstance(value, str):
            raise InputError(
                f"{place_of(row)}: label {shorten(name)} is 0 or 1 in every other row, but "
                f"{shorten(value)} here. If that is a class, pass {declaration('classes')}"
            )
        if row == labels.n_rows - 1 and value == labels.counts[label_of[1]]:
            raise _totals_error(place_of(row), name)


def _totals_error(place: str, name: str) -> InputError:
    return InputError(f"{place}: the last row holds the total of {shorten(name)}. Remove that row")
