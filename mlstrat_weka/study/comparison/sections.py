"""How each table of a comparison is shown: its title, explanation, grids and figures."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from mlstrat_weka.bridge.measures import TIMES
from mlstrat_weka.pages.figures import Figures
from mlstrat_weka.study.comparison.tables import Analysis
from mlstrat_weka.study.measures import POOLED, TITLES, is_gain, measure_heading, title_of
from mlstrat_weka.study.records import Tables, by_measure
from mlstrat_weka.study.report import grid, ranks
from mlstrat_weka.study.report.common import DATA_SETS, FAILURES, as_it_is
from mlstrat_weka.study.report.folder import ReportLayout, Section
from mlstrat_weka.study.report.grid import Block, Cell, Grid, each, number
from mlstrat_weka.study.report.rank_diagram import diagrams

_ON_POOLED = (
    " A pooled score is computed once for each repeat, over the predictions of all its folds."
)
_ON_UNDEFINED = (
    " Undefined labels have no positive row in a test fold; their number is a mean per fold."
)


def judged(tables: Tables, analysis: Analysis) -> ranks.Rankings:
    """By measure, with the verdicts of the test that was asked for."""
    ranked = ranks.rankings(tables["ranks"], "learner") if "ranks" in tables else {}
    if analysis.test == "nemenyi":
        return ranked
    pairs = each(tables["pairs"]) if "pairs" in tables else []
    for measure, one in ranked.items():
        beats = np.zeros_like(one.beats)
        for pair in pairs:
            if pair["measure"] == measure and pair["differ"]:
                a, b = one.names.index(pair["learner"]), one.names.index(pair["other"])
                beats[(a, b) if pair["ranks_won"] > pair["ranks_lost"] else (b, a)] = True
        ranked[measure] = one._replace(beats=beats, by_wilcoxon=True, control=analysis.control)
    return ranked


def _ranks(analysis: Analysis, table: pd.DataFrame, tables: Tables) -> Iterator[Grid]:
    names = _learners(tables)
    header = ["Measure", *names, *ranks.TEST_COLUMNS]
    rows = ranks.rank_rows(table, "learner", names)
    width = len(header) - (analysis.test != "nemenyi")  # The last is Nemenyi's.
    for row, test in zip(rows, each(table.drop_duplicates("measure")), strict=True):
        row[width:] = [
            Cell(number(test["iman_davenport"], ".2f")),
            Cell(number(test["iman_davenport_p"], "#.2g")),
        ]
    yield Grid("", [*header[:width], "F", "p of F"], [Block(rows)])


def _diagrams(analysis: Analysis, _: pd.DataFrame, tables: Tables) -> Figures:
    for measure, ranked in ranks.tested(judged(tables, analysis)).items():
        if ranked.control in (None, *ranked.names):
            yield measure, diagrams([ranked])


def _scores(analysis: Analysis, table: pd.DataFrame, tables: Tables) -> Iterator[Grid]:
    names = _learners(tables)
    ranked = dict(by_measure(tables["ranks"])) if "ranks" in tables else {}
    for measure, scores in by_measure(table):
        summary = []
        if measure in ranked:
            summary = [
                [Cell("Average rank"), *ranks.average_ranks(ranked[measure], "learner", names)]
            ]
        counted = measure in POOLED and bool(scores["undefined_labels"].notna().any())
        rows = grid.across_methods(scores, "dataset", partial(_means, analysis, measure, counted))
        header = ["Data set", *names]
        notes: tuple[str, ...] = ()
        if counted:
            header.append("Undefined labels")
            notes = (_ON_UNDEFINED,)
        elif measure in POOLED.values():
            notes = (_ON_POOLED,)
        heading = measure_heading(measure, analysis.higher_is_better)
        yield Grid(heading, header, [Block(rows, "", summary)], part=measure, notes=notes)


def _means(analysis: Analysis, measure: str, counted: bool, records: pd.DataFrame) -> list[Cell]:
    spec, gain = f".{analysis.decimals}f", is_gain(measure, analysis.higher_is_better)
    cells = []
    for record, mean in zip(
        each(records), grid.best_marked(records, "mean", spec, gain), strict=True
    ):
        deviation = "" if pd.isna(record["sd"]) else f" ± {record['sd']:{spec}}"
        rank = "" if pd.isna(record["rank"]) else f" ({record['rank']:g})"
        cells.append(Cell(mean.text + deviation + rank, mean.strong))
    if counted:  # All learners are tested on the same folds, so they share this count.
        cells.append(Cell(number(records["undefined_labels"].mean(), ".1f")))
    return cells


def _pairs(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    for measure, pairs in by_measure(table):
        cells = {
            (pair["learner"], pair["other"]): Cell(f"{pair['p_value']:#.2g}", pair["differ"])
            for pair in each(pairs)
        }
        yield _crossed(title_of(measure), "Learner", cells, list(pairs["other"].unique()), measure)


def _times(analysis: Analysis, table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    for time in TIMES:
        cells = {
            (row["dataset"], row["learner"]): Cell(number(row[time], f".{analysis.decimals}f"))
            for row in each(table)
        }
        yield _crossed(title_of(time), "Data set", cells, list(table["learner"].unique()), time)


def _crossed(
    heading: str, corner: str, cells: dict[tuple[str, str], Cell], columns: list[str], part: str
) -> Grid:
    rows = [
        [Cell(name), *(cells.get((name, column), Cell("")) for column in columns)]
        for name in dict.fromkeys(name for name, _ in cells)
    ]
    return Grid(heading, [corner, *columns], [Block(rows)], part=part)


def _learners(tables: Tables) -> list[str]:
    return list(tables["scores"]["learner"].unique())


def layout(analysis: Analysis, chosen: Iterable[str]) -> ReportLayout:
    """``chosen`` are the measures of this run."""
    measures = list(dict.fromkeys([*TITLES, *chosen]))
    by_wilcoxon = analysis.test == "wilcoxon"
    sections = {
        "failures": FAILURES,
        "ranks": Section(
            "Average ranks",
            f"{ranks.ranks_note('learner', by_wilcoxon)} F is Iman and Davenport's statistic, "
            "whose p is an approximation.",
            partial(_ranks, analysis),
            partial(_diagrams, analysis),
            measures,
        ),
        "scores": Section(
            "Scores",
            "The mean ± the standard deviation over all folds, and in brackets the rank. The best "
            "is bold, however small its lead.",
            partial(_scores, analysis),
            parts=measures,
        ),
        "pairs": Section(
            "Pairs of learners",
            "The exact p of Wilcoxon's signed-rank test over the data sets, with Holm's correction "
            "for the pairs of this table. It is bold where the two differ."
            if by_wilcoxon
            else "Nemenyi's p for each pair, which allows for the number of pairs. It is bold "
            "where the two differ, which needs Friedman's test to find a difference too.",
            _pairs,
            parts=measures,
        ),
        "learners": Section(
            "The learners", "Each learner's base classifier and settings.", as_it_is
        ),
        "tuned": Section(
            "Tuned values",
            "The values that were chosen within the training folds, and in how many of them.",
            as_it_is,
        ),
        "times": Section(
            "Times",
            "The mean seconds of a fold, by the clock. Training includes any tuning. Jobs that run "
            "at once slow each other, and a stored task keeps the time of the run that made it.",
            partial(_times, analysis),
            parts=TIMES,
        ),
        "datasets": DATA_SETS,
    }
    return ReportLayout("rank", "Comparison of learners", sections, ("ranks",))
