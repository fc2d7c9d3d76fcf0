"""The learners that nearly every paper compares, whose speed therefore matters most."""

import math
from types import SimpleNamespace
from typing import Any

from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.objects import LIBLINEAR
from mlstrat_weka.bridge.recipe import BASE, Recipe, constant, new
from mlstrat_weka.errors import InputError


def binary_relevance(base: Any, fast: bool = True) -> Any:
    if fast and base.getClass().getName() == LIBLINEAR:
        return java("mlstrat.bridge.FastBinaryRelevance")(base)
    return new("transformation.BinaryRelevance", base)


def _powerset(o: SimpleNamespace) -> Any:
    # Method 2 sums over the labelsets. Mulan's default ranks worse than chance.
    return new("transformation.LabelPowerset", o.base, ConfidenceCalculationMethod=2, Seed=o.seed)


def _chains(o: SimpleNamespace) -> Any:
    name = "transformation.EnsembleOfClassifierChains"
    return new(name, o.base, o.models, o.vote == "confidences", o.replacement)


def _rakel(o: SimpleNamespace) -> Any:
    subsets = math.comb(o.labels, o.subset)
    if o.subset >= o.labels:
        raise InputError(f"RAkEL needs subset below the {o.labels} labels, not {o.subset}")
    if o.models > subsets:  # Mulan would look for another subset for ever.
        raise InputError(
            f"RAkEL cannot have {o.models} models: {o.labels} labels have only {subsets} "
            f"subsets of {o.subset}"
        )
    models = o.models or min(2 * o.labels, subsets)
    return new("meta.RAkEL", _powerset(o), models, o.subset, o.threshold, Seed=o.seed)


def _neighbours(o: SimpleNamespace) -> Any:
    # Mulan's own decides a confidence of exactly 0.5 by an unseeded coin.
    return java("mlstrat.bridge.Thresholded")(new("lazy.MLkNN", o.k, o.smoothing), 0.5)


_VOTES = {"confidences": "confidences", "bipartitions": "bipartitions"}

FAST_LEARNERS = {
    "BR": Recipe(lambda o: binary_relevance(o.base, o.fast), {**BASE, "fast": True}),
    "LP": Recipe(_powerset, BASE),
    "RAkEL": Recipe(_rakel, {**BASE, "models": 0, "subset": 3, "threshold": 0.5}),
    "RAkELd": Recipe(
        lambda o: new("meta.RAkELd", _powerset(o), o.subset, Seed=o.seed), {**BASE, "subset": 3}
    ),
    "CC": Recipe(lambda o: new("transformation.ClassifierChain", o.base), BASE),
    "ECC": Recipe(_chains, {**BASE, "models": 10, "vote": _VOTES, "replacement": True}),
    "MLkNN": Recipe(_neighbours, {"k": 10, "smoothing": 1.0}),
    "BRkNN": Recipe(
        lambda o: new(
            "lazy.BRkNN", o.k, constant("classifier.lazy.BRkNN$ExtensionType", o.extension)
        ),
        {"k": 10, "extension": {"none": "NONE", "a": "EXTA", "b": "EXTB"}},
    ),
}
