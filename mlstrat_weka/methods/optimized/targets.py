"""The count that each part should get of each label."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.methods.kernels import Generator, permutation
from mlstrat_weka.parts import Parts

STRONGEST_WISH = 100


class Targets(NamedTuple):
    """Tables of parts × labels. A count must be ``low`` or ``high``, which differ by 1 at most."""

    low: NDArray[np.int32]
    high: NDArray[np.int32]
    wish: NDArray[np.int8]
    """Positive where ``high`` is the better of the two, negative where ``low`` is. Its size, up
    to ``STRONGEST_WISH``, says how much better."""


def for_equal_parts(totals: NDArray[np.int64], parts: Parts) -> Targets:
    """LD is lowest when the larger parts, which come first, take each label's extra positives."""
    n_parts = len(parts)
    floor, extras = np.divmod(totals.astype(np.int32), n_parts)
    low, high = np.empty((2, n_parts, len(totals)), np.int32)
    low[:], high[:] = floor, floor + (extras > 0)
    wish = np.zeros(low.shape, np.int8)
    if n_larger := np.count_nonzero(parts.sizes > parts.sizes[-1]):
        # A label that cannot reach every part has no wish, or the smaller would never get it.
        has_wish = (floor > 0) & (extras > 0)
        # One more row in a part changes a label's odds by about this much.
        effect = has_wish * totals / np.maximum(parts.sizes.sum() - totals, 1) ** 2
        strength = np.ceil(effect / effect.max(initial=1e-30) * STRONGEST_WISH)
        wish[:n_larger] = strength * (extras >= n_larger)
        wish[n_larger:] = -strength * (extras <= n_larger)
    return Targets(low, high, wish)


def random_rounding(
    totals: NDArray[np.int64], parts: Parts, rng: Generator, n_covered: int = 0
) -> Targets:
    """Each share rounds up as often as its fraction says, by systematic sampling.

    Of the first ``n_covered`` labels, those with enough rows give every part at least one.
    """
    low, remainders = np.divmod(np.multiply.outer(parts.weights, totals), parts.total)
    if n_covered:
        uncovered = (low == 0) & (totals >= len(parts))
        uncovered[:, n_covered:] = False
        low[uncovered], remainders[uncovered] = 1, 0
        while len(short := np.flatnonzero(low.sum(axis=0) > totals)):
            fullest = low[:, short].argmax(axis=0)
            low[fullest, short] -= 1
            remainders[:, short] = 0
    extras = totals - low.sum(axis=0)
    remainders[:, extras == 0] = 0
    reach = remainders.cumsum(axis=0)
    # One draw per label, from evenly spaced ones, so that their errors cancel in each part.
    shift = (permutation(rng, 256)[0] + 0.5) / 256
    draws = (permutation(rng, len(totals)) + shift) / len(totals)
    handed_out = np.floor(reach / np.maximum(reach[-1], 1) * extras + draws)
    rounds_up = np.diff(handed_out, axis=0, prepend=0) > 0
    free = remainders > 0
    wish = np.where(rounds_up, STRONGEST_WISH, -STRONGEST_WISH) * free
    return Targets(low.astype(np.int32), (low + free).astype(np.int32), wish.astype(np.int8))
