"""Whole scripts in CPU seconds, from the start of Python, with and without compiled code."""

import os
import subprocess
import sys
import tempfile

import numpy as np

from mlstrat_weka._text import table

_LABELS = "import numpy as np; Y = np.random.default_rng(0).random((5000, 30)) < 0.1\n"
_FOLDS = "list(MultilabelStratifiedKFold(5, shuffle=True, random_state=0).split(Y, Y))"
_PEER = f"from iterstrat.ml_stratifiers import MultilabelStratifiedKFold; {_FOLDS}"
_COMPILE = "from mlstrat_weka.splitting.methods.compiling import always_compile; always_compile()\n"
_SMALL = {
    "stratify": "import mlstrat_weka as ms; ms.stratify(Y, 5)",
    "stratify, 80/20": "import mlstrat_weka as ms; ms.stratify(Y, (0.8, 0.2))",
    "MultilabelStratifiedKFold": f"from mlstrat_weka import MultilabelStratifiedKFold; {_FOLDS}",
}
_LARGE = {
    "groups that have no exact split": "ms.stratify(Y, 5, groups=np.arange(5000) ** 0.7 // 1)",
    "500,000 rows": "ms.stratify(np.tile(Y, (100, 1)), 5)",
    "200 splits": "[ms.stratify(Y, 5, seed=seed) for seed in range(200)]",
}


def _seconds(*scripts):
    """For scripts that run in turn, with a cache that is empty at first."""
    with tempfile.TemporaryDirectory() as cache:
        environment, ends = {**os.environ, "NUMBA_CACHE_DIR": cache}, [sum(os.times()[2:4])]
        for script in scripts:
            command = [sys.executable, "-c", _LABELS + script]
            subprocess.run(command, env=environment, check=True, capture_output=True)
            ends.append(sum(os.times()[2:4]))
    return np.diff(ends)


def measure(*_):
    runs = np.array([[_seconds(code)[0] for code in (_PEER, *_SMALL.values())] for _ in range(5)])
    seconds, ratios = np.median(runs[:, 1:], axis=0), np.median(runs[:, 1:] / runs[:, :1], axis=0)
    header = ["first call", "seconds", "times iterative-stratification's"]
    print(f"{table(header, zip(_SMALL, seconds, ratios, strict=True))}\n")

    rows = []
    for name, call in _LARGE.items():
        code = f"import mlstrat_weka as ms; {call}"
        first, later = _seconds(code, code)
        compiling, compiled = _seconds(_COMPILE + code, _COMPILE + code)
        lost = (first - compiled) / (compiling - compiled)
        rows.append([name, first, later, compiled, compiling - compiled, lost])
    header = ["first", "later", "all compiled", "compiling", "first's loss / compiling"]
    print(table(["large job, seconds", *header], rows))
