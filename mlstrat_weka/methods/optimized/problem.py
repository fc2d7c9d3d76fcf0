"""What the searches balance: the labels, and after them the label pairs, with their weights."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.pairs import label_pairs

MAX_CELLS = 20_000_000
_PAIR_WEIGHT = 0.1


class Problem(NamedTuple):
    labels: Labels
    """Every label that has a positive, followed by the pairs."""
    n_singles: int
    weights: NDArray[np.float32]
    """What one misplaced positive costs. Rare labels weigh more."""


def problem(labels: Labels, n_parts: int, pairs: bool) -> Problem:
    singles = _without_empty_labels(labels)
    if singles.n_labels == 1:
        singles = _with_complement(singles)
    labels = singles.beside(_repeated(label_pairs(singles))) if pairs else singles
    if labels.n_labels * n_parts > MAX_CELLS:
        raise InputError(
            f"{labels.n_labels:,} labels{' and pairs' if pairs else ''} × {n_parts:,} parts is "
            f"above the limit of {MAX_CELLS:,} for optimized. Use fewer parts, or iterative"
        )
    weights = 1 / np.sqrt(labels.counts, dtype=np.float32)
    weights[singles.n_labels :] *= _PAIR_WEIGHT
    return Problem(labels, singles.n_labels, weights)


def _without_empty_labels(labels: Labels) -> Labels:
    return labels if labels.counts.all() else labels.only(labels.counts > 0)


def _repeated(pairs: Labels) -> Labels:
    """A pair on a single row is balanced wherever that row goes."""
    return pairs.only(pairs.counts > 1)


def _with_complement(label: Labels) -> Labels:
    """One label alone is ordinary stratification, which balances the negatives too."""
    negative = np.diff(label.indptr) == 0
    classes = Labels(np.arange(label.n_rows + 1), negative.astype(np.int32), ("", ""))
    return _without_empty_labels(classes)
