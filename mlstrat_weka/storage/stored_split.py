"""``assignment.csv``: each row's part, checked against the report beside it when it is read."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import ColumnNames
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.storage.report import (
    REPORT,
    Aim,
    assignment_digest,
    labels_digest,
    named_parts,
    read_report,
    reported_parts,
)

ASSIGNMENT = "assignment.csv"

_StrPath = str | os.PathLike[str]
_Stored = tuple[NDArray[np.intp], Aim | None]


def write_assignment(folder: Path, assignment: NDArray[np.intp]) -> None:
    with (folder / ASSIGNMENT).open("w", encoding="ascii", newline="") as output:
        output.write("row,part\n")
        output.writelines(f"{row},{part}\n" for row, part in enumerate(assignment.tolist()))


def assignment_path(path: _StrPath) -> Path:
    """From an assignment, or the folder that has it."""
    return Path(path, ASSIGNMENT) if Path(path).is_dir() else Path(path)


def read_stored(path: _StrPath, labels: Labels) -> _Stored:
    """The part of each row, and what the split aimed at if the report beside it tells.

    ``path`` is an assignment, or the folder that has it. One made for other data is refused.
    """
    return _read(path, labels, is_whole=True)


def read_first_rows(path: _StrPath, labels: Labels) -> _Stored:
    """The same for a split of the first rows, made before the others were added."""
    return _read(path, labels, is_whole=False)


def _read(path: _StrPath, labels: Labels, *, is_whole: bool) -> _Stored:
    file = InputFile.at(assignment_path(path))
    pairs = _read_pairs(file)
    n_rows = len(pairs)
    if n_rows > labels.n_rows or n_rows < (labels.n_rows if is_whole else 1):
        raise InputError(
            f"{file.shown} was made for other data: it has {n_rows:,} rows, "
            f"and the data has {labels.n_rows:,}"
        )
    assignment = np.full(n_rows, -1, np.intp)
    for line, row, part in pairs:
        if row >= n_rows:
            raise file.error(line, f"there is no row {row}. Rows are counted from 0")
        if assignment[row] >= 0:
            raise file.error(line, f"row {row} is assigned twice")
        assignment[row] = part
    report = read_report(file.path.parent)
    is_unedited = report.get("assignment_digest") == assignment_digest(assignment)
    is_reported = is_unedited or (report and file.path.name == ASSIGNMENT)
    readings = [labels] if is_whole else _earlier_readings(labels.take(np.arange(n_rows)), report)
    if is_reported and report["labels_digest"] not in map(labels_digest, readings):
        raise InputError(
            f"{file.shown} was made for other data: these labels, or the order of their rows, "
            f"differ from those in the {REPORT} beside it{_hint(report, labels, is_whole)}"
        )
    if not is_unedited:
        return assignment, None
    return assignment, reported_parts(report) if is_whole else named_parts(report)


def _earlier_readings(first: Labels, report: dict[str, Any]) -> Iterator[Labels]:
    """The first rows' labels as they may have been read alone: new rows can bring new labels."""
    yield first
    yield first.only(first.counts > 0)  # New tags or classes, anywhere among the old.
    yield first.only(np.arange(first.n_labels) < report.get("labels", 0))  # New last columns.


def _hint(report: dict[str, Any], labels: Labels, is_whole: bool) -> str:
    was_counted = bool(report.get("options", {}).get("counts"))
    if was_counted != (labels.amounts is not None):
        return f". It was made {'with' if was_counted else 'without'} --counts"
    return "" if is_whole else ". The earlier rows must come first, in their earlier order"


def _read_pairs(file: InputFile) -> list[tuple[int, int, int]]:
    """Each line's number, row and part."""
    # Imported here, since every split writes an assignment and few commands read one.
    from mlstrat_weka.formats.csv.header import read_header
    from mlstrat_weka.formats.csv.records import Dialect, detect_delimiter

    dialect = Dialect(detect_delimiter(file, None))
    header = read_header(file, dialect, ["row", "part"])
    columns = list(map(ColumnNames(header.names, file.shown).position, ["row", "part"]))
    pairs = []
    for record in header.rows(file, dialect):
        cells = [record.cells[column] for column in columns]
        row, part = map(whole_number, cells)
        if row is None or part is None:
            wrong = cells[row is not None]
            raise file.error(record.line, f"{shorten(wrong)} is not a whole number from 0")
        pairs.append((record.line, row, part))
    return pairs


def whole_number(cell: str) -> int | None:
    """The number from 0 that a cell holds, if any. Spreadsheets save 1,00 and NumPy 1.0e+00."""
    with suppress(ValueError):
        number = float(re.sub(r",00?\s*$", "", cell))
        if number.is_integer() and 0 <= number < 2**31:
            return int(number)
    return None
