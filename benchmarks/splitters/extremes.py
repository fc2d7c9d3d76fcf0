"""Groups, very large input and start-up, each against the nearest yardstick."""

import os
import re
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold

import mlstrat_weka as ms
from benchmarks.splitters.contenders import FOLDS, assignment_of
from benchmarks.splitters.data import zipf_labels
from mlstrat_weka._text import table


def groups(sets, seeds):
    """Groups of 1 to 20 rows: rows drawn at random, and runs of neighbouring rows."""
    rows = []
    for name, Y in sets.items():
        results = []
        for seed in range(seeds):
            rng = np.random.default_rng(seed)
            runs = np.arange(len(Y)).repeat(rng.integers(1, 21, len(Y)))[: len(Y)]
            results.append([_with_groups(Y, ids, seed) for ids in (rng.permutation(runs), runs)])
        (ours, theirs, ed, seconds), (ours_runs, theirs_runs, *_) = np.mean(results, axis=0)
        rows.append([name, ours / theirs, ours_runs / theirs_runs, ed, seconds])
    header = ["misplaced / GroupKFold's", "random rows", "neighbouring rows", "ED", "seconds"]
    print(f"{table(header, rows)}\n")


def _with_groups(Y, ids, seed):
    start = time.thread_time()
    split = ms.stratify(Y, FOLDS, groups=ids, seed=seed)
    seconds = time.thread_time() - start
    tests = [test for _, test in GroupKFold(FOLDS).split(Y, groups=ids)]
    theirs = ms.Split.from_assignment(Y, assignment_of(tests, len(Y)), FOLDS)
    return split.quality.misplaced, theirs.quality.misplaced, split.quality.ed, seconds


def scale(seeds):
    rows = []
    for method in ("optimized", "iterative"):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            rows.append([method, *fresh.submit(_scaled, method, seeds).result()])
    header = ["1,000,000 × 100,000", "seconds", "a tenth", "ratio", "misplaced", "process MiB"]
    print(f"{table(header, rows)}\n")


def _scaled(method, seeds):
    warnings.simplefilter("ignore", ms.RareLabelWarning)
    tenth, whole = zipf_labels(100_000, 10_000), zipf_labels(1_000_000, 100_000)
    ms.stratify(tenth, FOLDS, method=method)
    seconds, misplaced = np.zeros((2, seeds)), []
    for seed in range(seeds):
        for place, Y in enumerate((tenth, whole)):
            start = time.thread_time()
            split = ms.stratify(Y, FOLDS, method=method, seed=seed)
            seconds[place, seed] = time.thread_time() - start
        misplaced.append(split.quality.misplaced)
    small, large = seconds.mean(axis=1)
    # Unlike getrusage's, this peak does not include the parent's. It needs Linux.
    kibibytes = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return large, small, large / small, round(np.mean(misplaced)), kibibytes // 1024


def start_up(arff):
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, "NUMBA_CACHE_DIR": f"{scratch}/cache"}

        def seconds(*arguments):
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, *arguments], env=environment, check=True, capture_output=True
            )
            return time.perf_counter() - start

        split = ("-m", "mlstrat_weka", "split", arff, "--out", f"{scratch}/out", "--force")
        first = seconds(*split)
        runs = [(seconds(*split), seconds("-c", "import numba, scipy.sparse")) for _ in range(11)]
    warm, imports = np.median(runs, axis=0)
    header = ["mlstrat split, seconds", "first call", "warm", "import numba, scipy.sparse", "ratio"]
    print(table(header, [[arff.name, first, warm, imports, warm / imports]]))
