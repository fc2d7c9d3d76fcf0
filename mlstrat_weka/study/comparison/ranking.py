"""``rank``: learners compared over several data sets, as a paper compares them."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from mlstrat_weka.bridge.measures import (
    TIMES,
    Convention,
    as_convention,
    convention_text,
    listed_names,
    measures_and_times,
)
from mlstrat_weka.errors import EvaluationWarning, InputError, warn
from mlstrat_weka.evaluation.learning.choice import named_learners
from mlstrat_weka.evaluation.running.runner import run_tasks
from mlstrat_weka.pickling import State, Stored
from mlstrat_weka.study.comparison.ready_scores import checked_scores, with_scores
from mlstrat_weka.study.comparison.report import comparison_report
from mlstrat_weka.study.comparison.run import Comparison, Design, compare_learners
from mlstrat_weka.study.comparison.score_table import (
    BESIDE_MEASURES,
    Scores,
    column_name,
    read_scores,
)
from mlstrat_weka.study.comparison.sections import layout
from mlstrat_weka.study.comparison.tables import Analysis
from mlstrat_weka.study.measures import is_known
from mlstrat_weka.study.report.folder import Report, open_store, summary, write_report
from mlstrat_weka.study.report.markup import to_html
from mlstrat_weka.study.sets import as_sets, check_names, requests_by_set


class Ranking(Stored):
    """What :func:`rank` returns. It prints its findings, and a notebook shows its whole report.

    Attributes
    ----------
    findings : list of str
        What the tests show, and what the ranks leave out.
    tables : dict of DataFrame
        The report's tables by the names of their CSV files, with a row per cell.
    trials : DataFrame
        A row per data set, learner, repeat and fold.
    """

    _version = 2

    def __init__(self, report: Report) -> None:
        self.findings, self.tables, self.trials = report.findings, report.tables, report.trials
        self._facts, self._settings = report.facts, report.settings

    @property
    def ranks(self) -> pd.DataFrame:
        """Average ranks, of shape (n_learners, n_measures). 1 is best, and NaN is left out."""
        scores = self.tables["scores"]
        ranks = scores.groupby(["learner", "measure"])["rank"].mean().unstack()
        return ranks.reindex(index=scores["learner"].unique(), columns=scores["measure"].unique())

    @property
    def convention(self) -> Convention | None:
        """How ties and undefined labels were scored. None if no learner was run."""
        convention: Convention | None = self._settings["settings"]["convention"]
        return convention

    def report(self) -> Report:
        analysis = Analysis(*(self._settings["settings"][name] for name in Analysis._fields))
        results = self.tables, self.trials, self.findings
        return Report(
            layout(analysis, self._settings["settings"]["measures"]),
            *results,
            self._facts,
            self._settings,
        )

    def __repr__(self) -> str:
        return summary(self.report())

    def _repr_html_(self) -> str:
        return to_html("report.html", report=self.report(), is_page=False)

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        settings = state["_settings"]["settings"]
        settings["convention"] = None
        if settings["learners"]:
            settings["convention"] = "mulan"
            state["_facts"] = {**state["_facts"], "Convention": convention_text("mulan")}
        return state


def rank(
    data: Any,
    learners: object = None,
    folds: int = 10,
    *,
    scores: Scores | None = None,
    measures: str | Iterable[str] | None = None,
    convention: Convention = "neutral",
    method: str = "optimized",
    groups: Any = None,
    ids: Any = None,
    independent: bool = False,
    published: bool = False,
    repeats: int = 1,
    seed: int = 0,
    test: str | None = None,
    control: str | None = None,
    decimals: int = 4,
    higher_is_better: str | Iterable[str] = (),
    lower_is_better: str | Iterable[str] = (),
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    encoding: str = "utf-8",
    n_jobs: int = 1,
    time_limit: float | None = None,
    heap: str | None = None,
    scheduler: str | None = None,
) -> Ranking:
    """Rank learners over several data sets, and test whether they differ.

    A fold that fails gives a warning, and takes its data set out of the ranks.

    Parameters
    ----------
    data : dict, list, DataFrame or path
        The data sets, in a list or by name. Each is a ``Dataset``, a path, a list of paths or a
        known name. Without ``learners``, this is the table of ``scores``.
    learners : dict or list, default None
        Any that ``cross_validate`` takes. They share the folds that it would make.
    folds : int, default 10
        The number of folds.
    scores : DataFrame or path of a CSV file, default None
        Scores that were made elsewhere, in the columns ``dataset``, ``learner`` and one for each
        measure. With a column ``fold`` or ``repeat``, rows are averaged. If ``measures`` names
        only one, the table may have a column for each learner instead.
    measures : str or list of str, default None
        Names, which may include ``train_seconds`` and ``predict_seconds``, or ``"all"``. None
        means those of ``scores``, or else the thesis's seven.
    convention : "neutral" or "mulan", default "neutral"
        As for ``cross_validate``.
    method : str, default "optimized"
        The method that makes the folds.
    groups : str or dict, default None
        Rows that stay together: the names of columns, which are then no features. A dictionary
        gives such names, or an array of shape (n_rows,), for the data sets that have groups.
    ids : str or dict, default None
        The column that names each row, which is no feature either. It is given as ``groups`` is.
    independent : bool, default False
        As for ``stratify``.
    published : bool, default False
        Keep the split of each set that comes in several files. The one with ``test`` in its name,
        or else the last, is tested on. Other sets are cross-validated.
    repeats : int, default 1
        How often to make the folds. Repeat r has the seed ``seed + r``.
    seed : int, default 0
        Seeds the folds and the learners.
    test : "nemenyi" or "wilcoxon", default None
        The test of pairs. Wilcoxon's gets Holm's correction. None means Nemenyi's, unless there
        is a control.
    control : str, default None
        The name of a learner. Only it is tested against each of the others.
    decimals : int, default 4
        Of the scores and times in the report. ``tables`` and the CSV files are not rounded.
    higher_is_better, lower_is_better : str or list of str, default ()
        The columns of ``scores`` that are measures of your own.
    out : path, default None
        The folder of the report. It stores each training's result, so that another call runs only
        what is new or has changed. None writes nothing.
    resume : bool, default False
        Says that all code from outside this package is unchanged since the last call, so that its
        stored results are reused too. Otherwise scikit-learn estimators, Java objects and your own
        Java classes are trained again.
    force : bool, default False
        Replace files in ``out`` that are not from an earlier ranking.
    encoding : str, default "utf-8"
        Of the file of scores.
    n_jobs, time_limit, heap, scheduler
        As for ``cross_validate``, with the same defaults.

    Returns
    -------
    Ranking
    """
    if learners is None and scores is None and isinstance(data, pd.DataFrame | str | os.PathLike):
        data, scores = None, data
    if (data is None) != (learners is None) or (data is None and scores is None):
        raise InputError("give data sets and learners, or a table of scores, or all three")
    datasets = {} if data is None else as_sets(data, published)
    named = {} if learners is None else named_learners(learners)
    check_names(list(named), "learners", "NAME=LEARNER")
    gains, losses = _columns(higher_is_better), _columns(lower_is_better)
    convention = as_convention(convention)
    asked = None if measures is None else _columns(measures)
    table = None if scores is None else read_scores(scores, encoding, asked)
    chosen = _measures(asked, table, [*gains, *losses], is_run=bool(named))
    ready = None if table is None else checked_scores(table, chosen, datasets, named, convention)
    design = Design(named, chosen, method, folds, repeats, seed, published, convention)
    test = test or ("nemenyi" if control is None else "wilcoxon")
    analysis = Analysis(test, control, decimals, gains, losses)
    _check(analysis, [*named, *(() if ready is None else ready["learner"].unique())])

    inputs = [path for one in datasets.values() for path in one.protected_paths()]
    inputs += [Path(scores)] if isinstance(scores, str | os.PathLike) else []
    runner = partial(
        run_tasks, n_jobs=n_jobs, time_limit=time_limit, heap=heap, scheduler=scheduler
    )
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()) if out is None else out)
        store = open_store(layout(analysis, chosen), folder, force, inputs, resume)
        comparison = Comparison(design, pd.DataFrame())
        if named:
            requests = requests_by_set(datasets, ids, groups, independent)
            comparison = compare_learners(datasets, design, store, runner, requests)
    report = comparison_report(
        comparison if ready is None else with_scores(comparison, ready), analysis
    )
    if out is not None:
        write_report(report, folder)
    if report.failure:
        warn(report.failure, EvaluationWarning)
    return Ranking(report)


def _columns(names: str | Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(column_name, listed_names(names))))


def _measures(
    names: list[str] | None, table: pd.DataFrame | None, own: Sequence[str], is_run: bool
) -> tuple[str, ...]:
    for name in own:
        if is_known(name) or own.count(name) > 1:
            raise InputError(f"it is known already whether a higher {name} is better")
    if table is not None and names in (None, ["all"]):
        names = [name for name in table.columns if name not in BESIDE_MEASURES]
        names = [name for name in names if name not in TIMES] or names
    if is_run:
        measures, times = measures_and_times(names)
        return (*measures, *times)
    assert table is not None
    for name in names or [""]:
        if name not in table:
            raise InputError(f"the table of scores has no column for the measure {name!r}")
        if not is_known(name) and name not in own:
            raise InputError(
                f"is a higher {name} better? Name it in --higher-is-better or --lower-is-better "
                "(higher_is_better= in Python), or leave it out with --measures"
            )
    return tuple(names or ())


def _check(analysis: Analysis, learners: Collection[str]) -> None:
    if len(learners) < 2:
        raise InputError("give --learner at least twice. For one learner, use `mlstrat evaluate`")
    if analysis.test not in ("nemenyi", "wilcoxon"):
        raise InputError(f"the test must be nemenyi or wilcoxon, not {analysis.test!r}")
    if analysis.control not in (None, *learners):
        raise InputError(f"the control {analysis.control!r} is not one of: {', '.join(learners)}")
    if analysis.control and analysis.test == "nemenyi":
        raise InputError("Nemenyi's test is of all pairs. A control needs the test wilcoxon")
    if not hasattr(analysis.decimals, "__index__") or not 0 <= analysis.decimals <= 15:
        raise InputError(f"decimals must be a whole number from 0 to 15, not {analysis.decimals!r}")
