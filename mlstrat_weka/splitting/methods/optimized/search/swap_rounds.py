"""The kernels of the swaps, which play rounds of these steps.

1. Draw a violated cell of the highest priority that is left (see ``cells``).
2. Find its counterpart: the part that takes its surplus, or gives what it lacks, most cheaply.
3. Find a mover, a unit that carries the column across, and a partner that goes the other way.
4. Swap them unless that raises the total cost.
5. If the swap gains nothing, perhaps raise the cell's price. A cell that resists will in the end
   pass its violation to cells that are easier to mend.

The result is the best split seen, priority by priority.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.compiling import double, helper, kernel, signed, unsigned
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, below
from mlstrat_weka.splitting.methods.optimized.search.best import Best, keep, note_move
from mlstrat_weka.splitting.methods.optimized.search.cells import (
    FURTHER,
    LABELS,
    PREFERENCES,
    Table,
    cost_at,
    enter,
    reprice,
    violation_of,
)

_MOVERS, _PARTNERS = 16, 48
"""How many units are compared for each side of a swap."""
_ONE_MOVER_ODDS, _ANY_PARTNER_ODDS = 4, 3
_PRICE_RISE_ODDS, _PRICE_RISE = 8, 1.1
_PREFERENCE_RISE_ODDS, _PREFERENCE_RISE = 2, 1.5
_TOLERANCE = 1e-5
_HIGHEST_PRICE = 1e9
_NO_ROOM = 1e30
"""The cost of a part whose rows all have the label already: a last resort."""
_ANY_SIZE = -1

# What steps cost, in visits to an entry.
_ROUND_WORK, _CANDIDATE_WORK, _AMOUNT_WORK, _UPDATE_WORK = 50, 4, 5, 12


class Units(NamedTuple):
    """Who holds what, and who is where.

    Units of one size are a size class. Those of class ``c`` in part ``j`` are a run of ``members``
    that begins at ``starts[c * parts + j]``, and ``members[place[unit]]`` is ``unit``. Column ``l``
    is held by ``holders[holder_starts[l]:holder_starts[l + 1]]``.
    """

    indptr: NDArray[np.uint64]
    indices: NDArray[np.uint32]
    amounts: NDArray[np.int64]
    """Empty where all are 1."""
    holder_starts: NDArray[np.int64]
    holders: NDArray[np.int32]
    part_of: Assignment
    size_class: NDArray[np.int32]
    starts: NDArray[np.int64]
    members: NDArray[np.int32]
    place: NDArray[np.int32]


@kernel
def fill_table(units: Units, table: Table, next_place: NDArray[np.int64]) -> None:
    """List each part's members, and fill in the table."""
    n_parts, n_columns = table.n_parts, table.n_columns
    for unit in range(len(units.part_of)):
        part = units.part_of[unit]
        run = units.size_class[unit] * n_parts + part
        units.members[next_place[run]] = unit
        units.place[unit] = next_place[run]
        next_place[run] += 1
        for entry in range(units.indptr[unit], units.indptr[unit + 1]):
            amount = units.amounts[entry] if len(units.amounts) else 1
            table.cells[part * n_columns + units.indices[entry]].count += amount
    for at in range(len(table.cells)):
        enter(table, at)


@kernel
def play_rounds(
    units: Units,
    table: Table,
    best: Best,
    least: NDArray[np.int64],
    rng: Generator,
    work: int,
    limit: int,
    improved_at: int,
    first_fit_work: int,
) -> tuple[int, int]:
    """Play up to the limit of work, or until the counts are mended or nothing is violated.

    ``least`` is the violations of ``best``. Returns the work so far, and that at the last gain.
    """
    violations = table.violations
    n_parts, n_columns = table.n_parts, table.n_columns
    while work < limit:
        if violations[LABELS]:
            priority = LABELS
        elif violations[FURTHER]:
            priority = FURTHER
        else:
            priority = PREFERENCES
        at = _draw_violated(table, priority, rng)
        cell = table.cells[at]
        part, column = divmod(at, n_columns)
        has_surplus = cell.count > cell.low
        other = _counterpart(units, table, part, column, has_surplus, rng)
        if has_surplus:
            source, target = part, other
        else:
            source, target = other, part
        first_fit = work - improved_at < first_fit_work
        mover, partner, change, spent = _find_swap(
            units, table, column, source, target, first_fit, rng
        )
        work += spent + n_parts + _ROUND_WORK
        if change > -_TOLERANCE:
            _raise_price(cell, priority, rng)
            reprice(table, at)
        if change > _TOLERANCE:
            continue
        work += _swap(units, table, best, mover, partner)
        if (violations[0], violations[1], violations[2]) < (least[0], least[1], least[2]):
            was_mended = least[LABELS] + least[FURTHER] == 0
            is_mended = violations[LABELS] + violations[FURTHER] == 0
            least[0], least[1], least[2] = violations[0], violations[1], violations[2]
            improved_at = work
            keep(best, units.part_of)
            if (is_mended and not was_mended) or least[0] + least[1] + least[2] == 0:
                break
    return work, improved_at


@helper
def _draw_violated(table: Table, priority: int, rng: Generator) -> int:
    """A random cell with a violation of that priority. Mended ones leave the list when drawn."""
    violated = table.violated[priority]
    while True:
        slot = below(rng, table.n_violated[priority])
        drawn = signed(violated[slot])
        cell = table.cells[drawn]
        its_priority, size = violation_of(cell)
        if size and its_priority == priority:
            return drawn
        table.n_violated[priority] -= 1
        violated[slot] = violated[table.n_violated[priority]]
        cell.listed ^= 1 << priority


@helper
def _counterpart(
    units: Units, table: Table, part: int, column: int, has_surplus: bool, rng: Generator
) -> int:
    """The other part that takes the surplus, or gives what is lacking, most cheaply."""
    n_parts = table.n_parts
    are_rows = len(units.amounts) == 0 and len(units.starts) == n_parts + 1
    chosen, least = (part + 1) % n_parts, np.inf
    other = below(rng, n_parts)
    for _ in range(n_parts):
        other += 1
        if other >= n_parts:
            other = 0
        at = other * table.n_columns + column
        count = table.cells[at].count
        if has_surplus:
            cost = double(table.add_cost[at])
        else:
            cost = double(table.drop_cost[at])
        if has_surplus and are_rows and count == units.starts[other + 1] - units.starts[other]:
            cost = _NO_ROOM
        if other != part and (has_surplus or count > 0) and cost < least:
            chosen, least = other, cost
    return chosen


@helper
def _find_swap(
    units: Units,
    table: Table,
    column: int,
    source: int,
    target: int,
    first_fit: bool,
    rng: Generator,
) -> tuple[int, int, float, int]:
    """A mover that takes ``column`` from source to target, its partner, their cost and the work.

    The cost is infinite where there is no such pair.
    """
    # The cheapest mover alone is not always the best once its partner is counted.
    n_movers = _MOVERS
    if first_fit or below(rng, signed(_ONE_MOVER_ODDS)) == 0:
        n_movers = 1
    n_movers = min(n_movers, table.cells[source * table.n_columns + column].count)
    pool = units.holders[units.holder_starts[column] : units.holder_starts[column + 1]]
    mover, change, work = _cheapest(
        units, table, pool, n_movers, signed(_ANY_SIZE), source, target, -np.inf, rng
    )
    if mover < 0:
        return mover, mover, change, work

    # The partner is priced as if the mover had gone, so that what both hold costs nothing.
    costliest = _move_counts(units, table, mover, source, target, column)
    size_class = signed(units.size_class[mover])
    run = size_class * table.n_parts + target
    pool = units.members[units.starts[run] : units.starts[run + 1]]
    n_partners = len(pool)
    # A partner that shares the mover's costliest column undoes the worst of its harm.
    if costliest >= 0 and n_partners > _PARTNERS and below(rng, signed(_ANY_PARTNER_ODDS)):
        pool = units.holders[units.holder_starts[costliest] : units.holder_starts[costliest + 1]]
        n_partners = table.cells[target * table.n_columns + costliest].count
    enough = -np.inf
    if first_fit:
        enough = -change - _TOLERANCE
    partner, change_back, more_work = _cheapest(
        units, table, pool, min(n_partners, _PARTNERS), size_class, target, source, enough, rng
    )
    _move_counts(units, table, mover, target, source, signed(-1))
    work += more_work + _UPDATE_WORK * signed(units.indptr[mover + 1] - units.indptr[mover])
    return mover, partner, change + change_back, work


@helper
def _cheapest(
    units: Units,
    table: Table,
    pool: NDArray[np.int32],
    n_candidates: int,
    size_class: int,
    source: int,
    target: int,
    enough: float,
    rng: Generator,
) -> tuple[int, float, int]:
    """Of some units of the pool that are in ``source``, the one that moves most cheaply.

    Returns it or -1, its cost and the work done. Stops at the first that costs less than
    ``enough``.
    """
    drop = table.drop_cost[source * table.n_columns :]
    add = table.add_cost[target * table.n_columns :]
    chosen, least = -1, np.inf
    work = 0
    n_left = len(pool)
    at = below(rng, len(pool))
    while n_candidates and n_left and least >= enough:
        at += 1
        if at >= len(pool):
            at = 0
        unit = unsigned(pool[unsigned(at)])
        n_left -= 1
        work += 1
        if units.part_of[unit] != source:
            continue
        if size_class != _ANY_SIZE and units.size_class[unit] != size_class:
            continue
        n_candidates -= 1
        work += _CANDIDATE_WORK
        cost = 0.0
        for entry in range(units.indptr[unit], units.indptr[unit + unsigned(1)]):
            column = units.indices[entry]
            work += 1
            if len(units.amounts) and units.amounts[entry] > 1:
                cost += _cost_of_many(table, signed(column), units.amounts[entry], source, target)
                work += _AMOUNT_WORK
            else:
                cost += double(drop[column]) + add[column]
        if cost < least:
            chosen, least = signed(unit), cost
    return chosen, least, work


@helper
def _cost_of_many(table: Table, column: int, amount: int, source: int, target: int) -> float:
    """The cost of moving an amount above 1, which the table does not hold."""
    # Here and below, a loop over both sides spares compiling each helper into the kernel twice.
    cost = 0.0
    for side in range(2):
        cell = table.cells[(target if side else source) * table.n_columns + column]
        cost += cost_at(cell, cell.count + (amount if side else -amount))
        cost -= cost_at(cell, cell.count + 0)
    return cost


@helper
def _move_counts(units: Units, table: Table, unit: int, source: int, target: int, aim: int) -> int:
    """Carry the unit's amounts across, but leave the violations as they are.

    A partner may not simply bring ``aim`` back. Returns the column that this costs most, of
    those that the target had, or -1.
    """
    costliest, highest = -1, 0.0
    for entry in range(units.indptr[unit], units.indptr[unit + 1]):
        column = signed(units.indices[entry])
        amount = units.amounts[entry] if len(units.amounts) else 1
        giver = source * table.n_columns + column
        taker = target * table.n_columns + column
        cost = double(table.drop_cost[giver]) + table.add_cost[taker]
        if amount > 1:
            cost = _cost_of_many(table, column, amount, source, target)
        if cost > highest and table.cells[taker].count:
            costliest, highest = column, cost
        for side in range(2):
            at = taker if side else giver
            table.cells[at].count += amount if side else -amount
            reprice(table, at)
        if column == aim and amount == 1:
            table.add_cost[giver] = np.inf
    return costliest


@helper
def _raise_price(cell: Any, priority: int, rng: Generator) -> None:
    if priority == PREFERENCES:
        odds, rise = _PREFERENCE_RISE_ODDS, _PREFERENCE_RISE
    else:
        odds, rise = _PRICE_RISE_ODDS, _PRICE_RISE
    # Pairs keep their prices: most of them cannot be mended.
    if not cell.is_pair and below(rng, odds) == 0:
        if cell.low <= cell.count <= cell.high:
            if abs(cell.preference_price) < _HIGHEST_PRICE:
                cell.preference_price *= rise
        elif cell.price < _HIGHEST_PRICE:
            cell.price *= rise


@helper
def _swap(units: Units, table: Table, best: Best, mover: int, partner: int) -> int:
    """Returns the work."""
    work = 0
    for turn in range(2):
        if turn == 0:
            unit, other = mover, partner
        else:
            unit, other = partner, mover
        for entry in range(units.indptr[unit], units.indptr[unit + 1]):
            column = signed(units.indices[entry])
            amount = units.amounts[entry] if len(units.amounts) else 1
            for side in range(2):
                at = units.part_of[other if side else unit] * table.n_columns + column
                priority, size = violation_of(table.cells[at])
                table.violations[priority] -= size
                table.cells[at].count += amount if side else -amount
                enter(table, at)
            work += _UPDATE_WORK
        note_move(best, unit)
        units.members[units.place[other]] = unit
    units.part_of[mover], units.part_of[partner] = units.part_of[partner], units.part_of[mover]
    units.place[mover], units.place[partner] = units.place[partner], units.place[mover]
    return work
