"""Random numbers, and the other small kernels that the methods share.

The generator is our own, so that a seed keeps its split whatever NumPy does.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._progress import progress
from mlstrat_weka.splitting.methods.compiling import (
    Kernel,
    helper,
    kernel,
    prefetch,
    signed,
    unsigned,
)

Generator = NDArray[np.uint64]
Assignment = NDArray[np.int32]

_ENTRIES_AHEAD = 64
_STEP, _MASK = 0x9E3779B97F4A7C15, 2**64 - 1
_FIRST_MIX, _SECOND_MIX = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def slices(
    kernel: Kernel[..., Any], count: int, work_each: int, description: str
) -> Iterator[tuple[int, int]]:
    """The first and the end of each range of items that one call to the kernel should take."""
    with progress(description, count, "row") as advance:
        end = 0
        while end < count:
            first = end
            length = max(1, kernel.slice_work // work_each)
            end = min(first + length, count)
            yield first, end
            advance(end - first)


def generator(seed: int) -> Generator:
    """The state for a seed of any size. Hashing keeps the streams of nearby seeds apart."""
    digest = hashlib.sha256(str(seed).encode()).digest()
    return np.array([int.from_bytes(digest[:8], "little")], np.uint64)


@helper
def below(rng: Generator, bound: int) -> int:
    """A number from 0 up to but excluding ``bound``, which is under 2**32, by SplitMix64."""
    rng[0] = bits = (rng[0] + _STEP) & _MASK
    bits = ((bits ^ (bits >> 30)) * _FIRST_MIX) & _MASK
    bits = ((bits ^ (bits >> 27)) * _SECOND_MIX) & _MASK
    return signed(((bits >> 32) * unsigned(bound)) >> 32)


def uniform(rng: Generator, length: int) -> NDArray[np.float64]:
    """Numbers from 0 up to but excluding 1, from the same stream as ``below``."""
    states = rng + np.arange(length + 1, dtype=np.uint64) * np.uint64(_STEP)
    rng[0] = states[-1]
    return (mixed(states[1:]) >> np.uint64(11)) / 2.0**53


def mixed(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each number."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(_FIRST_MIX)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(_SECOND_MIX)
    return bits ^ (bits >> np.uint64(31))


@kernel
def shuffle(rng: Generator, values: NDArray[np.int32], length: int) -> None:
    """Shuffle the first ``length`` values in place."""
    for last in range(length - 1, 0, -1):
        other = below(rng, last + 1)
        values[last], values[other] = values[other], values[last]


def permutation(rng: Generator, length: int) -> NDArray[np.int32]:
    order = np.arange(length, dtype=np.int32)
    shuffle(rng, order, length)
    return order


def rows_by_label(
    indptr: NDArray[np.int64], indices: NDArray[np.int32], counts: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """The transpose: label ``l`` is on ``rows[starts[l]:starts[l + 1]]``."""
    starts = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=starts[1:])
    rows = np.empty(len(indices), np.int32)
    _transpose(indptr, indices, starts.copy(), rows)
    return starts, rows


@kernel
def _transpose(
    indptr: NDArray[np.int64],
    indices: NDArray[np.int32],
    free: NDArray[np.int64],
    rows: NDArray[np.int32],
) -> None:
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            if entry + 2 * _ENTRIES_AHEAD < len(indices):
                prefetch(free, indices[entry + 2 * _ENTRIES_AHEAD])
                prefetch(rows, free[indices[entry + _ENTRIES_AHEAD]])
            label = indices[entry]
            rows[free[label]] = row
            free[label] += 1
