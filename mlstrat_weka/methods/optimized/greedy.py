"""The starting split for equal parts: each row goes where its labels are least ahead."""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.methods.kernels import (
    Assignment,
    Generator,
    below,
    kernel,
    permutation,
    signed,
)
from mlstrat_weka.methods.optimized.problem import Problem
from mlstrat_weka.methods.prefetch import prefetch
from mlstrat_weka.parts import Parts

_ROWS_AHEAD = 6


def greedy_start(problem: Problem, parts: Parts, rng: Generator) -> Assignment:
    labels = problem.labels
    weights = (problem.weights / np.sqrt(labels.counts.astype(np.float32))).astype(np.float32)
    # A part that wishes for a label's extra positive starts a little behind on that label.
    ahead = np.multiply(np.sign(problem.targets.wish).T, weights[:, None] / -4, order="C")

    # Rows with many and rare labels go first, and leave the easy rows to even things out. The
    # upper half of a float32 sorts like the number, and NumPy sorts 16 bits in linear time.
    rows = labels.indptr.view(np.uint64), labels.indices.view(np.uint32)
    difficulty = np.empty(labels.n_rows, np.float32)
    _sum_weights(*rows, weights, difficulty)
    keys = ~(difficulty.view(np.uint32) >> 16).astype(np.uint16)
    order = permutation(rng, labels.n_rows)
    order = order.take(keys.take(order).argsort(kind="stable"))

    assignment = np.empty(labels.n_rows, np.int32)
    cost, full = np.zeros((2, len(parts)), np.float32)
    tied = np.zeros(len(parts), np.uint32)
    _fill(*rows, order, weights, ahead, cost, full, tied, parts.sizes.copy(), rng, assignment)
    return assignment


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
    n_parts = np.uint64(len(room))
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
            label = indices[entry]
            for part in range(n_parts):
                cost[part] += ahead[label, part]
        # Ties go to a random part, and not to the roomiest: rare labels must favour none.
        least, n_tied = cost[0], np.uint64(0)
        for part in range(n_parts):
            n_tied = np.uint64(0) if cost[part] < least else n_tied
            least = min(least, cost[part])
            tied[n_tied] = part
            n_tied += np.uint64(cost[part] == least)
        best = tied[below(rng, signed(n_tied))]
        assignment[row] = best
        room[best] -= 1
        if room[best] == 0:
            full[best] = np.inf
        for entry in range(start, end):
            ahead[indices[entry], best] += weights[indices[entry]]
