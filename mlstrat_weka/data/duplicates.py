"""Finds rows with equal features, holding eight bytes of each row."""

from collections.abc import Collection, Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._progress import progress
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError, InputWarning, warn


def duplicate_keys(data: Dataset, without: Collection[str] = ()) -> NDArray[np.uint64]:
    """A digest of each row's features, but for some columns. It is the same in every run."""
    return digests(data.feature_blocks(without), data.labels.n_rows)


def duplicates_if_any(data: Dataset, without: Collection[str] = ()) -> NDArray[np.int64] | None:
    """None where there are no features to compare. Bad features do not stop work on the labels."""
    try:
        return numbered(duplicate_keys(data, without)) if data.feature_names(without) else None
    except InputError as error:
        warn(f"duplicates are not counted: {error}", InputWarning)
        return None


def digests(blocks: Iterable[list[bytes]], n_rows: int | None = None) -> NDArray[np.uint64]:
    """Among ten million distinct rows, the chance that any two share one is 3 in a million."""
    found = bytearray()
    with progress("comparing rows", n_rows, "row") as advance:
        for block in blocks:
            found += b"".join(blake2b(key, digest_size=8).digest() for key in block)
            advance(len(block))
    return np.frombuffer(found, "<u8")


def numbered(keys: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Equal keys get one number, from 0 in order of first appearance."""
    # np.unique would take twice the memory.
    order, n_rows = keys.argsort(kind="stable"), len(keys)
    keys = keys[order]
    repeats = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    later, first = order[repeats], order[keys.searchsorted(keys[repeats])]
    del order, keys
    numbers = np.ones(n_rows, np.int64)
    numbers[later], numbers[:1] = 0, 0
    np.cumsum(numbers, out=numbers)
    numbers[later] = numbers[first]
    return numbers
