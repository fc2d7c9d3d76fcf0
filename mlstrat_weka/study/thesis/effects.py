"""The size of each method's effect against random sampling, over all data sets."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from mlstrat_weka.study.inference import CONFIDENCE, Interval, interval_over_sets
from mlstrat_weka.study.measures import is_gain, measure_heading
from mlstrat_weka.study.records import Records, Tables, by_measure
from mlstrat_weka.study.report.grid import Block, Cell, Grid, each
from mlstrat_weka.study.thesis.protocol import BASELINE

RATIOS = {"ld": "LD of the samples", "map_deviation": "MAP's deviation"}
NOTE = (
    "Each method's score minus that of random sampling, as a mean over the data sets, with its "
    f"{CONFIDENCE:.0%} t interval. A multiple is a geometric mean, and MAP's deviation is that "
    "across each method's own folds. An interval covers each set's own uncertainty and the "
    "differences between the sets. Bold ones show a difference; they are not corrected for their "
    "number."
)


def effect_records(tables: Tables, trials: pd.DataFrame) -> Records:
    """Every method is judged on the same sets. A single set gets its interval from its folds."""
    if "differences" in tables:
        yield from _differences(tables)
    if "table-4.4" in tables:
        yield from _ratios("ld", tables["table-4.4"], "ld", _ld_errors(trials))
    if "folds" in tables:
        deviations = tables["folds"].query("measure == 'map'")
        yield from _ratios("map_deviation", deviations, "sd", _deviation_errors(trials))


def _differences(tables: Tables) -> Records:
    labels = tables["table-3.1"].set_index("dataset")["labels"]
    for measure, rows in by_measure(tables["differences"]):
        rows = rows[~rows["dataset"].isin(rows.loc[rows["difference"].isna(), "dataset"])]
        numbers = rows[[*Interval._fields, "standard_error"]]
        if measure == "coverage":  # It counts labels, so the set with the most would decide.
            numbers = numbers.div(rows["dataset"].map(labels).astype(float), axis=0)
        for method, sets in numbers.groupby(rows["method"], sort=False):
            if len(sets) == 1:
                interval = Interval(*sets[list(Interval._fields)].iloc[0])
            else:
                effects, errors = sets["difference"], sets["standard_error"]
                interval = interval_over_sets(effects.to_numpy(), errors.to_numpy())
            yield _record(measure, method, len(sets), interval)


def _ratios(measure: str, table: pd.DataFrame, column: str, errors: pd.DataFrame) -> Records:
    """Geometric means, over two or more sets on which every method has a value above 0.

    ``errors`` has the standard error of each value's logarithm, by data set and method.
    """
    values = table.pivot(index="dataset", columns="method", values=column)
    values = values[((values > 0) & (values < np.inf)).all(axis=1)]
    errors = errors.reindex(values.index)
    for method in table["method"].unique():
        if method != BASELINE and len(values) > 1:
            logarithms = np.log((values[method] / values[BASELINE]).to_numpy(float))
            own = np.hypot(errors[method].to_numpy(float), errors[BASELINE].to_numpy(float))
            yield _record(measure, method, len(values), np.exp(interval_over_sets(logarithms, own)))


def _ld_errors(trials: pd.DataFrame) -> pd.DataFrame:
    """The error of a mean's logarithm is about that of the mean, as a share of it."""
    samples = trials[trials["experiment"].isin(["samples", "splits"])]
    ld = samples.groupby(["dataset", "method"])["ld"]
    return (ld.sem() / ld.mean()).unstack()


def _deviation_errors(trials: pd.DataFrame) -> pd.DataFrame:
    """The logarithm of a deviation with f degrees of freedom has an error of about 1 / √(2f)."""
    folds = trials[trials["experiment"] == "folds"].groupby(["dataset", "method"])["repeat"]
    freedom = folds.size() - folds.nunique()
    return ((2 * freedom) ** -0.5).unstack()


def _record(measure: str, method: object, sets: int, interval: Iterable[float]) -> dict[str, Any]:
    numbers = dict(zip(("effect", "low", "high"), interval, strict=True))
    return {"measure": measure, "method": method, "datasets": sets, **numbers}


def no_effect(measure: str) -> int:
    return 1 if measure in RATIOS else 0


def verdict(record: dict[str, Any]) -> str:
    """``better`` or ``worse`` than random sampling, or ``unclear``."""
    level = no_effect(record["measure"])
    # The margin keeps rounding error in equal scores from counting as a difference.
    is_higher = record["low"] > level + 1e-12
    is_lower = record["high"] < level - 1e-12
    if not (is_higher or is_lower):
        return "unclear"
    return "better" if is_higher == is_gain(record["measure"]) else "worse"


def _title(measure: str) -> str:
    if measure in RATIOS:
        return f"{RATIOS[measure]} (multiple)"
    return measure_heading(measure).replace("Coverage", "Coverage per label")


def _multiple(value: float) -> str:
    """Two sets can give an interval of many powers of ten, whose digits mean nothing."""
    if value < 0.001:
        return "under 0.001"
    if value > 1000:
        return "over 1000"
    decimals = max(0, 1 - math.floor(math.log10(value)))
    return f"{value:.{decimals}f}"


def _cell(record: dict[str, Any]) -> Cell:
    show = _multiple if record["measure"] in RATIOS else "{:+z.4f}".format
    effect, low, high = (show(record[name]) for name in ("effect", "low", "high"))
    return Cell(f"{effect} ({low} to {high})", verdict(record) != "unclear")


def grids(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    rows = [
        [Cell(_title(measure)), *map(_cell, each(own)), Cell(str(own["datasets"].max()))]
        for measure, own in by_measure(table)
    ]
    yield Grid("", ["Measure", *table["method"].unique(), "Data sets"], [Block(rows)])
