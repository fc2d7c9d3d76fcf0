"""Every contender on every set: time, memory and quality."""

import sys
from statistics import geometric_mean

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import mlstrat_weka as ms
from benchmarks.splitters.contenders import CONTENDERS, FOLDS, PEER
from mlstrat_weka._text import table
from mlstrat_weka.splitting.methods import METHODS

# Above this many label pairs in all, the slow contenders take from minutes to hours.
_MOST_PAIRS = 1_000_000
_MEASURES = {
    "speed": f"Speed, as a multiple of that of {PEER}",
    "ms": "Milliseconds",
    "MiB": "Peak memory, MiB",
    "misplaced": "misplaced",
    "ld": "LD",
    "ed": "ED",
    "lpd": "LPD",
}


def measure(sets, names, seeds):
    """Means over the seeds, with a row per set and contender."""
    warm_up = min(sets.values(), key=np.size)
    for name in names:
        CONTENDERS[name].run(warm_up, 0)
    rows = []
    for set_name, Y in sets.items():
        print(f"{set_name}...", file=sys.stderr)
        lengths = Y.sum(axis=1)
        is_large = (lengths * (lengths - 1) // 2).sum() > _MOST_PAIRS
        for name in (name for name in names if not (is_large and CONTENDERS[name].is_slow)):
            mebibytes = CONTENDERS[name].peak_bytes(Y) / 2**20
            for assignment, seconds in [CONTENDERS[name].run(Y, seed) for seed in range(seeds)]:
                quality = ms.Split.from_assignment(Y, assignment, FOLDS).quality
                measures = {key: getattr(quality, key) for key in ("misplaced", "ld", "ed")}
                measures["lpd"] = np.nan if is_large else quality.lpd
                rows.append(
                    {"set": set_name, "name": name, "ms": 1000 * seconds, "MiB": mebibytes}
                    | measures
                )
    means = pd.DataFrame(rows).groupby(["set", "name"], sort=False).mean()
    if PEER in names:
        means["speed"] = (1 / means["ms"]).mul(means["ms"].xs(PEER, level="name"), level="set")
    return means


def report(means):
    for column in (column for column in _MEASURES if column in means):
        values = means[column].unstack("set", sort=False)
        if column == "speed":
            shared = values.dropna(axis=1)
            values[f"geometric mean of {shared.shape[1]}"] = shared.apply(geometric_mean, axis=1)
        rows = [
            [name, *("" if np.isnan(v) else v for v in row)] for name, *row in values.itertuples()
        ]
        print(f"{table([_MEASURES[column], *values.columns], rows)}\n")


def plot(means, path):
    """Speed and LD, each relative to the peer: a dot per set, a bar at the geometric mean."""
    ld = means["ld"].div(means["ld"].xs(PEER, level="name"), level="set")
    figure = Figure((10, 4), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    titles = "Speed (higher is better)", "Label imbalance, LD (lower is better)"
    for panel, values, title in zip(panels, (means["speed"], ld), titles, strict=True):
        values = values.unstack("set", sort=False).dropna(axis=1)
        for place, (name, row) in enumerate(values.iterrows()):
            colour = "tab:blue" if name.split(",")[0] in METHODS else "tab:gray"
            panel.plot(row, [place] * len(row), "o", color=colour, alpha=0.45, markersize=5)
            panel.plot(geometric_mean(row), place, "|", color="black", markersize=14, mew=2)
        panel.axvline(1, color="0.7", zorder=0)
        panel.set(xscale="log", title=title, xlabel=f"relative to {PEER}")
        panel.xaxis.set_major_formatter("{x:g}×")
    panels[0].set_yticks(range(len(values)), values.index)
    panels[0].invert_yaxis()
    figure.suptitle("Ten folds. A dot per data set, a bar at the geometric mean; blue is ours")
    figure.savefig(path, dpi=100)
