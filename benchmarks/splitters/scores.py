"""What stratifying does to a score: ridge regression, tested on many 80/20 hold-outs."""

import numpy as np
from iterstrat.ml_stratifiers import MultilabelStratifiedShuffleSplit
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import average_precision_score
from sklearn.model_selection import ShuffleSplit

import mlstrat_weka as ms
from benchmarks.splitters.contenders import PEER
from mlstrat_weka._text import table

_SETS = "emotions", "yeast", "medical", "enron"
_SPLITTERS = {
    "random": ShuffleSplit,
    "optimized": ms.MultilabelStratifiedShuffleSplit,
    PEER: MultilabelStratifiedShuffleSplit,
}


def _scores(X, Y, train, test):
    """Micro F1 and MAP in points, and the labels that MAP must leave out."""
    confidences, truth = Ridge(10).fit(X[train], Y[train]).predict(X[test]), Y[test]
    predicted, is_scored = confidences > 0.5, truth.any(axis=0)
    f1 = 2 * (predicted * truth).sum() / (predicted.sum() + truth.sum())
    precision = average_precision_score(truth[:, is_scored], confidences[:, is_scored])
    return 100 * f1, 100 * precision, np.count_nonzero(~is_scored)


def measure(folder, n_splits):
    rows = []
    for name in (name for name in _SETS if (folder / f"{name}.arff").exists()):
        data = ms.load(folder / f"{name}.arff")
        X, Y = data.features, data.labels.toarray().astype(int)
        X = X.toarray() if sparse.issparse(X) else X
        for who, kind in _SPLITTERS.items():
            splits = kind(n_splits, test_size=0.2, random_state=0).split(X, Y)
            found = np.array([_scores(X, Y, *split) for split in splits])
            means, deviations = found.mean(axis=0), found.std(axis=0, ddof=1)
            shown = [f"{means[one]:.2f} ± {deviations[one]:.2f}" for one in (0, 1)]
            rows.append([name, who, *shown, f"{means[2]:.1f}"])
    header = [f"{n_splits} hold-outs", "splitter", "micro F1", "MAP", "labels with no test row"]
    print(f"{table(header, rows)}\n", flush=True)
