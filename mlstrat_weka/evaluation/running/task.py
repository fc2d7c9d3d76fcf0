"""One unit of work: train on some rows, predict others, and score the predictions."""

import math
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.bridge.instances import mulan_rows, truth_in
from mlstrat_weka.bridge.measures import Convention, Predictions
from mlstrat_weka.bridge.scoring import score, with_ranking
from mlstrat_weka.bridge.training import Stop, predict, train
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.learning.choice import AnyLearner
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner
from mlstrat_weka.evaluation.learning.tuning import settled
from mlstrat_weka.pickling import State, Stored


class Job(Protocol):
    """Work on a table, which can be sent to a child process."""

    @property
    def learner(self) -> object:
        """For messages."""

    def run(self, table: Table) -> Any: ...


@dataclass(frozen=True, eq=False)
class Outcome(Stored):
    """A fold's ``Scores``, and the time that they took."""

    scores: dict[str, float]
    undefined_labels: int
    seconds: float
    left_out: dict[str, str] = field(default_factory=dict)
    per_label: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    """Empty unless the fold asks for them, like ``predictions``."""
    predictions: Predictions = field(default_factory=dict)
    train_seconds: float = math.nan
    """By the clock, with any tuning. NaN in what 0.2.0 and earlier stored."""
    predict_seconds: float = math.nan
    tuned: dict[str, str] = field(default_factory=dict)
    """The values that tuning or a search chose."""

    _version = 3

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        state.pop("crisp", None)
        return {"tuned": {}} | state


@dataclass(frozen=True, eq=False)
class Fold:
    """Train a learner on some rows of a table, and measure it on others."""

    train: NDArray[np.integer[Any]]
    test: NDArray[np.integer[Any]]
    learner: AnyLearner
    measures: tuple[str, ...]
    seed: int
    per_label: bool = False
    predictions: bool = False
    groups: NDArray[np.int64] | None = None
    """Of all rows. The inner folds of tuning and searches keep them whole."""
    convention: Convention = "neutral"

    def run(self, table: Table, stop: Stop = None) -> Outcome:
        if not (len(self.train) and len(self.test)):
            raise InputError(
                f"a fold needs training and test rows, not {len(self.train)} and {len(self.test)}"
            )
        # No learner is charged for putting the data in the form that it takes.
        if isinstance(self.learner, SklearnLearner):
            features = self.learner.features(table)
            started = time.perf_counter()
            predictor, tuned = self.learner.train(
                features, table, self.train, self.groups, self.seed
            )
        else:
            mulan_rows(table, [])
            started = time.perf_counter()
            learner, tuned = settled(
                self.learner, table, self.train, self.groups, self.seed, stop, self.convention
            )
            trained = train(learner, table, self.train, self.seed, stop)
            predictor = partial(predict, trained, table, stop=stop)
        trained_at = time.perf_counter()
        predictions = predictor(self.test)
        predicted_at = time.perf_counter()
        if self.predictions:
            predictions = with_ranking(predictions)
        truth = truth_in(table, self.test)
        scores = score(truth, predictions, self.measures, table, self.convention)
        return Outcome(
            scores.values,
            scores.undefined_labels,
            time.perf_counter() - started,
            scores.left_out,
            scores.per_label if self.per_label else {},
            predictions if self.predictions else {},
            trained_at - started,
            predicted_at - trained_at,
            tuned,
        )


@dataclass(frozen=True, eq=False)
class _OnData:
    data: Dataset


@dataclass(frozen=True, eq=False)
class Task(Fold, _OnData):
    """``Task(data, train, test, learner, measures, seed)``: a fold, and the data that it is of."""

    def without_data(self) -> Fold:
        """The data travels apart, once for all its tasks."""
        return Fold(**{name: value for name, value in vars(self).items() if name != "data"})
