"""A loaded data set: its labels at hand, and its features on demand."""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.copy import Copy
from mlstrat_weka.data.row_keys import in_blocks
from mlstrat_weka.data.selection import Selection
from mlstrat_weka.data.source import FileSource, OwnParts, Source
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.matrix import row_positions
from mlstrat_weka.labels.missing import is_null
from mlstrat_weka.pickling import Stored


class Dataset(Stored):
    """What :func:`load` returns. Features stay in the files until they are needed.

    Methods that this page does not list serve the package itself, and may change.

    Attributes
    ----------
    name : str
        The file's name without its extension, or what the names of several files share.
    labels : label matrix of shape (n_rows, n_labels)
        It is accepted wherever ``Y`` is, and has ``names``, ``counts`` (each label's positive
        rows), ``shape``, ``toarray()``, ``tocsr()`` and ``take(rows)``.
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
        return Dataset(self.name, self.labels.take(positions), _Taken(self, positions))

    def column(self, name: str) -> NDArray[Any]:
        """One column's values, such as each row's patient, for ``groups`` or ``balance``.

        Parameters
        ----------
        name : str
            The column's name. Letter case matters only where two names differ in nothing else.

        Returns
        -------
        ndarray of shape (n_rows,)
            With None or NaN for an empty cell. The cells of a CSV or TSV file are texts, so
            ``007`` stays ``007``.
        """
        (values,) = self.columns([str(name)]).values()
        return values

    def columns(self, selection: Selection) -> dict[str, NDArray[Any]]:
        """Several columns by name, in one pass."""
        return self._source.columns(selection)

    def complete_column(self, name: str) -> NDArray[Any]:
        """A column in which no value may be missing."""
        values = self.column(name)
        if (missing := np.fromiter(map(is_null, values), bool)).any():
            raise InputError(f"{self.place_of(int(missing.argmax()))}: {shorten(name)} is missing")
        return values

    def column_names(self, selection: Selection) -> list[str]:
        """The columns that some names, ranges and patterns stand for."""
        return self._source.resolve(selection)

    @property
    def label_column_names(self) -> list[str]:
        """The columns that the labels were read from."""
        return [self._source.names[column] for column in self._source.label_columns]

    def feature_names(self, without: Collection[str] = ()) -> list[str]:
        """The columns that are features, but for those named exactly in ``without``."""
        return self._source.feature_names(without)

    def feature_blocks(self, without: Collection[str] = ()) -> Iterator[list[bytes]]:
        """Streams a key for each row. Keys are equal exactly where those features are."""
        if not self.feature_names(without):
            raise InputError(f"{self.name} has no features to compare")
        return self._source.feature_blocks(without)

    def ignore(self, selection: Selection) -> None:
        """Keep these columns too out of the features. Copies of the rows still have them."""
        self._source.ignore(selection)
        self._cached_table = None

    def without(self, names: Collection[str]) -> "Dataset":
        """The same data, in which the columns of exactly these names are no features."""
        features = set(self.feature_names()).intersection(names)
        return Dataset(self.name, self.labels, self._source.without(features)) if features else self

    def expect(self, features: Collection[str], texts: Collection[str]) -> None:
        """Of files, read only a model's features. ``texts`` are categories, even if digits."""
        if isinstance(self._source, FileSource):
            self._source.expect(features, texts)

    @property
    def paths(self) -> list[Path]:
        """The files or the folder that were loaded. Data in memory has none."""
        return self._source.paths

    def protected_paths(self) -> list[Path]:
        """What no output may replace."""
        return self._source.protected_paths()

    def own_ids(self) -> NDArray[Any] | None:
        """Each row's name, where the format gives it one."""
        return self._source.own_ids()

    def own_parts(self) -> OwnParts | None:
        """The parts that the data comes in, if there are several."""
        return self._source.own_parts()

    def place_of(self, row: int) -> str:
        """Where a row is, for a message."""
        return self._source.place_of(row)

    def own_copy(self) -> Copy:
        """A writer of the rows, in the format that they came in."""
        return self._source.copy()

    def table(self) -> Table:
        """Every cell, read once. It then travels in a pickle, so the receiver needs no files."""
        if self._cached_table is None:
            self._cached_table = self._source.table(self.labels)
        return self._cached_table

    def digest(self) -> str:
        """A hash of features and labels, whatever the files' names, comments and line endings."""
        table = self.table()
        declared = [(a.name, a.kind, a.values, a.date_format) for a in table.attributes]
        layout = (declared, table.label_columns, sorted(table.label_parents.items()))
        digest = hashlib.sha256(ascii(layout).encode())
        for array in (table.indptr, table.indices, table.values, table.weights):
            digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False).data)
        return digest.hexdigest()

    # Until their callers have switched.
    _table, _columns, _column, _digest = table, columns, complete_column, digest

    @property
    def _files(self) -> FileSource:
        if not isinstance(self._source, FileSource):
            raise InputError(f"{self.name} is data in memory or some rows of other data, not files")
        return self._source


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

    def ignore(self, selection: Selection) -> None:
        raise InputError("ignore applies to a whole data set, before rows are taken from it")

    def feature_names(self, without: Collection[str] = ()) -> list[str]:
        return self.whole.feature_names(without)

    def feature_blocks(self, without: Collection[str]) -> Iterator[list[bytes]]:
        keys = [key for block in self.whole.feature_blocks(without) for key in block]
        return in_blocks(map(keys.__getitem__, self.rows.tolist()))

    def own_ids(self) -> NDArray[Any] | None:
        ids = self.whole.own_ids()
        return None if ids is None else ids[self.rows]

    def place_of(self, row: int) -> str:
        return self.whole.place_of(int(self.rows[row]))
