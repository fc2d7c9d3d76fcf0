"""``report.json``: what a stored split was made from, what it aimed at, and how good it is."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import to_json
from mlstrat_weka._version import __version__
from mlstrat_weka.data import limits
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.keys import KeySource, source_named
from mlstrat_weka.splitting.parts import Parts, as_parts
from mlstrat_weka.splitting.record.order import RowOrder

REPORT = "report.json"
REPORT_VERSION = 1

Report = Mapping[str, Any]

_KINDS = {"labels_digest": str, "assignment_digest": str, "proportions": list, "files": list}
_READING_KEYS = {
    *("labels", "select", "label_format", "positive", "tag_separator", "tag_pattern"),
    *("missing", "counts", "no_header", "header_row", "delimiter", "encoding"),
}


def report_text(labels: Labels, assignment: NDArray[np.intp], details: Report) -> str:
    return to_json(
        {
            "format": "mlstrat-split",
            "format_version": REPORT_VERSION,
            "package_version": __version__,
            "rows": labels.n_rows,
            "labels": labels.n_labels,
            "labels_digest": labels_digest(labels),
            "assignment_digest": assignment_digest(assignment),
            **details,
        }
    )


def labels_digest(labels: Labels) -> str:
    """Unknown cells count as negative, so that a split still fits where they are read so."""
    return replace(labels, unknown=None).digest()


def assignment_digest(assignment: NDArray[np.intp]) -> str:
    return hashlib.sha256(assignment.astype("<i8").tobytes()).hexdigest()


def digest_of(content: Any) -> str:
    """Of the content and not of its file, whose line endings version control may change."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def version_of(report: Report) -> str:
    """What differs between two splits that place other rows, or place them otherwise."""
    return f"{report.get('assignment_digest')} {report.get('ids_digest')}"


def read_report(folder: Path) -> Report:
    """The folder's report. Empty if it has none, or one that another program wrote."""
    path = folder / REPORT
    if not path.is_file() or path.stat().st_size > limits.REPORT_BYTES:
        return {}
    try:
        content = path.read_bytes()
        if b"mlstrat-split" not in content:
            return {}
        report: Report = json.loads(content)
        is_later = report["format_version"] > REPORT_VERSION
        if not is_later:
            _validate(report)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is damaged. Restore it") from None
    if is_later:
        raise InputError(f"{path} is from a later version of mlstrat-weka. Upgrade to read it")
    return report


def replaced_report(folder: Path) -> Report:
    """The same for a split that is about to be replaced, which may well be damaged."""
    with suppress(InputError):
        return read_report(folder)
    return {}


def group_sources(report: Report) -> tuple[KeySource | None, ...]:
    """The source of each column of groups, or None where it had no name."""
    names = report.get("group_columns")
    if names is None:  # Releases before 0.3.0 had one column.
        column = report.get("groups_column")
        was_grouped = column or report.get("options", {}).get("groups")
        names = [column] if was_grouped else []
    return tuple(source_named(name, report.get("duplicates_ignore", ())) for name in names)


def reported_parts(report: Report) -> Parts:
    """What the reported split aimed at."""
    proportions = report["proportions"]
    if report.get("names"):
        return as_parts(dict(zip(report["names"], proportions, strict=True)), report["rows"])
    parts = as_parts(proportions if len(set(proportions)) > 1 else len(proportions), report["rows"])
    # A hold-out of release 0.1.0 has its names only in those of its files.
    endings = tuple(Path(str(file)).stem.rpartition("-")[2] for file in report["files"])
    named = parts.with_usual_names()
    return named if endings == named.names else parts


def reported_reading(report: Report) -> dict[str, Any]:
    """The keywords of ``load`` that read the labels. Before 0.4.0 only two were recorded."""
    if "reading" in report:
        return dict(report["reading"])
    options = report.get("options", {})
    return {name: options[name] for name in ("counts", "missing") if options.get(name)}


def reported_balance(report: Report) -> tuple[str, ...]:
    names = report.get("balance_columns") or ()
    if not names and report.get("options", {}).get("balance"):  # Python did not record the names.
        return ("further columns",)
    return tuple(names)


def _validate(report: Report) -> None:
    """Raises whatever a damaged report makes Python raise."""
    if not all(isinstance(report[key], kind) for key, kind in _KINDS.items()):
        raise TypeError
    texts = [*report.get("duplicates_ignore", ()), *reported_balance(report)]
    texts.append(report.get("id_column") or "")
    if not all(isinstance(text, str) for text in texts):
        raise TypeError
    names = report.get("names") or []
    if len(set(map(str.strip, names))) < len(names):
        raise ValueError
    group_sources(report)
    reported_parts(report)
    if not reported_reading(report).keys() <= _READING_KEYS:
        raise ValueError
    if "row_order" in report:
        RowOrder.from_json(report["row_order"])
