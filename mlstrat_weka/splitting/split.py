"""``Split``: each row's part, and how it was chosen."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.labels import LabelFormat, Labels, Missing
from mlstrat_weka.pickling import State, Stored, renamed
from mlstrat_weka.splitting.constraints import Constraints, constraints_of
from mlstrat_weka.splitting.constraints.columns import with_columns
from mlstrat_weka.splitting.constraints.earlier import Earlier
from mlstrat_weka.splitting.constraints.fixed import require_same_start
from mlstrat_weka.splitting.constraints.groups import is_computed, require_distinct
from mlstrat_weka.splitting.options import as_options, read_labels, split_options
from mlstrat_weka.splitting.parts import Parts, PartsRequest, as_parts, stored_request
from mlstrat_weka.splitting.quality.measures import Quality
from mlstrat_weka.splitting.quality.report import Summary
from mlstrat_weka.splitting.shares import per_part, shared_out
from mlstrat_weka.storage.memory import MEMORY
from mlstrat_weka.storage.report import REPORT, group_names, replaced_report, reported_parts

if TYPE_CHECKING:
    import pandas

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

    def __init__(
        self,
        labels: Labels,
        assignment: NDArray[np.integer],
        parts: Parts,
        method: str | None = None,
        seed: int | None = None,
        options: dict[str, Any] | None = None,
        constraints: Constraints = Constraints(),  # noqa: B008 (it is frozen)
    ) -> None:
        self.labels, self.aim, self.constraints = labels, parts, constraints
        self.assignment: Rows = assignment.astype(np.intp)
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
        counts, missing, tag_separator, label_format
            As for ``stratify``, with the same defaults.
        """
        given = with_columns(Y, split_options(locals()), auditing=True)
        labels = read_labels(Y, as_options(given))
        assignment, aim = _as_assignment(assignment, parts, labels.n_rows)
        constraints = constraints_of(given, labels, aim, 1, auditing=True)
        return cls(labels, assignment, aim, constraints=constraints)

    @property
    def names(self) -> tuple[str, ...] | None:
        """The parts' names, or None if they have none."""
        return self.aim.names

    @property
    def sizes(self) -> tuple[int, ...]:
        """The rows in each part."""
        return tuple(np.bincount(self.assignment, minlength=self.n_parts).tolist())

    @cached_property
    def quality(self) -> Quality:
        """How well the split is balanced."""
        return Quality(self.labels, self.assignment, self.aim, self.constraints)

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
        """Each row's ``part``, by name if it has one, and its groups. The ids are the index."""
        import pandas

        ids, parts = self.constraints.ids, np.array(self.names or range(self.n_parts))
        columns: dict[str, Any] = {"part": parts[self.assignment]}
        for place, column in enumerate(self.constraints.group_columns, 1):
            is_named = column.name not in (None, *columns) and not is_computed(column.name)
            columns[str(column.name) if is_named else f"group{place}"] = column.cells()
        frame = pandas.DataFrame(columns, ids.cells() if ids else None)
        return frame.rename_axis((ids.name or "id") if ids else "row")

    def parts(self) -> list[Rows]:
        """The rows of each part, in ascending order."""
        return np.split(self.assignment.argsort(kind="stable"), np.cumsum(self.sizes)[:-1])

    def folds(self) -> list[tuple[Rows, Rows]]:
        """For each part, the other rows and its own: training and test rows.

        The test part of ``test_size`` is in none of them.
        """
        return list(self.iter_folds())

    def split(
        self, X: Any = None, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Rows, Rows]]:
        """Training and test rows, as scikit-learn asks its ``cv=`` for them.

        Folds are tested in turn. A hold-out gives one pair, which tests on the part named ``test``,
        or else on the last. It is a split with such a part, or with two or three unequal parts.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features), default None
            Only its length is used, as a check.
        y, groups : default None
            Ignored, since the parts are made already.
        """
        if X is not None:
            self.require_rows(X.shape[0] if hasattr(X, "shape") else len(X))
        if self.is_holdout and self.n_parts > 2:
            warn(
                f"this split is read as a hold-out, which tests on {self.tested_part[1]} and "
                "trains on all the others. To test each part in turn, pass cv=split.folds()",
                SplitWarning,
            )
        return iter([self.held_out()]) if self.is_holdout else self.iter_folds()

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of pairs that ``split`` yields.

        Parameters
        ----------
        X, y, groups : default None
            Ignored.
        """
        return 1 if self.is_holdout else self.n_parts - self.aim.held_out

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Store the split as the commands do, for ``load_split``, ``fixed`` and ``--assignment``.

        Parameters
        ----------
        folder : str or path
            It is made if need be, and gets ``assignment.csv``, ``report.json`` and, for groups or
            removed ids, ``memory.json``.
        force : bool, default False
            Replace a split that is stored there.
        """
        from mlstrat_weka.storage.output import new_files
        from mlstrat_weka.storage.stored_split import write_stored

        obsolete = [MEMORY] * ("memory_digest" in replaced_report(Path(folder)))
        with new_files(folder, force=force, obsolete=obsolete, seal=REPORT) as staged:
            write_stored(staged, self.stored_files({}))

    def stored_files(self, details: Mapping[str, Any]) -> dict[str, Iterable[str]]:
        from mlstrat_weka.storage.stored_split import stored_files

        own = self.as_earlier()
        plain = [name for name in own.group_names if name and not is_computed(name)]
        record: dict[str, Any] = {
            "inputs": [],
            "method": self.method,
            "options": self.options,
            "groups_column": ",".join(plain) or None,
            **dict.fromkeys(["balance_columns", "fixed_column", "extends"]),
            "seed": self.seed,
            "names": self.names,
            "proportions": self.proportions,
            "sizes": self.sizes,
            "files": [],
            **dict.fromkeys(["converted_to", "added_column", "order"]),
            "quality": self.quality.to_dict(),
            **self.report().notes(),
        }
        added = {"group_columns": own.group_names, "held_out": self.aim.held_out}
        record |= {key: value for key, value in added.items() if value} | dict(details)
        return stored_files(self.labels, self.assignment, own.ids, own.groups, record)

    def as_earlier(self) -> Earlier:
        ids, groups = self.constraints.ids, self.constraints.group_columns
        if ids:
            require_distinct(ids)
        names = [one.name for one in groups] or group_names({"options": self.options})
        check = partial(require_same_start, self.labels)
        return Earlier(self.assignment, self.names, ids, groups, names, check)

    @property
    def is_holdout(self) -> bool:
        are_uneven = self.n_parts <= 3 and not self.aim.equal
        return ("test" in map(str.lower, self.names or ()) or are_uneven) and not self.aim.held_out

    @property
    def tested_part(self) -> tuple[int, str]:
        # By number, and in words.
        if "test" in (names := [name.lower() for name in self.names or ()]):
            return names.index("test"), f"the part named test, of {self.n_parts}"
        return self.n_parts - 1, f"the last of {self.n_parts} parts"

    def held_out(self) -> tuple[Rows, Rows]:
        in_test = self.assignment == self.tested_part[0]
        return (~in_test).nonzero()[0], in_test.nonzero()[0]

    def iter_folds(self) -> Iterator[tuple[Rows, Rows]]:
        n_folds = self.n_parts - self.aim.held_out
        # The narrowest type is the quickest to compare.
        assignment = self.assignment.astype(np.min_scalar_type(self.n_parts))
        in_folds = assignment < n_folds
        for part in range(n_folds):
            in_part = assignment == part
            yield (in_folds ^ in_part).nonzero()[0], in_part.nonzero()[0]

    def require_rows(self, n_rows: int) -> None:
        if len(self.assignment) != n_rows:
            raise InputError(
                f"the split has {len(self.assignment):,} rows, and the data {n_rows:,}"
            )

    def report(self) -> Summary:
        made = self.labels, self.assignment, self.aim, self.constraints
        return Summary(*made, self.quality, self.method, self.seed, self.options)

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        state.pop("quality", None)  # It is computed again, with today's measures.
        state = renamed(state, _labels="labels", _parts="aim", _constraints="constraints")
        return {"constraints": Constraints()} | state

    def __repr__(self) -> str:
        return self.report().text()

    def _repr_html_(self) -> str:
        return self.report().html()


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
        In any form that ``stratify`` takes. A split of other rows is refused. If the split has
        ids, and ``ids`` or a loaded data set gives them again, the rows may be in any order.
    parts : int, dict or sequence of shape (n_parts,), default None
        What the split aimed at, in place of what its ``report.json`` says.
    **options
        Those of ``Split.from_assignment``, such as ``ids`` and ``counts``. Without ``groups``, the
        split has those that it was stored with.
    """
    from mlstrat_weka.splitting.constraints.stored import matched, remembering
    from mlstrat_weka.storage.stored_split import StoredSplit

    given = with_columns(Y, options, earlier=folder, auditing=True)
    labels = read_labels(Y, as_options(given))
    stored = StoredSplit.read(folder, wants_ids=given.get("ids") is not None)
    assignment, given = matched(stored, labels, given)
    if parts is None and stored.is_unedited:
        parts = stored_request(stored.report, reported_parts(stored.report))
    assignment, aim = _as_assignment(assignment, parts, labels.n_rows)
    constraints = remembering(stored, constraints_of(given, labels, aim, 1, auditing=True))
    # Release 0.2.0 kept no groups, but an extension must still ask for them.
    were_grouped = {"groups": True} if group_names(stored.report) else None
    return Split(labels, assignment, aim, options=were_grouped, constraints=constraints)


def _as_assignment(given: Any, parts: PartsRequest | None, n_rows: int) -> tuple[Rows, Parts]:
    cells = np.asarray(given)
    if cells.shape != (n_rows,):
        raise InputError(f"the assignment has the shape {cells.shape}, but there are {n_rows} rows")
    aim = None if parts is None else as_parts(parts, n_rows)
    names: Sequence[str] | None = None if aim is None else aim.names
    if cells.dtype.kind in "iub" and (used := np.unique(cells))[0] == 0:
        if used[-1] >= len(used):
            raise InputError(f"part {(used != np.arange(len(used))).argmax()} has no rows")
        assignment = cells.astype(np.intp)
    else:
        from mlstrat_weka.storage.part_column import number_parts

        where = "row {} (from 0) of the assignment".format
        assignment, found = number_parts(cells.tolist(), names, where)
        names = names or found
    sizes = np.bincount(assignment, minlength=len(names or ()))
    if aim is None:
        share = sizes.mean()
        are_folds = np.abs(sizes - share).max() <= max(1, share / 10)
        aim = as_parts(len(sizes) if are_folds else sizes, n_rows)
    if len(aim) != np.count_nonzero(sizes):
        raise InputError(f"the assignment has {np.count_nonzero(sizes)} parts, not {len(aim)}")
    return assignment, replace(aim, names=tuple(names) if names else None)
