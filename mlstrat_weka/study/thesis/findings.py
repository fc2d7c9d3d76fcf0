"""The study's answer to its question, in at most five plain sentences."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from mlstrat_weka.study.measures import title_of
from mlstrat_weka.study.records import Tables, by_measure
from mlstrat_weka.study.report.common import failure_findings, listed
from mlstrat_weka.study.report.grid import each
from mlstrat_weka.study.thesis.effects import RATIOS, verdict
from mlstrat_weka.study.thesis.protocol import BASELINE


def findings(tables: Tables) -> Iterator[str]:
    yield from failure_findings(tables)
    effects = dict(by_measure(tables["effects"])) if "effects" in tables else {}
    if "map" in effects:
        yield _on_map(effects["map"])
    others = {name: rows for name, rows in effects.items() if name not in ("map", *RATIOS)}
    if others:
        yield _on_other_measures(others, "other " if "map" in effects else "")
    if "table-4.4" in tables:
        yield _on_balance(tables["table-4.4"])
    if "folds" in tables:
        yield from _on_folds(tables["folds"], effects.get("map_deviation"))


def _on_map(effects: pd.DataFrame) -> str:
    sets = effects["datasets"].max()
    where = "On one data set" if sets == 1 else f"Over {sets} data sets"
    shown = _shown(effects, f"than {BASELINE} sampling in MAP, the thesis's main measure")
    return f"{where}, {shown}."


def _on_other_measures(effects: dict[str, pd.DataFrame], other: str) -> str:
    titles = defaultdict(list)
    for measure, rows in effects.items():
        for clause in _clauses(rows):
            titles[clause].append(title_of(measure))
    if not titles:
        return f"No method is shown to differ from {BASELINE} sampling in any {other}measure."
    clauses = [f"{clause} in {listed(own)}" for clause, own in titles.items()]
    return f"In the {other}measures, {'; '.join(clauses)}."


def _on_balance(quality: pd.DataFrame) -> str:
    """Says what was measured on these sets, which needs no interval."""
    ld = quality.pivot(index="dataset", columns="method", values="ld")
    methods = [name for name in quality["method"].unique() if (ld[name] < ld[BASELINE]).all()]
    whose = listed(methods) if methods else "no method"
    where = "this data set" if len(ld) == 1 else "every data set"
    return (
        f"The samples of {whose} kept the labels' proportions better than {BASELINE} samples on "
        f"{where}."
    )


def _on_folds(folds: pd.DataFrame, deviations: pd.DataFrame | None) -> Iterator[str]:
    clauses = []
    cells = folds.drop_duplicates(["dataset", "method"])
    absent = cells.pivot(index="dataset", columns="method", values="undefined_labels").dropna()
    if absent.to_numpy().any():
        means = absent.mean().round(1)
        best = means.index[means == means.min()].tolist()
        if BASELINE in best:
            clauses.append(f"no method leaves fewer labels out of a test fold than {BASELINE}")
        else:
            clauses.append(
                f"a test fold lacks {means.min():.1f} labels on average with {listed(best)}, "
                f"against {means[BASELINE]:.1f} with {BASELINE}"
            )
    elif len(absent):
        clauses.append("every method gives each test fold all the labels")
    if deviations is not None:
        clauses.append(_shown(deviations, f"than {BASELINE} at keeping MAP steady across folds"))
    if clauses:
        yield f"In cross-validation, {', and '.join(clauses)}."


def _shown(effects: pd.DataFrame, comparison: str) -> str:
    clauses = _clauses(effects) or ["no method is shown to be better or worse"]
    return f"{', and '.join(clauses)} {comparison}"


def _clauses(effects: pd.DataFrame) -> list[str]:
    """Such as ``hybrid and iterative are better``, for the methods whose interval shows it."""
    clauses = []
    for side in ("better", "worse"):
        methods = [row["method"] for row in each(effects) if verdict(row) == side]
        if methods:
            verb = "is" if len(methods) == 1 else "are"
            clauses.append(f"{listed(methods)} {verb} {side}")
    return clauses
