"""Average ranks for a reader: as a grid, as diagrams and in words."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from mlstrat_weka.study.inference import LEVEL, beats, datasets_needed
from mlstrat_weka.study.measures import title_of
from mlstrat_weka.study.records import by_measure, friedman_of
from mlstrat_weka.study.report.common import listed
from mlstrat_weka.study.report.grid import LEFT_OUT, Cell, best_marked, number
from mlstrat_weka.study.report.rank_diagram import Ranked

TEST_COLUMNS = ("Data sets", "Friedman p", "CD")
Rankings = dict[str, Ranked]


def ranks_note(kind: str, by_wilcoxon: bool = False) -> str:
    pairs = (
        f" Where it is below {LEVEL} (bold), two {kind}s differ if their ranks are further apart "
        "than Nemenyi's critical difference, CD, or if there are only these two."
    )
    return (
        "Rank 1 is best, and equal values share their ranks. Friedman's p, from permuting each "
        f"data set's ranks, tests whether all {kind}s are alike.{pairs * (not by_wilcoxon)} Each "
        "measure is tested alone. A data set with a failed or undefined value is left out."
    )


def rankings(ranks: pd.DataFrame, kind: str) -> Rankings:
    """By measure. ``kind`` is the column that names what was ranked."""
    return {
        measure: Ranked(title_of(measure), list(records[kind]), test, beats(test))
        for measure, records in by_measure(ranks)
        for test in [friedman_of(records)]
    }


def tested(ranked: Rankings) -> Rankings:
    """Those that have a test, and so a diagram."""
    return {measure: one for measure, one in ranked.items() if not math.isnan(one.friedman.p_value)}


def rank_rows(ranks: pd.DataFrame, kind: str, names: Sequence[str]) -> list[list[Cell]]:
    """For each measure its title, the average rank of each name, and the ``TEST_COLUMNS``."""
    rows = []
    for measure, records in by_measure(ranks):
        test = friedman_of(records)
        rows.append(
            [
                Cell(title_of(measure)),
                *average_ranks(records, kind, names),
                Cell(str(test.datasets)),
                Cell(number(test.p_value, "#.2g"), test.p_value < LEVEL),
                Cell(number(test.critical_difference, ".2f") if len(records) > 2 else ""),
            ]
        )
    return rows


def average_ranks(records: pd.DataFrame, kind: str, names: Sequence[str]) -> list[Cell]:
    cells = dict(zip(records[kind], best_marked(records, "average_rank", ".2f"), strict=True))
    return [cells.get(name, Cell(LEFT_OUT)) for name in names]


def rank_findings(all_ranked: Iterable[Ranked], kind: str) -> Iterator[str]:
    """A sentence for each verdict, with the measures that have it. Shown differences come first."""
    ranked = sorted(all_ranked, key=lambda one: not one.beats.any())
    titles = defaultdict(list)
    for one in ranked:
        titles[_verdict(one, kind)].append(one.title)
    for verdict, own in titles.items():
        measures = "every measure" if len(own) == len(ranked) > 1 else listed(own)
        by = "Wilcoxon's test with Holm's correction" if ranked[0].by_wilcoxon else "average rank"
        yield f"By {by} in {measures}, {verdict}."


def _verdict(one: Ranked, kind: str) -> str:
    names, test = one.names, one.friedman
    needed = datasets_needed(len(names))
    if one.control not in (None, *names):
        return f"nothing is tested, since the control, {one.control}, is left out"
    if one.by_wilcoxon:  # Its least p is 2 / 2ⁿ, and Holm multiplies that by the number of pairs.
        pairs = len(names) - 1 if one.control else math.comb(len(names), 2)
        needed = math.floor(math.log2(2 * pairs / LEVEL)) + 1
    if test.datasets < needed:
        return (
            f"nothing can be concluded: a difference among {len(names)} {kind}s takes at least "
            f"{needed} data sets to show, and these ranks have {test.datasets}"
        )
    if not one.beats.any():
        if test.p_value < LEVEL and not one.by_wilcoxon:
            return f"no two {kind}s are shown to differ, although Friedman's p is below {LEVEL}"
        return f"no difference is shown, which does not prove the {kind}s alike"
    winners = defaultdict(list)
    for name, beaten in zip(names, one.beats, strict=True):
        if losers := [other for other, lost in zip(names, beaten, strict=True) if lost]:
            winners[listed(losers)].append(name)
    wins = [
        f"{listed(own)} {'is' if len(own) == 1 else 'are'} significantly better than {losers}"
        for losers, own in winners.items()
    ]
    return "; ".join(wins)
