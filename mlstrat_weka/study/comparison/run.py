"""Several learners, cross-validated on the same folds of several data sets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, MEASURES
from mlstrat_weka.bridge.scoring import pooled
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.running.task import Task
from mlstrat_weka.splitting.stratify import Splitter
from mlstrat_weka.study.measures import POOLED
from mlstrat_weka.study.sets import check_folds, working_on
from mlstrat_weka.study.store import Record, Store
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
    learners: Mapping[str, Learner]
    measures: tuple[str, ...] = DEFAULT_MEASURES
    method: str = "optimized"
    folds: int = 10
    repeats: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        check_folds(self.folds, self.repeats, self.seed)


@dataclass(frozen=True)
class Comparison:
    design: Design
    datasets: Mapping[str, Dataset]
    trials: pd.DataFrame
    """A row per data set, learner, repeat and fold."""
    pooled: pd.DataFrame
    """A row per data set, learner and repeat in which no fold failed, and a column per measure
    that needs pooling."""
    left_out: Mapping[tuple[str, str], Mapping[str, str]]
    """By data set and learner, the measures that cannot be given, with the reason."""
    versions: dict[str, list[str]]


def compare_learners(
    datasets: Mapping[str, Dataset], design: Design, store: Store, runner: Runner
) -> Comparison:
    """Measures over labels are also pooled, if a label is absent from any test fold."""
    _refuse_twins("learners", {name: one.description for name, one in design.learners.items()})
    _refuse_twins("data sets", {name: data.digest() for name, data in datasets.items()})
    trials = [trial for name, data in datasets.items() for trial in _trials(name, data, design)]
    lacking = any(not t.task.data.labels.take(t.task.test).counts.all() for t in trials)
    to_pool = [name for name in design.measures if lacking and name in POOLED]
    if to_pool:
        trials = [Trial(replace(trial.task, predictions=True), trial.facts) for trial in trials]
    results = run_trials(trials, store, runner)
    refuse_if_all_were(results)
    return Comparison(
        design,
        datasets,
        as_frame(results, [*PLACE, *design.measures]),
        pd.DataFrame(_pooled(results, to_pool, store), columns=[*PLACE[:3], *to_pool]),
        {
            (str(trial.facts["dataset"]), str(trial.facts["learner"])): record.left_out
            for trial, _, record in results
            if isinstance(record, Record)
        },
        versions_behind(results),
    )


def _refuse_twins(kind: str, contents: Mapping[str, str]) -> None:
    """A data set that counts twice would make chance look like a pattern."""
    first_names: dict[str, str] = {}
    for name, content in contents.items():
        if (first := first_names.setdefault(content, name)) != name:
            raise InputError(f"the {kind} {first!r} and {name!r} are the same. Give only one")


def _trials(name: str, data: Dataset, design: Design) -> Iterator[Trial]:
    """The folds and seeds of ``cross_validate``."""
    seeds = range(design.seed, design.seed + design.repeats)
    with working_on(name):
        splits = list(Splitter(data.labels, design.folds, method=design.method).repeats(seeds))
    for repeat, (seed, split) in enumerate(zip(seeds, splits, strict=True)):
        for fold, (train, test) in enumerate(split.folds()):
            for called, learner in design.learners.items():
                # With every measure stored, another choice of them needs no training.
                task = Task(data, train, test, learner, tuple(MEASURES), seed)
                yield Trial(task, dict(zip(PLACE, (name, called, repeat, fold), strict=True)))


def _pooled(results: Sequence[Result], measures: Sequence[str], store: Store) -> Iterator[Facts]:
    """Each measure once for each repeat, over the predictions of all its folds."""
    repeats = defaultdict(list)
    for result in results if measures else ():
        repeats[tuple(result.trial.facts[key] for key in PLACE[:3])].append(result)
    for place, folds in repeats.items():
        if all(isinstance(fold.record, Record) for fold in folds):
            kept = [store.predictions(fold.identity) or {} for fold in folds]
            # Mulan breaks ties of confidence by the order of the rows, so that must be the data's.
            order = np.concatenate([fold.trial.task.test for fold in folds]).argsort()
            joined = {name: np.concatenate([one[name] for one in kept])[order] for name in kept[0]}
            scores = pooled(folds[0].trial.task.data.labels, joined, measures)
            yield dict(zip(PLACE[:3], place, strict=True)) | scores.values
