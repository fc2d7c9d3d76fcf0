"""What annealing works on: the units and the parts as vectors, and what a trade would cost.

Amounts are dense vectors of whole numbers, which the processor sums eight at a time, and with the
same result on every machine.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.compiling import helper, int32, signed, unsigned
from mlstrat_weka.splitting.methods.kernels import Assignment
from mlstrat_weka.splitting.methods.optimized.columns import FURTHER_WEIGHT, PAIR_WEIGHT
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.search.signatures import (
    KEY_MASK,
    KEY_SHIFT,
    Signatures,
)
from mlstrat_weka.splitting.shares import amounts_of

MOST_COLUMNS, _LEAST_COLUMNS, _MOST_CELLS = 1024, 16, 2**24
_SCALE, _MOST_SUM = 64, 2**29
"""Amounts are multiplied by ``_SCALE``, or by less if their sum would not fit 32 bits."""
_EMPTY_COST, _COVER_COST = 0.5, 20
"""What a part that lacks a label costs beyond its misplaced positives, and under ``cover``."""
_ROWS_PER_RARE_SHARE = 4
"""A label with fewer holders for the smallest part is rare: some part may come to lack it."""
_MOST_RARITY = 32
BIAS_SCALE, _BIAS_COST = 2**16, 4
"""A size bias as large as chance would give the smallest part costs 4 times the temperature."""


class Vectors(NamedTuple):
    """The units end with one that holds nothing, which is the partner of a plain move."""

    amounts: NDArray[np.int32]
    """Units × columns. The rare columns come last."""
    sizes: NDArray[np.int64]
    excess: NDArray[np.int32]
    """Parts × columns: the count less its floor. It is free of cost from 0 to ``slack``."""
    slack: NDArray[np.int32]
    short_below: NDArray[np.int32]
    """Parts × rare columns: the excess below which a cell is empty, or short under ``cover``."""
    short_costs: NDArray[np.int64]
    """What such a cell costs in each part."""
    part_costs: NDArray[np.int64]
    rows: NDArray[np.int64]
    least_rows: NDArray[np.int64]
    most_rows: NDArray[np.int64]
    slots: NDArray[np.int32]
    """Each part, as many times as it should have rows."""
    unit_biases: NDArray[np.int64]
    """How far each unit pulls a part toward large groups or small ones."""
    part_biases: NDArray[np.int64]
    """The sum of those in each part. It costs the temperature for each ``BIAS_SCALE`` from 0."""
    unit_keys: NDArray[np.int64]
    part_keys: NDArray[np.int64]
    seen: NDArray[np.int64]


def vectors_for(problem: Problem, part_of: Assignment, seen: Signatures) -> tuple[Vectors, float]:
    """The vectors, and what one misplaced positive costs in them."""
    columns, units, parts = problem.columns, problem.units, problem.parts
    # A large count that few units hold is soon frozen, so it must be right before the others.
    rarity = (units.n_rows / units.counts.clip(min=1)).clip(max=_MOST_RARITY)
    weights = np.where(columns.resolutions > 1, rarity / columns.resolutions, 1)
    weights[columns.n_labels :] *= 1 if columns.are_counts else FURTHER_WEIGHT / 2
    weights[columns.n_asked :] = PAIR_WEIGHT / 2
    # Of too many columns, take those that weigh most in all. The swaps see to the others.
    most = np.clip(_MOST_CELLS // units.n_rows, _LEAST_COLUMNS, MOST_COLUMNS)
    chosen = np.argsort(-columns.totals * weights, kind="stable")[:most]
    can_be_empty = (units.counts < _ROWS_PER_RARE_SHARE / min(parts.proportions)) | problem.covers
    is_rare = can_be_empty[chosen] & (chosen < columns.n_positives)
    chosen = np.append(chosen[~is_rare], chosen[is_rare])
    scale = min(_SCALE, _MOST_SUM / max(1, (columns.totals * weights)[chosen].sum()))
    factors = weights * scale
    factors = np.where((columns.resolutions > 1) | (factors < 1), factors, np.round(factors))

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
    least = problem.least_counts(problem.targets.low)
    least = np.maximum(scaled(least), least[:, chosen] > 0)
    short_below = np.ascontiguousarray((least - low)[rare])
    urgency = np.broadcast_to(problem.urgency, problem.held.shape).max(axis=1, initial=1)
    short_costs = urgency * np.int64(scale * (_COVER_COST if problem.covers else _EMPTY_COST))
    costs = np.maximum(np.maximum(-excess, excess - slack), 0).sum(axis=1, dtype=np.int64)
    costs += short_costs * (excess[rare] < short_below).sum(axis=1)
    vectors = Vectors(
        *(amounts, np.append(problem.sizes, 0), excess, slack, short_below, short_costs, costs),
        problem.part_sizes(part_of),
        *problem.size_bounds(problem.held_rows),
        np.arange(len(parts), dtype=np.int32).repeat(parts.sizes),
        *_size_biases(problem, part_of),
        *(seen.unit_keys(), seen.part_keys(problem.assignment(part_of)), seen.seen),
    )
    return vectors, scale


def _size_biases(
    problem: Problem, part_of: Assignment
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A part has no size bias when its rows are from groups as large as those of all rows."""
    sizes, parts = problem.sizes, problem.parts
    unit_biases, part_biases = np.zeros(len(sizes) + 1, np.int64), np.zeros(len(parts), np.int64)
    if not parts.equal and sizes[0] > sizes[-1]:
        magnitudes = np.log2(sizes).round(3)
        pulls = sizes * (magnitudes - np.average(magnitudes, weights=sizes))
        by_chance = np.sqrt(min(parts.proportions) * (pulls**2).sum())
        unit_biases[:-1] = np.round(pulls / by_chance * _BIAS_COST * BIAS_SCALE)
        np.add.at(part_biases, part_of, unit_biases[:-1])
    return unit_biases, part_biases


@helper
def size_error_change(vectors: Vectors, part: int, added: int) -> int:
    """How many more rows would be outside size rounding."""
    rows, least, most = vectors.rows[part], vectors.least_rows[part], vectors.most_rows[part]
    change: int = max(least - rows - added, rows + added - most, 0)
    return change - max(least - rows, rows - most, 0)


@helper
def costs_after(
    vectors: Vectors, source: int, target: int, unit: int, partner: int
) -> tuple[int, int]:
    """What the two parts would cost. Every step is cast, or numba would widen it to 64 bits."""
    i32, zero = int32, int32(0)
    out, back = vectors.amounts[unit], vectors.amounts[partner]
    source_excess, source_slack = vectors.excess[source], vectors.slack[source]
    target_excess, target_slack = vectors.excess[target], vectors.slack[target]
    source_cost = target_cost = zero
    for column in range(len(out)):
        flow = i32(out[column] - back[column])
        left, got = i32(source_excess[column] - flow), i32(target_excess[column] + flow)
        source_cost = i32(source_cost + max(i32(-left), i32(left - source_slack[column]), zero))
        target_cost = i32(target_cost + max(i32(-got), i32(got - target_slack[column]), zero))
    source_empty = target_empty = zero
    source_short, target_short = vectors.short_below[source], vectors.short_below[target]
    first_rare = unsigned(len(out) - len(source_short))
    for rare in range(unsigned(len(source_short))):
        at = first_rare + rare
        flow = i32(out[at] - back[at])
        left, got = i32(source_excess[at] - flow), i32(target_excess[at] + flow)
        source_empty = i32(source_empty + (left < source_short[rare]))
        target_empty = i32(target_empty + (got < target_short[rare]))
    return (
        signed(source_cost + vectors.short_costs[source] * source_empty),
        signed(target_cost + vectors.short_costs[target] * target_empty),
    )


@helper
def trade(vectors: Vectors, source: int, target: int, unit: int, partner: int) -> None:
    for side in range(2):
        part, got, lost = (target, unit, partner) if side else (source, partner, unit)
        excess, more, less = vectors.excess[part], vectors.amounts[got], vectors.amounts[lost]
        for column in range(len(excess)):
            excess[column] += more[column] - less[column]
        vectors.rows[part] += vectors.sizes[got] - vectors.sizes[lost]
        vectors.part_biases[part] += vectors.unit_biases[got] - vectors.unit_biases[lost]
        vectors.part_keys[part] += vectors.unit_keys[got] - vectors.unit_keys[lost]


@helper
def is_seen(vectors: Vectors) -> bool:
    found = False
    if len(vectors.seen):
        signature = 0
        for part in range(len(vectors.part_keys)):
            key = vectors.part_keys[part] & KEY_MASK
            signature += (key * key) >> KEY_SHIFT
        for place in range(len(vectors.seen)):
            found |= vectors.seen[place] == signature
    return found
