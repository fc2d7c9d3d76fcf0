"""``check``: finds the split that a data set has, wherever it is kept, and audits it."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.assignment import read_part_column
from mlstrat_weka.splitting.groups import Groups, joined
from mlstrat_weka.splitting.methods.kernels import generator
from mlstrat_weka.splitting.methods.optimized import optimized
from mlstrat_weka.splitting.options import Constraints, Options
from mlstrat_weka.splitting.parts import Parts, PartsRequest
from mlstrat_weka.splitting.quality.audit import Audit
from mlstrat_weka.splitting.record.files import read_record
from mlstrat_weka.splitting.record.record import SplitRecord
from mlstrat_weka.splitting.record.report import Report, read_report, reported_parts
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.review.duplicates import duplicates_if_any
from mlstrat_weka.splitting.split import Split, audited, loaded

_MOST_ROWS_TIMES_PARTS = 10**8

_Asked = PartsRequest | Parts | None


class CheckedSplit(Split):
    """Its report also says how well the method optimized balances the same rows."""

    def audit(self) -> Audit:
        audit = super().audit()
        return replace(audit, least_misplaced=_optimized_misplaced(audit))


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
    request = Request.of(parts, **options)
    asked = request.parts
    if column is not None:
        assignment, asked = _from_column(data, column, asked)
    elif assignment is None:
        data, assignment, asked = own_split(data, asked)
    elif isinstance(assignment, str | os.PathLike):
        assignment = read_record(assignment)
    request = replace(request, parts=asked)
    if isinstance(assignment, SplitRecord):
        split = loaded(assignment, data, request, must_be_whole=False)
    else:
        split = audited(data, assignment, request)
    # Keys that look alike count as one here, even where an earlier release parted them.
    resolved = replace(split.resolved, groups=joined(split.resolved.group_columns))
    if resolved.duplicates is None:
        without = list(resolved.key_columns)
        for name in [ignore] if isinstance(ignore, str) else ignore:
            without += data.column_names([name])
        if column is not None:
            without.append(data.column_name(column))
        numbers = duplicates_if_any(data, without)
        if numbers is not None:
            resolved = replace(resolved, duplicates=Groups(numbers, []))
    return CheckedSplit(resolved, split.assignment, split.asked_parts)


def own_split(data: Dataset, parts: _Asked) -> tuple[Dataset, NDArray[Any], _Asked]:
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
    names = _names_of(parts)
    if are_files or (names and set(names) != set(own.names)):
        return listed, own.assignment, parts
    if isinstance(parts, list) and len(parts) == len(sizes):
        parts = dict(zip(own.names, parts, strict=True))
    return listed, np.array(own.names, object)[own.assignment], parts


def _from_column(data: Dataset, column: str, parts: _Asked) -> tuple[NDArray[Any], _Asked]:
    if parts is None:
        report = _report_of(data)
        if report.get("added_column") == column:
            parts = reported_parts(report)
    asked = _names_of(parts)
    assignment, names = read_part_column(data, column, asked)
    if asked or not names:
        return assignment, parts
    return np.array(names, object)[assignment], parts


def _names_of(parts: _Asked) -> tuple[str, ...] | None:
    if isinstance(parts, Parts):
        return parts.names
    return tuple(parts) if isinstance(parts, Mapping) else None


def _report_of(data: Dataset) -> Report:
    """The report beside the files, if it lists just these."""
    report = read_report(data.paths[0].parent) if data.paths else {}
    return report if report.get("files") == [path.name for path in data.paths] else {}


def _optimized_misplaced(audit: Audit) -> int | None:
    """None where the method cannot make these parts."""
    labels, parts = audit.labels, audit.parts
    if not audit.can_be_clean or labels.n_rows * len(parts) > _MOST_ROWS_TIMES_PARTS:
        return None
    groups = None if audit.ties is None else audit.ties.codes
    constraints = Constraints(groups, balance=audit.resolved.balance)
    with suppress(InputError):
        return audit.misplaced(optimized(labels, parts, generator(0), Options(), constraints))
    return None
