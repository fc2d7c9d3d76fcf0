"""``assignment.csv``: each row's part, checked against the report beside it when it is read."""

import os
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import ColumnNames
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.parts import PartsRequest
from mlstrat_weka.storage.report import REPORT, assignment_digest, read_report, reported_parts

ASSIGNMENT = "assignment.csv"


def write_assignment(folder: Path, assignment: NDArray[np.intp]) -> None:
    with (folder / ASSIGNMENT).open("w", encoding="ascii", newline="") as output:
        output.write("row,part\n")
        output.writelines(f"{row},{part}\n" for row, part in enumerate(assignment.tolist()))


def read_stored(
    path: str | os.PathLike[str], labels: Labels
) -> tuple[NDArray[np.intp], PartsRequest | None]:
    """The part of each row, and what the split aimed at if the report beside it tells.

    ``path`` is an assignment, or the folder that has it. One made for other data is refused.
    """
    file = InputFile.at(Path(path, ASSIGNMENT) if Path(path).is_dir() else path)
    pairs = _read_pairs(file)
    if len(pairs) != labels.n_rows:
        raise InputError(
            f"{file.shown} was made for other data: it has {len(pairs):,} rows, "
            f"and the data has {labels.n_rows:,}"
        )
    assignment = np.full(labels.n_rows, -1, np.intp)
    for line, row, part in pairs:
        if row >= labels.n_rows:
            raise file.error(line, f"there is no row {row}. Rows are counted from 0")
        if assignment[row] >= 0:
            raise file.error(line, f"row {row} is assigned twice")
        assignment[row] = part
    report = read_report(file.path.parent)
    is_unedited = report.get("assignment_digest") == assignment_digest(assignment)
    is_reported = is_unedited or (report and file.path.name == ASSIGNMENT)
    if is_reported and report["labels_digest"] != labels.digest():
        raise InputError(
            f"{file.shown} was made for other data: these labels, or the order of their rows, "
            f"differ from those in the {REPORT} beside it"
        )
    return assignment, reported_parts(report) if is_unedited else None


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
        row, part = (_whole_number(file, record.line, record.cells[column]) for column in columns)
        pairs.append((record.line, row, part))
    return pairs


def _whole_number(file: InputFile, line: int, cell: str) -> int:
    with suppress(ValueError):
        # Spreadsheets save 1,00 and NumPy saves 1.0e+00.
        number = float(re.sub(r",00?\s*$", "", cell))
        if number.is_integer() and 0 <= number < 2**31:
            return int(number)
    raise file.error(line, f"{shorten(cell)} is not a whole number from 0")
