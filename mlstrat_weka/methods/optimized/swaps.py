"""Improves a split by swapping rows between parts, which keeps every size.

A cell is one label in one part. It has a fault when its count is outside rounding, and a blemish
when it goes against its wish or its column is only secondary. The search takes a cell with a fault,
or with a blemish once no fault is left, and tries a swap that mends it without raising the total
cost. A cell that resists gets a higher price, until it may pass its trouble to other cells. The
result is the best split seen: the fewest faults, and then the fewest blemishes.

Work is counted in labels visited, and never in time, so that a seed repeats on every machine.
The helpers stay in this file because numba's cache would not notice a change in another.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.methods.kernels import (
    Assignment,
    Generator,
    below,
    helper,
    kernel,
    rows_by_label,
    signed,
)
from mlstrat_weka.methods.optimized.problem import COVER_COST, Problem
from mlstrat_weka.methods.optimized.targets import STRONGEST_WISH
from mlstrat_weka.parts import Parts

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
Cells = NDArray[Any]
Costs = NDArray[np.float32]
Rows = tuple[NDArray[np.uint64], NDArray[np.uint32]]
_FAULT, _BLEMISH = 0, 1

_MOVERS, _PARTNERS = 16, 48
_TOLERANCE = 1e-5
_HIGHEST_PRICE = 1e9
_NO_ROOM = 1e30
"""The cost of a part whose rows all have the label already: a last resort."""

# The budget: a share per row, more for the last few faults, and a little for blemishes.
_WORK_PER_ROW = 2000
_ENDGAME_WORK_PER_ENTRY, _MOST_ENDGAME_WORK = 5000, 30_000_000
_POLISH_WORK_PER_ENTRY, _LEAST_POLISH_WORK, _MOST_POLISH_WORK = 150, 300_000, 5_000_000
_MOST_IDLE_WORK = 50_000_000
_GENTLE_WORK = 20_000


def improve(
    problem: Problem,
    parts: Parts,
    assignment: Assignment,
    rng: Generator,
    effort: float,
    cover: bool,
) -> Assignment:
    labels, targets = problem.labels, problem.targets
    cells = np.zeros(targets.low.shape, _CELL)
    cells["low"], cells["high"], cells["wish"] = targets
    cells["price"] = problem.weights
    lean = np.sqrt(np.abs(targets.wish) / np.float32(STRONGEST_WISH)) * np.sign(targets.wish)
    cells["lean"] = lean * (problem.weights * -0.4)
    cells["is_secondary"][:, problem.n_singles :] = True
    cells["is_pair"][:, problem.first_pair :] = True

    entries = len(labels.indices)
    polish = min(max(_POLISH_WORK_PER_ENTRY * entries, _LEAST_POLISH_WORK), _MOST_POLISH_WORK)
    budget = (
        effort * _WORK_PER_ROW * labels.n_rows,
        effort * min(_ENDGAME_WORK_PER_ENTRY * entries, _MOST_ENDGAME_WORK),
        effort * polish,
        effort * _MOST_IDLE_WORK,
    )
    part_starts = np.zeros(len(parts) + 1, np.int64)
    parts.sizes.cumsum(out=part_starts[1:])
    best = assignment.copy()
    _search(
        (labels.indptr.view(np.uint64), labels.indices.view(np.uint32)),
        *rows_by_label(labels.indptr, labels.indices, labels.counts),
        part_starts,
        part_starts.copy(),
        cells,
        np.empty((2, *cells.shape), np.float32),
        np.empty((2, cells.size + 1), np.int32),
        np.zeros((4, labels.n_rows), np.int32),
        # With unequal parts, always choosing the cheapest rows would favour them for the small
        # parts. So the search takes the first rows that will do, for as long as that pays.
        0 if parts.equal else _GENTLE_WORK,
        COVER_COST if cover else 1,
        budget,
        rng,
        assignment,
        best,
    )
    return best


@kernel
def _search(
    rows: Rows,
    label_starts: NDArray[np.int64],
    label_rows: NDArray[np.int32],
    part_starts: NDArray[np.int64],
    next_place: NDArray[np.int64],
    cells: Cells,
    costs: Costs,
    trouble: NDArray[np.int32],
    scratch: NDArray[np.int32],
    gentle_work: int,
    bare_cost: int,
    budget: tuple[float, float, float, float],
    rng: Generator,
    part_of: Assignment,
    best: Assignment,
) -> None:
    """``costs[0]`` is the cost of adding a positive to each cell, and ``costs[1]`` of dropping
    one. Each list in ``trouble`` begins with its length, and may hold cells already mended.
    """
    indptr, indices = rows
    n_parts, n_labels = cells.shape
    members, place, moved, has_moved = scratch[0], scratch[1], scratch[2], scratch[3]
    for row in range(len(part_of)):
        part = part_of[row]
        members[next_place[part]], place[row] = row, next_place[part]
        next_place[part] += 1
        for entry in range(indptr[row], indptr[row + 1]):
            cells[part, indices[entry]]["count"] += 1
    trouble[_FAULT, 0] = trouble[_BLEMISH, 0] = 0
    faults = blemishes = 0
    for part in range(n_parts):
        for label in range(n_labels):
            fault, blemish = _reprice(cells, costs, trouble, part, label, bare_cost)
            faults, blemishes = faults + fault, blemishes + blemish

    least_faults, least_blemishes = faults, blemishes
    base_work, endgame_work, polish_work, idle_work = budget
    work = improved_at = n_moved = 0
    while least_faults or least_blemishes:
        # The nearer the split is to exact, the more work the last faults are worth.
        extra_work = endgame_work / least_faults if least_faults else endgame_work + polish_work
        patience = idle_work if least_faults else polish_work
        if work > base_work + extra_work or work - improved_at > patience:
            break

        kind = _FAULT if faults else _BLEMISH
        slot = 1 + below(rng, trouble[kind, 0])
        part, label = divmod(signed(trouble[kind, slot]), n_labels)
        cell = cells[part, label]
        if not _troubles(cell, bare_cost)[kind]:
            trouble[kind, slot] = trouble[kind, trouble[kind, 0]]
            trouble[kind, 0] -= 1
            cell["listed"] ^= 1 << kind
            continue

        has_surplus = cell["count"] > cell["low"]
        other = _counterpart(cells, costs, part_starts, part, label, has_surplus, rng)
        source, target = (part, other) if has_surplus else (other, part)
        gentle = work - improved_at < gentle_work

        # The cheapest mover alone is not always the best once its partner is counted.
        n_movers = 1 if gentle or below(rng, 4) == 0 else _MOVERS
        pool = label_rows[label_starts[label] : label_starts[label + 1]]
        n_movers = min(n_movers, cells[source, label]["count"])
        mover, change, spent = _cheapest(
            rows, pool, n_movers, part_of, costs, source, target, -np.inf, rng
        )
        work += spent + n_parts + 50

        # Price the way back as if the mover had gone: a label on both rows then costs nothing.
        dearest, highest = -1, np.float32(0)
        for entry in range(indptr[mover], indptr[mover + 1]):
            own = signed(indices[entry])
            cost = costs[1, source, own] + costs[0, target, own]
            if cost > highest and own != label and cells[target, own]["count"]:
                dearest, highest = own, cost
            costs[0, source, own] = -costs[1, source, own]
            costs[1, target, own] = -costs[0, target, own]
        costs[0, source, label] = np.inf

        # A partner that shares the mover's dearest label undoes the worst of its harm.
        pool = members[part_starts[target] : part_starts[target + 1]]
        n_partners = len(pool)
        if dearest >= 0 and below(rng, 3):
            pool = label_rows[label_starts[dearest] : label_starts[dearest + 1]]
            n_partners = cells[target, dearest]["count"]
        enough = -change - _TOLERANCE if gentle else -np.inf
        partner, change_back, spent = _cheapest(
            rows, pool, min(n_partners, _PARTNERS), part_of, costs, target, source, enough, rng
        )
        work += spent
        change += change_back

        # Pairs keep their prices: most of them cannot be mended.
        if change > -_TOLERANCE and not cell["is_pair"]:
            odds, rise = (8, 1.1) if kind == _FAULT else (2, 1.5)
            if below(rng, odds) == 0 and max(cell["price"], abs(cell["lean"])) < _HIGHEST_PRICE:
                if cell["low"] <= cell["count"] <= cell["high"]:
                    cell["lean"] *= rise
                else:
                    cell["price"] *= rise

        # Without a swap, this only restores the costs that were altered above.
        step = signed(change <= _TOLERANCE)
        for turn in range(1 + step):
            row = partner if turn else mover
            for entry in range(indptr[row], indptr[row + 1]):
                own = signed(indices[entry])
                for side in range(2):
                    part = target if side else source
                    fault, blemish = _troubles(cells[part, own], bare_cost)
                    faults, blemishes = faults - fault, blemishes - blemish
                    cells[part, own]["count"] += -step if side == turn else step
                    fault, blemish = _reprice(cells, costs, trouble, part, own, bare_cost)
                    faults, blemishes = faults + fault, blemishes + blemish
                work += 12
            if step and not has_moved[row]:
                has_moved[row], moved[n_moved] = 1, row
                n_moved += 1
        if step:
            part_of[mover], part_of[partner] = target, source
            members[place[mover]], members[place[partner]] = partner, mover
            place[mover], place[partner] = place[partner], place[mover]
            if faults < least_faults or (faults == least_faults and blemishes < least_blemishes):
                least_faults, least_blemishes, improved_at = faults, blemishes, work
                while n_moved:
                    n_moved -= 1
                    row = moved[n_moved]
                    best[row], has_moved[row] = part_of[row], 0


@helper
def _counterpart(
    cells: Cells,
    costs: Costs,
    part_starts: NDArray[np.int64],
    part: int,
    label: int,
    has_surplus: bool,
    rng: Generator,
) -> int:
    """The other part that takes the surplus, or gives what is lacking, most cheaply."""
    n_parts = len(cells)
    chosen, least = -1, np.float32(np.inf)
    other = below(rng, n_parts)
    for _ in range(n_parts):
        other = other + 1 if other + 1 < n_parts else 0
        count, cost = cells[other, label]["count"], costs[0 if has_surplus else 1, other, label]
        if has_surplus and count == part_starts[other + 1] - part_starts[other]:
            cost = np.float32(_NO_ROOM)
        if other != part and (has_surplus or count > 0) and cost < least:
            chosen, least = other, cost
    return chosen


@helper
def _cheapest(
    rows: Rows,
    pool: NDArray[np.int32],
    n_candidates: int,
    part_of: Assignment,
    costs: Costs,
    source: int,
    target: int,
    enough: float | np.float32,
    rng: Generator,
) -> tuple[int, np.float32, int]:
    """Of some rows of the pool that are in ``source``, the one that moves most cheaply.

    Returns it, its cost and the work done. Stops at the first that costs less than ``enough``.
    """
    indptr, indices = rows
    drop, add = costs[1, source], costs[0, target]
    chosen, least, work = -1, np.float32(np.inf), 0
    at = below(rng, len(pool))
    while n_candidates and least >= enough:
        at = at + 1 if at + 1 < len(pool) else 0
        row = np.uint32(pool[np.uint64(at)])
        work += 1
        if part_of[row] == source:
            n_candidates -= 1
            cost = np.float32(0)
            for entry in range(indptr[row], indptr[row + np.uint32(1)]):
                cost += drop[indices[entry]] + add[indices[entry]]
                work += 1
            work += 4
            if cost < least:
                chosen, least = signed(row), cost
    return chosen, least, work


@helper
def _troubles(cell: Any, bare_cost: int) -> tuple[int, int]:
    """The cell's faults and its blemishes. Lacking the label altogether counts extra."""
    count, low, high, wish = cell["count"], cell["low"], cell["high"], signed(cell["wish"])
    outside = max(low - count, count - high, 0)
    unwished = abs(wish) * (count == (low if wish > 0 else high))
    if cell["is_secondary"]:
        return 0, outside * 2 * STRONGEST_WISH + unwished
    return outside + bare_cost * ((count == 0) & (low > 0)), unwished


@helper
def _reprice(
    cells: Cells, costs: Costs, trouble: NDArray[np.int32], part: int, label: int, bare_cost: int
) -> tuple[int, int]:
    """Bring the cell's costs and the lists up to date, and return its troubles."""
    cell = cells[part, label]
    costs[0, part, label] = _step_cost(cell, cell["count"] + 0, bare_cost)
    costs[1, part, label] = -_step_cost(cell, cell["count"] - 1, bare_cost)
    fault, blemish = _troubles(cell, bare_cost)
    kind = _FAULT if fault else _BLEMISH
    if (fault or blemish) and not cell["listed"] >> kind & 1:
        cell["listed"] |= 1 << kind
        trouble[kind, 0] += 1
        trouble[kind, trouble[kind, 0]] = part * cells.shape[1] + label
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
