"""A data set's rows as Weka's ``Instances`` and Mulan's ``MultiLabelInstances``."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge.jvm import java, java_array, java_errors, wrapper
from mlstrat_weka.errors import InputError

if TYPE_CHECKING:
    from mlstrat_weka.data.dataset import Dataset
    from mlstrat_weka.data.table import Table
    from mlstrat_weka.labels import Labels
    from mlstrat_weka.splitting.split import Split

_BLOCK_CELLS = 2**16
_transferred: WeakKeyDictionary[Table, Any] = WeakKeyDictionary()
_transferring = threading.Lock()


def weka_parts(data: Dataset, split: Split) -> list[Any]:
    """A list with each part of ``split`` as python-weka-wrapper3 ``Instances``.

    Rows keep their order and weights, binary labels are declared ``{0,1}``, and no class is set.
    The headers are equal but not shared, so changing one part leaves the others as they were.

    Parameters
    ----------
    data : Dataset
        What ``load`` returns.
    split : Split
        A split of that data's rows, which it finds by id if the data has its ids.
    """
    table, split = data.table(), split.applied_to(data)
    return [weka_rows(table, part) for part in split.parts()]


def weka_folds(data: Dataset, split: Split) -> list[tuple[Any, Any]]:
    """A list with a (training, test) pair for each fold, in the form of :func:`weka_parts`.

    Parameters
    ----------
    data, split
        As for :func:`weka_parts`.
    """
    table, split = data.table(), split.applied_to(data)
    return [(weka_rows(table, rest), weka_rows(table, part)) for rest, part in split.folds()]


def mulan_parts(data: Dataset, split: Split) -> list[Any]:
    """A list with each part as Mulan's ``MultiLabelInstances``, with the labels' hierarchy.

    Parameters
    ----------
    data, split
        As for :func:`weka_parts`.
    """
    table, split = data.table(), split.applied_to(data)
    check_mulan_labels(data.labels)
    return [mulan_rows(table, part) for part in split.parts()]


def mulan_folds(data: Dataset, split: Split) -> list[tuple[Any, Any]]:
    """A list with a (training, test) pair for each fold, in the form of :func:`mulan_parts`.

    Parameters
    ----------
    data, split
        As for :func:`weka_parts`.
    """
    table, split = data.table(), split.applied_to(data)
    check_mulan_labels(data.labels)
    return [(mulan_rows(table, rest), mulan_rows(table, part)) for rest, part in split.folds()]


def check_mulan_labels(labels: Labels) -> None:
    """Refuse labels that can be split but that Mulan cannot learn."""
    if labels.multiclass:
        raise InputError(
            "Mulan needs binary labels, and these targets are multi-class: "
            f"{first_few(labels.multiclass)}. They can be split as they are. To evaluate, turn "
            "each value into a 0/1 label, or give the folds to MEKA's multi-target classifiers"
        )
    if labels.n_labels < 2:
        raise InputError(f"Mulan needs at least 2 labels, and the data has {labels.n_labels}")


def sparse_cells(table: Table) -> Any:
    shape = len(table.weights), len(table.attributes)
    return scipy.sparse.csr_array((table.values, table.indices, table.indptr), shape)


def truth_in(table: Table, rows: ArrayLike) -> NDArray[np.float64]:
    """1 or 0 for each of these rows and each label, and NaN where it was not measured."""
    return np.asarray(sparse_cells(table)[rows][:, list(table.label_columns)].toarray())


def has_unmeasured(table: Table) -> bool:
    return bool(np.isin(table.indices[np.isnan(table.values)], table.label_columns).any())


def weka_rows(table: Table, rows: ArrayLike) -> Any:
    with java_errors("handing the rows to Weka"):
        instances = _in_java(table).instances(java_array(np.asarray(rows, np.int32)))
    return wrapper("weka.core.dataset").Instances(instances)


def mulan_rows(table: Table, rows: ArrayLike) -> Any:
    with java_errors("Mulan refuses the data", InputError):
        return _in_java(table).multiLabelInstances(java_array(np.asarray(rows, np.int32)))


def _in_java(table: Table) -> Any:
    """The table's twin in the JVM. It is made once, and lives as long as the table."""
    with _transferring:
        if table not in _transferred:
            _transferred[table] = _transfer(table)
        return _transferred[table]


def _transfer(table: Table) -> Any:
    twin = java("mlstrat.bridge.DataTable")(table.relation)
    with java_errors("Weka cannot read the data", InputError):
        for attribute in table.attributes:
            twin.addAttribute(
                attribute.name, attribute.kind, attribute.values, attribute.date_format
            )
        for column in table.label_columns:
            name = table.attributes[column].name
            twin.addLabel(name, table.label_parents.get(name))
        # Java would hold a copy of the whole arrays beside its rows, and grow its heap for it.
        n_rows = len(table.weights)
        step = 1 + _BLOCK_CELLS * n_rows // (len(table.values) + 1)
        for start in range(0, n_rows, step):
            bounds = table.indptr[start : start + step + 1]
            rows, cells = slice(start, start + step), slice(bounds[0], bounds[-1])
            twin.addRows(
                java_array(bounds - bounds[0]),
                java_array(table.indices[cells]),
                java_array(table.values[cells]),
                java_array(table.weights[rows]),
                java_array(table.sparse_rows[rows]),
            )
    return twin
