"""Improves a split by swapping units of one size between parts, which keeps every size.

Each round of the search has these steps:

1. Draw a cell with the highest rank of trouble that is left (see ``cells``).
2. Find its counterpart: the part that takes its surplus, or gives what it lacks, most cheaply.
3. Find a mover, a unit that carries the column across, and a partner that goes the other way.
4. Swap them unless that raises the total cost.
5. If the swap gains nothing, perhaps raise the cell's price. A cell that resists will in the end
   pass its trouble to cells that are easier to mend.

The result is the best split seen, rank by rank. Work is counted in entries visited, and never in
time, so that a seed repeats on every machine.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._progress import progress
from mlstrat_weka.splitting.methods.compiling import helper, kernel
from mlstrat_weka.splitting.methods.kernels import (
    SLICE_WORK,
    Assignment,
    Generator,
    below,
    rows_by_label,
    signed,
)
from mlstrat_weka.splitting.methods.optimized.best import Best, best_from, keep, note_move
from mlstrat_weka.splitting.methods.optimized.cells import (
    BLEMISH,
    FAULT,
    FLAW,
    Table,
    cost_at,
    enter,
    reprice,
    table_for,
    trouble_of,
)
from mlstrat_weka.splitting.methods.optimized.problem import Problem

_MOVERS, _PARTNERS = 16, 48
"""How many units are compared for each side of a swap."""
_ONE_MOVER_ODDS, _ANY_PARTNER_ODDS = 4, 3
_FAULT_RISE_ODDS, _FAULT_RISE = 8, 1.1
_BLEMISH_RISE_ODDS, _BLEMISH_RISE = 2, 1.5
_TOLERANCE = 1e-5
_HIGHEST_PRICE = 1e9
_NO_ROOM = 1e30
"""The cost of a part whose rows all have the label already: a last resort."""
_ANY_KIND = -1

# What steps cost, in visits to an entry.
_ROUND_WORK, _CANDIDATE_WORK, _AMOUNT_WORK, _UPDATE_WORK = 50, 4, 5, 12
# The budget for faults and flaws: a share for each row, and a least sum for a full search.
_WORK_PER_ROW, _BRIEF_WORK, _FULL_WORK = 2000, 10_000_000, 100_000_000
_MOST_ROWS_PER_UNIT = 8
# Blemishes are given up after so much work without a gain.
_PATIENCE_PER_ENTRY, _LEAST_PATIENCE, _MOST_PATIENCE, _MOST_POLISH = 150, 300_000, 5_000_000, 30
_GENTLE_WORK = 20_000


class _Units(NamedTuple):
    """Who holds what, and who is where.

    Units of one size are a kind. Those of kind ``c`` in part ``j`` are a run of ``members`` that
    begins at ``starts[c * parts + j]``, and ``members[place[unit]]`` is ``unit``. Column ``l`` is
    held by ``holders[holder_starts[l]:holder_starts[l + 1]]``.
    """

    indptr: NDArray[np.uint64]
    indices: NDArray[np.uint32]
    amounts: NDArray[np.int64]
    """Empty where all are 1."""
    holder_starts: NDArray[np.int64]
    holders: NDArray[np.int32]
    part_of: Assignment
    kind_of: NDArray[np.int32]
    starts: NDArray[np.int64]
    members: NDArray[np.int32]
    place: NDArray[np.int32]


class Swaps:
    """A search that can be run briefly, and then further."""

    def __init__(self, problem: Problem, first: Assignment, rng: Generator, effort: float) -> None:
        units, n_parts = problem.units, len(problem.parts)
        kind_of = np.zeros(units.n_rows, np.int32)
        if problem.layout is not None:
            np.cumsum(np.diff(problem.sizes) != 0, out=kind_of[1:])
        runs = np.bincount(kind_of * n_parts + first, minlength=(kind_of[-1] + 1) * n_parts)
        self._units = _Units(
            units.indptr.view(np.uint64),
            units.indices.view(np.uint32),
            np.empty(0, np.int64) if units.amounts is None else units.amounts,
            *rows_by_label(units.indptr, units.indices, units.counts),
            part_of=first.copy(),
            kind_of=kind_of,
            starts=np.append(0, runs.cumsum(dtype=np.int64)),
            members=np.empty_like(first),
            place=np.empty_like(first),
        )
        self._table, self._best = table_for(problem, first), best_from(first)
        _take_stock(self._units, self._table, self._units.starts.copy())
        self._least = self._table.troubles.copy()
        self._rng, self._effort = rng, effort
        self._n_rows = min(int(problem.sizes.sum()), _MOST_ROWS_PER_UNIT * units.n_rows)
        # With unequal parts, always choosing the cheapest units would favour them for the small
        # parts. So the search takes the first that will do, for as long as that pays.
        self._gentle_work = 0 if problem.parts.equal else _GENTLE_WORK
        self._work = self._improved_at = 0

    @property
    def best(self) -> Assignment:
        return self._best.part_of.copy()

    @property
    def is_mended(self) -> bool:
        return not (self._least[FAULT] or self._least[FLAW])

    def run(self, *, briefly: bool) -> None:
        """Mend until no fault or flaw is left or the budget is spent. Then polish, if none is."""
        # On large data each step waits for memory, so the rows beyond a full search get less.
        per_row = _WORK_PER_ROW * self._n_rows
        per_row = min(per_row, _FULL_WORK + per_row // 3)
        budget = int(self._effort * max(per_row, _BRIEF_WORK if briefly else _FULL_WORK))
        with progress("swapping", budget, "step") as advance:
            while not self.is_mended and self._work < budget:
                advance(self._run_slice(budget))
        patience = _PATIENCE_PER_ENTRY * len(self._units.indices)
        patience = int(self._effort * min(max(patience, _LEAST_PATIENCE), _MOST_PATIENCE))
        end = self._work + int(self._effort * per_row) + _MOST_POLISH * patience
        with progress("polishing", None, "step") as advance:
            while self.is_mended and self._least[BLEMISH]:
                if self._work >= (limit := min(end, self._improved_at + patience)):
                    break
                advance(self._run_slice(limit))

    def _run_slice(self, limit: int) -> int:
        before = self._work
        self._work, self._improved_at = _search(
            *(self._units, self._table, self._best, self._least, self._rng),
            *(before, min(limit, before + SLICE_WORK), self._improved_at, self._gentle_work),
        )
        return self._work - before


@kernel
def _take_stock(units: _Units, table: Table, next_place: NDArray[np.int64]) -> None:
    """List each part's members, and fill in the table."""
    n_parts, n_columns = table.cells.shape
    for unit in range(len(units.part_of)):
        part = units.part_of[unit]
        run = units.kind_of[unit] * n_parts + part
        units.members[next_place[run]], units.place[unit] = unit, next_place[run]
        next_place[run] += 1
        for entry in range(units.indptr[unit], units.indptr[unit + 1]):
            amount = units.amounts[entry] if len(units.amounts) else 1
            table.cells[part, units.indices[entry]]["count"] += amount
    for part in range(n_parts):
        for column in range(n_columns):
            enter(table, part, column)


@kernel
def _search(
    units: _Units,
    table: Table,
    best: Best,
    least: NDArray[np.int64],
    rng: Generator,
    work: int,
    limit: int,
    improved_at: int,
    gentle_work: int,
) -> tuple[int, int]:
    """Play rounds up to the limit of work, or until the last fault or flaw or blemish is gone.

    ``least`` is the troubles of ``best``. Returns the work so far, and that at the last gain.
    """
    troubles, (n_parts, n_columns) = table.troubles, table.cells.shape
    while work < limit:
        rank = FAULT if troubles[FAULT] else FLAW if troubles[FLAW] else BLEMISH
        part, column = divmod(_draw_trouble(table, rank, rng), n_columns)
        cell = table.cells[part, column]
        has_surplus = cell["count"] > cell["low"]
        other = _counterpart(units, table, part, column, has_surplus, rng)
        source, target = (part, other) if has_surplus else (other, part)
        gentle = work - improved_at < gentle_work
        mover, partner, change, spent = _find_swap(
            units, table, column, source, target, gentle, rng
        )
        work += spent + n_parts + _ROUND_WORK
        if change > -_TOLERANCE:
            _raise_price(cell, rank, rng)
            reprice(table, part, column)
        if change > _TOLERANCE:
            continue
        work += _swap(units, table, best, mover, partner)
        if (troubles[0], troubles[1], troubles[2]) < (least[0], least[1], least[2]):
            is_newly_mended = least[FAULT] + least[FLAW] > 0 == troubles[FAULT] + troubles[FLAW]
            least[0], least[1], least[2], improved_at = troubles[0], troubles[1], troubles[2], work
            keep(best, units.part_of)
            if is_newly_mended or least[0] + least[1] + least[2] == 0:
                break
    return work, improved_at


@helper
def _draw_trouble(table: Table, rank: int, rng: Generator) -> int:
    """A random cell with that rank of trouble. Mended cells leave the list as they are met."""
    while True:
        slot = below(rng, table.n_troubled[rank])
        drawn = signed(table.troubled[rank, slot])
        cell = table.cells[divmod(drawn, table.cells.shape[1])]
        its_rank, size = trouble_of(cell)
        if size and its_rank == rank:
            return drawn
        table.n_troubled[rank] -= 1
        table.troubled[rank, slot] = table.troubled[rank, table.n_troubled[rank]]
        cell["listed"] ^= 1 << rank


@helper
def _counterpart(
    units: _Units, table: Table, part: int, column: int, has_surplus: bool, rng: Generator
) -> int:
    """The other part that takes the surplus, or gives what is lacking, most cheaply."""
    n_parts = len(table.cells)
    are_rows = len(units.amounts) == 0 and len(units.starts) == n_parts + 1
    chosen, least = (part + 1) % n_parts, np.float32(np.inf)
    other = below(rng, n_parts)
    for _ in range(n_parts):
        other = other + 1 if other + 1 < n_parts else 0
        count = table.cells[other, column]["count"]
        cost = table.add_cost[other, column] if has_surplus else table.drop_cost[other, column]
        if has_surplus and are_rows and count == units.starts[other + 1] - units.starts[other]:
            cost = np.float32(_NO_ROOM)
        if other != part and (has_surplus or count > 0) and cost < least:
            chosen, least = other, cost
    return chosen


@helper
def _find_swap(
    units: _Units, table: Table, column: int, source: int, target: int, gentle: bool, rng: Generator
) -> tuple[int, int, float, int]:
    """A mover that takes ``column`` from source to target, its partner, their cost and the work.

    The cost is infinite where there is no such pair.
    """
    # The cheapest mover alone is not always the best once its partner is counted.
    n_movers = 1 if gentle or below(rng, signed(_ONE_MOVER_ODDS)) == 0 else _MOVERS
    n_movers = min(n_movers, table.cells[source, column]["count"])
    pool = units.holders[units.holder_starts[column] : units.holder_starts[column + 1]]
    mover, change, work = _cheapest(
        units, table, pool, n_movers, signed(_ANY_KIND), source, target, -np.inf, rng
    )
    if mover < 0:
        return mover, mover, change, work

    # The partner is priced as if the mover had gone, so that what both hold costs nothing.
    dearest = _pretend(units, table, mover, source, target, column)
    kind = signed(units.kind_of[mover])
    run = kind * len(table.cells) + target
    pool = units.members[units.starts[run] : units.starts[run + 1]]
    n_partners = len(pool)
    # A partner that shares the mover's dearest column undoes the worst of its harm.
    if dearest >= 0 and n_partners > _PARTNERS and below(rng, signed(_ANY_PARTNER_ODDS)):
        pool = units.holders[units.holder_starts[dearest] : units.holder_starts[dearest + 1]]
        n_partners = table.cells[target, dearest]["count"]
    enough = -change - _TOLERANCE if gentle else -np.inf
    partner, change_back, more_work = _cheapest(
        units, table, pool, min(n_partners, _PARTNERS), kind, target, source, enough, rng
    )
    _pretend(units, table, mover, target, source, signed(-1))
    work += more_work + _UPDATE_WORK * signed(units.indptr[mover + 1] - units.indptr[mover])
    return mover, partner, change + change_back, work


@helper
def _cheapest(
    units: _Units,
    table: Table,
    pool: NDArray[np.int32],
    n_candidates: int,
    kind: int,
    source: int,
    target: int,
    enough: float,
    rng: Generator,
) -> tuple[int, float, int]:
    """Of some units of the pool that are in ``source``, the one that moves most cheaply.

    Returns it or -1, its cost and the work done. Stops at the first that costs less than
    ``enough``.
    """
    drop, add = table.drop_cost[source], table.add_cost[target]
    chosen, least, work, n_left = -1, np.inf, 0, len(pool)
    at = below(rng, len(pool))
    while n_candidates and n_left and least >= enough:
        at = at + 1 if at + 1 < len(pool) else 0
        unit = np.uint32(pool[np.uint64(at)])
        n_left, work = n_left - 1, work + 1
        if units.part_of[unit] != source or (kind != _ANY_KIND and units.kind_of[unit] != kind):
            continue
        n_candidates, work = n_candidates - 1, work + _CANDIDATE_WORK
        cost = np.float32(0)
        for entry in range(units.indptr[unit], units.indptr[unit + np.uint32(1)]):
            column = units.indices[entry]
            work += 1
            if len(units.amounts) and units.amounts[entry] > 1:
                cost += _cost_of_many(table, signed(column), units.amounts[entry], source, target)
                work += _AMOUNT_WORK
            else:
                cost += drop[column] + add[column]
        if cost < least:
            chosen, least = signed(unit), float(cost)
    return chosen, least, work


@helper
def _cost_of_many(table: Table, column: int, amount: int, source: int, target: int) -> np.float32:
    """The cost of moving an amount above 1, which the table does not hold."""
    cost = 0.0
    for side in range(2):
        cell = table.cells[target if side else source, column]
        cost += cost_at(cell, cell["count"] + (amount if side else -amount))
        cost -= cost_at(cell, cell["count"] + 0)
    return np.float32(cost)


@helper
def _pretend(units: _Units, table: Table, unit: int, source: int, target: int, aim: int) -> int:
    """Carry the unit's amounts across, but leave the troubles as they are.

    A partner may not simply bring ``aim`` back. Returns the column that this costs most, of
    those that the target had, or -1.
    """
    dearest, highest = -1, np.float32(0)
    for entry in range(units.indptr[unit], units.indptr[unit + 1]):
        column = signed(units.indices[entry])
        amount = units.amounts[entry] if len(units.amounts) else 1
        cost = table.drop_cost[source, column] + table.add_cost[target, column]
        if amount > 1:
            cost = _cost_of_many(table, column, amount, source, target)
        if cost > highest and table.cells[target, column]["count"]:
            dearest, highest = column, cost
        for side in range(2):
            part = target if side else source
            table.cells[part, column]["count"] += amount if side else -amount
            reprice(table, part, column)
        if column == aim and amount == 1:
            table.add_cost[source, column] = np.inf
    return dearest


@helper
def _raise_price(cell: Any, rank: int, rng: Generator) -> None:
    odds = _BLEMISH_RISE_ODDS if rank == BLEMISH else _FAULT_RISE_ODDS
    rise = _BLEMISH_RISE if rank == BLEMISH else _FAULT_RISE
    # Pairs keep their prices: most of them cannot be mended.
    if not cell["is_pair"] and below(rng, odds) == 0:
        if cell["low"] <= cell["count"] <= cell["high"]:
            cell["lean"] *= rise if abs(cell["lean"]) < _HIGHEST_PRICE else 1.0
        elif cell["price"] < _HIGHEST_PRICE:
            cell["price"] *= rise


@helper
def _swap(units: _Units, table: Table, best: Best, mover: int, partner: int) -> int:
    """Returns the work."""
    work = 0
    for turn in range(2):
        unit, other = (partner, mover) if turn else (mover, partner)
        for entry in range(units.indptr[unit], units.indptr[unit + 1]):
            column = signed(units.indices[entry])
            amount = units.amounts[entry] if len(units.amounts) else 1
            for side in range(2):
                part = signed(units.part_of[other if side else unit])
                rank, size = trouble_of(table.cells[part, column])
                table.troubles[rank] -= size
                table.cells[part, column]["count"] += amount if side else -amount
                enter(table, part, column)
            work += _UPDATE_WORK
        note_move(best, unit)
        units.members[units.place[other]] = unit
    units.part_of[mover], units.part_of[partner] = units.part_of[partner], units.part_of[mover]
    units.place[mover], units.place[partner] = units.place[partner], units.place[mover]
    return work
