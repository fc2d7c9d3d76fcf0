"""The size of each method's effect against random sampling, over all data sets."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from mlstrat_weka.study.inference import CONFIDENCE, Interval, paired_interval
from mlstrat_weka.study.measures import measure_heading
from mlstrat_weka.study.records import Records, Tables, by_measure
from mlstrat_weka.study.report.folder import Section
from mlstrat_weka.study.report.grid import Block, Cell, Grid, each
from mlstrat_weka.study.thesis.protocol import BASELINE

_RATIOS = {"ld": "LD of the samples", "map_deviation": "MAP's deviation across each method's folds"}


def effect_records(tables: Tables) -> Records:
    """Every method is judged on the same sets. A single set gets its interval from its folds."""
    labels = tables["table-3.1"].set_index("dataset")["labels"]
    for measure, rows in by_measure(tables["differences"]) if "differences" in tables else ():
        rows = rows[~rows["dataset"].isin(rows.loc[rows["difference"].isna(), "dataset"])]
        # Coverage counts labels, so the set with the most would decide the mean.
        scale = rows["dataset"].map(labels).astype(float) if measure == "coverage" else 1
        scaled = rows[list(Interval._fields)].div(scale, axis=0)
        for method, own in scaled.groupby(rows["method"], sort=False):
            sets = own["difference"].to_numpy()
            interval = paired_interval(sets) if len(sets) > 1 else own.iloc[0]
            yield _record(measure, method, len(sets), interval)
    if "table-4.4" in tables:
        yield from _ratios("ld", tables["table-4.4"], "ld")
    if "folds" in tables:
        yield from _ratios("map_deviation", tables["folds"].query("measure == 'map'"), "sd")


def _ratios(measure: str, table: pd.DataFrame, column: str) -> Records:
    """Geometric means, over two or more sets on which every method has a value above 0."""
    values = table.pivot(index="dataset", columns="method", values=column)
    values = values[((values > 0) & (values < np.inf)).all(axis=1)]
    for method in table["method"].unique():
        if method != BASELINE and len(values) > 1:
            logarithms = np.log((values[method] / values[BASELINE]).to_numpy(float))
            yield _record(measure, method, len(values), np.exp(paired_interval(logarithms)))


def _record(measure: str, method: object, sets: int, interval: Iterable[float]) -> dict[str, Any]:
    numbers = dict(zip(("effect", "low", "high"), interval, strict=True))
    return {"measure": measure, "method": method, "datasets": sets, **numbers}


def effect_findings(tables: Tables) -> Iterator[str]:
    yield (
        f"Each effect below is against {BASELINE} sampling, with its {CONFIDENCE:.0%} interval in "
        "brackets. An interval that holds 0, or 1 for a multiple, shows no difference."
    )
    for measure, rows in sorted(by_measure(tables["effects"]), key=lambda item: item[0] != "map"):
        sets = rows["datasets"].max()
        sizes = ", ".join(f"{row['method']} {_cell(row).text}" for row in each(rows))
        yield f"{_title(measure)}, on {sets} data set{'s' * int(sets > 1)}: {sizes}."
        if measure == "map" and sets > 1:
            single = each(tables["differences"].query("measure == 'map'").dropna())
            most = max(single, key=lambda row: abs(row["difference"]))
            size = _cell(most | {"effect": most["difference"]}).text
            where = f"{most['method']} on {most['dataset']}"
            yield f"The largest effect on MAP in a single set is that of {where}: {size}."


def _title(measure: str) -> str:
    if measure in _RATIOS:
        return f"{_RATIOS[measure]}, as a multiple"
    return measure_heading(measure).replace("Coverage", "Coverage per label")


def _cell(record: dict[str, Any]) -> Cell:
    spec, level = ("#.2g", 1) if record["measure"] in _RATIOS else ("+z.4f", 0)
    effect, low, high = (format(record[name], spec) for name in ("effect", "low", "high"))
    # The margin keeps rounding error in equal scores from counting as a difference.
    differs = record["low"] > level + 1e-12 or record["high"] < level - 1e-12
    return Cell(f"{effect} ({low} to {high})", differs)


def _grids(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    rows = [
        [Cell(_title(measure)), *map(_cell, each(own)), Cell(str(own["datasets"].max()))]
        for measure, own in by_measure(table)
    ]
    yield Grid("", ["Measure", *table["method"].unique(), "Data sets"], [Block(rows)])


EFFECTS = Section(
    "Effects against random sampling",
    "Each method's score minus that of random sampling, as a mean over the data sets, with its "
    f"{CONFIDENCE:.0%} t interval. A multiple is a geometric mean. The intervals are for further "
    "data sets like these or, with a single set, for further folds. Bold ones show a difference; "
    "they are not corrected for their number.",
    _grids,
)
