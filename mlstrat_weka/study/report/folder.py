"""The files of a study's folder."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from mlstrat_weka._text import to_json
from mlstrat_weka.storage.output import new_files, require_free
from mlstrat_weka.study.report.markup import to_csv, to_html, to_latex
from mlstrat_weka.study.report.plots import FIGURES, FORMATS, draw
from mlstrat_weka.study.report.sections import SECTIONS
from mlstrat_weka.study.run import Study
from mlstrat_weka.study.store import Store

FORMAT_VERSION = 1

_STORE = "stored-tasks"
_FILES = (
    "report.html",
    "report.tex",
    "study.json",
    "trials.csv",
    *(f"{name}.{kind}" for name in SECTIONS for kind in ("csv", "tex")),
    *(f"{name}.{kind}" for name in FIGURES for kind in FORMATS),
)
_RECONSTRUCTED = (
    "After E. Papagiannopoulou, Sampling techniques for multi-label data (2013), whose table "
    "numbers are used here. The hybrid method, unequal parts, the split measures' formulas, the "
    "protocol, the learner's options and the choice of seven measures are reconstructed. The "
    "results are this run's own, and have not been compared with the thesis's."
)


def open_store(folder: Path, force: bool, inputs: Collection[Path]) -> Store:
    """Refuses, before any work is done, a folder where files that are not a study's would go."""
    store = Store(folder / _STORE)
    paths = [folder / name for name in _FILES]
    require_free(paths, force=force or store.folder.is_dir(), inputs=inputs)
    return store


def write_report(study: Study, tables: dict[str, pd.DataFrame], folder: Path) -> None:
    """Replace the files of any earlier run, also those that this run has no data for."""
    sections = {name: section for name, section in SECTIONS.items() if name in tables}
    grids = {name: list(section.grids(tables[name], tables)) for name, section in sections.items()}
    figures = {name: draw(name, tables) for name in FIGURES if name in tables}
    page = {
        "reconstructed": _RECONSTRUCTED,
        "facts": _facts(study),
        "sections": sections,
        "figures": figures,
    }
    texts = {
        "report.html": to_html("report.html", grids=grids, **page),
        "report.tex": to_latex("report.tex", **page),
        "study.json": study_json(study, tables) + "\n",
        "trials.csv": to_csv(study.trials),
    }
    for name, section in sections.items():
        texts[f"{name}.csv"] = to_csv(tables[name])
        texts[f"{name}.tex"] = to_latex("table.tex", section=section, grids=grids[name])
    # The store marks the folder as a study's, even if every task failed.
    (folder / _STORE).mkdir(parents=True, exist_ok=True)
    with new_files(folder, force=True, obsolete=_FILES) as staged:
        for name, text in texts.items():
            (staged / name).write_bytes(text.encode())
        for name, files in figures.items():
            for kind, content in files.items():
                (staged / f"{name}.{kind}").write_bytes(content)


def study_json(study: Study, tables: dict[str, pd.DataFrame]) -> str:
    settings = study.settings
    return to_json(
        {
            "format_version": FORMAT_VERSION,
            "settings": {**vars(settings), "learner": settings.learner.description},
            "versions": study.versions,
            "left_out": study.left_out,
            "tables": {name: table.to_dict("records") for name, table in tables.items()},
        }
    )


def _facts(study: Study) -> dict[str, str]:
    settings = study.settings
    times = "once" if settings.repeats == 1 else f"{settings.repeats} times"
    facts = {
        "Data sets": ", ".join(subject.name for subject in study.subjects),
        "Learner": settings.learner.description,
        "Protocol": (
            f"{settings.folds} folds, made {times}, seed {settings.seed}. Samples are drawn from "
            "the training part of random folds, which are the same for every method."
        ),
        "Trials": f"{len(study.trials):,}, of which {len(study.failures):,} failed",
        "Left out": "; ".join(f"{name}: {reason}" for name, reason in study.left_out.items()),
        "Versions": ", ".join(
            f"{library} {' and '.join(used)}" for library, used in study.versions.items()
        ),
    }
    return {term: text for term, text in facts.items() if text}
