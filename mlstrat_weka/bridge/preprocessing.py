"""The options that change a learner's features, by what its training rows alone show."""

import re
from collections.abc import Mapping
from typing import Any

from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.objects import new_filter
from mlstrat_weka.errors import InputError

PREPROCESSING: dict[str, Any] = {
    "filter": "",
    "top_features": 0,
    "select_by": {"br_max": "BR_MAX", "br_mean": "BR_MEAN", "lp": "LP", "copy": "COPY"},
}
"""Every learner takes these. The defaults are written as in a ``Recipe``, and change nothing."""

# These two only change how a row is stored.
_OF_ROWS = re.compile(r"\bweka\.filters\.\w+\.instance\.(?!NonSparseToSparse|SparseToNonSparse)")
_SUPERVISED = re.compile(r"\bweka\.filters\.supervised\.")


def with_preprocessing(learner: Any, options: Mapping[str, Any]) -> Any:
    """The built learner behind its selection, and that behind its filter."""
    if options.get("top_features"):
        choice = PREPROCESSING["select_by"][options.get("select_by", "br_max")]
        evaluator = java("mlstrat.bridge.TopFeatures$Evaluator").valueOf(choice)
        learner = java("mlstrat.bridge.TopFeatures")(learner, options["top_features"], evaluator)
    elif "select_by" in options and "top_features" not in options:
        raise InputError("select_by needs top_features, the number of features to keep")
    if "filter" in options:
        learner = java("mlstrat.bridge.Filtered")(learner, _filter_of_features(options["filter"]))
    return learner


def _filter_of_features(command_line: str) -> Any:
    made = new_filter(command_line)
    in_full = str(java("weka.core.Utils").toCommandLine(made))  # It names any inner filters too.
    if _OF_ROWS.search(in_full):
        raise InputError(
            f"the filter {command_line!r} works on rows, which would part them from their labels. "
            "Choose a filter of attributes"
        )
    if _SUPERVISED.search(in_full):
        raise InputError(
            f"the filter {command_line!r} needs a single class. Select features with top_features, "
            "or put the filter into a FilteredClassifier and use that as the base"
        )
    return made
