"""A split's record on disk: ``assignment.csv``, with the report and the memory beside it."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import ColumnNames, name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.assignment import whole_number
from mlstrat_weka.splitting.keys import Duplicates, Keys, as_keys, source_named, stored_name
from mlstrat_weka.splitting.record.order import RowOrder
from mlstrat_weka.splitting.record.record import SplitRecord
from mlstrat_weka.splitting.record.report import (
    REPORT,
    Report,
    assignment_digest,
    digest_of,
    group_sources,
    read_report,
    replaced_report,
    report_text,
    reported_balance,
    reported_parts,
    reported_reading,
    version_of,
)
from mlstrat_weka.splitting.resolving import Origin
from mlstrat_weka.storage.output import new_files

ASSIGNMENT = "assignment.csv"
MEMORY = "memory.json"

_StrPath = str | os.PathLike[str]
# What a spreadsheet would run as a formula. It takes a negative number for just that.
_FORMULA = re.compile(r"'*+(?:[=+@]|-(?![0-9]++(?:\.[0-9]++)?\Z))")
_FORMULA_OF_0_3_0 = re.compile(r"'*+(=|[-+@].*[(|!])", re.DOTALL)
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_WITHOUT_DATA_FILES: Report = {
    "inputs": [],
    "fixed_column": None,
    "extends": None,
    "files": [],
    "converted_to": None,
    "added_column": None,
    "order": None,
}


def save_record(
    record: SplitRecord, labels: Labels, facts: Report, folder: Path, *, force: bool
) -> None:
    """Store a split without data files. Those of this very split stay, and others are refused."""
    version = version_of_record(record)

    def obsolete() -> list[str]:
        replaced = replaced_report(folder)
        require_current(record, folder, replaced)
        data_files = [name for name in replaced.get("files", ()) if (folder / str(name)).exists()]
        if data_files and version_of(replaced) != version:
            raise InputError(
                f"{folder} holds the data files of another split ({first_few(data_files, 3)}), "
                "which would contradict this one. Replace them too with write_parts(data, split, "
                "folder, force=True), or choose another folder"
            )
        return [MEMORY] if "memory_digest" in replaced else []

    stored = replaced_report(folder)
    if version_of(stored) == version:
        listed = {key: stored[key] for key in (*_WITHOUT_DATA_FILES, "side_files") if key in stored}
        facts = {**facts, **listed}
    with new_files(folder, force=force, obsolete=obsolete, seal=REPORT) as staged:
        write_files(staged, record_files(record, labels, facts))


def record_files(record: SplitRecord, labels: Labels, details: Report) -> dict[str, Iterable[str]]:
    """The lines of each file. ``details`` go into the report."""
    report = {**_WITHOUT_DATA_FILES, **details, **_request_in_report(record)}
    files: dict[str, Iterable[str]] = {ASSIGNMENT: _assignment_lines(record)}
    if record.ids is not None:
        record.ids.require_distinct()
        _require_encodable(record.ids)
        report["id_column"] = record.ids.column_name
        report["ids_digest"] = digest_of(record.ids.texts)
    memory = _memory_of(record)
    if memory is not None:
        report["memory_digest"] = digest_of(memory)
        files[MEMORY] = [json.dumps(memory)]
    files[REPORT] = [report_text(labels, record.assignment, report)]
    return files


def write_files(folder: Path, files: Mapping[str, Iterable[str]]) -> None:
    for name, lines in files.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as output:
            output.writelines(f"{line}\n" for line in lines)


def version_of_record(record: SplitRecord) -> str:
    """As ``version_of`` its report."""
    digests = {"assignment_digest": assignment_digest(record.assignment)}
    if record.ids is not None:
        digests["ids_digest"] = digest_of(record.ids.texts)
    return version_of(digests)


def require_current(record: SplitRecord, folder: Path, replaced: Report) -> None:
    """Refuse to write over the folder that a split came from, if that has been extended since."""
    origin = record.origin
    if origin is None or not replaced or origin.folder != str(folder.resolve()):
        return
    if version_of(replaced) not in (*origin.versions, version_of_record(record)):
        raise InputError(
            f"the split in {folder} has changed since it was read, and replacing it would forget "
            "the rows that it has gained. Extend it again as it is now"
        )


def read_record(path: _StrPath) -> SplitRecord:
    """From a split's folder, or from an assignment's file. Each file is read once."""
    file = InputFile.at(Path(path, ASSIGNMENT) if Path(path).is_dir() else Path(path))
    folder = file.path.parent
    assignment, cells = _read_rows(file)
    report = read_report(folder)
    is_ours = file.path.name == ASSIGNMENT
    if not is_ours and report.get("assignment_digest") != assignment_digest(assignment):
        report = {}
    if is_ours and not report and (folder / MEMORY).exists():
        raise InputError(
            f"{folder} has lost its {REPORT}, without which its ids and groups are unknown. "
            "Restore it"
        )
    memory = _read_memory(folder, report)
    ids = _read_ids(file, cells, report, memory)
    if not report:
        return SplitRecord(assignment, ids=ids, shown=file.shown)
    if len(assignment) != report["rows"]:
        raise InputError(
            f"{file.shown} has {len(assignment):,} rows, and the {REPORT} beside it tells of "
            f"{report['rows']:,}. Restore the file"
        )
    groups = _read_groups(memory, report)
    return SplitRecord(
        assignment,
        reported_parts(report),
        RowOrder.from_json(report["row_order"]) if "row_order" in report else None,
        ids,
        groups,
        lost_groups=group_sources(report)[len(groups) :],
        reading=reported_reading(report),
        balance_columns=reported_balance(report),
        independent=bool(report.get("independent")),
        origin=Origin(str(folder.resolve()), (version_of(report),)),
        shown=file.shown,
        report=report,
    )


def _request_in_report(record: SplitRecord) -> dict[str, Any]:
    """What an extension asks again."""
    assert record.parts is not None
    assert record.order is not None
    sources = record.group_sources
    columns = [source for source in sources if isinstance(source, str)]
    report: dict[str, Any] = {
        "names": record.parts.names,
        "proportions": record.parts.proportions,
        "reading": record.reading,
        "groups_column": ",".join(columns) or None,
        "balance_columns": record.balance_columns or None,
    }
    if record.parts.has_folds and record.parts.reserved:
        report["held_out"] = True
    if sources:
        report["group_columns"] = [stored_name(source) for source in sources]
    for source in sources:
        if isinstance(source, Duplicates) and source.ignored:
            report["duplicates_ignore"] = source.ignored
    if record.independent:
        report["independent"] = True
    report["row_order"] = record.order.to_json()
    return report


def _assignment_lines(record: SplitRecord) -> Iterator[str]:
    parts = record.assignment.tolist()
    if record.ids is None:
        yield "row,part"
        yield from (f"{row},{part}" for row, part in enumerate(parts))
        return
    yield "row,part,id"
    for row, (part, text) in enumerate(zip(parts, record.ids.texts, strict=True)):
        yield f"{row},{part},{_as_cell(text)}"


def _as_cell(text: str) -> str:
    if _FORMULA.match(text):
        text = f"'{text}"
    # The csv module would leave a lone carriage return unquoted.
    if _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _require_encodable(ids: Keys) -> None:
    for text in ids.texts:
        if not text.isascii() and text.encode(errors="replace").decode() != text:
            raise InputError(f"the id {text!a} is no valid Unicode, so it cannot be stored")


def _memory_of(record: SplitRecord) -> dict[str, Any] | None:
    """None if ``assignment.csv`` says it all."""
    absent_ids = {} if record.ids is None else record.ids.absent
    if not record.groups and not absent_ids:
        return None
    groups = [
        {
            "name": stored_name(column.source),
            "values": column.texts,
            "rows": column.codes.tolist(),
            "absent": column.absent,
        }
        for column in record.groups
    ]
    return {"absent_ids": absent_ids, "groups": groups}


def _read_memory(folder: Path, report: Report) -> Mapping[str, Any]:
    if "memory_digest" not in report:
        return {}
    with suppress(OSError, ValueError, RecursionError):
        memory: Mapping[str, Any] = json.loads((folder / MEMORY).read_bytes())
        if digest_of(memory) == report["memory_digest"]:
            return memory
    if "ids_digest" not in report:  # No row can have gone, so the data's groups say it all.
        return {}
    raise InputError(
        f"{folder / MEMORY} is missing or damaged. It has the groups and the removed rows, so "
        "restore it"
    )


def _read_groups(memory: Mapping[str, Any], report: Report) -> tuple[Keys, ...]:
    columns = []
    for column in memory.get("groups", ()):
        source = source_named(column["name"], report.get("duplicates_ignore", ()))
        codes = np.array(column["rows"], np.int64)
        columns.append(Keys(source, codes, column["values"], column["absent"]))
    return tuple(columns)


def _read_ids(
    file: InputFile, cells: list[str], report: Report, memory: Mapping[str, Any]
) -> Keys | None:
    if "ids_digest" not in report:
        if not cells:
            return None
        return as_keys("ids", _without_apostrophes(cells, _FORMULA), len(cells), may_lack=True)
    if not cells:
        raise InputError(f"{file.shown} has lost its column of ids. Restore the file")
    for formula in (_FORMULA, _FORMULA_OF_0_3_0):
        texts = _without_apostrophes(cells, formula)
        if digest_of(texts) == report["ids_digest"]:
            codes = np.arange(len(texts), dtype=np.int64)
            return Keys(report.get("id_column"), codes, texts, memory.get("absent_ids", {}))
    raise InputError(
        f"the ids in {file.shown} are not those that were stored. A spreadsheet may have "
        "changed them, as 007 to 7. Restore the file"
    )


def _without_apostrophes(cells: list[str], formula: re.Pattern[str]) -> list[str]:
    return [cell[1:] if cell.startswith("'") and formula.match(cell) else cell for cell in cells]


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
        numbers = []
        for column in columns:
            number = whole_number(record.cells[column])
            if number is None:
                problem = f"{shorten(record.cells[column])} is not a whole number from 0"
                raise file.error(record.line, problem)
            numbers.append(number)
        text = record.cells[id_columns[0]].strip() if id_columns else ""
        entries.append((record.line, numbers[0], numbers[1], text))
    if not entries:
        raise InputError(f"{file.shown} has no rows")
    assignment = np.full(len(entries), -1, np.intp)
    texts = [""] * len(entries)
    for line, row, part, text in entries:
        if row >= len(entries):
            raise file.error(line, f"there is no row {row}. Rows are counted from 0")
        if assignment[row] >= 0:
            raise file.error(line, f"row {row} is assigned twice")
        assignment[row], texts[row] = part, text
    return assignment, texts if id_columns else []
