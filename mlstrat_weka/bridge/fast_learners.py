"""The learners that nearly every paper compares, whose speed therefore matters most."""

import math
from types import SimpleNamespace
from typing import Any

from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.objects import LIBLINEAR
from mlstrat_weka.bridge.recipe import BASE, Recipe, constant, new
from mlstrat_weka.errors import InputError


def binary_relevance(base: Any, fast: bool = True) -> Any:
    if _shares_rows(base, fast):
        return java("mlstrat.bridge.FastBinaryRelevance")(base)
    return new("transformation.BinaryRelevance", base)


def _shares_rows(base: Any, fast: bool) -> bool:
    """Only LibLINEAR's models can share their encoded rows. A subclass may encode otherwise."""
    return fast and base.getClass().getName() == LIBLINEAR


def _fast(name: str, *arguments: Any) -> Any:
    return java(f"mlstrat.bridge.fast.{name}")(*arguments)


def _mulans_powerset(o: SimpleNamespace) -> Any:
    # Method 2 sums over the labelsets. Mulan's default ranks worse than chance.
    return new("transformation.LabelPowerset", o.base, ConfidenceCalculationMethod=2, Seed=o.seed)


def _powerset(o: SimpleNamespace) -> Any:
    if _shares_rows(o.base, o.fast):
        return _fast("FastLabelPowerset", o.base, o.seed)
    return _mulans_powerset(o)


def _chain(o: SimpleNamespace) -> Any:
    if _shares_rows(o.base, o.fast):
        return _fast("FastChain", o.base)
    return new("transformation.ClassifierChain", o.base)


def _chains(o: SimpleNamespace) -> Any:
    arguments = (o.base, o.models, o.vote == "confidences", o.replacement)
    if _shares_rows(o.base, o.fast):
        return _fast("FastChainEnsemble", *arguments)
    return new("transformation.EnsembleOfClassifierChains", *arguments)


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
    if _shares_rows(o.base, o.fast):
        return _fast("FastRakel", o.base, models, o.subset, o.threshold, o.seed)
    return new("meta.RAkEL", _mulans_powerset(o), models, o.subset, o.threshold, Seed=o.seed)


def _disjoint_rakel(o: SimpleNamespace) -> Any:
    return new("meta.RAkELd", _mulans_powerset(o), o.subset, Seed=o.seed)


def _lazy(name: str, fast: bool, *arguments: Any) -> Any:
    learner = new(f"lazy.{name}", *arguments)
    if fast:
        learner.setDfunc(_fast("FastDistance"))
    return learner


def _mlknn(o: SimpleNamespace) -> Any:
    # Mulan's own decides a confidence of exactly 0.5 by an unseeded coin.
    return java("mlstrat.bridge.Thresholded")(_lazy("MLkNN", o.fast, o.k, o.smoothing), 0.5)


def _brknn(o: SimpleNamespace) -> Any:
    extension = constant("classifier.lazy.BRkNN$ExtensionType", o.extension)
    return _lazy("BRkNN", o.fast, o.k, extension)


_FAST = {"fast": True}
_VOTES = {"confidences": "confidences", "bipartitions": "bipartitions"}
_EXTENSIONS = {"none": "NONE", "a": "EXTA", "b": "EXTB"}

FAST_LEARNERS = {
    "BR": Recipe(lambda o: binary_relevance(o.base, o.fast), {**BASE, **_FAST}),
    "LP": Recipe(_powerset, {**BASE, **_FAST}),
    "RAkEL": Recipe(_rakel, {**BASE, "models": 0, "subset": 3, "threshold": 0.5, **_FAST}),
    "RAkELd": Recipe(_disjoint_rakel, {**BASE, "subset": 3}),
    "CC": Recipe(_chain, {**BASE, **_FAST}),
    "ECC": Recipe(_chains, {**BASE, "models": 10, "vote": _VOTES, "replacement": True, **_FAST}),
    "MLkNN": Recipe(_mlknn, {"k": 10, "smoothing": 1.0, **_FAST}),
    "BRkNN": Recipe(_brknn, {"k": 10, "extension": _EXTENSIONS, **_FAST}),
}
