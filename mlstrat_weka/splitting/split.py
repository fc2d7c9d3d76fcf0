"""``Split``: each row's part, and how it was chosen."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.row_index import shared_index
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import LabelFormat, Labels, Missing
from mlstrat_weka.pickling import State, Stored, renamed
from mlstrat_weka.splitting.assignment import as_assignment
from mlstrat_weka.splitting.groups import Groups, joined
from mlstrat_weka.splitting.keys import Duplicates, Keys
from mlstrat_weka.splitting.parts import Pair, Parts, PartsRequest
from mlstrat_weka.splitting.record.applying import (
    applied,
    as_request,
    n_rows_of,
)
from mlstrat_weka.splitting.record.extension import earlier_split, with_fixed
from mlstrat_weka.splitting.record.record import SplitRecord, has_column
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.resolving import Resolved, resolve
from mlstrat_weka.splitting.shares import per_part, shared_out

# These are imported on first use, which keeps the first split of a process quick.
if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

    from mlstrat_weka.splitting.quality.audit import Audit
    from mlstrat_weka.splitting.quality.measures import Quality
    from mlstrat_weka.splitting.quality.report import Summary
    from mlstrat_weka.splitting.quality.verdict import Judgement, Verdict

Rows = NDArray[np.intp]


class Split(Stored):
    """Each row's part, and how it was chosen. ``print`` gives a report, and so does a notebook.

    It also serves as ``cv=`` in scikit-learn.

    Attributes
    ----------
    assignment : ndarray of shape (n_rows,)
        The part of each row, from 0.
    n_parts : int
        The number of parts.
    proportions : tuple of shape (n_parts,)
        The proportion that each part was asked to have.
    method : str or None
        The method's name, or None for a split made elsewhere.
    seed : int or None
        The seed that repeats this split, or None for a split made elsewhere.
    options : dict
        The options that the method took. For ``groups``, ``fixed`` and ``balance``, it says
        whether there were any.
    """

    _version = 2

    def __init__(
        self,
        resolved: Resolved,
        assignment: NDArray[np.integer],
        parts: Parts,
        method: str | None = None,
        seed: int | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.resolved = resolved
        self.assignment: Rows = assignment.astype(np.intp)
        self.asked_parts = parts
        self.n_parts, self.proportions = len(parts), parts.proportions
        self.method, self.seed, self.options = method, seed, options or {}

    @classmethod
    def from_assignment(
        cls,
        Y: Any,
        assignment: Any,
        parts: PartsRequest | None = None,
        *,
        ids: Any = None,
        groups: Any = None,
        duplicates: Any = None,
        fixed: Any = None,
        balance: Any = None,
        independent: bool = False,
        counts: bool = False,
        missing: Missing = "error",
        tag_separator: str | None = None,
        label_format: LabelFormat | None = None,
    ) -> "Split":
        """A split made elsewhere, from each row's part.

        Parameters
        ----------
        Y : labels of shape (n_rows, n_labels)
            In any form that ``stratify`` takes.
        assignment : array-like of shape (n_rows,)
            Each row's part, as a name or a number. Numbers from 1 become the parts' names. Parts
            are in the order of ``parts``, or else sorted, with ``train`` first and ``test`` last.
        parts : int, dict or sequence of shape (n_parts,), default None
            What the split aimed at. None means equal folds if no size is more than a tenth or one
            row from an equal share, and otherwise the sizes as they are.
        ids : array-like of shape (n_rows,) or str, default None
            As for ``stratify``, but they may repeat. The report counts those in several parts.
        groups : array-like of shape (n_rows,) or (n_rows, n_columns), or str, default None
            As for ``stratify``. The report counts those that are divided.
        duplicates : array-like of shape (n_rows,), default None
            What ``duplicates`` returns. The report counts those in several parts.
        fixed : array-like of shape (n_rows,), Split or path, default None
            The report counts the rows that have moved.
        balance : table of shape (n_rows, n_columns), default None
            Further columns to score.
        independent, counts, missing, tag_separator, label_format
            As for ``stratify``, with the same defaults.
        """
        request = Request.of(
            parts,
            ids=ids,
            groups=groups,
            duplicates=duplicates,
            fixed=fixed,
            balance=balance,
            independent=independent,
            counts=counts,
            missing=missing,
            tag_separator=tag_separator,
            label_format=label_format,
        )
        return audited(Y, assignment, request)

    @property
    def labels(self) -> Labels:
        return self.resolved.labels

    @property
    def names(self) -> tuple[str, ...] | None:
        """The parts' names, or None if they have none."""
        return self.asked_parts.names

    @property
    def sizes(self) -> tuple[int, ...]:
        """The rows in each part."""
        return tuple(np.bincount(self.assignment, minlength=self.n_parts).tolist())

    @property
    def non_test_rows(self) -> Rows:
        """The rows outside a reserved test part, or all rows if there is none.

        A test part is reserved when it stands beside folds or a validation part. A search with this
        split as ``cv=`` takes just these rows.
        """
        return np.flatnonzero(~np.isin(self.assignment, self.asked_parts.reserved))

    @cached_property
    def quality(self) -> "Quality":
        """How well the split is balanced."""
        from mlstrat_weka.splitting.quality.measures import Quality

        return Quality(self.resolved, self.assignment, self.asked_parts)

    @property
    def verdict(self) -> "Verdict":
        """``"leak"``, ``"doubt"`` or ``"clean"``. Only that of ``check`` has seen the features."""
        return self.judgement().verdict

    @property
    def ties(self) -> NDArray[np.int64] | None:
        """The ``groups`` with which a new split would have no leak or doubt, or None if none are.

        Rows have one number if their groups, ids or duplicates tie them together.
        """
        groups = self.tied_groups()
        return None if groups is None else groups.codes

    def plot(self) -> "Figure":
        """Draw each label's count in each part against its share, and mark those that are off.

        A notebook shows the figure, and its ``savefig`` writes it to a file.
        """
        from mlstrat_weka.splitting.quality.plot import plot_shares

        return plot_shares(self.labels, self.asked_parts, {"": self.assignment})

    def to_html(self) -> str:
        """The report with its plot, as one page that needs no other file."""
        return self.report().html(is_page=True)

    @property
    def table(self) -> "pandas.DataFrame":
        """What each part has of each label: a DataFrame of shape (labels, parts)."""
        import pandas

        shared = shared_out(self.labels)
        return pandas.DataFrame(
            per_part(shared, self.assignment, self.n_parts).T,
            pandas.Index(shared.names, name="label"),
            pandas.Index(self.names or range(self.n_parts), name="part"),
        )

    def to_frame(self) -> "pandas.DataFrame":
        """Each row's ``part``, by name if it has one, and its groups.

        The ids are the index. Without ids it is the index that Y had, or else counts the rows.
        """
        import pandas

        part_names = np.array(self.names or range(self.n_parts))
        columns: dict[str, Any] = {"part": part_names[self.assignment]}
        for place, column in enumerate(self.resolved.group_columns, 1):
            name = column.column_name
            if name is None or name in columns:
                name = f"group{place}"
            columns[name] = column.per_row(column.values, None).tolist()
        ids, index = self.resolved.ids, self.resolved.index
        if ids is not None:
            cells = ids.per_row(ids.values, None).tolist()
            index = pandas.Index(cells, name=ids.column_name or "id", tupleize_cols=False)
        elif index is None:
            index = pandas.RangeIndex(len(self.assignment), name="row")
        return pandas.DataFrame(columns, index)

    def parts(self) -> list[Rows]:
        """The rows of each part, in ascending order."""
        return np.split(self.assignment.argsort(kind="stable"), np.cumsum(self.sizes)[:-1])

    def folds(self) -> list[tuple[Rows, Rows]]:
        """For each fold, the other rows and its own: training and test rows.

        A part that is named for training is never tested on, and a reserved test part is in no
        pair. So a hold-out with named parts gives one pair. Other parts are all tested in turn.
        """
        return list(rows_of(self.asked_parts.fold_pairs(), self.assignment))

    def split(
        self, X: Any = None, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Rows, Rows]]:
        """Training and test rows, as scikit-learn asks its ``cv=`` for them.

        Folds are tested in turn, and a hold-out gives one pair. A split with a reserved test part
        takes only the rows of ``non_test_rows``, so that a search's last fit cannot see the others.
        It then tests on its folds or its validation part.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features), default None
            If the split has ids, and a frame has them as a column or as its index, rows are matched
            by them. Otherwise they are taken by position, and refused if they are evidently others.
        y : array-like of shape (n_rows, n_labels), default None
            The labels. They only serve to tell whether the rows are in their earlier order.
        groups : array-like of shape (n_rows,) or (n_rows, n_columns), default None
            A split that would divide one is refused.
        """
        given = X if X is not None else y
        n_rows = None if given is None else n_rows_of(given)
        record = self.record
        if self.asked_parts.reserved:
            if n_rows in (None, record.n_rows):
                raise InputError(self._why_not_all_rows())
            rows = self.non_test_rows
            resolved = self.resolved.take(rows)
            record = SplitRecord.of(resolved, self.assignment[rows], self.asked_parts)
            record = replace(record, shown="the split, without its test part,")
        found = applied(record, *as_request(record, X, y, groups))
        return rows_of(self.asked_parts.tuning_pairs(), found.assignment)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of pairs that ``split`` yields.

        Parameters
        ----------
        X, y, groups : default None
            Ignored.
        """
        return len(self.asked_parts.tuning_pairs())

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Store the split as the commands do, for ``load_split``, ``fixed`` and ``--assignment``.

        Parameters
        ----------
        folder : str or path
            It is made if need be, and gets ``assignment.csv``, ``report.json`` and, for groups or
            removed ids, ``memory.json``.
        force : bool, default False
            Replace a split that is stored there. A folder with another split's data files is
            refused all the same, since they would contradict this one.
        """
        from mlstrat_weka.splitting.record.files import save_record

        save_record(self.record, self.labels, self.facts(), Path(folder), force=force)

    # The rest serves the package itself.

    @property
    def record(self) -> SplitRecord:
        return SplitRecord.of(self.resolved, self.assignment, self.asked_parts)

    def applied_to(self, data: Any, request: Request | None = None) -> "Split":
        """The split of the data's rows, in their order. Every function that takes one calls it."""
        record = self.record
        found = applied(record, data, request or Request())
        own = self.resolved
        if not np.array_equal(found.positions, np.arange(record.n_rows)):
            own = own.take(found.positions)
        resolved = replace(found.resolved, fixed=own.fixed, balance=own.balance)
        if own.labels.has_positives_of(resolved.labels):  # It may also have counts.
            resolved = replace(resolved, labels=own.labels)
        assignment, parts = as_assignment(found.assignment, self.asked_parts, resolved.n_rows)
        return Split(resolved, assignment, parts, self.method, self.seed, self.options)

    def with_parts(self, parts: Parts) -> "Split":
        return Split(self.resolved, self.assignment, parts, self.method, self.seed, self.options)

    def facts(self) -> dict[str, Any]:
        """What ``report.json`` says of how the split was made, and how good it is."""
        return {
            "method": self.method,
            "options": self.options,
            "seed": self.seed,
            "sizes": self.sizes,
            "quality": self.quality.to_dict(),
            **self.report().notes(),
        }

    def judgement(self) -> "Judgement":
        from mlstrat_weka.splitting.quality.verdict import Evidence, Judgement

        return Judgement(self.resolved, self.assignment, Evidence())

    def tied_groups(self) -> Groups | None:
        return self.judgement().ties

    def audit(self) -> "Audit":
        from mlstrat_weka.splitting.quality.audit import Audit

        return Audit(self.judgement(), self.asked_parts, self.quality, self.tied_groups())

    def report(self) -> "Summary":
        from mlstrat_weka.splitting.quality.report import Summary

        return Summary(
            self.resolved,
            self.assignment,
            self.asked_parts,
            self.quality,
            self.method,
            self.seed,
            self.options,
            self.audit() if self.method is None else None,
        )

    def _why_not_all_rows(self) -> str:
        parts = self.asked_parts
        problem = (
            f"{parts.title(parts.reserved[-1])} of this split is reserved for testing, and a "
            "search would make its last fit on every row that it is given. Give it only the other "
            "rows: rows = split.non_test_rows; search.fit(X[rows], Y[rows]), with .iloc[rows] for "
            "a frame"
        )
        if parts.names is None:
            problem += ". If the parts are folds, pass cv=split.folds()"
        return problem

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        state = renamed(state, _labels="labels", _constraints="constraints")
        state = renamed(state, _parts="asked_parts", aim="asked_parts")
        state.pop("quality", None)  # It is computed again, with today's measures.
        constraints = vars(state.pop("constraints")) if "constraints" in state else {}
        resolved = Resolved(state.pop("labels"), **constraints)
        groups = resolved.groups
        if groups is not None and not groups.columns:  # Release 0.2.0 kept no columns.
            resolved = replace(resolved, groups=joined([Keys(None, groups.codes, groups.names)]))
        if groups is None and state["options"].get("groups"):
            resolved = replace(resolved, lost_groups=(None,))
        return state | {"resolved": resolved}

    def __repr__(self) -> str:
        return self.report().text()

    def _repr_html_(self) -> str:
        return self.report().html(is_page=False)


def load_split(
    folder: str | os.PathLike[str], Y: Any, parts: PartsRequest | None = None, **options: Any
) -> Split:
    """Read a split that ``Split.save``, ``write_parts`` or a command has stored.

    It is scored as a split made elsewhere, so its ``method`` and ``seed`` are None.

    Parameters
    ----------
    folder : str or path
        The split's folder, or a CSV file with the columns ``row`` and ``part``.
    Y : labels of shape (n_rows, n_labels)
        In any form that ``stratify`` takes. If the split has ids, and ``ids`` or a loaded data set
        gives them again, the rows may be in any order. Otherwise they must be in their earlier
        order. Their labels may have been corrected.
    parts : int, dict or sequence of shape (n_parts,), default None
        What the split aimed at, in place of what its ``report.json`` says.
    **options
        Those of ``Split.from_assignment``, such as ``ids`` and ``counts``. Without them, the split
        reads the labels as it did, and has the groups that it was stored with.
    """
    from mlstrat_weka.splitting.record.files import read_record

    record = read_record(folder)
    # A split that never kept any groups may be loaded to count those that it divides.
    return loaded(record, Y, Request.of(parts, **options), must_be_whole=record.keeps_groups)


def loaded(record: SplitRecord, Y: Any, request: Request, *, must_be_whole: bool) -> Split:
    """A recorded split of these rows. An audit reports the groups that it divides instead."""
    found = applied(record, Y, request, must_be_whole=must_be_whole)
    parts = request.parts
    if parts is None and record.parts is not None and len(record.parts) == record.n_parts:
        parts = record.parts
    return _scored(found.resolved, found.assignment, replace(request, parts=parts))


def audited(Y: Any, assignment: Any, request: Request) -> Split:
    """A split made elsewhere, whose ids may repeat and whose groups may be divided."""
    shared_index({"Y": Y, "assignment": assignment})
    earlier = earlier_split(request.fixed)
    if earlier is not None:
        request = replace(earlier.repeated_in(request, Y), fixed=earlier)
        if request.groups is None:
            # An audit counts duplicates apart.
            sources = [one for one in earlier.sources_in(Y) if not isinstance(one, Duplicates)]
            request = replace(request, earlier_groups=tuple(sources))
        if request.balance is None and all(has_column(Y, one) for one in earlier.balance_columns):
            request = replace(request, earlier_balance=earlier.balance_columns)
    return _scored(resolve(Y, request), assignment, request)


def _scored(resolved: Resolved, cells: Any, request: Request) -> Split:
    assignment, parts = as_assignment(cells, request.parts, resolved.n_rows)
    return Split(with_fixed(resolved, request, parts), assignment, parts)


def rows_of(pairs: Sequence[Pair], assignment: NDArray[np.integer]) -> Iterator[tuple[Rows, Rows]]:
    """The training and the test rows of each pair."""
    # The narrowest type is the quickest to compare.
    assignment = assignment.astype(np.min_scalar_type(assignment.max()))
    for pair in pairs:
        is_tested = assignment == pair.tested
        is_trained = ~is_tested
        for part in pair.unseen:
            is_trained &= assignment != part
        yield is_trained.nonzero()[0], is_tested.nonzero()[0]
