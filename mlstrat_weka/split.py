"""``stratify``, ``sample`` and their result: validates a request, then calls the method."""

import numbers
import os
import secrets
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError, RareLabelWarning
from mlstrat_weka.fixed import from_first_rows, require_same_start
from mlstrat_weka.labels import Labels, Missing, as_labels
from mlstrat_weka.methods import METHODS, method_for
from mlstrat_weka.methods.kernels import generator
from mlstrat_weka.options import Constraints, Options, as_options, split_options
from mlstrat_weka.parts import Parts, PartsRequest, as_parts, row_count
from mlstrat_weka.pickling import State, Stored
from mlstrat_weka.quality import Quality
from mlstrat_weka.shares import per_part, shared_out
from mlstrat_weka.summary import Summary

if TYPE_CHECKING:
    import pandas

Rows = NDArray[np.intp]

MAX_ROWS_TIMES_PARTS = 2 * 10**9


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
        return cls(labels, assignment, wanted, constraints=_constraints(given, labels, wanted, 1))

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


def stratify(
    Y: Any,
    parts: PartsRequest = 10,
    *,
    method: str = "optimized",
    seed: int | None = 0,
    groups: Any = None,
    fixed: Any = None,
    balance: Any = None,
    counts: bool = False,
    effort: float = 1.0,
    cover: bool = False,
    pairs: bool = False,
    missing: Missing = "error",
    tag_separator: str | None = None,
) -> Split:
    """Give each row a part, so that every label keeps its proportions.

    Args:
        Y: shape (rows, labels). A list, array, DataFrame, sparse matrix or loaded data set. Rows
            may also be sets of names, and columns may be multi-class.
        parts: int, dict or shape (parts,), default 10. A number of equal folds; or proportions
            that sum to 1, percentages or whole row counts, perhaps as a dict by the parts' names.
        method: str, default "optimized". Or "iterative", "hybrid", "labelset", "pairwise" or
            "random". These refuse the options from ``groups`` to ``pairs``, and unknown labels.
        seed: int or None, default 0. The same seed gives the same split. None draws one, and the
            result records it.
        groups: shape (rows,), default None. A name or number for each row. No group is divided.
        fixed: shape (rows,), Split or path, default None. Each row's part, by number or name, or
            -1 or None where it is free. An earlier or stored split fixes the first rows.
        balance: shape (rows, columns), default None. Further columns, balanced after the labels:
            categories by value, and numbers by up to ten ranges.
        counts: bool, default False. Y holds whole counts, such as boxes, and their totals are
            shared out.
        effort: float, default 1.0. Scales the search's budget of work.
        cover: bool, default False. First give every part one positive of each label that has
            enough rows.
        pairs: bool, default False. Balance pairs of labels too, after single labels.
        missing: str, default "error". What NaN, None or ``?`` in Y means. "negative" reads it as
            negative. "unknown" reads it as not measured, and balances the known negatives too.
        tag_separator: str, default None. Y is one column of texts, with this between the tags.

    Returns:
        The ``Split``.

    >>> stratify([[1, 0], [1, 1], [0, 1], [1, 1], [0, 0], [0, 0]], 2).quality.exact
    True
    """
    return Splitter(Y, parts, **split_options(locals())).split(seed)


class Splitter:
    """A request that is validated, and warned about, once. It makes the split for any seed."""

    def __init__(self, Y: Any, parts: PartsRequest, /, **given: Any) -> None:
        self._options = options = as_options(given)
        self._labels = labels = read_labels(Y, options)
        # Labels that were loaded as counts, or with unknown cells, need no option to say so again.
        stated = given | vars(options) | {"counts": labels.amounts is not None}
        if labels.unknown is not None:
            stated["missing"] = "unknown"
        method = method_for(stated)
        self._parts = as_parts(parts, labels.n_rows)
        self._constraints = _constraints(given, labels, self._parts, len(self._parts))
        stated |= {name: value is not None for name, value in vars(self._constraints).items()}
        self._recorded = {name: stated[name] for name in sorted(method.options)}
        if stated["missing"] == "unknown":
            self._recorded["missing"] = "unknown"
        # With one row each there is nothing to balance, at any size.
        is_trivial = len(self._parts) == labels.n_rows and self._constraints.fixed is None
        self._method = METHODS["random"] if is_trivial else method
        if self._method.weighs_parts and labels.n_rows * len(self._parts) > MAX_ROWS_TIMES_PARTS:
            raise InputError(
                f"{labels.n_rows:,} rows × {len(self._parts):,} parts is above the limit of "
                f"{MAX_ROWS_TIMES_PARTS:,} for {options.method}. "
                "Use fewer parts, or labelset or random"
            )
        _warn_of_rare_labels(labels, len(self._parts))

    def split(self, seed: int | None, unlike: Sequence[Rows] = ()) -> Split:
        seed, labels, parts = _seed(seed), self._labels, self._parts
        further = (self._options, self._constraints, unlike) if self._method.options else ()
        assignment = self._method.assign(labels, parts, generator(seed), *further)
        method, options = self._options.method, dict(self._recorded)
        return Split(labels, assignment, parts, method, seed, options, self._constraints)

    def repeats(self, seeds: Iterable[int | None]) -> Iterator[Split]:
        """A split for each seed. Few groups often have one best split, so each avoids the last."""
        if self._constraints.groups is None:
            yield from map(self.split, seeds)
            return
        distinct: dict[bytes, Rows] = {}
        n_repeats = 0
        for n_repeats, seed in enumerate(seeds, 1):  # noqa: B007
            split = self.split(seed, list(distinct.values()))
            # Naming each part by its first row makes the order of equal parts count for nothing.
            first_rows = np.unique(split.assignment, return_index=True)[1]
            names = first_rows + self._parts.weights * self._labels.n_rows
            distinct[names[split.assignment].tobytes()] = split.assignment
            yield split
        if len(distinct) < n_repeats:
            warnings.warn(
                f"only {len(distinct)} of the {n_repeats} repeats "
                f"{'is' if len(distinct) == 1 else 'are'} distinct: the groups allow no more "
                "splits of about these sizes",
                stacklevel=2,
            )


def _constraints(given: Mapping[str, Any], labels: Labels, parts: Parts, least: int) -> Constraints:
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


def sample(Y: Any, size: float, *, method: str = "optimized", **options: Any) -> Rows:
    """Draw one stratified sample.

    Args:
        Y: shape (rows, labels). The labels, in any form that ``stratify`` takes.
        size: int or float. A number of rows, or a fraction of them, rounded up. The sample has
            exactly that size, unless ``groups`` or ``fixed`` forbid it.
        method: str, default "optimized". Or "labelset" or "random": the others let sizes drift.
        **options: ``seed`` and the other options of ``stratify``, with the same defaults. For
            ``fixed``, the sample is part 0 and the other rows are part 1.

    Returns:
        The positions of the sample's rows in ascending order, shape (size,).

    >>> len(sample([[1, 0], [1, 1], [0, 1], [1, 1], [0, 0], [0, 0]], 3))
    3
    """
    seed = _seed(options.pop("seed", 0))
    options["method"] = method
    require_exact_sizes(method)
    labels = read_labels(Y, as_options(options))
    method_for(options)
    count = row_count("size", size, labels.n_rows, round_up=True)
    if count == labels.n_rows:
        fixed = _constraints(options, labels, as_parts(2, 2), 1).fixed
        if fixed is not None and (fixed == 1).any():
            raise InputError(f"the sample is all rows, but row {fixed.argmax()} is fixed outside")
        return np.arange(count)
    return Splitter(labels, (count, labels.n_rows - count), **options).split(seed).parts()[0]


def read_labels(Y: Any, options: Options) -> Labels:
    """Y as the options say to read it."""
    return as_labels(Y, options.missing, counts=options.counts, tag_separator=options.tag_separator)


def require_exact_sizes(method: str) -> None:
    if not method_for({"method": method}).keeps_sizes:
        others = ", ".join(name for name, other in METHODS.items() if other.keeps_sizes)
        raise InputError(f"{method} lets sizes drift. For an exact size, use one of {others}")


def _seed(seed: Any) -> int:
    if seed is None:
        return secrets.randbits(31)
    if not isinstance(seed, numbers.Integral):
        raise InputError(f"the seed must be a whole number, not {seed!r}")
    return int(seed)


def _warn_of_rare_labels(labels: Labels, n_parts: int) -> None:
    rare = ((labels.counts > 0) & (labels.counts < n_parts)).nonzero()[0]
    if len(rare):
        names = first_few([labels.names[label] for label in rare.tolist()])
        subject = "1 label has" if len(rare) == 1 else f"{len(rare)} labels have"
        warnings.warn(
            f"{subject} fewer positive rows than the {n_parts} parts, so some parts get none: "
            + names,
            RareLabelWarning,
            stacklevel=4,
        )
