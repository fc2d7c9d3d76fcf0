"""Average ranks for a reader: as a grid, as diagrams and in words."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from mlstrat_weka.study.inference import LEVEL, MOST_METHODS_FOR_EXACT_P, beats, datasets_needed
from mlstrat_weka.study.measures import REPORTED
from mlstrat_weka.study.records import by_measure, ranking_of
from mlstrat_weka.study.report.common import listed
from mlstrat_weka.study.report.grid import LEFT_OUT, Cell, best_marked, number
from mlstrat_weka.study.report.rank_diagram import Ranked

TEST_COLUMNS = ("Data sets", "Friedman p", "CD")


def ranks_note(kind: str) -> str:
    return (
        f"Rank 1 is best, and equal values share their ranks. Friedman's p tests whether all "
        f"{kind}s are alike; it is exact for up to {MOST_METHODS_FOR_EXACT_P}, and otherwise from "
        f"the chi-square approximation. Where p is below {LEVEL} (bold), two {kind}s differ if "
        "their ranks are further apart than Nemenyi's critical difference, CD. Each measure is "
        "tested alone. A data set with a failed or undefined value is left out."
    )


def rankings(ranks: pd.DataFrame, kind: str) -> dict[str, Ranked]:
    """By measure. ``kind`` is the column that names what was ranked."""
    return {
        measure: Ranked(REPORTED[measure].title, list(records[kind]), ranking_of(records))
        for measure, records in by_measure(ranks)
    }


def tested(ranks: pd.DataFrame, kind: str) -> dict[str, Ranked]:
    """The rankings that have a test, and so a diagram."""
    ranked = rankings(ranks, kind).items()
    return {measure: one for measure, one in ranked if not math.isnan(one.ranking.p_value)}


def rank_rows(ranks: pd.DataFrame, kind: str, names: Sequence[str]) -> list[list[Cell]]:
    """For each measure its title, the average rank of each name, and the ``TEST_COLUMNS``."""
    rows = []
    for measure, records in by_measure(ranks):
        test = ranking_of(records)
        rows.append(
            [
                Cell(REPORTED[measure].title),
                *average_ranks(records, kind, names),
                Cell(str(test.datasets)),
                Cell(number(test.p_value, "#.2g"), test.p_value < LEVEL),
                Cell(number(test.critical_difference, ".2f")),
            ]
        )
    return rows


def average_ranks(records: pd.DataFrame, kind: str, names: Sequence[str]) -> list[Cell]:
    cells = dict(zip(records[kind], best_marked(records, "average_rank", ".2f"), strict=True))
    return [cells.get(name, Cell(LEFT_OUT)) for name in names]


def rank_findings(ranks: pd.DataFrame, kind: str, of: str = "") -> Iterator[str]:
    """A sentence for each verdict, with the measures that have it. Shown differences come first."""
    ranked = sorted(rankings(ranks, kind).values(), key=lambda one: not beats(one.ranking).any())
    titles = defaultdict(list)
    for one in ranked:
        titles[_verdict(one, kind)].append(one.title)
    for verdict, own in titles.items():
        measures = "every measure" if len(own) == len(ranked) > 1 else listed(own)
        yield f"By average rank{of} in {measures}, {verdict}."


def _verdict(one: Ranked, kind: str) -> str:
    _, names, ranking = one
    if ranking.datasets < (needed := datasets_needed(len(names))):
        return (
            f"nothing can be concluded: a difference among {len(names)} {kind}s takes at least "
            f"{needed} data sets to show, and these ranks have {ranking.datasets}"
        )
    if not ranking.p_value < LEVEL:
        return f"no difference is shown, which does not prove the {kind}s alike"
    winners = defaultdict(list)
    for name, beaten in zip(names, beats(ranking), strict=True):
        if losers := [other for other, lost in zip(names, beaten, strict=True) if lost]:
            winners[listed(losers)].append(name)
    wins = [
        f"{listed(own)} {'is' if len(own) == 1 else 'are'} significantly better than {losers}"
        for losers, own in winners.items()
    ]
    return "; ".join(wins) or f"the {kind}s are not all alike, but no two are shown to differ"
