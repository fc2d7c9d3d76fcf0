"""Real groups: ours beside splitkit and scikit-learn's ``StratifiedGroupKFold``."""

import time
import warnings

import numpy as np
import pandas as pd
import splitkit
from sklearn.model_selection import StratifiedGroupKFold

import mlstrat_weka as ms
from benchmarks.splitters.contenders import assignment_of
from mlstrat_weka._text import table

HOLD_OUT = (0.8, 0.1, 0.1)


def patients(path):
    frame = pd.read_csv(path, keep_default_na=False)
    labels = ms.load(frame, "findings", tag_separator="|").labels
    return labels.toarray(), frame["patient"].to_numpy()


def _cases(folder, sets):
    tox21 = pd.read_csv(folder / "tox21.csv")
    yield "tox21", HOLD_OUT, tox21.iloc[:, 1:].fillna(0).to_numpy(int), tox21["scaffold"].to_numpy()
    for name, file in ("nih-1000", "nih-1000.csv"), ("nih", "nih.csv.gz"):
        for parts in HOLD_OUT, 5:
            yield name, parts, *patients(folder / file)
    for name in (name for name in ("bibtex", "delicious") if name in sets):
        yield name, 5, sets[name], pd.read_csv(folder / f"{name}-groups.csv")["group"].to_numpy()


def _ours(Y, parts, groups, seed):
    return ms.stratify(Y, parts, groups=groups, seed=seed).assignment


def _splitkit(Y, parts, groups, seed):
    frame = pd.DataFrame(Y).add_prefix("label ")
    ratios = parts if parts == HOLD_OUT else [1 / parts] * parts
    options = {"group_col": "group", "label_cols": list(frame), "seed": seed}
    found = splitkit.split(frame.assign(group=groups), ratios, **options)
    return assignment_of(found.indices.astuple(), len(Y))


def _scikit_learn(Y, parts, groups, seed):
    """It takes one class a row, so it gets each row's rarest label."""
    rarity = np.where(Y > 0, Y.sum(axis=0), len(Y) + 1)
    classes = np.where(Y.any(axis=1), rarity.argmin(axis=1), -1)
    with warnings.catch_warnings(action="ignore"):
        folds = StratifiedGroupKFold(parts).split(Y, classes, groups)
        return assignment_of([test for _, test in folds], len(Y))


def _measure(splitter, Y, parts, groups, seeds):
    """The mean and the worst ``misplaced``, the worst ED, and the mean CPU seconds."""
    start = time.thread_time()
    assignments = [splitter(Y, parts, groups, seed) for seed in range(seeds)]
    seconds = (time.thread_time() - start) / seeds
    found = [ms.Split.from_assignment(Y, one, parts, groups=groups).quality for one in assignments]
    misplaced = [quality.misplaced for quality in found]
    ed = max(quality.ed for quality in found)
    return f"{np.mean(misplaced):.1f}", max(misplaced), found[0].misplaced_floor, ed, seconds


def compare(folder, sets, seeds):
    """The peers, which take seconds, run with seed 0 alone."""
    rows = []
    for name, parts, Y, groups in _cases(folder, sets):
        ms.stratify(Y, parts, groups=groups, effort=0.001)
        peer = _measure(_splitkit, Y, parts, groups, 1)
        results = {"optimized": _measure(_ours, Y, parts, groups, seeds), "splitkit": peer}
        if parts != HOLD_OUT:
            results["StratifiedGroupKFold"] = _measure(_scikit_learn, Y, parts, groups, 1)
        shown = "80/10/10" if parts == HOLD_OUT else parts
        rows += [[name, shown, who, *got, got[-1] / peer[-1]] for who, got in results.items()]
    header = ["groups", "parts", "splitter", "misplaced", "worst", "floor", "ED", "seconds"]
    print(f"{table([*header, 'time / splitkit'], rows)}\n")
