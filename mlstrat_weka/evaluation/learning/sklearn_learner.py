"""Any scikit-learn estimator as the learner of a fold."""

from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from mlstrat_weka.bridge.instances import truth_in
from mlstrat_weka.bridge.measures import Predictions
from mlstrat_weka.bridge.training import refuse_unmeasured
from mlstrat_weka.data.feature_matrix import features_of
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError, JavaError

Rows = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class SklearnLearner:
    estimator: Any
    groups: NDArray[np.int64] | None = None
    """Of all rows. A search gets those of its training rows, for its inner folds."""

    @property
    def description(self) -> str:
        return " ".join(repr(self.estimator).split())

    def __str__(self) -> str:
        return _title(self.estimator)

    def __getstate__(self) -> dict[str, Any]:
        # A child process cannot import the classes of a script or a notebook.
        by_value = joblib.wrap_non_picklable_objects(self.estimator, keep_wrapper=False)
        return vars(self) | {"estimator": by_value}

    def train_and_predict(self, table: Table, train: Rows, test: Rows, seed: int) -> Predictions:
        from sklearn.base import clone  # It takes a second, which Mulan's learners are spared.
        from sklearn.utils import _safe_indexing

        refuse_unmeasured(self, table)
        if (table.weights != 1).any():
            raise InputError(f"the rows have weights, which {self} would not be given")
        features, labels = features_of(table), truth_in(table, train).astype(np.int64)
        try:
            estimator = clone(self.estimator)
            unseeded = [
                name
                for name, value in estimator.get_params().items()
                if name.split("__")[-1] == "random_state" and value is None
            ]
            estimator.set_params(**dict.fromkeys(unseeded, seed % 2**32))
            searches = hasattr(estimator, "param_grid") or hasattr(estimator, "param_distributions")
            groups = {"groups": self.groups[train]} if searches and self.groups is not None else {}
            estimator.fit(_safe_indexing(features, train), labels, **groups)
            predictions = _predict(estimator, _safe_indexing(features, test))
        except JavaError:
            raise
        except Exception as error:
            raise InputError(f"{self} failed: {type(error).__name__}: {error}") from error
        for output, values in predictions.items():
            if values.shape != (len(test), labels.shape[1]) or np.isnan(values).any():
                raise InputError(f"the {output} of {self} lack a number for some row or label")
        return predictions


def _title(estimator: Any) -> str:
    """Such as ``GridSearchCV(OneVsRestClassifier(SVC))``."""
    inner = estimator.steps[-1][1] if hasattr(estimator, "steps") else None
    inner = getattr(estimator, "estimator", inner)
    is_given = inner is not None and {"steps", "estimator"} & estimator.get_params(False).keys()
    return type(estimator).__name__ + (f"({_title(inner)})" if is_given else "")


def _predict(estimator: Any, features: Any) -> Predictions:
    chosen = _dense(estimator.predict(features))
    if not np.isin(chosen, (0, 1)).all():
        raise ValueError("predict gave other values than 0 and 1, so this is no classifier")
    for method in ("predict_proba", "decision_function"):
        if hasattr(estimator, method):
            confidences = getattr(estimator, method)(features)
            if isinstance(confidences, list):
                # An array per label, with a column per class that the training rows had.
                pairs = zip(confidences, estimator.classes_, strict=True)
                confidences = np.column_stack([p[:, classes == 1].sum(1) for p, classes in pairs])
            return {"bipartition": chosen == 1, "confidences": _dense(confidences)}
    return {"bipartition": chosen == 1}


def _dense(values: Any) -> NDArray[np.float64]:
    dense = values.toarray() if scipy.sparse.issparse(values) else values
    return np.ascontiguousarray(dense, np.float64)
