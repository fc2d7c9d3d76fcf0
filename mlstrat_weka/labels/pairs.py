"""Pairs of labels that occur together, as labels of their own."""

import numpy as np

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.matrix import Labels

MAX_PAIR_ENTRIES = 60_000_000


def label_pairs(labels: Labels) -> Labels:
    """A label for each pair of distinct labels that some row has. The names are empty."""
    lengths = np.diff(labels.indptr)
    indptr = np.concatenate(([0], np.cumsum(lengths * (lengths - 1) // 2)))
    if indptr[-1] > MAX_PAIR_ENTRIES:
        raise InputError(
            f"the rows hold {indptr[-1]:,} label pairs in all, and the limit is "
            f"{MAX_PAIR_ENTRIES:,}. Balance single labels instead"
        )
    keys = np.empty(indptr[-1], np.int64)
    for length in np.unique(lengths[lengths > 1]):
        rows = np.flatnonzero(lengths == length)
        block = labels.indices[labels.indptr[rows, None] + np.arange(length)].astype(np.int64)
        first, second = np.triu_indices(length, 1)
        places = indptr[rows, None] + np.arange(len(first))
        keys[places] = block[:, first] * labels.n_labels + block[:, second]
    distinct = np.unique(keys)
    return Labels(indptr, np.searchsorted(distinct, keys).astype(np.int32), ("",) * len(distinct))
