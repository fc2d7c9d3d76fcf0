"""The report of a comparison of learners: its findings, its sections, and what was run."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import pandas as pd

from mlstrat_weka.study.comparison.run import Comparison
from mlstrat_weka.study.comparison.tables import make_tables
from mlstrat_weka.study.measures import POOLED, REPORTED, measure_heading
from mlstrat_weka.study.records import Tables, by_measure
from mlstrat_weka.study.report.common import (
    DATA_SETS,
    FAILURES,
    failure_findings,
    folds_made,
    listed,
    run_facts,
)
from mlstrat_weka.study.report.figures import Figures
from mlstrat_weka.study.report.folder import Layout, Report, Section
from mlstrat_weka.study.report.grid import (
    Block,
    Cell,
    Grid,
    across_methods,
    best_marked,
    each,
    number,
)
from mlstrat_weka.study.report.rank_diagram import diagrams
from mlstrat_weka.study.report.ranks import (
    TEST_COLUMNS,
    average_ranks,
    rank_findings,
    rank_rows,
    rankings,
    ranks_note,
    tested,
)


def comparison_report(comparison: Comparison) -> Report:
    design, tables = comparison.design, make_tables(comparison)
    learners = {name: learner.description for name, learner in design.learners.items()}
    facts = {
        "Data sets": ", ".join(comparison.datasets),
        **{f"Learner {name}": description for name, description in learners.items()},
        "Protocol": (
            f"{folds_made(design.folds, design.repeats, design.seed)}, by the method "
            f"{design.method}. The folds are the same for every learner."
        ),
        **run_facts(comparison.trials, comparison.versions),
    }
    stored = {"settings": {**vars(design), "learners": learners}, "versions": comparison.versions}
    return Report(LAYOUT, tables, comparison.trials, list(_findings(tables)), facts, stored)


def _findings(tables: Tables) -> Iterator[str]:
    yield from failure_findings(tables)
    if "ranks" in tables:
        yield from _leaders(tables["ranks"])
        yield from rank_findings(tables["ranks"], "learner")
    yield from _gaps(tables["scores"])
    yield from _pooling(tables["scores"])


def _leaders(ranks: pd.DataFrame) -> Iterator[str]:
    titles = defaultdict(list)
    for title, names, ranking in rankings(ranks, "learner").values():
        best = ranking.average_ranks == ranking.average_ranks.min()
        leaders = [name for name, leads in zip(names, best, strict=True) if leads]
        if 0 < len(leaders) < len(names):
            titles[listed(leaders)].append(title)
    if titles:
        leads = "; to ".join(f"{leaders} in {listed(own)}" for leaders, own in titles.items())
        yield f"Significant or not, the best average rank goes to {leads}."


def _gaps(scores: pd.DataFrame) -> Iterator[str]:
    """What the ranks leave out, other than for a failure."""
    gaps = scores[scores["mean"].isna() & (scores["failed"] == 0)]
    for reason, rows in gaps.groupby("left_out", sort=False):
        measures = defaultdict(list)
        for measure, own in by_measure(rows):
            names = own["learner" if reason else "dataset"].unique().tolist()
            measures[listed(names)].append(REPORTED[measure].title)
        why = f"as {reason!s}" if reason else "where a fold has no value"
        for names, titles in measures.items():
            yield f"The ranks in {listed(titles)} leave out {names}, {why}."


def _pooling(scores: pd.DataFrame) -> Iterator[str]:
    distorted = [REPORTED[name].title for name in scores["measure"].unique() if name in POOLED]
    lacking = scores.loc[scores["undefined_labels"] > 0, "dataset"].unique().tolist()
    if distorted and lacking:
        yield (
            f"On {listed(lacking)}, some labels have no positive row in a test fold, which "
            f"distorts the folds' {listed(distorted)}. Prefer the pooled scores, which are "
            "computed over the predictions of all folds together."
        )


def _ranks(table: pd.DataFrame, tables: Tables) -> Iterator[Grid]:
    names = _learners(tables)
    yield Grid("", ["Measure", *names, *TEST_COLUMNS], [Block(rank_rows(table, "learner", names))])


def _diagrams(table: pd.DataFrame, _: Tables) -> Figures:
    for measure, ranked in tested(table, "learner").items():
        yield measure, diagrams([ranked])


def _scores(table: pd.DataFrame, tables: Tables) -> Iterator[Grid]:
    names = _learners(tables)
    ranks = dict(by_measure(tables["ranks"])) if "ranks" in tables else {}
    for measure, scores in by_measure(table):
        summary = []
        if measure in ranks:
            summary = [[Cell("Average rank"), *average_ranks(ranks[measure], "learner", names)]]
        block = Block(across_methods(scores, "dataset", partial(_means, measure)), "", summary)
        header = ["Data set", *names, *["Undefined labels"] * (measure in POOLED)]
        yield Grid(measure_heading(measure), header, [block], part=measure)


def _means(measure: str, records: pd.DataFrame) -> list[Cell]:
    means = best_marked(records, "mean", ".4f", REPORTED[measure].higher_is_better)
    cells = []
    for record, mean in zip(each(records), means, strict=True):
        deviation = "" if pd.isna(record["sd"]) else f" ± {record['sd']:.4f}"
        rank = "" if pd.isna(record["rank"]) else f" ({record['rank']:g})"
        cells.append(Cell(mean.text + deviation + rank, mean.strong))
    if measure in POOLED:  # All learners are tested on the same folds, so they share this count.
        cells.append(Cell(number(records["undefined_labels"].mean(), ".1f")))
    return cells


def _pairs(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    for measure, pairs in by_measure(table):
        cells = {
            (pair["learner"], pair["other"]): Cell(f"{pair['p_value']:#.2g}", pair["differ"])
            for pair in each(pairs)
        }
        others = list(pairs["other"].unique())
        rows = [
            [Cell(name), *(cells.get((name, other), Cell("")) for other in others)]
            for name in pairs["learner"].unique()
        ]
        yield Grid(REPORTED[measure].title, ["Learner", *others], [Block(rows)], part=measure)


def _learners(tables: Tables) -> list[str]:
    return list(tables["scores"]["learner"].unique())


_SECTIONS = {
    "failures": FAILURES,
    "ranks": Section("Average ranks", ranks_note("learner"), _ranks, _diagrams, REPORTED),
    "scores": Section(
        "Scores",
        "The mean ± the standard deviation over all folds, and in brackets the rank. The best is "
        "bold, however small its lead. A pooled score is computed once for each repeat, over the "
        "predictions of all its folds. Undefined labels have no positive row in a test fold; "
        "their number is a mean per fold.",
        _scores,
        parts=REPORTED,
    ),
    "pairs": Section(
        "Pairs of learners",
        "Nemenyi's p for each pair, which allows for the number of pairs. It is bold where the "
        "two differ, which needs Friedman's test to find a difference too.",
        _pairs,
        parts=REPORTED,
    ),
    "datasets": DATA_SETS,
}
LAYOUT = Layout("rank", "Comparison of learners", _SECTIONS, ("ranks",))
