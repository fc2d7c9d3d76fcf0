"""``cross_validate``: learners of Mulan, MEKA and scikit-learn on the same folds and measures."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any

from mlstrat_weka._progress import progress
from mlstrat_weka.bridge.instances import check_mulan_labels
from mlstrat_weka.bridge.measures import (
    DEFAULT_MEASURES,
    Convention,
    as_convention,
    measures_and_times,
)
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError, JavaError
from mlstrat_weka.evaluation.folds import plan_folds
from mlstrat_weka.evaluation.learning.choice import named_learners, warn_of_lost_groups
from mlstrat_weka.evaluation.result import Evaluation, Key
from mlstrat_weka.evaluation.running.runner import run_tasks
from mlstrat_weka.evaluation.running.task import Task
from mlstrat_weka.evaluation.suspect_features import features_to_learn_from, warn_of_features
from mlstrat_weka.labels import Missing
from mlstrat_weka.splitting.request import Request


def cross_validate(
    data: Dataset,
    learner: object = "BR",
    folds: Any = None,
    *,
    method: str = "optimized",
    seed: int | None = 0,
    groups: Any = None,
    ids: Any = None,
    effort: float = 1.0,
    cover: bool | int | Mapping[Any, int] = False,
    equal_chance: bool | None = None,
    pairs: bool = False,
    counts: bool = False,
    fixed: Any = None,
    balance: Any = None,
    independent: bool = False,
    allow_removed: bool = False,
    missing: Missing = "error",
    repeats: int = 1,
    holdout: bool | None = None,
    measures: str | Iterable[str] | None = None,
    convention: Convention = "neutral",
    predictions: bool = False,
    n_jobs: int = 1,
    time_limit: float | None = None,
    heap: str | None = None,
    scheduler: str | None = None,
) -> Evaluation:
    """Evaluate learners under Mulan's measures. A fold that fails raises ``JavaError``.

    Parameters
    ----------
    data : Dataset
        What ``load`` returns.
    learner : str, Learner, estimator, Java object, list or dict, default "BR"
        A name with options, such as ``"RAkEL subset=4"`` or ``"meka.CC"``, a ``Learner``, a
        scikit-learn estimator, or a Java ``MultiLabelLearner``. Values to tune, as in
        ``"MLkNN k=5|10|15"``, and a search such as ``GridSearchCV`` are tried within each training
        set. A list of learners, or a dictionary that names them, is compared on the same folds.
    folds : int, sequence, dict, Split, path or splitter, default None
        A number of folds; proportions, row counts or named parts for a hold-out; a ``Split``; the
        path of a saved ``assignment.csv``; a scikit-learn splitter; or a list of (training rows,
        test rows). None is ten folds, or the parts of the split that ``fixed`` extends.
    method, effort, cover, pairs, fixed, balance, allow_removed
        As for ``stratify``. They cannot apply to folds that are ready.
    equal_chance : bool or None, default None
        As for ``stratify``. None means equal chances for repeated hold-outs with groups or counts,
        whose mean balance would bias, unless ``fixed`` or ``cover`` is given.
    groups : shape (n_rows,) or (n_rows, n_columns), or column names, default None
        Rows that stay together, also in the inner folds of tuning and searches. A ready split
        brings its own, and is refused if it divides one. Their columns are no features.
    independent : bool, default False
        As for ``stratify``.
    ids : shape (n_rows,), or a column's name, default None
        Each row's name, by which a ready split finds it. That column is no feature.
    counts, missing
        As for ``stratify``, if ``load`` has read the labels so. Learners get only whether a count
        is above 0, and an unmeasured label is never trained or scored.
    seed : int or None, default 0
        Seeds the split, and the learners that take a seed. Repeat r uses ``seed + r``.
    repeats : int, default 1
        How many splits to make.
    holdout : bool or None, default None
        Test only on the test part, or else on the validation part, and train on the others. None
        means so for proportions, and for a ready split whose parts are no folds.
    measures : str, list of str or None, default None
        Names such as ``"micro_f1"`` and ``"precision@3"``, or ``"all"``. None means the thesis's
        seven. ``train_seconds`` and ``predict_seconds`` may be named too.
    convention : "neutral" or "mulan", default "neutral"
        With ``"neutral"``, tied confidences count as the mean over all their orders, and averages
        over labels leave out each label that has no positive test row. ``"mulan"`` gives Mulan's
        own numbers, to reproduce published work: it breaks ties by position, and scores such a
        label 1 or 0.
    predictions : bool, default False
        Offer ``Evaluation.predictions``.
    n_jobs : int, default 1
        Folds to run at once, or -1 for one per core. The numbers do not depend on it.
    time_limit : float or None, default None
        Seconds after which a fold is ended, and fails.
    heap : str or None, default None
        The most memory that a JVM may take, such as ``"8g"``.
    scheduler : str or None, default None
        The address of a Dask scheduler, whose workers then run the folds.

    Returns
    -------
    Evaluation
        The scores of each learner and fold.
    """
    request = Request.of(
        method=method,
        groups=groups,
        ids=ids,
        effort=effort,
        cover=cover,
        equal_chance=equal_chance,
        pairs=pairs,
        counts=counts,
        fixed=fixed,
        balance=balance,
        independent=independent,
        allow_removed=allow_removed,
        missing=missing,
    )
    if not isinstance(data, Dataset):
        raise InputError(f"data must come from load(), and this is a {type(data).__name__}")
    if not data.feature_names():
        data.table()  # A detection set refuses here, before it is split in vain.
    check_mulan_labels(data.labels)
    learners = named_learners(learner)
    names, times = measures_and_times(measures)
    if not names:  # Times alone are added to the default measures.
        names = DEFAULT_MEASURES
    convention = as_convention(convention)
    by_name = {name: chosen for name, (chosen, _) in learners.items()}
    plan = plan_folds(data, folds, request, seed, repeats, holdout)
    data = features_to_learn_from(data, plan.resolved)
    warn_of_features(data, plan, fixed)
    warn_of_lost_groups(by_name.values(), plan)

    # The learners take turns, so that one that cannot work fails at once.
    tasks = {
        Key(name, *place): Task(
            data,
            train,
            test,
            chosen,
            names,
            seed + offset,
            per_label=True,
            predictions=True,
            groups=plan.groups,
            convention=convention,
        )
        for place, (train, test, seed) in plan.trials.items()
        for name, (chosen, offset) in learners.items()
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
            outcome.scores.update({time: getattr(outcome, time) for time in times})
            outcomes[keys[index]] = outcome
            advance(1)
    return Evaluation(
        data,
        by_name,
        plan,
        outcomes,
        compared=isinstance(learner, list | tuple | Mapping),
        predictions=predictions,
        convention=convention,
    )
