"""Any scikit-learn estimator as the learner of a fold.

scikit-learn is imported late. That takes a second, which Mulan's learners are spared.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
from mlstrat_weka.evaluation.folds import Rows
from mlstrat_weka.evaluation.learning.table_rows import TableRows


@dataclass(frozen=True, eq=False)
class SklearnLearner:
    estimator: Any
    has_outside_code = True

    @property
    def description(self) -> str:
        return " ".join(repr(self.estimator).split())

    @property
    def base(self) -> str | None:
        """Those of the Java learners in it. Its title names the others."""
        from mlstrat_weka.evaluation.learning.searches import java_estimators

        bases = (one.java_learner().base for one in java_estimators(self.estimator))
        return " or ".join(dict.fromkeys(filter(None, bases))) or None

    def __str__(self) -> str:
        return _title(self.estimator)

    def __getstate__(self) -> dict[str, Any]:
        # A child process cannot import the classes of a script or a notebook.
        by_value = joblib.wrap_non_picklable_objects(self.estimator, keep_wrapper=False)
        return vars(self) | {"estimator": by_value}

    def features(self, table: Table) -> Any:
        from mlstrat_weka.evaluation.learning.searches import only_searches_java

        refuse_unmeasured(self, table)
        if len(table.attributes) == len(table.label_columns):
            raise InputError("the data has only labels, and no feature to learn from")
        if (table.weights != 1).any():
            raise InputError(f"the rows have weights, which {self} would not be given")
        return TableRows(table) if only_searches_java(self.estimator) else features_of(table)

    def train(
        self, features: Any, table: Table, rows: Rows, groups: Rows | None, seed: int
    ) -> tuple[Callable[[Rows], Predictions], dict[str, str]]:
        """What predicts some rows of the table, and the values that a search chose."""
        fitted, chosen = self.fitted(features, table, rows, groups, seed)
        return lambda test: fitted.predict(features[test], len(table.label_columns)), chosen

    def fitted(
        self, features: Any, table: Table, rows: Rows, groups: Rows | None, seed: int
    ) -> tuple["SklearnLearner", dict[str, str]]:
        """A trained copy, and the values that a search chose."""
        from mlstrat_weka.evaluation.learning.searches import give_groups, last_step, seeded

        with self._explained():
            estimator = seeded(self.estimator, seed)
            keywords = {} if groups is None else give_groups(estimator, groups[rows], seed)
            estimator.fit(features[rows], truth_in(table, rows).astype(np.int64), **keywords)
        best = getattr(last_step(estimator)[1], "best_params_", {})
        chosen = {name: " ".join(str(value).split()) for name, value in best.items()}
        return SklearnLearner(estimator), chosen

    def predict(self, features: Any, n_labels: int) -> Predictions:
        with self._explained():
            predictions = _predict(self.estimator, features)
        for output, values in predictions.items():
            if values.shape != (features.shape[0], n_labels) or np.isnan(values).any():
                raise InputError(f"the {output} of {self} lack a number for some row or label")
        return predictions

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except JavaError:
            raise
        except Exception as error:
            raise InputError(f"{self} failed: {type(error).__name__}: {error}") from error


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
