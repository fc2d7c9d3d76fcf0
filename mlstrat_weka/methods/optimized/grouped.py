"""Splits whole groups: a greedy start, then annealing over moves and swaps.

A group holds each of its labels some number of times. Its size is one more label, the last, which
weighs more and more as the search cools. The last few rows of a size weigh most: where small groups
can make sizes exact they do, and where none can, labels are not given up for a row or two.
"""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.methods.kernels import Assignment, Generator, below, helper, kernel, permutation
from mlstrat_weka.methods.optimized.problem import COVER_COST, PAIR_WEIGHT, Problem
from mlstrat_weka.parts import Parts

Contents = tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.int32]]
"""Group ``g`` holds ``labels[i]`` ``times[i]`` times, for ``i`` from ``starts[g]`` to the next."""
_COUNT, _LOW, _HIGH = 0, 1, 2

_WORK_PER_ENTRY, _LEAST_WORK_PER_ENTRY, _USUAL_MOST_WORK = 50_000, 100, 120_000_000
_LAST_ROWS, _LAST_ROWS_WEIGHT = 3, 8


def split_groups(
    problem: Problem,
    parts: Parts,
    groups: NDArray[np.int64],
    rng: Generator,
    effort: float,
    cover: bool,
) -> Assignment:
    labels = problem.labels
    # Number the groups from the largest down, at random among equals: neighbours swap well.
    sizes = np.bincount(groups)
    order = permutation(rng, len(sizes))
    groups = order[(-sizes[order]).argsort(kind="stable")].argsort()[groups]

    width = labels.n_labels + 1
    keys = groups[labels.entry_rows()] * width + labels.indices
    keys, times = np.unique(np.append(keys, groups * width + width - 1), return_counts=True)
    starts = np.searchsorted(keys, np.arange(len(sizes) + 1) * width)
    contents = starts, (keys % width).astype(np.uint32), times.astype(np.int32)

    cells = np.zeros((len(parts), width, 3), np.int32)
    cells[:, :-1, _LOW], cells[:, :-1, _HIGH] = problem.targets.low, problem.targets.high
    cells[:, -1, _LOW], cells[:, -1, _HIGH] = parts.rounding(labels.n_rows)
    # A group holds too many of a rare label to place it well, so weighing by rarity only hurts.
    is_single = np.arange(width) < problem.n_singles
    weights = np.where(is_single, 1.0, PAIR_WEIGHT)
    bare_costs = np.where(is_single, float(COVER_COST) if cover else 0.5, 0.0)
    n_single_entries = int(labels.counts[: problem.n_singles].sum())
    weighted_entries = n_single_entries + PAIR_WEIGHT * (len(labels.indices) - n_single_entries)
    row_weight = max(1.0, weighted_entries / labels.n_rows)

    part_of = np.empty(len(sizes), np.int32)
    work = max(
        min(_WORK_PER_ENTRY * len(keys), _USUAL_MOST_WORK), _LEAST_WORK_PER_ENTRY * len(keys)
    )
    flow = np.zeros(width, np.int32)
    _anneal(contents, cells, weights, bare_costs, row_weight, flow, effort * work, rng, part_of)
    return part_of[groups]


@kernel
def _anneal(
    contents: Contents,
    cells: NDArray[np.int32],
    weights: NDArray[np.float64],
    bare_costs: NDArray[np.float64],
    row_weight: float,
    flow: NDArray[np.int32],
    budget: float,
    rng: Generator,
    part_of: Assignment,
) -> None:
    starts, labels, times = contents
    n_groups, size = len(part_of), len(weights) - 1
    n_rows = cells[:, size, _HIGH].sum()
    _fill(contents, cells, rng, part_of)

    work = checked_at = 0
    # The size of a typical change sets the scale of the temperature.
    heat = 0.4 * np.sqrt(row_weight * cells[:, size, _COUNT].sum() / n_groups)
    while work < budget:
        if work >= checked_at:
            if _is_exact(cells):
                return
            checked_at = work + 4 * cells.size
        left = 1 - work / budget
        temperature = 0.3 * min(1.0, 20 * left) + heat * left
        strictness = row_weight * (1 - left) ** 4
        weights[size] = row_weight / 20 + strictness

        group = below(rng, n_groups)
        source, partner = part_of[group], -1
        way = below(rng, 8)
        if way == 0:
            # Proposing each part equally often would fill the small parts with small groups.
            target, row = 0, below(rng, n_rows)
            while row >= cells[target, size, _HIGH]:
                row -= cells[target, size, _HIGH]
                target += 1
        else:
            near = min(n_groups, 8 + n_groups // 16) if way > 2 else n_groups
            partner = min(max(group - near // 2, 0), n_groups - near) + below(rng, near)
            target = part_of[partner]
        work += 10
        moves_all = partner < 0 and cells[source, size, _COUNT] == times[starts[group + 1] - 1]
        if target == source or moves_all:
            continue

        # flow is what goes from source to target, net of what the partner brings back.
        for turn in range(1 + (partner >= 0)):
            one = partner if turn else group
            for entry in range(starts[one], starts[one + 1]):
                flow[labels[entry]] += -times[entry] if turn else times[entry]
        last_rows = 0
        for side in range(2):
            part, amount = (target, flow[size]) if side else (source, -flow[size])
            last_rows += min(_outside(cells, part, size, amount), _LAST_ROWS)
            last_rows -= min(_outside(cells, part, size, 0), _LAST_ROWS)
        change = _LAST_ROWS_WEIGHT * strictness * last_rows
        for turn in range(1 + (partner >= 0)):
            one = partner if turn else group
            work += starts[one + 1] - starts[one]
            for entry in range(starts[one], starts[one + 1]):
                label = labels[entry]
                amount, flow[label] = flow[label], 0
                change += weights[label] * (
                    _change(cells, source, label, -amount, bare_costs[label])
                    + _change(cells, target, label, amount, bare_costs[label])
                )
        luck = below(rng, 1024) / 1024
        if change <= 4 * temperature * luck * luck * luck:
            for turn in range(1 + (partner >= 0)):
                one = partner if turn else group
                for entry in range(starts[one], starts[one + 1]):
                    amount = -times[entry] if turn else times[entry]
                    cells[source, labels[entry], _COUNT] -= amount
                    cells[target, labels[entry], _COUNT] += amount
                part_of[one] = source if turn else target


@helper
def _fill(
    contents: Contents, cells: NDArray[np.int32], rng: Generator, part_of: Assignment
) -> None:
    """Give each group, largest first, to a random part, weighted by the room that it has."""
    starts, labels, times = contents
    n_parts, size = len(cells), cells.shape[1] - 1
    empty_parts = n_parts
    for group in range(len(part_of)):
        chosen, reach = 0, 0
        for part in range(n_parts):
            count = cells[part, size, _COUNT]
            room = max(cells[part, size, _HIGH] - count, 0)
            if len(part_of) - group == empty_parts:
                room = count == 0
            reach += room
            if room and below(rng, reach) < room:
                chosen = part
        empty_parts -= cells[chosen, size, _COUNT] == 0
        part_of[group] = chosen
        for entry in range(starts[group], starts[group + 1]):
            cells[chosen, labels[entry], _COUNT] += times[entry]


@helper
def _outside(cells: NDArray[np.int32], part: int, label: int, amount: int) -> int:
    """How far outside rounding the cell would be with ``amount`` added."""
    count: int = cells[part, label, _COUNT] + amount
    return max(cells[part, label, _LOW] - count, count - cells[part, label, _HIGH], 0)


@helper
def _change(
    cells: NDArray[np.int32], part: int, label: int, amount: int, bare_cost: float
) -> float:
    """The change in a cell's cost, which grows a little faster than its distance outside."""
    before, after = _outside(cells, part, label, 0), _outside(cells, part, label, amount)
    count = cells[part, label, _COUNT]
    bared = (cells[part, label, _LOW] > 0) * (int(count + amount == 0) - int(count == 0))
    change: float = (after - before) * (1 + (after + before) * 0.02) + bared * bare_cost
    return change


@helper
def _is_exact(cells: NDArray[np.int32]) -> bool:
    for part in range(cells.shape[0]):
        for label in range(cells.shape[1]):
            if _outside(cells, part, label, 0):
                return False
    return True
