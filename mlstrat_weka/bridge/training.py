"""Trains a learner in this process's JVM, and has it predict."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java, java_errors
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import OUTPUTS, Predictions
from mlstrat_weka.bridge.objects import TREE
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError, JavaError

Stop = threading.Event | None
"""Setting it gives up on a step, as Ctrl-C does on the main thread."""


@dataclass(frozen=True)
class Trained:
    learner: Learner
    jobject: Any


def train(learner: Learner, table: Table, rows: ArrayLike, seed: int, stop: Stop = None) -> Trained:
    instances = mulan_rows(table, rows)
    untrained = learner._build(seed, len(table.label_columns))
    with _explained(learner, table):
        started = java("mlstrat.bridge.Trained").train(untrained, instances)
        return Trained(learner, _wait(started, stop))


def predict(trained: Trained, table: Table, rows: ArrayLike, stop: Stop = None) -> Predictions:
    """The table must have the attributes of the one that was trained on."""
    instances = mulan_rows(table, rows)
    with _explained(trained.learner, table):
        predicted = _wait(trained.jobject.predict(instances), stop)
        outputs = {name: getattr(predicted, name)() for name in OUTPUTS}
    return {name: np.array(values) for name, values in outputs.items() if values is not None}


def _wait(future: Any, stop: Stop) -> Any:
    """Python sees Ctrl-C only between calls to Java, so wait in short turns."""
    milliseconds = java("java.util.concurrent.TimeUnit").MILLISECONDS
    try:
        while not (stop and stop.is_set()):
            with suppress(java("java.util.concurrent.TimeoutException")):
                return future.get(50, milliseconds)
        raise JavaError("the run was stopped")
    finally:
        future.cancel(True)


@contextmanager
def _explained(learner: Learner, table: Table) -> Iterator[None]:
    """Weka's two common refusals of a data set, with what to do about them."""
    try:
        with java_errors(f"{learner} failed"):
            yield
    except JavaError as failure:
        if "Cannot handle string attributes" in str(failure):
            texts = [attribute.name for attribute in table.attributes if attribute.kind == "string"]
            raise InputError(
                f"{learner} cannot learn from text, and these features are text: "
                f"{first_few(texts)}. Leave them out with --ignore (ignore= in Python), or filter "
                'them with a base such as "FilteredClassifier -F '
                f'weka.filters.unsupervised.attribute.StringToWordVector -W {TREE}"'
            ) from failure
        if "does not implement the WeightedInstancesHandler" in str(failure):
            raise InputError(
                f"the rows have weights, which the base of {learner} cannot use. Choose one that "
                'can, such as "Logistic" or "J48", or ignore them with the base '
                '"LibLINEAR -S 0 -P -do-not-check-capabilities"'
            ) from failure
        raise
