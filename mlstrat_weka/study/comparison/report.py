"""The report of a comparison of learners: its findings, and what was run."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from mlstrat_weka.bridge.measures import convention_text
from mlstrat_weka.study.comparison.run import Comparison
from mlstrat_weka.study.comparison.sections import judged, layout
from mlstrat_weka.study.comparison.tables import Analysis, make_tables
from mlstrat_weka.study.measures import POOLED, title_of
from mlstrat_weka.study.records import Tables, by_measure
from mlstrat_weka.study.report.common import failure_findings, listed, run_facts
from mlstrat_weka.study.report.folder import Report
from mlstrat_weka.study.report.grid import each
from mlstrat_weka.study.report.ranks import Rankings, rank_findings


def comparison_report(comparison: Comparison, analysis: Analysis) -> Report:
    design, tables = comparison.design, make_tables(comparison, analysis)
    learners = {
        row["learner"]: row["settings"] for row in each(tables.get("learners", pd.DataFrame()))
    }
    ready = [name for name in comparison.trials["learner"].unique() if name not in learners]
    facts = {"Data sets": ", ".join(comparison.trials["dataset"].unique())}
    if learners:
        ways = "; ".join(f"{names}: {how}" for how, names in _sharing(comparison.protocols).items())
        facts["Protocol"] = (
            f"{ways}. Folds are made by the method {design.method}, with the seed {design.seed} "
            f"and {design.repeats} repeat{'s' * (design.repeats > 1)}. All learners that were run "
            "share the same rows."
        )
        facts["Convention"] = convention_text(design.convention)
        facts |= run_facts(
            comparison.trials[comparison.trials["learner"].isin(learners)], comparison.versions
        )
    findings = list(_findings(tables, analysis))
    if ready and learners:
        findings.append(
            f"The scores of {listed(ready)} were made elsewhere. The comparison is fair only if "
            "they come from the same protocol and the same definitions of the measures."
        )
    settings = {**vars(design), "learners": learners, "ready_learners": ready, **analysis._asdict()}
    if not learners:
        settings["convention"] = None
    stored = {
        "settings": settings,
        "protocols": comparison.protocols,
        "versions": comparison.versions,
    }
    return Report(
        layout(analysis, design.measures), tables, comparison.trials, findings, facts, stored
    )


def _sharing(values: Mapping[str, str]) -> dict[str, str]:
    """Each value, with the keys that have it in words."""
    return {
        value: listed([key for key in values if values[key] == value]) for value in values.values()
    }


def _findings(tables: Tables, analysis: Analysis) -> Iterator[str]:
    ranked = judged(tables, analysis)
    yield from failure_findings(tables)
    yield from _leaders(ranked)
    yield from rank_findings(ranked.values(), "learner")
    yield from _gaps(tables["scores"], ranked)
    yield from _pooling(tables["scores"])
    if "learners" in tables:
        yield from _bases(tables["learners"])


def _leaders(ranked: Rankings) -> Iterator[str]:
    leaders = {}
    for one in ranked.values():
        best = one.friedman.average_ranks == one.friedman.average_ranks.min()
        if best.any() and not best.all():
            leaders[one.title] = listed(np.array(one.names)[best].tolist())
    if leads := [f"{names} in {titles}" for names, titles in _sharing(leaders).items()]:
        yield f"Significant or not, the best average rank goes to {'; to '.join(leads)}."


def _gaps(scores: pd.DataFrame, ranked: Rankings) -> Iterator[str]:
    """What the ranks leave out, other than for a failure: a learner, or else a data set."""
    gaps = scores[scores["mean"].isna() & (scores["failed"] == 0)]
    for reason, rows in gaps.groupby("left_out", sort=False):
        missing = {}
        for measure, own in by_measure(rows):
            kept = own["learner"].isin(ranked[measure].names if measure in ranked else [])
            names = own["dataset"].where(kept | (not reason), own["learner"])
            missing[title_of(measure)] = listed(names.unique().tolist())
        why = f"as {reason!s}" if reason else "where a fold has no value"
        for left, titles in _sharing(missing).items():
            yield f"The ranks in {titles} leave out {left}, {why}."


def _bases(learners: pd.DataFrame) -> Iterator[str]:
    based = {row["learner"]: row["base"] for row in each(learners) if row["base"]}
    if bases := [f"{base} for {names}" for base, names in _sharing(based).items()]:
        caution = " A lead may come from the base, and not from the method." * (len(bases) > 1)
        yield f"The base classifier is {'; '.join(bases)}.{caution}"


def _pooling(scores: pd.DataFrame) -> Iterator[str]:
    measures = scores["measure"].unique().tolist()
    affected = [title_of(name) for name in measures if POOLED.get(name) in measures]
    lacking = scores.loc[scores["undefined_labels"] > 0, "dataset"].unique().tolist()
    if affected and lacking:
        yield (
            f"On {listed(lacking)}, some labels have no positive row in a test fold, so the folds' "
            f"{listed(affected)} cannot judge those labels. Prefer the pooled scores, which are "
            "computed over the predictions of all folds together."
        )
