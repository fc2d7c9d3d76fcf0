"""What a split shares out among its parts, and the units that it can move."""

from collections.abc import Sequence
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
    names = (*labels.names, *(f"{name} (negatives)" for name in labels.names))
    blocks = []
    for rows in _runs(labels.n_rows, labels.n_rows * labels.n_labels):
        some = labels.take(rows)
        assert some.unknown is not None
        # A label with no positive is left out of every measure, and so are its negatives.
        is_negative = ((some.toarray() | some.unknown.toarray()) == 0) & (labels.counts > 0)
        blocks.append(some.beside(as_labels(is_negative)))
    return _stacked(blocks, names)


def amounts_of(labels: Labels) -> NDArray[np.int64]:
    return np.ones(len(labels.indices), np.int64) if labels.amounts is None else labels.amounts


def summed(labels: Labels, owners: NDArray[np.integer], n_owners: int) -> Labels:
    """A row for each owner, such as a group, with its rows' amounts. An owner below 0 is none."""
    blocks, order = [], owners.argsort(kind="stable")
    for run in _runs(n_owners, len(labels.indices)):
        rows = order[slice(*owners[order].searchsorted([run.start, run.stop]))]
        some, count = labels.take(rows), run.stop - run.start
        pairs = (owners[rows] - run.start).repeat(np.diff(some.indptr)), some.indices
        blocks.append(Labels.from_pairs(*pairs, count, labels.names, amounts_of(some)))
    are_ones = all(amounts_of(block).max(initial=1) == 1 for block in blocks)
    return _stacked([replace(b, amounts=None) if are_ones else b for b in blocks], labels.names)


def per_part(labels: Labels, part_of: NDArray[np.integer], n_parts: int) -> NDArray[np.int64]:
    """The table of parts × labels. Rows whose part is below 0 are left out."""
    rows = np.where(part_of < 0, n_parts, part_of).astype(np.int64)
    table = np.zeros((n_parts + 1) * labels.n_labels, np.int64)
    for run in _runs(labels.n_rows, len(labels.indices)):
        ends = labels.indptr[run.start : run.stop + 1]
        entries = slice(ends[0], ends[-1])
        cells = (rows[run] * labels.n_labels).repeat(np.diff(ends)) + labels.indices[entries]
        np.add.at(table, cells, 1 if labels.amounts is None else labels.amounts[entries])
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
    return [slice(*ends) for ends in pairwise(count * run // n_runs for run in range(n_runs + 1))]


def _stacked(blocks: list[Labels], names: Sequence[str]) -> Labels:
    indptr = np.concatenate([[0], *(np.diff(block.indptr) for block in blocks)]).cumsum()
    amounts = None if blocks[0].amounts is None else np.concatenate(list(map(amounts_of, blocks)))
    indices = np.concatenate([block.indices for block in blocks])
    return Labels(indptr, indices, names, amounts=amounts)
