"""Features that should not be learnt from, such as those that the folds were made from."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge.instances import sparse_cells
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import EvaluationWarning, InputError, warn
from mlstrat_weka.evaluation.folds import Plan
from mlstrat_weka.evaluation.header import feature_columns
from mlstrat_weka.splitting.keys import Keys, as_keys
from mlstrat_weka.splitting.resolving import Resolved


def warn_of_features(data: Dataset, plan: Plan, fixed: Any = None) -> None:
    table = data.table()
    require_finite(table)
    for column in plan.resolved.group_columns:
        if isinstance(column.source, str | None):
            _warn(_columns_dividing_like(table, column.codes), "groups")
    if plan.resolved.ids and plan.resolved.ids.source is None:
        _warn(_columns_dividing_like(table, plan.resolved.ids.codes), "ids")
    if plan.given and plan.splits:
        _warn_of_columns_behind(table, plan.splits[0].assignment)
    if np.shape(fixed) == (data.labels.n_rows,):
        _warn(_columns_dividing_like(table, fixed), "fixed parts")


def features_to_learn_from(data: Dataset, resolved: Resolved) -> Dataset:
    """Without the columns of ids and groups, from which a learner would recall the labels.

    Keys that came as an array have no name, so their column is known by its values.
    """
    data = data.without(resolved.key_columns)
    for keys in (resolved.ids, *resolved.group_columns):
        if keys is None or keys.source is not None:
            continue
        alike = _columns_dividing_like(data.table(), keys.codes)
        named = set(data.feature_names())
        data = data.without([name for name in alike if name in named and _holds(data, name, keys)])
    return data


def require_finite(table: Table) -> None:
    columns = np.unique(table.indices[np.isinf(table.values)])
    names = [table.attributes[column].name for column in columns]
    if names:
        raise InputError(
            f"{first_few(names)} has infinite values, from which LibLINEAR and most other "
            "classifiers learn nothing at all. Make them finite or missing"
        )


def _holds(data: Dataset, name: str, keys: Keys) -> bool:
    column = as_keys("groups", data.column(name), len(keys.codes), may_lack=True)
    return column.likenesses == keys.likenesses


def _columns_dividing_like(table: Table, values: Any) -> list[str]:
    """``values`` has one for each row, such as its group."""
    classes, distinct = pd.factorize(np.asarray(values, object), use_na_sentinel=False)
    return [name for name, count in _deciding(table, classes) if count == len(distinct)]


def _warn_of_columns_behind(table: Table, assignment: NDArray[Any]) -> None:
    """A ready split does not say what it was made from. But equal values there share a part."""
    found = [name for name, count in _deciding(table, assignment) if count <= len(assignment) / 2]
    _warn(found, "parts of the split, or groups that it keeps together")


def _deciding(table: Table, classes: NDArray[Any]) -> Iterator[tuple[str, int]]:
    """The features whose value tells a row's class, each with its number of distinct values."""
    sizes, by_column = np.bincount(classes), sparse_cells(table).tocsc()
    zeros = len(classes) - np.diff(by_column.indptr)
    for name, column in feature_columns(table).items():
        if len(sizes) < 2 or zeros[column] > sizes.max():
            continue
        cells = by_column[:, [column]].toarray()[:, 0]
        if (cells > np.floor(cells)).any():  # A measurement: distinct values that name nothing.
            continue
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        if len(pd.unique(codes * len(sizes) + classes)) == len(distinct):
            yield name, len(distinct)


def _warn(names: list[str], what: str) -> None:
    if names:
        warn(
            f"the learners train on {first_few(names)}, which holds the {what}. Leave it out "
            "with --ignore (ignore= in load), or drop it from X",
            EvaluationWarning,
        )
