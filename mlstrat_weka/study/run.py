"""Runs the trials that are not stored yet, and gathers every result."""

import math
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import pandas as pd

from mlstrat_weka._progress import progress
from mlstrat_weka.bridge.jars import library_versions
from mlstrat_weka.errors import InputError, JavaError
from mlstrat_weka.evaluation.runner import Finished
from mlstrat_weka.evaluation.task import Outcome, Task
from mlstrat_weka.study.protocol import (
    BASELINE,
    SPLIT_MEASURES,
    STUDY_MEASURES,
    Settings,
    Subject,
    Trial,
    curve_trials,
    fold_trials,
    sample_trials,
)
from mlstrat_weka.study.store import Identity, Record, Store

# The rule for a sample size: the smallest on the curve with this share of the curve's best MAP.
ENOUGH_OF_BEST_MAP = 0.9

PLACE = ["experiment", "dataset", "method", "size", "repeat", "fold"]
_COLUMNS = [
    *PLACE, "rows", "labelsets_per_row", *SPLIT_MEASURES, *STUDY_MEASURES, "undefined_labels",
    "error",
]  # fmt: skip

Runner = Callable[[Sequence[Task]], Generator[Finished, None, None]]
_Result = tuple[Trial, Record | JavaError]


@dataclass(frozen=True)
class Study:
    settings: Settings
    subjects: Sequence[Subject]
    trials: pd.DataFrame
    """A row per trial. One that failed has an ``error`` and no scores."""
    versions: dict[str, list[str]]
    """Every version of each library that had a part in the results."""
    left_out: dict[str, str]
    """The measures that the learner cannot give, with the reason."""

    @property
    def failures(self) -> pd.DataFrame:
        return self.trials.loc[self.trials["error"].notna(), [*PLACE, "error"]]


def run_study(
    subjects: Sequence[Subject], settings: Settings, store: Store, runner: Runner
) -> Study:
    """Run the experiments. Sets whose size comes from their curve are sampled in a second round."""
    wanted = settings.experiments
    undecided = [subject for subject in subjects if subject.size is None and "samples" in wanted]
    trials: list[Trial] = []
    if "samples" in wanted:
        trials += (trial for subject in subjects for trial in sample_trials(subject, settings))
    for subject in subjects if "curves" in wanted else undecided:
        trials += curve_trials(subject, settings)
    if "folds" in wanted:
        trials += (trial for subject in subjects for trial in fold_trials(subject, settings))
    results = _results(trials, store, runner)
    if all(isinstance(result, InputError) for _, result in results):
        # Such as a misspelt base classifier, which only Java can tell. That deserves no report.
        raise InputError(str(results[0][1]))

    first_round = _frame(results)
    decided = {subject.name: _sized(subject, first_round) for subject in undecided}
    trials = [trial for subject in decided.values() for trial in sample_trials(subject, settings)]
    results += _results(trials, store, runner)

    records = [record for _, record in results if isinstance(record, Record)]
    return Study(
        settings,
        [decided.get(subject.name, subject) for subject in subjects],
        _frame(results),
        _versions(records),
        {measure: reason for record in records for measure, reason in record.left_out.items()},
    )


def size_from_curve(trials: pd.DataFrame, dataset: str) -> int | None:
    """The size that the rule picks from Random's curve, or None if a point is missing."""
    curve = trials[
        (trials["experiment"] == "curves")
        & (trials["dataset"] == dataset)
        & (trials["method"] == BASELINE)
    ]
    if curve.empty or curve["map"].isna().any():
        return None
    means = curve.groupby("size")["map"].mean()
    return int(means.index[means >= ENOUGH_OF_BEST_MAP * means.max()].min())


def _sized(subject: Subject, trials: pd.DataFrame) -> Subject:
    size = size_from_curve(trials, subject.name)
    if size is None:
        message = f"{subject.name}: no samples are drawn, since its curve lacks a MAP. Give --size"
        warnings.warn(message, stacklevel=1)
    return replace(subject, size=size)


def _versions(records: Sequence[Record]) -> dict[str, list[str]]:
    versions = defaultdict(set)
    for record in records:
        for library, version in record.versions.items():
            versions[library].add(version)
    if mixed := [library for library, used in versions.items() if len(used) > 1]:
        warnings.warn(
            f"the stored results come from more than one version of {', '.join(mixed)}. "
            "Choose a new --out to compute them all with one",
            stacklevel=1,
        )
    return {library: sorted(used) for library, used in versions.items()}


def _results(trials: Sequence[Trial], store: Store, runner: Runner) -> list[_Result]:
    """A failure is not stored, so the next run tries it again."""
    if not trials:
        return []
    digests = {data: data._digest() for data in {trial.task.data for trial in trials}}
    identities = [Identity.of(trial.task, digests[trial.task.data]) for trial in trials]
    tasks = {identity: trial.task for identity, trial in zip(identities, trials, strict=True)}
    found: dict[Identity, Record | JavaError] = {
        identity: record for identity in tasks if (record := store.read(identity))
    }
    pending = [identity for identity in tasks if identity not in found]
    print(f"{len(tasks):,} tasks: {len(found):,} stored, {len(pending):,} to run", file=sys.stderr)
    if pending:
        versions = library_versions()
        finished = runner([tasks[identity] for identity in pending])
        with closing(finished), progress("study", len(pending), "task") as advance:
            for index, outcome in finished:
                if isinstance(outcome, JavaError):
                    found[pending[index]] = outcome
                else:
                    found[pending[index]] = record = _record(outcome, versions)
                    store.write(pending[index], record)
                advance(1)
    return [(trial, found[identity]) for trial, identity in zip(trials, identities, strict=True)]


def _record(outcome: Outcome, versions: dict[str, str]) -> Record:
    # The store's JSON has no infinity, and a resumed run must see what this one sees.
    scores = {name: x if math.isfinite(x) else math.nan for name, x in outcome.scores.items()}
    return Record(scores, outcome.undefined_labels, outcome.left_out, outcome.seconds, versions)


def _frame(results: Sequence[_Result]) -> pd.DataFrame:
    rows = [
        {**trial.facts, **result.scores, "undefined_labels": result.undefined_labels}
        if isinstance(result, Record)
        else {**trial.facts, "error": str(result)}
        for trial, result in results
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"size": "Int64"})
