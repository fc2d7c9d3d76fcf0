"""``check``: finds the split that a data set has, wherever it is kept, and scores it."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.parts import PartsRequest
from mlstrat_weka.splitting.split import Split, load_split
from mlstrat_weka.storage.part_column import read_part_column
from mlstrat_weka.storage.report import read_report, reported_parts

_Found = tuple[NDArray[Any], PartsRequest | None]


def check(
    data: Dataset,
    assignment: Any = None,
    parts: PartsRequest | None = None,
    *,
    column: str | None = None,
    **options: Any,
) -> Split:
    """Score an existing split of a loaded data set, as ``mlstrat check`` does.

    Parameters
    ----------
    data : Dataset
        From ``load``.
    assignment : path or array-like of shape (n_rows,), default None
        A stored split, or each row's part. With neither this nor ``column``, the parts are those
        that the data comes in, such as its files.
    parts : int, dict or array-like of shape (n_parts,), default None
        What the split aimed at. None means what its ``report.json`` says, or else its sizes.
    column : str, default None
        The column that has the name or number of each row's part.
    **options
        Those of ``Split.from_assignment``, such as ``groups``.

    Returns
    -------
    Split
    """
    if not isinstance(data, Dataset):
        raise InputError("check takes what load returns. For labels, use Split.from_assignment")
    if assignment is not None and column is not None:
        raise InputError("give either an assignment or its column, not both")
    if isinstance(assignment, str | os.PathLike):
        return load_split(assignment, data, parts, **options)
    if column is not None:
        assignment, parts = _from_column(data, column, parts)
    elif assignment is None:
        assignment, aim = _from_own_parts(data)
        parts = aim if parts is None else parts
    return Split.from_assignment(data, assignment, parts, **options)


def _from_own_parts(data: Dataset) -> _Found:
    if (own := data.own_parts()) is None:
        raise InputError(
            "give the data with --assignment or --assignment-column, or one file for each part"
        )
    sizes = np.bincount(own.assignment, minlength=len(own.names)).tolist()
    if 0 in sizes:
        raise InputError(f"{own.names[sizes.index(0)]} has no rows")
    if (report := _report_of(data)).get("sizes") == sizes:
        return own.assignment, reported_parts(report)
    # A published pair aims at its own sizes, however near to equal they are.
    return own.assignment, sizes if len(sizes) == 2 and max(sizes) - min(sizes) > 1 else None


def _from_column(data: Dataset, column: str, parts: PartsRequest | None) -> _Found:
    if parts is None and (report := _report_of(data)).get("added_column") == column:
        parts = reported_parts(report)
    if isinstance(parts, Mapping):
        return read_part_column(data, column, list(parts))[0], parts
    assignment, names = read_part_column(data, column)
    return assignment if names is None else np.array(names, object)[assignment], parts


def _report_of(data: Dataset) -> dict[str, Any]:
    """The report beside the files, if it lists just these."""
    report = read_report(data.paths[0].parent) if data.paths else {}
    return report if report.get("files") == [path.name for path in data.paths] else {}
