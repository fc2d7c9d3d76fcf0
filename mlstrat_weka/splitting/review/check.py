"""``check``: finds the split that a data set has, wherever it is kept, and audits it."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.loading import load
from mlstrat_weka.pickling import State
from mlstrat_weka.splitting.groups import Groups
from mlstrat_weka.splitting.keys import Captured, Duplicates, KeySource, name_of
from mlstrat_weka.splitting.methods.kernels import generator
from mlstrat_weka.splitting.methods.optimized import optimized
from mlstrat_weka.splitting.options import Constraints, Options
from mlstrat_weka.splitting.parts import Parts, PartsRequest, as_parts
from mlstrat_weka.splitting.quality.audit import Audit
from mlstrat_weka.splitting.quality.measures import Quality
from mlstrat_weka.splitting.quality.verdict import WORST_FIRST, Evidence, Judgement
from mlstrat_weka.splitting.record.extension import earlier_split
from mlstrat_weka.splitting.record.files import ASSIGNMENT, read_record
from mlstrat_weka.splitting.record.record import SplitRecord, has_column
from mlstrat_weka.splitting.record.report import Report, group_sources, reported_balance
from mlstrat_weka.splitting.request import GroupsBy, Request
from mlstrat_weka.splitting.resolving import with_distinct_ids
from mlstrat_weka.splitting.review.command import Setting, shown_path, split_command
from mlstrat_weka.splitting.review.inspection import Inspection
from mlstrat_weka.splitting.review.own_parts import (
    OwnSplit,
    fold_pairs,
    own_split,
    report_beside,
    split_in_column,
)
from mlstrat_weka.splitting.split import Split, audited, loaded

_MOST_ROWS_TIMES_PARTS = 10**8
_MOST_PAIRS = 10


class CheckedSplit(Split):
    """Its report also says how well the method optimized balances the same rows."""

    evidence = Evidence()
    remedy_ties: Groups | None = None
    command: str | None = None
    search = Options()
    """The options of the new split."""
    has_unknown_fixed_rows = False
    """Whether the split kept earlier rows in their parts, and we cannot tell which."""
    titles: Sequence[str] = ()
    pairs: Sequence[Mapping[str, Any]] = ()
    """The files and the verdict of every pair, if this is the worst of several."""

    @cached_property
    def quality(self) -> Quality:
        """How well the split is balanced."""
        resolved = self.resolved
        if self.judgement().duplicates is None:
            resolved = replace(resolved, duplicates=None)
        return Quality(resolved, self.assignment, self.asked_parts)

    def judgement(self) -> Judgement:
        return Judgement(self.resolved, self.assignment, self.evidence)

    def tied_groups(self) -> Groups | None:
        return self.remedy_ties

    def audit(self) -> Audit:
        audit = replace(
            super().audit(),
            titles=self.titles,
            pairs=self._pair_lines(),
            command=self.command,
            has_unknown_fixed_rows=self.has_unknown_fixed_rows,
        )
        return replace(audit, least_misplaced=self._optimized_misplaced(audit))

    def findings(self) -> dict[str, Any]:
        """What ``check --json`` prints."""
        judgement, quality = self.judgement(), self.quality
        found: dict[str, Any] = {
            "verdict": judgement.verdict,
            "checked": judgement.checked,
            "doubts": judgement.doubts,
            "leaks": quality.leaks,
            "names": self.names,
            "proportions": self.proportions,
            "sizes": self.sizes,
            "quality": quality.to_dict(),
        }
        if quality.divided_groups is not None:
            found["divided_groups"] = quality.divided_groups
        if self.pairs:
            found["pairs"] = self.pairs
        return found

    def _pair_lines(self) -> list[str]:
        if not self.pairs:
            return []
        lines = [f"Each of the {len(self.pairs)} pairs of files was audited alone:"]
        for pair in self.pairs[:_MOST_PAIRS]:
            lines.append(f"  {pair['verdict']}: {', '.join(pair['files'])}")
        if len(self.pairs) > _MOST_PAIRS:
            lines.append(f"  and {len(self.pairs) - _MOST_PAIRS} more")
        return [*lines, f"The rest is about {', '.join(self.titles)}. No pair's verdict is worse."]

    def _optimized_misplaced(self, audit: Audit) -> int | None:
        """None where the method cannot make these parts."""
        labels, parts = self.labels, self.asked_parts
        if labels.n_rows * len(parts) > _MOST_ROWS_TIMES_PARTS:
            return None
        groups = None if audit.ties is None else audit.ties.codes
        try:
            constraints = Constraints(groups, audit.fixed_parts(), self.resolved.balance)
            return audit.misplaced(optimized(labels, parts, generator(0), self.search, constraints))
        except InputError:
            return None

    # As plain dictionaries, these two need no stable names in a pickle.

    def __getstate__(self) -> State:
        plain = {"evidence": vars(self.evidence), "search": vars(self.search)}
        return super().__getstate__() | plain

    def __setstate__(self, state: State) -> None:
        super().__setstate__(state)
        self.evidence = Evidence(**state.get("evidence", {}))
        self.search = Options(**state.get("search", {}))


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

    Unlike ``Split.from_assignment``, it reads the features, to look for duplicates and for columns
    that may hold groups.

    Parameters
    ----------
    data : Dataset
        From ``load``.
    assignment : Split, path or array-like of shape (n_rows,), default None
        A split, a stored one, or each row's part. With neither this nor ``column``, the parts are
        those that the data comes in, such as its files. Files that are a training and a test file
        for each fold are audited pair by pair, and the result is the worst pair's.
    parts : int, dict or array-like of shape (n_parts,), default None
        What the split aimed at. None means what its ``report.json`` says, or else its sizes.
    column : str, default None
        The column that has the name or number of each row's part.
    ignore : list of str, default ()
        Further columns that do not count when rows are compared. Those that hold the parts, the
        ids and the groups never do.
    **options
        Those of ``Split.from_assignment``. ``ids`` and ``groups`` may be names of columns.

    Returns
    -------
    Split
        Its ``verdict`` is ``"leak"``, ``"doubt"`` or ``"clean"``, and ``print`` gives the reasons.
    """
    if not isinstance(data, Dataset):
        raise InputError(
            "check takes what load returns, as in check(data, split). For labels alone, use "
            "Split.from_assignment"
        )
    left_out = []
    for name in [ignore] if isinstance(ignore, str) else ignore:
        left_out += data.column_names([name])
    return Checker(Request.of(parts, **options), column, left_out).check(data, assignment)


@dataclass(frozen=True)
class Checker:
    request: Request
    column: str | None = None
    left_out: Collection[str] = ()
    flags: Mapping[str, Any] = field(default_factory=dict)
    """What a command was given and the request cannot tell, for the closing command."""

    def check(self, data: Dataset, assignment: Any = None) -> CheckedSplit:
        if assignment is not None and self.column is not None:
            raise InputError("give either an assignment or its column, not both")
        if self.column is not None:
            checker = self._without(data.column_name(self.column))
            return checker._of_own(data, split_in_column(data, self.column, self.request.parts))
        if assignment is None:
            pairs = fold_pairs(data)
            if pairs:
                return self._of_pairs(data, pairs)
            return self._of_own(data, own_split(data, self.request.parts))
        if isinstance(assignment, Split):
            return self._of_record(data, assignment.record, {"options": assignment.options})
        if isinstance(assignment, str | os.PathLike):
            assignment = read_record(assignment)
        if isinstance(assignment, SplitRecord):
            return self._of_record(data, assignment, assignment.report)
        checker = self._without(name_of(assignment))
        return checker._of_own(data, OwnSplit(data, assignment, self.request.parts))

    def _without(self, name: str | None) -> "Checker":
        if name is None:
            return self
        return replace(self, left_out=[*self.left_out, name])

    def _of_record(self, data: Dataset, record: SplitRecord, report: Report) -> CheckedSplit:
        request = _with_balance(self._request(), data, record.balance_columns)
        if request.parts is not None:
            request = replace(request, parts=_named_as(record, request.parts))
        split = loaded(record, data, request, must_be_whole=False)
        has_own_ids = split.resolved.ids is not record.ids
        return self._inspected(data, data, split, report, record.group_sources, has_own_ids)

    def _of_own(self, data: Dataset, own: OwnSplit) -> CheckedSplit:
        request = _as_reported(replace(self._request(), parts=own.parts), data, own.report)
        split = audited(own.rows, own.assignment, request)
        resolved = split.resolved
        # Images with one file name were declared to be two, but one that is listed twice is not.
        are_file_names = request.ids is None and data.own_ids() is not None
        if resolved.independent and are_file_names and not own.lists_a_row_twice:
            split = Split(with_distinct_ids(resolved, request), split.assignment, split.asked_parts)
        checked = self._inspected(data, own.rows, split, own.report, group_sources(own.report))
        checked.titles = own.titles
        return checked

    def _of_pairs(self, data: Dataset, pairs: list[list[Path]]) -> CheckedSplit:
        if self.request.fixed is not None or not _is_in_columns(self.request):
            raise InputError(
                "the files are a pair for each fold, and each pair is audited alone. So ids and "
                "groups must be names of columns, and no rows can be fixed"
            )
        report, results = report_beside(data), []
        for paths in pairs:
            files = list(map(shown_path, paths))
            pair = load(files, ignore=data.ignored_names() or None, **data.reading)
            is_for_a_pair = not isinstance(self.request.parts, int) and len(paths) == 2
            own = own_split(pair, self.request.parts if is_for_a_pair else None)
            sizes = np.bincount(own.assignment).tolist()
            flags = {"folds": max(2, round(sum(sizes[:2]) / sizes[1])), "train_test": True}
            if len(sizes) > 2:
                flags["test_size"] = sum(sizes[2:])
                names = ["train", "validation", *(f"test{n or ''}" for n in range(len(sizes) - 2))]
                own = replace(own, parts=dict(zip(names, sizes, strict=True)))
            checker = replace(self, flags={**self.flags, **flags})
            results.append(checker._of_own(pair, replace(own, report=report)))
        worst = min(results, key=lambda result: WORST_FIRST.index(result.verdict))
        worst.pairs = [{"files": one.titles, "verdict": one.verdict} for one in results]
        return worst

    def _inspected(
        self,
        data: Dataset,
        rows: Dataset,
        split: Split,
        report: Report,
        sources: Collection[KeySource | None],
        has_own_ids: bool = True,
    ) -> CheckedSplit:
        """``report`` and the ``sources`` of groups say how the split was made, if we made it."""
        earlier = earlier_split(self.request.fixed)
        declared = [*sources, *_sources_of(self.request)]
        if earlier is not None:
            declared += earlier.group_sources
        copies = [source for source in declared if isinstance(source, Duplicates)]
        left_out = [*self.left_out, *(name for source in copies for name in source.ignored)]
        inspection = Inspection(rows, split, left_out, are_copies=bool(copies))
        evidence = inspection.evidence(has_own_ids=has_own_ids)
        remedy = inspection.remedy(evidence)
        setting = self._setting(data, earlier, report)

        checked = CheckedSplit(inspection.resolved, split.assignment, split.asked_parts)
        checked.evidence, checked.remedy_ties = evidence, remedy.ties
        checked.search = setting.options
        checked.command = split_command(
            data, checked.resolved, checked.asked_parts, remedy, setting
        )
        was_extended = report.get("options", {}).get("fixed") and split.resolved.fixed is None
        if was_extended and "fixed" not in setting.flags:
            checked.has_unknown_fixed_rows = True
        return checked

    def _request(self) -> Request:
        """Duplicates are always looked for, so as groups they would count twice."""
        if not isinstance(self.request.groups, GroupsBy):
            return self.request
        sources = [one for one in _sources_of(self.request) if not isinstance(one, Duplicates)]
        return replace(self.request, groups=GroupsBy(tuple(sources)) if sources else None)

    def _setting(self, data: Dataset, earlier: SplitRecord | None, report: Report) -> Setting:
        flags, is_in_columns = dict(self.flags), _is_in_columns(self.request)
        if earlier is not None and earlier.origin is not None and "extend" not in flags:
            flags["extend"] = shown_path(earlier.origin.folder)
            is_in_columns = is_in_columns and Path(earlier.shown).name == ASSIGNMENT
        elif self.request.fixed is not None:
            is_in_columns = is_in_columns and bool({"fixed", "extend"}.intersection(flags))
        elif has_column(data, report.get("fixed_column")):
            flags["fixed"] = report["fixed_column"]
        flags["allow_removed"] = self.request.allow_removed
        stored = report.get("options", {})
        names = ("effort", "cover", "pairs", "equal_chance")
        options = Options(**{name: stored[name] for name in names if stored.get(name)})
        return Setting(options, flags, is_in_columns)


def _named_as(record: SplitRecord, asked: PartsRequest | Parts) -> Parts:
    """Other proportions do not change what the parts are for."""
    parts = as_parts(asked, record.n_rows)
    if parts.names is not None or len(parts) != record.n_parts:
        return parts
    if record.parts is not None and record.parts.names is not None:
        return replace(parts, names=record.parts.names)
    if parts.has_folds:
        return parts
    return parts.with_usual_names()


def _sources_of(request: Request) -> tuple[KeySource, ...]:
    if isinstance(request.groups, GroupsBy):
        return request.groups.sources
    return ()


def _is_in_columns(request: Request) -> bool:
    given = (request.ids, request.groups, request.balance, request.duplicates)
    return all(isinstance(one, str | GroupsBy | None) or _is_empty(one) for one in given)


def _is_empty(given: Any) -> bool:
    return isinstance(given, dict) and not given


def _as_reported(request: Request, data: Dataset, report: Report) -> Request:
    """Files that we wrote are held to the ids and groups that they were made with."""
    if request.ids is None and has_column(data, report.get("id_column")):
        request = replace(request, ids=report["id_column"])
    has_ids = request.ids is not None or data.own_ids() is not None
    sources: list[KeySource] = []
    for source in group_sources(report):
        is_column = isinstance(source, str) and has_column(data, source)
        if source is not None and (is_column or (isinstance(source, Captured) and has_ids)):
            sources.append(source)
    if request.groups is None and sources:
        request = replace(request, groups=GroupsBy(tuple(sources)))
    return _with_balance(request, data, reported_balance(report))


def _with_balance(request: Request, data: Dataset, names: tuple[str, ...]) -> Request:
    if request.balance is None and all(has_column(data, name) for name in names):
        return replace(request, earlier_balance=names)
    return request
