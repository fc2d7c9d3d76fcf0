"""Runs the thesis's experiments, and picks a sample size where none is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from mlstrat_weka.errors import EvaluationWarning, warn
from mlstrat_weka.study.store import Store
from mlstrat_weka.study.thesis.protocol import (
    BASELINE,
    SPLIT_MEASURES,
    STUDY_MEASURES,
    Settings,
    Subject,
    curve_sizes,
    curve_trials,
    fold_trials,
    sample_trials,
)
from mlstrat_weka.study.trials import (
    Facts,
    Result,
    Runner,
    Trial,
    as_frame,
    failures,
    records_of,
    refuse_if_all_were,
    run_trials,
    versions_behind,
)

# The rule for a sample size: the smallest on the curve with this share of the curve's best MAP.
ENOUGH_OF_BEST_MAP = 0.9

PLACE = ["experiment", "dataset", "method", "size", "repeat", "fold"]


@dataclass(frozen=True)
class Study:
    settings: Settings
    subjects: Sequence[Subject]
    trials: pd.DataFrame
    """A row per trial. One that failed has an ``error`` and no scores. Nor has a sample of a set
    without features, whose experiment is ``splits``."""
    versions: dict[str, list[str]]
    """Every version of each library that had a part in the results."""
    left_out: dict[str, str]
    """The measures that the learner cannot give, with the reason."""

    @property
    def failures(self) -> pd.DataFrame:
        return failures(self.trials, PLACE)


def run_study(
    subjects: Sequence[Subject], settings: Settings, store: Store, runner: Runner
) -> Study:
    """Run the experiments. Sets whose size comes from their curve are sampled in a second round."""
    wanted = settings.experiments
    learnable = [subject for subject in subjects if subject.has_features]
    undecided = [subject for subject in learnable if subject.size is None and "samples" in wanted]
    trials: list[Trial] = []
    if "samples" in wanted:
        trials += (trial for subject in learnable for trial in sample_trials(subject, settings))
    for subject in learnable if "curves" in wanted else undecided:
        trials += curve_trials(subject, settings)
    if "folds" in wanted:
        trials += (trial for subject in learnable for trial in fold_trials(subject, settings))
    results = run_trials(trials, store, runner)
    refuse_if_all_were(results)

    first_round = _frame(results)
    decided = {subject.name: _sized(subject, settings, first_round) for subject in undecided}
    trials = [trial for subject in decided.values() for trial in sample_trials(subject, settings)]
    results += run_trials(trials, store, runner)

    splits = [
        trial.facts | {"experiment": "splits"}
        for subject in subjects
        if not subject.has_features and "samples" in wanted
        for trial in sample_trials(subject, settings)
    ]
    return Study(
        settings,
        [decided.get(subject.name, subject) for subject in subjects],
        _frame(results, splits),
        versions_behind(results),
        {name: why for record in records_of(results) for name, why in record.left_out.items()},
    )


def size_from_curve(subject: Subject, settings: Settings, trials: pd.DataFrame) -> int | None:
    """The size that the rule picks from Random's curve, or None if a point is missing."""
    curve = trials[
        (trials["experiment"] == "curves")
        & (trials["dataset"] == subject.name)
        # Not the point at a size that was given, on which the rule's answer must not depend.
        & trials["size"].isin(curve_sizes(subject, settings))
        & (trials["method"] == BASELINE)
    ]
    if curve.empty or curve["map"].isna().any():
        return None
    means = curve.groupby("size")["map"].mean()
    return int(means.index[means >= ENOUGH_OF_BEST_MAP * means.max()].min())


def _sized(subject: Subject, settings: Settings, trials: pd.DataFrame) -> Subject:
    size = size_from_curve(subject, settings, trials)
    if size is None:
        message = f"{subject.name}: no samples are drawn, since its curve lacks a MAP. Give --size"
        warn(message, EvaluationWarning)
    return replace(subject, size=size)


def _frame(results: Sequence[Result], splits: Sequence[Facts] = ()) -> pd.DataFrame:
    columns = [*PLACE, "rows", "labelsets_per_row", *SPLIT_MEASURES, *STUDY_MEASURES]
    return as_frame(results, columns, splits).astype({"size": "Int64"})
