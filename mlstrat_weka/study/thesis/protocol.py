"""The experiments: which rows each trial trains on, and which it tests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, Convention
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.folds import Rows
from mlstrat_weka.evaluation.running.task import Task
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.statistics import describe
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.splitting.stratify import stratify
from mlstrat_weka.study.sets import check_folds, working_on
from mlstrat_weka.study.trials import Facts, Trial

EXPERIMENTS = ("samples", "curves", "folds")
BASELINE = "random"
STUDY_METHODS = ("hybrid", "labelset", "iterative", BASELINE, "optimized")
CURVE_SHARES = (0.025, 0.075, 0.15, 0.225, 0.5)
# Every trial takes all of them, so that two experiments can share a stored task.
STUDY_MEASURES = (*DEFAULT_MEASURES, "macro_recall", "macro_f1", "macro_auc")
# The thesis took its scores from Mulan.
CONVENTION: Convention = "mulan"
SPLIT_MEASURES = ("ld", "ed", "fz", "flz", "misplaced")


@dataclass(frozen=True)
class Settings:
    methods: tuple[str, ...] = STUDY_METHODS
    experiments: tuple[str, ...] = EXPERIMENTS
    all_curves: bool = False
    folds: int = 10
    repeats: int = 1
    seed: int = 0
    learner: Learner = field(default_factory=Learner)

    def __post_init__(self) -> None:
        check_folds(self.folds, self.repeats, self.seed)
        asked = ("method", self.methods, METHODS), ("experiment", self.experiments, EXPERIMENTS)
        for kind, names, known in asked:
            if unknown := [name for name in names if name not in known]:
                raise InputError(f"unknown {kind} {unknown[0]!r}; known: {', '.join(known)}")
        if set(self.methods) == {BASELINE}:
            raise InputError(f"--methods needs a method to compare with {BASELINE}")

    def training_rows(self, data: Dataset) -> float:
        """The mean size of a training fold."""
        return data.labels.n_rows * (self.folds - 1) / self.folds


@dataclass(frozen=True)
class Subject:
    """A data set under study."""

    name: str
    data: Dataset
    size: int | None
    """The rows in a sample, or None while the learning curve has yet to decide."""
    size_from: str
    has_features: bool = True


def sample_trials(subject: Subject, settings: Settings) -> Iterator[Trial]:
    """The thesis's experiment: each method samples each training fold."""
    if subject.size is not None:
        yield from _sampled("samples", subject, settings, settings.methods, [subject.size])


def curve_trials(subject: Subject, settings: Settings) -> Iterator[Trial]:
    """The same at several sample sizes, among them the one that the tables use."""
    chosen = [subject.size] if subject.size and "samples" in settings.experiments else []
    sizes = sorted({*curve_sizes(subject, settings), *chosen})
    methods = settings.methods if settings.all_curves else (BASELINE,)
    return _sampled("curves", subject, settings, methods, sizes)


def curve_sizes(subject: Subject, settings: Settings) -> list[int]:
    rows = settings.training_rows(subject.data)
    return [max(1, round(share * rows)) for share in CURVE_SHARES]


def fold_trials(subject: Subject, settings: Settings) -> Iterator[Trial]:
    """The experiment of Sechidis et al.: each method makes the folds."""
    for repeat in range(settings.repeats):
        seed = settings.seed + repeat
        for method in settings.methods:
            split = _split(subject, subject.data.labels, settings.folds, method, seed)
            for fold, (train, test) in enumerate(split.folds()):
                place = _place("folds", subject, method, repeat, fold)
                task = _task(subject, settings, train, test, seed)
                yield Trial(task, {**place, "rows": len(train), **_quality(split)})


def _sampled(
    experiment: str,
    subject: Subject,
    settings: Settings,
    methods: Sequence[str],
    sizes: Sequence[int],
) -> Iterator[Trial]:
    labels = subject.data.labels
    for repeat in range(settings.repeats):
        seed = settings.seed + repeat
        outer = _split(subject, labels, settings.folds, BASELINE, seed)
        for fold, (pool, test) in enumerate(outer.folds()):
            # Pools overlap, so one seed for all folds would draw nearly the same rows from each.
            sample_seed = int(np.random.SeedSequence([seed, fold]).generate_state(1)[0])
            pool_labels = labels.take(pool)
            for size in sizes:
                for method in methods:
                    parts = (size, len(pool) - size)
                    split = _split(subject, pool_labels, parts, method, sample_seed)
                    train = pool[split.parts()[0]]
                    facts: Facts = {
                        **_place(experiment, subject, method, repeat, fold),
                        "size": size,
                        "rows": len(train),
                        "labelsets_per_row": describe(labels.take(train)).labelsets_per_row,
                        **_quality(split),
                    }
                    task = _task(subject, settings, train, test, seed)
                    yield Trial(task, facts)


def _task(subject: Subject, settings: Settings, train: Rows, test: Rows, seed: int) -> Task:
    return Task(
        subject.data, train, test, settings.learner, STUDY_MEASURES, seed, convention=CONVENTION
    )


def _split(
    subject: Subject, labels: Labels, parts: int | tuple[int, int], method: str, seed: int
) -> Split:
    with working_on(subject.name):
        return stratify(labels, parts, method=method, seed=seed)


def _place(experiment: str, subject: Subject, method: str, repeat: int, fold: int) -> Facts:
    return {
        "experiment": experiment,
        "dataset": subject.name,
        "method": method,
        "repeat": repeat,
        "fold": fold,
    }


def _quality(split: Split) -> dict[str, float]:
    return {name: getattr(split.quality, name) for name in SPLIT_MEASURES}
