"""``describe``: the statistics of labels, and of a data set's duplicates."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.duplicates import duplicates_if_any
from mlstrat_weka.labels import LabelFormat, Missing, as_labels, statistics
from mlstrat_weka.labels.statistics import Statistics


def describe(
    Y: Any,
    *,
    missing: Missing = "error",
    counts: bool = False,
    tag_separator: str | None = None,
    label_format: LabelFormat | None = None,
) -> Statistics:
    """The statistics of Y, such as its cardinality and its number of labelsets.

    Parameters
    ----------
    Y : array-like of shape (n_rows, n_labels)
        The labels, in any form that ``stratify`` takes. Of a ``Dataset``, the duplicates are
        counted too, which reads its features.
    missing : {"error", "negative", "unknown"}, default "error"
        Whether a missing label is refused, is negative, or was not measured. The statistics count
        known positives.
    counts : bool, default False
        Read Y as whole counts. A row has a label if its count is above 0.
    tag_separator : str, default None
        Read one column of texts as tags with this between them.
    label_format : str, default None
        What Y holds, as for ``stratify``. By default, the values decide.

    Returns
    -------
    Statistics
        They print as a table, and ``to_dict()`` gives them by name.
    """
    labels = as_labels(
        Y, missing, counts=counts, tag_separator=tag_separator, label_format=label_format
    )
    found = statistics.describe(labels)
    if not isinstance(Y, Dataset):
        return found
    numbers = duplicates_if_any(Y)
    if numbers is None:
        return found
    sizes = np.bincount(numbers)
    sizes = sizes[sizes > 1]
    return replace(found, duplicate_rows=int(sizes.sum()), duplicate_sets=len(sizes))
