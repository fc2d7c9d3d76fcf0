"""The search's table of parts × labels: each cell's count, its troubles and its prices.

A cell has a *fault* when its count is outside rounding. It has a *blemish* when it goes against
its wish, or when it is outside rounding in a column that is only secondary.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.methods.kernels import helper, signed
from mlstrat_weka.methods.optimized.problem import COVER_COST, Problem
from mlstrat_weka.methods.optimized.targets import STRONGEST_WISH

FAULT, BLEMISH = 0, 1

_CELL = np.dtype(
    [
        ("count", np.int32),
        ("low", np.int32),
        ("high", np.int32),
        ("price", np.float32),  # of the first step outside rounding
        ("lean", np.float32),  # of the step from low to high
        ("wish", np.int8),
        ("is_secondary", np.bool_),
        ("is_pair", np.bool_),
        ("listed", np.uint8),  # a bit for each of the two lists of trouble
    ],
    align=True,
)
_STRONGEST_LEAN = 0.4
"""The strongest wish, as a share of the price of a fault."""


class Table(NamedTuple):
    """``settle`` keeps these true: the costs are those of the cell's present count, and a cell in
    trouble is on the list of that kind. A list may also hold cells that are mended by now.
    """

    cells: NDArray[Any]
    add_cost: NDArray[np.float32]
    """What one more positive would cost, per cell."""
    drop_cost: NDArray[np.float32]
    troubled: NDArray[np.int32]
    """For ``FAULT`` and ``BLEMISH``, a list of cells, each as part × labels + label."""
    n_troubled: NDArray[np.int64]
    bare_cost: int
    """The extra faults of a cell that has no positive and should."""


def empty_table(problem: Problem, cover: bool) -> Table:
    targets = problem.targets
    cells = np.zeros(targets.low.shape, _CELL)
    cells["low"], cells["high"], cells["wish"] = targets
    cells["price"] = problem.weights
    lean = np.sqrt(np.abs(targets.wish) / np.float32(STRONGEST_WISH)) * np.sign(targets.wish)
    cells["lean"] = lean * (problem.weights * -_STRONGEST_LEAN)
    cells["is_secondary"][:, problem.n_singles :] = True
    cells["is_pair"][:, problem.first_pair :] = True
    return Table(
        cells,
        add_cost=np.empty(cells.shape, np.float32),
        drop_cost=np.empty(cells.shape, np.float32),
        troubled=np.empty((2, cells.size), np.int32),
        n_troubled=np.zeros(2, np.int64),
        bare_cost=COVER_COST if cover else 1,
    )


@helper
def troubles(cell: Any, bare_cost: int) -> tuple[int, int]:
    """The cell's faults and its blemishes."""
    count, low, high, wish = cell["count"], cell["low"], cell["high"], signed(cell["wish"])
    outside = max(low - count, count - high, 0)
    unwished = abs(wish) * (count == (low if wish > 0 else high))
    if cell["is_secondary"]:
        return 0, outside * 2 * STRONGEST_WISH + unwished
    return outside + bare_cost * ((count == 0) & (low > 0)), unwished


@helper
def settle(table: Table, part: int, label: int) -> tuple[int, int]:
    """Bring the cell's costs and the lists up to date, and return its troubles."""
    cell = table.cells[part, label]
    table.add_cost[part, label] = _step_cost(cell, cell["count"] + 0, table.bare_cost)
    table.drop_cost[part, label] = -_step_cost(cell, cell["count"] - 1, table.bare_cost)
    fault, blemish = troubles(cell, table.bare_cost)
    kind = FAULT if fault else BLEMISH
    if (fault or blemish) and not cell["listed"] >> kind & 1:
        cell["listed"] |= 1 << kind
        table.troubled[kind, table.n_troubled[kind]] = part * table.cells.shape[1] + label
        table.n_troubled[kind] += 1
    return fault, blemish


@helper
def _step_cost(cell: Any, count: int, bare_cost: int) -> float:
    """The cost of going from ``count`` to ``count + 1``. It grows with the distance outside."""
    cost: float = cell["lean"]
    if count < cell["low"]:
        bare = bare_cost * (count == 0 and not cell["is_secondary"])
        cost = -cell["price"] * ((cell["low"] - count + 1) / 2 + bare)
    elif count >= cell["high"]:
        cost = cell["price"] * (1 + (count - cell["high"]) / 2)
    return cost
