"""A trained scikit-learn estimator as the content of a model."""

import pickle

import joblib
import numpy as np
import scipy.sparse

from mlstrat_weka.bridge.measures import Predictions
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.folds import Rows
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner


def trained_content(
    learner: SklearnLearner, table: Table, groups: Rows | None, seed: int
) -> tuple[bytes, dict[str, str]]:
    """The pickle of the estimator trained on all rows, and the values that a search chose."""
    features, rows = learner.features(table), np.arange(len(table.weights))
    fitted, chosen = learner.fitted(features, table, rows, groups, seed)
    # This keeps the lambdas in an estimator, and the classes of a script or a notebook.
    estimator = joblib.wrap_non_picklable_objects(fitted.estimator, keep_wrapper=False)
    try:
        return pickle.dumps((estimator, scipy.sparse.issparse(features))), chosen
    except Exception as error:  # The user's own code runs here.
        raise InputError(f"{learner} cannot be kept as a model: {error}") from error


def predict_with(content: bytes, table: Table) -> Predictions:
    try:
        estimator, was_sparse = pickle.loads(content)
    except ImportError as error:
        raise InputError(
            f"the model was not loaded: {error}. Install that module, or run this in its folder"
        ) from error
    except Exception as error:  # The user's own code runs here.
        raise InputError(f"the model was not loaded: {type(error).__name__}: {error}") from error
    learner = SklearnLearner(estimator)
    features = learner.features(table)
    # The new rows may come from another kind of file, and some estimators take only one form.
    if was_sparse and not scipy.sparse.issparse(features):
        features = scipy.sparse.csr_array(features)
    elif scipy.sparse.issparse(features) and not was_sparse:
        features = features.toarray()
    return learner.predict(features, len(table.label_columns))
