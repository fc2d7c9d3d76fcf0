"""What a split shares out among its parts, and the units that it can move."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, as_labels

MAX_UNKNOWN_CELLS = 60_000_000
_ENTRIES_AT_ONCE = 2**21


def shared_out(labels: Labels) -> Labels:
    """The labels' positives, and then their known negatives if any cell was not measured."""
    if labels.unknown is None:
        return labels
    if labels.n_rows * labels.n_labels > MAX_UNKNOWN_CELLS:
        raise InputError(
            f"{labels.n_rows:,} rows × {labels.n_labels:,} labels is above the limit of "
            f'{MAX_UNKNOWN_CELLS:,} for missing="unknown", which counts every negative'
        )
    unknown = labels.unknown
    n_cells = labels.n_rows * labels.n_labels

    def block(rows: slice) -> Labels:
        some = labels.take(rows)
        # A label with no positive is left out of every measure, and so are its negatives.
        is_negative = ((some.toarray() | unknown.take(rows).toarray()) == 0) & (labels.counts > 0)
        return some.beside(as_labels(is_negative))

    names = (*labels.names, *(f"{name} (negatives)" for name in labels.names))
    return _stacked(map(block, _runs(labels.n_rows, n_cells)), names, n_cells)


def amounts_of(labels: Labels) -> NDArray[np.int64]:
    if labels.amounts is None:
        return np.ones(len(labels.indices), np.int64)
    return labels.amounts


def summed(labels: Labels, owners: NDArray[np.integer], n_owners: int) -> Labels:
    """A row for each owner, such as a group, with its rows' amounts. An owner below 0 is none."""
    order = owners.argsort(kind="stable")

    def block(run: slice) -> Labels:
        first, end = owners[order].searchsorted([run.start, run.stop])
        rows = order[first:end]
        some = labels.take(rows)
        entry_owners = (owners[rows] - run.start).repeat(np.diff(some.indptr))
        n_in_run = run.stop - run.start
        return Labels.from_pairs(
            entry_owners, some.indices, n_in_run, labels.names, amounts_of(some)
        )

    n_entries = len(labels.indices)
    sums = _stacked(map(block, _runs(n_owners, n_entries)), labels.names, n_entries)
    if amounts_of(sums).max(initial=1) == 1:
        return replace(sums, amounts=None)
    return sums


def per_part(labels: Labels, part_of: NDArray[np.integer], n_parts: int) -> NDArray[np.int64]:
    """The table of parts × labels. Rows whose part is below 0 are left out."""
    rows = np.where(part_of < 0, n_parts, part_of).astype(np.int64)
    table = np.zeros((n_parts + 1) * labels.n_labels, np.int64)
    for run in _runs(labels.n_rows, len(labels.indices)):
        ends = labels.indptr[run.start : run.stop + 1]
        entries = slice(ends[0], ends[-1])
        cells = (rows[run] * labels.n_labels).repeat(np.diff(ends)) + labels.indices[entries]
        if labels.amounts is None:
            np.add.at(table, cells, 1)
        else:
            np.add.at(table, cells, labels.amounts[entries])
    return table.reshape(n_parts + 1, labels.n_labels)[:-1]


def outside(
    counts: NDArray[np.int64], low: NDArray[np.int64], high: NDArray[np.int64]
) -> NDArray[np.int64]:
    """How far each count is from the nearest one between ``low`` and ``high``."""
    distance: NDArray[np.int64] = np.maximum(np.maximum(low - counts, counts - high), 0)
    return distance


def _runs(count: int, n_entries: int) -> list[slice]:
    """Known negatives are most of all cells, and arrays as long as those would fill the memory."""
    n_runs = max(1, min(count, n_entries // _ENTRIES_AT_ONCE))
    edges = [count * run // n_runs for run in range(n_runs + 1)]
    return [slice(start, stop) for start, stop in pairwise(edges)]


def _stacked(blocks: Iterable[Labels], names: Sequence[str], most_entries: int) -> Labels:
    """Each block is copied as it comes, so that no two take memory at once."""
    indices = np.empty(most_entries, np.int32)
    amounts = None
    ends = np.zeros(1, np.int64)
    for block in blocks:
        entries = slice(ends[-1], ends[-1] + len(block.indices))
        ends = np.append(ends, block.indptr[1:] + entries.start)
        indices[entries] = block.indices
        if block.amounts is not None:
            if amounts is None:
                amounts = np.empty(most_entries, np.int64)
            amounts[entries] = block.amounts
    if amounts is not None:
        amounts = amounts[: ends[-1]]
    return Labels(ends, indices[: ends[-1]], names, amounts=amounts)
