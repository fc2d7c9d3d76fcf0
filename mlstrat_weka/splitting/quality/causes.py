"""Names the groups or rows that keep every split from being exact, and says what to try."""

import numpy as np

from mlstrat_weka._text import first_few
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.floor import floors
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.resolving import Resolved
from mlstrat_weka.splitting.shares import amounts_of, per_part, summed

_MOST_CAUSES = 3
_MOST_CELLS = 20_000_000


def forced_sizes(n_rows: int, resolved: Resolved, parts: Parts) -> list[str]:
    every_row = Labels(np.arange(n_rows + 1, dtype=np.int64), np.zeros(n_rows, np.int32), ("rows",))
    _, sentences = _forced(every_row, resolved, parts, "the {total:,} rows")
    return sentences


def forced_labels(labels: Labels, resolved: Resolved, parts: Parts) -> tuple[int, list[str]]:
    """The floor of ``misplaced``, and the causes of its largest terms."""
    return _forced(labels, resolved, parts, "the {total:,} in {name}")


def _forced(labels: Labels, resolved: Resolved, parts: Parts, whole: str) -> tuple[int, list[str]]:
    groups, fixed = resolved.groups, resolved.fixed
    is_free = groups is None and fixed is None and labels.amounts is None
    if is_free or labels.n_labels * len(parts) > _MOST_CELLS:
        return 0, []
    fixed = np.full(labels.n_rows, -1) if fixed is None else fixed
    owners = np.arange(labels.n_rows) if groups is None else groups.codes
    free = summed(labels, np.where(fixed < 0, owners, -1), int(owners.max()) + 1)
    held = per_part(labels, fixed, len(parts))
    misplaced, n_largest = floors(free, held, parts)
    unit, sentences = "row" if groups is None else "group", []
    for label in np.argsort(-misplaced, kind="stable")[:_MOST_CAUSES]:
        if not misplaced[label]:
            break
        of_all = whole.format(name=labels.names[label], total=labels.totals[label])
        entries = np.flatnonzero(free.indices == label)
        amounts = amounts_of(free)[entries]
        if n_largest[label] > 0:
            largest = np.argsort(-amounts, kind="stable")[: n_largest[label]]
            holders = free.entry_rows()[entries[largest]].tolist()
            names = holders if groups is None else list(map(groups.title, holders))
            if len(names) > 1:
                subject = f"{unit}s {first_few(names)} hold"
            else:
                subject = f"{unit} {names[0]} holds"
            cause = f"{subject[0].upper()}{subject[1:]} {amounts[largest].sum():,} of {of_all}"
        elif n_largest[label] == 0:
            part = int((held[:, label] / parts.weights).argmax())
            cause = f"Rows fixed to {parts.title(part)} hold {held[part, label]:,} of {of_all}"
        else:
            cause = f"Every free {unit} holds a multiple of {np.gcd.reduce(amounts)} of {of_all}"
        sentences.append(f"{cause}, so at least {misplaced[label]:,} must be misplaced.")
    return int(misplaced.sum()), sentences
