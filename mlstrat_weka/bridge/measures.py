"""Mulan's measures by name."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from numpy.typing import NDArray

from mlstrat_weka.errors import InputError

Output = Literal["bipartition", "ranking", "confidences"]
OUTPUTS: tuple[Output, ...] = get_args(Output)
Predictions = dict[Output, NDArray[Any]]
"""The outputs that a learner gives, each of shape (rows, labels). A rank of 1 is best."""

Convention = Literal["neutral", "mulan"]
CONVENTIONS: dict[Convention, str] = {
    "neutral": "ties count as the mean over all their orders, and averages over labels leave out "
    "each label that has no positive test row",
    "mulan": "ties are broken by position, and a label that has no positive test row is scored as "
    "Mulan scores it",
}


@dataclass(frozen=True)
class Measure:
    title: str
    higher_is_better: bool
    needs: Output
    java_class: str
    """A class of ``mulan.evaluation.measure``, or a full name."""
    takes: Literal["nothing", "labels", "labels and recall levels", "hierarchy", "k"] = "nothing"
    """What its constructor is given."""
    revision: int = 1
    """Raise it when the measure's numbers change, so that stored results are not reused."""
    k: int = 0

    @property
    def over(self) -> Literal["rows", "cells", "labels"]:
        """What it averages over. Only an average over labels suffers from an undefined one."""
        if "Micro" in self.java_class or self.java_class == "HammingLoss":
            return "cells"
        return "labels" if self.takes.startswith("labels") else "rows"

    @property
    def tie_aware_class(self) -> str | None:
        """The subclass that does not break ties by position. AUC never does, and needs none."""
        if self.needs == "bipartition" or self.java_class.endswith("Auc"):
            return None
        # A geometric MAP is computed from the labels' values.
        return f"mlstrat.bridge.TieAware${self.java_class.removeprefix('Geometric')}"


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


NAMES = (*MEASURES, "precision@k")
"""For a reader."""
_PRECISION_AT = re.compile(r"precision@([1-9][0-9]{0,8})")


def find_measure(name: str) -> Measure | None:
    """One of ``MEASURES``, or the precision at some k."""
    if found := _PRECISION_AT.fullmatch(name):
        return Measure(name.capitalize(), True, "ranking", "PrecisionAtK", "k", k=int(found[1]))
    return MEASURES.get(name)


def measure_named(name: str) -> Measure:
    measure = find_measure(name)
    if measure is None:
        raise InputError(
            f"unknown measure {name!r}. The measures are {', '.join(MEASURES)}, and precision@k "
            "with a whole number for k, as in precision@3"
        )
    return measure


def listed_names(wanted: object) -> list[str]:
    """The texts of ``"a,b"`` or of a list. Anything else, such as a function, is refused."""
    if isinstance(wanted, str):
        return wanted.split(",")
    given: list[Any] = list(wanted) if isinstance(wanted, Iterable) else [wanted]
    if isinstance(wanted, Mapping):  # scikit-learn's named scorers, of which only names would stay.
        given = [wanted]
    for name in given:
        if not isinstance(name, str):
            raise InputError(
                "a measure is given by its name, such as 'micro_f1', not as a "
                f"{type(name).__name__}. For a measure of your own, call cross_validate with "
                "predictions=True, and compute it from the result's predictions"
            )
    return given


def measure_names(wanted: str | Iterable[str] | None) -> tuple[str, ...]:
    """The checked names: the default seven for None. ``"all"`` stands for ``MEASURES``."""
    if wanted is None:
        return DEFAULT_MEASURES
    names: list[str] = []
    for written in listed_names(wanted):
        name = written.strip().lower()
        if name == "all":
            names += MEASURES
        else:
            measure_named(name)
            names.append(name)
    if not names:
        raise InputError(f"no measure was named. Give 'all' or some of: {', '.join(NAMES)}")
    return tuple(dict.fromkeys(names))


def measures_and_times(
    wanted: str | Iterable[str] | None,
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """As ``measure_names``, where ``TIMES`` may be named too, or alone."""
    if wanted is None:
        return DEFAULT_MEASURES, ()
    names = [name.strip().lower() for name in listed_names(wanted)]
    times = tuple(name for name in TIMES if name in names)
    others = [name for name in names if name not in TIMES]
    if times and not others:
        return (), times
    return measure_names(others), times


def as_convention(given: object) -> Convention:
    for convention in CONVENTIONS:
        if isinstance(given, str) and given.lower() == convention:
            return convention
    raise InputError(f"convention must be {' or '.join(map(repr, CONVENTIONS))}, not {given!r}")


def convention_text(convention: Convention) -> str:
    """For a report, under the heading "Convention"."""
    return f"{convention}, in which {CONVENTIONS[convention]}."
