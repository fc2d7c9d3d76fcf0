"""A learner that chooses among values of its options, on folds of its own training rows."""

import re
import shlex

import numpy as np

from mlstrat_weka.bridge import scoring
from mlstrat_weka.bridge.instances import truth_in
from mlstrat_weka.bridge.learners import Learner, alternatives
from mlstrat_weka.bridge.measures import NAMES, Convention, find_measure, measure_named
from mlstrat_weka.bridge.training import Stop, predict, train
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.folds import Rows
from mlstrat_weka.labels import as_labels
from mlstrat_weka.splitting.stratify import stratify

INNER_EFFORT = 0.1
"""Inner folds are made many times, and with groups a search often spends all that it may."""
_SETTINGS = {"tune_by": "micro_f1", "tune_folds": "3"}
_SETTING = re.compile(r"\s+(tune_by|tune_folds)=(\S*)")


class Tuned:
    """Such as ``"MLkNN k=5|10|15 tune_by=ranking_loss"``. ``options`` are as for ``Learner``."""

    def __init__(self, text: str, **options: object) -> None:
        self._title = _with(text, options)
        text, fixed = _written_out(text, options)
        settings = _SETTINGS | dict(_SETTING.findall(text))
        self._candidates = {
            Learner(one, **fixed): {k: v for k, v in values.items() if k not in fixed}
            for values, one in alternatives(_SETTING.sub("", text))
        }
        self._measure, n_folds = settings["tune_by"].lower(), settings["tune_folds"]
        if find_measure(self._measure) is None:
            raise InputError(f"tune_by must be one of {', '.join(NAMES)}, not {self._measure!r}")
        if not n_folds.isdecimal() or int(n_folds) < 2:
            raise InputError(f"tune_folds must be a whole number from 2, not {n_folds!r}")
        self._n_folds = int(n_folds)
        self.name = next(iter(self._candidates)).name
        self.wants_base = all(learner.wants_base for learner in self._candidates)
        bases = dict.fromkeys(learner.base for learner in self._candidates if learner.base)
        self.base = " or ".join(bases) or None
        self.has_outside_code = any(learner.has_outside_code for learner in self._candidates)
        self.description = " | ".join(learner.description for learner in self._candidates)
        self.description += f" tune_by={self._measure} tune_folds={self._n_folds}"

    def __str__(self) -> str:
        return self._title

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tuned) and self.description == other.description

    def __hash__(self) -> int:
        return hash(self.description)

    def choose(
        self,
        table: Table,
        rows: Rows,
        groups: Rows | None,
        seed: int,
        stop: Stop,
        convention: Convention,
    ) -> tuple[Learner, dict[str, str]]:
        """The best learner for these rows, and its values. The first wins a tie.

        ``groups`` are those of the whole table. Scores are pooled over the folds, so that a label
        which one fold lacks cannot distort them.
        """
        truth = truth_in(table, rows)
        labels = as_labels(truth, "unknown")
        truth[:, labels.counts < self._n_folds] = 0  # Such rare labels could only be warned of.
        try:
            folds = stratify(
                as_labels(truth, "unknown"),
                self._n_folds,
                seed=seed,
                effort=INNER_EFFORT,
                groups=None if groups is None else groups[rows],
            ).folds()
        except InputError as error:
            raise InputError(f"{self} cannot be tuned: {error}. Lower tune_folds") from None
        tested = labels.take(np.concatenate([test for _, test in folds]))

        def merit(learner: Learner) -> float:
            made = [
                predict(train(learner, table, rows[rest], seed, stop), table, rows[test], stop)
                for rest, test in folds
            ]
            joined = {output: np.concatenate([one[output] for one in made]) for output in made[0]}
            scores = scoring.pooled(tested, joined, [self._measure], table, convention)
            value = scores.values.get(self._measure, np.nan)
            if np.isnan(value):
                reason = scores.left_out.get(self._measure, "it is undefined on the training rows")
                raise InputError(
                    f"{self} cannot be tuned by {self._measure}, as {reason}. Name another "
                    "measure, as in tune_by=ranking_loss"
                )
            # Equal scores can differ in their last digits, by the order in which they were summed.
            value = round(value, 12)
            return value if measure_named(self._measure).higher_is_better else -value

        best = max(self._candidates, key=merit)
        return best, self._candidates[best]


def settled(
    learner: Learner | Tuned,
    table: Table,
    rows: Rows,
    groups: Rows | None,
    seed: int,
    stop: Stop,
    convention: Convention = "neutral",
) -> tuple[Learner, dict[str, str]]:
    """The learner to train on these rows, and the values that were chosen for it."""
    if isinstance(learner, Learner):
        return learner, {}
    return learner.choose(table, rows, groups, seed, stop, convention)


def java_learner(name: object, base: object = None, **options: object) -> Learner | Tuned:
    """As ``Learner``, but the options may list values to tune."""
    options = options if base is None else options | {"base": base}
    if isinstance(name, str):
        text, _ = _written_out(name, options)
        if len(alternatives(text)) > 1:
            return Tuned(name, **options)
        if _SETTING.search(text):
            raise InputError("tune_by and tune_folds need values to choose among, as in k=5|10|15")
    return name if isinstance(name, Tuned) and not options else Learner(name, **options)


def _written_out(text: str, options: dict[str, object]) -> tuple[str, dict[str, object]]:
    """The text with the options that concern tuning, and the other options."""
    moved = {
        name: value
        for name, value in options.items()
        if name in _SETTINGS or (isinstance(value, str) and "|" in value)
    }
    return _with(text, moved), {k: v for k, v in options.items() if k not in moved}


def _with(text: str, options: dict[str, object]) -> str:
    return " ".join([text.strip(), *(f"{k}={shlex.quote(str(v))}" for k, v in options.items())])
