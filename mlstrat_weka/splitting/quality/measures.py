"""How well a split balances labels and sizes."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, table
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.pairs import label_pairs
from mlstrat_weka.pickling import State, Stored
from mlstrat_weka.splitting.groups import divided
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.quality.causes import forced_labels, forced_sizes
from mlstrat_weka.splitting.resolving import Resolved
from mlstrat_weka.splitting.shares import amounts_of, outside, per_part, shared_out

MEANINGS = {
    "LD": "label distribution: mean gap between a label's odds in a part and in all rows",
    "rLD": "relative LD: the same for a label's rate, as a fraction of that rate",
    "ED": "example distribution: mean gap between a part's size and its share, in rows",
    "FZ": "parts in which some label has no positive",
    "FLZ": "pairs of a part and a label with no positive",
    "misplaced": "positives that parts have too many or too few, beyond rounding",
}
_WITH_COUNTS = {
    "misplaced": "counts, such as boxes, that parts have too many or too few",
    "misplaced rows": "the same for each label's rows, such as images",
}
LEAKS = {"groups": "Groups", "ids": "Ids", "duplicates": "Sets of duplicates"}


class Quality(Stored):
    """The measures of one split, from ``Split.quality``. ``print`` gives a report.

    Labels with no positive row are left out of every measure. With counts, ``misplaced`` and
    ``rld`` are on their totals, and LD and LPD, being odds, are NaN. With unknown labels,
    ``misplaced`` includes the known negatives, and the others look at measured rows alone.

    Attributes
    ----------
    ld : float
        Label distribution: the mean distance of a part's odds for a label from the whole set's.
    ed : float
        Example distribution: the mean distance of a part's size from its share of the rows.
    fz : int
        Folds with zero: the parts in which some label has no positive.
    flz : int
        Fold-label pairs with zero: the pairs of a label and a part with no positive.
    flz_floor : int
        The lowest FLZ that any split can have.
    rld : float
        The mean distance of a part's rate for a label from the whole set's, relative to that.
    misplaced : int
        The summed distance of the counts from the nearest count within rounding.
    misplaced_floor : int
        No split under the same constraints misplaces fewer. 0 if no bound is known.
    causes : list of str
        Sentences that name the groups or rows which keep the split from being exact.
    exact : bool
        Whether ``misplaced`` is 0 and sizes are within rounding.
    off_labels : dict of str to int
        Each label that is not within rounding, with its part of ``misplaced``.
    empty_labels : list of str
        The labels with no positive row.
    misplaced_rows : int or None
        With counts, ``misplaced`` for the rows that have each label, such as images and not boxes.
    off_rows : dict of str to int, or None
        With counts, each label's part of ``misplaced_rows``.
    leaks : dict of str to int
        How many ``groups``, ``ids`` and sets of ``duplicates`` are in more than one part. What was
        not given counts 0.
    balance_misplaced : int or None
        ``misplaced`` for the columns of ``balance``, or None without them.
    divided_groups : int or None
        The groups that are in more than one part, or None without groups.
    moved_rows : int or None
        The fixed rows that are in another part, or None without fixed rows.
    """

    # Earlier pickles lack these.
    misplaced_floor = 0
    causes: Sequence[str] = ()
    balance_misplaced: int | None = None
    divided_groups: int | None = None
    moved_rows: int | None = None
    misplaced_rows: int | None = None
    off_rows: dict[str, int] | None = None

    _version = 2

    def __init__(self, resolved: Resolved, assignment: NDArray[np.integer], parts: Parts) -> None:
        labels = resolved.labels
        self._labels, self._assignment = labels, assignment
        self._sizes = sizes = np.bincount(assignment, minlength=len(parts))
        cells = FilledCells(labels, assignment, len(parts))
        totals = labels.counts
        n_used = int(np.count_nonzero(totals))

        self.ld, self.rld = cells.ld(), cells.rld()
        self.ed = float(np.abs(sizes * parts.total - parts.weights * labels.n_rows).mean())
        self.ed /= parts.total
        self.fz = int((np.bincount(cells.part, minlength=len(parts)) < n_used).sum())
        self.flz = n_used * len(parts) - len(cells.count)
        self.flz_floor = int(np.maximum(0, len(parts) - totals[totals > 0]).sum())
        self.empty_labels = [labels.names[int(label)] for label in np.flatnonzero(totals == 0)]

        shared = shared_out(labels)
        off = cells.misplaced(parts) if shared is labels else off_by(shared, assignment, parts)
        self.misplaced, self.off_labels = int(off.sum()), _by_name(shared, off)
        if labels.amounts is not None:
            rows = cells.misplaced(parts, in_rows=True)
            self.misplaced_rows, self.off_rows = int(rows.sum()), _by_name(labels, rows)
        least, most = parts.rounding(labels.n_rows)
        self._sizes_hold = not outside(sizes, least.clip(min=1), most).any()
        self.exact = self._sizes_hold and self.misplaced == 0

        kept = self._check(resolved, parts)
        self.causes = [] if self._sizes_hold else forced_sizes(labels.n_rows, kept, parts)
        if self.misplaced:
            self.misplaced_floor, sentences = forced_labels(shared.only(off > 0), kept, parts)
            self.causes = [*self.causes, *sentences]

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        leaks = dict.fromkeys(LEAKS, 0) | {"groups": state.get("divided_groups") or 0}
        return {"causes": [], "leaks": leaks} | state

    def _check(self, resolved: Resolved, parts: Parts) -> Resolved:
        """Score the constraints, and return those that this split keeps: only they bind it."""
        groups, fixed, balance = resolved.groups, resolved.fixed, resolved.balance
        if balance is not None:
            self.balance_misplaced = int(off_by(balance, self._assignment, parts).sum())
        self.leaks = dict.fromkeys(LEAKS, 0)
        for kind, codes in _sharers(resolved).items():
            self.leaks[kind] = len(divided(codes, self._assignment))
        if groups is not None:
            self.divided_groups = self.leaks["groups"]
        if fixed is not None:
            self.moved_rows = int(np.count_nonzero((fixed >= 0) & (fixed != self._assignment)))
        if self.divided_groups:
            groups = None
        if self.moved_rows:
            fixed = None
        return Resolved(resolved.labels, groups=groups, fixed=fixed)

    @cached_property
    def lpd(self) -> float:
        """LD over the pairs of distinct labels that occur together. Computed when asked for."""
        if self._labels.amounts is not None:
            return math.nan
        return FilledCells(label_pairs(self._labels), self._assignment, len(self._sizes)).ld()

    def to_dict(self) -> dict[str, Any]:
        """Every attribute that has a value, but for ``leaks`` and the costly ``lpd``."""
        names = (
            *("ld", "ed", "fz", "flz", "flz_floor", "rld", "misplaced", "exact", "off_labels"),
            *("empty_labels", "misplaced_floor", "causes", "misplaced_rows", "off_rows"),
            *("balance_misplaced", "divided_groups", "moved_rows"),
        )
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def __repr__(self) -> str:
        leaks = [
            f"{LEAKS[kind]} that are in more than one part: {count:,}."
            for kind, count in self.leaks.items()
            if count
        ]
        if self.moved_rows:
            leaks.append(f"Fixed rows that are in another part: {self.moved_rows:,}.")
        return "\n".join([*leaks, self.balance_text()])

    def balance_text(self) -> str:
        values = [self.ld, self.rld, self.ed, self.fz, self.flz, self.misplaced]
        figures = dict(zip(MEANINGS, values, strict=True))
        meanings = MEANINGS
        if self.misplaced_rows is not None:
            figures["misplaced rows"], meanings = self.misplaced_rows, MEANINGS | _WITH_COUNTS
        floors = {"FLZ": self.flz_floor, "misplaced": self.misplaced_floor}
        lines = table(["", ""], figures.items()).splitlines()[1:]
        for line, name in enumerate(figures):
            lines[line] += f"  {meanings[name]}"
            lines[line] += f" (floor {floors[name]})" if floors.get(name) else ""
        if self.exact and not any(self.leaks.values()) and not self.moved_rows:
            lines.append("Exact: every size and every label's count is within rounding.")
        if not self._sizes_hold:
            lines.append("Not exact: the sizes are not within rounding.")
        if self.off_labels:
            lines.append(f"Not exact: labels are off, {_listed(self.off_labels)}.")
        if self.off_rows:
            lines.append(f"Labels that are off in rows: {_listed(self.off_rows)}.")
        lines += self.causes
        if self.balance_misplaced is not None:
            lines.append(f"Misplaced in the further columns to balance: {self.balance_misplaced}.")
        if self.empty_labels:
            lines.append(f"Left out, with no positive row: {first_few(self.empty_labels)}.")
        return "\n".join(lines)


def _sharers(resolved: Resolved) -> dict[str, NDArray[np.int64]]:
    """For each kind of leak that can be checked, a number that the rows of one thing share."""
    things = {"groups": resolved.groups, "ids": resolved.ids, "duplicates": resolved.duplicates}
    return {kind: thing.codes for kind, thing in things.items() if thing is not None}


def off_by(labels: Labels, assignment: NDArray[np.integer], parts: Parts) -> NDArray[np.int64]:
    """Each label's ``misplaced``. The whole table is cheapest unless it outgrows the positives."""
    if labels.n_labels * len(parts) > len(labels.indices):
        return FilledCells(labels, assignment, len(parts)).misplaced(parts)
    held = per_part(labels, assignment, len(parts))
    off: NDArray[np.int64] = outside(held, *parts.rounding(labels.totals)).sum(axis=0)
    return off


def _by_name(labels: Labels, off: NDArray[np.int64]) -> dict[str, int]:
    """The labels that are off, the worst first."""
    named: dict[str, int] = {}
    for label in map(int, np.argsort(-off, kind="stable")[: np.count_nonzero(off)]):
        named[labels.names[label]] = named.get(labels.names[label], 0) + int(off[label])
    return named


def _listed(off: dict[str, int]) -> str:
    return first_few([f"{name} by {distance}" for name, distance in off.items()])


class FilledCells:
    """The (label, part) cells that hold a positive.

    Empty cells are summed by formula, because with many parts they are rows × labels in number.
    """

    def __init__(self, labels: Labels, assignment: NDArray[np.integer], n_parts: int) -> None:
        sizes = np.bincount(assignment, minlength=n_parts)
        self.labels, self.n_parts = labels, n_parts

        def keys_of(matrix: Labels) -> NDArray[np.int64]:
            entry_parts = assignment.repeat(np.diff(matrix.indptr))
            keys: NDArray[np.int64] = matrix.indices.astype(np.int64) * len(sizes) + entry_parts
            return keys

        keys, self.count = np.unique(keys_of(labels), return_counts=True)
        self.label, self.part = np.divmod(keys, len(sizes))
        self.amount = self.count
        if labels.amounts is not None:
            self.amount = np.zeros(len(keys), np.int64)
            np.add.at(self.amount, keys.searchsorted(keys_of(labels)), amounts_of(labels))
        self.size, self.measured = sizes[self.part], np.full(labels.n_labels, labels.n_rows)
        if labels.unknown is not None:
            self.size -= per_part(labels.unknown, assignment, n_parts)[self.part, self.label]
            self.measured -= labels.unknown.counts

    def ld(self) -> float:
        totals = self.labels.counts
        scored = (totals > 0) & (totals < self.measured)
        if not scored.any() or self.labels.amounts is not None:
            return math.nan
        odds = np.where(scored, totals / np.maximum(self.measured - totals, 1), 0)
        kept = scored[self.label]
        count, size = self.count[kept], self.size[kept]
        if (count == size).any():
            return math.inf
        filled = np.abs(count / (size - count) - odds[self.label[kept]]).sum()
        empty = odds * (self.n_parts - np.bincount(self.label, minlength=len(totals)))
        return float((filled + empty.sum()) / (scored.sum() * self.n_parts))

    def rld(self) -> float:
        n_cells = int(np.count_nonzero(self.labels.counts)) * self.n_parts
        rates = self.labels.totals[self.label] / self.measured[self.label]
        filled = np.abs(self.amount / self.size / rates - 1).sum()
        return float(filled + (n_cells - len(self.count))) / n_cells if n_cells else math.nan

    def misplaced(self, parts: Parts, *, in_rows: bool = False) -> NDArray[np.int64]:
        """For each label. Every cell counts as empty first, and the filled ones are corrected."""
        totals = self.labels.counts if in_rows else self.labels.totals
        held = self.count if in_rows else self.amount
        off = np.zeros(len(totals), np.int64)
        for weight, repeats in zip(*np.unique(parts.weights, return_counts=True), strict=True):
            off += repeats * parts.share(weight, totals)[0]
        floor, remainder = parts.share(parts.weights[self.part], totals[self.label])
        np.add.at(off, self.label, outside(held, floor, floor + (remainder > 0)) - floor)
        return off
