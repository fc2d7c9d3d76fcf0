"""Improves a split by swapping rows between parts, which keeps every size.

Each round of the search has these steps:

1. Draw a cell with a fault, or with a blemish once no fault is left (see ``cells``).
2. Find its counterpart: the part that takes its surplus, or gives what it lacks, most cheaply.
3. Find a mover, a row that carries the label across, and a partner that goes the other way.
4. Swap them unless that raises the total cost.
5. If the swap gains nothing, perhaps raise the cell's price. A cell that resists will in the end
   pass its trouble to cells that are easier to mend.

The result is the best split seen: the fewest faults, and then the fewest blemishes. Work is
counted in labels visited, and never in time, so that a seed repeats on every machine.
"""

from typing import Any, NamedTuple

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
from mlstrat_weka.methods.optimized.cells import (
    BLEMISH,
    FAULT,
    Table,
    empty_table,
    settle,
    troubles,
)
from mlstrat_weka.methods.optimized.problem import Problem
from mlstrat_weka.parts import Parts

_MOVERS, _PARTNERS = 16, 48
"""How many rows are compared for each side of a swap."""
_ONE_MOVER_ODDS, _ANY_PARTNER_ODDS = 4, 3
_FAULT_RISE_ODDS, _FAULT_RISE = 8, 1.1
_BLEMISH_RISE_ODDS, _BLEMISH_RISE = 2, 1.5
_TOLERANCE = 1e-5
_HIGHEST_PRICE = 1e9
_NO_ROOM = 1e30
"""The cost of a part whose rows all have the label already: a last resort."""

# What steps cost, in visits to a label.
_ROUND_WORK, _CANDIDATE_WORK, _UPDATE_WORK = 50, 4, 12
# The budget: a share per row, more for the last few faults, and a little for blemishes.
_WORK_PER_ROW = 2000
_ENDGAME_WORK_PER_ENTRY, _MOST_ENDGAME_WORK = 5000, 30_000_000
_POLISH_WORK_PER_ENTRY, _LEAST_POLISH_WORK, _MOST_POLISH_WORK = 150, 300_000, 5_000_000
_MOST_IDLE_WORK = 50_000_000
_GENTLE_WORK = 20_000


class _Rows(NamedTuple):
    """Who has which label, and who is where.

    Part ``j`` is ``members[part_starts[j]:part_starts[j + 1]]``, and ``members[place[row]]`` is
    ``row``. Label ``l`` is on ``label_rows[label_starts[l]:label_starts[l + 1]]``.
    """

    indptr: NDArray[np.uint64]
    indices: NDArray[np.uint32]
    label_starts: NDArray[np.int64]
    label_rows: NDArray[np.int32]
    part_of: Assignment
    part_starts: NDArray[np.int64]
    members: NDArray[np.int32]
    place: NDArray[np.int32]


class _Best(NamedTuple):
    """The best split seen. It differs from the present one only in the rows listed in ``moved``."""

    part_of: Assignment
    moved: NDArray[np.int32]
    has_moved: NDArray[np.bool_]


class _Budget(NamedTuple):
    base: float
    endgame: float
    polish: float
    idle: float
    """The search ends after this much work without a gain."""
    gentle: int
    """Until this much work has passed without a gain, it takes the first rows that will do."""


def improve(
    problem: Problem,
    parts: Parts,
    assignment: Assignment,
    rng: Generator,
    effort: float,
    cover: bool,
) -> Assignment:
    labels = problem.labels
    entries = len(labels.indices)
    polish = min(max(_POLISH_WORK_PER_ENTRY * entries, _LEAST_POLISH_WORK), _MOST_POLISH_WORK)
    budget = _Budget(
        base=effort * _WORK_PER_ROW * labels.n_rows,
        endgame=effort * min(_ENDGAME_WORK_PER_ENTRY * entries, _MOST_ENDGAME_WORK),
        polish=effort * polish,
        idle=effort * _MOST_IDLE_WORK,
        # With unequal parts, always choosing the cheapest rows would favour them for small parts.
        gentle=0 if parts.equal else _GENTLE_WORK,
    )
    rows = _Rows(
        labels.indptr.view(np.uint64),
        labels.indices.view(np.uint32),
        *rows_by_label(labels.indptr, labels.indices, labels.counts),
        part_of=assignment,
        part_starts=np.append(0, parts.sizes.cumsum()),
        members=np.empty_like(assignment),
        place=np.empty_like(assignment),
    )
    best = _Best(assignment.copy(), np.empty_like(assignment), np.zeros(len(assignment), bool))
    _search(rows, empty_table(problem, cover), best, budget, rows.part_starts.copy(), rng)
    return best.part_of


@kernel
def _search(
    rows: _Rows,
    table: Table,
    best: _Best,
    budget: _Budget,
    next_place: NDArray[np.int64],
    rng: Generator,
) -> None:
    n_parts, n_labels = table.cells.shape
    faults, blemishes = _take_stock(rows, table, next_place)
    least_faults, least_blemishes = faults, blemishes
    work = improved_at = n_moved = signed(0)
    while least_faults or least_blemishes:
        # The nearer the split is to exact, the more work the last faults are worth.
        extra = budget.endgame / least_faults if least_faults else budget.endgame + budget.polish
        patience = budget.idle if least_faults else budget.polish
        if work > budget.base + extra or work - improved_at > patience:
            break
        kind = FAULT if faults else BLEMISH
        part, label = divmod(_draw_trouble(table, kind, rng), n_labels)
        cell = table.cells[part, label]
        has_surplus = cell["count"] > cell["low"]
        other = _counterpart(rows, table, part, label, has_surplus, rng)
        source, target = (part, other) if has_surplus else (other, part)
        gentle = work - improved_at < budget.gentle
        mover, partner, change, spent = _find_swap(rows, table, label, source, target, gentle, rng)
        work += spent + n_parts + _ROUND_WORK
        if change > -_TOLERANCE:
            _raise_price(cell, kind, rng)

        # Without a swap, a step of 0 restores the costs that finding one altered.
        step = signed(change <= _TOLERANCE)
        for turn in range(1 + step):
            row, carried = (partner, -step) if turn else (mover, step)
            new_faults, new_blemishes = _carry(rows, table, row, source, target, carried)
            faults, blemishes = faults + new_faults, blemishes + new_blemishes
            work += _UPDATE_WORK * signed(rows.indptr[row + 1] - rows.indptr[row])
            if step and not best.has_moved[row]:
                best.has_moved[row], best.moved[n_moved] = True, row
                n_moved += 1
        if step:
            _trade_places(rows, mover, partner)
            if faults < least_faults or (faults == least_faults and blemishes < least_blemishes):
                least_faults, least_blemishes, improved_at = faults, blemishes, work
                for row in best.moved[:n_moved]:
                    best.part_of[row], best.has_moved[row] = rows.part_of[row], False
                n_moved = 0


@helper
def _take_stock(rows: _Rows, table: Table, next_place: NDArray[np.int64]) -> tuple[int, int]:
    """List each part's members and fill the table. Return the faults and blemishes in all."""
    for row in range(len(rows.part_of)):
        part = rows.part_of[row]
        rows.members[next_place[part]], rows.place[row] = row, next_place[part]
        next_place[part] += 1
        for entry in range(rows.indptr[row], rows.indptr[row + 1]):
            table.cells[part, rows.indices[entry]]["count"] += 1
    faults = blemishes = 0
    for part in range(table.cells.shape[0]):
        for label in range(table.cells.shape[1]):
            fault, blemish = settle(table, part, label)
            faults, blemishes = faults + fault, blemishes + blemish
    return faults, blemishes


@helper
def _draw_trouble(table: Table, kind: int, rng: Generator) -> int:
    """A random cell with that kind of trouble. Mended cells leave the list as they are met."""
    while True:
        slot = below(rng, table.n_troubled[kind])
        drawn = signed(table.troubled[kind, slot])
        cell = table.cells[divmod(drawn, table.cells.shape[1])]
        if troubles(cell, table.bare_cost)[kind]:
            return drawn
        table.n_troubled[kind] -= 1
        table.troubled[kind, slot] = table.troubled[kind, table.n_troubled[kind]]
        cell["listed"] ^= 1 << kind


@helper
def _counterpart(
    rows: _Rows, table: Table, part: int, label: int, has_surplus: bool, rng: Generator
) -> int:
    """The other part that takes the surplus, or gives what is lacking, most cheaply."""
    n_parts = len(table.cells)
    costs = table.add_cost if has_surplus else table.drop_cost
    chosen, least = -1, np.float32(np.inf)
    other = below(rng, n_parts)
    for _ in range(n_parts):
        other = other + 1 if other + 1 < n_parts else 0
        count, cost = table.cells[other, label]["count"], costs[other, label]
        if has_surplus and count == rows.part_starts[other + 1] - rows.part_starts[other]:
            cost = np.float32(_NO_ROOM)
        if other != part and (has_surplus or count > 0) and cost < least:
            chosen, least = other, cost
    return chosen


@helper
def _find_swap(
    rows: _Rows, table: Table, label: int, source: int, target: int, gentle: bool, rng: Generator
) -> tuple[int, int, np.float32, int]:
    """A mover that takes ``label`` from source to target, its partner, their cost and the work."""
    # The cheapest mover alone is not always the best once its partner is counted.
    n_movers = 1 if gentle or below(rng, _ONE_MOVER_ODDS) == 0 else _MOVERS
    n_movers = min(n_movers, table.cells[source, label]["count"])
    pool = rows.label_rows[rows.label_starts[label] : rows.label_starts[label + 1]]
    mover, change, work = _cheapest(rows, table, pool, n_movers, source, target, -np.inf, rng)
    dearest = _price_the_way_back(rows, table, mover, label, source, target)

    # A partner that shares the mover's dearest label undoes the worst of its harm.
    pool = rows.members[rows.part_starts[target] : rows.part_starts[target + 1]]
    n_partners = len(pool)
    if dearest >= 0 and below(rng, _ANY_PARTNER_ODDS):
        pool = rows.label_rows[rows.label_starts[dearest] : rows.label_starts[dearest + 1]]
        n_partners = table.cells[target, dearest]["count"]
    enough = -change - _TOLERANCE if gentle else -np.inf
    partner, change_back, more_work = _cheapest(
        rows, table, pool, min(n_partners, _PARTNERS), target, source, enough, rng
    )
    return mover, partner, change + change_back, work + more_work


@helper
def _cheapest(
    rows: _Rows,
    table: Table,
    pool: NDArray[np.int32],
    n_candidates: int,
    source: int,
    target: int,
    enough: float | np.float32,
    rng: Generator,
) -> tuple[int, np.float32, int]:
    """Of some rows of the pool that are in ``source``, the one that moves most cheaply.

    Returns it, its cost and the work done. Stops at the first that costs less than ``enough``.
    """
    drop, add = table.drop_cost[source], table.add_cost[target]
    chosen, least, work = -1, np.float32(np.inf), 0
    at = below(rng, len(pool))
    while n_candidates and least >= enough:
        at = at + 1 if at + 1 < len(pool) else 0
        row = np.uint32(pool[np.uint64(at)])
        work += 1
        if rows.part_of[row] == source:
            n_candidates -= 1
            cost = np.float32(0)
            for entry in range(rows.indptr[row], rows.indptr[row + np.uint32(1)]):
                cost += drop[rows.indices[entry]] + add[rows.indices[entry]]
                work += 1
            work += _CANDIDATE_WORK
            if cost < least:
                chosen, least = signed(row), cost
    return chosen, least, work


@helper
def _price_the_way_back(
    rows: _Rows, table: Table, mover: int, label: int, source: int, target: int
) -> int:
    """Alter the costs as if the mover had gone: a label on both rows then costs nothing.

    Returns the mover's dearest other label that the target has too, or -1.
    """
    dearest, highest = -1, np.float32(0)
    for entry in range(rows.indptr[mover], rows.indptr[mover + 1]):
        own = signed(rows.indices[entry])
        cost = table.drop_cost[source, own] + table.add_cost[target, own]
        if cost > highest and own != label and table.cells[target, own]["count"]:
            dearest, highest = own, cost
        table.add_cost[source, own] = -table.drop_cost[source, own]
        table.drop_cost[target, own] = -table.add_cost[target, own]
    table.add_cost[source, label] = np.inf
    return dearest


@helper
def _raise_price(cell: Any, kind: int, rng: Generator) -> None:
    # Pairs keep their prices: most of them cannot be mended.
    if cell["is_pair"]:
        return
    odds, rise = (
        (_FAULT_RISE_ODDS, _FAULT_RISE) if kind == FAULT else (_BLEMISH_RISE_ODDS, _BLEMISH_RISE)
    )
    if below(rng, odds) == 0 and max(cell["price"], abs(cell["lean"])) < _HIGHEST_PRICE:
        if cell["low"] <= cell["count"] <= cell["high"]:
            cell["lean"] *= rise
        else:
            cell["price"] *= rise


@helper
def _carry(
    rows: _Rows, table: Table, row: int, source: int, target: int, step: int
) -> tuple[int, int]:
    """Count the row's labels ``step`` times less in source and more in target.

    Returns the change in faults and in blemishes.
    """
    faults = blemishes = 0
    for entry in range(rows.indptr[row], rows.indptr[row + 1]):
        label = signed(rows.indices[entry])
        for side in range(2):
            part = target if side else source
            old_fault, old_blemish = troubles(table.cells[part, label], table.bare_cost)
            table.cells[part, label]["count"] += step if side else -step
            fault, blemish = settle(table, part, label)
            faults, blemishes = faults + fault - old_fault, blemishes + blemish - old_blemish
    return faults, blemishes


@helper
def _trade_places(rows: _Rows, one: int, other: int) -> None:
    rows.part_of[one], rows.part_of[other] = rows.part_of[other], rows.part_of[one]
    rows.members[rows.place[one]], rows.members[rows.place[other]] = other, one
    rows.place[one], rows.place[other] = rows.place[other], rows.place[one]
