"""The count that each part should get of each column."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.kernels import Generator, permutation
from mlstrat_weka.splitting.methods.optimized.columns import Columns
from mlstrat_weka.splitting.parts import Parts

STRONGEST_PREFERENCE = 100
Counts = NDArray[np.int64]


class Targets(NamedTuple):
    """Tables of parts × columns. A count should be from ``low`` to ``high``."""

    low: Counts
    high: Counts
    preference: NDArray[np.int8]
    """The preferred rounding, where the two differ by 1: positive if ``high`` is the better, and
    negative if ``low`` is. Its size, up to ``STRONGEST_PREFERENCE``, says how much better."""


def rounded(columns: Columns, parts: Parts, rng: Generator) -> Targets:
    """The floor and the ceiling of each share."""
    low, remainders = parts.share(parts.weights[:, None], columns.totals)
    preference = np.zeros(low.shape, np.int8)
    if not parts.equal:
        preference = random_rounding(remainders, parts, rng)
        preference[:, columns.n_labels : columns.n_asked] = 0
    elif parts.sizes[0] > parts.sizes[-1] and not columns.are_counts:
        labels = slice(columns.n_labels)
        preference[:, labels] = _for_lowest_ld(columns.totals[labels], parts)
        has_pairs = columns.first_pair < len(columns.totals)
        if has_pairs:
            rest = slice(columns.n_asked, None)
            preference[:, rest] = _for_lowest_ld(columns.totals[rest], parts)
        mark = slice(columns.n_asked, columns.first_pair)
        if mark.stop > mark.start:
            preference[:, mark] = random_rounding(remainders[:, mark], parts, rng)
    return Targets(low, low + (remainders > 0), preference)


def _for_lowest_ld(totals: Counts, parts: Parts) -> NDArray[np.int8]:
    """LD is lowest when the larger folds, which come first, take each label's extra positives."""
    preference = np.zeros((len(parts), len(totals)), np.int8)
    if len(totals):
        n_larger = np.count_nonzero(parts.sizes > parts.sizes[-1])
        floor, extras = np.divmod(totals, len(parts))
        # A label that cannot reach every part has none, or the smaller parts would never get it.
        has_preference = (floor > 0) & (extras > 0)
        # One more row in a part changes a label's odds by about this much.
        effect = totals / np.maximum(parts.sizes.sum() - totals, 1) ** 2
        effect[~has_preference] = 0
        strength = np.ceil(effect / effect.max(initial=1e-30) * STRONGEST_PREFERENCE)
        preference[:n_larger] = np.where(extras >= n_larger, strength, 0)
        preference[n_larger:] = np.where(extras <= n_larger, -strength, 0)
    return preference


def random_rounding(remainders: Counts, parts: Parts, rng: Generator) -> NDArray[np.int8]:
    """Each share rounds up as often as its fraction says, by systematic sampling."""
    # One draw per column, from evenly spaced ones, so that their errors cancel in each part.
    n_columns = remainders.shape[1]
    shift = (permutation(rng, 256)[0] + 0.5) / 256
    draws = (permutation(rng, n_columns) + shift) / n_columns
    handed_out = np.floor(remainders.cumsum(axis=0) / parts.total + draws)
    rounds_up = np.diff(handed_out, axis=0, prepend=0) > 0
    preference = np.where(rounds_up, STRONGEST_PREFERENCE, -STRONGEST_PREFERENCE)
    preference[remainders == 0] = 0
    return preference.astype(np.int8)


def covering(targets: Targets, totals: Counts, least: Counts) -> Targets:
    """Every part gets at least so much, from the parts that can spare most."""
    low = np.maximum(targets.low, least)
    is_raised = (low > targets.low).any(axis=0)
    while True:
        lack = low.sum(axis=0) - totals
        short = np.flatnonzero(lack > 0)
        if not len(short):
            break
        spare = (low - least)[:, short]
        lack_per_part = -(-lack[short] // len(low))  # Rounded up.
        step = np.minimum(spare.max(axis=0), lack_per_part)
        low[spare.argmax(axis=0), short] -= step
    preference = targets.preference.copy()
    preference[:, is_raised] = 0
    return Targets(low, np.maximum(targets.high, low), preference)


def with_labels_accepted(targets: Targets, columns: Columns, counts: Counts) -> Targets:
    """The labels may stay as far off as they are, so that the further columns get their turn."""
    low, high, preference = targets.low.copy(), targets.high.copy(), targets.preference.copy()
    labels = np.s_[:, : columns.n_labels]
    low[labels] = np.minimum(low, counts)[labels]
    high[labels] = np.maximum(high, counts)[labels]
    preference[labels] = 0
    return Targets(low, high, preference)


def reachable_bounds(
    low: Counts, high: Counts, held: Counts, totals: Counts, parts: Parts
) -> tuple[Counts, Counts]:
    """Bounds that can be met when the parts hold ``held`` for good.

    A part that holds too much gets no more, and the others share what is left in proportion.
    Every split within the new bounds is as near to the old ones as any can be.
    """
    low, high = np.maximum(low, held), np.maximum(high, held)
    short = np.flatnonzero(low.sum(axis=0) > totals)
    if len(short):
        held, totals, most = held[:, short], totals[short], low[:, short]
        is_full = np.zeros(held.shape, bool)
        while True:
            weights = np.where(is_full, 0, parts.weights[:, None])
            left = totals - held.sum(axis=0, where=is_full)
            share = np.where(is_full, held, weights * (left / weights.sum(axis=0).clip(min=1)))
            if not (held > share).any():
                break
            is_full |= held > share
        # The margin keeps a whole share whole, whatever the division's rounding error.
        floor = np.floor(share + 1e-9)
        ceiling = np.minimum(np.ceil(share - 1e-9), most)
        low[:, short] = np.minimum(floor, most)
        high[:, short] = np.where(ceiling.sum(axis=0) >= totals, ceiling, most)
    return low, high
