"""Cells gathered from blocks of rows."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray


class Cells:
    """The cells of some columns that are not 0, with NaN for a missing value."""

    def __init__(self) -> None:
        self.n_rows = 0
        self._rows: list[NDArray[np.int32]] = []
        self._columns: list[NDArray[np.int32]] = []
        self._values: list[NDArray[np.float64]] = []

    def add(
        self,
        n_rows: int,
        rows: NDArray[np.int64],
        columns: NDArray[np.int64],
        values: NDArray[np.float64],
    ) -> None:
        """Append ``n_rows`` rows, which ``rows`` counts from 0."""
        self._rows.append((rows + self.n_rows).astype(np.int32))
        self._columns.append(columns.astype(np.int32))
        self._values.append(values)
        self.n_rows += n_rows

    def arrays(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        return (
            np.concatenate(self._rows),
            np.concatenate(self._columns),
            np.concatenate(self._values),
        )

    def by_column(self, width: int) -> Iterator[tuple[NDArray[np.int32], NDArray[np.float64]]]:
        rows, columns, values = self.arrays()
        order = np.argsort(columns.astype(np.min_scalar_type(width)), kind="stable")
        for cells in np.split(order, np.cumsum(np.bincount(columns, minlength=width)))[:-1]:
            yield rows[cells], values[cells]
