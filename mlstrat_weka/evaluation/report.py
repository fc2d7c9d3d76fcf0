"""An evaluation as the text that ``print`` and ``mlstrat evaluate`` show."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from mlstrat_weka._text import table

if TYPE_CHECKING:
    from mlstrat_weka.evaluation.result import Evaluation

UNDEFINED = "undefined_labels"

_ON_UNDEFINED = f"""\
{UNDEFINED}: labels with no positive test row. They distort a fold's averages over labels:
MAP skips them, macro precision, recall and F1 score them 1 unless they were predicted, and macro
AUC is undefined. Pooled scores are computed once over all test rows, and leave out only the labels
that have no positive there."""
_ON_UNMEASURED = """\
Unmeasured labels were neither trained nor scored. The measures that average over rows, such as
subset accuracy and ranking loss, use the {:,} of {:,} rows in which every label was measured."""


def report(result: Evaluation) -> str:
    sections = [_of_learner(result, name) for name in result.learners]
    sections.append(_side_by_side(result))
    if result.scores[UNDEFINED].any():
        sections.append(_ON_UNDEFINED)
    if (unknown := result._truth.unknown) is not None:
        complete = int((~unknown.toarray().any(axis=1)).sum())
        sections.append(_ON_UNMEASURED.format(complete, unknown.n_rows))
    if result.split:
        sections.append(f"{'First split' if len(result.splits) > 1 else 'Split'}: {result.split}")
    return "\n\n".join(sections)


def _of_learner(result: Evaluation, name: str) -> str:
    outcomes, repeated = result._of(name), len(result.splits) > 1
    sections = [f"{name} on {result._name}: {result._protocol}"]
    if len(outcomes) > 1:
        rows = [
            [
                f"{key.repeat}/{key.fold}" if repeated else key.fold,
                *map(_number, outcome.scores.values()),
                outcome.undefined_labels,
            ]
            for key, outcome in outcomes.items()
        ]
        header = ["repeat/fold" if repeated else "fold", *result._first(name).scores, UNDEFINED]
        sections.append(table(header, rows))
    measures_by_reason: dict[str, list[str]] = {}
    for measure, reason in result._first(name).left_out.items():
        measures_by_reason.setdefault(reason, []).append(measure)
    for reason, measures in measures_by_reason.items():
        sections.append(f"Left out, as {reason}: {', '.join(measures)}.")
    return "\n\n".join(sections)


def _side_by_side(result: Evaluation) -> str:
    several_folds = len(result._tested) > 1
    pooled = result._pooled_if_possible if result.scores[UNDEFINED].any() else None
    header, columns = ["mean ± deviation" if several_folds else "measure"], []
    for name in result.learners:
        header.append(name)
        columns.append(
            {
                measure: _number(mean) + f" ± {_number(std)}" * (several_folds and mean == mean)
                for measure, mean, std in result._summary_of(name).itertuples()
            }
        )
        if pooled:
            header.append("pooled")
            columns.append({measure: _number(value) for measure, value in pooled[name].items()})
    rows = [[m, *(column.get(m, "left out") for column in columns)] for m in result.scores.columns]
    return table(header, rows)


def _number(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.4f}"
