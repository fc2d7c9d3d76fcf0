"""How each table of the study is shown: its title, explanation, grids and figures."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, MEASURES
from mlstrat_weka.pages.figures import Figures
from mlstrat_weka.study.inference import CONFIDENCE
from mlstrat_weka.study.measures import measure_heading
from mlstrat_weka.study.records import Tables, by_measure
from mlstrat_weka.study.report.common import DATA_SETS, FAILURES
from mlstrat_weka.study.report.folder import Section
from mlstrat_weka.study.report.grid import (
    Block,
    Cell,
    Grid,
    across_methods,
    best_marked,
    each,
    listing,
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
from mlstrat_weka.study.thesis import effects, plots
from mlstrat_weka.study.thesis.protocol import STUDY_MEASURES
from mlstrat_weka.study.thesis.run import ENOUGH_OF_BEST_MAP
from mlstrat_weka.study.thesis.tables import ALL, HIGH, LOW, THRESHOLD

_HEADINGS = {"": "", ALL: "All data sets"} | {
    name: f"Labelsets/rows {name}" for name in (LOW, HIGH)
}


def _curves(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    cells = partial(best_marked, column="mean", spec=".4f", higher_is_better=True)
    blocks = [
        Block(across_methods(points, "size", cells), str(dataset))
        for dataset, points in table.groupby("dataset", sort=False)
    ]
    yield Grid("", ["Sample size", *_methods(table)], blocks)


def _measures(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    def cells(record: dict[str, Any]) -> list[Cell]:
        better = "higher" if record["higher_is_better"] else "lower"
        used = "samples and folds" if record["for_samples"] else "folds"
        return [Cell(MEASURES[record["measure"]].title), Cell(better), Cell(used)]

    blocks = [
        Block([cells(record) for record in each(rows)], f"From the {output}")
        for output, rows in table.groupby("needs", sort=False)
    ]
    yield Grid("", ["Measure", "Better", "Experiments"], blocks)


def _sample_sizes(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    columns = {
        "dataset": ("Data set", ""),
        "size": ("Sample size", ".0f"),
        "share": ("Of the training fold", ".1%"),
        "size_from": ("From", ""),
        "size_by_rule": ("The rule picks", ".0f"),
    }
    yield listing(table, columns)


def _sample_labelsets(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    def cells(records: pd.DataFrame) -> list[Cell]:
        return [Cell(f"{ratio:.3f}") for ratio in records["labelsets_per_row"]]

    blocks = [
        Block(across_methods(rows, "dataset", cells), _HEADINGS[group])
        for group, rows in _by_group(table)
    ]
    yield Grid("", ["Data set", *_methods(table)], blocks)


def _sample_quality(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    header = ["Data set", *_methods(table)]
    for name, spec in (("LD", ".5f"), ("ED", ".1f"), ("FZ", ".1f"), ("FLZ", ".1f")):
        cells = partial(best_marked, column=name.lower(), spec=spec)
        yield Grid(
            name, header, [Block(across_methods(table, "dataset", cells))], part=name.lower()
        )
    rows = across_methods(table, "dataset", lambda own: [Cell(f"{n:.1f}") for n in own["rows"]])
    yield Grid("Rows that the sample really has", header, [Block(rows)], part="rows")


def _sample_scores(table: pd.DataFrame, tables: Tables) -> Iterator[Grid]:
    ranks, methods = tables["ranks"].groupby(["measure", "group"]), _methods(table)
    for measure, scores in by_measure(table):
        blocks = [
            Block(
                across_methods(rows, "dataset", partial(_means, measure)),
                _HEADINGS[group],
                [
                    [
                        Cell("Average rank"),
                        *average_ranks(ranks.get_group((measure, group)), "method", methods),
                    ]
                ],
            )
            for group, rows in _by_group(scores)
        ]
        header = ["Data set", *methods, *["Undefined labels"] * (measure == "map")]
        yield Grid(measure_heading(measure), header, blocks, part=measure)


def _means(measure: str, records: pd.DataFrame) -> list[Cell]:
    cells = best_marked(records, "mean", ".4f", MEASURES[measure].higher_is_better)
    if measure == "map":  # All methods are tested on the same folds, so they share this count.
        cells.append(Cell(number(records["undefined_labels"].mean(), ".1f")))
    return cells


def _ranks(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    groups = table.groupby("group", sort=False) if "group" in table else [("", table)]
    blocks = [
        Block(rank_rows(rows, "method", _methods(table)), _HEADINGS[str(group)])
        for group, rows in groups
    ]
    verdicts = rank_findings(rankings(overall(table), "method").values(), "method")
    notes = tuple(f" {sentence}" for sentence in verdicts)
    yield Grid("", ["Measure", *_methods(table), *TEST_COLUMNS], blocks, notes=notes)


def _rank_diagrams(table: pd.DataFrame, _: Tables) -> Figures:
    if ranked := tested(rankings(overall(table), "method")):
        yield "", diagrams(list(ranked.values()))


def overall(ranks: pd.DataFrame) -> pd.DataFrame:
    """The ranks over all data sets, without those of the two groups."""
    return ranks[ranks["group"] == ALL] if "group" in ranks else ranks


def _differences(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    yield _verdict_counts(table)
    for measure, rows in by_measure(table):
        block = Block(across_methods(rows, "dataset", _intervals))
        yield Grid(measure_heading(measure), ["Data set", *_methods(table)], [block], part=measure)


def _verdict_counts(differences: pd.DataFrame) -> Grid:
    """How often each method is clearly better or worse than Random."""

    def cells(records: pd.DataFrame) -> list[Cell]:
        return [
            Cell(f"{(verdicts == 'better').sum()} better, {(verdicts == 'worse').sum()} worse")
            for _, verdicts in records.groupby("method", sort=False)["verdict"]
        ]

    rows = [[Cell(MEASURES[name].title), *cells(own)] for name, own in by_measure(differences)]
    return Grid(
        f"Data sets, of {differences['dataset'].nunique()}, on which a method differs from random",
        ["Measure", *_methods(differences)],
        [Block(rows, summary=[[Cell("All"), *cells(differences)]])],
        part="counts",
    )


def _intervals(records: pd.DataFrame) -> list[Cell]:
    return [
        Cell("failed" if row["failed"] else "undefined")
        if pd.isna(row["difference"])
        else Cell(
            f"{row['difference']:+z.4f} ± {row['high'] - row['difference']:.4f}",
            row["verdict"] != "unclear",
        )
        for row in each(records)
    ]


def _fold_deviations(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    def counts(records: pd.DataFrame) -> list[Cell]:
        fewest = Cell(f"{records['fewest_undefined_labels'].min():.1f}")
        return [*best_marked(records, "undefined_labels", ".1f"), fewest]

    header = ["Data set", *_methods(table)]
    absent = across_methods(table.drop_duplicates(["dataset", "method"]), "dataset", counts)
    heading = "Labels with no positive test row, mean per fold"
    yield Grid(heading, [*header, "Fewest possible"], [Block(absent)], part="undefined")
    for measure, rows in by_measure(table):
        block = Block(across_methods(rows, "dataset", _deviations))
        yield Grid(MEASURES[measure].title, header, [block], part=measure)


def _deviations(records: pd.DataFrame) -> list[Cell]:
    cells = []
    for row, deviation in zip(each(records), best_marked(records, "sd", ".5f"), strict=True):
        mean = "" if pd.isna(row["mean"]) else f"{row['mean']:.4f} ± "
        undefined = f" ({row['undefined_folds']})" if row["undefined_folds"] else ""
        cells.append(Cell(mean + deviation.text + undefined, deviation.strong))
    return cells


def _methods(table: pd.DataFrame) -> list[str]:
    return list(table["method"].unique())


def _by_group(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    groups = [(group, table[table["group"] == group]) for group in (LOW, HIGH)]
    return [(group, rows) for group, rows in groups if not rows.empty]


SECTIONS = {
    "failures": FAILURES,
    "effects": Section(
        "Effects against random sampling", effects.NOTE, effects.grids, plots.effects
    ),
    "table-3.1": DATA_SETS,
    "curves": Section(
        "Learning curves",
        "Mean average precision (MAP) on the held-out folds, against the size of the sample "
        "that the learner was trained on.",
        _curves,
        plots.curves,
    ),
    "table-4.1": Section(
        "The measures, by the output that they need",
        "For each row, a learner may give a bipartition of the labels into relevant and "
        "irrelevant ones, a ranking of the labels, and a confidence in each label.",
        _measures,
    ),
    "table-4.2": Section(
        "Sample sizes",
        "The rule picks the smallest size on the curve of random samples whose MAP is at least "
        f"{ENOUGH_OF_BEST_MAP:.0%} of the best on that curve. The rule is not the thesis's.",
        _sample_sizes,
    ),
    "table-4.3": Section(
        "Labelsets/rows in the sample",
        f"Means over the folds. Random samples decide on which side of {THRESHOLD} a set falls.",
        _sample_labelsets,
    ),
    "table-4.4": Section(
        "How well the samples are stratified",
        "Means over the folds, for the split of a training fold into the sample and the rest. "
        "LD: distance from the labels' odds. ED: distance from the asked size. FZ: parts that "
        "lack a label. FLZ: pairs of a part and a label with no positive row. Lower is better, "
        "and the lowest is bold.",
        _sample_quality,
        parts=("ld", "ed", "fz", "flz", "rows"),
    ),
    "table-4.5": Section(
        "Learning from the samples",
        "Means over the held-out folds; the best is bold, however small its lead. Mulan's MAP "
        "skips labels with no positive test row, whose mean count per fold stands beside it.",
        _sample_scores,
        parts=DEFAULT_MEASURES,
    ),
    "ranks": Section("Average ranks of the means", ranks_note("method"), _ranks, _rank_diagrams),
    "differences": Section(
        "Differences from random sampling",
        "The method's score minus that of random sampling on the same fold: the mean, and half "
        f"the width of its {CONFIDENCE:.0%} paired t interval. Bold intervals exclude zero, as "
        f"about one in {1 / (1 - CONFIDENCE):.0f} would by chance alone. They cover the luck "
        "of the draw on these rows, not new data. All methods are compared with the same random "
        "samples, so one unlucky sample flatters them all; more repeats settle that.",
        _differences,
        plots.differences,
        ("counts", *DEFAULT_MEASURES),
    ),
    "folds": Section(
        "Cross-validation on each method's folds",
        "After Sechidis et al.: each method makes the folds, and the learner trains on whole "
        "training folds. Cells give Mulan's mean ± the standard deviation across folds, with the "
        "lowest deviation in bold. In brackets are the folds in which the measure is undefined "
        "in the thesis's sense, because a label has no positive test row.",
        _fold_deviations,
        plots.deviations,
        ("undefined", *STUDY_MEASURES),
    ),
    "fold-ranks": Section(
        "Average ranks of the deviations across folds", ranks_note("method"), _ranks, _rank_diagrams
    ),
}
