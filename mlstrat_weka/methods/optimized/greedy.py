"""The starting split for equal parts: each row goes where its labels are least ahead."""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.methods.kernels import (
    READ_AHEAD,
    Assignment,
    Generator,
    below,
    kernel,
    permutation,
    read_ahead,
    signed,
)
from mlstrat_weka.methods.optimized.problem import Problem
from mlstrat_weka.parts import Parts


def greedy_start(problem: Problem, parts: Parts, rng: Generator) -> Assignment:
    labels = problem.labels
    weights = (problem.weights / np.sqrt(labels.counts.astype(np.float32))).astype(np.float32)
    # A part that wishes for a label's extra positive starts a little behind on that label.
    ahead = np.multiply(np.sign(problem.targets.wish).T, weights[:, None] / -4, order="C")

    # Rows with many and rare labels go first, and leave the easy rows to even things out. The
    # upper half of a float32 sorts like the number, and NumPy sorts 16 bits in linear time.
    reach = np.zeros(len(labels.indices) + 1)
    weights.take(labels.indices).cumsum(dtype=np.float64, out=reach[1:])
    difficulty = np.diff(reach.take(labels.indptr)).astype(np.float32)
    keys = ~(difficulty.view(np.uint32) >> 16).astype(np.uint16)
    order = permutation(rng, labels.n_rows)
    order = order.take(keys.take(order).argsort(kind="stable"))

    assignment = np.empty(labels.n_rows, np.int32)
    cost, full = np.zeros((2, len(parts)), np.float32)
    tied = np.zeros(len(parts) + 1, np.uint32)
    rows = labels.indptr.view(np.uint64), labels.indices.view(np.uint32)
    _fill(*rows, order, weights, ahead, cost, full, tied, parts.sizes.copy(), rng, assignment)
    return assignment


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
    for first in range(0, len(order), READ_AHEAD):
        block = order[first : first + READ_AHEAD]
        tied[-1] += read_ahead(indptr, indices, block)
        for row in block:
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
