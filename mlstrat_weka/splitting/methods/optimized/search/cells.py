"""The swaps' table of parts × columns: each cell's count, its violation and its prices.

A cell is violated when its count is not what is wanted. Violations have three priorities: first a
label outside rounding, then a further column outside rounding, and last an unmet preference, which
is a count that is rounded the other way than preferred, or a pair outside rounding.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.compiling import helper, signed
from mlstrat_weka.splitting.methods.kernels import Assignment
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.targets import (
    STRONGEST_PREFERENCE,
    Targets,
    reachable_bounds,
)

LABELS, FURTHER, PREFERENCES = 0, 1, 2
COVER_COST = 1000
"""Under ``cover``, a positive that a part is short of costs as much as this many misplaced."""

_CELL = np.dtype(
    [
        ("count", np.int64),
        ("low", np.int64),
        ("high", np.int64),
        ("price", np.float32),  # of the first misplaced positive
        ("preference_price", np.float32),  # of a step from low to high
        ("scale", np.float32),  # 1 / the column's resolution
        ("least", np.int32),  # the count below which the cell is short
        ("short_penalty", np.int16),  # for each positive that it is short, in misplaced ones
        ("preference", np.int8),
        ("priority", np.uint8),  # of being outside rounding
        ("is_pair", np.bool_),
        ("listed", np.uint8),  # a bit for each list of violated cells that it is on
    ],
    align=True,
)
_MOST_SQUARED = 10**6
_PREFERENCE_PRICE = 0.4
"""The strongest preference, as a share of the price of a misplaced positive."""


class Table(NamedTuple):
    """A violated cell is on its priority's list. A list may also hold cells mended by now."""

    n_parts: int
    n_columns: int
    cells: NDArray[Any]
    """A cell is at part × columns + column, here and in the other arrays."""
    add_cost: NDArray[np.float32]
    """What one more would cost, per cell."""
    drop_cost: NDArray[np.float32]
    violated: NDArray[np.int32]
    """For each priority, a list of cells."""
    n_violated: NDArray[np.int64]
    violations: NDArray[np.int64]
    """For each priority, the sum over all cells."""


def table_for(problem: Problem, part_of: Assignment) -> Table:
    """It holds the placed rows' counts, and the rest is yet to be filled in."""
    columns = problem.columns
    low, high, preference = _reachable(problem, part_of)
    cells = np.zeros(low.shape, _CELL)
    cells["count"] = problem.held
    cells["low"] = low
    cells["high"] = high
    cells["price"] = columns.weights
    cells["scale"] = 1 / columns.resolutions
    strength = np.sqrt(np.abs(preference) / np.float32(STRONGEST_PREFERENCE)) * np.sign(preference)
    strongest = columns.weights / columns.resolutions * -_PREFERENCE_PRICE
    cells["preference"] = preference
    cells["preference_price"] = strength * strongest
    cells["least"] = problem.least_counts(low).clip(max=_MOST_SQUARED)
    cells["short_penalty"] = 1
    if problem.covers:
        cells["short_penalty"] = COVER_COST * problem.urgency
    cells["priority"][:, columns.n_labels :] = FURTHER
    cells["priority"][:, columns.n_asked :] = PREFERENCES
    cells["is_pair"][:, columns.first_pair :] = True
    return Table(
        len(cells),
        len(columns.totals),
        cells.ravel(),
        add_cost=np.empty(cells.size, np.float32),
        drop_cost=np.empty(cells.size, np.float32),
        violated=np.empty((3, cells.size), np.int32),
        n_violated=np.zeros(3, np.int64),
        violations=np.zeros(3, np.int64),
    )


def _reachable(problem: Problem, part_of: Assignment) -> Targets:
    """The targets less what cannot be mended, on which the search would spend all its effort."""
    units, targets = problem.units, problem.targets
    if problem.layout is None and units.amounts is None:
        return targets
    held = problem.held.copy()
    if units.amounts is not None:
        fits_nowhere = np.flatnonzero(units.amounts > targets.high.max(axis=0)[units.indices])
        homes = part_of[units.indptr.searchsorted(fits_nowhere, "right") - 1]
        np.add.at(held, (homes, units.indices[fits_nowhere]), units.amounts[fits_nowhere])
    low, high = reachable_bounds(
        targets.low, targets.high, held, problem.columns.totals, problem.parts
    )
    if problem.least is not None:
        low = np.maximum(low, np.minimum(problem.least, targets.low))
    is_unchanged = ((low == targets.low) & (high == targets.high)).all(axis=0)
    preference = targets.preference.copy()
    preference[:, ~is_unchanged] = 0
    return Targets(low, np.maximum(low, high), preference)


@helper
def violation_of(cell: Any) -> tuple[int, int]:
    """The priority of the cell's violation, and its size, which is 0 for none."""
    count, low, high = cell.count, cell.low, cell.high
    preference = signed(cell.preference)
    outside = max(low - count, count - high)
    if outside <= 0:
        unwanted = low if preference > 0 else high
        if count == unwanted:
            return PREFERENCES, abs(preference)
        return PREFERENCES, 0
    if cell.priority == PREFERENCES:
        return PREFERENCES, outside * 2 * STRONGEST_PREFERENCE
    steps = 1 + signed((outside - 1) * cell.scale)
    if cell.scale < 1:
        steps *= min(steps, _MOST_SQUARED)
    return signed(cell.priority), steps + cell.short_penalty * max(cell.least - count, 0)


@helper
def enter(table: Table, at: int) -> None:
    """Add the cell's violation to the sums and the lists, and price its next steps."""
    cell = table.cells[at]
    reprice(table, at)
    priority, size = violation_of(cell)
    table.violations[priority] += size
    if size and not cell.listed >> priority & 1:
        cell.listed |= 1 << priority
        table.violated[priority][table.n_violated[priority]] = at
        table.n_violated[priority] += 1


@helper
def reprice(table: Table, at: int) -> None:
    cell = table.cells[at]
    now = cost_at(cell, cell.count + 0)
    table.add_cost[at] = cost_at(cell, cell.count + 1) - now
    table.drop_cost[at] = cost_at(cell, cell.count - 1) - now


@helper
def cost_at(cell: Any, count: int) -> float:
    """What the cell would cost with that count. Each step outside costs more than the last."""
    within = min(max(count, cell.low), cell.high)
    steps = abs(count - within) * cell.scale
    misplaced = steps * (steps + 3) / 4 + cell.short_penalty * max(cell.least - count, 0)
    cost: float = cell.price * misplaced + cell.preference_price * (within - cell.low)
    return cost
