"""``sample``: stratified parts of exact sizes, one within another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, overload

import numpy as np

from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.fixed import FREE
from mlstrat_weka.splitting.methods import METHODS, method_for
from mlstrat_weka.splitting.parts import Parts, as_parts, row_count
from mlstrat_weka.splitting.record.extension import earlier_split, extended, with_listed_parts
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.resolving import Resolved
from mlstrat_weka.splitting.split import Rows, Split
from mlstrat_weka.splitting.splitter import Splitter, as_seed, rows_to_split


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
        sample is part 0 and the other rows are part 1. Stored nested samples are extended by as
        many sizes as they had.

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
    if "test_size" in options:
        raise InputError("a sample has only its size, so test_size cannot apply")
    require_exact_sizes(method)
    resolved, request = rows_to_split(Y, Request.of(method=method, **options))
    n_rows = resolved.n_rows
    is_one = not np.iterable(size) or isinstance(size, str)
    sizes: list[Any] = [size] if is_one else list(size)  # type: ignore[arg-type]
    counts = [row_count("size", one, n_rows, round_up=True) for one in sizes]
    if not counts:
        raise InputError("size is an empty list")
    rows = {}
    if n_rows in counts:
        rows[n_rows] = np.arange(n_rows)
        _require_none_outside(resolved, request)
    smaller = sorted(set(counts) - {n_rows})
    if smaller:
        splits = Sampler(resolved, request, smaller).splits(seed)
        rows |= {count: split.parts()[0] for count, split in zip(smaller, splits, strict=True)}
    if is_one:
        return rows[counts[0]]
    return [rows[count] for count in counts]


class Sampler:
    """Nested samples of ascending sizes. As one split, sample ``i`` is the layers 0 to ``i``."""

    def __init__(self, resolved: Resolved, request: Request, counts: Sequence[int]) -> None:
        self._request, self._counts = request, counts
        sizes = [outer - inner for inner, outer in pairwise([0, *counts, resolved.n_rows])]
        self.layers = as_parts(sizes, resolved.n_rows)
        self._resolved = _with_fixed_layers(resolved, request, self.layers)

    def splits(self, seed: int | None) -> list[Split]:
        """For each size, a split into that sample and the rest."""
        splits: list[Split] = []
        for layer in reversed(range(len(self._counts))):
            splitter = self._splitter(layer)
            if splits:
                splits.insert(0, splitter.inner_split(splits[0]))
            else:
                splits.append(splitter.split(seed))
        return splits

    def as_layers(self, splits: Sequence[Split]) -> Split:
        assignment = np.sum([split.assignment for split in splits], axis=0)
        if not np.bincount(assignment, minlength=len(self.layers)).all():
            raise InputError(
                "the groups make two of these samples the same. Give sizes further apart"
            )
        first = splits[0]
        return Split(
            self._resolved, assignment, self.layers, first.method, first.seed, first.options
        )

    def _splitter(self, layer: int) -> Splitter:
        resolved, count = self._resolved, self._counts[layer]
        if resolved.fixed is not None:
            fixed = np.where(resolved.fixed == FREE, FREE, resolved.fixed > layer)
            resolved = replace(resolved, fixed=fixed.astype(np.int64))
        parts = as_parts((count, resolved.n_rows - count), resolved.n_rows)
        return Splitter(resolved, parts, self._request)


def require_exact_sizes(method: str) -> None:
    if not method_for(method).keeps_sizes:
        others = ", ".join(name for name, other in METHODS.items() if other.keeps_sizes)
        raise InputError(f"{method} lets sizes drift. For an exact size, use one of {others}")


def _with_fixed_layers(resolved: Resolved, request: Request, layers: Parts) -> Resolved:
    # Of two parts, the first is in every sample and the second in none.
    layer_of = np.array([0, len(layers) - 1])
    earlier = earlier_split(request.fixed)
    if earlier is None:
        fixed = with_listed_parts(resolved, request.fixed, as_parts(2, 2)).fixed
        if fixed is None:
            return resolved
        return replace(resolved, fixed=np.append(layer_of, FREE).astype(np.int64)[fixed])
    if earlier.n_parts == 2:
        earlier = earlier.renumbered(layer_of)
    elif earlier.n_parts != len(layers):
        raise InputError(
            f"the earlier split has {earlier.n_parts - 1} nested samples, so give as many sizes"
        )
    return extended(earlier, resolved, request, layers)


def _require_none_outside(resolved: Resolved, request: Request) -> None:
    """For a sample of all rows."""
    earlier = earlier_split(request.fixed)
    n_layers = 2 if earlier is None else max(earlier.n_parts, 2)
    fixed = _with_fixed_layers(resolved, request, as_parts(n_layers, n_layers)).fixed
    if fixed is not None and fixed.max() == n_layers - 1:
        raise InputError(f"the sample is all rows, but row {fixed.argmax()} is fixed outside")
