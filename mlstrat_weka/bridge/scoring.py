"""Scores predictions, made by any learner, with Mulan's measures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java, java_array, java_errors
from mlstrat_weka.bridge.measures import MEASURES, OUTPUTS, Measure, Predictions
from mlstrat_weka.data.table import Table
from mlstrat_weka.labels import Labels
from mlstrat_weka.pickling import released_names

Truth = NDArray[np.floating[Any]]
"""1 or 0 for each row and label, and NaN where the label was not measured."""

__getattr__ = released_names(__name__)
_RECALL_LEVELS = 10  # As in Mulan's Evaluator.


@dataclass(frozen=True)
class Scores:
    values: dict[str, float]
    """The number for each measure that is not left out, and NaN where it is undefined."""
    undefined_labels: int
    """How many labels have no positive row."""
    left_out: dict[str, str]
    """Why each of the other measures has no value."""
    per_label: dict[str, NDArray[np.float64]]
    """Each label's value of the measures that average over labels."""


def score(
    truth: Truth, predictions: Predictions, measures: Iterable[str], table: Table | None = None
) -> Scores:
    """Mulan's numbers. ``table`` gives the labels' hierarchy."""
    predictions = with_ranking(predictions)
    known = ~np.isnan(truth)
    whole = _Scorer(truth, predictions, table) if known.all() else None
    values, left_out, per_label = {}, {}, {}
    for name in measures:
        measure = MEASURES[name]
        if measure.needs not in predictions:
            left_out[name] = f"the learner gives no {measure.needs}"
        elif measure.takes == "hierarchy" and not (table and table.label_parents):
            left_out[name] = "the labels have no hierarchy"
        else:
            with java_errors(f"measuring {name}"):
                values[name], of_labels = (
                    whole.score(measure) if whole else _on_known(name, truth, predictions, table)
                )
            if of_labels is not None:
                per_label[name] = of_labels
                if name.startswith("geometric"):  # Mulan's product underflows.
                    values[name] = _average(name, of_labels)
    return Scores(values, int((~(truth == 1).any(axis=0)).sum()), left_out, per_label)


def pooled(
    labels: Labels, predictions: Predictions, measures: Iterable[str], table: Table | None = None
) -> Scores:
    """Like ``score``, but an average over labels leaves out those for which it is undefined."""
    scores = score(truth_of(labels), predictions, measures, table)
    for name, of_labels in scores.per_label.items():
        of_labels[labels.counts == 0] = np.nan
        if np.isnan(of_labels).any():
            scores.values[name] = _average(name, of_labels[~np.isnan(of_labels)])
    return scores


def truth_of(labels: Labels) -> Truth:
    truth = labels.toarray().astype(np.float32)
    if labels.unknown is not None:
        truth[labels.unknown.toarray() == 1] = np.nan
    return truth


def with_ranking(predictions: Predictions) -> Predictions:
    """Confidences rank the labels, with ties broken in Mulan's way."""
    if "ranking" in predictions or "confidences" not in predictions:
        return predictions
    ranking = java("mlstrat.bridge.Scorer").rank(java_array(predictions["confidences"]))
    return predictions | {"ranking": np.array(ranking)}


def new_measure(measure: Measure, n_labels: int, table: Table | None = None) -> Any:
    name = measure.java_class
    new = java(name if "." in name else f"mulan.evaluation.measure.{name}")
    match measure.takes:
        case "nothing":
            return new()
        case "labels":
            return new(n_labels)
        case "labels and recall levels":
            return new(n_labels, _RECALL_LEVELS)
        case "hierarchy":
            assert table
            return new(mulan_rows(table, []))


class _Scorer:
    """Predictions and their truth, handed to Java once for any number of measures."""

    def __init__(self, truth: Truth, predictions: Predictions, table: Table | None) -> None:
        self._n_labels, self._table = truth.shape[1], table
        with java_errors("handing the predictions to Mulan"):
            outputs = (java_array(predictions[o]) if o in predictions else None for o in OUTPUTS)
            self._scorer = java("mlstrat.bridge.Scorer")(java_array(truth == 1), *outputs)

    def score(self, measure: Measure) -> tuple[float, NDArray[np.float64] | None]:
        """The value, and each label's if the measure has such."""
        made = new_measure(measure, self._n_labels, self._table)
        value, of_labels = self._scorer.score(made), self._scorer.perLabel(made)
        return float(value), None if of_labels is None else np.array(of_labels)


def _on_known(
    name: str, truth: Truth, predictions: Predictions, table: Table | None
) -> tuple[float, NDArray[np.float64] | None]:
    """Mulan's measures know no unmeasured label, so each gets only what was measured."""
    measure, known = MEASURES[name], ~np.isnan(truth)

    def value_of(index: Any, width: int) -> float:
        if not truth[index].size:
            return math.nan
        needed = {measure.needs: predictions[measure.needs][index].reshape(-1, width)}
        return _Scorer(truth[index].reshape(-1, width), needed, table).score(measure)[0]

    if measure.over == "rows":  # As Mulan's Evaluator does.
        return value_of(known.all(axis=1), truth.shape[1]), None
    if measure.over == "cells":
        return value_of(known, 1), None
    of_labels = np.array([value_of((rows, label), 1) for label, rows in enumerate(known.T)])
    return _average(
        name, of_labels[~np.isnan(of_labels)] if name == "map" else of_labels
    ), of_labels


def _average(name: str, of_labels: NDArray[np.float64]) -> float:
    if not len(of_labels):
        return math.nan
    geometric = name.startswith("geometric")
    return float(np.exp(np.log(of_labels).mean()) if geometric else of_labels.mean())
