"""What annealing works on: the units and the parts as vectors, and what a trade would cost.

Amounts are dense vectors of whole numbers, which the processor sums eight at a time, and with the
same result on every machine.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.compiling import helper
from mlstrat_weka.splitting.methods.kernels import Assignment, signed
from mlstrat_weka.splitting.methods.optimized.columns import FURTHER_WEIGHT, PAIR_WEIGHT
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.signatures import Signatures
from mlstrat_weka.splitting.shares import amounts_of

MOST_COLUMNS, _LEAST_COLUMNS, _MOST_CELLS = 1024, 16, 2**24
_SCALE, _MOST_SUM = 64, 2**29
"""Amounts are multiplied by ``_SCALE``, or by less if their sum would not fit 32 bits."""
_BARE_COST, _COVER_COST = 0.5, 20
"""What a part that lacks a label costs beyond its misplaced positives, and under ``cover``."""
_ROWS_PER_RARE_SHARE = 4
"""A label with fewer holders for the smallest part is rare: some part may come to lack it."""
_MOST_RARITY = 32
TILT, _TILT_COST = 2**16, 4
"""A tilt as large as chance would give the smallest part costs 4 times the temperature."""


class Board(NamedTuple):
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
    """The sum of those in each part. It costs the temperature for each ``TILT`` from 0."""
    unit_keys: NDArray[np.int64]
    part_keys: NDArray[np.int64]
    seen: NDArray[np.int64]


def board_for(problem: Problem, part_of: Assignment, seen: Signatures) -> tuple[Board, float]:
    """The board, and what one misplaced positive costs on it."""
    columns, units, parts = problem.columns, problem.units, problem.parts
    # A large count that few units hold is soon frozen, so it must be right before the others.
    rarity = (units.n_rows / units.counts.clip(min=1)).clip(max=_MOST_RARITY)
    weights = np.where(columns.grains > 1, rarity / columns.grains, 1)
    weights[columns.n_labels :] *= FURTHER_WEIGHT / 2
    weights[columns.n_asked :] = PAIR_WEIGHT / 2
    # Of too many columns, take those that weigh most in all. The swaps see to the others.
    most = np.clip(_MOST_CELLS // units.n_rows, _LEAST_COLUMNS, MOST_COLUMNS)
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
    board = Board(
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
        bulks[:-1] = np.round(pulls / by_chance * _TILT_COST * TILT)
        np.add.at(tilts, part_of, bulks[:-1])
    return bulks, tilts


@helper
def size_error_change(board: Board, part: int, added: int) -> int:
    """How many more rows would be outside size rounding."""
    rows, least, most = board.rows[part], board.least_rows[part], board.most_rows[part]
    change: int = max(least - rows - added, rows + added - most, 0)
    return change - max(least - rows, rows - most, 0)


@helper
def costs_after(board: Board, source: int, target: int, unit: int, partner: int) -> tuple[int, int]:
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
def trade(board: Board, source: int, target: int, unit: int, partner: int) -> None:
    for side in range(2):
        part, got, lost = (target, unit, partner) if side else (source, partner, unit)
        excess, more, less = board.excess[part], board.amounts[got], board.amounts[lost]
        for column in range(len(excess)):
            excess[column] += more[column] - less[column]
        board.rows[part] += board.sizes[got] - board.sizes[lost]
        board.tilts[part] += board.bulks[got] - board.bulks[lost]
        board.part_keys[part] += board.unit_keys[got] - board.unit_keys[lost]


@helper
def is_seen(board: Board) -> bool:
    found = False
    if len(board.seen):
        signature = 0
        for part in range(len(board.part_keys)):
            signature += board.part_keys[part] * board.part_keys[part]
        for place in range(len(board.seen)):
            found |= board.seen[place] == signature
    return found
