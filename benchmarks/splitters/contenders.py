"""Each splitter as one function: a 0/1 matrix and a seed in, a timed assignment to ten folds out.

Times are CPU seconds of the calling thread. A Python splitter gets a dense integer array and its
time includes all conversion. Mulan's gets ready ``MultiLabelInstances`` with a single feature.
"""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from iterstrat.ml_stratifiers import MultilabelStratifiedKFold
from skmultilearn.model_selection import IterativeStratification

import mlstrat_weka as ms
from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java

FOLDS = 10
PEER = "iterative-stratification"


def assignment_of(test_folds, n_rows):
    assignment = np.empty(n_rows, int)
    for fold, rows in enumerate(test_folds):
        assignment[rows] = fold
    return assignment


@dataclass
class InPython:
    splitter: Callable
    is_slow: bool = False

    def run(self, Y, seed):
        start = time.thread_time()
        tests = [test for _, test in self.splitter(seed).split(Y, Y)]
        seconds = time.thread_time() - start
        return assignment_of(tests, len(Y)), seconds

    def peak_bytes(self, Y):
        """Our kernels allocate nothing themselves, so tracemalloc sees all of our memory too."""
        tracemalloc.start()
        self.run(Y, 0)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak


@dataclass
class InMulan:
    class_name: str
    is_slow: bool = True

    def run(self, Y, seed, before=lambda: None):
        rows = np.arange(len(Y))
        data = mulan_rows(ms.load(rows[:, None], Y).table(), rows)
        row_number = data.getFeatureIndices()[0]
        stratifier = java(f"mulan.data.{self.class_name}")(seed)
        before()
        start = time.thread_time()
        folds = stratifier.stratify(data, FOLDS)
        seconds = time.thread_time() - start
        tests = [np.array(f.getDataSet().attributeToDoubleArray(row_number), int) for f in folds]
        return assignment_of(tests, len(Y)), seconds

    def peak_bytes(self, Y):
        """The rise in the heap's pools, which includes garbage that is not yet collected."""
        beans = java("java.lang.management.ManagementFactory").getMemoryPoolMXBeans()
        pools = [pool for pool in beans if pool.getType().name() == "HEAP"]
        resting = []

        def reset():
            java("java.lang.System").gc()
            for pool in pools:
                pool.resetPeakUsage()
                resting.append(pool.getUsage().getUsed())

        self.run(Y, 0, reset)
        return sum(pool.getPeakUsage().getUsed() for pool in pools) - sum(resting)


def _ours(seed, **options):
    return ms.MultilabelStratifiedKFold(FOLDS, random_state=seed, **options)


def _iterstrat(seed):
    return MultilabelStratifiedKFold(FOLDS, shuffle=True, random_state=seed)


def _skmultilearn(seed, order):
    # Its own random_state raises an error in today's scikit-learn.
    np.random.seed(seed)  # noqa: NPY002
    return IterativeStratification(FOLDS, order=order)


CONTENDERS = {
    "optimized": InPython(_ours),
    "optimized, pairs": InPython(partial(_ours, pairs=True), is_slow=True),
    **{m: InPython(partial(_ours, method=m)) for m in ("iterative", "hybrid", "labelset")},
    "pairwise": InPython(partial(_ours, method="pairwise"), is_slow=True),
    "random": InPython(partial(_ours, method="random")),
    PEER: InPython(_iterstrat),
    "scikit-multilearn 1": InPython(partial(_skmultilearn, order=1), is_slow=True),
    "scikit-multilearn 2": InPython(partial(_skmultilearn, order=2), is_slow=True),
    "Mulan iterative": InMulan("IterativeStratification"),
    "Mulan labelset": InMulan("LabelPowersetStratification"),
}
