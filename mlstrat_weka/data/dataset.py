"""A loaded data set: its labels at hand, and its features on demand."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlstrat_weka.data.copy import Copy
from mlstrat_weka.data.row_keys import in_blocks
from mlstrat_weka.data.selection import Selection, only_name
from mlstrat_weka.data.source import FileSource, OwnParts, Source
from mlstrat_weka.data.table import Feature, Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.matrix import row_positions
from mlstrat_weka.pickling import State, Stored


class Dataset(Stored):
    """What :func:`load` returns. Features stay in the files until they are needed.

    Attributes
    ----------
    name : str
        The file's name without its extension, or what the names of several files share.
    labels : label matrix of shape (n_rows, n_labels)
        It is accepted wherever ``Y`` is, and has ``names``, ``counts`` (each label's positive
        rows), ``shape``, ``toarray()``, ``tocsr()`` and ``take(rows)``.
    """

    _version = 2
    _cached_features: list[Feature] | None = None
    """Of a dense file, until a table is needed. Making one takes longer than reading Parquet."""

    def __init__(
        self,
        name: str,
        labels: Labels,
        source: Source,
        reading: Mapping[str, Any] | None = None,
        row_index: Any = None,
    ) -> None:
        self.name = name
        self.labels = labels
        # The keywords with which load read it, and the pandas index that its rows had.
        self.reading = reading or {}
        self.row_index = row_index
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
        from mlstrat_weka.data.feature_matrix import features_of, stacked

        source = self._source
        if self._cached_table is None and isinstance(source, FileSource) and source.is_dense:
            if self._cached_features is None:
                self._cached_features = list(source.dense_features())
            matrix = stacked(self._cached_features, self.labels.n_rows)
            if matrix is not None:
                return matrix
        return features_of(self.table())

    def take(self, rows: ArrayLike | slice) -> "Dataset":
        """A data set of some rows, with the same labels and the same columns of features.

        Parameters
        ----------
        rows : int array of shape (n_taken,), bool array of shape (n_rows,), or slice
            Positions, which may repeat and come in any order, or a mask.

        Returns
        -------
        Dataset
            It has no files of its own, so its rows cannot be written as parts.
        """
        positions = row_positions(rows, self.labels.n_rows)
        index = None if self.row_index is None else self.row_index[positions]
        labels = self.labels.take(positions)
        return Dataset(self.name, labels, _Taken(self, positions), self.reading, index)

    def column(self, name: str) -> NDArray[Any]:
        """One column's values, such as each row's patient, for ``groups`` or ``balance``.

        Parameters
        ----------
        name : str
            The column's name. Letter case matters only where two names differ in nothing else.
            What names one column for ``labels`` does so here too, such as ``"3-3"`` for the third.

        Returns
        -------
        ndarray of shape (n_rows,)
            With None or NaN for an empty cell. The cells of a CSV or TSV file are texts, so
            ``007`` stays ``007``.
        """
        (values,) = self.columns([self.column_name(str(name))]).values()
        return values

    # The rest serves the package itself. ``Source`` explains what is passed on to it.

    def columns(self, selection: Selection) -> dict[str, NDArray[Any]]:
        return self._source.columns(selection)

    def column_name(self, selection: str) -> str:
        return only_name(self.column_names(selection), selection)

    def column_names(self, selection: Selection) -> list[str]:
        return self._source.resolve(selection)

    @property
    def label_column_names(self) -> list[str]:
        return self._source.label_names()

    def feature_names(self, without: Collection[str] = ()) -> list[str]:
        return self._source.without(without).feature_names()

    def ignored_names(self) -> list[str]:
        return self._source.ignored_names()

    def feature_blocks(self, without: Collection[str] = ()) -> Iterator[list[bytes]]:
        if not self.feature_names(without):
            raise InputError(f"{self.name} has no features to compare")
        return self._source.without(without).feature_blocks()

    def without(self, names: Collection[str]) -> "Dataset":
        features = set(self.feature_names()).intersection(names)
        if not features:
            return self
        source = self._source.without(features)
        return Dataset(self.name, self.labels, source, self.reading, self.row_index)

    def ignore(self, selection: Selection) -> None:
        self._source = self._source.ignoring(selection)
        self._cached_table = self._cached_features = None

    def expect(self, features: Collection[str], texts: Collection[str]) -> None:
        if isinstance(self._source, FileSource):
            self._source.expect(features, texts)

    @property
    def paths(self) -> list[Path]:
        return self._source.paths

    def protected_paths(self) -> list[Path]:
        return self._source.protected_paths()

    def own_ids(self) -> NDArray[Any] | None:
        return self._source.own_ids()

    def own_groups(self) -> dict[str, NDArray[Any]]:
        return self._source.own_groups()

    def own_parts(self) -> OwnParts | None:
        return self._source.own_parts()

    def own_copy(self) -> Copy:
        return self._source.copy()

    def place_of(self, row: int) -> str:
        return self._source.place_of(row)

    def table(self) -> Table:
        # Read once. It then travels in a pickle, so the receiver needs no files.
        if self._cached_table is not None:
            return self._cached_table
        features = self._cached_features
        if features is not None and isinstance(self._source, FileSource):
            self._cached_table = self._source.table_of(features, self.labels)
            self._cached_features = None
        else:
            self._cached_table = self._source.table(self.labels)
        return self._cached_table

    def digest(self) -> str:
        # Of features and labels, whatever the files' names, comments and line endings.
        table = self.table()
        declared = [(a.name, a.kind, a.values, a.date_format) for a in table.attributes]
        layout = (declared, table.label_columns, sorted(table.label_parents.items()))
        digest = hashlib.sha256(ascii(layout).encode())
        for array in (table.indptr, table.indices, table.values, table.weights):
            digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False).data)
        return digest.hexdigest()

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        return {"reading": {}, "row_index": None} | state


@dataclass(frozen=True, eq=False)
class _Taken(Source):
    whole: Dataset
    rows: NDArray[np.int64]

    def table(self, labels: Labels) -> Table:
        return self.whole.table().take(self.rows)

    def columns(self, selection: Selection) -> dict[str, NDArray[Any]]:
        return {name: cells[self.rows] for name, cells in self.whole.columns(selection).items()}

    def without(self, names: Collection[str]) -> Source:
        return _Taken(self.whole.without(names), self.rows)

    def resolve(self, selection: Selection) -> list[str]:
        return self.whole.column_names(selection)

    def feature_names(self) -> list[str]:
        return self.whole.feature_names()

    def ignored_names(self) -> list[str]:
        return self.whole.ignored_names()

    def feature_blocks(self) -> Iterator[list[bytes]]:
        keys = [key for block in self.whole.feature_blocks() for key in block]
        return in_blocks(map(keys.__getitem__, self.rows.tolist()))

    def own_ids(self) -> NDArray[Any] | None:
        ids = self.whole.own_ids()
        return None if ids is None else ids[self.rows]

    def own_groups(self) -> dict[str, NDArray[Any]]:
        return {name: cells[self.rows] for name, cells in self.whole.own_groups().items()}

    def place_of(self, row: int) -> str:
        return self.whole.place_of(int(self.rows[row]))
