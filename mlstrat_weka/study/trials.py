"""Runs the trials that are not stored yet, and gathers every result."""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from mlstrat_weka._progress import progress
from mlstrat_weka.bridge.jars import library_versions
from mlstrat_weka.bridge.measures import TIMES
from mlstrat_weka.errors import EvaluationWarning, InputError, JavaError, warn
from mlstrat_weka.evaluation.running.runner import Finished
from mlstrat_weka.evaluation.running.task import Outcome, Task
from mlstrat_weka.study.store import Identity, Store, StoredTask

Facts = dict[str, str | float]
Runner = Callable[[Sequence[Task]], Generator[Finished, None, None]]


@dataclass(frozen=True)
class Trial:
    task: Task
    facts: Facts
    """Where the trial stands in its experiment, and the measures of the split that made it."""
    learner_key: str = ""
    """For a learner whose description does not tell all that decides its results."""


class Result(NamedTuple):
    trial: Trial
    identity: Identity
    record: StoredTask | JavaError


def run_trials(trials: Sequence[Trial], store: Store, runner: Runner) -> list[Result]:
    """A failure is not stored, so the next run tries it again."""
    if not trials:
        return []
    digests = {data: data.digest() for data in {trial.task.data for trial in trials}}
    identities = [
        Identity.of(trial.task, digests[trial.task.data], trial.learner_key) for trial in trials
    ]
    tasks = {identity: trial.task for identity, trial in zip(identities, trials, strict=True)}
    found: dict[Identity, StoredTask | JavaError] = {
        identity: record
        for identity, task in tasks.items()
        if (record := store.read(identity, with_predictions=task.predictions))
    }
    pending = [identity for identity in tasks if identity not in found]
    print(f"{len(tasks):,} tasks: {len(found):,} stored, {len(pending):,} to run", file=sys.stderr)
    if resumable := sum(map(store.needs_resume, pending)):
        print(
            f"{resumable:,} stored tasks are trained again, as their learners have code from "
            "outside mlstrat-weka. If it is unchanged, stop now and pass --resume (resume=True in "
            "Python)",
            file=sys.stderr,
        )
    if pending:
        versions = library_versions()
        finished = runner([tasks[identity] for identity in pending])
        with closing(finished), progress("training", len(pending), "task") as advance:
            for index, outcome in finished:
                identity = pending[index]
                if identity.has_outside_code:
                    store.drop_doubted()
                if isinstance(outcome, JavaError):
                    found[identity] = outcome
                else:
                    found[identity] = record = _record(outcome, versions)
                    store.write(identity, record, outcome.predictions)
                advance(1)
    return [Result(trial, key, found[key]) for trial, key in zip(trials, identities, strict=True)]


def refuse_if_all_were(results: Sequence[Result]) -> None:
    """Such as for a misspelt base classifier, which only Java can tell. That deserves no report."""
    if results and all(isinstance(result.record, InputError) for result in results):
        raise InputError(str(results[0].record))


def as_frame(
    results: Sequence[Result], columns: Sequence[str], untrained: Sequence[Facts] = ()
) -> pd.DataFrame:
    """A row per trial, with these facts and scores. One that failed has an ``error`` instead."""
    rows = []
    for trial, identity, record in results:
        row: dict[str, object] = {**trial.facts, "convention": identity.convention}
        if isinstance(record, StoredTask):
            row |= {**record.scores, **record.details, "undefined_labels": record.undefined_labels}
        else:
            row["error"] = str(record)
        rows.append(row)
    columns = [*columns, "undefined_labels", "convention", "error"]
    return pd.DataFrame([*rows, *untrained], columns=columns)


def failures(trials: pd.DataFrame, place: Sequence[str]) -> pd.DataFrame:
    return trials.loc[trials["error"].notna(), [*place, "error"]]


def records_of(results: Sequence[Result]) -> list[StoredTask]:
    return [result.record for result in results if isinstance(result.record, StoredTask)]


def versions_behind(results: Sequence[Result]) -> dict[str, list[str]]:
    """Every version of each library that had a part in the results."""
    versions = defaultdict(set)
    for record in records_of(results):
        for library, version in record.versions.items():
            versions[library].add(version)
    if mixed := [library for library, used in versions.items() if len(used) > 1]:
        warn(
            f"the stored results come from more than one version of {', '.join(mixed)}. "
            "Choose a new --out to compute them all with one",
            EvaluationWarning,
        )
    return {library: sorted(used) for library, used in versions.items()}


def _record(outcome: Outcome, versions: dict[str, str]) -> StoredTask:
    # The store's JSON has no infinity, and a resumed run must see what this one sees.
    scores = {name: x if math.isfinite(x) else math.nan for name, x in outcome.scores.items()}
    details = {name: getattr(outcome, name) for name in TIMES}
    details["tuned"] = " ".join(f"{name}={value}" for name, value in outcome.tuned.items()) or None
    return StoredTask(
        scores, outcome.undefined_labels, outcome.left_out, outcome.seconds, versions, details
    )
