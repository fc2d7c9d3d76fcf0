"""Trains a learner in this process's JVM, and has it predict."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge.instances import has_unmeasured, mulan_rows
from mlstrat_weka.bridge.jvm import java, java_errors
from mlstrat_weka.bridge.learners import Learner, is_built_in
from mlstrat_weka.bridge.measures import OUTPUTS, Predictions
from mlstrat_weka.bridge.meka_learners import MEKA_LEARNERS
from mlstrat_weka.bridge.objects import load_weka_packages
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError, JavaError

Stop = threading.Event | None
"""Setting it gives up on a step, as Ctrl-C does on the main thread."""

_FOR_TEXT = (
    "Leave them out with --ignore (ignore= in Python), or turn them into words with the learner's "
    "option filter=StringToWordVector"
)


@dataclass(frozen=True)
class Trained:
    name: str
    jobject: Any


def train(learner: Learner, table: Table, rows: ArrayLike, seed: int, stop: Stop = None) -> Trained:
    instances = mulan_rows(table, rows)
    # A filter or the user's own class may look for a feature by its name.
    if not learner.has_filter and is_built_in(learner.name):
        java("mlstrat.bridge.ReservedNames").free(instances)
    untrained = _suited(learner, table).build(seed, len(table.label_columns))
    with _explained(str(learner), table):
        started = java("mlstrat.bridge.Trained").train(untrained, instances)
        return Trained(str(learner), _wait(started, stop))


def predict(trained: Trained, table: Table, rows: ArrayLike, stop: Stop = None) -> Predictions:
    """The table must have the attributes of the one that was trained on."""
    instances = mulan_rows(table, rows)
    with _explained(trained.name, table):
        predicted = _wait(trained.jobject.predict(instances), stop)
        outputs = {name: getattr(predicted, name)() for name in OUTPUTS}
    return {name: np.array(values) for name, values in outputs.items() if values is not None}


def serialize(trained: Trained) -> bytes:
    with java_errors(f"{trained.name} cannot be kept as a model"):
        return bytes(_wait(trained.jobject.save(), None))


def deserialize(name: str, content: bytes, trusted: bool) -> Trained:
    """Content that is not trusted may hold only the classes that a model needs."""
    if trusted:
        load_weka_packages()
    try:
        with java_errors("the model was not loaded", InputError):
            return Trained(name, _wait(java("mlstrat.bridge.Trained").load(content, trusted), None))
    except InputError as error:
        if trusted and "ClassNotFoundException" in str(error):
            raise InputError(f"{error}. Put the jar with that class on CLASSPATH") from error
        if trusted or "holds the Java class" not in str(error):
            raise
        raise InputError(
            f"{error}, which no built-in learner needs. If you made the file or trust its maker, "
            "load it with --trust (trust=True in Python)"
        ) from error


def as_text(trained: Trained, label_names: list[str]) -> str:
    with java_errors(f"{trained.name} cannot be printed"):
        text = trained.jobject.text(label_names)
    if text is None:
        raise InputError(
            f"a model of {trained.name} has no readable form. BR, CC, LP, MLC45 and MMAC have one"
        )
    return str(text)


def refuse_unmeasured(learner: object, table: Table) -> None:
    if has_unmeasured(table):
        raise InputError(
            f"some labels were not measured, and {learner} would learn them as negatives. Use "
            "Mulan's BR, which trains each label on its measured rows, or load the data with "
            '--missing negative (missing="negative" in Python) if they are negatives'
        )


def refuse_text(table: Table, user: str) -> None:
    """Weka holds a text as a position in the header, and many learners swap a row's header."""
    if texts := _text_features(table):
        raise InputError(
            f"{user} cannot use text, and these features are text: {first_few(texts)}. {_FOR_TEXT}"
        )


def _text_features(table: Table) -> list[str]:
    return [attribute.name for attribute in table.attributes if attribute.kind == "string"]


def _suited(learner: Learner, table: Table) -> Learner:
    """The learner as it must be set for this table. Mulan would take most misfits silently."""
    if len(table.attributes) == len(table.label_columns):
        raise InputError("the data has only labels, and no feature to learn from")
    if learner.name == "HMC":
        _check_hierarchy(table)
    if learner.name in MEKA_LEARNERS and not learner.has_filter:
        refuse_text(table, "MEKA's learners")
    if learner.name == "BR" and has_unmeasured(table):
        return Learner(learner, fast=False)  # The fast one shares its rows among the labels.
    refuse_unmeasured(learner, table)
    return learner


def _check_hierarchy(table: Table) -> None:
    if not table.label_parents:
        raise InputError("HMC needs a hierarchy of labels, from nested labels in Mulan's XML file")
    names = (table.attributes[column].name for column in table.label_columns)
    parents = {name: table.label_parents.get(name) for name in names}
    children = Counter(parents.values())
    if alone := [name for name, parent in parents.items() if children[parent] == 1]:
        raise InputError(
            "HMC learns the children of each parent together, and these labels have no sibling: "
            f"{first_few(alone)}. Move them in the XML file, or choose another learner"
        )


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
def _explained(learner: str, table: Table) -> Iterator[None]:
    """Weka's and Mulan's common refusals of a data set, with what to do about them."""
    try:
        with java_errors(f"{learner} failed"):
            yield
    except JavaError as failure:
        if "Cannot handle string attributes" in str(failure):
            texts = _text_features(table)
            raise InputError(
                f"{learner} cannot learn from text, and these features are text: "
                f"{first_few(texts)}. {_FOR_TEXT}"
            ) from failure
        if "does not implement the WeightedInstancesHandler" in str(failure):
            raise InputError(
                f"the rows have weights, which the base of {learner} cannot use. Choose one that "
                'can, such as "Logistic" or "J48", or ignore them with the base '
                '"LibLINEAR -S 0 -P -do-not-check-capabilities"'
            ) from failure
        if "Input dimension for the neuron" in str(failure):
            raise InputError(
                f"{learner} has a hidden unit for every five features, which here makes none. "
                "Give it some, as with hidden=4"
            ) from failure
        raise
