"""Features from arrays and frames in Weka's terms, with the labels after them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.table import Attribute, Feature, Table, compress_rows, label_cells
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


def table_of_matrix(name: str, matrix: Any, labels: Labels) -> Table:
    """From a two-dimensional array of numbers, dense or sparse."""
    if not scipy.sparse.issparse(matrix):
        columns = ((f"x{place}", values) for place, values in enumerate(np.asarray(matrix).T))
        return table_of_features(name, encoded(columns), labels)
    cells = scipy.sparse.coo_array(matrix.astype(np.float64))
    cells.sum_duplicates()
    cells.eliminate_zeros()
    attributes = [Attribute(f"x{column}", "numeric") for column in range(cells.shape[1])]
    return _with_labels(name, attributes, cells.tocsr(), labels, sparse=True)


def table_of_features(
    name: str, features: Iterable[Feature], labels: Labels, sparse: bool = False
) -> Table:
    attributes = []
    # Two buffers that grow take half the memory of a piece for each column, joined at the end.
    rows, cells, ends = bytearray(), bytearray(), [0]
    for attribute, values in features:
        stored = np.flatnonzero(values != 0)
        attributes.append(attribute)
        rows += stored.astype(np.int32).data
        cells += values[stored].data
        ends.append(ends[-1] + len(stored))
    shape = labels.n_rows, len(attributes)
    # Unlike csc_array, this class keeps 32 bits for an index where they are enough.
    matrix = scipy.sparse.csc_matrix(
        (np.frombuffer(cells, np.float64), np.frombuffer(rows, np.int32), ends), shape
    ).tocsr()
    del rows, cells
    return _with_labels(name, attributes, matrix, labels, sparse)


def encoded(columns: Iterable[tuple[str, Any]]) -> Iterator[Feature]:
    """From named columns, of which each is a pandas series or a NumPy array of numbers."""
    for name, column in columns:
        if isinstance(column, np.ndarray):
            yield Attribute(name, "numeric"), np.ascontiguousarray(column, np.float64)
        else:
            yield from _encode(name, column)


def _encode(name: str, column: "pd.Series[Any]") -> list[Feature]:
    """Text becomes nominal, since Mulan's learners take no strings. A vector becomes numbers."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        kind = pd.api.types.infer_dtype(column)
        if kind in ("datetime64", "datetime", "date"):
            column = _since_1970(column)
        if kind in ("datetime64", "datetime", "date", "timedelta64", "timedelta"):
            column, kind = pd.to_timedelta(column).dt.total_seconds() * 1000, "floating"
        if kind in _NUMBERS:
            return [(Attribute(name, "numeric"), column.to_numpy(np.float64, na_value=np.nan))]
        types = set(map(type, column.tolist()))
        if any(issubclass(one, list | tuple | np.ndarray | set | dict) for one in types):
            return _encode_vectors(name, column)
        column = column.map(str, na_action="ignore").astype("category")
    values = tuple(map(str, column.cat.categories))
    codes = column.cat.codes.to_numpy()
    attribute = Attribute(name, "nominal", values) if values else Attribute(name, "numeric")
    return [(attribute, np.where(codes < 0, np.nan, codes))]


def _since_1970(dates: "pd.Series[Any]") -> "pd.Series[Any]":
    """Never by way of nanoseconds, which reach only from 1677 to 2262."""
    if dates.dtype == object:
        moments = [None if pd.isna(d) else pd.Timestamp(d).to_datetime64() for d in dates]
        dates = pd.Series(np.array(moments, "M8[us]"))
    return pd.to_datetime(dates, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")


def _encode_vectors(name: str, column: "pd.Series[Any]") -> list[Feature]:
    try:
        matrix = np.array(column.tolist(), np.float64).reshape(len(column), -1)
    except (TypeError, ValueError):
        raise InputError(
            f"column {shorten(name)} holds collections that are not vectors of one length, "
            "so it cannot be a feature. Leave it out with --ignore (ignore= in Python)"
        ) from None
    return [(Attribute(f"{name}{i}", "numeric"), values) for i, values in enumerate(matrix.T)]


def _with_labels(
    name: str, features: Sequence[Attribute], matrix: Any, labels: Labels, sparse: bool
) -> Table:
    """``matrix`` has the features' cells, in compressed sparse rows."""
    targets, label_matrix = _label_matrix(labels)
    cells = scipy.sparse.hstack([matrix, label_matrix], format="csr")
    # Weka wants distinct names, and a tag may well be called "text" like a feature.
    taken = {target.name for target in targets}
    attributes = []
    for feature in features:
        distinct = feature.name
        while distinct in taken:
            distinct += "_"
        taken.add(distinct)
        attributes.append(Attribute(distinct, feature.kind, feature.values))
    return Table(
        f"{name.replace(':', '_')}: -C {-len(targets)}",
        (*attributes, *targets),
        indptr=cells.indptr.astype(np.int64),
        indices=cells.indices.astype(np.int32, copy=False),
        values=cells.data,
        weights=np.ones(labels.n_rows),
        sparse_rows=np.full(labels.n_rows, sparse),
        label_columns=tuple(range(len(features), len(features) + len(targets))),
        label_parents={},
    )


def _label_matrix(labels: Labels) -> tuple[list[Attribute], Any]:
    """The label attributes, and their cells in compressed sparse rows."""
    targets, target_of_label, value_of_label = _label_attributes(labels)
    rows, label_numbers, ones = label_cells(labels)
    columns, values = target_of_label[label_numbers], value_of_label[label_numbers] * ones
    # A class column is missing in the rows that have none of its classes, which are added below.
    is_class = np.array([target.name in labels.multiclass for target in targets], bool)
    known = ~(np.isnan(ones) & is_class[columns])
    rows, columns, values = rows[known], columns[known], values[known]
    stored = values != 0
    pieces = [(rows[stored], columns[stored], values[stored])]
    for column in np.flatnonzero(is_class):
        unset = np.setdiff1d(np.arange(labels.n_rows), rows[columns == column])
        pieces.append((unset, np.full(len(unset), column), np.full(len(unset), np.nan)))
    indptr, indices, values = compress_rows(labels.n_rows, *pieces)
    shape = labels.n_rows, len(targets)
    return targets, scipy.sparse.csr_matrix((values, indices, indptr), shape)


def _label_attributes(labels: Labels) -> tuple[list[Attribute], NDArray[Any], NDArray[Any]]:
    """The label attributes, and for each label its attribute and the position of its value."""
    values: dict[str, list[str]] = {}
    places = []
    for label in labels.names:
        sources = [source for source in labels.multiclass if label.startswith(f"{source}=")]
        name = max(sources, key=len, default=label)
        if sources:
            values.setdefault(name, []).append(label[len(name) + 1 :])
        elif name in values:
            raise InputError(f"two labels are named {shorten(name)}")
        else:
            values[name] = ["0", "1"]
        places.append((len(values) - 1, len(values[name]) - 1))
    attributes = [Attribute(name, "nominal", tuple(texts)) for name, texts in values.items()]
    target_of_label, value_of_label = np.array(places, np.int64).reshape(-1, 2).T
    return attributes, target_of_label, value_of_label
