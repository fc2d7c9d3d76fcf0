"""An evaluation as the text that ``print`` and ``mlstrat evaluate`` show."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from mlstrat_weka._text import table
from mlstrat_weka.bridge.measures import MEASURES
from mlstrat_weka.evaluation.running.task import Outcome
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.split import Split

UNDEFINED = "undefined_labels"

_ON_UNDEFINED = f"""\
{UNDEFINED}: labels with no positive test row. They distort a fold's averages over labels:
MAP skips them, macro precision, recall and F1 score them 1 unless they were predicted, and macro
AUC is undefined. Pooled scores are computed once over all test rows, and leave out only the labels
that have no positive there."""
_ON_UNMEASURED = """\
Unmeasured labels were neither trained nor scored. The measures that average over rows, such as
subset accuracy and ranking loss, use the {:,} of {:,} rows in which every label was measured."""


@dataclass(frozen=True)
class LearnerResult:
    """How one learner did."""

    name: str
    base: str | None
    outcomes: Mapping[tuple[int, int], Outcome]
    """By repeat and fold."""
    summary: pd.DataFrame
    pooled: Mapping[str, float] | None


def report(
    setting: str,
    records: Sequence[LearnerResult],
    measures: Sequence[str],
    truth: Labels,
    splits: Sequence[Split],
) -> str:
    """``setting`` names the data and the protocol."""
    sections = [_of_learner(record, setting, len(splits) > 1) for record in records]
    sections.append(_side_by_side(records, measures))
    if any(outcome.undefined_labels for outcome in records[0].outcomes.values()):
        sections.append(_ON_UNDEFINED)
    if truth.unknown is not None:
        complete = int((~truth.unknown.toarray().any(axis=1)).sum())
        sections.append(_ON_UNMEASURED.format(complete, truth.n_rows))
    if splits:
        sections.append(f"{'First split' if len(splits) > 1 else 'Split'}: {splits[0]}")
    return "\n\n".join(sections)


def chosen_values(folds: Iterable[Mapping[str, str]]) -> str:
    """Such as ``k=10 (7 folds), k=5 (3 folds)``."""
    counts = Counter(" ".join(f"{k}={v}" for k, v in tuned.items()) for tuned in folds)
    return ", ".join(
        text + f" ({count} fold{'s' * (count > 1)})" * (counts.total() > 1)
        for text, count in counts.most_common()
    )


def doubt_of_order(outcomes: Collection[Outcome]) -> str | None:
    """Says which scores rest on confidences that are all 0 or 1."""
    crisp = [outcome for outcome in outcomes if outcome.crisp]
    scored = crisp[0].scores if crisp else ()
    affected = [m for m in scored if m in MEASURES and MEASURES[m].needs != "bipartition"]
    if not affected:
        return None
    where = f" in {len(crisp)} of {len(outcomes)} folds" * (len(crisp) < len(outcomes))
    return (
        f"every confidence is 0 or 1{where}, so these scores rest on ties, and can change with the "
        f"order of the labels or rows: {', '.join(affected)}"
    )


def _of_learner(record: LearnerResult, setting: str, repeated: bool) -> str:
    first, *others = record.outcomes.values()
    lines = [f"{record.name} on {setting}"]
    lines += [f"Base: {record.base}"] * bool(record.base)
    if first.tuned:
        lines.append(f"Chosen: {chosen_values(one.tuned for one in record.outcomes.values())}")
    if doubt := doubt_of_order(record.outcomes.values()):
        lines.append(f"Doubt: {doubt}")
    sections = ["\n".join(lines)]
    if others:
        rows = [
            [
                f"{repeat}/{fold}" if repeated else fold,
                *map(_number, outcome.scores.values()),
                outcome.undefined_labels,
            ]
            for (repeat, fold), outcome in record.outcomes.items()
        ]
        header = ["repeat/fold" if repeated else "fold", *first.scores, UNDEFINED]
        sections.append(table(header, rows))
    measures_by_reason: dict[str, list[str]] = {}
    for measure, reason in first.left_out.items():
        measures_by_reason.setdefault(reason, []).append(measure)
    for reason, measures in measures_by_reason.items():
        sections.append(f"Left out, as {reason}: {', '.join(measures)}.")
    return "\n\n".join(sections)


def _side_by_side(records: Sequence[LearnerResult], measures: Sequence[str]) -> str:
    several_folds = len(records[0].outcomes) > 1
    header, columns = ["mean ± deviation" if several_folds else "measure"], []
    for record in records:
        header.append(record.name)
        columns.append(
            {
                measure: _number(mean) + f" ± {_number(std)}" * (several_folds and mean == mean)
                for measure, mean, std in record.summary.itertuples()
            }
        )
        if record.pooled:
            header.append("pooled")
            columns.append({measure: _number(value) for measure, value in record.pooled.items()})
    rows = [[m, *(column.get(m, "left out") for column in columns)] for m in measures]
    return table(header, rows)


def _number(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.4f}"
