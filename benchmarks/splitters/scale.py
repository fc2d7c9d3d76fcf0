"""Very large input beside a tenth of it. It needs Linux."""

import re
import time
import tracemalloc
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import mlstrat_weka as ms
from benchmarks.splitters.contenders import FOLDS
from benchmarks.splitters.data import zipf_labels
from mlstrat_weka._text import table
from mlstrat_weka.splitting.methods.compiling import always_compile

# The method, the labels of the large input, and whether its rows are in groups.
_CASES = {
    "optimized": ("optimized", 100_000, False),
    "iterative": ("iterative", 100_000, False),
    "optimized, groups, 100 labels": ("optimized", 100, True),
    "optimized, groups": ("optimized", 100_000, True),
}


def measure(seeds):
    rows = []
    for name, case in _CASES.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            rows.append([name, *fresh.submit(_scaled, *case, seeds).result()])
    header = ["seconds", "a tenth", "time ratio", "memory ratio", "misplaced", "process MiB"]
    print(f"{table(['1,000,000 rows', *header], rows)}\n")
    rows = []
    for case in (0.02, (0.8, 0.2)), (0.1, 5), (0.7, 5):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            rows.append([*map(str, case), fresh.submit(_with_unknown_labels, *case).result()])
    print(f"{table(['unknown of 100,000 × 590', 'parts', 'process MiB'], rows)}\n")


def _with_unknown_labels(rate, parts):
    """The peak of a process that also holds the labels, as 450 MiB of floats."""
    always_compile()
    Y = np.random.default_rng(0).random((100_000, 590))
    for rows in np.split(Y, 100):
        rows[:] = np.where(rows > 1 - rate, np.nan, rows < 0.02)
    str(ms.stratify(Y, parts, missing="unknown", effort=0.01))
    return _peak_mebibytes()


def _peak_mebibytes():
    # Unlike getrusage's, this peak does not include the parent's.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


def _scaled(method, n_labels, has_groups, seeds):
    warnings.simplefilter("ignore", ms.RareLabelWarning)
    always_compile()
    seconds, peaks = [], []
    for n_rows in 100_000, 1_000_000:
        Y = zipf_labels(n_rows, min(n_labels, n_rows // 10))
        sizes = np.random.default_rng(0).geometric(0.25, n_rows)
        groups = np.arange(n_rows).repeat(sizes)[:n_rows] if has_groups else None
        ms.stratify(Y, FOLDS, method=method, groups=groups)
        start = time.thread_time()
        splits = [ms.stratify(Y, FOLDS, method=method, groups=groups, seed=s) for s in range(seeds)]
        seconds.append((time.thread_time() - start) / seeds)
        tracemalloc.start()
        ms.stratify(Y, FOLDS, method=method, groups=groups)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    misplaced = round(np.mean([split.quality.misplaced for split in splits]))
    ratios = seconds[1] / seconds[0], peaks[1] / peaks[0]
    return seconds[1], seconds[0], *ratios, misplaced, _peak_mebibytes()
