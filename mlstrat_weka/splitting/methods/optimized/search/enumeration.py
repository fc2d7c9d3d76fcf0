"""Solves a problem of few units outright, by listing its splits one unit at a time.

Partial splits that differ only in which units gave the parts their counts, or in the order of
interchangeable parts, have the same prospects. They are merged, and one of them is drawn to stand
for all. So the result is drawn uniformly from all the best splits, and favours no unit and no part.

Where too many remain, those with the worst lower bounds are dropped. The result is still the best
there is if none of those could have beaten it. An integer programming solver would prove more, but
which of several optima it returns changes with its version.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, mixed, uniform
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.targets import STRONGEST_PREFERENCE
from mlstrat_weka.splitting.shares import amounts_of, outside

_WORK = 10_000_000
"""Cells of partial splits, in all. That is about a tenth of a second."""
_LEAST_KEPT = 50


def enumerated(problem: Problem, rng: Generator, effort: float) -> tuple[Assignment, bool] | None:
    """The best split listed, and whether none is better. None if the problem is too large."""
    units, n_parts = problem.units, len(problem.parts)
    work_each = units.n_rows * n_parts**2 * (1 + units.n_labels)
    most_kept = int(_WORK * np.clip(effort, 0.1, 10)) // work_each
    if most_kept < _LEAST_KEPT:
        return None
    # Rows are counted like a further column, the first.
    amounts = np.zeros((units.n_rows, 1 + units.n_labels), np.int64)
    amounts[:, 0] = problem.sizes
    amounts[units.entry_rows(), 1 + units.indices] = amounts_of(units)
    size_bounds = problem.size_bounds(problem.held_rows)
    least = problem.least_counts(problem.targets.low) * problem.urgency
    aims = np.column_stack([*size_bounds, problem.targets.low, problem.targets.high, least])
    part_keys = mixed(_hashed(aims))

    tables = np.column_stack([problem.held_rows, problem.held])[None]
    ways = np.ones(1)
    choices = []
    best_dropped = (np.inf,)
    for unit in range(units.n_rows):
        additions = np.eye(n_parts, dtype=np.int64)[:, :, None] * amounts[unit]
        tables = (tables[:, None] + additions).reshape(-1, *additions.shape[1:])
        keys = mixed(_hashed(tables) + part_keys).sum(axis=1)
        kept, ways = _merged(keys, ways.repeat(n_parts), rng)
        tables = tables[kept]
        to_come = amounts[unit + 1 :].sum(axis=0)
        sizes, counts = tables[:, :, 0], tables[:, :, 1:]
        bounds = [
            ((sizes == 0).sum(axis=1) - (units.n_rows - 1 - unit)).clip(min=0),  # Empty parts.
            outside(sizes, size_bounds[0] - to_come[0], size_bounds[1]).sum(axis=1),
            *problem.count_scores(counts, to_come[1:]),
        ]
        if unit + 1 < units.n_rows and len(kept) > most_kept:
            order = np.lexsort([uniform(rng, len(kept)), *reversed(bounds)])
            best_dropped = min(best_dropped, tuple(bound[order[most_kept]] for bound in bounds))
            order = order[:most_kept]
            tables, kept, ways = tables[order], kept[order], ways[order]
        choices.append(kept)

    is_best = np.ones(len(tables), bool)
    for score in (*bounds, _unmet_preferences(problem, counts)):
        is_best &= score == score[is_best].min()
    # Merging them all under one key draws one of the best, by its ways.
    one_key = np.zeros(len(ways), np.uint64)
    [chosen], _ = _merged(one_key, np.where(is_best, ways, 0.0), rng)
    is_proven = tuple(bound[chosen] for bound in bounds) <= best_dropped
    part_of = np.empty(units.n_rows, np.int32)
    for unit in reversed(range(units.n_rows)):
        chosen, part_of[unit] = divmod(choices[unit][chosen], n_parts)
    return part_of, bool(is_proven)


def _hashed(tables: NDArray[np.int64]) -> NDArray[np.uint64]:
    """A number for each run along the last axis."""
    factors = mixed(np.arange(1, tables.shape[-1] + 1, dtype=np.uint64)) | np.uint64(1)
    return tables.astype(np.uint64) @ factors


def _merged(
    keys: NDArray[np.uint64], ways: NDArray[np.float64], rng: Generator
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """For each key, one of its positions, drawn by the ways to reach it, and all of their ways."""
    order = keys.argsort(kind="stable")
    keys, ways = keys[order], ways[order]
    is_first = np.append(True, keys[1:] != keys[:-1])
    run = is_first.cumsum() - 1
    totals = np.bincount(run, ways)
    # Each run fills the span from its number to the next, however few its ways are.
    ends = (ways / totals[run]).cumsum()
    drawn = ends.searchsorted(np.arange(len(totals)) + uniform(rng, len(totals)), "right")
    firsts = np.flatnonzero(is_first)
    drawn = drawn.clip(firsts, np.append(firsts[1:], len(keys)) - 1)
    return order[drawn], (totals / totals.max()).clip(min=1e-300)


def _unmet_preferences(problem: Problem, counts: NDArray[np.int64]) -> Any:
    """As the swaps weigh them."""
    low, high, preference = problem.targets
    is_unmet = np.where(preference > 0, counts <= low, counts >= high)
    pairs_off = outside(counts, low, high)[..., problem.columns.n_asked :].sum(axis=(1, 2))
    unmet = np.where(is_unmet, np.abs(preference), 0).sum(axis=(1, 2), dtype=np.int64)
    return unmet + 2 * STRONGEST_PREFERENCE * pairs_off
