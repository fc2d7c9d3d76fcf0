"""Mulan's measures by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from numpy.typing import NDArray

from mlstrat_weka.errors import InputError

Output = Literal["bipartition", "ranking", "confidences"]
OUTPUTS: tuple[Output, ...] = get_args(Output)
Predictions = dict[Output, NDArray[Any]]
"""The outputs that a learner gives, each of shape (rows, labels). A rank of 1 is best."""


@dataclass(frozen=True)
class Measure:
    title: str
    higher_is_better: bool
    needs: Output
    java_class: str
    """A class of ``mulan.evaluation.measure``, or a full name."""
    takes: Literal["nothing", "labels", "labels and recall levels", "hierarchy"] = "nothing"
    """What its constructor is given."""
    revision: int = 1
    """Raise it when the measure's numbers change, so that stored results are not reused."""

    @property
    def over(self) -> Literal["rows", "cells", "labels"]:
        """What it averages over. Only an average over labels suffers from an undefined one."""
        if "Micro" in self.java_class or self.java_class == "HammingLoss":
            return "cells"
        return "labels" if self.takes.startswith("labels") else "rows"


def _averaged(name: str, title: str, java_class: str) -> dict[str, Measure]:
    return {
        f"example_{name}": Measure(
            f"Example-based {title}", True, "bipartition", f"ExampleBased{java_class}"
        ),
        f"micro_{name}": Measure(
            f"Micro {title}", True, "bipartition", f"Micro{java_class}", "labels"
        ),
        f"macro_{name}": Measure(
            f"Macro {title}", True, "bipartition", f"Macro{java_class}", "labels"
        ),
    }


MEASURES = {
    "hamming_loss": Measure("Hamming loss", False, "bipartition", "HammingLoss"),
    "subset_accuracy": Measure("Subset accuracy", True, "bipartition", "SubsetAccuracy"),
    "example_accuracy": Measure(
        "Example-based accuracy", True, "bipartition", "ExampleBasedAccuracy"
    ),
    **_averaged("precision", "precision", "Precision"),
    **_averaged("recall", "recall", "Recall"),
    **_averaged("f1", "F1", "FMeasure"),
    **_averaged("specificity", "specificity", "Specificity"),
    "hierarchical_loss": Measure(
        "Hierarchical loss", False, "bipartition", "HierarchicalLoss", "hierarchy"
    ),
    "average_precision": Measure("Average precision", True, "ranking", "AveragePrecision"),
    "coverage": Measure("Coverage", False, "ranking", "Coverage"),
    "one_error": Measure("One-error", False, "ranking", "OneError"),
    "is_error": Measure("Is-error", False, "ranking", "IsError"),
    "error_set_size": Measure("Error set size", False, "ranking", "ErrorSetSize"),
    "ranking_loss": Measure("Ranking loss", False, "ranking", "RankingLoss"),
    "map": Measure("MAP", True, "confidences", "MeanAveragePrecision", "labels"),
    "geometric_map": Measure(
        "Geometric MAP", True, "confidences", "GeometricMeanAveragePrecision", "labels", revision=2
    ),
    "interpolated_map": Measure(
        "Interpolated MAP",
        True,
        "confidences",
        "MeanAverageInterpolatedPrecision",
        "labels and recall levels",
    ),
    "geometric_interpolated_map": Measure(
        "Geometric interpolated MAP",
        True,
        "confidences",
        "GeometricMeanAverageInterpolatedPrecision",
        "labels and recall levels",
        revision=2,
    ),
    "micro_auc": Measure("Micro AUC", True, "confidences", "mlstrat.bridge.MicroAuc", "labels"),
    "macro_auc": Measure("Macro AUC", True, "confidences", "mlstrat.bridge.MacroAuc", "labels"),
}
DEFAULT_MEASURES = (
    "hamming_loss", "subset_accuracy", "micro_f1", "coverage", "ranking_loss", "map", "micro_auc",
)  # fmt: skip
TIMES = ("train_seconds", "predict_seconds")
"""They differ from run to run, so they count as measures only where they are asked for."""


def measure_names(wanted: str | Iterable[str] | None) -> tuple[str, ...]:
    """The checked names: the default seven for None, and every one for ``"all"``."""
    if wanted is None:
        return DEFAULT_MEASURES
    given = wanted.split(",") if isinstance(wanted, str) else wanted
    names = tuple(dict.fromkeys(name.strip().lower() for name in given))
    if names == ("all",):
        return tuple(MEASURES)
    unknown = [name for name in names if name not in MEASURES]
    if unknown or not names:
        problem = f"unknown measure {unknown[0]!r}" if unknown else "no measure was named"
        raise InputError(f"{problem}. Give 'all' or some of: {', '.join(MEASURES)}")
    return names
