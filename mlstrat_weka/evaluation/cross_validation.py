"""``cross_validate``: stratified folds from Python, trained and scored by Mulan."""

import os
import secrets
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any

from mlstrat_weka._progress import progress
from mlstrat_weka.bridge.instances import check_mulan_labels, check_split_fits
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import measure_names
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError, JavaError
from mlstrat_weka.evaluation.result import Evaluation, Key
from mlstrat_weka.evaluation.runner import run_tasks
from mlstrat_weka.evaluation.task import Task
from mlstrat_weka.options import changed, split_options
from mlstrat_weka.parts import PartsRequest
from mlstrat_weka.split import Split, Splitter
from mlstrat_weka.storage.stored_split import read_stored

Folds = PartsRequest | Split | str | os.PathLike[str]


def cross_validate(
    data: Dataset,
    learner: object = "BR",
    folds: Folds = 10,
    *,
    method: str = "optimized",
    seed: int | None = 0,
    groups: Any = None,
    effort: float = 1.0,
    cover: bool = False,
    pairs: bool = False,
    repeats: int = 1,
    holdout: bool | None = None,
    measures: str | Iterable[str] | None = None,
    predictions: bool = False,
    n_jobs: int = 1,
    time_limit: float | None = None,
    heap: str | None = None,
    scheduler: str | None = None,
) -> Evaluation:
    """Evaluate Mulan learners on stratified folds. A fold that fails raises ``JavaError``.

    Args:
        data: Dataset. What ``load`` returns.
        learner: str, Learner, Java object, list or dict, default "BR". A name with options, such
            as ``"RAkEL subset=4"``, a ``Learner``, or a Java ``MultiLabelLearner``. A list of
            them, or a dictionary that names them, is compared on the same folds.
        folds: int, sequence, Split or path, default 10. A number of folds, proportions or row
            counts for a hold-out, a ``Split``, or the path of a saved ``assignment.csv``.
        method: str, default "optimized". As for ``stratify``, like the next four.
        groups: array of shape (n_rows,) or None, default None. Rows that stay together.
        effort: float, default 1.0. Scales the search.
        cover: bool, default False. First give every part one positive of each label.
        pairs: bool, default False. Balance pairs of labels too.
        seed: int or None, default 0. Seeds the split, and the learners that take a seed. Repeat r
            uses ``seed + r``.
        repeats: int, default 1. How many splits to make.
        holdout: bool or None, default None. Test only on the last part, and train on all the
            others. None means so for proportions, and for a ready split of two or three unequal
            parts.
        measures: str, list of str or None, default None. Names, or ``"all"``. None means the
            thesis's seven.
        predictions: bool, default False. Keep the prediction for each test row.
        n_jobs: int, default 1. Folds to run at once, or -1 for one per core. The numbers do not
            depend on it.
        time_limit: float or None, default None. Seconds after which a fold is ended, and fails.
        heap: str or None, default None. The most memory that a JVM may take, such as ``"8g"``.
        scheduler: str or None, default None. The address of a Dask scheduler, whose workers then
            run the folds.

    Returns:
        An ``Evaluation``.
    """
    options = split_options(locals())
    if not isinstance(data, Dataset):
        raise InputError(f"data must come from load(), and this is a {type(data).__name__}")
    check_mulan_labels(data.labels)
    learners, names = _named(learner), measure_names(measures)
    if isinstance(folds, Split | str | os.PathLike):
        for name in changed(options) + ["repeats"] * (repeats != 1):
            raise InputError(f"the folds are given already, so {name} cannot apply")
        splits, seeds = [_ready_split(data, folds)], [seed or 0]
        lopsided = splits[0].n_parts <= 3 and len(set(splits[0].proportions)) > 1
    else:
        splits = _new_splits(data, folds, seed, repeats, options)
        seeds = [split.seed or 0 for split in splits]
        lopsided = isinstance(folds, Iterable)
    holdout = lopsided if holdout is None else holdout

    # The learners take turns, so that one that cannot work fails at once.
    tasks = {
        Key(name, repeat, fold): Task(
            data, train, test, chosen, names, seeds[repeat], per_label=True, predictions=predictions
        )
        for repeat, split in enumerate(splits)
        for fold, (train, test) in enumerate(split.folds())
        if not holdout or fold == split.n_parts - 1
        for name, chosen in learners.items()
    }
    keys, outcomes = list(tasks), {}
    running = run_tasks(
        tasks.values(), n_jobs=n_jobs, time_limit=time_limit, heap=heap, scheduler=scheduler
    )
    with closing(running), progress("evaluating", len(tasks), "fold") as advance:
        for index, outcome in running:
            if isinstance(outcome, InputError):
                raise InputError(str(outcome))
            if isinstance(outcome, JavaError):
                raise JavaError(f"fold {keys[index].fold}: {outcome}") from outcome.__cause__
            outcomes[keys[index]] = outcome
            advance(1)
    compared = isinstance(learner, list | tuple | Mapping)
    return Evaluation(data, learners, splits, outcomes, holdout=holdout, compared=compared)


def _named(given: object) -> dict[str, Learner]:
    def as_learner(one: object) -> Learner:
        return one if isinstance(one, Learner) else Learner(one)

    if isinstance(given, Mapping):
        named = {str(name): as_learner(one) for name, one in given.items()}
    else:
        learners = map(as_learner, given if isinstance(given, list | tuple) else [given])
        named = {str(one): one for one in learners}
    if not named:
        raise InputError("no learner was given")
    return named


def _new_splits(
    data: Dataset, parts: PartsRequest, seed: int | None, repeats: int, options: dict[str, Any]
) -> list[Split]:
    if repeats < 1:
        raise InputError(f"repeats must be 1 or more, not {repeats}")
    first = secrets.randbits(32) if seed is None else seed
    return list(Splitter(data.labels, parts, **options).repeats(first + r for r in range(repeats)))


def _ready_split(data: Dataset, given: Split | str | os.PathLike[str]) -> Split:
    if isinstance(given, Split):
        check_split_fits(data, given)
        return given
    return Split.from_assignment(data.labels, *read_stored(given, data.labels))
