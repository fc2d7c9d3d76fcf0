"""A stored split: ``assignment.csv``, checked against the report and the memory beside it."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import ColumnNames, name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.storage.memory import MEMORY, Column, digest_of, groups_in, ignored_by, memory_of
from mlstrat_weka.storage.report import (
    REPORT,
    assignment_digest,
    labels_digest,
    read_report,
    report_text,
)

ASSIGNMENT = "assignment.csv"

_StrPath = str | os.PathLike[str]
# What a spreadsheet would run. An id such as -5 or -x7Q can call nothing, and stays as it is.
_FORMULA = re.compile(r"'*(=|[-+@].*[(|!])", re.DOTALL)


def stored_files(
    labels: Labels,
    assignment: NDArray[np.intp],
    ids: Column | None,
    groups: Sequence[Column],
    details: Mapping[str, Any],
) -> dict[str, Iterable[str]]:
    """The lines of each file. ``details`` go into the report."""
    files: dict[str, Iterable[str]] = {}
    details, ends = dict(details), cast(Iterator[str], repeat(""))
    if ids is not None:
        if len(set(ids.texts)) < len(assignment):
            raise InputError(
                "some ids are the same as text, as 7 and '7' are, so they cannot be stored"
            )
        details |= {"id_column": ids.name, "ids_digest": digest_of(ids.texts)}
        ends = (f",{_as_cell(text)}" for text in ["id", *ids.texts])
    if ignored := ignored_by(groups):
        details["duplicates_ignore"] = ignored
    if memory := memory_of(ids, groups):
        details["memory_digest"], files[MEMORY] = digest_of(memory), [json.dumps(memory)]
    lines = chain(["row,part"], (f"{row},{part}" for row, part in enumerate(assignment.tolist())))
    report = report_text(labels, assignment, details)
    return {ASSIGNMENT: map(str.__add__, lines, ends), REPORT: [report], **files}


def _as_cell(text: str) -> str:
    # The csv module would leave a lone carriage return unquoted.
    text = f"'{text}" if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,"\r\n]', text) else text


def write_stored(folder: Path, files: Mapping[str, Iterable[str]]) -> None:
    for name, lines in files.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as output:
            output.writelines(f"{line}\n" for line in lines)


def assignment_path(path: _StrPath) -> Path:
    """From an assignment, or the folder that has it."""
    return Path(path, ASSIGNMENT) if Path(path).is_dir() else Path(path)


@dataclass(frozen=True, eq=False)
class StoredSplit:
    shown: str
    assignment: NDArray[np.intp]
    report: dict[str, Any]
    """Empty if there is none about this assignment."""
    ids: Column | None
    groups: tuple[Column, ...]
    has_lost_memory: bool

    @classmethod
    def read(cls, path: _StrPath, *, wants_ids: bool) -> "StoredSplit":
        """A column ``id`` is read if it is wanted, or if the report tells of it."""
        file = InputFile.at(assignment_path(path))
        assignment, texts = _read_rows(file)
        report = read_report(file.path.parent)
        is_unedited = report.get("assignment_digest") == assignment_digest(assignment)
        report = report if is_unedited or file.path.name == ASSIGNMENT else {}
        if "ids_digest" in report and report["ids_digest"] != digest_of(texts):
            raise InputError(
                f"the ids in {file.shown} are not those that were stored. A spreadsheet may have "
                "changed them, as 007 to 7. Restore the file"
            )
        memory: dict[str, Any] = {"absent_ids": {}, "groups": []}
        has_lost_memory = "memory_digest" in report
        with suppress(OSError, ValueError, RecursionError):
            found = json.loads(file.path.with_name(MEMORY).read_bytes()) if has_lost_memory else {}
            if digest_of(found) == report.get("memory_digest"):
                memory, has_lost_memory = found, False
        ids = None
        if texts and (wants_ids or "ids_digest" in report):
            if len(set(texts) - {""}) < len(texts):
                raise InputError(f"{file.shown} has ids that are repeated or missing")
            rows = np.arange(len(texts), dtype=np.int64)
            ids = Column(report.get("id_column"), rows, texts, memory["absent_ids"])
        groups = groups_in(memory, report.get("duplicates_ignore", ()))
        return cls(file.shown, assignment, report, ids, groups, has_lost_memory)

    @property
    def is_unedited(self) -> bool:
        return self.report.get("assignment_digest") == assignment_digest(self.assignment)

    def require_rows(self, labels: Labels, *, is_whole: bool = False) -> None:
        """Refuse data whose rows, or else whose first rows, are not those that were split."""
        n_rows, report = len(self.assignment), self.report
        by_id = ". To match rows by id, pass ids (--id)" if self.ids else ""
        if n_rows > labels.n_rows or n_rows < (labels.n_rows if is_whole else 1):
            raise InputError(
                f"{self.shown} was made for other data: it has {n_rows:,} rows, "
                f"and the data has {labels.n_rows:,}{by_id}"
            )
        readings = [labels] if is_whole else _earlier_readings(labels.take(slice(n_rows)), report)
        if report and report["labels_digest"] not in map(labels_digest, readings):
            raise InputError(
                f"{self.shown} was made for other data: these labels, or the order of their rows, "
                f"differ from those in the {REPORT} beside it"
                + (by_id or _hint(report, labels, is_whole))
            )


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


def _read_rows(file: InputFile) -> tuple[NDArray[np.intp], list[str]]:
    """Each row's part, and its id if the file has any."""
    # Imported here, since every split writes an assignment and few commands read one.
    from mlstrat_weka.formats.csv.header import read_header
    from mlstrat_weka.formats.csv.records import Dialect, detect_delimiter

    dialect = Dialect(detect_delimiter(file, None))
    header = read_header(file, dialect, ["row", "part"])
    columns = list(map(ColumnNames(header.names, file.shown).position, ["row", "part"]))
    id_columns = [column for column, name in enumerate(header.names) if name_key(name) == "id"]
    entries = []
    for record in header.rows(file, dialect):
        cells = [record.cells[column] for column in columns]
        row, part = map(whole_number, cells)
        if row is None or part is None:
            wrong = cells[row is not None]
            raise file.error(record.line, f"{shorten(wrong)} is not a whole number from 0")
        text = record.cells[id_columns[0]].strip() if id_columns else ""
        entries.append((record.line, row, part, text))
    assignment, texts = np.full(len(entries), -1, np.intp), [""] * len(entries)
    for line, row, part, text in entries:
        if row >= len(entries):
            raise file.error(line, f"there is no row {row}. Rows are counted from 0")
        if assignment[row] >= 0:
            raise file.error(line, f"row {row} is assigned twice")
        assignment[row] = part
        texts[row] = text.removeprefix("'") if _FORMULA.match(text) else text
    return assignment, texts if id_columns else []


def whole_number(cell: str) -> int | None:
    """The number from 0 that a cell holds, if any. Spreadsheets save 1,00 and NumPy 1.0e+00."""
    with suppress(ValueError):
        number = float(re.sub(r",00?\s*$", "", cell))
        if number.is_integer() and 0 <= number < 2**31:
            return int(number)
    return None
