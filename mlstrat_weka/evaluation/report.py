"""An evaluation as the text that ``print`` shows, and as a notebook's tables."""

import html
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from mlstrat_weka._text import table
from mlstrat_weka.bridge.measures import Convention, convention_text
from mlstrat_weka.evaluation.running.task import Outcome
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.split import Split

UNDEFINED = "undefined_labels"

_ON_UNDEFINED = {
    "neutral": f"""\
{UNDEFINED}: labels with no positive test row, so each fold averages over other labels.
Pooled scores are computed once over all test rows, and leave out only the labels that have no
positive there.""",
    "mulan": f"""\
{UNDEFINED}: labels with no positive test row. They distort a fold's averages over labels:
MAP skips them, macro precision, recall and F1 score them 1 unless they were predicted, and macro
AUC is undefined. Pooled scores are computed once over all test rows, and leave out only the labels
that have no positive there.""",
}
_ON_UNMEASURED = """\
Unmeasured labels were neither trained nor scored. The measures that average over rows, such as
subset accuracy and ranking loss, use the {:,} of {:,} rows in which every label was measured."""
_ON_DUPLICATES = """\
Duplicates: {:,} of {:,} test rows have the same features as one of their training rows. If they
are copies of one thing, the scores are too good. --group-duplicates keeps them together
(groups=duplicates(data) in Python)."""


@dataclass(frozen=True)
class LearnerResult:
    """How one learner did."""

    name: str
    base: str | None
    outcomes: Mapping[tuple[int, int], Outcome]
    """By repeat and fold."""
    summary: pd.DataFrame
    pooled: Mapping[str, float] | None


class _Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Report:
    setting: str
    """Names the data and the protocol."""
    records: Sequence[LearnerResult]
    measures: Sequence[str]
    truth: Labels
    splits: Sequence[Split]
    convention: Convention
    duplicates: tuple[int, int]
    """The test rows that have a duplicate in training, and all test rows."""

    def text(self) -> str:
        parts: list[str | _Table] = []
        for record in self.records:
            parts += self._of_learner(record)
        parts += [self._side_by_side(), *self._notes()]
        if self.splits:
            parts.append(f"{self._split_title()}: {self.splits[0]}")
        return "\n\n".join(part if isinstance(part, str) else table(*part) for part in parts)

    def html(self) -> str:
        """The summary comes first, and the rest is folded away."""
        parts = [_as_html(self.setting), _as_html(self._side_by_side())]
        parts += map(_as_html, self._notes())
        for record in self.records:
            parts.append(_folded(record.name, "".join(map(_as_html, self._of_learner(record)))))
        if self.splits:
            parts.append(_folded(self._split_title(), self.splits[0]._repr_html_()))
        return "\n".join(parts)

    def _split_title(self) -> str:
        return "First split" if len(self.splits) > 1 else "Split"

    def _notes(self) -> Iterator[str]:
        yield f"Convention: {convention_text(self.convention)}"
        if any(outcome.undefined_labels for outcome in self.records[0].outcomes.values()):
            yield _ON_UNDEFINED[self.convention]
        if self.truth.unknown is not None:
            complete = int((~self.truth.unknown.toarray().any(axis=1)).sum())
            yield _ON_UNMEASURED.format(complete, self.truth.n_rows)
        if self.duplicates[0]:
            yield _ON_DUPLICATES.format(*self.duplicates)

    def _of_learner(self, record: LearnerResult) -> Iterator[str | _Table]:
        first, *others = record.outcomes.values()
        lines = [f"{record.name} on {self.setting}"]
        if record.base:
            lines.append(f"Base: {record.base}")
        if first.tuned:
            lines.append(f"Chosen: {chosen_values(one.tuned for one in record.outcomes.values())}")
        yield "\n".join(lines)
        if others:
            yield self._folds(record, list(first.scores))
        measures_by_reason = defaultdict(list)
        for measure, reason in first.left_out.items():
            measures_by_reason[reason].append(measure)
        for reason, measures in measures_by_reason.items():
            yield f"Left out, as {reason}: {', '.join(measures)}."

    def _folds(self, record: LearnerResult, measures: Sequence[str]) -> _Table:
        is_repeated = len(self.splits) > 1
        rows = []
        for (repeat, fold), outcome in record.outcomes.items():
            place = f"{repeat}/{fold}" if is_repeated else str(fold)
            scores = map(_number, outcome.scores.values())
            rows.append([place, *scores, str(outcome.undefined_labels)])
        return _Table(["repeat/fold" if is_repeated else "fold", *measures, UNDEFINED], rows)

    def _side_by_side(self) -> _Table:
        several_folds = len(self.records[0].outcomes) > 1
        header = ["mean ± deviation" if several_folds else "measure"]
        columns = []
        for record in self.records:
            cells = {}
            for measure, mean, std in record.summary.itertuples():
                cells[measure] = _number(mean)
                if several_folds and not math.isnan(mean):
                    cells[measure] += f" ± {_number(std)}"
            header.append(record.name)
            columns.append(cells)
            if record.pooled:
                header.append("pooled")
                columns.append({name: _number(value) for name, value in record.pooled.items()})
        rows = [[m, *(column.get(m, "left out") for column in columns)] for m in self.measures]
        return _Table(header, rows)


def chosen_values(folds: Iterable[Mapping[str, str]]) -> str:
    """Such as ``k=10 (7 folds), k=5 (3 folds)``."""
    counts = Counter(" ".join(f"{k}={v}" for k, v in tuned.items()) for tuned in folds)
    if counts.total() == 1:
        return next(iter(counts))
    choices = []
    for text, count in counts.most_common():
        unit = "fold" if count == 1 else "folds"
        choices.append(f"{text} ({count} {unit})")
    return ", ".join(choices)


def _as_html(part: str | _Table) -> str:
    if isinstance(part, str):
        return f'<p style="white-space: pre-line">{html.escape(part)}</p>'
    return pd.DataFrame(part.rows, columns=part.header).to_html(index=False, border=0)


def _folded(title: str, content: str) -> str:
    return f"<details><summary>{html.escape(title)}</summary>{content}</details>"


def _number(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.4f}"
