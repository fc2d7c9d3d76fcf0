"""What ``cross_validate`` returns: the outcomes of all folds, as tables."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlstrat_weka._text import table
from mlstrat_weka.bridge import scoring
from mlstrat_weka.bridge.jars import library_versions
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import TIMES, Convention, Predictions
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.duplicates import duplicates_if_any
from mlstrat_weka.errors import EvaluationWarning, InputError, JavaError, warn
from mlstrat_weka.evaluation.folds import Plan, plan_of_splits
from mlstrat_weka.evaluation.header import header_of
from mlstrat_weka.evaluation.learning.choice import AnyLearner
from mlstrat_weka.evaluation.learning.tuning import Tuned
from mlstrat_weka.evaluation.report import UNDEFINED, LearnerResult, Report
from mlstrat_weka.evaluation.running.task import Outcome
from mlstrat_weka.pickling import State, Stored, stably_named

FORMAT_VERSION = 1


@stably_named
class Key(NamedTuple):
    learner: str
    repeat: int
    fold: int


class Evaluation(Stored):
    """Mulan's measures for each fold. ``print`` gives a report, and a notebook shows tables.

    Every table's index starts with ``learner`` if several were given, and with ``repeat`` if there
    was more than one. Repeats, folds and rows count from 0.

    Attributes
    ----------
    splits : list of Split
        The split of each repeat. Empty if folds from a list or a splitter do not test each row
        once.
    split : Split or None
        The first of them.
    holdout : bool
        Whether only one part was tested.
    learners : dict
        Each ``Learner``, text with values to tune, or estimator, by its name in the tables.
    convention : "neutral" or "mulan"
        How ties and undefined labels were scored. A result of 0.3.0 or earlier has ``"mulan"``.
    """

    _version = 3

    def __init__(
        self,
        data: Dataset,
        learners: Mapping[str, AnyLearner],
        plan: Plan,
        outcomes: Mapping[Key, Outcome],
        *,
        compared: bool,
        predictions: bool,
        convention: Convention,
    ) -> None:
        self.convention = convention
        self._duplicates = _duplicates_in_training(data, plan)
        self.splits, self.split = plan.splits, next(iter(plan.splits), None)
        self.learners = {
            name: str(one) if isinstance(one, Tuned) else getattr(one, "estimator", one)
            for name, one in learners.items()
        }
        self._bases = {name: one.base for name, one in learners.items()}
        self.holdout = plan.holdout
        self._descriptions = {name: one.description for name, one in learners.items()}
        self._name, self._truth, self._header = data.name, data.labels, header_of(data.table())
        self._labels, self._protocol = list(data.labels.names), plan.protocol
        self._tested = {place: trial.test for place, trial in plan.trials.items()}
        self._compared, self._offers_predictions = compared, predictions
        self._outcomes = {
            key: outcomes[key]
            for name in learners
            for key in sorted(outcomes)
            if key.learner == name
        }

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row per fold: each measure, then how many labels had no positive test row."""
        scores = self._by_fold(lambda outcome: outcome.scores)
        scores[UNDEFINED] = [outcome.undefined_labels for outcome in self._outcomes.values()]
        return scores

    @property
    def times(self) -> pd.DataFrame:
        """A row per fold: ``train_seconds``, with any tuning, and ``predict_seconds``.

        They are read from the clock, so folds that run at once can slow each other.
        """
        return self._by_fold(lambda outcome: {name: getattr(outcome, name) for name in TIMES})

    @property
    def tuned(self) -> pd.DataFrame:
        """A row per fold, with the value that tuning or a search chose for each option, as text."""
        return self._by_fold(lambda outcome: outcome.tuned)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per measure: ``mean`` and ``std`` over the folds, NaN if any fold's value is.

        The deviation is that of a population, as in Mulan.
        """
        summaries = {name: self._summary_of(name) for name in self.learners}
        summary = pd.concat(summaries, names=["learner"])
        return summary if self._compared else summary.droplevel("learner")

    @property
    def pooled(self) -> "pd.DataFrame | pd.Series[float]":
        """Each measure, computed once over the predictions of all folds, and averaged over repeats.

        A row per learner and a column per measure, or a Series for a single learner. Only a label
        with no positive tested row at all is undefined, and averages over labels leave it out.
        """
        pooled = pd.DataFrame(self._pooled).T.rename_axis(index="learner", columns="measure")
        pooled = pooled[self.scores.columns]
        return pooled if self._compared else pooled.iloc[0]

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
        column per label, as far as the learner gives them, and so has ``["truth"]``, which is NA
        where a label was not measured. ``["fold"]`` is the fold. Needs ``predictions=True``.
        """
        if not self._offers_predictions:
            raise InputError("no predictions were kept: pass predictions=True")
        joined = {}
        for name, repeat in dict.fromkeys(key[:2] for key in self._outcomes):
            rows, folds, outputs = self._joined(name, repeat)
            truth = pd.DataFrame(scoring.truth_of(self._truth.take(rows)), rows, self._labels)
            frames: dict[str, pd.DataFrame] = {
                output: pd.DataFrame(values, rows, self._labels)
                for output, values in outputs.items()
            }
            frames["truth"] = truth.astype(bool if self._truth.unknown is None else "boolean")
            frames["fold"] = pd.DataFrame({"": folds}, rows)
            joined[name, repeat] = pd.concat(frames, axis=1)
        return self._without_constant_levels(pd.concat(joined, names=["learner", "repeat", "row"]))

    def to_dict(self) -> dict[str, Any]:
        """Everything but the predictions, as ``mlstrat evaluate --json`` prints it."""
        return {
            "format_version": FORMAT_VERSION,
            "data": self._name,
            "labels": self._labels,
            "versions": library_versions(),
            "convention": self.convention,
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
                    "description": description,
                    "base": self._bases[name],
                    "summary": self._summary_of(name).to_dict("index"),
                    "pooled": (self._pooled_if_possible or {}).get(name),
                    "left_out": self._first(name).left_out,
                    "folds": [
                        {
                            "repeat": key.repeat,
                            "fold": key.fold,
                            "scores": outcome.scores,
                            UNDEFINED: outcome.undefined_labels,
                            "tuned": outcome.tuned,
                            "crisp": _is_crisp(outcome.predictions),
                            "duplicates_in_training": self._duplicates.get(key[1:]),
                            "per_label": {m: v.tolist() for m, v in outcome.per_label.items()},
                        }
                        for key, outcome in self._of(name).items()
                    ],
                }
                for name, description in self._descriptions.items()
            ],
        }

    def label_report(self) -> str:
        values = self.per_label
        if values.columns.empty:
            return "None of these measures has a value by label. MAP and the macro averages do."
        levels = [level for level in ("learner", "label") if level in values.index.names]
        means = values.groupby(level=levels, sort=False).mean().reset_index()
        positives = dict(zip(self._labels, self._truth.counts.tolist(), strict=True))
        means.insert(len(levels), "positives", means["label"].map(positives))
        heading = "Each score is the mean over the folds in which the label has one."
        return f"{heading}\n\n{table(list(means.columns), means.itertuples(index=False))}"

    def __repr__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html()

    def _report(self) -> Report:
        pooled: dict[str, dict[str, float]] = {}
        if self.scores[UNDEFINED].any():
            pooled = self._pooled_if_possible or {}
        records = []
        for name in self.learners:
            outcomes = {key[1:]: outcome for key, outcome in self._of(name).items()}
            summary = self._summary_of(name)
            records.append(
                LearnerResult(name, self._bases[name], outcomes, summary, pooled.get(name))
            )
        return Report(
            setting=f"{self._name}: {self._protocol}",
            records=records,
            measures=list(self.scores.columns),
            truth=self._truth,
            splits=self.splits,
            convention=self.convention,
            duplicates=(sum(self._duplicates.values()), sum(map(len, self._tested.values()))),
        )

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        state |= {"convention": "mulan", "_duplicates": {}}
        if version == 2:
            return state
        state["_bases"] = {
            name: learner.base if isinstance(learner, Learner) else None
            for name, learner in state["learners"].items()
        }
        if "_truth" in state:
            return state
        # 0.1.0 always tested a hold-out's last part, and its table of predictions had no truth.
        splits, outcomes = state["splits"], state["_outcomes"]
        plan = plan_of_splits(splits, [0] * len(splits), state["holdout"])
        state.pop("predictions", None)
        return state | {
            "_descriptions": {name: one.description for name, one in state["learners"].items()},
            "_truth": splits[0].labels,
            "_header": None,
            "_protocol": plan.protocol,
            "_tested": {place: trial.test for place, trial in plan.trials.items()},
            "_offers_predictions": all(outcome.predictions for outcome in outcomes.values()),
        }

    @cached_property
    def _pooled(self) -> dict[str, dict[str, float]]:
        if not all(outcome.predictions for outcome in self._outcomes.values()):
            raise InputError("0.1.0 kept no predictions to pool. Run cross_validate again")
        pooled = {}
        for name in self.learners:
            repeats = []
            for repeat in dict.fromkeys(key.repeat for key in self._of(name)):
                rows, _, outputs = self._joined(name, repeat)
                measures = [measure for measure in self._first(name).scores if measure not in TIMES]
                truth = self._truth.take(rows)
                scores = scoring.pooled(truth, outputs, measures, self._header, self.convention)
                folds = [one.scores for key, one in self._of(name).items() if key.repeat == repeat]
                spent = {t: sum(fold[t] for fold in folds) for t in TIMES if t in folds[0]}
                repeats.append(scores.values | spent | {UNDEFINED: scores.undefined_labels})
            pooled[name] = {m: float(np.mean([one[m] for one in repeats])) for m in repeats[0]}
        return pooled

    @cached_property
    def _pooled_if_possible(self) -> dict[str, dict[str, float]] | None:
        """A long run's report must not be lost because Java is on the cluster alone, or is full."""
        try:
            return self._pooled
        except (JavaError, InputError) as error:
            warn(f"there are no pooled scores: {error}", EvaluationWarning)
            return None

    def _joined(self, name: str, repeat: int) -> tuple[NDArray[Any], NDArray[Any], Predictions]:
        """One repeat's tested rows in ascending order, with their folds and predictions."""
        folds = {key.fold: one for key, one in self._of(name).items() if key.repeat == repeat}
        tested = [self._tested[repeat, fold] for fold in folds]
        rows = np.concatenate(tested)
        order = np.argsort(rows, kind="stable")
        outputs = {
            output: np.concatenate([one.predictions[output] for one in folds.values()])[order]
            for output in self._first(name).predictions
        }
        return rows[order], np.repeat(list(folds), list(map(len, tested)))[order], outputs

    def _by_fold(self, cells_of: Callable[[Outcome], Mapping[str, Any]]) -> pd.DataFrame:
        index = pd.MultiIndex.from_tuples(self._outcomes, names=Key._fields)
        cells = list(map(cells_of, self._outcomes.values()))
        return self._without_constant_levels(pd.DataFrame(cells, index))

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


def _duplicates_in_training(data: Dataset, plan: Plan) -> dict[tuple[int, int], int]:
    """By repeat and fold, the test rows whose features are those of a training row."""
    twins = duplicates_if_any(data)
    if twins is None:
        return {}
    return {
        place: int(np.isin(twins[trial.test], twins[trial.train]).sum())
        for place, trial in plan.trials.items()
    }


def _is_crisp(predictions: Predictions) -> bool:
    """Whether every confidence is 0 or 1."""
    return "confidences" in predictions and bool(np.isin(predictions["confidences"], (0, 1)).all())
