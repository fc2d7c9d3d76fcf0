"""``check``: finds the split that a data set has, wherever it is kept, and audits it."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.constraints.groups import Groups
from mlstrat_weka.splitting.parts import PartsRequest
from mlstrat_weka.splitting.review.duplicates import duplicates_if_any
from mlstrat_weka.splitting.split import Split, load_split
from mlstrat_weka.storage.part_column import read_part_column
from mlstrat_weka.storage.report import read_report, reported_parts


def check(
    data: Dataset,
    assignment: Any = None,
    parts: PartsRequest | None = None,
    *,
    column: str | None = None,
    ignore: Collection[str] = (),
    **options: Any,
) -> Split:
    """Audit an existing split of a loaded data set, as ``mlstrat check`` does.

    Unlike ``Split.from_assignment``, it reads the features, to look for duplicates.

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
    ignore : list of str, default ()
        Further columns that do not count when rows are compared. Those that ``column``, ``ids``
        and ``groups`` name never do.
    **options
        Those of ``Split.from_assignment``. ``ids`` and ``groups`` may be names of columns.

    Returns
    -------
    Split
        It prints the verdict first, and ``quality.leaks`` counts the leaks.
    """
    if not isinstance(data, Dataset):
        raise InputError("check takes what load returns. For labels, use Split.from_assignment")
    if assignment is not None and column is not None:
        raise InputError("give either an assignment or its column, not both")
    if column is not None:
        assignment, parts = _from_column(data, column, parts)
    elif assignment is None:
        data, assignment, parts = own_split(data, parts)
    if isinstance(assignment, str | os.PathLike):
        split = load_split(assignment, data, parts, **options)
    else:
        split = Split.from_assignment(data, assignment, parts, **options)
    constraints = split.constraints
    if constraints.duplicates is None:
        named = [*([ignore] if isinstance(ignore, str) else ignore), *filter(None, [column])]
        without = [*constraints.column_names, *(data.column_names(named) if named else ())]
        if (numbers := duplicates_if_any(data, without)) is not None:
            constraints = replace(constraints, duplicates=Groups(numbers, []))
    return Split(split.labels, split.assignment, split.aim, constraints=constraints)


def own_split(
    data: Dataset, parts: PartsRequest | None
) -> tuple[Dataset, NDArray[Any], PartsRequest | None]:
    """The rows that the data's own parts list, each one's part, and what the split aimed at."""
    if (own := data.own_parts()) is None:
        raise InputError(
            "give the data with --assignment or --assignment-column, or one file for each part"
        )
    sizes = np.bincount(own.assignment, minlength=len(own.names)).tolist()
    if 0 in sizes:
        raise InputError(f"{own.names[sizes.index(0)]} has no rows")
    are_files = len(data.paths) > 1
    report = _report_of(data) if are_files else read_report(data.paths[0].parent)
    if parts is None and report.get("sizes") == sizes:
        parts = reported_parts(report)
    elif parts is None and len(sizes) == 2 and max(sizes) - min(sizes) > 1:
        parts = sizes  # A published pair aims at its own sizes, however near to equal they are.
    listed = data if own.rows is None else data.take(own.rows)
    if are_files or (isinstance(parts, Mapping) and set(parts) != set(own.names)):
        return listed, own.assignment, parts
    if isinstance(parts, list) and len(parts) == len(sizes):
        parts = dict(zip(own.names, parts, strict=True))
    return listed, np.array(own.names, object)[own.assignment], parts


def _from_column(
    data: Dataset, column: str, parts: PartsRequest | None
) -> tuple[NDArray[Any], PartsRequest | None]:
    if parts is None and (report := _report_of(data)).get("added_column") == column:
        parts = reported_parts(report)
    asked = list(parts) if isinstance(parts, Mapping) else None
    assignment, names = read_part_column(data, column, asked)
    return assignment if asked or not names else np.array(names, object)[assignment], parts


def _report_of(data: Dataset) -> dict[str, Any]:
    """The report beside the files, if it lists just these."""
    report = read_report(data.paths[0].parent) if data.paths else {}
    return report if report.get("files") == [path.name for path in data.paths] else {}
