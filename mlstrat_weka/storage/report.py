"""``report.json``: what a stored split was made from, what it aimed at, and how good it is."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import to_json
from mlstrat_weka._version import __version__
from mlstrat_weka.data import limits
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.parts import PartsRequest

REPORT = "report.json"
REPORT_VERSION = 1


def report_text(labels: Labels, assignment: NDArray[np.intp], details: dict[str, Any]) -> str:
    return to_json(
        {
            "format": "mlstrat-split",
            "format_version": REPORT_VERSION,
            "package_version": __version__,
            "rows": labels.n_rows,
            "labels": labels.n_labels,
            "labels_digest": labels.digest(),
            "assignment_digest": assignment_digest(assignment),
            **details,
        }
    )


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
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged. Restore it, or remove it") from None
    return report


def reported_parts(report: dict[str, Any]) -> PartsRequest:
    """What the reported split aimed at."""
    proportions: list[float] = report["proportions"]
    is_equal = all(proportion == proportions[0] for proportion in proportions)
    return len(proportions) if is_equal else proportions
