"""The first split, which has the right sizes wherever dealing can give them.

Groups are dealt first, from the largest down, each to a part drawn by its room among those that
it fits. Single rows then fill the rest at random. Large data in equal parts is filled greedily
instead; with unequal parts, that would keep some rows out of the small ones on every seed.
"""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.compiling import kernel, prefetch, signed, unsigned
from mlstrat_weka.splitting.methods.kernels import (
    Assignment,
    Generator,
    below,
    permutation,
    shuffle,
    slices,
)
from mlstrat_weka.splitting.methods.optimized.problem import Problem

_LEAST_FOR_GREEDY_FILL = 1_000_000
"""Entries × parts. Below it the swaps are as quick, and there is a kernel less to compile."""
_ROWS_AHEAD = 6
_DRAWS = 2**16
_GOLDEN_STRIDE = 40503
"""Steps of this size around ``_DRAWS`` places spread out as evenly as any can."""


def start(problem: Problem, rng: Generator) -> Assignment:
    parts = problem.parts
    part_of = np.full(len(problem.sizes), -1, np.int32)
    n_groups = 0
    room = parts.sizes.copy()
    if problem.layout is not None:
        n_groups = int(np.count_nonzero(problem.sizes > 1))
        _deal_groups(problem, part_of, n_groups, rng)
        if n_groups == len(part_of):
            return part_of
        room = _room(problem, problem.part_sizes(part_of[:n_groups]))
    is_large = len(problem.units.indices) * len(parts) > _LEAST_FOR_GREEDY_FILL
    # Swaps mend few pairs, so those depend on a good start.
    has_pairs = problem.units.n_labels > problem.columns.first_pair
    if parts.equal and (is_large or has_pairs):
        _fill_greedily(problem, part_of, n_groups, room, rng)
    else:
        part_of[n_groups:] = np.arange(len(parts)).repeat(room)
        shuffle(rng, part_of[n_groups:], len(part_of) - n_groups)
    return part_of


def _room(problem: Problem, held: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many more rows each part takes."""
    sizes, most = problem.size_bounds(held)
    wanted = problem.parts.sizes
    while sizes.sum() > wanted.sum():
        sizes[(sizes - held.clip(min=1)).argmax()] -= 1
    left = wanted.sum() - sizes.sum()
    takers = np.flatnonzero(most > sizes)
    neediest_first = takers[(sizes - wanted)[takers].argsort(kind="stable")]
    sizes[neediest_first[:left]] += 1
    return sizes - held


def _deal_groups(problem: Problem, part_of: Assignment, n_groups: int, rng: Generator) -> None:
    if not n_groups:
        return
    # Evenly spread draws give each part its share of the large groups, and not only on average.
    draws = (permutation(rng, _DRAWS)[0] + np.arange(n_groups) * float(_GOLDEN_STRIDE)) % _DRAWS
    draws = (draws + 0.5) / _DRAWS
    room = _room(problem, problem.held_rows)
    is_empty = problem.held_rows == 0
    for first, end in slices(_deal, n_groups, 2 * len(room), "dealing"):
        _deal(problem.sizes, draws, first, end, room, is_empty, part_of)


@kernel
def _deal(
    sizes: NDArray[np.int64],
    draws: NDArray[np.float64],
    first: int,
    end: int,
    room: NDArray[np.int64],
    is_empty: NDArray[np.bool_],
    part_of: Assignment,
) -> None:
    for unit in range(first, end):
        chosen = fitting_room = n_empty = 0
        for part in range(len(room)):
            if room[part] >= sizes[unit]:
                fitting_room += room[part]
            n_empty += is_empty[part]
            if room[part] > room[chosen]:
                chosen = part
        drawn = draws[unit] * fitting_room
        for part in range(len(room)):
            if n_empty == len(sizes) - unit:
                # The last units are needed to leave no part empty.
                is_better = not is_empty[chosen] or room[part] > room[chosen]
                if is_empty[part] and is_better:
                    chosen = part
            elif room[part] >= sizes[unit] and drawn >= 0:
                chosen = part
                drawn -= room[part]
        part_of[unit] = chosen
        is_empty[chosen] = False
        room[chosen] -= sizes[unit]


def _fill_greedily(
    problem: Problem, part_of: Assignment, n_dealt: int, room: NDArray[np.int64], rng: Generator
) -> None:
    """Each single row goes where its labels are least ahead."""
    units, columns = problem.units, problem.columns
    totals = columns.totals.clip(min=1).astype(np.float32)
    weights = (columns.weights / np.sqrt(totals)).astype(np.float32)
    # A part that prefers a label's extra positive starts a little behind on that label.
    ahead = np.multiply(np.sign(problem.targets.preference).T, weights[:, None] / -4, order="C")
    if problem.layout is not None:
        mean_amounts = columns.totals / units.counts.clip(min=1) if columns.are_counts else 1
        ahead += (problem.counts(part_of) * (weights / np.maximum(mean_amounts, 1))).T

    # Rows with many and rare labels go first, and leave the easy rows to even things out. The
    # upper half of a float32 sorts like the number, and NumPy sorts 16 bits in linear time.
    indptr, indices = units.indptr.view(np.uint64), units.indices.view(np.uint32)
    difficulty = np.empty(units.n_rows, np.float32)
    _sum_weights(indptr, indices, weights, difficulty)
    keys = ~(difficulty.view(np.uint32) >> 16).astype(np.uint16)
    order = permutation(rng, units.n_rows - n_dealt) + np.int32(n_dealt)
    order = order.take(keys.take(order).argsort(kind="stable"))

    cost, full = np.zeros((2, len(room)), np.float32)
    full[room == 0] = np.inf
    tied = np.zeros(len(room), np.uint32)
    row_work = len(room) * (1 + len(units.indices) // units.n_rows)
    ahead = ahead.ravel()
    for first, end in slices(_fill, len(order), row_work, "dealing"):
        rows = order[first:end]
        _fill(indptr, indices, rows, weights, ahead, cost, full, tied, room, rng, part_of)


@kernel
def _sum_weights(
    indptr: NDArray[np.uint64],
    indices: NDArray[np.uint32],
    weights: NDArray[np.float32],
    sums: NDArray[np.float32],
) -> None:
    for row in range(len(sums)):
        total = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            total += weights[indices[entry]]
        sums[row] = total


@kernel
def _fill(
    indptr: NDArray[np.uint64],
    indices: NDArray[np.uint32],
    order: NDArray[np.int32],
    weights: NDArray[np.float32],
    ahead: NDArray[np.float32],
    cost: NDArray[np.float32],
    full: NDArray[np.float32],
    tied: NDArray[np.uint32],
    room: NDArray[np.int64],
    rng: Generator,
    assignment: Assignment,
) -> None:
    n_parts = unsigned(len(room))
    for turn in range(len(order)):
        # Each look-up is asked for a few rows before the one that needs its result.
        if turn + 3 * _ROWS_AHEAD < len(order):
            soon, later = order[turn + _ROWS_AHEAD], order[turn + 2 * _ROWS_AHEAD]
            prefetch(indptr, order[turn + 3 * _ROWS_AHEAD])
            prefetch(indices, indptr[later])
            prefetch(indices, indptr[later + 1])
            prefetch(assignment, later)
            for entry in range(indptr[soon], indptr[soon + 1]):
                prefetch(weights, indices[entry])
                prefetch(ahead, indices[entry] * n_parts)
                prefetch(ahead, (indices[entry] + 1) * len(room) - 1)
        row = order[turn]
        start, end = indptr[row], indptr[row + 1]
        for part in range(n_parts):
            cost[part] = full[part]
        for entry in range(start, end):
            first = indices[entry] * n_parts
            for part in range(n_parts):
                cost[part] += ahead[first + part]
        # Ties go to a random part, and not to the roomiest: rare labels must favour none.
        least = cost[0]
        n_tied = unsigned(0)
        for part in range(n_parts):
            if cost[part] < least:
                n_tied = unsigned(0)
            least = min(least, cost[part])
            tied[n_tied] = part
            n_tied += unsigned(cost[part] == least)
        best = tied[below(rng, signed(n_tied))]
        assignment[row] = best
        room[best] -= 1
        if room[best] == 0:
            full[best] = np.inf
        for entry in range(start, end):
            ahead[indices[entry] * n_parts + best] += weights[indices[entry]]
