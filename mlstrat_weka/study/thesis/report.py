"""The report of a study: its findings, and what was run."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.evaluation.running.runner import run_tasks
from mlstrat_weka.study.records import Tables
from mlstrat_weka.study.report.common import failure_findings, listed, run_facts
from mlstrat_weka.study.report.folder import Report, ReportLayout, open_store, write_report
from mlstrat_weka.study.report.ranks import rank_findings, rankings
from mlstrat_weka.study.thesis.effects import effect_findings
from mlstrat_weka.study.thesis.protocol import Settings
from mlstrat_weka.study.thesis.run import Study, run_study
from mlstrat_weka.study.thesis.sections import SECTIONS, overall
from mlstrat_weka.study.thesis.subjects import make_subjects
from mlstrat_weka.study.thesis.tables import make_tables

LAYOUT = ReportLayout("study", "Sampling study", SECTIONS, ("ranks", "fold-ranks"))

_RECONSTRUCTED = (
    "After E. Papagiannopoulou, Sampling techniques for multi-label data (2013). "
    "The hybrid method, unequal parts, the split measures' formulas, the "
    "protocol, the learner's options and the choice of seven measures are reconstructed. The "
    "results are this run's own, and have not been compared with the thesis's."
)


def study_methods(
    datasets: Mapping[str, Dataset],
    settings: Settings,
    sizes: Sequence[str],
    out: Path,
    force: bool = False,
    **running: Any,
) -> Report:
    """Run or resume the study in ``out``, and write its report there."""
    inputs = [path for data in datasets.values() for path in data.protected_paths()]
    store = open_store(LAYOUT, out, force, inputs)
    subjects = make_subjects(datasets, sizes, settings)
    report = study_report(run_study(subjects, settings, store, partial(run_tasks, **running)))
    write_report(report, out)
    return report


def study_report(study: Study) -> Report:
    settings, tables = study.settings, make_tables(study)
    made = "once" if settings.repeats == 1 else f"{settings.repeats} times"
    facts = {
        "Source": _RECONSTRUCTED,
        "Data sets": ", ".join(subject.name for subject in study.subjects),
        "Learner": settings.learner.description,
        "Protocol": (
            f"{settings.folds} folds, made {made}, seed {settings.seed}. Samples are drawn "
            "from the training part of random folds, which are the same for every method."
        ),
        "Left out": "; ".join(f"{name}: {reason}" for name, reason in study.left_out.items()),
        **run_facts(study.trials, study.versions),
    }
    stored = {
        "settings": {**vars(settings), "learner": settings.learner.description},
        "versions": study.versions,
        "left_out": study.left_out,
    }
    return Report(LAYOUT, tables, study.trials, list(_findings(study, tables)), facts, stored)


def _findings(study: Study, tables: Tables) -> Iterator[str]:
    yield from failure_findings(tables)
    if bare := [subject.name for subject in study.subjects if not subject.has_features]:
        yield (
            f"No learner is trained on {listed(bare)}, for lack of features. Only the tables of "
            "the data sets and of the samples themselves (3.1 and 4.2 to 4.4) can hold such a set."
        )
    if "effects" in tables:
        yield from effect_findings(tables)
    if "differences" in tables:
        yield from rank_findings(rankings(overall(tables["ranks"]), "method").values(), "method")
    if "folds" in tables:
        yield from _absent_labels(tables["folds"])
        ranked = rankings(tables["fold-ranks"], "method").values()
        yield from rank_findings(ranked, "method", " of the deviation across folds")


def _absent_labels(folds: pd.DataFrame) -> Iterator[str]:
    cells = folds.drop_duplicates(["dataset", "method"])
    absent = cells.pivot(index="dataset", columns="method", values="undefined_labels").dropna()
    if absent.to_numpy().any():
        fewest = cells.groupby("dataset")["fewest_undefined_labels"].min()[absent.index].mean()
        means = [f"{count:.1f} for {name}" for name, count in absent.mean().sort_values().items()]
        yield (
            f"In cross-validation, the mean number of labels that a test fold lacks is "
            f"{listed(means)}. No split can get below {fewest:.1f}."
        )
