"""The label matrix that every method and measure works on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlstrat_weka.pickling import State, Stored


@dataclass(frozen=True, eq=False, repr=False)
class Labels(Stored):
    """Binary labels in compressed sparse rows.

    Row ``i`` has the labels ``indices[indptr[i]:indptr[i + 1]]``, in ascending order.

    Attributes
    ----------
    multiclass
        The source columns that became one label per value, ``column=value``.
    amounts
        Beside ``indices``, how many of each label a row has. None unless read as counts.
    unknown
        The cells that were not measured, in the same shape. None if there are none.
    hides_counts
        Whether ``counts=True`` would have read the source differently.
    hides_unknown
        Whether the source had missing cells, which were read as negative.
    form
        How they were written: a label format, or ``counts``. Empty if that was not recorded.
    is_declared
        Whether that was said, and not guessed.
    """

    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    names: Sequence[str]
    multiclass: tuple[str, ...] = ()
    amounts: NDArray[np.int64] | None = None
    unknown: "Labels | None" = None
    hides_counts: bool = False
    hides_unknown: bool = False
    form: str = "binary"
    is_declared: bool = False

    _version = 2

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        return {"form": ""} | state

    @classmethod
    def from_pairs(
        cls,
        rows: ArrayLike,
        columns: ArrayLike,
        n_rows: int,
        names: Sequence[str],
        amounts: NDArray[np.int64] | None = None,
    ) -> "Labels":
        """From the row and column of each positive, in any order.

        Repeats count once, but their amounts add up.
        """
        cells = np.asarray(rows, np.int64) * len(names)
        cells += np.asarray(columns, np.int64)
        if amounts is not None:
            amounts = amounts[np.argsort(cells)]
        cells.sort()
        is_first = np.ones(len(cells), bool)
        is_first[1:] = cells[1:] != cells[:-1]
        if not is_first.all():
            cells = cells[is_first]
        cell_rows = cells // max(len(names), 1)
        indptr = _offsets(np.bincount(cell_rows, minlength=n_rows))
        cell_rows *= len(names)
        cells -= cell_rows
        indices = cells.astype(np.int32)
        amounts = None if amounts is None else np.add.reduceat(amounts, np.flatnonzero(is_first))
        return cls(indptr, indices, tuple(names), amounts=amounts)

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
        pieces = self._in_pieces(self.indices)
        return reduce(np.add, (np.bincount(piece, minlength=self.n_labels) for piece in pieces))

    @cached_property
    def totals(self) -> NDArray[np.int64]:
        """The sum of each label's amounts, or else its positive rows."""
        if self.amounts is None:
            return self.counts
        totals = np.zeros(self.n_labels, np.int64)
        np.add.at(totals, self.indices, self.amounts)
        return totals

    def classes_of(self, column: str) -> dict[str, int]:
        """From each value of a multi-class column to its label."""
        start = f"{column}="
        return {n[len(start) :]: label for label, n in enumerate(self.names) if n.startswith(start)}

    def entry_rows(self) -> NDArray[np.int64]:
        """The row of each entry of ``indices``."""
        return np.repeat(_range(self.n_rows), np.diff(self.indptr))

    def take(self, rows: ArrayLike | slice) -> "Labels":
        """The given rows: positions, a mask or a slice."""
        chosen = row_positions(rows, self.n_rows)
        indptr = _offsets(np.diff(self.indptr)[chosen])

        def taken(values: NDArray[Any]) -> NDArray[Any]:
            result, end = np.empty(indptr[-1], values.dtype), 0
            for piece in self._in_pieces(chosen):
                entries = row_entries(self.indptr, piece)[1]
                result[end : (end := end + len(entries))] = values[entries]
            return result

        return replace(
            self,
            indptr=indptr,
            indices=taken(self.indices),
            amounts=None if self.amounts is None else taken(self.amounts),
            unknown=None if self.unknown is None else self.unknown.take(chosen),
        )

    def only(self, keep: NDArray[np.bool_]) -> "Labels":
        """The labels that the mask marks."""
        indptr, indices, amounts = self.indptr, self.indices, self.amounts
        if self.counts[~keep].any():
            kept = keep[indices]
            is_few = 2 * self.counts[keep].sum() < len(kept)  # List whichever are fewer.
            before = np.flatnonzero(kept == is_few).searchsorted(indptr).astype(np.int64)
            indptr, indices = before if is_few else indptr - before, indices[kept]
            amounts = None if amounts is None else amounts[kept]
        else:
            indices = indices.copy()
        for piece in self._in_pieces(indices):
            piece[:] = (keep.cumsum(dtype=np.int32) - 1)[piece]
        return Labels(
            indptr,
            indices,
            tuple(compress(self.names, keep.tolist())),
            amounts=amounts,
            unknown=None if self.unknown is None else self.unknown.only(keep),
        )

    def beside(self, other: "Labels") -> "Labels":
        """These labels followed by others of the same rows. Unknown cells are not carried over."""
        ends = self.indptr[1:].repeat(np.diff(other.indptr))
        indices = np.insert(self.indices, ends, other.indices + self.n_labels)
        amounts = None
        if self.amounts is not None or other.amounts is not None:
            ours = np.ones(len(self.indices), np.int64) if self.amounts is None else self.amounts
            amounts = np.insert(ours, ends, 1 if other.amounts is None else other.amounts)
        names = (*self.names, *other.names)
        return Labels(self.indptr + other.indptr, indices, names, amounts=amounts)

    def has_positives_of(self, other: "Labels") -> bool:
        """Whether the two have the same positives, whatever their names, counts and unknowns."""
        is_alike = self.shape == other.shape and np.array_equal(self.indptr, other.indptr)
        return is_alike and np.array_equal(self.indices, other.indices)

    def labelset_ids(self) -> NDArray[np.int64]:
        """For each row, the number of its labelset, in order of first appearance."""
        raw = self.indices.tobytes()
        bounds = (self.indptr * self.indices.itemsize).data  # A list would take 40 bytes a row.
        seen: dict[bytes, int] = {}
        ids = (seen.setdefault(raw[start:end], len(seen)) for start, end in pairwise(bounds))
        return np.fromiter(ids, np.int64, self.n_rows)

    def digest(self) -> str:
        """SHA-256 of the shape, the positives, and any counts above 1 and unknown cells.

        Stored reports hold it, so it never changes.
        """
        digest = hashlib.sha256(np.array(self.shape, "<i8").tobytes())
        digest.update(self.indptr.astype("<i8").tobytes())
        digest.update(self.indices.astype("<i4").tobytes())
        if self.amounts is not None and (self.amounts > 1).any():
            digest.update(b"amounts" + self.amounts.astype("<i8").tobytes())
        if self.unknown is not None and len(self.unknown.indices):
            digest.update(b"unknown" + self.unknown.digest().encode())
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

    def _in_pieces(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        # Work on the entries makes 64-bit copies of them, which a large matrix cannot afford.
        n_pieces = (len(self.indices) >> 22) + 1
        return np.array_split(values, n_pieces) if n_pieces > 1 else [values]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.toarray(), dtype)

    def __getitem__(self, rows: Any) -> "Labels":
        return self.take(np.atleast_1d(_range(self.n_rows)[rows]))

    def __len__(self) -> int:
        return self.n_rows

    def __repr__(self) -> str:
        return f"<Labels: {self.n_rows} rows, {self.n_labels} labels>"


def row_positions(rows: ArrayLike | slice, n_rows: int) -> NDArray[np.int64]:
    """Positions from 0, for positions from either end, a mask or a slice."""
    if not isinstance(rows, slice):
        rows = np.asarray(rows, None if np.size(rows) else np.int64)
    return np.atleast_1d(_range(n_rows)[rows])


def row_entries(
    indptr: NDArray[np.int64], rows: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For some of a matrix's compressed rows, their own ``indptr`` and their entries' positions."""
    lengths = indptr[1:][rows] - indptr[:-1][rows]
    taken = _offsets(lengths)
    return taken, np.repeat(indptr[rows] - taken[:-1], lengths) + _range(taken[-1])


def _range(end: int) -> NDArray[np.int64]:
    """NumPy before 2.0 defaults to 32 bits on Windows, which rows × labels can overflow."""
    return np.arange(end, dtype=np.int64)


def _offsets(lengths: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate(([0], lengths.cumsum(dtype=np.int64)))
