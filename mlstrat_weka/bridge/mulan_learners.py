"""The table of learners: their names, options and defaults, and how Mulan builds each."""

from types import SimpleNamespace
from typing import Any

from mlstrat_weka.bridge.fast_learners import FAST_LEARNERS, binary_relevance
from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.measures import MEASURES
from mlstrat_weka.bridge.objects import LOGISTIC, TREE, filters_in_turn, new_filter
from mlstrat_weka.bridge.recipe import BASE, Recipe, constant, new
from mlstrat_weka.bridge.scoring import new_measure
from mlstrat_weka.errors import InputError

CLASSIFIER_OPTIONS = ("base", "meta")
LEARNER_OPTION = "over"


def _pruned_problem(o: SimpleNamespace) -> Any:
    strategy = constant("classifier.transformation.PPT$Strategy", o.pruned)
    return new("transformation.PPT", o.base, o.prune, strategy, Threshold=o.threshold, Seed=o.seed)


def _pruning(o: SimpleNamespace) -> tuple[Any, ...]:
    return o.prune, constant("classifier.transformation.PrunedSets$Strategy", o.strategy), o.b


def _pruned_sets(o: SimpleNamespace) -> Any:
    made = new("transformation.PrunedSets", o.base, *_pruning(o), Seed=o.seed)
    made.setThreshold(o.threshold)
    # Mulan's default predicts the likeliest labelset, and would ignore any threshold.
    made.setMakePredictionsBasedOnConfidences(o.threshold != _PRUNED_THRESHOLD)
    return made


def _pruned_ensemble(o: SimpleNamespace) -> Any:
    name = "transformation.EnsembleOfPrunedSets"
    return new(name, o.percent, o.models, o.threshold, *_pruning(o), o.base)


def _perceptrons(o: SimpleNamespace) -> Any:
    loss = java(f"mulan.evaluation.loss.{o.loss}")()
    rule = constant("classifier.neural.MMPUpdateRuleType", o.update)
    learner = new("neural.MMPLearner", loss, rule, o.seed, TrainingEpochs=o.epochs)
    # One missing value would make every weight NaN, and a ranking does not show that.
    imputing = new_filter("ReplaceMissingValues")
    return java("mlstrat.bridge.Filtered")(_standardized(learner, o), imputing)


def _standardized(learner: Any, o: SimpleNamespace) -> Any:
    return java("mlstrat.bridge.Standardized")(learner) if o.standardize else learner


def _network(o: SimpleNamespace) -> Any:
    network = new(
        "neural.BPMLL",
        o.seed,
        HiddenLayers=[o.hidden] if o.hidden else None,
        TrainingEpochs=o.epochs,
        LearningRate=o.rate,
        WeightsDecayRegularization=o.decay,
        NormalizeAttributes=not o.centre,
    )
    if not o.centre:
        return network
    # Mulan's own scaling turns each 0 of sparse data into -0.8, which saturates the hidden units.
    centring = filters_in_turn("NominalToBinary", "Normalize", "Center")
    return java("mlstrat.bridge.Filtered")(network, centring)


def _at_nodes(learner: Any) -> Any:
    return java("mlstrat.bridge.MayLackRows")(learner)


def _homer(o: SimpleNamespace) -> Any:
    method = constant("classifier.meta.HierarchyBuilder$Method", o.method)
    return new("meta.HOMER", _at_nodes(binary_relevance(o.base, fast=False)), o.clusters, method)


def _multiclass(o: SimpleNamespace, transformation: str, *arguments: object) -> Any:
    made = java(transformation)(*arguments)
    return java("mlstrat.bridge.MultiClassConfidences")(o.base, made)


def _select_by_frequency(o: SimpleNamespace, commonest: bool) -> Any:
    return _multiclass(o, "mlstrat.bridge.SelectByFrequency", commonest)


def _copy_weight(o: SimpleNamespace) -> Any:
    if not isinstance(o.base, java("weka.core.WeightedInstancesHandler")):
        raise InputError(
            "CopyWeight needs a base that uses row weights, such as J48, and "
            f"{o.base.getClass().getSimpleName()} ignores them"
        )
    return _multiclass(o, "mulan.transformations.multiclass.CopyWeight")


def _tuned(strategy: str, o: SimpleNamespace) -> Any:
    measure = new_measure(MEASURES[o.measure], o.labels)
    return new(f"meta.thresholding.{strategy}", o.over, measure, o.folds)


def _pairwise(o: SimpleNamespace) -> Any:
    return java("mlstrat.bridge.PairwiseRanking")(o.base)


def _reconstructed(name: str, *further: str, **options: float) -> Recipe:
    """One of ours, whose constructor takes the options in this order."""
    order = (*options, *further)
    return Recipe(lambda o: java(f"mlstrat.learners.{name}")(*map(vars(o).get, order)), options)


_PRUNED_THRESHOLD = 0.21
_STRATEGY = {"a": "A", "b": "B"}
_RARE_SETS = {"split": "NO_INFORMATION_LOSS", "drop": "INFORMATION_LOSS"}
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
    **FAST_LEARNERS,
    "PPT": Recipe(
        _pruned_problem, {**BASE, "prune": 3, "pruned": _RARE_SETS, "threshold": _PRUNED_THRESHOLD}
    ),
    "PS": Recipe(
        _pruned_sets,
        {**BASE, "prune": 3, "strategy": _STRATEGY, "b": 2, "threshold": _PRUNED_THRESHOLD},
    ),
    "EPS": Recipe(
        _pruned_ensemble,
        {**BASE, "models": 10, "percent": 66.0, "prune": 2}
        | {"strategy": _STRATEGY, "b": 3, "threshold": 0.5},
    ),
    "CLR": Recipe(lambda o: new("transformation.CalibratedLabelRanking", o.base), BASE),
    "RPC": Recipe(_pairwise, BASE),
    "MLPP": Recipe(
        lambda o: _standardized(_pairwise(o), o),
        {"base": "weka.classifiers.functions.VotedPerceptron", "standardize": True},
    ),
    "IBLRML": Recipe(
        lambda o: java("mlstrat.bridge.InstanceBasedLogistic")(o.k, o.features),
        {"k": 10, "features": False},
    ),
    "BPMLL": Recipe(
        _network, {"hidden": 0, "epochs": 100, "rate": 0.05, "decay": 1e-5, "centre": True}
    ),
    "MMP": Recipe(
        _perceptrons, {"epochs": 1, "update": _UPDATES, "loss": _LOSSES, "standardize": True}
    ),
    "AdaBoostMH": _reconstructed("AdaBoostMH", rounds=200),
    "MLC45": _reconstructed("MLC45", leaf=2, confidence=0.25),
    "AdaBoostMR": _reconstructed("AdaBoostMR", rounds=200),
    "RankSVM": _reconstructed("RankSVM", "seed", cost=1.0, tolerance=1e-3),
    "MMAC": _reconstructed("MMAC", support=0.03, confidence=0.3, conditions=2, bins=4),
    "IncludeLabels": Recipe(
        lambda o: new("transformation.IncludeLabelsClassifier", o.base), {"base": TREE}
    ),
    "Stacking": Recipe(
        lambda o: new("transformation.MultiLabelStacking", o.base, o.meta),
        {**BASE, "meta": LOGISTIC},
    ),
    # Balanced clustering can hang.
    "HOMER": Recipe(_homer, {**BASE, "clusters": 3, "method": _CLUSTERINGS}),
    "HMC": Recipe(lambda o: new("meta.HMC", _at_nodes(o.over)), {"over": "BR"}),
    "OneThreshold": Recipe(lambda o: _tuned("OneThreshold", o), _TUNING),
    "SCut": Recipe(lambda o: _tuned("SCut", o), _TUNING),
    "RCut": Recipe(
        lambda o: java("mlstrat.bridge.RankCut")(o.over, o.top), {"over": "BR", "top": 0}
    ),
    "MetaLabeler": Recipe(
        lambda o: new("meta.thresholding.MetaLabeler", o.over, o.meta, o.inputs, o.count),
        {
            "over": "BR",
            "meta": TREE,
            "inputs": {"content": "Content-Based", "scores": "Score-Based", "ranks": "Rank-Based"},
            "count": {"nominal": "Nominal-Class", "numeric": "Numeric-Class"},
        },
    ),
    "Copy": Recipe(lambda o: _multiclass(o, "mulan.transformations.multiclass.Copy"), BASE),
    "CopyWeight": Recipe(_copy_weight, {"base": TREE}),
    "SelectMax": Recipe(lambda o: _select_by_frequency(o, commonest=True), BASE),
    "SelectMin": Recipe(lambda o: _select_by_frequency(o, commonest=False), BASE),
    "SelectRandom": Recipe(lambda o: _multiclass(o, "mlstrat.bridge.SelectAtRandom", o.seed), BASE),
    "Ignore": Recipe(lambda o: _multiclass(o, "mulan.transformations.multiclass.Ignore"), BASE),
}
