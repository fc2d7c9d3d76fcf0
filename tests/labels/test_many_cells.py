"""More cells than a 32-bit integer counts, which is NumPy's default on Windows before 2.0."""

import numpy as np
from scipy.sparse import coo_array

from mlstrat_weka.labels import as_labels

SIDE = 50_000


def test_no_positive_moves_when_rows_times_labels_passes_32_bits():
    rows = np.arange(SIDE, dtype=np.int32)
    Y = coo_array((np.ones(SIDE, np.int8), (rows, rows[::-1])), shape=(SIDE, SIDE))
    for labels in (as_labels(Y), as_labels([[f"{label:05}"] for label in rows[::-1]])):
        assert labels.shape == (SIDE, SIDE)
        assert (labels.tocsr() != Y).nnz == 0
