"""The report of a study: its findings, and what was run."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mlstrat_weka.bridge.measures import convention_text
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.evaluation.running.runner import run_tasks
from mlstrat_weka.study.report.common import listed, run_facts
from mlstrat_weka.study.report.folder import Report, ReportLayout, open_store, write_report
from mlstrat_weka.study.thesis.findings import findings
from mlstrat_weka.study.thesis.protocol import CONVENTION, Settings
from mlstrat_weka.study.thesis.run import Study, run_study
from mlstrat_weka.study.thesis.sections import SECTIONS
from mlstrat_weka.study.thesis.subjects import make_subjects
from mlstrat_weka.study.thesis.tables import make_tables

LAYOUT = ReportLayout("study", "Sampling study", SECTIONS, ("ranks", "fold-ranks"), "effects")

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
    resume: bool = False,
    **running: Any,
) -> Report:
    """Run or resume the study in ``out``, and write its report there."""
    inputs = [path for data in datasets.values() for path in data.protected_paths()]
    store = open_store(LAYOUT, out, force, inputs, resume)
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
        "Convention": convention_text(CONVENTION),
        "Left out": "; ".join(f"{name}: {reason}" for name, reason in study.left_out.items()),
        **run_facts(study.trials, study.versions),
    }
    if bare := [subject.name for subject in study.subjects if not subject.has_features]:
        facts["No features"] = (
            f"No learner is trained on {listed(bare)}. Only the tables of the data sets and of "
            "the samples themselves (3.1 and 4.2 to 4.4) can hold such a set."
        )
    stored = {
        "settings": {
            **vars(settings),
            "learner": settings.learner.description,
            "convention": CONVENTION,
        },
        "versions": study.versions,
        "left_out": study.left_out,
    }
    return Report(LAYOUT, tables, study.trials, list(findings(tables)), facts, stored)
