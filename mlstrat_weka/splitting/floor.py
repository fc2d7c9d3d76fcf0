"""A proven lower bound on ``misplaced``, label by label.

A label's ``misplaced`` is its surplus, above the parts' ceilings, plus its lack, below their
floors. Take the m free units that hold most of it, for each m below the number of parts. They
reach m parts at most. So whatever they hold beyond the m largest rooms is surplus, and the parts
that they do not reach lack whatever the other free units cannot supply.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.shares import amounts_of

_MOST_UNITS = 16


class Floors(NamedTuple):
    misplaced: NDArray[np.int64]
    n_largest: NDArray[np.int64]
    """How many of the label's largest holders force it. 0 if the fixed rows do, and -1 if the
    cause is that every amount is a multiple of one number."""


def floors(free: Labels, held: NDArray[np.int64], parts: Parts) -> Floors:
    """From the free units' amounts, and what fixed rows hold in each part: parts × labels."""
    low, high = parts.rounding(free.totals + held.sum(axis=0))
    n_largest = 0
    if free.amounts is not None:
        n_largest = min(len(parts) - 1, _MOST_UNITS)
    largest = _running_sums(_largest_amounts(free, n_largest))

    def most(table: NDArray[np.int64]) -> NDArray[np.int64]:
        return _running_sums(np.sort(table, axis=0)[::-1][:n_largest])

    room = np.maximum(high - held, 0)
    need = np.maximum(low - held, 0)
    surplus = np.maximum(held - high, 0).sum(axis=0) + np.maximum(largest - most(room), 0)
    lack = np.maximum(need.sum(axis=0) - most(need) - (free.totals - largest), 0)
    bound = surplus.max(axis=0) + lack.max(axis=0)

    # Where every amount is a multiple of a step, so is what a part gets.
    step = np.zeros(free.n_labels, np.int64)
    if free.amounts is not None:
        np.gcd.at(step, free.indices, free.amounts)
    step = np.maximum(step, 1)
    below = (high - held) % step
    by_step = np.maximum(np.minimum(below - (high - low), step - below), 0).sum(axis=0)
    cause = np.where(by_step > bound, -1, (surplus + lack).argmax(axis=0))
    return Floors(np.maximum(bound, by_step), cause)


def _largest_amounts(free: Labels, count: int) -> NDArray[np.int64]:
    """Each label's largest amounts, in descending order: count × labels."""
    table = np.zeros((count, free.n_labels), np.int64)
    if count:
        order = np.lexsort((-amounts_of(free), free.indices))
        label = free.indices[order]
        rank = np.arange(len(order)) - (free.counts.cumsum() - free.counts)[label]
        kept = rank < count
        table[rank[kept], label[kept]] = amounts_of(free)[order[kept]]
    return table


def _running_sums(table: NDArray[np.int64]) -> NDArray[np.int64]:
    """The sums of the first 0, 1, 2 and more rows."""
    return np.vstack([np.zeros(table.shape[1], np.int64), table.cumsum(axis=0)])
