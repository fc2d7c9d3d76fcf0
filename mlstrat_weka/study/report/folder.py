"""A report, and the files of its folder."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mlstrat_weka._text import first_few, table, to_json
from mlstrat_weka._version import __version__
from mlstrat_weka.errors import EvaluationWarning, warn
from mlstrat_weka.pages.figures import FORMATS, Figures, draw
from mlstrat_weka.storage.output import new_files, require_free
from mlstrat_weka.study.records import Tables
from mlstrat_weka.study.report.grid import Grid
from mlstrat_weka.study.report.markup import to_csv, to_html, to_latex
from mlstrat_weka.study.store import Store

FORMAT_VERSION = 1

_STORE = "stored-tasks"


class Section(NamedTuple):
    """How a table is shown. Both functions take the section's own table, and all tables."""

    title: str
    note: str
    grids: Callable[[pd.DataFrame, Tables], Iterator[Grid]]
    figures: Callable[[pd.DataFrame, Tables], Figures] | None = None
    parts: Collection[str] = ()
    """The parts that its grids and figures may name, each of which gets files of its own."""


class ReportLayout(NamedTuple):
    """What is known of a command's report before any work is done."""

    command: str
    title: str
    sections: Mapping[str, Section]
    summary: Collection[str]
    """The sections that sum up the others."""
    opening: str = ""
    """The section whose figures follow the findings."""

    @property
    def files(self) -> list[str]:
        files = ["report.html", "report.tex", "trials.csv", f"{self.command}.json"]
        for name, section in self.sections.items():
            kinds = ("tex", *FORMATS) if section.figures else ("tex",)
            stems = [_stem(name, part) for part in ("", *section.parts)]
            files += [f"{name}.csv", *(f"{stem}.{kind}" for stem in stems for kind in kinds)]
        return files


@dataclass(frozen=True)
class Report:
    layout: ReportLayout
    tables: Tables
    trials: pd.DataFrame
    findings: Sequence[str]
    facts: Mapping[str, str]
    """What was run, for a reader."""
    settings: Mapping[str, Any]
    """The same for a program: the keys of the JSON file, besides findings and tables."""

    @cached_property
    def json(self) -> str:
        tables = {name: table.to_dict("records") for name, table in self.tables.items()}
        results = {"findings": self.findings, "tables": tables}
        return to_json({"format_version": FORMAT_VERSION, **self.settings, **results})

    @property
    def sections(self) -> dict[str, Section]:
        return {name: one for name, one in self.layout.sections.items() if name in self.tables}

    @cached_property
    def figures(self) -> dict[str, dict[str, dict[str, bytes]]]:
        """By section, file name and format."""
        drawn = {
            name: draw(section.figures(self.tables[name], self.tables)) if section.figures else {}
            for name, section in self.sections.items()
        }
        return {
            name: {_stem(name, part): files for part, files in own.items()}
            for name, own in drawn.items()
        }

    @property
    def failure(self) -> str | None:
        if (failures := self.tables.get("failures")) is None:
            return None
        return (
            f"{len(failures):,} of {len(self.trials):,} trials failed, on "
            f"{first_few(list(failures['dataset'].unique()))}. The report lists them. "
            f"The first: {failures['error'].iloc[0]}"
        )

    @cached_property
    def grids(self) -> dict[str, list[Grid]]:
        return {
            name: list(section.grids(self.tables[name], self.tables))
            for name, section in self.sections.items()
        }


def open_store(
    layout: ReportLayout, folder: Path, force: bool, inputs: Collection[Path], resume: bool = False
) -> Store:
    """Refuses, before any work is done, to replace files that this command did not write."""
    store = Store(folder / _STORE, resume)
    # A run that was killed has no report yet. A report without our JSON is the other command's.
    ours = (folder / f"{layout.command}.json").exists() or not (folder / "report.html").exists()
    resuming = ours and store.folder.is_dir()
    require_free([folder / name for name in layout.files], force=force or resuming, inputs=inputs)
    with suppress(OSError, ValueError, LookupError, TypeError):
        text = (folder / f"{layout.command}.json").read_text("utf-8")
        releases = json.loads(text)["versions"]["mlstrat-weka"]
        if __version__ not in releases and '"optimized"' in text:
            warn(
                f"the report in {folder} is from release {releases[-1]}, and will be replaced. "
                "Where optimized now chooses other rows, tasks run again and scores change",
                EvaluationWarning,
            )
    return store


def write_report(report: Report, folder: Path) -> None:
    """Replace the files of any earlier run, also those that this run has no data for."""
    texts = {f"{report.layout.command}.json": report.json + "\n"}
    texts["trials.csv"] = to_csv(report.trials)
    for name in report.sections:
        texts[f"{name}.csv"] = to_csv(report.tables[name])
        texts |= _latex_tables(report, name)
    texts["report.html"] = to_html("report.html", report=report, is_page=True)
    texts["report.tex"] = to_latex("report.tex", report=report)
    # The store marks the folder as ours, even if every task failed.
    (folder / _STORE).mkdir(parents=True, exist_ok=True)
    obsolete = [*report.layout.files, *_files_of_earlier_measures(report.layout, folder)]
    with new_files(folder, force=True, obsolete=obsolete) as staged:
        for name, text in texts.items():
            (staged / name).write_bytes(text.encode())
        for stem, files in (figure for own in report.figures.values() for figure in own.items()):
            for kind, content in files.items():
                (staged / f"{stem}.{kind}").write_bytes(content)


def _files_of_earlier_measures(layout: ReportLayout, folder: Path) -> list[str]:
    """Only the earlier run knows the names of the user's own measures, and each precision's k."""
    try:
        earlier = json.loads((folder / f"{layout.command}.json").read_bytes())
        # Whatever else a name holds could lead out of the folder.
        measures = [m for m in earlier["settings"]["measures"] if re.fullmatch(r"[\w@]+", m)]
    except (OSError, ValueError, LookupError, TypeError):
        return []
    sections = {
        name: section._replace(parts=measures)
        for name, section in layout.sections.items()
        if section.parts
    }
    return layout._replace(sections=sections).files


def summary(report: Report) -> str:
    """For a terminal: how the first grid of each summing section ends, and then the findings."""
    paragraphs = []
    for name in filter(report.grids.get, report.layout.summary):
        grid = report.grids[name][0]
        overall = grid.blocks[-1]
        rows = [[cell.text for cell in row] for row in (*overall.rows, *overall.summary)]
        title = grid.heading or report.layout.sections[name].title
        paragraphs.append(f"{title}\n{table(grid.header, rows)}")
    return "\n\n".join([*paragraphs, "\n".join(report.findings)])


def _latex_tables(report: Report, name: str) -> dict[str, str]:
    """A file with all the section's tables, and one for each table of several."""
    tables = {
        (stem := _stem(name, grid.part)): to_latex(
            "table.tex",
            section=report.layout.sections[name],
            grid=grid,
            label=f"tab:{report.layout.command}-{stem}",
        )
        for grid in report.grids[name]
    }
    return {
        f"{stem}.tex": text for stem, text in {**tables, name: "\n".join(tables.values())}.items()
    }


def _stem(name: str, part: str) -> str:
    return f"{name}-{part}" if part else name
