"""The label matrix that every method and measure works on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Labels:
    """Binary labels in compressed sparse rows.

    Row ``i`` has the labels ``indices[indptr[i]:indptr[i + 1]]``, in ascending order.
    ``multiclass`` names the source columns that became one label per value, ``column=value``.
    """

    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    names: Sequence[str]
    multiclass: tuple[str, ...] = ()

    @classmethod
    def from_pairs(
        cls,
        rows: ArrayLike,
        columns: ArrayLike,
        n_rows: int,
        names: Sequence[str],
        multiclass: tuple[str, ...] = (),
    ) -> "Labels":
        """From the row and column of each positive, in any order. Repeats count once."""
        cells = np.sort(np.asarray(rows, np.int64) * len(names) + np.asarray(columns, np.int64))
        cells = cells[np.diff(cells, prepend=-1) > 0]
        indptr = np.searchsorted(cells, np.arange(n_rows + 1) * len(names)).astype(np.int64)
        return cls(indptr, (cells % max(len(names), 1)).astype(np.int32), tuple(names), multiclass)

    @property
    def n_rows(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_labels(self) -> int:
        return len(self.names)

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_rows, self.n_labels

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """The positive rows of each label."""
        return np.bincount(self.indices, minlength=self.n_labels)

    def entry_rows(self) -> NDArray[np.int64]:
        """The row of each entry of ``indices``."""
        return np.repeat(np.arange(self.n_rows), np.diff(self.indptr))

    def take(self, rows: ArrayLike) -> "Labels":
        """The given rows, by position."""
        chosen = np.arange(self.n_rows)[np.asarray(rows)]
        lengths = np.diff(self.indptr)[chosen]
        indptr = np.concatenate(([0], np.cumsum(lengths)))
        entries = np.repeat(self.indptr[chosen] - indptr[:-1], lengths) + np.arange(indptr[-1])
        return Labels(indptr, self.indices[entries], self.names, self.multiclass)

    def only(self, keep: NDArray[np.bool_]) -> "Labels":
        """The labels that the mask marks."""
        indptr, indices = self.indptr, self.indices
        if self.counts[~keep].any():
            kept = keep[indices]
            indptr, indices = np.concatenate(([0], kept.cumsum()))[indptr], indices[kept]
        indices = (keep.cumsum(dtype=np.int32) - 1)[indices]
        return Labels(indptr, indices, tuple(compress(self.names, keep.tolist())))

    def beside(self, other: "Labels") -> "Labels":
        """These labels followed by others of the same rows."""
        ends = self.indptr[1:].repeat(np.diff(other.indptr))
        indices = np.insert(self.indices, ends, other.indices + self.n_labels)
        return Labels(self.indptr + other.indptr, indices, (*self.names, *other.names))

    def labelset_ids(self) -> NDArray[np.int64]:
        """For each row, the number of its labelset, in order of first appearance."""
        raw = self.indices.tobytes()
        bounds = (self.indptr * self.indices.itemsize).tolist()
        seen: dict[bytes, int] = {}
        ids = (seen.setdefault(raw[start:end], len(seen)) for start, end in pairwise(bounds))
        return np.fromiter(ids, np.int64, self.n_rows)

    def digest(self) -> str:
        """SHA-256 of the shape and the positives. Stored reports hold it, so it never changes."""
        digest = hashlib.sha256(np.array(self.shape, "<i8").tobytes())
        digest.update(self.indptr.astype("<i8").tobytes())
        digest.update(self.indices.astype("<i4").tobytes())
        return digest.hexdigest()

    def toarray(self) -> NDArray[np.int8]:
        """The dense 0/1 matrix, rows × labels."""
        dense = np.zeros(self.shape, np.int8)
        dense[self.entry_rows(), self.indices] = 1
        return dense

    def tocsr(self) -> Any:
        """A copy as a SciPy ``csr_array`` of 0 and 1."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.indices), np.int32)
        return csr_array((ones, self.indices, self.indptr), shape=self.shape, copy=True)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.toarray(), dtype)

    def __getitem__(self, rows: Any) -> "Labels":
        return self.take(np.atleast_1d(np.arange(self.n_rows)[rows]))

    def __len__(self) -> int:
        return self.n_rows

    def __repr__(self) -> str:
        return f"<Labels: {self.n_rows} rows, {self.n_labels} labels>"
