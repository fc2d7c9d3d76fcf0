"""Scores predictions, made by any learner, with Mulan's measures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java, java_array, java_errors
from mlstrat_weka.bridge.measures import OUTPUTS, Convention, Measure, Predictions, measure_named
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
    truth: Truth,
    predictions: Predictions,
    measures: Iterable[str],
    table: Table | None = None,
    convention: Convention = "neutral",
) -> Scores:
    """``table`` gives the labels' hierarchy."""
    if convention == "mulan":
        predictions = with_ranking(predictions)
    outputs = set(predictions)
    if "confidences" in outputs:
        outputs.add("ranking")
    is_undefined = ~(truth == 1).any(axis=0)
    scorer = _Scorer(truth, predictions, table, convention)
    values, left_out, per_label = {}, {}, {}
    for name in measures:
        measure = measure_named(name)
        if measure.needs not in outputs:
            left_out[name] = f"the learner gives no {measure.needs}"
        elif measure.takes == "hierarchy" and not (table and table.label_parents):
            left_out[name] = "the labels have no hierarchy"
        else:
            with java_errors(f"measuring {name}"):
                values[name], of_labels = scorer.score(name)
            if of_labels is not None:
                per_label[name] = of_labels
    scores = Scores(values, int(is_undefined.sum()), left_out, per_label)
    if convention == "neutral":
        _leave_out(is_undefined, scores)
    return scores


def pooled(
    labels: Labels,
    predictions: Predictions,
    measures: Iterable[str],
    table: Table | None = None,
    convention: Convention = "neutral",
) -> Scores:
    """For the predictions of all folds.

    Mulan has no such score, so neither convention counts a label that has no positive row at all.
    """
    scores = score(truth_of(labels), predictions, measures, table, convention)
    _leave_out(labels.counts == 0, scores)
    return scores


def _leave_out(is_undefined: NDArray[np.bool_], scores: Scores) -> None:
    """Averages again without these labels, and without any that has no value."""
    for name, of_labels in scores.per_label.items():
        of_labels[is_undefined] = np.nan
        if np.isnan(of_labels).any():
            scores.values[name] = _average(name, of_labels[~np.isnan(of_labels)])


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


def new_measure(
    measure: Measure, n_labels: int, table: Table | None = None, is_tie_aware: bool = False
) -> Any:
    name = measure.java_class
    if is_tie_aware and measure.tie_aware_class:
        name = measure.tie_aware_class
    elif "." not in name:
        name = f"mulan.evaluation.measure.{name}"
    new = java(name)
    match measure.takes:
        case "nothing":
            return new()
        case "labels":
            return new(n_labels)
        case "labels and recall levels":
            return new(n_labels, _RECALL_LEVELS)
        case "k":
            return new(measure.k)
        case "hierarchy":
            assert table
            return new(mulan_rows(table, []))


class _Scorer:
    """Predictions and their truth, handed to Java once for any number of measures."""

    def __init__(
        self, truth: Truth, predictions: Predictions, table: Table | None, convention: Convention
    ) -> None:
        self._truth, self._predictions = truth, predictions
        self._table, self._convention = table, convention
        self._is_known = ~np.isnan(truth)

    def score(self, name: str) -> tuple[float, NDArray[np.float64] | None]:
        """The value, and each label's if the measure has such."""
        measure = measure_named(name)
        if not self._is_known.all():
            return self._score_known(name, measure)
        # Mulan has no precision at k, so ours serves both conventions.
        is_tie_aware = self._convention == "neutral" or measure.takes == "k"
        made = new_measure(measure, self._truth.shape[1], self._table, is_tie_aware)
        scorer = self._in_java
        if is_tie_aware and measure.needs == "ranking":
            scorer = self._of_rankings
        value = float(scorer.score(made))
        of_labels = scorer.perLabel(made)
        if of_labels is None:
            return value, None
        of_labels = np.array(of_labels)
        if name.startswith("geometric"):  # Mulan's product underflows.
            value = _average(name, of_labels)
        return value, of_labels

    @cached_property
    def _in_java(self) -> Any:
        given = {output: java_array(values) for output, values in self._predictions.items()}
        outputs = [given.get(output) for output in OUTPUTS]
        return java("mlstrat.bridge.Scorer")(java_array(self._truth == 1), *outputs)

    @cached_property
    def _of_rankings(self) -> Any:
        return self._in_java.ofRankings(self._convention == "neutral")

    def _score_known(self, name: str, measure: Measure) -> tuple[float, NDArray[np.float64] | None]:
        """Mulan's measures know no unmeasured label, so each gets only what was measured."""
        if measure.over == "rows":  # As Mulan's Evaluator does.
            return self._score_part(name, self._is_known.all(axis=1), self._truth.shape[1]), None
        if measure.over == "cells":
            return self._score_part(name, self._is_known, 1), None
        columns = enumerate(self._is_known.T)
        of_labels = np.array([self._score_part(name, (rows, label), 1) for label, rows in columns])
        if name == "map":  # Mulan's skips a label that has no value.
            return _average(name, of_labels[~np.isnan(of_labels)]), of_labels
        return _average(name, of_labels), of_labels

    def _score_part(self, name: str, index: Any, width: int) -> float:
        truth = self._truth[index].reshape(-1, width)
        if not truth.size:
            return math.nan
        outputs = {measure_named(name).needs}
        if "ranking" in outputs:
            outputs.add("confidences")  # They show the ties.
        needed = {
            output: values[index].reshape(-1, width)
            for output, values in self._predictions.items()
            if output in outputs
        }
        return _Scorer(truth, needed, self._table, self._convention).score(name)[0]


def _average(name: str, of_labels: NDArray[np.float64]) -> float:
    if not len(of_labels):
        return math.nan
    if name.startswith("geometric"):
        return float(np.exp(np.log(of_labels).mean()))
    return float(of_labels.mean())
