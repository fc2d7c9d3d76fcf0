"""``stratify``, ``sample`` and their result: validates a request, then calls the method."""

import numbers
import secrets
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError, RareLabelWarning
from mlstrat_weka.labels import Labels, Missing, as_labels
from mlstrat_weka.methods import METHODS, method_for
from mlstrat_weka.methods.kernels import generator
from mlstrat_weka.options import Constraints, Options, as_options, split_options
from mlstrat_weka.parts import Parts, PartsRequest, as_parts, row_count
from mlstrat_weka.quality import Quality

Rows = NDArray[np.intp]

MAX_ROWS_TIMES_PARTS = 2 * 10**9


class Split:
    """Each row's part, and how it was chosen. ``print`` gives a report.

    Attributes:
        assignment: shape (rows,). The part of each row, from 0.
        n_parts: The number of parts.
        proportions: shape (parts,). The proportion that each part was asked to have.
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

        Args:
            Y: shape (rows, labels). The labels, in any form that ``stratify`` takes.
            assignment: shape (rows,). Each row's part.
            parts: int or shape (parts,), default None. What the split aimed at. None means equal
                folds if no size is more than a tenth or one row from an equal share, and
                otherwise the sizes as they are.
            missing: str, default "error". As for ``stratify``.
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
        """How well the split is balanced."""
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
        Y: shape (rows, labels). A list, array, DataFrame, sparse matrix or loaded data set. Rows
            may also be sets of names, and columns may be multi-class.
        parts: int or shape (parts,), default 10. A number of equal folds, proportions that sum
            to 1, or whole row counts.
        method: str, default "optimized". Or "iterative", "hybrid", "labelset", "pairwise" or
            "random". These refuse ``groups``, ``effort``, ``cover`` and ``pairs``.
        seed: int or None, default 0. The same seed gives the same split. None draws one, and the
            result records it.
        groups: shape (rows,), default None. A name or number for each row. No group is divided.
        effort: float, default 1.0. Scales the search's budget of work.
        cover: bool, default False. First give every part one positive of each label that has
            enough rows.
        pairs: bool, default False. Balance pairs of labels too, after single labels.
        missing: str, default "error". "negative" reads NaN, None and ``?`` as negative.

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
        method = method_for(given | vars(options))
        self._parts = as_parts(parts, labels.n_rows)
        self._constraints = Constraints.of(given, labels.n_rows, len(self._parts))
        stated = {name: value is not None for name, value in vars(self._constraints).items()}
        self._recorded = {name: (stated | vars(options))[name] for name in sorted(method.options)}
        # With one row each there is nothing to balance, at any size.
        self._method = METHODS["random"] if len(self._parts) == labels.n_rows else method
        if self._method.weighs_parts and labels.n_rows * len(self._parts) > MAX_ROWS_TIMES_PARTS:
            raise InputError(
                f"{labels.n_rows:,} rows × {len(self._parts):,} parts is above the limit of "
                f"{MAX_ROWS_TIMES_PARTS:,} for {options.method}. "
                "Use fewer parts, or labelset or random"
            )
        _warn_of_rare_labels(labels, len(self._parts))

    def split(self, seed: int | None) -> Split:
        seed = _seed(seed)
        further = (self._options, self._constraints) if self._method.options else ()
        assignment = self._method.assign(self._labels, self._parts, generator(seed), *further)
        return Split(
            self._labels, assignment, self._parts, self._options.method, seed, dict(self._recorded)
        )

    def repeats(self, seeds: Iterable[int | None]) -> Iterator[Split]:
        """A split for each seed."""
        return map(self.split, seeds)


def sample(Y: Any, size: float, *, method: str = "optimized", **options: Any) -> Rows:
    """Draw one stratified sample.

    Args:
        Y: shape (rows, labels). The labels, in any form that ``stratify`` takes.
        size: int or float. A number of rows, or a fraction of them, rounded up. The sample has
            exactly that size, unless ``groups`` forbid it.
        method: str, default "optimized". Or "labelset" or "random": the others let sizes drift.
        **options: ``seed`` and the other options of ``stratify``, with the same defaults.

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
        return np.arange(count)
    return Splitter(labels, (count, labels.n_rows - count), **options).split(seed).parts()[0]


def read_labels(Y: Any, options: Options) -> Labels:
    """Y as the options say to read it."""
    return as_labels(Y, options.missing)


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
