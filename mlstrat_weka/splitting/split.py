"""``Split``: each row's part, and how it was chosen."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Missing
from mlstrat_weka.pickling import State, Stored
from mlstrat_weka.splitting.constraints import Constraints
from mlstrat_weka.splitting.constraints.fixed import from_first_rows, require_same_start
from mlstrat_weka.splitting.options import as_options, read_labels, split_options
from mlstrat_weka.splitting.parts import Parts, PartsRequest, as_parts
from mlstrat_weka.splitting.quality.measures import Quality
from mlstrat_weka.splitting.quality.report import Summary
from mlstrat_weka.splitting.shares import per_part, shared_out

if TYPE_CHECKING:
    import pandas

Rows = NDArray[np.intp]


class Split(Stored):
    """Each row's part, and how it was chosen. ``print`` gives a report, and so does a notebook.

    Attributes:
        assignment: shape (rows,). The part of each row, from 0.
        n_parts: The number of parts.
        names: shape (parts,). The parts' names, or None if they have none.
        proportions: shape (parts,). The proportion that each part was asked to have.
        method: The method's name, or None for a split made elsewhere.
        seed: The seed that repeats this split, or None for a split made elsewhere.
        options: The options that the method took. For ``groups``, ``fixed`` and ``balance``, it
            says whether there were any.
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
        self._labels, self._parts, self._constraints = labels, parts, constraints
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
        groups: Any = None,
        fixed: Any = None,
        balance: Any = None,
        counts: bool = False,
        missing: Missing = "error",
        tag_separator: str | None = None,
    ) -> "Split":
        """A split made elsewhere, from each row's part number, counted from 0.

        Args:
            Y: shape (rows, labels). The labels, in any form that ``stratify`` takes.
            assignment: shape (rows,). Each row's part.
            parts: int, dict or shape (parts,), default None. What the split aimed at. None means
                equal folds if no size is more than a tenth or one row from an equal share, and
                otherwise the sizes as they are.
            groups: shape (rows,), default None. The report counts those that are divided.
            fixed: shape (rows,), Split or path, default None. The report counts the moved rows.
            balance: shape (rows, columns), default None. Further columns to score.
            counts: bool, default False. As for ``stratify``.
            missing: str, default "error". As for ``stratify``.
            tag_separator: str, default None. As for ``stratify``.
        """
        given = split_options(locals())
        labels = read_labels(Y, as_options(given))
        assignment = np.asarray(assignment)
        if assignment.shape != (labels.n_rows,):
            raise InputError(
                f"the assignment has the shape {assignment.shape}, "
                f"but there are {labels.n_rows} rows"
            )
        if assignment.dtype.kind not in "iub" or not 0 <= assignment.min() <= assignment.max():
            raise InputError("the assignment must hold whole part numbers, counted from 0")
        used, sizes = np.unique(assignment, return_counts=True)
        if used[-1] != len(used) - 1:
            unused = (used != np.arange(len(used))).argmax()
            raise InputError(f"part {unused} has no rows. Parts are counted from 0")
        if parts is None:
            share = sizes.mean()
            parts = len(sizes) if np.abs(sizes - share).max() <= max(1, share / 10) else sizes
        wanted = as_parts(parts, labels.n_rows)
        if len(wanted) != len(sizes):
            raise InputError(f"the assignment has {len(sizes)} parts, not {len(wanted)}")
        return cls(labels, assignment, wanted, constraints=constraints_of(given, labels, wanted, 1))

    @property
    def names(self) -> tuple[str, ...] | None:
        return self._parts.names

    @property
    def sizes(self) -> tuple[int, ...]:
        """The rows in each part."""
        return tuple(np.bincount(self.assignment, minlength=self.n_parts).tolist())

    @cached_property
    def quality(self) -> Quality:
        """How well the split is balanced."""
        return Quality(self._labels, self.assignment, self._parts, self._constraints)

    @property
    def table(self) -> "pandas.DataFrame":
        """What each part has of each label: a DataFrame of shape (labels, parts)."""
        import pandas

        shared = shared_out(self._labels)
        return pandas.DataFrame(
            per_part(shared, self.assignment, self.n_parts).T,
            pandas.Index(shared.names, name="label"),
            pandas.Index(self.names or range(self.n_parts), name="part"),
        )

    def parts(self) -> list[Rows]:
        """The rows of each part, in ascending order."""
        return np.split(self.assignment.argsort(kind="stable"), np.cumsum(self.sizes)[:-1])

    def folds(self) -> list[tuple[Rows, Rows]]:
        """For each part, the other rows and its own: training and test rows."""
        return list(self._iter_folds())

    def _iter_folds(self) -> Iterator[tuple[Rows, Rows]]:
        for part in range(self.n_parts):
            in_part = self.assignment == part
            yield (~in_part).nonzero()[0], in_part.nonzero()[0]

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        state.pop("quality", None)  # It is computed again, with today's measures.
        return {"_constraints": Constraints()} | state

    def _summary(self) -> Summary:
        made = self._labels, self.assignment, self._parts, self._constraints
        return Summary(*made, self.quality, self.method, self.seed)

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()


def constraints_of(
    given: Mapping[str, Any], labels: Labels, parts: Parts, least: int
) -> Constraints:
    """``fixed`` may also be an earlier split, and there must be ``least`` groups or more."""
    fixed, n_rows = given.get("fixed"), labels.n_rows
    if isinstance(fixed, Split):
        require_same_start(fixed._labels, labels)
        fixed = from_first_rows(fixed.assignment, fixed.names, n_rows, parts)
    elif isinstance(fixed, str | os.PathLike):
        from mlstrat_weka.storage.stored_split import read_first_rows

        assignment, aim = read_first_rows(fixed, labels)
        names = tuple(aim) if isinstance(aim, Mapping) else None
        fixed = from_first_rows(assignment, names, n_rows, parts)
    return Constraints.of({**given, "fixed": fixed}, n_rows, parts, least)
