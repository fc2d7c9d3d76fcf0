"""Mulan's and MEKA's learners as scikit-learn estimators."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from mlstrat_weka.bridge.instances import check_mulan_labels
from mlstrat_weka.bridge.measures import Output, Predictions
from mlstrat_weka.bridge.own_learners import is_on_users_classpath
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.row_index import shared_index
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.header import feature_columns
from mlstrat_weka.evaluation.learning.choice import AnyLearner, as_learner
from mlstrat_weka.evaluation.learning.table_rows import TableRows
from mlstrat_weka.evaluation.learning.tuning import java_learner
from mlstrat_weka.evaluation.models.label_values import as_classes, cells_in, values_in
from mlstrat_weka.evaluation.models.model import Model, fit_model, read_model
from mlstrat_weka.evaluation.models.new_rows import read_rows
from mlstrat_weka.evaluation.suspect_features import features_to_learn_from
from mlstrat_weka.formats.loading import load, load_features
from mlstrat_weka.labels import as_labels
from mlstrat_weka.pickling import Stored
from mlstrat_weka.splitting.groups import columns_given, joined
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.resolving import resolve
from mlstrat_weka.storage.output import new_file


class JavaClassifier(Stored, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """What the two estimators share. A learner's options are parameters like the declared ones."""

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        learner: object = "BR",
        base: object = None,
        *,
        threshold: float | str | None = None,
        random_state: int | None = 0,
        **options: object,
    ) -> None:
        self.learner = learner
        self.base = base
        self.threshold = threshold
        self.random_state = random_state
        self._options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, with the options that were given by keyword.

        Parameters
        ----------
        deep : bool, default True
            Has no effect, as no parameter is an estimator.
        """
        return {**super().get_params(deep=False), **self._options}

    def set_params(self, **params: object) -> Self:
        """Set parameters, and return the estimator.

        Parameters
        ----------
        **params
            Parameters, and any of the learner's options. ``fit`` checks them.
        """
        declared = super().get_params(deep=False)
        self._options = self._options | {k: v for k, v in params.items() if k not in declared}
        super().set_params(**{k: v for k, v in params.items() if k in declared})
        return self

    def fit(self, X: Any, y: Any = None, groups: Any = None, ids: Any = None) -> Self:
        """Train, and return the estimator.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame of shape (n_rows, n_features), or a Dataset
            Text and categorical columns are nominal features, and NaN is a missing value.
        y : labels of shape (n_rows, n_labels), default None
            In any form that ``stratify`` takes. A Dataset brings its own.
        groups : array of shape (n_rows,), or the names of columns of X, default None
            As for ``stratify``. The folds that tune the learner keep each group whole. A column of
            groups is no feature.
        ids : array of shape (n_rows,), or the name of a column of X, default None
            As for ``stratify``. That column is no feature either.
        """
        if isinstance(X, Dataset) == (y is not None):
            raise InputError(
                "fit requires y to be passed, but the target y is None"
                if y is None
                else "a Dataset brings its labels, so give no y. Or give data.features and y"
            )
        if isinstance(X, TableRows):
            table, values = X.table, None
            grouped = None if groups is None else joined(columns_given(groups, len(table.weights)))
        else:
            data = X if isinstance(X, Dataset) else load(X, y)
            check_mulan_labels(data.labels)
            resolved = resolve(data, Request(ids=ids, groups=groups))
            # New rows of an array must have every column that these had.
            if isinstance(X, Dataset) or hasattr(X, "columns"):
                data = features_to_learn_from(data, resolved)
            table, values = data.table(), values_in(y, data.labels)
            grouped = resolved.groups
        codes = None if grouped is None else grouped.codes
        model, self.best_params_ = fit_model(self.java_learner(), table, self.java_seed(), codes)
        return self._adopt(replace(model, label_values=values))

    def predict(self, X: Any) -> NDArray[Any]:
        """The labels that the learner chooses.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame of shape (n_rows, n_features), or a Dataset
            Columns are matched by name if they have names here and had in ``fit``.

        Returns
        -------
        array of shape (n_rows, n_labels)
            In the values that ``fit`` saw, such as -1 and 1. After a Dataset, or rows of tags, they
            are 0 and 1.
        """
        chosen = self._output(X, "bipartition")
        return np.where(chosen, self.classes_[:, 1], self.classes_[:, 0])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows whose labels are all predicted rightly.

        Parameters
        ----------
        X : shape (n_rows, n_features), or a Dataset
            As for ``predict``.
        y : shape (n_rows, n_labels)
            The true labels, in any pair of values that ``fit`` takes.
        sample_weight : shape (n_rows,) or None, default None
            Each row's weight.
        """
        shared_index({"X": X, "y": y, "sample_weight": sample_weight})
        chosen = self._output(X, "bipartition").astype(np.int8)
        if scipy.sparse.issparse(y) or cells_in(y, chosen.shape[1]) is not None:
            y = as_labels(y).toarray()
        return float(accuracy_score(y, chosen, sample_weight=sample_weight))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Confidences of shape (n_rows, n_labels): probabilities or shares of votes.

        Parameters
        ----------
        X : shape (n_rows, n_features), or a Dataset
            As for ``predict``.
        """
        return self._output(X, "confidences")

    def predictions(self, source: Any, **layout: Any) -> pd.DataFrame:
        """All that the learner says of each row, as ``mlstrat predict`` writes it.

        Parameters
        ----------
        source : path, list of paths, or X as for ``predict``
            The rows, which need no labels. Of a file, only the model's features are read.
        **layout
            How a file is written, in the keywords of ``load``, such as ``delimiter``.

        Returns
        -------
        DataFrame
            ``["bipartition"]`` (booleans), ``["ranking"]`` (1 is best) and ``["confidences"]``
            have a column per label, as far as the learner gives them.
        """
        check_is_fitted(self)
        first = source[0] if isinstance(source, list | tuple) and source else source
        if isinstance(first, str | os.PathLike) or layout:
            outputs = self._model.predict(read_rows(source, self._model.header, **layout))
        else:
            outputs = self._outputs(source)
        frames = {k: pd.DataFrame(v, columns=self.label_names_) for k, v in outputs.items()}
        return pd.concat(frames, axis=1).rename_axis("row")

    def as_text(self) -> str:
        """The trained model for people to read.

        That is the base models of BR, CC and LP, the tree of MLC45, the rules of MMAC, or what your
        own class's ``toString`` gives.
        """
        check_is_fitted(self)
        return self._model.as_text()

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model file that ``load_model`` and ``mlstrat predict`` read.

        Parameters
        ----------
        path : str or path
            The file.
        force : bool, default False
            Replace the file if it exists.
        """
        check_is_fitted(self)
        with new_file(Path(path), force=force, inputs=[]) as unfinished:
            unfinished.write_bytes(self._model.to_bytes())

    def java_learner(self) -> AnyLearner:
        if hasattr(self.learner, "fit"):
            if self._options or self.base is not None or self.threshold is not None:
                raise InputError("an estimator takes no options here. Set its own parameters")
            return as_learner(self.learner)[0]
        threshold = {} if self.threshold is None else {"threshold": self.threshold}
        return java_learner(self._named(), self.base, **self._options, **threshold)

    def java_seed(self) -> int:
        if not isinstance(self.random_state, int | np.integer | None):
            raise InputError(f"random_state must be a whole number, not {self.random_state!r}")
        seed = int(self.random_state or 0)
        if isinstance(self.learner, JavaClassifier):
            seed += self.learner.java_seed()
        return seed

    def _named(self) -> object:
        return self.learner

    def _adopt(self, model: Model) -> Self:
        names = list(feature_columns(model.header))
        self._model = model
        self.label_names_ = model.label_names
        self.classes_ = as_classes(model.label_values or [[0, 1]] * len(self.label_names_))
        self.n_features_in_ = len(names)
        self.__dict__.pop("feature_names_in_", None)
        if names != [f"x{column}" for column in range(len(names))]:
            self.feature_names_in_ = np.array(names, object)
        return self

    def _output(self, X: Any, output: Output) -> NDArray[Any]:
        if output not in (predictions := self._outputs(X)):
            problem = f"{self._model.learner.split()[0]} gives no {output}"
            if output == "bipartition":
                problem += ". RCut over it chooses the best-ranked labels"
            raise InputError(problem)
        return predictions[output]

    def _outputs(self, X: Any) -> Predictions:
        check_is_fitted(self)
        if isinstance(X, TableRows):
            return self._model.predict(X.table)
        has_names = isinstance(X, Dataset) or hasattr(X, "columns")
        table = X.table() if isinstance(X, Dataset) else load_features(X)
        features = feature_columns(table)
        # A frame's columns may be called x0, x1 and so on, as those of an array are.
        names_fit = feature_columns(self._model.header).keys() <= features.keys()
        by_name = has_names and (names_fit or hasattr(self, "feature_names_in_"))
        if not by_name and len(features) != self.n_features_in_:
            raise InputError(
                f"X has {len(features)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input. Reshape your data to the form that "
                "fit had, with a row per example"
            )
        return self._model.predict(table, by_name)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.categorical = True
        tags.input_tags.string = True
        tags.target_tags.multi_output, tags.target_tags.single_output = True, False
        tags.classifier_tags.multi_label, tags.classifier_tags.multi_class = True, False
        return tags


class MulanClassifier(JavaClassifier):
    """One of Mulan's learners as a scikit-learn estimator, for two or more binary labels.

    Parameters
    ----------
    learner : str, Learner, Java object or estimator, default "BR"
        A name with any options, such as ``"MLkNN k=10"``. With ``"MLkNN k=5|10"``, ``fit``
        tunes the option. Give a scikit-learn estimator to save it as a model file.
    base : str or None, default None
        A Weka classifier with its options, such as ``"J48 -C 0.1"``. None leaves the learner's
        default.
    threshold : float, "pcut" or None, default None
        The least confidence of a predicted label. None leaves the choice to the learner. "pcut"
        sets it so that the training rows get as many labels as they have.
    random_state : int or None, default 0
        Seeds the learners that take a seed. None is 0.
    **options
        The learner's options, such as ``k=10``. They override those in ``learner``, and a search
        may set them whether or not they were given here.

    Attributes
    ----------
    label_names_ : list of n_labels str
        The columns of the predictions.
    classes_ : array of shape (n_labels, 2)
        Each label's negative and positive value.
    n_features_in_ : int
        The number of features.
    feature_names_in_ : array of shape (n_features,)
        Only if the features had names.
    best_params_ : dict
        After ``fit``, the value that was chosen for each option that listed several, as text.
    """


class MekaClassifier(JavaClassifier):
    """One of MEKA's learners as a scikit-learn estimator. MEKA need not be installed.

    Parameters
    ----------
    learner : str, default "BR"
        A name with any of MEKA's options, such as ``"RAkEL -k 4 -W
        weka.classifiers.functions.SMO"``.
    base : str or None, default None
        What ``-W`` names, with its options, such as ``"J48 -C 0.1"``. None leaves MEKA's default.
    threshold : float, "pcut" or None, default None
        As for ``MulanClassifier``.
    random_state : int or None, default 0
        Added to MEKA's default seed, unless ``-S`` is given.
    **options
        MEKA's options by their letters, such as ``k=4`` for ``-k 4``. They override those in
        ``learner``, and a search may set them whether or not they were given here.

    Attributes
    ----------
    label_names_, classes_, n_features_in_, feature_names_in_, best_params_
        As for ``MulanClassifier``.
    """

    def _named(self) -> object:
        if not isinstance(self.learner, str):
            return self.learner
        text = self.learner.strip()
        if is_on_users_classpath(text.partition(" ")[0]):
            return text
        return f"meka.{text.removeprefix('meka.')}"


def load_model(
    path: str | os.PathLike[str], *, trust: bool = False
) -> MulanClassifier | MekaClassifier:
    """The fitted estimator in a file from ``save`` or ``mlstrat train``, of any release so far.

    Parameters
    ----------
    path : str or path
        The file.
    trust : bool, default False
        Accept any class in it, as your own learner or a base from a Weka package needs. A file can
        then run any code, like a pickle.
    """
    model = read_model(Path(path), trust)
    kind = MekaClassifier if model.learner.startswith("meka.") else MulanClassifier
    return kind(model.learner, random_state=model.seed)._adopt(model)
