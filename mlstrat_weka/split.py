"""``stratify``, ``sample`` and their result: validates a request, then calls the method."""

import numbers
import secrets
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError, RareLabelWarning
from mlstrat_weka.groups import as_groups
from mlstrat_weka.labels import Labels, Missing, as_labels
from mlstrat_weka.methods import METHODS, Method
from mlstrat_weka.methods.kernels import generator
from mlstrat_weka.parts import Parts, PartsRequest, as_parts, row_count
from mlstrat_weka.quality import Quality

Rows = NDArray[np.intp]

MAX_ROWS_TIMES_PARTS = 2 * 10**9
_DEFAULT_OPTIONS = {"groups": False, "effort": 1.0, "cover": False, "pairs": False}


class Split:
    """Each row's part, and how it was chosen. ``print`` gives a report.

    Attributes:
        assignment: The part of each row, from 0.
        n_parts: The number of parts.
        proportions: The proportion that each part was asked to have.
        method: The method's name, or None for a split made elsewhere.
        seed: The seed that repeats this split, or None for a split made elsewhere.
        options: The options that the method took. ``groups`` says whether there were any.
    """

    def __init__(
        self,
        labels: Labels,
        assignment: NDArray[np.integer],
        parts: Parts,
        method: str | None = None,
        seed: int | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self._labels, self._parts = labels, parts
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
        missing: Missing = "error",
    ) -> "Split":
        """A split made elsewhere, from each row's part number, counted from 0.

        ``parts`` is what that split aimed at. By default it is equal folds if no size is more
        than a tenth or one row from an equal share, and otherwise the sizes as they are.
        """
        labels = as_labels(Y, missing)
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
        return cls(labels, assignment, wanted)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The rows in each part."""
        return tuple(np.bincount(self.assignment, minlength=self.n_parts).tolist())

    @cached_property
    def quality(self) -> Quality:
        return Quality(self._labels, self.assignment, self._parts)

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

    def __repr__(self) -> str:
        origin = f" by {self.method}, seed {self.seed}" if self.method else ""
        return (
            f"{len(self.assignment)} rows in {self.n_parts} parts{origin}. "
            f"Sizes: {first_few(self.sizes, 10)}.\n{self.quality}"
        )


def stratify(
    Y: Any,
    parts: PartsRequest = 10,
    *,
    method: str = "optimized",
    seed: int | None = 0,
    groups: Any = None,
    effort: float = 1.0,
    cover: bool = False,
    pairs: bool = False,
    missing: Missing = "error",
) -> Split:
    """Give each row a part, so that every label keeps its proportions.

    Args:
        Y: The labels, rows × labels: a list, array, DataFrame, sparse matrix or loaded data set.
            Rows may also be sets of names, and columns may be multi-class.
        parts: A number of equal folds, proportions that sum to 1, or whole row counts.
        method: ``optimized``, ``iterative``, ``hybrid``, ``labelset``, ``pairwise`` or ``random``.
        seed: The same seed gives the same split. None draws one, and the result records it.
        groups: A name or number for each row. No group is divided.
        effort: Scales the search's budget of work.
        cover: First give every part one positive of each label that has enough rows.
        pairs: Balance pairs of labels too, after single labels.
        missing: ``"negative"`` reads NaN, None and ``?`` as negative, rather than refusing them.

    ``groups``, ``effort``, ``cover`` and ``pairs`` are for ``optimized``; the others refuse them.

    >>> stratify([[1, 0], [1, 1], [0, 1], [1, 1], [0, 0], [0, 0]], 2).quality.exact
    True
    """
    options = {"effort": effort, "cover": cover, "pairs": pairs}
    return splitter(as_labels(Y, missing), parts, method, groups, **options)(_seed(seed))


def splitter(
    labels: Labels, parts: PartsRequest, method: str, groups: Any, **given: Any
) -> Callable[[int], Split]:
    """Validate a request and warn once. The result makes the split for any seed."""
    given = {**_DEFAULT_OPTIONS, **given, "groups": groups is not None}
    chosen = _method(method, given)
    options = {name: type(_DEFAULT_OPTIONS[name])(given[name]) for name in sorted(chosen.options)}
    wanted = as_parts(parts, labels.n_rows)
    arguments: dict[str, Any] = dict(options)
    if "groups" in options:
        grouped = options["groups"]
        arguments["groups"] = as_groups(groups, labels.n_rows, len(wanted)) if grouped else None
    if len(wanted) == labels.n_rows:
        # One row each: there is nothing to balance, at any size.
        chosen, arguments = METHODS["random"], {}
    if chosen.weighs_parts and labels.n_rows * len(wanted) > MAX_ROWS_TIMES_PARTS:
        raise InputError(
            f"{labels.n_rows:,} rows × {len(wanted):,} parts is above the limit of "
            f"{MAX_ROWS_TIMES_PARTS:,} for {method}. Use fewer parts, or labelset or random"
        )
    _warn_of_rare_labels(labels, len(wanted))

    def split(seed: int) -> Split:
        assignment = chosen.assign(labels, wanted, generator(seed), **arguments)
        return Split(labels, assignment, wanted, method, seed, dict(options))

    return split


def sample(Y: Any, size: float, *, method: str = "optimized", **options: Any) -> Rows:
    """The rows of one stratified sample, in ascending order.

    ``size`` is a number of rows, or a fraction of them, rounded up. The options are those of
    ``stratify``. The size is exact; with ``groups``, it is as near as they allow.

    >>> len(sample([[1, 0], [1, 1], [0, 1], [1, 1], [0, 0], [0, 0]], 3))
    3
    """
    require_exact_sizes(method)
    labels = as_labels(Y, options.pop("missing", "error"))
    count = row_count("size", size, labels.n_rows, round_up=True)
    if count == labels.n_rows:
        return np.arange(count)
    return stratify(labels, (count, labels.n_rows - count), method=method, **options).parts()[0]


def require_exact_sizes(method: str) -> None:
    if not _method(method, _DEFAULT_OPTIONS).keeps_sizes:
        others = ", ".join(name for name, other in METHODS.items() if other.keeps_sizes)
        raise InputError(f"{method} lets sizes drift. For an exact size, use one of {others}")


def _method(name: str, options: dict[str, Any]) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(f"unknown method {name!r}. The methods are {', '.join(METHODS)}")
    effort = options["effort"]
    if not isinstance(effort, numbers.Real) or not 0 < float(effort) <= 10**6:
        raise InputError(f"effort must be a number above 0, up to a million, not {effort!r}")
    for option, value in options.items():
        if value != _DEFAULT_OPTIONS[option] and option not in METHODS[name].options:
            able = " or ".join(key for key, other in METHODS.items() if option in other.options)
            raise InputError(f"the method {name} does not take {option}. Use {able}")
    return METHODS[name]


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
