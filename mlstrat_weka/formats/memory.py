"""Data that is in memory already: NumPy, SciPy sparse and pandas."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, repeat
from operator import add
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray

from mlstrat_weka.data.duplicates import digests, numbered
from mlstrat_weka.data.equal_rows import equal_rows
from mlstrat_weka.data.features import encoded, table_of_features, table_of_matrix
from mlstrat_weka.data.row_keys import keys_of_arrays, keys_of_matrix, rows_in_a_block
from mlstrat_weka.data.selection import NO_COLUMNS, ColumnNames
from mlstrat_weka.data.source import Source
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.convert import read_labels
from mlstrat_weka.labels.forms.class_names import features_of, with_class_names
from mlstrat_weka.labels.tables import from_columns
from mlstrat_weka.pickling import State


class MemorySource(Source):
    """A copy, so that later changes to the caller's objects cannot part features from labels."""

    _version = 2

    def __init__(self, cells: Table, frame: pd.DataFrame | None, label_columns: list[int]) -> None:
        """``frame`` has every column that was given, the labels among them."""
        self.cells, self.label_columns = cells, label_columns
        self.names = _feature_names(cells) if frame is None else list(map(str, frame.columns))
        # The table has only floats, which lose the type of ids and may round them.
        self._kept: dict[int, NDArray[Any]] = {}
        in_table = set(_feature_names(cells)) if len(set(self.names)) == len(self.names) else set()
        for position, (name, column) in enumerate(() if frame is None else frame.items()):
            is_sparse = isinstance(column.dtype, pd.SparseDtype)
            if not is_sparse and (column.dtype.kind != "f" or str(name) not in in_table):
                is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
                values = column if is_plain else column.astype(object).where(column.notna(), None)
                self._kept[position] = values.to_numpy(copy=True)

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        source = cls(state["cells"], None, [])
        attributes = {attribute.name: attribute for attribute in source.cells.attributes}
        for column, name in enumerate(source.names):
            if words := attributes[name].values:
                positions = np.nan_to_num(next(source._cells([column])), nan=-1).astype(np.intp)
                source._kept[column] = np.array([*words, None], object)[positions]
        return vars(source)

    def table(self, labels: Labels) -> Table:
        ignored = set(self.ignored_names())
        if not ignored:
            return self.cells
        table = self.cells
        ignored |= {f"{name}_" for name in ignored.intersection(labels.names)}  # As it was renamed.
        stays = np.array([attribute.name not in ignored for attribute in table.attributes])
        stays[list(table.label_columns)] = True
        matrix = self._matrix()[:, np.flatnonzero(stays)].sorted_indices()
        return replace(
            table,
            attributes=tuple(compress(table.attributes, stays)),
            indptr=matrix.indptr.astype(np.int64),
            indices=matrix.indices.astype(np.int32),
            values=matrix.data,
            label_columns=tuple((stays.cumsum() - 1)[list(table.label_columns)].tolist()),
        )

    def feature_blocks(self) -> Iterator[list[bytes]]:
        columns = self._feature_columns()
        kept = [self._kept[column] for column in columns if column in self._kept]
        numbers = self._numbers([column for column in columns if column not in self._kept])
        n_rows, step = numbers.shape[0], rows_in_a_block(len(columns))
        for start in range(0, n_rows, step):
            rows = slice(start, start + step)
            of_numbers = keys_of_matrix(numbers[rows])
            of_kept = keys_of_arrays(len(of_numbers), [column[rows] for column in kept])
            yield list(map(add, of_kept, of_numbers))

    def _cells(self, columns: list[int]) -> Iterator[NDArray[Any]]:
        for column in columns:
            kept = self._kept.get(column)
            yield self._numbers([column]).toarray()[:, 0] if kept is None else kept.copy()

    def _numbers(self, columns: list[int]) -> Any:
        place_of = {attribute.name: place for place, attribute in enumerate(self.cells.attributes)}
        return self._matrix()[:, [place_of[self.names[column]] for column in columns]]

    def _matrix(self) -> Any:
        table = self.cells
        shape = len(table.weights), len(table.attributes)
        return scipy.sparse.csr_array((table.values, table.indices, table.indptr), shape)


def duplicates_in(X: Any) -> NDArray[np.int64]:
    """What ``duplicates`` gives for a matrix, a frame or a list of texts."""
    if isinstance(X, list | tuple) and all(map(isinstance, X, repeat(str))):
        return equal_rows(len(X), [X])
    X = _features(X)
    n_rows = X.shape[0]
    if isinstance(X, pd.DataFrame):
        return equal_rows(n_rows, (column for _, column in X.items()))
    if not scipy.sparse.issparse(X):
        return equal_rows(n_rows, np.asarray(X).T)
    X, step = X.tocsr(), rows_in_a_block(X.shape[1])
    blocks = (keys_of_matrix(X[start : start + step]) for start in range(0, n_rows, step))
    return numbered(digests(blocks))


def _feature_names(table: Table) -> list[str]:
    labels = set(table.label_columns)
    return [a.name for column, a in enumerate(table.attributes) if column not in labels]


def read_memory(name: str, X: Any, Y: Any, reading: Reading) -> tuple[Labels, MemorySource]:
    """``Y`` holds the labels, or chooses them among the columns of the frame ``X``."""
    if Y is None:
        raise InputError("data in memory needs its labels: load(X, Y) or load(frame, labels=[...])")
    described = features_of(X)
    X, Y = _features(X), int(Y) if isinstance(Y, np.integer) else Y
    given, chosen = X, list[int]()
    if Y is NO_COLUMNS:
        labels = Labels.from_pairs([], [], X.shape[0], [])
    elif isinstance(X, pd.DataFrame) and (chosen := _label_columns(X, Y)):
        names = [str(X.columns[column]) for column in chosen]
        labels = from_columns(names, (X.iloc[:, column] for column in chosen), reading)
        labels = with_class_names(labels, {name: described.get(name) for name in names})
        X = X.iloc[:, np.delete(np.arange(X.shape[1]), chosen)]
    elif isinstance(Y, str | int):
        raise InputError(f"labels={Y!r} chooses columns, which needs a DataFrame. Pass load(X, Y)")
    else:
        labels = read_labels(Y, reading)
    if X.shape[0] != labels.n_rows:
        raise InputError(f"X has {X.shape[0]:,} rows, but Y has {labels.n_rows:,}")
    if not isinstance(X, pd.DataFrame):
        return labels, MemorySource(table_of_matrix(name, X, labels), None, [])
    features = encoded((str(column), values) for column, values in X.items())
    is_sparse = X.shape[1] > 0 and all(isinstance(dtype, pd.SparseDtype) for dtype in X.dtypes)
    return labels, MemorySource(table_of_features(name, features, labels, is_sparse), given, chosen)


def _features(X: Any) -> Any:
    """A frame, or a two-dimensional matrix of real numbers."""
    if isinstance(X, pd.Series):
        return X.to_frame(X.name or "x0")
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas"):
        return X.to_pandas()
    if isinstance(X, np.ma.MaskedArray):
        return pd.DataFrame(X).add_prefix("x")
    if not scipy.sparse.issparse(X):
        X = X if isinstance(X, np.ndarray) else np.array(X, object)
        X = X[:, None] if X.ndim == 1 else X
    if X.ndim != 2 or X.dtype.kind == "c":
        raise InputError(f"X must be a table of real values, not {X.dtype} of shape {X.shape}")
    return X if X.dtype.kind in "biuf" else pd.DataFrame(X).add_prefix("x")


def _label_columns(frame: pd.DataFrame, Y: Any) -> list[int]:
    """The columns that ``Y`` names, or none where it holds the labels itself."""
    columns = ColumnNames([str(name) for name in frame.columns], "the frame")
    if isinstance(Y, str | int):
        return columns.select(Y)
    is_list = isinstance(Y, list | tuple | pd.Index) or (isinstance(Y, np.ndarray) and Y.ndim == 1)
    if not is_list or not all(isinstance(y, str | int) for y in Y):
        return []
    names = [str(name) for name in Y]
    is_a_value_per_row = len(Y) == len(frame) and (
        len(set(names)) < len(names) or not set(names) <= set(columns.names)
    )
    return [] if is_a_value_per_row else columns.select(names)
