"""The swaps' table of parts × columns: each cell's count, its troubles and its prices.

Troubles come in three ranks. A label outside rounding has *faults*, a column of ``balance`` has
*flaws*, and anything else that could be better has *blemishes*: a count that goes against its
wish, or a pair outside rounding.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.compiling import helper
from mlstrat_weka.splitting.methods.kernels import Assignment, signed
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.targets import STRONGEST_WISH, Targets, reaimed

FAULT, FLAW, BLEMISH = 0, 1, 2
COVER_COST = 1000
"""Under ``cover``, a part that lacks a label costs as much as this many misplaced positives."""

_CELL = np.dtype(
    [
        ("count", np.int64),
        ("low", np.int64),
        ("high", np.int64),
        ("price", np.float32),  # of the first grain outside rounding
        ("lean", np.float32),  # of a step from low to high
        ("fineness", np.float32),  # grains to an amount of 1
        ("bare", np.int16),  # the extra faults of having no positive
        ("wish", np.int8),
        ("rank", np.uint8),  # of being outside rounding
        ("is_pair", np.bool_),
        ("listed", np.uint8),  # a bit for each list of trouble that it is on
    ],
    align=True,
)
_MOST_SQUARED = 10**6
_STRONGEST_LEAN = 0.4
"""The strongest wish, as a share of the price of a fault."""


class Table(NamedTuple):
    """A cell in trouble is on the list of that rank. A list may also hold cells mended by now."""

    cells: NDArray[Any]
    add_cost: NDArray[np.float32]
    """What one more would cost, per cell."""
    drop_cost: NDArray[np.float32]
    troubled: NDArray[np.int32]
    """For each rank, a list of cells, each as part × columns + column."""
    n_troubled: NDArray[np.int64]
    troubles: NDArray[np.int64]
    """For each rank, the sum over all cells."""


def table_for(problem: Problem, part_of: Assignment) -> Table:
    """It holds the placed rows' counts, and the rest is yet to be filled in."""
    columns, (low, high, wish) = problem.columns, _reachable(problem, part_of)
    cells = np.zeros(low.shape, _CELL)
    cells["count"], cells["low"], cells["high"], cells["wish"] = problem.held, low, high, wish
    cells["price"], cells["fineness"] = columns.weights, 1 / columns.grains
    lean = np.sqrt(np.abs(wish) / np.float32(STRONGEST_WISH)) * np.sign(wish)
    cells["lean"] = lean * (columns.weights / columns.grains * -_STRONGEST_LEAN)
    positives = np.s_[:, : columns.n_positives]
    cells["bare"][positives] = (low[positives] > 0) * (COVER_COST if problem.covers else 1)
    cells["rank"][:, columns.n_labels :] = FLAW
    cells["rank"][:, columns.n_asked :] = BLEMISH
    cells["is_pair"][:, columns.first_pair :] = True
    return Table(
        cells,
        add_cost=np.empty(cells.shape, np.float32),
        drop_cost=np.empty(cells.shape, np.float32),
        troubled=np.empty((3, cells.size), np.int32),
        n_troubled=np.zeros(3, np.int64),
        troubles=np.zeros(3, np.int64),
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
    low, high = reaimed(targets.low, targets.high, held, problem.columns.totals, problem.parts)
    if problem.covers:
        low = np.maximum(low, targets.low > 0)
    is_unchanged = ((low == targets.low) & (high == targets.high)).all(axis=0)
    return Targets(low, np.maximum(low, high), targets.wish * is_unchanged)


@helper
def trouble_of(cell: Any) -> tuple[int, int]:
    """The rank of the cell's trouble, and its size, which is 0 for none."""
    count, low, high, wish = cell["count"], cell["low"], cell["high"], signed(cell["wish"])
    outside = max(low - count, count - high)
    if outside <= 0:
        return BLEMISH, abs(wish) * (count == (low if wish > 0 else high))
    if cell["rank"] == BLEMISH:
        return BLEMISH, outside * 2 * STRONGEST_WISH
    grains = 1 + signed((outside - 1) * cell["fineness"])
    grains *= min(grains, _MOST_SQUARED) if cell["fineness"] < 1 else 1
    return signed(cell["rank"]), grains + cell["bare"] * (count == 0)


@helper
def enter(table: Table, part: int, column: int) -> None:
    """Add the cell's trouble to the sums and the lists, and price its next steps."""
    cell = table.cells[part, column]
    reprice(table, part, column)
    rank, size = trouble_of(cell)
    table.troubles[rank] += size
    if size and not cell["listed"] >> rank & 1:
        cell["listed"] |= 1 << rank
        table.troubled[rank, table.n_troubled[rank]] = part * table.cells.shape[1] + column
        table.n_troubled[rank] += 1


@helper
def reprice(table: Table, part: int, column: int) -> None:
    cell = table.cells[part, column]
    now = cost_at(cell, cell["count"] + 0)
    table.add_cost[part, column] = cost_at(cell, cell["count"] + 1) - now
    table.drop_cost[part, column] = cost_at(cell, cell["count"] - 1) - now


@helper
def cost_at(cell: Any, count: int) -> float:
    """What the cell would cost with that count. Each grain outside costs more than the last."""
    within = min(max(count, cell["low"]), cell["high"])
    grains = abs(count - within) * cell["fineness"]
    faults = grains * (grains + 3) / 4 + cell["bare"] * (count == 0)
    cost: float = cell["price"] * faults + cell["lean"] * (within - cell["low"])
    return cost
