"""Each row's chance of a part over many seeds, and what equal chances cost in balance."""

import sys
import time
from functools import partial
from itertools import product
from statistics import geometric_mean

import numpy as np
import pandas as pd
from iterstrat.ml_stratifiers import MultilabelStratifiedShuffleSplit
from skmultilearn.model_selection import IterativeStratification

import mlstrat_weka as ms
from benchmarks.splitters.contenders import CONTENDERS, PEER, assignment_of
from benchmarks.splitters.groups import patients
from mlstrat_weka._text import table
from mlstrat_weka.labels import as_labels
from mlstrat_weka.splitting.parts import as_parts
from mlstrat_weka.splitting.shares import outside, per_part

_SKIPPED = "dense", "delicious", "flags"
_PARTS = (10,), (95, 5), (90, 10), (80, 20), (80, 10, 10)
_HARDER = (80, 20), (80, 10, 10), (70, 30), (70, 15, 15), (63, 37), (70, 20, 10), (62, 21, 17)


def spread(rates, chance, n_seeds):
    """The root mean square of each row's z-score for how often it was chosen. 1 is at random."""
    return np.sqrt(np.mean((rates - chance) ** 2) * n_seeds / (chance * (1 - chance)))


def _title(parts):
    return "/".join(map(str, parts)) if parts[1:] else f"{parts[0]} folds"


def _worst_spread(labels, parts, splitter, n_seeds, rows=slice(None)):
    """The highest spread of any part, and each seed's ``misplaced``."""
    parts = as_parts(parts, labels.n_rows)
    chosen, every_row, off = np.zeros((len(parts), labels.n_rows)), np.arange(labels.n_rows), []
    rounding = parts.rounding(labels.totals)
    for seed in range(n_seeds):
        assignment = splitter(seed)
        chosen[assignment, every_row] += 1
        off.append(outside(per_part(labels, assignment, len(parts)), *rounding).sum())
    spreads = map(partial(spread, n_seeds=n_seeds), chosen[:, rows] / n_seeds, parts.proportions)
    return max(spreads), np.array(off)


def _ours(labels, parts, seed, **options):
    return ms.stratify(labels, parts, seed=seed, **options).assignment


def _sample(labels, size, seed):
    assignment = np.ones(labels.n_rows, int)
    assignment[ms.sample(labels, size, seed=seed)] = 0
    return assignment


def _hold_out(labels, size, seed):
    rows = np.arange(labels.n_rows)
    sides = ms.train_test_split(rows, stratify=labels, test_size=size, random_state=seed)
    return assignment_of(sides, labels.n_rows)


def _default(sets, n_seeds):
    rows = []
    for name, Y in sets.items():
        labels, n = as_labels(Y), len(Y)
        requests = [parts if parts[1:] else parts[0] for parts in _PARTS]
        cases = [(parts, partial(_ours, labels, parts), n_seeds) for parts in requests]
        tenth, fifth = -(-n // 10), -(-n // 5)
        cases.append(((tenth, n - tenth), partial(_sample, labels, tenth), n_seeds // 4))
        cases.append(((n - fifth, fifth), partial(_hold_out, labels, fifth), n_seeds // 4))
        found = [_worst_spread(labels, *case) for case in cases]
        inexact = sum(np.count_nonzero(off) for _, off in found)
        rows.append([name, *(f"{worst:.2f}" for worst, _ in found), inexact])
        print(*rows[-1], file=sys.stderr, flush=True)
    header = [f"Spread, {n_seeds} seeds", *map(_title, _PARTS), "sample", "train_test_split"]
    print(f"{table([*header, 'inexact'], rows)}\n", flush=True)


def _peer_hold_out(Y, seed):
    splitter = MultilabelStratifiedShuffleSplit(1, test_size=0.2, random_state=seed)
    return assignment_of(next(splitter.split(Y, Y)), len(Y))


def _skmultilearn_hold_out(Y, seed):
    np.random.seed(seed)  # noqa: NPY002
    splitter = IterativeStratification(2, order=1, sample_distribution_per_fold=[0.8, 0.2])
    return assignment_of([test for _, test in splitter.split(Y, Y)], len(Y))


def _peers(sets, n_seeds):
    rows = []
    for name, Y in sets.items():
        labels = as_labels(Y)
        hold_outs = {
            "optimized": partial(_ours, labels, (80, 20)),
            PEER: partial(_peer_hold_out, Y),
            "scikit-multilearn 1": partial(_skmultilearn_hold_out, Y),
        }
        for who, hold_out in hold_outs.items():
            cases = (
                (10, lambda seed, who=who, Y=Y: CONTENDERS[who].run(Y, seed)[0]),
                ((80, 20), hold_out),
            )
            found = [_worst_spread(labels, *case, n_seeds)[0] for case in cases]
            rows.append([name, who, *(f"{worst:.2f}" for worst in found)])
    print(
        f"{table([f'Spread, {n_seeds} seeds', 'splitter', '10 folds', '80/20'], rows)}\n",
        flush=True,
    )


def _hold_out_speed(sets):
    def seconds(kind, Y):
        start = time.thread_time()
        for seed in range(10):
            list(kind(1, test_size=0.2, random_state=seed).split(Y, Y))
        return time.thread_time() - start

    kinds = MultilabelStratifiedShuffleSplit, ms.MultilabelStratifiedShuffleSplit
    ratios = {name: seconds(kinds[0], Y) / seconds(kinds[1], Y) for name, Y in sets.items()}
    rows = [*ratios.items(), ("geometric mean", geometric_mean(ratios.values()))]
    print(f"{table(['80/20', f'speed / {PEER}'], rows)}\n", flush=True)


def _price(sets, n_seeds):
    rows = []
    for name, Y in sets.items():
        labels = as_labels(Y)
        splitters = {one: partial(_ours, labels, one, equal_chance=True) for one in _HARDER}
        rows.append(
            [name, *(_worst_spread(labels, *case, n_seeds)[1].mean() for case in splitters.items())]
        )
    header = [f"misplaced with equal_chance, {n_seeds} seeds", *map(_title, _HARDER)]
    print(f"{table(header, rows)}\n", flush=True)


def _grouped(folder, sets, n_seeds):
    """``misplaced`` at the default effort, and the spread over many more seeds at a low one."""
    few, everyone = (patients(folder / name) for name in ("nih-1000.csv", "nih.csv.gz"))
    cases = [("nih-1000", few, (80, 20)), ("nih-1000", few, (80, 10, 10))]
    cases += [("nih", everyone, (80, 20)), ("nih", everyone, (80, 10, 10))]
    if "bibtex" in sets:
        groups = pd.read_csv(folder / "bibtex-groups.csv")["group"].to_numpy()
        cases.append(("bibtex", (sets["bibtex"], groups), (80, 20)))
    rows = []
    for (name, (Y, groups), parts), equal_chance in product(cases, (False, True)):
        labels, firsts = as_labels(Y), np.unique(groups, return_index=True)[1]
        splitter = partial(_ours, labels, parts, groups=groups, equal_chance=equal_chance)
        off = _worst_spread(labels, parts, splitter, max(1, n_seeds // 250))[1]
        rows.append([name, _title(parts), equal_chance, off.mean(), ""])
        if (name, parts) == ("nih-1000", (80, 20)):
            quick = partial(splitter, effort=0.02)
            rows[-1][-1] = _worst_spread(labels, parts, quick, n_seeds // 4, firsts)[0]
        print(*rows[-1], file=sys.stderr, flush=True)
    print(f"{table(['Groups', 'parts', 'equal_chance', 'misplaced', 'spread'], rows)}\n")


def measure(sets, grouped, n_seeds):
    """What is slower or matters less gets a share of the seeds."""
    sets = {name: Y for name, Y in sets.items() if name not in _SKIPPED}
    ordered = {f"{name}, sorted": Y[np.lexsort(Y.T)] for name, Y in sets.items() if name == "yeast"}
    _default(sets | ordered, n_seeds)
    _hold_out_speed(sets)
    _peers({name: Y for name, Y in sets.items() if name == "enron"} | ordered, n_seeds // 20)
    _price(sets, max(1, n_seeds // 200))
    if grouped.is_dir():
        _grouped(grouped, sets, n_seeds)
