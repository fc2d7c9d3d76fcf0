"""The split that a data set comes with: its files, its lists, or a column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.assignment import are_folds, read_part_column
from mlstrat_weka.splitting.parts import Parts, PartsRequest, as_parts
from mlstrat_weka.splitting.record.report import Report, read_report, reported_parts
from mlstrat_weka.splitting.roles import Role, part_name_in, role_named

_Asked = PartsRequest | Parts | None
_ROLE_WORD = re.compile(r"train(?:ing)?|test(?:ing)?|(?<![a-z])(?:val[a-z]*|dev)", re.IGNORECASE)


@dataclass(frozen=True)
class OwnSplit:
    rows: Dataset
    """Those that the parts list."""
    assignment: NDArray[Any]
    parts: _Asked
    report: Report = field(default_factory=dict)
    """Ours, if we wrote these files."""
    titles: tuple[str, ...] = ()
    """The parts' files, if each has one."""
    lists_a_row_twice: bool = False


def own_split(data: Dataset, parts: _Asked) -> OwnSplit:
    own = data.own_parts()
    if own is None:
        raise InputError(
            "give the data with --assignment or --assignment-column, or one file for each part"
        )
    sizes = np.bincount(own.assignment, minlength=len(own.names)).tolist()
    if 0 in sizes:
        raise InputError(f"{own.names[sizes.index(0)]} has no rows")
    if len(data.paths) > 1:
        report = report_beside(data)
        parts = _parts_of_files(data, parts, sizes, report)
        return OwnSplit(data, own.assignment, parts, report, tuple(own.names))

    report = read_report(data.paths[0].parent)
    if report.get("sizes") != sizes:
        report = {}
    if parts is None:
        parts = reported_parts(report) if report else _aim_of(sizes)
    assignment: NDArray[Any] = own.assignment
    names = _names_of(parts)
    if not names or set(names) == set(own.names):
        assignment = np.array(own.names, object)[own.assignment]
        if isinstance(parts, list) and len(parts) == len(sizes):
            parts = dict(zip(own.names, parts, strict=True))
    if own.rows is None:
        return OwnSplit(data, assignment, parts, report)
    repeats = len(np.unique(own.rows)) < len(own.rows)
    return OwnSplit(data.take(own.rows), assignment, parts, report, lists_a_row_twice=repeats)


def split_in_column(data: Dataset, column: str, parts: _Asked) -> OwnSplit:
    report = report_beside(data)
    if report.get("added_column") != column:
        report = {}
    if parts is None and report:
        parts = reported_parts(report)
    asked = _names_of(parts)
    assignment, names = read_part_column(data, column, asked)
    if asked or not names:
        return OwnSplit(data, assignment, parts, report)
    return OwnSplit(data, np.array(names, object)[assignment], parts, report)


def fold_pairs(data: Dataset) -> list[list[Path]]:
    """The training and the test file of each fold, with any test file that all of them share.

    Empty unless the files are such pairs. Shards and sites are named alike, but are parts.
    """
    by_fold: dict[tuple[Path, str], dict[Role | None, int]] = {}
    for number, path in enumerate(data.paths):
        words = list(_ROLE_WORD.finditer(path.name))
        if not words:
            return []
        rest = path.name[: words[-1].start()] + "*" + path.name[words[-1].end() :]
        by_fold.setdefault((path.parent, rest), {})[role_named(words[-1][0])] = number
    pairs = {key: files for key, files in by_fold.items() if Role.TRAIN in files and len(files) > 1}
    if len(pairs) < 2:
        return []
    are_named = all("fold" in f"{folder.name}/{name}".lower() for folder, name in pairs)
    if not are_named and not _hold_the_same_rows(data, list(pairs.values())):
        return []
    shared: list[int] = []
    for key, files in by_fold.items():
        if key in pairs:
            continue
        if Role.TRAIN in files or "fold" in key[1].lower():
            lone = data.paths[next(iter(files.values()))]
            raise InputError(f"the files are a pair for each fold, but {lone.name} has no partner")
        shared += files.values()
    order = (Role.TRAIN, Role.VALIDATION, Role.TEST)
    chosen = [[files[role] for role in order if role in files] for files in pairs.values()]
    return [[data.paths[number] for number in (*own, *shared)] for own in chosen]


def report_beside(data: Dataset) -> Report:
    """The report beside the files, if it lists just these."""
    report = read_report(data.paths[0].parent) if data.paths else {}
    if sorted(map(str, report.get("files", ()))) == sorted(path.name for path in data.paths):
        return report
    return {}


def _hold_the_same_rows(data: Dataset, pairs: list[dict[Role | None, int]]) -> bool:
    own = data.own_parts()
    assert own is not None
    contents = set()
    for files in pairs:
        labels = data.labels.take(np.isin(own.assignment, list(files.values())))
        contents.add((labels.n_rows, labels.counts.tobytes()))
    return len(contents) == 1


def _parts_of_files(data: Dataset, asked: _Asked, sizes: list[int], report: Report) -> _Asked:
    """In the files' order, and with the roles that their names state."""
    n_rows, files = sum(sizes), [path.name for path in data.paths]
    if asked is None and len(report.get("sizes", ())) == len(files):
        order = [report["files"].index(name) for name in files]
        if [report["sizes"][part] for part in order] == sizes:
            reported = reported_parts(report)
            if order == sorted(order):
                return reported
            if reported.names:
                return {reported.names[part]: reported.proportions[part] for part in order}
            return [reported.proportions[part] for part in order]
    names = _role_names(data.paths)
    if asked is None:
        asked = _aim_of(sizes)
    if names is None:
        return asked
    if asked is None:
        asked = len(sizes) if are_folds(np.array(sizes)) else sizes
    parts = as_parts(asked, n_rows)
    if len(parts) != len(names):
        return parts
    if parts.names is None:
        return replace(parts, names=names)
    roles = replace(parts, names=names).roles
    if len(set(roles)) < len(roles) or set(roles) != set(parts.roles):
        return parts
    order = [parts.roles.index(role) for role in roles]
    return {parts.names[part]: parts.proportions[part] for part in order}


def _role_names(paths: list[Path]) -> tuple[str, ...] | None:
    """Such as ``train`` and ``test``. None for plain folds, and if the names say nothing."""
    # The files may have one name, each in the folder of its part.
    words = [path.name for path in paths]
    say_nothing = len(set(words)) == 1 or not any(map(_ROLE_WORD.search, words))
    if say_nothing and len({path.parent for path in paths}) > 1:
        words = [path.parent.name for path in paths]
    names = [part_name_in(word).partition(".")[0] for word in words]
    roles = {role_named(name) for name in names}
    if not roles - {Role.FOLD, None} or "" in names:
        return None
    if len(set(names)) < len(names):
        names = [f"{name}{number}" for number, name in enumerate(names, 1)]
    return tuple(names)


def _aim_of(sizes: list[int]) -> list[int] | None:
    """A published pair aims at its own sizes, however near to equal they are."""
    if len(sizes) == 2 and max(sizes) - min(sizes) > 1:
        return sizes
    return None


def _names_of(parts: _Asked) -> tuple[str, ...] | None:
    if isinstance(parts, Parts):
        return parts.names
    if isinstance(parts, Mapping):
        return tuple(parts)
    return None
