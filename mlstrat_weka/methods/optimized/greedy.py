"""The starting split for equal parts: each row goes where its labels are least ahead."""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.methods.kernels import Assignment, Generator, below, kernel, permutation
from mlstrat_weka.methods.optimized.problem import Problem
from mlstrat_weka.methods.optimized.targets import Targets
from mlstrat_weka.parts import Parts


def greedy_start(problem: Problem, targets: Targets, parts: Parts, rng: Generator) -> Assignment:
    labels = problem.labels
    weights = problem.weights / np.sqrt(labels.counts, dtype=np.float32)
    # A part that wishes for a label's extra positive starts a little behind on that label.
    ahead = np.multiply(np.sign(targets.wish).T, weights[:, None] / -4, order="C")

    # Rows with many and rare labels go first, and leave the easy rows to even things out. The
    # upper half of a float32 sorts like the number, and NumPy sorts 16 bits in linear time.
    reach = np.zeros(len(labels.indices) + 1)
    weights.take(labels.indices).cumsum(dtype=np.float64, out=reach[1:])
    difficulty = np.diff(reach.take(labels.indptr)).astype(np.float32)
    keys = ~(difficulty.view(np.uint32) >> 16).astype(np.uint16)
    order = permutation(rng, labels.n_rows)
    order = order.take(keys.take(order).argsort(kind="stable"))

    assignment = np.empty(labels.n_rows, np.int32)
    cost = np.empty(len(parts), np.float32)
    rows = labels.indptr.view(np.uint64), labels.indices.view(np.uint32)
    _fill(*rows, order, weights, ahead, cost, parts.sizes.copy(), rng, assignment)
    return assignment


@kernel
def _fill(
    indptr: NDArray[np.uint64],
    indices: NDArray[np.uint32],
    order: NDArray[np.int32],
    weights: NDArray[np.float32],
    ahead: NDArray[np.float32],
    cost: NDArray[np.float32],
    room: NDArray[np.int64],
    rng: Generator,
    assignment: Assignment,
) -> None:
    n_parts = len(room)
    for row in order:
        for part in range(n_parts):
            cost[part] = 0 if room[part] else np.inf
        for entry in range(indptr[row], indptr[row + 1]):
            for part in range(n_parts):
                cost[part] += ahead[indices[entry], part]
        # Ties go to a random part, and not to the roomiest: rare labels must favour none.
        best, least, n_tied = 0, cost[0], 0
        for part in range(n_parts):
            least = min(least, cost[part])
        for part in range(n_parts):
            n_tied += cost[part] == least
        skip = below(rng, n_tied)
        for part in range(n_parts):
            best = part if (skip == 0) & (cost[part] == least) else best
            skip -= cost[part] == least
        assignment[row] = best
        room[best] -= 1
        for entry in range(indptr[row], indptr[row + 1]):
            ahead[indices[entry], best] += weights[indices[entry]]
