"""Splits whole groups: a greedy start, then annealing over moves and swaps.

A group holds each of its labels some number of times. Its size is one more label, the last, which
weighs more and more as the search cools.
"""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.methods.kernels import Assignment, Generator, below, helper, kernel, permutation
from mlstrat_weka.methods.optimized.problem import Problem
from mlstrat_weka.methods.optimized.targets import Targets
from mlstrat_weka.parts import Parts

Contents = tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.int32]]
"""Group ``g`` holds ``labels[i]`` ``times[i]`` times, for ``i`` from ``starts[g]`` to the next."""
_COUNT, _LOW, _HIGH = 0, 1, 2

_WORK_PER_ENTRY, _LEAST_WORK, _MOST_WORK = 20_000, 20_000_000, 150_000_000
P = np.array([0.03, 0.1, 0.1, 2.0, 0.05, 0.0, 0, 0])


def split_groups(
    problem: Problem,
    targets: Targets,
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
    cells[:, :-1, _LOW], cells[:, :-1, _HIGH] = targets.low, targets.high
    cells[:, -1, _LOW], cells[:, -1, _HIGH] = parts.rounding(labels.n_rows)
    # Counts are much coarser than without groups, so rare labels get only a small advantage.
    weights = np.append(np.where(np.arange(width - 1) < problem.n_singles, 1, 0.1), 0.0)
    weights[:-1] *= 1 + P[5] * problem.weights
    row_weight = max(1.0, float((weights[:-1] * labels.counts).sum()) / labels.n_rows)
    bare_costs = np.zeros(width)
    bare_costs[: problem.n_singles] = 1000 if cover else 0.5

    part_of = np.empty(len(sizes), np.int32)
    work = effort * max(min(_WORK_PER_ENTRY * len(keys), _MOST_WORK), 100 * len(keys))
    _anneal(
        contents,
        cells,
        weights,
        bare_costs,
        row_weight,
        np.zeros(width, np.int32),
        work,
        rng,
        part_of, P
    )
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
    part_of: Assignment, P
) -> None:
    starts, labels, times = contents
    n_groups, n_parts, size = len(part_of), len(cells), len(weights) - 1
    _fill(contents, cells, rng, part_of)

    work = checked_at = 0
    # The size of a typical change sets the scale of the temperature.
    heat = P[0] * np.sqrt(row_weight * cells[:, size, _COUNT].sum() / n_groups)
    while work < budget:
        if work >= checked_at:
            if _is_exact(cells):
                return
            checked_at = work + 4 * cells.size
        left = 1 - work / budget
        temperature = P[1] * min(1.0, 20 * left) + heat * left * left
        weights[size] = row_weight * (P[2] + P[3] * (1 - left) ** 4)

        group = below(rng, n_groups)
        source, partner = part_of[group], -1
        way = below(rng, 8)
        if way == 0:
            target = below(rng, n_parts)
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
        change = 0.0
        for turn in range(1 + (partner >= 0)):
            one = partner if turn else group
            work += starts[one + 1] - starts[one]
            for entry in range(starts[one], starts[one + 1]):
                label = labels[entry]
                amount, flow[label] = flow[label], 0
                change += weights[label] * (
                    _change(cells, source, label, -amount, bare_costs[label], P[4])
                    + _change(cells, target, label, amount, bare_costs[label], P[4])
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
def _change(cells: NDArray[np.int32], part: int, label: int, amount: int, bare_cost: float, g) -> float:
    """The change in a cell's cost, which grows a little faster than its distance outside."""
    count, low, high = cells[part, label, _COUNT], cells[part, label, _LOW], cells[part, label, _HIGH]
    before = max(low - count, count - high, 0)
    after = max(low - count - amount, count + amount - high, 0)
    bare = (low > 0) * (np.int64(count + amount == 0) - np.int64(count == 0))
    change: float = (after - before) * (1 + g * (after + before)) + bare * bare_cost
    return change


@helper
def _is_exact(cells: NDArray[np.int32]) -> bool:
    for part in range(cells.shape[0]):
        for label in range(cells.shape[1]):
            if not cells[part, label, _LOW] <= cells[part, label, _COUNT] <= cells[part, label, _HIGH]:
                return False
    return True
