"""Scores predictions, made by any learner, with Mulan's measures."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java, java_array, java_errors
from mlstrat_weka.bridge.measures import MEASURES, OUTPUTS, Measure, Predictions
from mlstrat_weka.data.table import Table

_RECALL_LEVELS = 10  # As in Mulan's Evaluator.


@dataclass(frozen=True)
class Scores:
    values: dict[str, float]
    """Mulan's number for each measure that is not left out, and NaN where Mulan has none."""
    undefined_labels: int
    """How many labels have no positive row."""
    left_out: dict[str, str]
    """Why each of the other measures has no value."""
    per_label: dict[str, NDArray[np.float64]]
    """Each label's value of the macro-averaged measures."""


def score(
    truth: NDArray[np.bool_], predictions: Predictions, measures: Iterable[str], table: Table
) -> Scores:
    """``table`` gives the labels' hierarchy."""
    arrays = (java_array(predictions[name]) if name in predictions else None for name in OUTPUTS)
    scorer = java("mlstrat.bridge.Scorer")(java_array(truth), *arrays)
    values, left_out, per_label = {}, {}, {}
    for name in measures:
        measure = MEASURES[name]
        if measure.needs not in predictions:
            left_out[name] = f"the learner gives no {measure.needs}"
        elif measure.takes == "hierarchy" and not table.label_parents:
            left_out[name] = "the labels have no hierarchy"
        else:
            with java_errors(f"measuring {name}"):
                made = _new_measure(measure, table)
                values[name] = float(scorer.score(made))
                if (of_labels := scorer.perLabel(made)) is not None:
                    per_label[name] = np.array(of_labels)
    return Scores(values, int((~truth.any(axis=0)).sum()), left_out, per_label)


def _new_measure(measure: Measure, table: Table) -> Any:
    name, n_labels = measure.java_class, len(table.label_columns)
    new = java(name if "." in name else f"mulan.evaluation.measure.{name}")
    match measure.takes:
        case "nothing":
            return new()
        case "labels":
            return new(n_labels)
        case "labels and recall levels":
            return new(n_labels, _RECALL_LEVELS)
        case "hierarchy":
            return new(mulan_rows(table, []))
