"""How well a split balances labels and sizes."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, table
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.pairs import label_pairs
from mlstrat_weka.parts import Parts


class Quality:
    """The measures of one split. ``print`` gives a report.

    Labels with no positive row are left out of every measure.

    Attributes:
        ld: Mean distance of a part's odds for a label from the whole set's odds.
        ed: Mean distance of a part's size from its share of the rows.
        fz: Parts in which some label has no positive.
        flz: Pairs of a label and a part with no positive.
        flz_floor: The lowest FLZ that any split can have.
        rld: Mean distance of a part's rate for a label from the whole set's, relative to it.
        misplaced: Summed distance of the counts from the nearest count within rounding.
        exact: Whether ``misplaced`` is 0 and sizes are within rounding.
        off_labels: Each label that is not within rounding, with its part of ``misplaced``.
        empty_labels: The labels with no positive row.
    """

    def __init__(self, labels: Labels, assignment: NDArray[np.integer], parts: Parts) -> None:
        self._labels, self._assignment = labels, assignment
        self._sizes = sizes = np.bincount(assignment, minlength=len(parts))
        cells = _Cells(labels, assignment, sizes)
        totals = labels.counts
        n_used = int(np.count_nonzero(totals))

        self.ld = cells.ld()
        self.ed = float(np.abs(sizes * parts.total - parts.weights * labels.n_rows).mean())
        self.ed /= parts.total
        self.fz = int((np.bincount(cells.part, minlength=len(parts)) < n_used).sum())
        self.flz = n_used * len(parts) - len(cells.count)
        self.flz_floor = int(np.maximum(0, len(parts) - totals[totals > 0]).sum())
        rates = cells.total / labels.n_rows
        filled = np.abs(cells.count / cells.size / rates - 1).sum()
        self.rld = float(filled + self.flz) / (n_used * len(parts)) if n_used else math.nan

        off = cells.misplaced_by_label(parts)
        self.misplaced = int(off.sum())
        self.off_labels: dict[str, int] = {}
        for label in map(int, np.argsort(-off, kind="stable")[: np.count_nonzero(off)]):
            name = labels.names[label]
            self.off_labels[name] = self.off_labels.get(name, 0) + int(off[label])
        self.empty_labels = [labels.names[int(label)] for label in np.flatnonzero(totals == 0)]
        floor, ceiling = parts.rounding(labels.n_rows)
        self._sizes_hold = bool(((floor <= sizes) & (sizes <= ceiling)).all())
        self.exact = self._sizes_hold and self.misplaced == 0

    @cached_property
    def lpd(self) -> float:
        """LD over the pairs of distinct labels that occur together. Computed when asked for."""
        return _Cells(label_pairs(self._labels), self._assignment, self._sizes).ld()

    def to_dict(self) -> dict[str, Any]:
        """Every attribute but ``lpd``, which can cost far more than the others."""
        names = ("ld", "ed", "fz", "flz", "flz_floor", "rld", "misplaced", "exact")
        return {name: getattr(self, name) for name in (*names, "off_labels", "empty_labels")}

    def __repr__(self) -> str:
        flz = f"{self.flz} (floor {self.flz_floor})"
        lines = [
            table(
                ["LD", "ED", "FZ", "FLZ", "rLD", "misplaced"],
                [[self.ld, self.ed, self.fz, flz, self.rld, self.misplaced]],
            )
        ]
        if self.exact:
            lines.append("Exact: every size and every label's count is within rounding.")
        if not self._sizes_hold:
            lines.append("Not exact: the sizes are not within rounding.")
        if self.off_labels:
            off = [f"{name} by {distance}" for name, distance in self.off_labels.items()]
            lines.append(f"Not exact: labels are off, {first_few(off)}.")
        if self.empty_labels:
            lines.append(f"Left out, with no positive row: {first_few(self.empty_labels)}.")
        return "\n".join(lines)


class _Cells:
    """The (label, part) cells that hold a positive.

    Empty cells are summed by formula, because with many parts they are rows × labels in number.
    """

    def __init__(
        self, labels: Labels, assignment: NDArray[np.integer], sizes: NDArray[np.intp]
    ) -> None:
        self.labels, self.n_parts = labels, len(sizes)
        keys = labels.indices * np.int64(len(sizes)) + assignment.repeat(np.diff(labels.indptr))
        keys, self.count = np.unique(keys, return_counts=True)
        self.label, self.part = np.divmod(keys, len(sizes))
        self.total, self.size = labels.counts[self.label], sizes[self.part]

    def ld(self) -> float:
        totals, n_rows = self.labels.counts, self.labels.n_rows
        scored = (totals > 0) & (totals < n_rows)
        if not scored.any():
            return math.nan
        odds = np.where(scored, totals / np.maximum(n_rows - totals, 1), 0)
        kept = scored[self.label]
        count, size = self.count[kept], self.size[kept]
        if (count == size).any():
            return math.inf
        filled = np.abs(count / (size - count) - odds[self.label[kept]]).sum()
        empty = odds * (self.n_parts - np.bincount(self.label, minlength=len(totals)))
        return float((filled + empty.sum()) / (scored.sum() * self.n_parts))

    def misplaced_by_label(self, parts: Parts) -> NDArray[np.int64]:
        # Count every cell as empty, and so short by its floor; then correct the filled ones.
        off = np.zeros(self.labels.n_labels, np.int64)
        for weight, repeats in zip(*np.unique(parts.weights, return_counts=True), strict=True):
            off += repeats * (weight * self.labels.counts // parts.total)
        floor, remainder = np.divmod(parts.weights[self.part] * self.total, parts.total)
        over = self.count - floor - (remainder > 0)
        np.add.at(off, self.label, np.maximum(0, np.maximum(floor - self.count, over)) - floor)
        return off
