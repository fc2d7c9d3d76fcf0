"""``sample``: one stratified part of an exact size."""

from typing import Any

import numpy as np

from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.methods import METHODS, method_for
from mlstrat_weka.splitting.options import as_options, read_labels
from mlstrat_weka.splitting.parts import as_parts, row_count
from mlstrat_weka.splitting.split import Rows, constraints_of
from mlstrat_weka.splitting.stratify import Splitter, as_seed


def sample(Y: Any, size: float, *, method: str = "optimized", **options: Any) -> Rows:
    """Draw one stratified sample.

    Parameters
    ----------
    Y : array-like of shape (rows, labels), or Dataset
        The labels, in any form that ``stratify`` takes.
    size : int or float
        A number of rows, or a fraction of them, rounded up. The sample has exactly that size,
        unless ``groups`` or ``fixed`` forbid it.
    method : {"optimized", "labelset", "random"}, default "optimized"
        The other methods let sizes drift.
    **options
        ``seed`` and the other options of ``stratify``, with the same defaults. For ``fixed``, the
        sample is part 0 and the other rows are part 1.

    Returns
    -------
    ndarray of shape (size,)
        The positions of the sample's rows, in ascending order.

    Examples
    --------
    >>> len(sample([[1, 0], [1, 1], [0, 1], [1, 1], [0, 0], [0, 0]], 3))
    3
    """
    seed = as_seed(options.pop("seed", 0))
    options["method"] = method
    require_exact_sizes(method)
    labels = read_labels(Y, as_options(options))
    method_for(options)
    count = row_count("size", size, labels.n_rows, round_up=True)
    if count == labels.n_rows:
        fixed = constraints_of(options, labels, as_parts(2, 2), 1).fixed
        if fixed is not None and (fixed == 1).any():
            raise InputError(f"the sample is all rows, but row {fixed.argmax()} is fixed outside")
        return np.arange(count)
    return Splitter(labels, (count, labels.n_rows - count), **options).split(seed).parts()[0]


def require_exact_sizes(method: str) -> None:
    if not method_for({"method": method}).keeps_sizes:
        others = ", ".join(name for name, other in METHODS.items() if other.keeps_sizes)
        raise InputError(f"{method} lets sizes drift. For an exact size, use one of {others}")
