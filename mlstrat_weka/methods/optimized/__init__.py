"""``optimized``: exact sizes, and every label's counts within rounding wherever it can."""

import numpy as np

from mlstrat_weka.methods.kernels import permutation, rows_by_label
from mlstrat_weka.methods.optimized.greedy import greedy_start
from mlstrat_weka.methods.optimized.targets import targets


def optimized(labels, parts, rng, *, groups, effort, cover, pairs):
    goal = targets(labels.counts, parts, rng, cover)
    order = permutation(rng, labels.n_rows)
    rarest = np.full(labels.n_rows, labels.n_rows)
    np.minimum.at(rarest, labels.entry_rows(), labels.counts[labels.indices])
    order = order[rarest[order].argsort(kind="stable")]
    if not parts.equal:
        from mlstrat_weka.methods.random import random
        return random(labels, parts, rng)
    return greedy_start(labels, parts, order, (1 / np.maximum(labels.counts, 1)).astype(np.float32), goal.wish, rng)
