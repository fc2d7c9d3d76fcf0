"""The labels to split: whatever a folder holds, and generated ones."""

import re
from collections import defaultdict

import numpy as np
from scipy import sparse

import mlstrat_weka as ms


def folder_sets(folder):
    """Each ARFF file of the folder by name. A train file and its test file are one set."""
    files = defaultdict(list)
    for path in sorted(folder.glob("*.arff"), key=lambda path: (path.stem.endswith("test"), path)):
        files[re.split(r"[-.]", path.name)[0].lower()].append(path)
    return {name: ms.load(paths).labels.toarray().astype(int) for name, paths in files.items()}


def dense_labels():
    return (np.random.default_rng(0).random((10_000, 200)) < 0.5).astype(int)


def zipf_labels(n_rows, n_labels):
    """Five labels drawn for each row, label i with weight 1/i."""
    weights = 1 / np.arange(1, n_labels + 1)
    drawn = np.random.default_rng(0).choice(n_labels, 5 * n_rows, p=weights / weights.sum())
    starts = np.arange(0, len(drawn) + 1, 5)
    matrix = sparse.csr_array((np.ones(len(drawn), bool), drawn, starts), (n_rows, n_labels))
    matrix.sum_duplicates()
    return matrix
