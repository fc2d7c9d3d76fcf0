"""``MulanClassifier("BR")`` on sparse features, against the same fold of ``cross_validate``.

    python -m benchmarks.estimator [NAME]

The two take turns in one process, after a round that warms Java up, and the best round counts.
Each starts from a sparse matrix and its labels, so each pays for handing its rows to Java.
"""

import sys
import time
import tracemalloc
import warnings

import mlstrat_weka as ms
from tests.real_data import load_set

ROUNDS = 5


def main(name: str = "bibtex") -> None:
    warnings.simplefilter("ignore", ms.RareLabelWarning)
    data = load_set(name)
    X, Y = data.features, data.labels.tocsr()
    train, test = next(iter(ms.stratify(data.labels, 10).folds()))
    contenders = {
        "fold": lambda: ms.cross_validate(ms.load(X, Y), "BR", [(train, test)]),
        "estimator": lambda: ms.MulanClassifier("BR").fit(X[train], Y[train]).predict(X[test]),
    }
    seconds: dict[str, list[float]] = {title: [] for title in contenders}
    for _ in range(ROUNDS + 1):
        for title, run in contenders.items():
            started = time.process_time()
            run()
            seconds[title].append(time.process_time() - started)
    fold, estimator = (min(times[1:]) for times in seconds.values())
    print(f"CPU seconds: fold {fold:.2f}, estimator {estimator:.2f}, ratio {estimator / fold:.2f}")
    tracemalloc.start()
    contenders["estimator"]()
    peak, dense = tracemalloc.get_traced_memory()[1], 8 * X.shape[0] * X.shape[1]
    print(f"Python's peak: {peak >> 20} MB. The dense features would take {dense >> 20} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
