"""``duplicates``: equal rows as groups."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.duplicates import duplicate_keys, numbered
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.resolving import require_no_hidden_id


def duplicates(X: Any) -> NDArray[np.int64]:
    """Give each row a number, which it shares with the rows whose features are all equal.

    Pass the result as ``groups``, so that no test row has a twin in training. Numbers are compared
    by value, so 1.0 equals 1, and a missing value equals another. Texts must be the same.

    Parameters
    ----------
    X : Dataset, or array-like of shape (n_rows, n_features) or (n_rows,)
        An array, sparse matrix, data frame or list of texts. Leave out any identifier, since it
        makes every row differ. A data set is read in blocks, without its labels and ``ignore``,
        and is refused if such a column hides its duplicates.

    Returns
    -------
    ndarray of shape (n_rows,)
        Numbers from 0, in order of first appearance.

    Examples
    --------
    >>> duplicates(["to be", "or not", "to be"]).tolist()
    [0, 1, 0]
    """
    if isinstance(X, Dataset):
        numbers = numbered(duplicate_keys(X))
        if numbers[-1] == len(numbers) - 1:  # All rows differ.
            require_no_hidden_id(X, ())
        return numbers
    if isinstance(X, str | os.PathLike):
        raise InputError("duplicates takes the rows themselves. To read a file, call load() first")
    from mlstrat_weka.formats.memory import duplicates_in  # It imports pandas.

    return duplicates_in(X)
