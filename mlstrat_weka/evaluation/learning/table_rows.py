"""Rows that pass through scikit-learn's searches to a Java learner, as Weka holds them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from mlstrat_weka.data.feature_matrix import features_of
from mlstrat_weka.data.table import Table


@dataclass(frozen=True, eq=False)
class TableRows:
    """An ``X`` whose nominal features stay nominal. To other estimators it is a plain matrix."""

    table: Table

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.table.attributes) - len(self.table.label_columns)

    def __len__(self) -> int:
        return len(self.table.weights)

    def __getitem__(self, key: Any) -> "TableRows":
        rows = key[0] if isinstance(key, tuple) else key
        return TableRows(self.table.take(np.arange(len(self))[rows]))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        numbers = features_of(self.table)
        if scipy.sparse.issparse(numbers):
            numbers = numbers.toarray()
        return np.asarray(numbers, dtype)
