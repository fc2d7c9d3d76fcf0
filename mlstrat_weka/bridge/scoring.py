"""Trains one learner on one fold in this process's JVM, and scores it with Mulan's measures."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java, java_errors
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import MEASURES, OUTPUTS, Measure
from mlstrat_weka.bridge.objects import TREE
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError, JavaError

_RECALL_LEVELS = 10  # As in Mulan's Evaluator.


@dataclass(frozen=True, eq=False)
class Fold:
    """Train a learner on some rows of a table, and measure it on others."""

    train: NDArray[np.integer[Any]]
    test: NDArray[np.integer[Any]]
    learner: Learner
    measures: tuple[str, ...]
    seed: int
    per_label: bool = False
    predictions: bool = False


@dataclass(frozen=True, eq=False)
class Outcome:
    scores: dict[str, float]
    """Mulan's number for each measure that is not left out, and NaN where Mulan has none."""
    undefined_labels: int
    """How many labels have no positive test row."""
    seconds: float
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each of the other measures has no score."""
    per_label: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    """On request, each label's value of the macro-averaged measures."""
    predictions: dict[str, NDArray[Any]] = field(default_factory=dict)
    """On request, the bipartition, ranking and confidences, as far as the learner gives them."""


def score_fold(table: Table, fold: Fold, stop: threading.Event | None = None) -> Outcome:
    """Setting ``stop`` gives up on the fold, as Ctrl-C does on the main thread."""
    if not (len(fold.train) and len(fold.test)):
        raise InputError(
            f"a fold needs training and test rows, not {len(fold.train)} and {len(fold.test)}"
        )
    train, test = mulan_rows(table, fold.train), mulan_rows(table, fold.test)
    learner = fold.learner._build(fold.seed, len(table.label_columns))
    started = time.perf_counter()
    try:
        with java_errors(f"{fold.learner} failed"):
            predicted = _wait(java("mlstrat.bridge.Predictions").start(learner, train, test), stop)
    except JavaError as error:
        _explain_refusal(error, table, fold.learner)
        raise

    outputs = {name: getattr(predicted, name)() for name in OUTPUTS}
    scores, left_out, per_label = {}, {}, {}
    for name in fold.measures:
        measure = MEASURES[name]
        if outputs[measure.needs] is None:
            left_out[name] = f"the learner gives no {measure.needs}"
        elif measure.takes == "hierarchy" and not table.label_parents:
            left_out[name] = "the labels have no hierarchy"
        else:
            with java_errors(f"measuring {name} of {fold.learner}"):
                made = _new_measure(measure, test)
                scores[name] = float(predicted.score(made))
                if fold.per_label and (values := predicted.perLabel(made)) is not None:
                    per_label[name] = np.array(values)
    wanted = outputs if fold.predictions else {}
    return Outcome(
        scores,
        int(predicted.undefinedLabels()),
        time.perf_counter() - started,
        left_out,
        per_label,
        {name: np.array(rows) for name, rows in wanted.items() if rows is not None},
    )


def _wait(future: Any, stop: threading.Event | None) -> Any:
    """Python sees Ctrl-C only between calls to Java, so wait in short turns."""
    milliseconds = java("java.util.concurrent.TimeUnit").MILLISECONDS
    try:
        while not (stop and stop.is_set()):
            with suppress(java("java.util.concurrent.TimeoutException")):
                return future.get(50, milliseconds)
        raise JavaError("the run was stopped")
    finally:
        future.cancel(True)


def _new_measure(measure: Measure, test: Any) -> Any:
    name = measure.java_class
    arguments = {
        "nothing": (),
        "labels": (test.getNumLabels(),),
        "labels and recall levels": (test.getNumLabels(), _RECALL_LEVELS),
        "hierarchy": (test,),
    }[measure.takes]
    return java(name if "." in name else f"mulan.evaluation.measure.{name}")(*arguments)


def _explain_refusal(failure: JavaError, table: Table, learner: Learner) -> None:
    """Weka's two common refusals of a data set, with what to do about them."""
    if "Cannot handle string attributes" in str(failure):
        texts = [attribute.name for attribute in table.attributes if attribute.kind == "string"]
        raise InputError(
            f"{learner} cannot learn from text, and these features are text: {first_few(texts)}. "
            "Leave them out with --ignore (ignore= in Python), or filter them with a base such as "
            '"FilteredClassifier -F weka.filters.unsupervised.attribute.StringToWordVector '
            f'-W {TREE}"'
        ) from failure
    if "does not implement the WeightedInstancesHandler" in str(failure):
        raise InputError(
            f"the rows have weights, which the base of {learner} cannot use. Choose one that can, "
            'such as "Logistic" or "J48", or ignore them with the base '
            '"LibLINEAR -S 0 -P -do-not-check-capabilities"'
        ) from failure
