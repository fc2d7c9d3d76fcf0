"""``report.json``: what a stored split was made from, what it aimed at, and how good it is."""

import hashlib
import json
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

REPORT = "report.json"
REPORT_VERSION = 1
ROLES = {2: ("train", "test"), 3: ("train", "validation", "test")}
"""What the parts of a hold-out are called, unless they are given names."""

Aim = int | list[float] | dict[str, float]


def report_text(labels: Labels, assignment: NDArray[np.intp], details: dict[str, Any]) -> str:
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


def read_report(folder: Path) -> dict[str, Any]:
    """The folder's report. Empty if it has none, or one that another program wrote."""
    path = folder / REPORT
    if not path.is_file() or path.stat().st_size > limits.REPORT_BYTES:
        return {}
    try:
        content = path.read_bytes()
        if b"mlstrat-split" not in content:
            return {}
        report: dict[str, Any] = json.loads(content)
        if report["format_version"] > REPORT_VERSION:
            raise InputError(f"{path} is from a later version of mlstrat-weka. Upgrade to read it")
        kinds = {"labels_digest": str, "assignment_digest": str, "proportions": list, "files": list}
        if not all(isinstance(report[key], kind) for key, kind in kinds.items()):
            raise TypeError
        names = [
            report.get("id_column"),
            *group_names(report),
            *report.get("duplicates_ignore", ()),
        ]
        if not all(isinstance(name, str | None) for name in names):
            raise TypeError
        names = report.get("names") or []
        if names and len(set(map(str.strip, names))) != len(report["proportions"]):
            raise TypeError
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is damaged. Restore it, or remove it") from None
    return report


def replaced_report(folder: Path) -> dict[str, Any]:
    """The same for a split that is about to be replaced, which may well be damaged."""
    with suppress(InputError):
        return read_report(folder)
    return {}


def group_names(report: dict[str, Any]) -> list[str | None]:
    """The name of each group column of the reported split, or None where it had no name."""
    column = report.get("groups_column")
    is_grouped = column or report.get("options", {}).get("groups")
    return list(report.get("group_columns", [column] if is_grouped else []))


def reported_parts(report: dict[str, Any]) -> Aim:
    """What the reported split aimed at."""
    proportions: list[float] = report["proportions"]
    if report.get("names"):
        return dict(zip(report["names"], proportions, strict=True))
    is_equal = all(proportion == proportions[0] for proportion in proportions)
    return len(proportions) if is_equal else proportions


def named_parts(report: dict[str, Any]) -> Aim:
    """The same, with the names that a hold-out of release 0.1.0 has only in its files' names."""
    roles = ROLES.get(len(report["proportions"]), ())
    endings = tuple(Path(str(file)).stem.rpartition("-")[2] for file in report["files"])
    return reported_parts({"names": roles if endings == roles else None, **report})
