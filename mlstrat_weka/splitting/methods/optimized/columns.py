"""The columns to balance, in order of priority: the labels, then those that give way to them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.pairs import label_pairs
from mlstrat_weka.splitting.options import Constraints, Options
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.shares import shared_out

MAX_CELLS = 20_000_000
FURTHER_WEIGHT, PAIR_WEIGHT = 0.25, 0.1
_STEPS_IN_A_SHARE = 1000
_LABELS_AT_ONCE = 256


class Columns(NamedTuple):
    """Labels with a positive; further columns; perhaps a mark on rows with rare labels; pairs."""

    n_positives: int
    n_labels: int
    """With unknown labels, these include the known negatives."""
    n_asked: int
    """The labels and the further columns: each counted label's rows, and those of ``balance``."""
    first_pair: int
    totals: NDArray[np.int64]
    resolutions: NDArray[np.float64]
    """The amount that counts as one misplaced positive. It is 1 but for large counts, where the
    commonest class would otherwise drown the others."""
    weights: NDArray[np.float32]
    """What one misplaced positive costs the swaps. Rare labels weigh more."""
    are_counts: bool

    def only(self, keep: NDArray[np.bool_]) -> "Columns":
        ends = self.n_positives, self.n_labels, self.n_asked, self.first_pair
        positives, labels, asked, first_pair = (int(keep[:end].sum()) for end in ends)
        kept = self.totals[keep], self.resolutions[keep], self.weights[keep]
        return Columns(positives, labels, asked, first_pair, *kept, self.are_counts)


def columns_of(
    labels: Labels, parts: Parts, options: Options, constraints: Constraints
) -> tuple[Labels, Columns]:
    """Rows × columns, and what the columns are."""
    rows = positives = _with_a_positive(labels)
    if positives.n_labels:  # Otherwise there are no known negatives to share out either.
        rows = _with_a_positive(shared_out(positives))
    are_plain_rows = constraints.groups is None and constraints.fixed is None
    if rows.n_labels == 1 and rows.amounts is None and are_plain_rows:
        # One label alone is ordinary stratification, which balances the negatives too.
        rows = _with_a_positive(rows.beside(_marking(np.diff(rows.indptr) == 0)))
    n_labels = rows.n_labels
    is_rare = rows.totals < len(parts)
    if (are_many := positives.totals > positives.counts).any():
        # After the amounts come the rows that have any, such as the images with a class.
        rows = rows.beside(replace(positives.only(are_many), amounts=None))
    if constraints.balance is not None:
        rows = rows.beside(constraints.balance)
    n_asked = rows.n_labels
    # The larger folds prefer the extra positives of common labels, which would crowd the rare
    # labels into the smaller folds. Balancing the rows that have any rare label prevents that.
    if parts.equal and parts.sizes[0] > parts.sizes[-1] and is_rare.any():
        has_rare = np.zeros(rows.n_rows, bool)
        entries = np.append(is_rare, np.zeros(n_asked - n_labels, bool))[rows.indices].nonzero()[0]
        has_rare[rows.indptr.searchsorted(entries, "right") - 1] = True
        rows = rows.beside(_marking(has_rare))
    first_pair = rows.n_labels
    room = MAX_CELLS // len(parts) - first_pair
    if room < 0 or (options.pairs and _has_more_repeated_pairs(positives, room)):
        count = f"{first_pair:,} labels" + " and their pairs" * (room >= 0)
        raise InputError(
            f"{count} × {len(parts):,} parts is above the limit of {MAX_CELLS:,} for optimized. "
            f"Use fewer parts, or {'no pairs' if room >= 0 else 'iterative'}"
        )
    if options.pairs:
        # A pair on a single row is balanced wherever that row goes.
        every_pair = label_pairs(positives)
        rows = rows.beside(every_pair.only(every_pair.counts > 1))

    totals, resolutions = rows.totals, np.ones(rows.n_labels)
    if rows.amounts is not None:
        resolutions = (totals / (len(parts) * _STEPS_IN_A_SHARE)).clip(1, totals / rows.counts)
    weights = np.reciprocal(np.sqrt((totals / resolutions).astype(np.float32)))
    if rows.amounts is None:  # Counts get a search of their own first.
        weights[n_labels:n_asked] *= FURTHER_WEIGHT
    weights[first_pair:] *= PAIR_WEIGHT
    ends = positives.n_labels, n_labels, n_asked, first_pair
    return rows, Columns(*ends, totals, resolutions, weights, rows.amounts is not None)


def _with_a_positive(labels: Labels) -> Labels:
    return labels if labels.counts.all() else labels.only(labels.counts > 0)


def _marking(is_marked: NDArray[np.bool_]) -> Labels:
    indptr = np.append(0, is_marked.cumsum(dtype=np.int64))
    return Labels(indptr, np.zeros(indptr[-1], np.int32), ("",))


def _has_more_repeated_pairs(labels: Labels, most: int) -> bool:
    """Counts them a few labels at a time, which refuses long before listing them would."""
    lengths = np.diff(labels.indptr)
    if min((lengths * (lengths - 1)).sum() // 4, labels.n_labels**2 // 2) <= most:
        return False
    by_row = labels.tocsr()
    by_label = by_row.T.tocsr()
    for first in range(0, labels.n_labels, _LABELS_AT_ONCE):
        together = (by_label[first : first + _LABELS_AT_ONCE] @ by_row).tocoo()
        most -= int(((together.data > 1) & (together.col > together.row + first)).sum())
        if most < 0:
            return True
    return False
