"""What stratifying does to a score: ridge regression, tested on many 80/20 hold-outs."""

import numpy as np
from iterstrat.ml_stratifiers import MultilabelStratifiedShuffleSplit
from scipy import sparse
from sklearn.model_selection import ShuffleSplit

import mlstrat_weka as ms
from benchmarks.splitters.contenders import PEER
from mlstrat_weka._text import table

_SETS = "emotions", "yeast", "medical", "enron"
_PENALTY, _INTERCEPT = 10, 1000
_SPLITTERS = {
    "random": ShuffleSplit,
    "optimized": ms.MultilabelStratifiedShuffleSplit,
    PEER: MultilabelStratifiedShuffleSplit,
}


def _scores(inverse, weights, Y, test):
    """Micro F1 and MAP in points, and the labels that MAP must leave out.

    Ridge regression needs no training anew: its inverse on all rows gives what it would predict
    for any rows had they been left out.
    """
    truth = Y[test]
    confidences = truth - np.linalg.solve(inverse[np.ix_(test, test)], weights[test])
    predicted, is_scored = confidences > 0.5, truth.any(axis=0)
    f1 = 2 * (predicted * truth).sum() / (predicted.sum() + truth.sum())
    hits = np.take_along_axis(truth, (-confidences).argsort(axis=0), axis=0)[:, is_scored]
    precisions = hits * hits.cumsum(axis=0) / np.arange(1, len(test) + 1)[:, None]
    return 100 * f1, 100 * np.mean(precisions.sum(axis=0) / hits.sum(axis=0)), (~is_scored).sum()


def measure(folder, n_splits):
    rows = []
    for name in (name for name in _SETS if (folder / f"{name}.arff").exists()):
        data = ms.load(folder / f"{name}.arff")
        X, Y = data.features, data.labels.toarray().astype(int)
        X = (X.toarray() if sparse.issparse(X) else X).astype(float)
        inverse = np.linalg.inv(X @ X.T + _INTERCEPT + _PENALTY * np.eye(len(X)))
        weights = inverse @ Y
        for who, kind in _SPLITTERS.items():
            splits = kind(n_splits, test_size=0.2, random_state=0).split(X, Y)
            found = np.array([_scores(inverse, weights, Y, test) for _, test in splits])
            means, deviations = found.mean(axis=0), found.std(axis=0, ddof=1)
            shown = [f"{means[one]:.2f} ± {deviations[one]:.2f}" for one in (0, 1)]
            rows.append([name, who, *shown, f"{means[2]:.1f}"])
    header = [f"{n_splits} hold-outs", "splitter", "micro F1", "MAP", "labels with no test row"]
    print(f"{table(header, rows)}\n", flush=True)
