"""``sample``: stratified parts of exact sizes, one within another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, overload

import numpy as np

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.constraints import constraints_of
from mlstrat_weka.splitting.constraints.columns import with_columns
from mlstrat_weka.splitting.methods import METHODS, method_for
from mlstrat_weka.splitting.options import as_options, read_labels
from mlstrat_weka.splitting.parts import as_parts, row_count
from mlstrat_weka.splitting.split import Rows, Split
from mlstrat_weka.splitting.stratify import Splitter, as_seed


@overload
def sample(Y: Any, size: float, *, method: str = ..., **options: Any) -> Rows: ...
@overload
def sample(Y: Any, size: Iterable[float], *, method: str = ..., **options: Any) -> list[Rows]: ...
def sample(
    Y: Any, size: float | Iterable[float], *, method: str = "optimized", **options: Any
) -> Rows | list[Rows]:
    """Draw a stratified sample, or nested ones of several sizes.

    Parameters
    ----------
    Y : array-like of shape (rows, labels), or Dataset
        The labels, in any form that ``stratify`` takes.
    size : int, float, or a list of them
        A number of rows, or a fraction of them, rounded up. The sample has exactly that size,
        unless ``groups`` or ``fixed`` forbid it. With a list, each sample lies within every larger
        one, and each is stratified against all of Y.
    method : {"optimized", "labelset", "random"}, default "optimized"
        The other methods let sizes drift.
    **options
        ``seed`` and the other options of ``stratify``, with the same defaults. For ``fixed``, the
        sample is part 0 and the other rows are part 1.

    Returns
    -------
    ndarray of shape (size,), or a list of them
        The positions of each sample's rows in ascending order, with the samples in the order of
        their sizes in ``size``.

    Examples
    --------
    >>> len(sample([[1, 0], [1, 1], [0, 1], [1, 1], [0, 0], [0, 0]], 3))
    3
    >>> small, large = sample([{"a"}, {"b"}] * 10, [4, 10])
    >>> set(small) < set(large)
    True
    """
    seed = as_seed(options.pop("seed", 0))
    options = with_columns(Y, options | {"method": method})
    require_exact_sizes(method)
    labels = read_labels(Y, as_options(options))
    method_for(options)
    is_one = not np.iterable(size) or isinstance(size, str)
    sizes: list[Any] = [size] if is_one else list(size)  # type: ignore[arg-type]
    counts = [row_count("size", one, labels.n_rows, round_up=True) for one in sizes]
    if not counts:
        raise InputError("size is an empty list")
    rows = {labels.n_rows: np.arange(labels.n_rows)}
    if smaller := sorted(set(counts) - {labels.n_rows}):
        splits = sample_splits(labels, smaller, seed=seed, **options)
        rows |= {count: split.parts()[0] for count, split in zip(smaller, splits, strict=True)}
    if labels.n_rows in counts:
        fixed = constraints_of(options, labels, as_parts(2, 2), 1).fixed
        if fixed is not None and (fixed == 1).any():
            raise InputError(f"the sample is all rows, but row {fixed.argmax()} is fixed outside")
    return rows[counts[0]] if is_one else [rows[count] for count in counts]


def sample_splits(
    labels: Labels, counts: Sequence[int], /, *, seed: int | None, **options: Any
) -> list[Split]:
    """For each of the ascending counts, a split into a sample and the rest. The samples nest."""
    splits: list[Split] = []
    for count in reversed(counts):
        splitter = Splitter(labels, (count, labels.n_rows - count), **options)
        splits.insert(0, splitter.inner_split(splits[0]) if splits else splitter.split(seed))
    return splits


def layer_sizes(counts: Sequence[int], n_rows: int) -> list[int]:
    """The rows that each sample adds to the one before it, and then those in none."""
    return [outer - inner for inner, outer in pairwise([0, *counts, n_rows])]


def as_layers(splits: Sequence[Split]) -> Split:
    """Nested samples as one split, in which sample ``i`` is the parts 0 to ``i``."""
    first, n_rows = splits[0], splits[0].labels.n_rows
    parts = as_parts(layer_sizes([int(split.aim.sizes[0]) for split in splits], n_rows), n_rows)
    assignment = np.sum([split.assignment for split in splits], axis=0)
    made = first.method, first.seed, first.options, replace(first.constraints, fixed=None)
    return Split(first.labels, assignment, parts, *made)


def require_exact_sizes(method: str) -> None:
    if not method_for({"method": method}).keeps_sizes:
        others = ", ".join(name for name, other in METHODS.items() if other.keeps_sizes)
        raise InputError(f"{method} lets sizes drift. For an exact size, use one of {others}")
