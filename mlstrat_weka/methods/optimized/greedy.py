"""The starting split for equal parts: each row goes where its labels are least ahead."""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels
from mlstrat_weka.methods.kernels import Assignment, Generator, below, kernel
from mlstrat_weka.parts import Parts

import os
P = np.array([0.0]*16)


def greedy_start(
    labels: Labels, parts: Parts, order: NDArray[np.int32], weights: NDArray[np.float32], wish, rng: Generator
) -> Assignment:
    assignment = np.empty(labels.n_rows, np.int32)
    ahead = np.ascontiguousarray(wish.T * (weights * np.float32(-0.25))[:, None])
    _fill(
        labels.indptr,
        labels.indices.view(np.uint32),
        order,
        weights,
        ahead,
        np.empty(len(parts), np.float32),
        parts.sizes.copy(),
        rng,
        assignment,
    )
    return assignment


@kernel
def _fill(indptr, indices, order, weights, ahead, cost, room, rng, assignment):
    n_parts = len(room)
    for row in order:
        for part in range(n_parts):
            cost[part] = 0 if room[part] else np.inf
        for entry in range(indptr[row], indptr[row + 1]):
            label = indices[entry]
            for part in range(n_parts):
                cost[part] += ahead[label, part]
        first = below(rng, n_parts)
        best = first
        least = cost[first]
        most_room = room[first]
        for turn in range(1, n_parts):
            part = first + turn
            part -= n_parts if part >= n_parts else 0
            better = (cost[part] < least) | ((cost[part] == least) & (room[part] > most_room))
            best = part if better else best
            least = cost[part] if better else least
            most_room = room[part] if better else most_room
        assignment[row] = best
        room[best] -= 1
        for entry in range(indptr[row], indptr[row + 1]):
            ahead[indices[entry], best] += weights[indices[entry]]
