"""Data that is in memory already: NumPy, SciPy sparse and pandas."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from mlstrat_weka.data.features import table_of_columns, table_of_matrix
from mlstrat_weka.data.selection import NO_COLUMNS, ColumnNames
from mlstrat_weka.data.source import Source
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.convert import read_labels
from mlstrat_weka.labels.tables import from_columns


@dataclass(frozen=True)
class MemorySource(Source):
    """A copy, so that later changes to the caller's objects cannot part features from labels."""

    cells: Table

    def table(self, labels: Labels) -> Table:
        return self.cells


def read_memory(name: str, X: Any, Y: Any, reading: Reading) -> tuple[Labels, MemorySource]:
    """``Y`` holds the labels, or chooses them among the columns of the frame ``X``."""
    if Y is None:
        raise InputError("data in memory needs its labels: load(X, Y) or load(frame, labels=[...])")
    X, Y = _features(X), int(Y) if isinstance(Y, np.integer) else Y
    if Y is NO_COLUMNS:
        labels = Labels.from_pairs([], [], X.shape[0], [])
    elif isinstance(X, pd.DataFrame) and (chosen := _label_columns(X, Y)):
        names = [str(X.columns[column]) for column in chosen]
        labels = from_columns(names, (X.iloc[:, column] for column in chosen), reading)
        X = X.iloc[:, np.delete(np.arange(X.shape[1]), chosen)]
    elif isinstance(Y, str | int):
        raise InputError(f"labels={Y!r} chooses columns, which needs a DataFrame. Pass load(X, Y)")
    else:
        labels = read_labels(Y, reading)
    if X.shape[0] != labels.n_rows:
        raise InputError(f"X has {X.shape[0]:,} rows, but Y has {labels.n_rows:,}")
    if not isinstance(X, pd.DataFrame):
        return labels, MemorySource(table_of_matrix(name, X, labels))
    features = ((str(column), values) for column, values in X.items())
    return labels, MemorySource(table_of_columns(name, features, labels))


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
