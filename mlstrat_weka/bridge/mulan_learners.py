"""The table of learners: their names, options and defaults, and how Mulan builds each."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.measures import MEASURES
from mlstrat_weka.bridge.objects import LIBLINEAR, LOGISTIC, TREE
from mlstrat_weka.bridge.scoring import new_measure
from mlstrat_weka.errors import InputError

CLASSIFIER_OPTIONS = ("base", "meta")
LEARNER_OPTION = "over"


@dataclass(frozen=True)
class Recipe:
    build: Callable[[SimpleNamespace], Any]
    """Gets the options, with learners built and choices looked up, ``seed`` and ``labels``."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Defaults. A dictionary lists choices, the default first, each with its name in Java."""


def _new(name: str, *arguments: Any, **properties: Any) -> Any:
    """An object of ``mulan.classifier``, with its setters called."""
    made = java(f"mulan.classifier.{name}")(*arguments)
    for setter, value in properties.items():
        getattr(made, f"set{setter}")(value)
    return made


def _constant(enum: str, name: str) -> Any:
    return java(f"mulan.{enum}").valueOf(name)


def _binary_relevance(base: Any, fast: bool = True) -> Any:
    if fast and base.getClass().getName() == LIBLINEAR:
        return java("mlstrat.bridge.FastBinaryRelevance")(base)
    return _new("transformation.BinaryRelevance", base)


def _powerset(o: SimpleNamespace) -> Any:
    # Method 2 sums over the labelsets. Mulan's default ranks worse than chance.
    return _new("transformation.LabelPowerset", o.base, ConfidenceCalculationMethod=2, Seed=o.seed)


def _pruned_problem(o: SimpleNamespace) -> Any:
    strategy = _constant("classifier.transformation.PPT$Strategy", o.pruned)
    return _new("transformation.PPT", o.base, o.prune, strategy, Threshold=o.threshold, Seed=o.seed)


def _pruning(o: SimpleNamespace) -> tuple[Any, ...]:
    return o.prune, _constant("classifier.transformation.PrunedSets$Strategy", o.strategy), o.b


def _pruned_sets(o: SimpleNamespace) -> Any:
    made = _new("transformation.PrunedSets", o.base, *_pruning(o), Seed=o.seed)
    made.setThreshold(o.threshold)
    # Mulan's default predicts the likeliest labelset, and would ignore any threshold.
    made.setMakePredictionsBasedOnConfidences(o.threshold != _PRUNED_THRESHOLD)
    return made


def _pruned_ensemble(o: SimpleNamespace) -> Any:
    name = "transformation.EnsembleOfPrunedSets"
    return _new(name, o.percent, o.models, o.threshold, *_pruning(o), o.base)


def _chains(o: SimpleNamespace) -> Any:
    name = "transformation.EnsembleOfClassifierChains"
    return _new(name, o.base, o.models, o.vote == "confidences", o.replacement)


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
    return _new("meta.RAkEL", _powerset(o), models, o.subset, o.threshold, Seed=o.seed)


def _perceptrons(o: SimpleNamespace) -> Any:
    loss = java(f"mulan.evaluation.loss.{o.loss}")()
    rule = _constant("classifier.neural.MMPUpdateRuleType", o.update)
    learner = _new("neural.MMPLearner", loss, rule, o.seed, TrainingEpochs=o.epochs)
    return java("mlstrat.bridge.Standardized")(learner) if o.standardize else learner


def _homer(o: SimpleNamespace) -> Any:
    method = _constant("classifier.meta.HierarchyBuilder$Method", o.method)
    return _new("meta.HOMER", _binary_relevance(o.base, fast=False), o.clusters, method)


def _multiclass(o: SimpleNamespace, transformation: str, *arguments: Any) -> Any:
    made = java(f"mulan.transformations.multiclass.{transformation}")(*arguments)
    return _new("transformation.MultiClassLearner", o.base, made)


def _select(o: SimpleNamespace, frequency: str) -> Any:
    selection = _constant("transformations.multiclass.SelectionType", frequency)
    return _multiclass(o, "SelectBasedOnFrequency", selection)


def _copy_weight(o: SimpleNamespace) -> Any:
    if not isinstance(o.base, java("weka.core.WeightedInstancesHandler")):
        raise InputError(
            "CopyWeight needs a base that uses row weights, such as J48, and "
            f"{o.base.getClass().getSimpleName()} ignores them"
        )
    return _multiclass(o, "CopyWeight")


def _tuned(strategy: str, o: SimpleNamespace) -> Any:
    measure = new_measure(MEASURES[o.measure], o.labels)
    return _new(f"meta.thresholding.{strategy}", o.over, measure, o.folds)


def _neighbours(o: SimpleNamespace) -> Any:
    # Mulan's own decides a confidence of exactly 0.5 by an unseeded coin.
    return java("mlstrat.bridge.Thresholded")(_new("lazy.MLkNN", o.k, o.smoothing), 0.5)


def _pairwise(o: SimpleNamespace) -> Any:
    return java("mlstrat.bridge.PairwiseRanking")(o.base)


def _reconstructed(name: str, *further: str, **options: float) -> Recipe:
    """One of ours, whose constructor takes the options in this order."""
    order = (*options, *further)
    return Recipe(lambda o: java(f"mlstrat.learners.{name}")(*map(vars(o).get, order)), options)


_BASE = {"base": LOGISTIC}
_PRUNED_THRESHOLD = 0.21
_STRATEGY = {"a": "A", "b": "B"}
_RARE_SETS = {"split": "NO_INFORMATION_LOSS", "drop": "INFORMATION_LOSS"}
_VOTES = {"confidences": "confidences", "bipartitions": "bipartitions"}
_UPDATES = {"uniform": "UniformUpdate", "max": "MaxUpdate", "random": "RandomizedUpdate"}
_LOSSES = {
    "ranking_loss": "RankingLoss",
    "one_error": "OneError",
    "is_error": "IsError",
    "error_set_size": "ErrorSetSize",
    "average_precision": "OneMinusAveragePrecision",
}
_CLUSTERINGS = {"clustering": "Clustering", "balanced": "BalancedClustering", "random": "Random"}
_TUNING = {
    "over": "BR",
    "measure": {
        name: name
        for name, measure in MEASURES.items()
        if measure.needs == "bipartition" and measure.takes != "hierarchy"
    },
    "folds": 3,
}

LEARNERS = {
    "BR": Recipe(lambda o: _binary_relevance(o.base, o.fast), {**_BASE, "fast": True}),
    "LP": Recipe(_powerset, _BASE),
    "PPT": Recipe(
        _pruned_problem, {**_BASE, "prune": 3, "pruned": _RARE_SETS, "threshold": _PRUNED_THRESHOLD}
    ),
    "PS": Recipe(
        _pruned_sets,
        {**_BASE, "prune": 3, "strategy": _STRATEGY, "b": 2, "threshold": _PRUNED_THRESHOLD},
    ),
    "EPS": Recipe(
        _pruned_ensemble,
        {**_BASE, "models": 10, "percent": 66.0, "prune": 2}
        | {"strategy": _STRATEGY, "b": 3, "threshold": 0.5},
    ),
    "RAkEL": Recipe(_rakel, {**_BASE, "models": 0, "subset": 3, "threshold": 0.5}),
    "RAkELd": Recipe(
        lambda o: _new("meta.RAkELd", _powerset(o), o.subset, Seed=o.seed), {**_BASE, "subset": 3}
    ),
    "CLR": Recipe(lambda o: _new("transformation.CalibratedLabelRanking", o.base), _BASE),
    "RPC": Recipe(_pairwise, _BASE),
    "MLPP": Recipe(_pairwise, {"base": "weka.classifiers.functions.VotedPerceptron"}),
    "CC": Recipe(lambda o: _new("transformation.ClassifierChain", o.base), _BASE),
    "ECC": Recipe(_chains, {**_BASE, "models": 10, "vote": _VOTES, "replacement": True}),
    "MLkNN": Recipe(_neighbours, {"k": 10, "smoothing": 1.0}),
    "BRkNN": Recipe(
        lambda o: _new(
            "lazy.BRkNN", o.k, _constant("classifier.lazy.BRkNN$ExtensionType", o.extension)
        ),
        {"k": 10, "extension": {"none": "NONE", "a": "EXTA", "b": "EXTB"}},
    ),
    "IBLRML": Recipe(
        lambda o: java("mlstrat.bridge.InstanceBasedLogistic")(o.k, o.features),
        {"k": 10, "features": False},
    ),
    "BPMLL": Recipe(
        lambda o: _new(
            "neural.BPMLL",
            o.seed,
            HiddenLayers=[o.hidden] if o.hidden else None,
            TrainingEpochs=o.epochs,
            LearningRate=o.rate,
            WeightsDecayRegularization=o.decay,
        ),
        {"hidden": 0, "epochs": 100, "rate": 0.05, "decay": 1e-5},
    ),
    "MMP": Recipe(
        _perceptrons, {"epochs": 1, "update": _UPDATES, "loss": _LOSSES, "standardize": True}
    ),
    "AdaBoostMH": Recipe(lambda o: _new("transformation.AdaBoostMH")),
    "MLC45": _reconstructed("MLC45", leaf=2, confidence=0.25),
    "AdaBoostMR": _reconstructed("AdaBoostMR", rounds=200),
    "RankSVM": _reconstructed("RankSVM", "seed", cost=1.0, tolerance=1e-3),
    "MMAC": _reconstructed("MMAC", support=0.03, confidence=0.3, conditions=2, bins=4),
    "IncludeLabels": Recipe(
        lambda o: _new("transformation.IncludeLabelsClassifier", o.base), {"base": TREE}
    ),
    "Stacking": Recipe(
        lambda o: _new("transformation.MultiLabelStacking", o.base, o.meta),
        {**_BASE, "meta": LOGISTIC},
    ),
    # Balanced clustering can hang, and LibLINEAR fails at a node that has no rows.
    "HOMER": Recipe(_homer, {"base": TREE, "clusters": 3, "method": _CLUSTERINGS}),
    "HMC": Recipe(lambda o: _new("meta.HMC", o.over), {"over": "BR"}),
    "OneThreshold": Recipe(lambda o: _tuned("OneThreshold", o), _TUNING),
    "SCut": Recipe(lambda o: _tuned("SCut", o), _TUNING),
    "RCut": Recipe(
        lambda o: java("mlstrat.bridge.RankCut")(o.over, o.top), {"over": "BR", "top": 0}
    ),
    "MetaLabeler": Recipe(
        lambda o: _new("meta.thresholding.MetaLabeler", o.over, o.meta, o.inputs, o.count),
        {
            "over": "BR",
            "meta": TREE,
            "inputs": {"content": "Content-Based", "scores": "Score-Based", "ranks": "Rank-Based"},
            "count": {"nominal": "Nominal-Class", "numeric": "Numeric-Class"},
        },
    ),
    "Copy": Recipe(lambda o: _multiclass(o, "Copy"), _BASE),
    "CopyWeight": Recipe(_copy_weight, {"base": TREE}),
    "SelectMax": Recipe(lambda o: _select(o, "MAX"), _BASE),
    "SelectMin": Recipe(lambda o: _select(o, "MIN"), _BASE),
    "SelectRandom": Recipe(lambda o: _multiclass(o, "SelectRandom"), _BASE),
    "Ignore": Recipe(lambda o: _multiclass(o, "Ignore"), _BASE),
}
