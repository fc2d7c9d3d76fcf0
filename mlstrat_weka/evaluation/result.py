"""What ``cross_validate`` returns: the outcomes of all folds, as tables."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlstrat_weka._text import table
from mlstrat_weka.bridge.jars import library_versions
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.task import Outcome
from mlstrat_weka.split import Split

FORMAT_VERSION = 1
UNDEFINED = "undefined_labels"


class Key(NamedTuple):
    learner: str
    repeat: int
    fold: int


class Evaluation:
    """Mulan's measures for each fold. ``print`` gives a report.

    Every table's index starts with ``learner`` if several were given, and with ``repeat`` if there
    was more than one. Repeats, folds and rows count from 0.

    Attributes:
        splits: list of Split. The split of each repeat.
        split: Split. The first of them.
        holdout: bool. Whether only the last part was tested.
        learners: dict. Each ``Learner``, by its name in the tables.
    """

    def __init__(
        self,
        data: Dataset,
        learners: dict[str, Learner],
        splits: list[Split],
        outcomes: Mapping[Key, Outcome],
        *,
        holdout: bool,
        compared: bool,
    ) -> None:
        self.splits, self.split = splits, splits[0]
        self.learners, self.holdout = learners, holdout
        self._name, self._labels, self._compared = data.name, list(data.labels.names), compared
        self._outcomes = {
            key: outcomes[key]
            for name in learners
            for key in sorted(outcomes)
            if key.learner == name
        }

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row per fold: each measure, then how many labels had no positive test row."""
        outcomes = self._outcomes.values()
        index = pd.MultiIndex.from_tuples(self._outcomes, names=Key._fields)
        scores = pd.DataFrame([outcome.scores for outcome in outcomes], index)
        scores[UNDEFINED] = [outcome.undefined_labels for outcome in outcomes]
        return self._without_constant_levels(scores)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per measure: ``mean`` and ``std`` over the folds, NaN if any fold's value is.

        The deviation is that of a population, as in Mulan.
        """
        summaries = {name: self._summary_of(name) for name in self.learners}
        summary = pd.concat(summaries, names=["learner"])
        return summary if self._compared else summary.droplevel("learner")

    @property
    def left_out(self) -> dict[str, str]:
        """Why each measure that was asked for is missing, for some learner or all."""
        reasons: dict[str, list[str]] = {}
        for name in self.learners:
            for measure, reason in self._first(name).left_out.items():
                reasons.setdefault(measure, []).append(
                    f"{name}: {reason}" if self._compared else reason
                )
        return {measure: "; ".join(texts) for measure, texts in reasons.items()}

    @cached_property
    def per_label(self) -> pd.DataFrame:
        """A row per fold and label, and a column per macro-averaged measure, such as ``map``."""
        frames = {
            key: pd.DataFrame(outcome.per_label, self._labels if outcome.per_label else [])
            for key, outcome in self._outcomes.items()
        }
        return self._without_constant_levels(pd.concat(frames, names=[*Key._fields, "label"]))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row per tested row of the data, from the model that had not seen it.

        ``predictions["bipartition"]``, ``["ranking"]`` (1 is best) and ``["confidences"]`` have a
        column per label, as far as the learner gives them. Needs ``predictions=True``.
        """
        frames: dict[tuple[str, int], list[pd.DataFrame]] = {}
        for key, outcome in self._outcomes.items():
            if not outcome.predictions:
                raise InputError("no predictions were kept: pass predictions=True")
            rows = pd.Index(np.flatnonzero(self.splits[key.repeat].assignment == key.fold))
            outputs = {
                output: pd.DataFrame(values, rows, self._labels)
                for output, values in outcome.predictions.items()
            }
            frames.setdefault(key[:2], []).append(pd.concat(outputs, axis=1))
        joined = {key: pd.concat(folds).sort_index() for key, folds in frames.items()}
        return self._without_constant_levels(pd.concat(joined, names=["learner", "repeat", "row"]))

    def to_dict(self) -> dict[str, Any]:
        """Everything but the predictions, as ``mlstrat evaluate --json`` prints it."""
        return {
            "format_version": FORMAT_VERSION,
            "data": self._name,
            "labels": self._labels,
            "versions": library_versions(),
            "holdout": self.holdout,
            "splits": [
                {
                    "method": split.method,
                    "seed": split.seed,
                    "options": split.options,
                    "sizes": list(split.sizes),
                    "quality": split.quality.to_dict(),
                }
                for split in self.splits
            ],
            "learners": [
                {
                    "name": name,
                    "description": learner.description,
                    "summary": self._summary_of(name).to_dict("index"),
                    "left_out": self._first(name).left_out,
                    "folds": [
                        {
                            "repeat": key.repeat,
                            "fold": key.fold,
                            "scores": outcome.scores,
                            UNDEFINED: outcome.undefined_labels,
                            "per_label": {m: v.tolist() for m, v in outcome.per_label.items()},
                        }
                        for key, outcome in self._of(name).items()
                    ],
                }
                for name, learner in self.learners.items()
            ],
        }

    def __repr__(self) -> str:
        sections = [self._learner_report(name) for name in self.learners]
        if len(self.learners) > 1:
            sections.append(self._side_by_side(list(self.learners)))
        first = "First split" if len(self.splits) > 1 else "Split"
        return "\n\n".join([*sections, f"{first}: {self.split}"])

    def _learner_report(self, name: str) -> str:
        outcomes = self._of(name)
        protocol = f"{self.split.n_parts}-fold cross-validation"
        if self.holdout:
            protocol = f"hold-out, tested on the last of {self.split.n_parts} parts"
        repeated = len(self.splits) > 1
        lines = [f"{name} on {self._name}: {protocol}" + f", {len(self.splits)} repeats" * repeated]
        if len(outcomes) > 1:
            rows = [
                [
                    f"{key.repeat}/{key.fold}" if repeated else key.fold,
                    *map(_number, outcome.scores.values()),
                    outcome.undefined_labels,
                ]
                for key, outcome in outcomes.items()
            ]
            header = ["repeat/fold" if repeated else "fold", *self._first(name).scores, UNDEFINED]
            lines += ["", table(header, rows)]
        if len(self.learners) == 1:
            lines += ["", self._side_by_side([name])]
        if any(outcome.undefined_labels for outcome in outcomes.values()):
            lines += ["", f"{UNDEFINED}: labels with no positive test row. MAP skips them."]
        measures_by_reason: dict[str, list[str]] = {}
        for measure, reason in self._first(name).left_out.items():
            measures_by_reason.setdefault(reason, []).append(measure)
        for reason, measures in measures_by_reason.items():
            lines += ["", f"Left out, as {reason}: {', '.join(measures)}."]
        return "\n".join(lines)

    def _side_by_side(self, names: Sequence[str]) -> str:
        several_folds = len(self._of(names[0])) > 1
        cells = [
            {
                measure: _number(mean) + f" ± {_number(std)}" * (several_folds and mean == mean)
                for measure, mean, std in self._summary_of(name).itertuples()
            }
            for name in names
        ]
        rows = [[m, *(column.get(m, "left out") for column in cells)] for m in self.scores.columns]
        return table(["mean ± deviation" if several_folds else "measure", *names], rows)

    def _summary_of(self, name: str) -> pd.DataFrame:
        scores = pd.DataFrame(
            outcome.scores | {UNDEFINED: outcome.undefined_labels}
            for outcome in self._of(name).values()
        )
        summary = {"mean": scores.mean(skipna=False), "std": scores.std(ddof=0, skipna=False)}
        return pd.DataFrame(summary).rename_axis("measure")

    def _of(self, name: str) -> dict[Key, Outcome]:
        return {key: outcome for key, outcome in self._outcomes.items() if key.learner == name}

    def _first(self, name: str) -> Outcome:
        return next(iter(self._of(name).values()))

    def _without_constant_levels(self, frame: pd.DataFrame) -> pd.DataFrame:
        wanted = {"learner": self._compared, "repeat": len(self.splits) > 1}
        return frame.droplevel([level for level, keep in wanted.items() if not keep])


def _number(value: float) -> str:
    return "undefined" if np.isnan(value) else f"{value:.4f}"
