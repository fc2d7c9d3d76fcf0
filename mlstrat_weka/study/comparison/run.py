"""Several learners, trained and tested on the same rows of several data sets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, MEASURES, TIMES, Convention
from mlstrat_weka.bridge.scoring import pooled
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import EvaluationWarning, InputError, warn
from mlstrat_weka.evaluation.folds import Plan, plan_folds
from mlstrat_weka.evaluation.learning.choice import AnyLearner, uses_groups, warn_of_lost_groups
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner
from mlstrat_weka.evaluation.running.task import Task
from mlstrat_weka.evaluation.suspect_features import features_to_learn_from, warn_of_features
from mlstrat_weka.splitting.options import Options
from mlstrat_weka.splitting.parts import as_parts
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.roles import part_name_in
from mlstrat_weka.splitting.split import rows_of
from mlstrat_weka.study.comparison.estimator_key import estimator_key
from mlstrat_weka.study.measures import POOLED
from mlstrat_weka.study.sets import check_folds, working_on
from mlstrat_weka.study.store import Store, StoredTask, rows_digest
from mlstrat_weka.study.trials import (
    Facts,
    Result,
    Runner,
    Trial,
    as_frame,
    refuse_if_all_were,
    run_trials,
    versions_behind,
)

PLACE = ["dataset", "learner", "repeat", "fold"]


@dataclass(frozen=True)
class Design:
    learners: Mapping[str, tuple[AnyLearner, int]]
    """Each with what it adds to a fold's seed."""
    measures: tuple[str, ...] = DEFAULT_MEASURES
    method: str = "optimized"
    folds: int = 10
    repeats: int = 1
    seed: int = 0
    published: bool = False
    convention: Convention = "neutral"

    def __post_init__(self) -> None:
        check_folds(self.folds, self.repeats, self.seed)


@dataclass(frozen=True)
class Comparison:
    design: Design
    trials: pd.DataFrame
    """A row per data set, learner, repeat and fold."""
    datasets: Mapping[str, Dataset] = field(default_factory=dict)
    protocols: Mapping[str, str] = field(default_factory=dict)
    """How each data set was divided, in words."""
    pooled: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=PLACE[:3]))
    """A row per data set, learner and repeat in which no fold failed, and a column per measure
    that needs pooling."""
    left_out: Mapping[tuple[str, str], Mapping[str, str]] = field(default_factory=dict)
    """By data set and learner, the measures that cannot be given, with the reason."""
    versions: dict[str, list[str]] = field(default_factory=dict)


def compare_learners(
    datasets: Mapping[str, Dataset],
    design: Design,
    store: Store,
    runner: Runner,
    requests: Mapping[str, Request] | None = None,
) -> Comparison:
    """``requests`` has the ids and groups of the data sets that have any.

    Measures over labels are also pooled, if a label is absent from any test fold.
    """
    keys = {}
    for name, (learner, offset) in design.learners.items():
        if isinstance(learner, SklearnLearner):
            keys[name] = estimator_key(learner, name), offset
        else:
            keys[name] = learner.description, offset
    _refuse_twins("learners", keys)
    trials: list[Trial] = []
    protocols, learnt_from = {}, {}
    for name, data in datasets.items():
        with working_on(name):
            plan = _plan(data, design, (requests or {}).get(name, Request()))
            learnt_from[name] = features_to_learn_from(data, plan.resolved)
            warn_of_features(learnt_from[name], replace(plan, given=False))
        warn_of_lost_groups([learner for learner, _ in design.learners.values()], plan)
        protocols[name] = plan.protocol
        if plan.groups is not None:
            protocols[name] += ", with whole groups"
        trials += _trials(name, learnt_from[name], plan, design, keys)
    _refuse_twins("data sets", {name: data.digest() for name, data in learnt_from.items()})
    if design.published:
        _tell_of_unpublished(datasets)
    folds = [trial.task for trial in trials if trial.facts["fold"] != "test"]
    lacking = any(not task.data.labels.take(task.test).counts.all() for task in folds)
    to_pool = [name for name in design.measures if lacking and name in POOLED]
    if to_pool:
        trials = [replace(trial, task=replace(trial.task, predictions=True)) for trial in trials]
    results = run_trials(trials, store, runner)
    refuse_if_all_were(results)
    return Comparison(
        design,
        as_frame(results, [*PLACE, *dict.fromkeys([*design.measures, *TIMES]), "tuned"]),
        datasets,
        protocols,
        pd.DataFrame(_pooled(results, to_pool, store), columns=[*PLACE[:3], *to_pool]),
        {
            (str(trial.facts["dataset"]), str(trial.facts["learner"])): record.left_out
            for trial, _, record in results
            if isinstance(record, StoredTask)
        },
        versions_behind(results),
    )


def _refuse_twins(kind: str, contents: Mapping[str, object]) -> None:
    """A data set that counts twice would make chance look like a pattern."""
    first_names: dict[object, str] = {}
    for name, content in contents.items():
        if (first := first_names.setdefault(content, name)) != name:
            raise InputError(f"the {kind} {first!r} and {name!r} are the same. Give only one")


def _plan(data: Dataset, design: Design, request: Request) -> Plan:
    """The folds and seeds of ``cross_validate``, or the split that the data set came in."""
    if not (parts := data.own_parts()) or not design.published:
        request = replace(request, options=Options(design.method))
        plan = plan_folds(data, design.folds, request, design.seed, design.repeats, None)
        merged = f" of its {len(parts.names)} parts together" if parts else ""
        return replace(plan, protocol=f"{design.folds}-fold cross-validation{merged}")
    names = [Path(name).name for name in parts.names]
    files = replace(as_parts(len(names), len(names)), names=tuple(map(part_name_in, names)))
    tested = files.holdout_pair().tested
    [pair] = rows_of([files.holdout_pair()], parts.assignment)
    plan = plan_folds(data, [pair], request, design.seed, 1, None)
    trials = {
        (repeat, 0): plan.trials[0, 0]._replace(seed=design.seed + repeat)
        for repeat in range(design.repeats)
    }
    protocol = (
        f"trained on {len(pair[0]):,} rows, tested on the {len(pair[1]):,} of {names[tested]}"
    )
    return replace(plan, trials=trials, holdout=True, protocol=protocol)


def _tell_of_unpublished(datasets: Mapping[str, Dataset]) -> None:
    whole = [name for name, data in datasets.items() if not data.own_parts()]
    remedy = f"Give a set's two files, as in {whole[0]}=TRAIN,TEST" if whole else ""
    if len(whole) == len(datasets):
        raise InputError(f"no data set comes in a published split. {remedy}")
    if whole:
        warn(
            f"cross-validated, for lack of a split: {first_few(whole)}. {remedy}", EvaluationWarning
        )


def _trials(
    name: str, data: Dataset, plan: Plan, design: Design, keys: Mapping[str, tuple[str, int]]
) -> Iterator[Trial]:
    # With every measure stored, another choice of them needs no training, unless it has a new k.
    precisions = [m for m in design.measures if m not in MEASURES and m not in TIMES]
    measures = (*MEASURES, *sorted(precisions))
    for (repeat, fold), (train, test, seed) in plan.trials.items():
        for called, (learner, offset) in design.learners.items():
            task = Task(
                data,
                train,
                test,
                learner,
                measures,
                seed + offset,
                groups=plan.groups,
                convention=design.convention,
            )
            place = name, called, repeat, "test" if plan.holdout else fold
            key = keys[called][0]
            if plan.groups is not None and uses_groups(learner):
                key += f" groups#{rows_digest(plan.groups)}"
            yield Trial(task, dict(zip(PLACE, place, strict=True)), key)


def _pooled(results: Sequence[Result], measures: Sequence[str], store: Store) -> Iterator[Facts]:
    """Each measure once for each repeat, over the predictions of all its folds."""
    repeats = defaultdict(list)
    for result in results if measures else ():
        repeats[tuple(result.trial.facts[key] for key in PLACE[:3])].append(result)
    for place, folds in repeats.items():
        if all(isinstance(fold.record, StoredTask) for fold in folds):
            kept = [store.predictions(fold.identity) or {} for fold in folds]
            # Mulan's convention breaks ties by the order of the rows, so that must be the data's.
            rows = np.concatenate([fold.trial.task.test for fold in folds])
            order = rows.argsort()
            joined = {name: np.concatenate([one[name] for one in kept])[order] for name in kept[0]}
            task = folds[0].trial.task
            truth = task.data.labels.take(rows[order])
            scores = pooled(truth, joined, measures, convention=task.convention)
            yield dict(zip(PLACE[:3], place, strict=True)) | scores.values
