"""``hybrid``: Label Powerset for each labelset's whole shares, then Iterative for the rest."""

import numpy as np

from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.methods.iterative import UNPLACED, place_rows
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator
from mlstrat_weka.splitting.methods.labelset import ranks_in_runs, shuffled_classes
from mlstrat_weka.splitting.parts import Parts


def hybrid(labels: Labels, parts: Parts, rng: Generator) -> Assignment:
    rows, class_sizes = shuffled_classes(labels, rng)
    # Smaller classes give nothing to any part, and would make the table classes × parts.
    large = class_sizes * parts.weights.max() >= parts.total
    free = (class_sizes.cumsum() - class_sizes)[large]
    class_sizes = class_sizes[large]
    assignment = np.full(labels.n_rows, UNPLACED, np.int32)
    for part, weight in enumerate(parts.weights):
        shares = class_sizes * weight // parts.total
        assignment[rows[free.repeat(shares) + ranks_in_runs(shares)]] = part
        free += shares
    place_rows(labels, parts, rng, assignment)
    return assignment
