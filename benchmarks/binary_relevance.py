"""Binary Relevance over LibLINEAR: ``cross_validate`` against stock Mulan in plain Java.

    python -m benchmarks.binary_relevance [NAME...] [--stock-seconds 15] [--runs 2]

Both get the same ten folds and give the default seven measures, which must agree to 1e-9. Each run
has a new process, so that it pays for its own JIT warm-up, and is timed from before the file is
loaded to the last measure. Starting Java, Python and their libraries is not counted; the column
"with start-up" counts it, for one job.

Stock Mulan would need a quarter of an hour, so it starts no new fold after ``--stock-seconds``
(``inf`` runs all), but always runs two. Each fold that it skips is put down at the time of its
quickest fold, which favours it. ``cross_validate`` always runs all ten.

"missing" is medical with 2% of its stored feature values replaced by ``?``.
"""

import argparse
import multiprocessing
import random
import re
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd

import mlstrat_weka as ms
from mlstrat_weka._text import table
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES
from tests.plain_mulan import PlainMulan
from tests.real_data import DATASETS, files_of

FOLDS = 10
MANY_LABELS = ("medical", "enron", "bibtex", "corel5k", "tmc2007")
SETS = (*MANY_LABELS, "emotions", "scene", "yeast", "genbase", "missing")
SHORT_RUN = 15
"""Runs that take fewer seconds are repeated, and the best counts."""


def single_file(name: str, folder: Path) -> tuple[Path, Path]:
    """The ARFF and XML, in the form that Mulan's loader needs."""
    source = "medical" if name == "missing" else name
    first, *others = (file.read_text() for file in files_of(source))
    text = first + "".join(re.split(r"(?i)@data", other)[1] for other in others)
    if name == "missing":
        data, chance = ms.load(files_of(source)), random.Random(0)
        labels = data.table().label_columns
        text = re.sub(
            r"(?<=[{,])(\d+) 1\b",
            lambda m: f"{m[1]} ?" if int(m[1]) not in labels and chance.random() < 0.02 else m[0],
            text,
        )
    arff = folder / f"{name}.arff"
    arff.write_text(text)
    stem = re.sub("-train|-sparse", "", files_of(source)[0].stem)
    return arff, DATASETS / f"{stem}.xml"


def run_ours(arff: Path, xml: Path, folds: np.ndarray, n_jobs: int) -> tuple[float, pd.DataFrame]:
    ms.start_jvm()
    load, split_of, cross_validate = ms.load, ms.Split.from_assignment, ms.cross_validate
    started = time.perf_counter()
    data = load(arff, xml)
    split = split_of(data.labels, folds)
    scores = cross_validate(data, "BR", split, convention="mulan", n_jobs=n_jobs).scores
    return time.perf_counter() - started, scores


def time_ours(*arguments: object) -> tuple[float, float, pd.DataFrame]:
    """Seconds of work, seconds with start-up, and the scores."""
    started = time.perf_counter()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        seconds, scores = process.submit(run_ours, *arguments).result()
    return seconds, time.perf_counter() - started, scores


def time_stock(
    mulan: PlainMulan, *arguments: object, limit: float
) -> tuple[float, float, pd.DataFrame]:
    started = time.perf_counter()
    scores = mulan.scores(*arguments, seconds=min(limit, 1e9)).droplevel("learner")
    whole = time.perf_counter() - started
    skipped = (FOLDS - len(scores)) * np.diff(scores["clock"], prepend=0).min()
    return scores["clock"].max() + skipped, whole + skipped, scores


def measure(name: str, mulan: PlainMulan, limit: float, runs: int) -> list[object]:
    arff, xml = single_file(name, mulan.folder)
    folds = ms.stratify(ms.load(arff, xml).labels, FOLDS, method="random").assignment
    contenders = [
        lambda: time_stock(mulan, arff, xml, folds, limit=limit),
        lambda: time_ours(arff, xml, folds, 1),
        lambda: time_ours(arff, xml, folds, 2),
    ]
    results = [[contender()] for contender in contenders]
    for _ in range(runs - 1 if results[0][0][0] < SHORT_RUN else 0):
        for contender, own in zip(contenders, results, strict=True):
            own.append(contender())
    stock, one, two = (min(own, key=lambda result: result[0]) for own in results)
    expected = stock[2][list(DEFAULT_MEASURES)]
    difference = max(
        np.abs(ours[2].loc[expected.index, expected.columns] - expected).to_numpy().max()
        for ours in (one, two)
    )
    assert difference <= 1e-9, f"{name}: the measures differ by {difference}"
    ratios = stock[0] / one[0], stock[0] / two[0], stock[1] / one[1]
    return [name, len(expected), stock[0], one[0], two[0], *ratios, float(difference)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=SETS, metavar="NAME")
    parser.add_argument("--stock-seconds", type=float, default=15)
    parser.add_argument("--runs", type=int, default=2)
    args = parser.parse_args()
    warnings.simplefilter("ignore", ms.RareLabelWarning)
    with tempfile.TemporaryDirectory() as folder:
        mulan = PlainMulan(folder)
        rows = [measure(name, mulan, args.stock_seconds, args.runs) for name in args.names]
    header = ["set", "stock folds", "stock s", "1 job s", "2 jobs s"]
    ratios = ["1 job ×", "2 jobs ×", "with start-up ×"]
    print(table([*header, *ratios, "difference"], rows))
    chosen = [row for row in rows if row[0] in MANY_LABELS]
    if chosen:
        print(f"\nGeometric mean over {', '.join(row[0] for row in chosen)}:")
        for column, title in enumerate(ratios, len(header)):
            print(f"  {title} {geometric_mean(row[column] for row in chosen):.2f}")


if __name__ == "__main__":
    main()
