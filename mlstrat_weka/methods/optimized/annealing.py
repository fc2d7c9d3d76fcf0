"""Simulated annealing, for what swaps of like units cannot reach.

Each try moves a random unit to another part, or swaps it with another unit, often one of about
its size. A try that raises the cost is accepted with a chance that falls as the search cools.
The cost is the misplaced amounts, plus the rows outside size rounding at a weight that rises.

A move's target is drawn in proportion to the parts, and a swap's partner without regard to its
part. So a unit is in a part as often as that part's proportion, but for what balance demands.
Drawing the parts equally often would fill the small parts with small groups. Balance does so too,
if less, since small groups are easier to fit. A cost on that tilt works against it.

Amounts are dense vectors of whole numbers, which the processor sums eight at a time, and with the
same result on every machine.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._progress import progress
from mlstrat_weka.methods.compiling import helper, kernel
from mlstrat_weka.methods.kernels import SLICE_WORK, Assignment, Generator, below, signed
from mlstrat_weka.methods.optimized.best import Best, best_from, keep, note_move
from mlstrat_weka.methods.optimized.columns import FURTHER_WEIGHT, PAIR_WEIGHT
from mlstrat_weka.methods.optimized.problem import Problem
from mlstrat_weka.shares import amounts_of, outside

_MOST_CELLS, _MOST_COLUMNS, _LEAST_COLUMNS = 2**24, 1024, 16
_FEW_UNITS, _FEW_ENTRIES, _FEW_TRIES = 500, 0.01, 300
_SCALE, _MOST_SUM = 64, 2**29
"""Amounts are multiplied by ``_SCALE``, or by less if their sum would not fit 32 bits."""
_BARE_COST, _COVER_COST, _ROWS_PER_RARE_SHARE = 0.5, 20, 4
_STAGES = 100
_WHEN = (0, 0.06, 0.92, 1)
"""The largest units settle first, the others then cool slowly, and the end is a quench. Each
schedule has a value at each of these points of the search."""
_HOTTEST, _HOT, _COOL, _COLDEST = 0.5, 1.1, 0.08, 0.15
"""Temperatures: in lengths of the largest unit, twice of a mean one, and in misplaced positives."""
_ROW_COSTS = (0.02, 0.02, 0.06, 4.0)
"""What a row outside size rounding costs, in mean rows' amounts. Sizes that may drift let far more
tries through, and the small units mend them at the end."""
_FOCUS = (0.02, 0.06, 3.0, 3.0)
"""Half of the tries go to this share of the units, the largest, since those freeze first."""
_WAYS, _MOVES, _FAR_SWAPS = 16, 3, 3
"""Of 16 tries, 3 move and 3 swap with any unit. The others swap with one of about that size."""
_FEW = 8
_MOST_RARITY = 32
_TILT, _TILT_COST = 2**16, 4
"""A tilt as large as chance would give the smallest part costs 4 times the temperature."""
_TRY_WORK, _COLUMNS_PER_STEP = 10, 12
_MOST_WORK, _LEAST_WORK, _WORK_PER_ENTRY, _LEAST_TRIES_PER_UNIT = 380e6, 40e6, 100_000, 100
_LUCK = -np.log((np.arange(1024) + 0.5) / 1024).round(6)
"""Evenly spaced draws from the exponential distribution."""
_SIZE_ERROR, _COST = 0, 1


class Signatures:
    """Tells splits apart by a number that a move can update, whatever order equal parts are in."""

    def __init__(self, problem: Problem, earlier: Sequence[Assignment]) -> None:
        self._problem = problem
        rows = np.arange(1, problem.parts.sizes.sum() + 1, dtype=np.uint64)
        keys = rows * np.uint64(0x9E3779B97F4A7C15)
        self._row_keys = ((keys ^ keys >> np.uint64(29)) * keys >> np.uint64(1)).view(np.int64)
        self.seen = np.array([(self.part_keys(one) ** 2).sum() for one in earlier], np.int64)

    def part_keys(self, assignment: Assignment) -> NDArray[np.int64]:
        """A split's signature is the sum of the squares of these, which may overflow."""
        keys = self._problem.parts.weights.copy()
        np.add.at(keys, assignment, self._row_keys)
        return keys

    def unit_keys(self) -> NDArray[np.int64]:
        layout = self._problem.layout
        keys = np.zeros(len(self._problem.sizes) + 1, np.int64)
        np.add.at(
            keys, np.arange(len(keys) - 1) if layout is None else layout.unit_of, self._row_keys
        )
        keys[-1] = 0
        return keys

    def __contains__(self, part_of: Assignment) -> bool:
        return (self.part_keys(self._problem.assignment(part_of)) ** 2).sum() in self.seen


class _Board(NamedTuple):
    """The units end with one that holds nothing, which is the partner of a plain move."""

    amounts: NDArray[np.int32]
    """Units × columns. The rare columns come last."""
    sizes: NDArray[np.int64]
    excess: NDArray[np.int32]
    """Parts × columns: the count less its floor. It is free of cost from 0 to ``slack``."""
    slack: NDArray[np.int32]
    empty_at: NDArray[np.int32]
    """Parts × rare columns: the excess of a cell that has no positive and should."""
    bare_cost: int
    part_costs: NDArray[np.int64]
    rows: NDArray[np.int64]
    least_rows: NDArray[np.int64]
    most_rows: NDArray[np.int64]
    slots: NDArray[np.int32]
    """Each part, as many times as it should have rows."""
    bulks: NDArray[np.int64]
    """How far each unit pulls a part toward large groups or small ones."""
    tilts: NDArray[np.int64]
    """The sum of those in each part. It costs the temperature for each ``_TILT`` from 0."""
    unit_keys: NDArray[np.int64]
    part_keys: NDArray[np.int64]
    seen: NDArray[np.int64]


class _Stage(NamedTuple):
    temperature: int
    allowances: NDArray[np.int64]
    """A try may raise the cost by a random one of these."""
    row_cost: int
    focus: int


def is_worth_annealing(problem: Problem) -> bool:
    """Swaps do better on plain rows, and on more units than annealing has the time to try."""
    units = problem.units
    if units.n_rows <= _FEW_UNITS:
        return True
    n_heavy_entries = units.indptr[np.count_nonzero(problem.sizes > 1)]
    if problem.columns.are_counts:
        n_heavy_entries = len(units.indices)
    tries_each = _MOST_WORK / _try_work(min(units.n_labels, _MOST_COLUMNS)) / units.n_rows
    return bool(n_heavy_entries > _FEW_ENTRIES * len(units.indices) and tries_each > _FEW_TRIES)


def anneal(
    problem: Problem,
    first: Assignment,
    rng: Generator,
    effort: float,
    seen: Signatures | None = None,
) -> Assignment:
    """The best split met that is not among those seen: by its sizes, and then by its cost."""
    board, scale = _board(problem, first, seen or Signatures(problem, ()))
    part_of, best = first.copy(), best_from(first)
    size_error = outside(board.rows, board.least_rows, board.most_rows).sum()
    now = np.array([size_error, board.part_costs.sum()], np.int64)
    least = np.full(2, np.iinfo(np.int64).max) if seen else now.copy()

    try_work = _try_work(board.amounts.shape[1])
    work = np.clip(_WORK_PER_ENTRY * len(problem.units.indices), _LEAST_WORK, _MOST_WORK)
    work = _LEAST_WORK / 2 if problem.is_uniform else work
    n_tries = effort * max(work / try_work, _LEAST_TRIES_PER_UNIT * len(part_of))
    stage_tries, slice_tries = int(n_tries / _STAGES) + 1, SLICE_WORK // try_work
    with progress("annealing", _STAGES * stage_tries, "step") as advance:
        for temperature, row_cost, focus in _schedule(board, scale):
            allowances = (_LUCK * temperature).astype(np.int64)
            stage = _Stage(temperature, allowances, row_cost, min(len(part_of), _FEW + focus))
            done = 0
            while done < stage_tries and least.any():
                tries = min(slice_tries, stage_tries - done)
                _try(board, stage, tries, part_of, now, best, least, rng)
                done += tries
                advance(tries)
    return _larger_first(problem, best.part_of)


def _try_work(n_columns: int) -> int:
    return _TRY_WORK + n_columns // _COLUMNS_PER_STEP


def _schedule(board: _Board, scale: float) -> list[list[int]]:
    """Each stage's temperature, its cost of a row outside size rounding, and its focus."""
    amounts = board.amounts[:-1]
    # A unit's length is about the change that moving it makes to a split that is far from exact.
    lengths = np.sqrt(np.einsum("ij,ij->i", amounts, amounts, dtype=np.int64))
    length = max(scale, round(lengths.mean()))
    temperatures = np.array([_HOTTEST * lengths.max(), _HOT * length, _COOL * length, 0])
    temperatures = np.maximum.accumulate(temperatures.clip(min=_COLDEST * scale)[::-1])[::-1]
    per_row = max(scale, amounts.sum(dtype=np.int64) / board.sizes.sum())
    schedules = temperatures, per_row * np.array(_ROW_COSTS), len(amounts) * np.array(_FOCUS)
    when = np.linspace(0, 1, _STAGES)
    values = np.exp([np.interp(when, _WHEN, np.log(points)) for points in schedules])
    # Rounding twice keeps a last digit, in which machines may differ, from deciding anything.
    return list(np.ceil(values.round(3)).astype(np.int64).T.tolist())


def _board(problem: Problem, part_of: Assignment, seen: Signatures) -> tuple[_Board, float]:
    """The board, and what one misplaced positive costs on it."""
    columns, units, parts = problem.columns, problem.units, problem.parts
    # A large count that few units hold is soon frozen, so it must be right before the others.
    rarity = (units.n_rows / units.counts.clip(min=1)).clip(max=_MOST_RARITY)
    weights = np.where(columns.grains > 1, rarity / columns.grains, 1)
    weights[columns.n_labels :] *= FURTHER_WEIGHT / 2
    weights[columns.n_asked :] = PAIR_WEIGHT / 2
    # Of too many columns, take those that weigh most in all. The swaps see to the others.
    most = np.clip(_MOST_CELLS // units.n_rows, _LEAST_COLUMNS, _MOST_COLUMNS)
    chosen = np.argsort(-columns.totals * weights, kind="stable")[:most]
    can_be_bare = (units.counts < _ROWS_PER_RARE_SHARE / min(parts.proportions)) | problem.covers
    is_rare = can_be_bare[chosen] & (chosen < columns.n_positives)
    chosen = np.append(chosen[~is_rare], chosen[is_rare])
    scale = min(_SCALE, _MOST_SUM / max(1, (columns.totals * weights)[chosen].sum()))
    factors = weights * scale
    factors = np.where((columns.grains > 1) | (factors < 1), factors, np.round(factors))

    def scaled(table: NDArray[np.int64]) -> NDArray[np.int32]:
        return np.round(table[:, chosen] * factors[chosen]).astype(np.int32, order="C")

    place = np.full(units.n_labels, -1)
    place[chosen] = np.arange(len(chosen))
    kept = place[units.indices] >= 0
    amounts = np.zeros((units.n_rows + 1, len(chosen)), np.int32)
    values = np.ceil(amounts_of(units) * factors[units.indices] - 0.5).clip(min=1)
    amounts[units.entry_rows()[kept], place[units.indices[kept]]] = values[kept]

    low = scaled(problem.targets.low)
    excess, slack = scaled(problem.held) - low, scaled(problem.targets.high) - low
    np.add.at(excess, part_of, amounts[:-1])
    rare = np.s_[:, np.count_nonzero(~is_rare) :]
    empty_at = np.ascontiguousarray(np.where(low[rare] > 0, -low[rare], np.int32(-(2**31))))
    bare_cost = int(scale * (_COVER_COST if problem.covers else _BARE_COST))
    costs = np.maximum(np.maximum(-excess, excess - slack), 0).sum(axis=1, dtype=np.int64)
    costs += bare_cost * (excess[rare] == empty_at).sum(axis=1)
    board = _Board(
        *(amounts, np.append(problem.sizes, 0), excess, slack, empty_at, bare_cost, costs),
        problem.part_sizes(part_of),
        *problem.size_bounds(problem.held_rows),
        np.arange(len(parts), dtype=np.int32).repeat(parts.sizes),
        *_bulks_and_tilts(problem, part_of),
        *(seen.unit_keys(), seen.part_keys(problem.assignment(part_of)), seen.seen),
    )
    return board, scale


def _bulks_and_tilts(
    problem: Problem, part_of: Assignment
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A part has no tilt when its rows are from groups as large as those of all rows."""
    sizes, parts = problem.sizes, problem.parts
    bulks, tilts = np.zeros(len(sizes) + 1, np.int64), np.zeros(len(parts), np.int64)
    if not parts.equal and sizes[0] > sizes[-1]:
        magnitudes = np.log2(sizes).round(3)
        pulls = sizes * (magnitudes - np.average(magnitudes, weights=sizes))
        by_chance = np.sqrt(min(parts.proportions) * (pulls**2).sum())
        bulks[:-1] = np.round(pulls / by_chance * _TILT_COST * _TILT)
        np.add.at(tilts, part_of, bulks[:-1])
    return bulks, tilts


def _larger_first(problem: Problem, part_of: Assignment) -> Assignment:
    """Equal folds of the right sizes have the larger ones first, as without groups."""
    if not problem.parts.equal or problem.held_rows.any() or problem.size_error(part_of):
        return part_of
    order = np.argsort(-problem.part_sizes(part_of), kind="stable")
    return order.argsort().astype(np.int32)[part_of]


@kernel
def _try(
    board: _Board,
    stage: _Stage,
    n_tries: int,
    part_of: Assignment,
    now: NDArray[np.int64],
    best: Best,
    least: NDArray[np.int64],
    rng: Generator,
) -> None:
    """``now`` and ``least`` hold the size error and the cost of the present and the best split."""
    n_units, (temperature, allowances, row_cost, focus) = len(part_of), stage
    for _ in range(n_tries):
        way, is_focused = divmod(below(rng, signed(2 * _WAYS)), 2)
        unit = below(rng, focus if is_focused else n_units)
        source = part_of[unit]
        if way < _MOVES:
            partner, target = n_units, board.slots[below(rng, len(board.slots))]
        else:
            span = n_units if way < _MOVES + _FAR_SWAPS else min(n_units, _FEW + unit // 2)
            partner = min(max(unit - span // 2, 0), n_units - span) + below(rng, span)
            target = part_of[partner]
        rows = board.sizes[unit] - board.sizes[partner]
        if target == source or board.rows[source] == rows:
            continue

        size_change = _size_change(board, source, -rows) + _size_change(board, target, rows)
        source_cost, target_cost = _costs_after(board, source, target, unit, partner)
        change = source_cost + target_cost - board.part_costs[source] - board.part_costs[target]
        bulk, tilts = board.bulks[unit] - board.bulks[partner], board.tilts
        tilt = abs(tilts[source] - bulk) + abs(tilts[target] + bulk)
        tilt -= abs(tilts[source]) + abs(tilts[target])
        if (
            change + row_cost * size_change + temperature * tilt // _TILT
            > allowances[below(rng, len(allowances))]
        ):
            continue

        _trade(board, source, target, unit, partner)
        board.part_costs[source], board.part_costs[target] = source_cost, target_cost
        now[_SIZE_ERROR] += size_change
        now[_COST] += change
        part_of[unit] = target
        note_move(best, unit)
        if partner < n_units:
            part_of[partner] = source
            note_move(best, partner)
        is_better = now[0] < least[0] or (now[0] == least[0] and now[1] < least[1])
        if is_better and not _is_seen(board):
            least[0], least[1] = now[0], now[1]
            keep(best, part_of)


@helper
def _size_change(board: _Board, part: int, added: int) -> int:
    """How many more rows would be outside size rounding."""
    rows, least, most = board.rows[part], board.least_rows[part], board.most_rows[part]
    change: int = max(least - rows - added, rows + added - most, 0)
    return change - max(least - rows, rows - most, 0)


@helper
def _costs_after(
    board: _Board, source: int, target: int, unit: int, partner: int
) -> tuple[int, int]:
    """What the two parts would cost. Every step is cast, or numba would widen it to 64 bits."""
    i32, zero = np.int32, np.int32(0)
    out, back = board.amounts[unit], board.amounts[partner]
    source_excess, source_slack = board.excess[source], board.slack[source]
    target_excess, target_slack = board.excess[target], board.slack[target]
    source_cost = target_cost = zero
    for column in range(len(out)):
        flow = i32(out[column] - back[column])
        left, got = i32(source_excess[column] - flow), i32(target_excess[column] + flow)
        source_cost = i32(source_cost + max(i32(-left), i32(left - source_slack[column]), zero))
        target_cost = i32(target_cost + max(i32(-got), i32(got - target_slack[column]), zero))
    source_bare = target_bare = zero
    first_rare = np.uint64(len(out) - board.empty_at.shape[1])
    for rare in range(np.uint64(board.empty_at.shape[1])):
        at = first_rare + rare
        flow = i32(out[at] - back[at])
        left, got = i32(source_excess[at] - flow), i32(target_excess[at] + flow)
        source_bare = i32(source_bare + (left == board.empty_at[source, rare]))
        target_bare = i32(target_bare + (got == board.empty_at[target, rare]))
    return (
        signed(source_cost + board.bare_cost * source_bare),
        signed(target_cost + board.bare_cost * target_bare),
    )


@helper
def _trade(board: _Board, source: int, target: int, unit: int, partner: int) -> None:
    for side in range(2):
        part, got, lost = (target, unit, partner) if side else (source, partner, unit)
        excess, more, less = board.excess[part], board.amounts[got], board.amounts[lost]
        for column in range(len(excess)):
            excess[column] += more[column] - less[column]
        board.rows[part] += board.sizes[got] - board.sizes[lost]
        board.tilts[part] += board.bulks[got] - board.bulks[lost]
        board.part_keys[part] += board.unit_keys[got] - board.unit_keys[lost]


@helper
def _is_seen(board: _Board) -> bool:
    is_seen = False
    if len(board.seen):
        signature = 0
        for part in range(len(board.part_keys)):
            signature += board.part_keys[part] * board.part_keys[part]
        for place in range(len(board.seen)):
            is_seen |= board.seen[place] == signature
    return is_seen
