"""A loaded data set: its labels at hand, and its features on demand."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.selection import Selection
from mlstrat_weka.data.source import FileSource, Source
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.matrix import row_positions
from mlstrat_weka.labels.missing import is_null
from mlstrat_weka.pickling import Stored


class Dataset(Stored):
    """What :func:`load` returns. Features stay in the files until Weka or Mulan needs them.

    Attributes:
        name: str. The file's name without its extension, or what the names of several files share.
        labels: label matrix of shape (n_rows, n_labels), accepted wherever ``Y`` is. It has
            ``names``, ``counts`` (each label's positive rows), ``shape``, ``toarray()``,
            ``tocsr()`` and ``take(rows)``.
    """

    def __init__(self, name: str, labels: Labels, source: Source) -> None:
        self.name = name
        self.labels = labels
        self._source = source
        self._cached_table: Table | None = None

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {self.labels.n_rows} rows, {self.labels.n_labels} labels>"

    @property
    def features(self) -> Any:
        """The features as numbers, of shape (n_rows, n_features), for a scikit-learn estimator.

        It is a SciPy ``csr_array`` for sparse data, and else a NumPy array. A category of two
        values is one column of 0 and 1, and any other has a column for each value. A missing value
        is NaN. String and date attributes of an ARFF file must be left out with ``ignore``.
        """
        from mlstrat_weka.data.feature_matrix import features_of

        return features_of(self._table())

    def take(self, rows: ArrayLike | slice) -> "Dataset":
        """A data set of some rows, with the same labels and the same columns of features.

        Args:
            rows: positions of shape (n_taken,), a mask of shape (n_rows,), or a slice. Positions
                may repeat and come in any order.
        """
        positions = row_positions(rows, self.labels.n_rows)
        return Dataset(self.name, self.labels.take(positions), _Taken(self, positions))

    @property
    def _files(self) -> FileSource:
        if not isinstance(self._source, FileSource):
            raise InputError(f"{self.name} is data in memory or some rows of other data, not files")
        return self._source

    def _table(self) -> Table:
        """Read once. After that it travels in a pickle, so the receiver needs no files."""
        if self._cached_table is None:
            self._cached_table = self._source.table(self.labels)
        return self._cached_table

    def _columns(self, selection: Selection) -> dict[str, NDArray[Any]]:
        """Each row's value in some columns, with None or NaN where it has none."""
        return self._source.columns(selection)

    def _column(self, name: str) -> NDArray[Any]:
        """The values of a column in which none may be missing."""
        (values,) = self._columns([name]).values()
        if (missing := np.fromiter(map(is_null, values), bool)).any():
            place = self._source.place_of(int(missing.argmax()))
            raise InputError(f"{place}: {shorten(name)} is missing")
        return values

    def _digest(self) -> str:
        """A hash of features and labels, whatever the files' names, comments and line endings."""
        table = self._table()
        declared = [(a.name, a.kind, a.values, a.date_format) for a in table.attributes]
        layout = (declared, table.label_columns, sorted(table.label_parents.items()))
        digest = hashlib.sha256(ascii(layout).encode())
        for array in (table.indptr, table.indices, table.values, table.weights):
            digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False).data)
        return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class _Taken(Source):
    whole: Dataset
    rows: NDArray[np.int64]

    def table(self, labels: Labels) -> Table:
        return self.whole._table().take(self.rows)

    def columns(self, selection: Selection) -> dict[str, NDArray[Any]]:
        return {name: cells[self.rows] for name, cells in self.whole._columns(selection).items()}
