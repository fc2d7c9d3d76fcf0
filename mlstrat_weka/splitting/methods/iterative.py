"""``iterative``: Iterative Stratification (Sechidis, Tsoumakas and Vlahavas 2011).

What a part wants is scaled by ``parts.total``, so that it is a whole number and ties are exact.
A label's wants are counted only when its turn comes, so there is no labels × parts table.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._progress import progress
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.methods.compiling import helper, kernel, prefetch, signed
from mlstrat_weka.splitting.methods.kernels import (
    Assignment,
    Generator,
    below,
    rows_by_label,
    shuffle,
)
from mlstrat_weka.splitting.parts import Parts

UNPLACED = -1
_ROWS_AHEAD = 64


class _Rows(NamedTuple):
    """The labels of each row, the rows of each label, and room for the rows to place next."""

    indptr: NDArray[np.uint64]
    indices: NDArray[np.uint32]
    label_starts: NDArray[np.int64]
    label_rows: NDArray[np.int32]
    batch: NDArray[np.int32]


class _Queue(NamedTuple):
    """``labels`` is sorted by unplaced rows, and those with c left begin at ``first_with[c]``."""

    left: NDArray[np.uint32]
    labels: NDArray[np.uint32]
    places: NDArray[np.uint32]
    first_with: NDArray[np.uint32]


class _Wants(NamedTuple):
    """The parts, what each wants of the present label and of rows, and room for those that tie."""

    weights: NDArray[np.int64]
    total: int
    sizes: NDArray[np.int64]
    of_label: NDArray[np.int64]
    of_rows: NDArray[np.int64]
    tied: NDArray[np.int64]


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
    left = labels.counts
    sizes = np.zeros(len(parts), np.int64)
    if placed.any():
        left = labels.take(~placed).counts
        sizes = np.bincount(assignment[placed], minlength=len(parts))
    order = left.argsort(kind="stable")
    first_with = np.bincount(left + 1, minlength=left.max(initial=0) + 3).cumsum()
    queue = _Queue(
        left=left.astype(np.uint32),
        labels=order.astype(np.uint32),
        places=order.argsort().astype(np.uint32),
        first_with=first_with.astype(np.uint32),
    )
    label_starts, label_rows = rows_by_label(labels.indptr, labels.indices, labels.counts)
    rows = _Rows(
        labels.indptr.view(np.uint64),
        labels.indices.view(np.uint32),
        label_starts,
        label_rows,
        batch=np.empty(labels.n_rows, np.int32),
    )
    of_label, of_rows, tied = np.empty((3, len(parts)), np.int64)
    wants = _Wants(parts.weights, parts.total, sizes, of_label, of_rows, tied)
    with progress("placing", labels.n_rows, "row") as advance:
        while True:
            most_work = _place.slice_work
            n_placed = _place(rows, queue, wants, unlabelled_too, most_work, rng, assignment)
            if not n_placed:
                break
            advance(n_placed)


@kernel
def _place(
    rows: _Rows,
    queue: _Queue,
    wants: _Wants,
    unlabelled_too: bool,
    most_work: int,
    rng: Generator,
    assignment: Assignment,
) -> int:
    """Place the rows of label after label, for one slice of work. Return how many."""
    indptr, indices, _, _, batch = rows
    weights, total, sizes, of_label, of_rows, tied = wants
    n_rows, n_parts = len(assignment), len(weights)
    unplaced = n_rows
    empty_parts = 0
    for part in range(n_parts):
        of_rows[part] = weights[part] * n_rows - total * sizes[part]
        unplaced -= sizes[part]
        empty_parts += sizes[part] == 0

    n_placed = work = 0
    while unplaced and work < most_work:
        length = 0
        has_label = queue.first_with[1] < len(queue.labels)
        if has_label:
            length = _batch_of(_rarest(queue, rng), rows, wants, assignment)
        elif unlabelled_too:
            of_label = of_rows
            for row in range(n_rows):
                if assignment[row] == UNPLACED:
                    batch[length] = row
                    length += 1
        else:
            break
        shuffle(rng, batch, length)
        n_placed += length
        work += length * n_parts

        n_tied = 0
        for turn in range(length):
            if turn % _ROWS_AHEAD == 0:
                for row in batch[turn : min(turn + _ROWS_AHEAD, length)]:
                    prefetch(indices, indptr[row])
                    prefetch(indices, indptr[row + 1])
            # Placing a row lowers one part alone, so the others that tied are still the best.
            if n_tied == 0:
                n_tied = _most_wanting(of_label, of_rows, tied)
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
            of_rows[part] -= total
            if has_label:
                of_label[part] -= total
            for entry in range(indptr[row], indptr[row + 1]):
                _count_down(queue, indices[entry])
    return n_placed


@helper
def _rarest(queue: _Queue, rng: Generator) -> int:
    """A random one of the labels with the fewest unplaced rows, but at least one."""
    first = signed(queue.first_with[1])
    n_fewest = queue.first_with[queue.left[queue.labels[first]] + 1] - first
    return signed(queue.labels[first + below(rng, n_fewest)])


@helper
def _batch_of(label: int, rows: _Rows, wants: _Wants, assignment: Assignment) -> int:
    """List and count the label's unplaced rows, and note what each part still wants of it."""
    start, end = rows.label_starts[label], rows.label_starts[label + 1]
    length = 0
    for part in range(len(wants.weights)):
        wants.of_label[part] = wants.weights[part] * (end - start)
    for entry in range(start, end):
        prefetch(assignment, rows.label_rows[entry])
    for entry in range(start, end):
        row = rows.label_rows[entry]
        if assignment[row] == UNPLACED:
            prefetch(rows.indptr, row)
            rows.batch[length] = row
            length += 1
        else:
            wants.of_label[assignment[row]] -= wants.total
    return length


@helper
def _count_down(queue: _Queue, label: int) -> None:
    """The label has one unplaced row less, so it moves to just before those with as many."""
    left, labels, places, first_with = queue
    front, place = first_with[left[label]], places[label]
    displaced = labels[front]
    labels[place], places[displaced] = displaced, place
    labels[front], places[label] = label, front
    first_with[left[label]] += 1
    left[label] -= 1


@helper
def _most_wanting(
    wants_label: NDArray[np.int64], wants_rows: NDArray[np.int64], tied: NDArray[np.int64]
) -> int:
    """List in ``tied`` the parts that want the label most, and then rows most. Count them."""
    most, most_rows = wants_label[0], wants_rows[0]
    n_tied = 0
    for part in range(len(tied)):
        want, rows = wants_label[part], wants_rows[part]
        # No processor could predict these choices, so they are written to compile without jumps.
        better = (want > most) | ((want == most) & (rows > most_rows))
        most = want if better else most
        most_rows = rows if better else most_rows
        n_tied = 0 if better else n_tied
        tied[n_tied] = part
        n_tied += (want == most) & (rows == most_rows)
    return n_tied
