"""What a split shares out among its parts, and the units that it can move."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels

MAX_UNKNOWN_CELLS = 60_000_000


def shared_out(labels: Labels) -> Labels:
    """The labels' positives, and then their known negatives if any cell was not measured."""
    if labels.unknown is None:
        return labels
    if labels.n_rows * labels.n_labels > MAX_UNKNOWN_CELLS:
        raise InputError(
            f"{labels.n_rows:,} rows × {labels.n_labels:,} labels is above the limit of "
            f'{MAX_UNKNOWN_CELLS:,} for missing="unknown", which counts every negative'
        )
    # A label with no positive is left out of every measure, and so are its negatives.
    is_negative = ((labels.toarray() | labels.unknown.toarray()) == 0) & (labels.counts > 0)
    names = [f"{name} (negatives)" for name in labels.names]
    rows, columns = is_negative.nonzero()
    return labels.beside(Labels.from_pairs(rows, columns, labels.n_rows, names))


def amounts_of(labels: Labels) -> NDArray[np.int64]:
    return np.ones(len(labels.indices), np.int64) if labels.amounts is None else labels.amounts


def summed(labels: Labels, owners: NDArray[np.integer], n_owners: int) -> Labels:
    """A row for each owner, such as a group, with its rows' amounts. An owner below 0 is none."""
    entry_owners = owners.repeat(np.diff(labels.indptr))
    kept = entry_owners >= 0
    sums = Labels.from_pairs(
        entry_owners[kept], labels.indices[kept], n_owners, labels.names, amounts_of(labels)[kept]
    )
    return replace(sums, amounts=None) if amounts_of(sums).max(initial=1) == 1 else sums


def per_part(labels: Labels, part_of: NDArray[np.integer], n_parts: int) -> NDArray[np.int64]:
    """The table of parts × labels. Rows whose part is below 0 are left out."""
    rows = np.where(part_of < 0, n_parts, part_of).astype(np.int64)
    cells = (rows * labels.n_labels).repeat(np.diff(labels.indptr)) + labels.indices
    table = np.zeros((n_parts + 1) * labels.n_labels, np.int64)
    np.add.at(table, cells, 1 if labels.amounts is None else labels.amounts)
    return table.reshape(n_parts + 1, labels.n_labels)[:-1]


def outside(
    counts: NDArray[np.int64], low: NDArray[np.int64], high: NDArray[np.int64]
) -> NDArray[np.int64]:
    """How far each count is from the nearest one between ``low`` and ``high``."""
    distance: NDArray[np.int64] = np.maximum(np.maximum(low - counts, counts - high), 0)
    return distance
