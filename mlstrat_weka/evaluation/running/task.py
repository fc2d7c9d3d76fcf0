"""One unit of work: train on some rows, predict others, and score the predictions."""

import time
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.bridge.instances import truth_in
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import Predictions
from mlstrat_weka.bridge.scoring import score, with_ranking
from mlstrat_weka.bridge.training import Stop, predict, train
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner
from mlstrat_weka.pickling import Stored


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


@dataclass(frozen=True, eq=False)
class Fold:
    """Train a learner on some rows of a table, and measure it on others."""

    train: NDArray[np.integer[Any]]
    test: NDArray[np.integer[Any]]
    learner: Learner | SklearnLearner
    measures: tuple[str, ...]
    seed: int
    per_label: bool = False
    predictions: bool = False

    def run(self, table: Table, stop: Stop = None) -> Outcome:
        if not (len(self.train) and len(self.test)):
            raise InputError(
                f"a fold needs training and test rows, not {len(self.train)} and {len(self.test)}"
            )
        started = time.perf_counter()
        if isinstance(self.learner, Learner):
            trained = train(self.learner, table, self.train, self.seed, stop)
            predictions = predict(trained, table, self.test, stop)
        else:
            predictions = with_ranking(
                self.learner.train_and_predict(table, self.train, self.test, self.seed)
            )
        scores = score(truth_in(table, self.test), predictions, self.measures, table)
        return Outcome(
            scores.values,
            scores.undefined_labels,
            time.perf_counter() - started,
            scores.left_out,
            scores.per_label if self.per_label else {},
            predictions if self.predictions else {},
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
