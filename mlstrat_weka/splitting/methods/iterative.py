"""``iterative``: Iterative Stratification (Sechidis, Tsoumakas and Vlahavas 2011).

What a part wants is scaled by ``parts.total``, so that it is a whole number and ties are exact.
A label's wants are counted only when its turn comes, so there is no labels × parts table.
"""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._progress import progress
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.methods.compiling import helper, kernel
from mlstrat_weka.splitting.methods.kernels import (
    SLICE_WORK,
    Assignment,
    Generator,
    below,
    rows_by_label,
    shuffle,
    signed,
)
from mlstrat_weka.splitting.methods.prefetch import prefetch
from mlstrat_weka.splitting.parts import Parts

UNPLACED = -1
_ROWS_AHEAD = 64


def iterative(labels: Labels, parts: Parts, rng: Generator) -> Assignment:
    assignment = np.full(labels.n_rows, UNPLACED, np.int32)
    place_rows(labels, parts, rng, assignment)
    return assignment


def place_rows(
    labels: Labels,
    parts: Parts,
    rng: Generator,
    assignment: Assignment,
    unlabelled_too: bool = True,
) -> None:
    """Place the rows that are ``UNPLACED``. The others lower what their parts want."""
    placed = assignment != UNPLACED
    left, sizes = labels.counts, np.zeros(len(parts), np.int64)
    if placed.any():
        left = labels.take(~placed).counts
        sizes = np.bincount(assignment[placed], minlength=len(parts))
    # Labels stay sorted by their unplaced rows; those with c begin at queue[first_with[c]].
    queue = left.argsort(kind="stable")
    first_with = np.bincount(left + 1, minlength=left.max(initial=0) + 3).cumsum()
    state = (
        labels.indptr.view(np.uint64),
        labels.indices.view(np.uint32),
        *rows_by_label(labels.indptr, labels.indices, labels.counts),
        left.astype(np.uint32),
        queue.astype(np.uint32),
        queue.argsort().astype(np.uint32),
        first_with.astype(np.uint32),
        parts.weights,
        parts.total,
        sizes,
        np.empty((3, len(parts)), np.int64),
        np.empty(labels.n_rows, np.int32),
    )
    with progress("placing", labels.n_rows, "row") as advance:
        while n_placed := _place(*state, unlabelled_too, rng, assignment):
            advance(n_placed)


@kernel
def _place(
    indptr: NDArray[np.uint64],
    indices: NDArray[np.uint32],
    label_starts: NDArray[np.int64],
    label_rows: NDArray[np.int32],
    left: NDArray[np.uint32],
    queue: NDArray[np.uint32],
    place_in_queue: NDArray[np.uint32],
    first_with: NDArray[np.uint32],
    weights: NDArray[np.int64],
    total: int,
    sizes: NDArray[np.int64],
    scratch: NDArray[np.int64],
    batch: NDArray[np.int32],
    unlabelled_too: bool,
    rng: Generator,
    assignment: Assignment,
) -> int:
    """Place the rows of label after label, for one slice of work. Return how many."""
    n_rows, n_parts = len(assignment), len(weights)
    wants_label, wants_rows, tied = scratch[0], scratch[1], scratch[2]
    unplaced, empty_parts = n_rows, 0
    for part in range(n_parts):
        wants_rows[part] = weights[part] * n_rows - total * sizes[part]
        unplaced -= sizes[part]
        empty_parts += sizes[part] == 0

    n_placed = work = 0
    while unplaced and work < SLICE_WORK:
        length = 0
        if first_with[1] < len(queue):
            first = signed(first_with[1])
            n_fewest = first_with[left[queue[first]] + 1] - first
            label = queue[first + below(rng, n_fewest)]
            start, end = label_starts[label], label_starts[label + 1]
            for part in range(n_parts):
                wants_label[part] = weights[part] * (end - start)
            for entry in range(start, end):
                prefetch(assignment, label_rows[entry])
            for entry in range(start, end):
                row = label_rows[entry]
                if assignment[row] == UNPLACED:
                    prefetch(indptr, row)
                    batch[length] = row
                    length += 1
                else:
                    wants_label[assignment[row]] -= total
        elif unlabelled_too:
            wants_label = wants_rows
            for row in range(n_rows):
                if assignment[row] == UNPLACED:
                    batch[length] = row
                    length += 1
        else:
            break
        has_label = first_with[1] < len(queue)
        shuffle(rng, batch, length)
        n_placed, work = n_placed + length, work + length * n_parts

        n_tied = 0
        for turn in range(length):
            if turn % _ROWS_AHEAD == 0:
                for row in batch[turn : min(turn + _ROWS_AHEAD, length)]:
                    prefetch(indices, indptr[row])
                    prefetch(indices, indptr[row + 1])
            # Placing a row lowers one part alone, so the others that tied are still the best.
            if n_tied == 0:
                n_tied = _most_wanting(wants_label, wants_rows, tied)
            pick = below(rng, n_tied)
            part = tied[pick]
            n_tied -= 1
            tied[pick] = tied[n_tied]
            if unplaced == empty_parts:
                # The published method can leave a part empty; the very last rows prevent that.
                part = 0
                while sizes[part]:
                    part += 1
            row = batch[turn]
            assignment[row] = part
            unplaced -= 1
            empty_parts -= sizes[part] == 0
            sizes[part] += 1
            wants_rows[part] -= total
            if has_label:
                wants_label[part] -= total
            for entry in range(indptr[row], indptr[row + 1]):
                other = indices[entry]
                front, place = first_with[left[other]], place_in_queue[other]
                displaced = queue[front]
                queue[place], place_in_queue[displaced] = displaced, place
                queue[front], place_in_queue[other] = other, front
                first_with[left[other]] += 1
                left[other] -= 1
    return n_placed


@helper
def _most_wanting(
    wants_label: NDArray[np.int64], wants_rows: NDArray[np.int64], tied: NDArray[np.int64]
) -> int:
    """List in ``tied`` the parts that want the label most, and then rows most. Count them."""
    most, most_rows, n_tied = wants_label[0], wants_rows[0], 0
    for part in range(len(tied)):
        want, rows = wants_label[part], wants_rows[part]
        better = (want > most) | ((want == most) & (rows > most_rows))
        most = want if better else most
        most_rows = rows if better else most_rows
        n_tied = 0 if better else n_tied
        tied[n_tied] = part
        n_tied += (want == most) & (rows == most_rows)
    return n_tied
