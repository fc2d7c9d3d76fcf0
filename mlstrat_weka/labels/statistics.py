"""Statistics of a data set's labels, as in Tables 2.2 and 3.1 of the thesis."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import table
from mlstrat_weka.labels import Missing, as_labels
from mlstrat_weka.pickling import Stored, stably_named


@stably_named
class Spread(NamedTuple):
    min: int
    mean: float
    max: int

    def __str__(self) -> str:
        return f"{self.min}, {self.mean:.1f}, {self.max}"


@dataclass(frozen=True, repr=False)
class Statistics(Stored):
    """``cardinality`` is the mean number of labels on a row, and ``density`` that over labels."""

    rows: int
    labels: int
    labelsets: int
    labelsets_per_row: float
    rows_per_labelset: Spread
    rows_per_label: Spread
    cardinality: float
    density: float

    def to_dict(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {k: v._asdict() if isinstance(v, Spread) else v for k, v in values.items()}

    def __repr__(self) -> str:
        return table(
            ["rows", str(self.rows)],
            [
                ["labels", self.labels],
                ["labelsets", self.labelsets],
                ["labelsets/rows", f"{self.labelsets_per_row:.3f}"],
                ["cardinality", f"{self.cardinality:.3f}"],
                ["density", self.density],
                ["rows per labelset (min, mean, max)", self.rows_per_labelset],
                ["rows per label (min, mean, max)", self.rows_per_label],
            ],
        )


def describe(
    Y: Any, *, missing: Missing = "error", counts: bool = False, tag_separator: str | None = None
) -> Statistics:
    """The statistics of Y, such as its cardinality and its number of labelsets.

    Args:
        Y: labels of shape (n_rows, n_labels), in any form that ``stratify`` takes.
        missing: "error", "negative" or "unknown", default "error". Whether a missing label is
            refused, is negative, or was not measured. The statistics count known positives.
        counts: bool, default False. Reads Y as whole counts. A row has a label if its count is
            above 0.
        tag_separator: str, default None. Reads one column of texts as tags with this between them.

    Returns:
        The statistics as attributes. They print as a table, and ``to_dict()`` gives them by name.
    """
    labels = as_labels(Y, missing, counts=counts, tag_separator=tag_separator)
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
    )


def _spread(counts: NDArray[np.integer]) -> Spread:
    if len(counts) == 0:
        return Spread(0, 0.0, 0)
    return Spread(int(counts.min()), float(counts.mean()), int(counts.max()))
