"""``labelset``: Label Powerset, in which each distinct labelset is a class."""

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, permutation
from mlstrat_weka.splitting.parts import Parts


def labelset(labels: Labels, parts: Parts, rng: Generator) -> Assignment:
    rows, _ = shuffled_classes(labels, rng)
    # One sequence of turns deals to all classes, which carries each remainder to the next class.
    owners = np.arange(len(parts), dtype=np.int32).repeat(parts.sizes)
    turns = (ranks_in_runs(parts.sizes) + 0.5) / parts.weights[owners]
    sequence = owners[turns.argsort(kind="stable")]
    if not parts.equal:
        # Otherwise the first and the last row would always go to the largest part.
        sequence = np.roll(sequence, permutation(rng, labels.n_rows)[0])
    assignment = np.empty(labels.n_rows, np.int32)
    assignment[rows] = sequence
    return assignment


def shuffled_classes(labels: Labels, rng: Generator) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The rows class by class, in random order within and between classes, and the class sizes."""
    ids = labels.labelset_ids()
    classes = permutation(rng, int(ids.max()) + 1)[ids]
    rows = permutation(rng, labels.n_rows)
    return rows[classes[rows].argsort(kind="stable")], np.bincount(classes)


def ranks_in_runs(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """0, 1, 2, 0, 1 for the lengths 3, 2."""
    starts = lengths.cumsum() - lengths
    ranks: NDArray[np.int64] = np.arange(lengths.sum()) - starts.repeat(lengths)
    return ranks
