"""Statistics of a data set's labels, as in Tables 2.2 and 3.1 of the thesis."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import table
from mlstrat_weka.labels import Labels
from mlstrat_weka.pickling import State, Stored, stably_named


@stably_named
class Spread(NamedTuple):
    min: int
    mean: float
    max: int

    def __str__(self) -> str:
        return f"{self.min}, {self.mean:.1f}, {self.max}"


@dataclass(frozen=True, repr=False)
class Statistics(Stored):
    """What ``describe`` returns. ``print`` gives a table.

    Attributes
    ----------
    rows, labels, labelsets : int
        The numbers of rows, of labels and of distinct sets of labels.
    labelsets_per_row : float
        The labelsets over the rows.
    rows_per_labelset, rows_per_label : named tuple
        Each has ``min``, ``mean`` and ``max``.
    cardinality, density : float
        The mean number of labels on a row, and that over the number of labels.
    duplicate_rows, duplicate_sets : int or None
        The rows whose features equal another's, and the sets of equal rows that they form. None
        unless a ``Dataset`` with features was described.
    positives : dict of str to int
        Each label's positive rows.
    totals : dict of str to int, or None
        With counts, each label's sum.
    unknown : dict of str to int, or None
        Where some cells were not measured, their number for each label.
    """

    rows: int
    labels: int
    labelsets: int
    labelsets_per_row: float
    rows_per_labelset: Spread
    rows_per_label: Spread
    cardinality: float
    density: float
    duplicate_rows: int | None = None
    duplicate_sets: int | None = None
    positives: dict[str, int] = field(default_factory=dict, compare=False)
    totals: dict[str, int] | None = field(default=None, compare=False)
    unknown: dict[str, int] | None = field(default=None, compare=False)

    _version = 2

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        return {"positives": {}} | state

    def rare_labels(self, least: int = 10) -> list[str]:
        """The labels with few positive rows, the rarest first.

        Parameters
        ----------
        least : int, default 10
            A label with fewer positive rows is rare. With so many folds, some fold lacks it.
        """
        rare = [name for name, count in self.positives.items() if count < least]
        return sorted(rare, key=self.positives.__getitem__)

    def to_dict(self) -> dict[str, Any]:
        """The attributes of the whole set, without those that go by label."""
        values = {}
        for one in fields(self):
            value = getattr(self, one.name)
            if not one.compare or value is None:
                continue
            if isinstance(value, Spread):
                value = value._asdict()
            values[one.name] = value
        return values

    def __repr__(self) -> str:
        rows: list[list[object]] = [
            ["labels", self.labels],
            ["labelsets", self.labelsets],
            ["labelsets/rows", f"{self.labelsets_per_row:.3f}"],
            ["cardinality", f"{self.cardinality:.3f}"],
            ["density", self.density],
            ["rows per labelset (min, mean, max)", self.rows_per_labelset],
            ["rows per label (min, mean, max)", self.rows_per_label],
        ]
        if self.duplicate_rows is not None:
            rows.append(["rows with a duplicate", self.duplicate_rows])
            rows.append(["sets of duplicates", self.duplicate_sets])
        return table(["rows", str(self.rows)], rows)


def describe(labels: Labels) -> Statistics:
    """The public function of this name also reads the labels, and counts duplicates."""

    def by_label(values: NDArray[np.int64]) -> dict[str, int]:
        return dict(zip(labels.names, values.tolist(), strict=True))

    class_sizes = np.bincount(labels.labelset_ids())
    cardinality = len(labels.indices) / labels.n_rows
    return Statistics(
        rows=labels.n_rows,
        labels=labels.n_labels,
        labelsets=len(class_sizes),
        labelsets_per_row=len(class_sizes) / labels.n_rows,
        rows_per_labelset=_spread(class_sizes),
        rows_per_label=_spread(labels.counts),
        cardinality=cardinality,
        density=cardinality / max(labels.n_labels, 1),
        positives=by_label(labels.counts),
        totals=None if labels.amounts is None else by_label(labels.totals),
        unknown=None if labels.unknown is None else by_label(labels.unknown.counts),
    )


def _spread(counts: NDArray[np.integer]) -> Spread:
    if len(counts) == 0:
        return Spread(0, 0.0, 0)
    return Spread(int(counts.min()), float(counts.mean()), int(counts.max()))
