"""A whole data set in Weka's terms, as plain arrays that can be pickled and handed to Java."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Literal["numeric", "nominal", "string", "date"]
    values: tuple[str, ...] = ()
    """A nominal attribute's declared values, or the texts of a string attribute."""
    date_format: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """Every cell, in compressed sparse rows.

    A cell holds what Weka would hold: a number, the position of a nominal value or a text in
    ``Attribute.values``, or NaN where it is missing. A date is also the position of its text, for
    Weka to parse. A cell that is not stored is 0. Binary labels are nominal ``{0,1}``, whatever
    the file declared.
    """

    relation: str
    attributes: tuple[Attribute, ...]
    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    values: NDArray[np.float64]
    weights: NDArray[np.float64]
    sparse_rows: NDArray[np.bool_]
    """Which rows Weka would hold as a ``SparseInstance``."""
    label_columns: tuple[int, ...]
    """The positions of the label attributes, in ascending order."""
    label_parents: dict[str, str]
    """Each nested label's parent. Empty where the labels have no hierarchy."""
