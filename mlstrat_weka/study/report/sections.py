"""How each table is shown: its title, its explanation and its grids."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import pandas as pd

from mlstrat_weka.bridge.measures import MEASURES
from mlstrat_weka.study.inference import CONFIDENCE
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
from mlstrat_weka.study.run import ENOUGH_OF_BEST_MAP
from mlstrat_weka.study.tables import HIGH, LOW, THRESHOLD

Tables = dict[str, pd.DataFrame]


class Section(NamedTuple):
    title: str
    note: str
    grids: Callable[[pd.DataFrame, Tables], Iterator[Grid]]
    """Takes the section's own table, and all tables."""


def _failures(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    columns = {name: (name.capitalize(), "") for name in table.columns}
    yield listing(table, columns | {"dataset": ("Data set", ""), "size": ("Size", ".0f")}, True)


def _data_sets(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    shown = table.copy()
    for name in ("rows_per_labelset", "rows_per_label"):
        spread = f"{{{name}_min:.0f}} / {{{name}_mean:.1f}} / {{{name}_max:.0f}}"
        shown[name] = [spread.format_map(record) for record in each(table)]
    columns = {
        "dataset": ("Data set", ""),
        "labels": ("Labels", "d"),
        "rows": ("Rows", "d"),
        "labelsets": ("Labelsets", "d"),
        "labelsets_per_row": ("Labelsets/rows", ".3f"),
        "rows_per_labelset": ("Rows per labelset", ""),
        "rows_per_label": ("Rows per label", ""),
        "cardinality": ("Cardinality", ".3f"),
        "density": ("Density", ".3f"),
    }
    yield listing(shown, columns)


def _curves(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    cells = partial(best_marked, column="mean", spec=".4f", higher_is_better=True)
    blocks = [
        Block(across_methods(points, "size", cells), str(dataset))
        for dataset, points in table.groupby("dataset", sort=False)
    ]
    yield Grid("", ["Sample size", *_methods(table)], blocks)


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
        Block(across_methods(rows, "dataset", cells), _group_heading(group))
        for group, rows in _by_group(table)
    ]
    yield Grid("", ["Data set", *_methods(table)], blocks)


def _sample_quality(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    header = ["Data set", *_methods(table)]
    for name, spec in (("LD", ".5f"), ("ED", ".1f"), ("FZ", ".1f"), ("FLZ", ".1f")):
        cells = partial(best_marked, column=name.lower(), spec=spec)
        yield Grid(name, header, [Block(across_methods(table, "dataset", cells))])
    rows = across_methods(table, "dataset", lambda own: [Cell(f"{n:.1f}") for n in own["rows"]])
    yield Grid("Rows that the sample really has", header, [Block(rows)])


def _sample_scores(table: pd.DataFrame, tables: Tables) -> Iterator[Grid]:
    ranks = tables["ranks"].groupby(["measure", "group"])
    for measure, scores in _by_measure(table):
        blocks = [
            Block(
                across_methods(rows, "dataset", partial(_means, measure)),
                _group_heading(group),
                [[Cell("Average rank"), *_average_ranks(ranks.get_group((measure, group)))]],
            )
            for group, rows in _by_group(scores)
        ]
        header = ["Data set", *_methods(table), *["Undefined labels"] * (measure == "map")]
        yield Grid(_measure_heading(measure), header, blocks)


def _means(measure: str, records: pd.DataFrame) -> list[Cell]:
    cells = best_marked(records, "mean", ".4f", MEASURES[measure].higher_is_better)
    if measure == "map":  # All methods are tested on the same folds, so they share this count.
        cells.append(Cell(number(records["undefined_labels"].mean(), ".1f")))
    return cells


def _sample_ranks(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    groups = table.groupby("group", sort=False)
    yield _rank_grid(table, [Block(_tests(rows), _group_heading(str(g))) for g, rows in groups])


def _fold_ranks(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    yield _rank_grid(table, [Block(_tests(table))])


def _rank_grid(table: pd.DataFrame, blocks: list[Block]) -> Grid:
    return Grid("", ["Measure", *_methods(table), "Data sets", "Friedman p", "CD"], blocks)


def _tests(ranks: pd.DataFrame) -> list[list[Cell]]:
    def cells(records: pd.DataFrame) -> list[Cell]:
        test = each(records)[0]
        return [
            *_average_ranks(records),
            Cell(str(test["datasets"])),
            Cell(number(test["p_value"], "#.2g"), test["p_value"] < 1 - CONFIDENCE),
            Cell(number(test["critical_difference"], ".2f")),
        ]

    return across_methods(_titled(ranks), "measure", cells)


def _average_ranks(records: pd.DataFrame) -> list[Cell]:
    return best_marked(records, "average_rank", ".2f")


def _differences(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    yield _verdict_counts(table)
    for measure, rows in _by_measure(table):
        block = Block(across_methods(rows, "dataset", _intervals))
        yield Grid(_measure_heading(measure), ["Data set", *_methods(table)], [block])


def _verdict_counts(differences: pd.DataFrame) -> Grid:
    """How often each method is clearly better or worse than Random."""

    def cells(records: pd.DataFrame) -> list[Cell]:
        return [
            Cell(f"{(verdicts == 'better').sum()} better, {(verdicts == 'worse').sum()} worse")
            for _, verdicts in records.groupby("method", sort=False)["verdict"]
        ]

    rows = across_methods(_titled(differences), "measure", cells)
    return Grid(
        f"Data sets, of {differences['dataset'].nunique()}, on which a method differs from random",
        ["Measure", *_methods(differences)],
        [Block(rows, summary=[[Cell("All"), *cells(differences)]])],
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
    yield Grid(heading, [*header, "Fewest possible"], [Block(absent)])
    for measure, rows in _by_measure(table):
        block = Block(across_methods(rows, "dataset", _deviations))
        yield Grid(MEASURES[measure].title, header, [block])


def _deviations(records: pd.DataFrame) -> list[Cell]:
    cells = []
    for row, deviation in zip(each(records), best_marked(records, "sd", ".5f"), strict=True):
        mean = "" if pd.isna(row["mean"]) else f"{row['mean']:.4f} ± "
        undefined = f" ({row['undefined_folds']})" if row["undefined_folds"] else ""
        cells.append(Cell(mean + deviation.text + undefined, deviation.strong))
    return cells


def _methods(table: pd.DataFrame) -> list[str]:
    return list(table["method"].unique())


def _by_measure(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [(str(measure), rows) for measure, rows in table.groupby("measure", sort=False)]


def _by_group(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    groups = [(group, table[table["group"] == group]) for group in (LOW, HIGH)]
    return [(group, rows) for group, rows in groups if not rows.empty]


def _titled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(measure=[MEASURES[measure].title for measure in table["measure"]])


def _group_heading(group: str) -> str:
    return f"Labelsets/rows {group}" if group in (LOW, HIGH) else "All data sets"


def _measure_heading(name: str) -> str:
    measure = MEASURES[name]
    return f"{measure.title} ({'higher' if measure.higher_is_better else 'lower'} is better)"


_RANKS_NOTE = (
    "Rank 1 is best. Friedman's p, from the chi-square approximation with ties corrected, tests "
    "whether all methods are alike; with few data sets it has little power. Where p is below "
    f"{1 - CONFIDENCE:.2f}, two methods differ if their ranks are more than CD apart (Nemenyi). "
    "A data set with a failed or undefined value is left out."
)
SECTIONS = {
    "failures": Section(
        "Failed tasks",
        "Every mean that needs one of these tasks is marked as failed. Run the same command "
        "again to retry them.",
        _failures,
    ),
    "table-3.1": Section(
        "Table 3.1: the data sets",
        "Sorted by labelsets/rows. Rows per labelset and per label are min / mean / max.",
        _data_sets,
    ),
    "curves": Section(
        "Learning curves",
        "Mean average precision (MAP) on the held-out folds, against the size of the sample "
        "that the learner was trained on.",
        _curves,
    ),
    "table-4.2": Section(
        "Table 4.2: sample sizes",
        "The rule picks the smallest size on the curve of random samples whose MAP is at least "
        f"{ENOUGH_OF_BEST_MAP:.0%} of the best on that curve. The rule is not the thesis's.",
        _sample_sizes,
    ),
    "table-4.3": Section(
        "Table 4.3: labelsets/rows in the sample",
        f"Means over the folds. Random samples decide on which side of {THRESHOLD} a set falls.",
        _sample_labelsets,
    ),
    "table-4.4": Section(
        "Table 4.4: how well the samples are stratified",
        "Means over the folds, for the split of a training fold into the sample and the rest. "
        "LD: distance from the labels' odds. ED: distance from the asked size. FZ: parts that "
        "lack a label. FLZ: pairs of a part and a label with no positive row. Lower is better, "
        "and the lowest is bold.",
        _sample_quality,
    ),
    "table-4.5": Section(
        "Table 4.5: learning from the samples",
        "Means over the held-out folds; the best is bold, however small its lead. Mulan's MAP "
        "skips labels with no positive test row, whose mean count per fold stands beside it.",
        _sample_scores,
    ),
    "ranks": Section("Average ranks of the means", _RANKS_NOTE, _sample_ranks),
    "differences": Section(
        "Differences from random sampling",
        "The method's score minus that of random sampling on the same fold: the mean, and half "
        f"the width of its {CONFIDENCE:.0%} paired t interval. Bold intervals exclude zero, as "
        f"about one in {1 / (1 - CONFIDENCE):.0f} would by chance alone. They cover the luck "
        "of the draw on these rows, not new data. All methods are compared with the same random "
        "samples, so one unlucky sample flatters them all; more repeats settle that.",
        _differences,
    ),
    "folds": Section(
        "Cross-validation on each method's folds",
        "After Sechidis et al.: each method makes the folds, and the learner trains on whole "
        "training folds. Cells give Mulan's mean ± the standard deviation across folds, with the "
        "lowest deviation in bold. In brackets are the folds in which the measure is undefined "
        "in the thesis's sense, because a label has no positive test row.",
        _fold_deviations,
    ),
    "fold-ranks": Section("Average ranks of the deviations across folds", _RANKS_NOTE, _fold_ranks),
}
