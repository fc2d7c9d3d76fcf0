"""What the searches balance: the labels, then secondary columns that may give way to them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.pairs import label_pairs
from mlstrat_weka.methods.kernels import Generator
from mlstrat_weka.methods.optimized.targets import Targets, for_equal_parts, random_rounding
from mlstrat_weka.parts import Parts

MAX_CELLS = 20_000_000
PAIR_WEIGHT = 0.1
COVER_COST = 1000
"""Under ``cover``, a part that lacks a label costs as much as this many misplaced positives."""


class Problem(NamedTuple):
    labels: Labels
    """Every label that has a positive, then perhaps a mark on rows with rare labels, then pairs."""
    n_singles: int
    first_pair: int
    weights: NDArray[np.float32]
    """What one misplaced positive costs. Rare labels weigh more."""
    targets: Targets


def problem(labels: Labels, parts: Parts, rng: Generator, cover: bool, pairs: bool) -> Problem:
    labels = singles = _singles(labels)
    is_rare = singles.counts < len(parts)
    # The larger folds wish for the extra positives of common labels, which would crowd the rare
    # labels into the smaller folds. Balancing the rows that have any rare label prevents that.
    marks_rare_rows = parts.equal and parts.sizes[0] > parts.sizes[-1] and is_rare.any()
    if marks_rare_rows:
        labels = labels.beside(_rows_with(singles, is_rare))
    first_pair = labels.n_labels
    if pairs:
        # A pair on a single row is balanced wherever that row goes.
        every_pair = label_pairs(singles)
        labels = labels.beside(every_pair.only(every_pair.counts > 1))
    if labels.n_labels * len(parts) > MAX_CELLS:
        raise InputError(
            f"{labels.n_labels:,} labels{' and pairs' if pairs else ''} × {len(parts):,} parts is "
            f"above the limit of {MAX_CELLS:,} for optimized. Use fewer parts, or iterative"
        )

    weights = np.reciprocal(np.sqrt(labels.counts.astype(np.float32)))
    weights[first_pair:] *= PAIR_WEIGHT
    if parts.equal:
        targets = for_equal_parts(labels.counts, parts)
    else:
        targets = random_rounding(labels.counts, parts, rng, singles.n_labels if cover else 0)
    if marks_rare_rows:
        mark = slice(singles.n_labels, first_pair)
        targets.wish[:, mark] = random_rounding(labels.counts[mark], parts, rng).wish
    return Problem(labels, singles.n_labels, first_pair, weights, targets)


def _singles(labels: Labels) -> Labels:
    if np.count_nonzero(labels.counts) == 1:
        # One label alone is ordinary stratification, which balances the negatives too.
        negative = np.diff(labels.indptr) == 0
        labels = Labels(np.arange(labels.n_rows + 1), negative.astype(np.int32), ("", ""))
    return labels if labels.counts.all() else labels.only(labels.counts > 0)


def _rows_with(labels: Labels, wanted: NDArray[np.bool_]) -> Labels:
    """One label, on the rows that have any of the wanted ones."""
    marked = np.zeros(labels.n_rows + 1, np.int64)
    marked[labels.indptr.searchsorted(wanted[labels.indices].nonzero()[0], "right")] = 1
    indptr = marked.cumsum()
    return Labels(indptr, np.zeros(indptr[-1], np.int32), ("",))
