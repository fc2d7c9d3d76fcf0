"""Whole scripts, from the start of Python: on a fresh install, and once compiled."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from mlstrat_weka._text import table

_LABELS = "import numpy as np; Y = np.random.default_rng(0).random((5000, 30)) < 0.1\n"
_FOLDS = "list(MultilabelStratifiedKFold(10, shuffle=True, random_state=0).split(Y, Y))"
PEER = _LABELS + f"from iterstrat.ml_stratifiers import MultilabelStratifiedKFold; {_FOLDS}"
OURS = {
    "MultilabelStratifiedKFold": f"from mlstrat_weka import MultilabelStratifiedKFold; {_FOLDS}",
    "stratify": "import mlstrat_weka as ms; ms.stratify(Y)",
    "stratify with groups": (
        "import mlstrat_weka as ms; ms.stratify(Y, groups=np.arange(5000) ** 0.7 // 1)"
    ),
}


def _seconds(cache, *arguments):
    start = time.perf_counter()
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def _row(name, ours, yardstick):
    with tempfile.TemporaryDirectory() as cache:
        first = _seconds(cache, *ours)
        runs = [(_seconds(cache, *ours), _seconds(cache, "-c", yardstick)) for _ in range(5)]
    warm, theirs = np.median(runs, axis=0)
    return [name, first, warm, theirs, first / theirs, warm / theirs]


def measure(arff):
    header = ["first, s", "warm, s", "yardstick, s", "first / yardstick", "warm / yardstick"]
    rows = [_row(name, ("-c", _LABELS + code), PEER) for name, code in OURS.items()]
    print(f"{table(['beside iterative-stratification', *header], rows)}\n")
    with tempfile.TemporaryDirectory() as out:
        split = ("-m", "mlstrat_weka", "split", arff, "--out", out, "--force")
        row = _row(f"mlstrat split {arff.name}", split, "import numba, scipy.sparse")
    print(table(["beside importing numba and scipy.sparse", *header], [row]))
