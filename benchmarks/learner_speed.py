"""The learners that papers compare, against Mulan's own classes (``fast=false``).

    python -m benchmarks.learner_speed [NAME...] [--learners CC LP] [--keep FOLDER]

Both train on the same 80% of a set and predict the rest, and must agree bit for bit. The time is
the CPU time of the one thread that does so. Short runs are repeated, so that Java has compiled
them, and the best counts. Mulan's side takes about ten minutes, so ``--keep`` stores its times and
predictions for the next run.
"""

import argparse
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import mlstrat_weka as ms
from mlstrat_weka._text import table
from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.data.table import Table
from tests.real_data import load_set

SPARSE_SETS = ("medical", "enron", "bibtex")
LEARNERS = ("BR", "CC", "ECC", "LP", "RAkEL", "MLkNN", "BRkNN")
# In full, each of these would take Mulan several minutes.
FEWER_MODELS = {("bibtex", "ECC"): "ECC models=2", ("bibtex", "RAkEL"): "RAkEL models=60"}
FEWER_ROWS = {("bibtex", "ECC"): 2500, ("bibtex", "LP"): 2500}
REPEAT_SECONDS = 3
MOST_RUNS = 5


def hold_out(learner: ms.Learner, data: Table) -> tuple[float, np.ndarray]:
    """The seconds, and each test row's bipartition and confidences."""
    rows = np.random.default_rng(0).permutation(len(data.weights))
    test_rows, train_rows = np.split(rows, [len(rows) // 5])
    train = mulan_rows(data, train_rows)
    java("mlstrat.bridge.ReservedNames").free(train)  # bibtex has the word "class".
    test = list(mulan_rows(data, test_rows).getDataSet())
    model = learner.build(0, len(data.label_columns))
    with java("mlstrat.bridge.Transcript")():  # LibLINEAR prints remarks.
        started = time.thread_time()
        model.build(train)
        outputs = [model.makePrediction(row) for row in test]
        seconds = time.thread_time() - started
    predictions = [(np.array(o.getBipartition()), np.array(o.getConfidences())) for o in outputs]
    return seconds, np.array(predictions)


def best_run(learner: ms.Learner, data: Table) -> tuple[float, np.ndarray]:
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < REPEAT_SECONDS:
        seconds, predictions = hold_out(learner, data)
        times.append(seconds)
    return min(times), predictions


def mulans_run(text: str, name: str, data: Table, keep: Path | None) -> tuple[float, np.ndarray]:
    if keep is None:
        return best_run(ms.Learner(text, fast=False), data)
    file = keep / f"{name} {text}.npz"
    if not file.exists():
        seconds, predictions = best_run(ms.Learner(text, fast=False), data)
        keep.mkdir(parents=True, exist_ok=True)
        np.savez(file, seconds=seconds, predictions=predictions)
    with np.load(file) as kept:
        return float(kept["seconds"]), kept["predictions"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=(*SPARSE_SETS, "yeast"), metavar="NAME")
    parser.add_argument("--learners", nargs="+", default=LEARNERS)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    rows, gains = [], {}
    totals = {name: np.zeros(2) for name in args.names}
    for name in args.names:
        whole = load_set(name)
        for learner in args.learners:
            text = FEWER_MODELS.get((name, learner), learner)
            if (name, learner) in FEWER_ROWS:
                data = whole.take(range(FEWER_ROWS[name, learner])).table()
            else:
                data = whole.table()
            mulans_seconds, expected = mulans_run(text, name, data, args.keep)
            seconds, predictions = best_run(ms.Learner(text), data)
            assert predictions.tobytes() == expected.tobytes(), f"{text} differs on {name}"
            gains[name, learner] = mulans_seconds / seconds
            if learner != "BRkNN":
                totals[name] += mulans_seconds, seconds
            size = len(data.weights)
            rows.append([name, size, text, mulans_seconds, seconds, gains[name, learner]])
    print(table(["set", "rows", "learner", "Mulan s", "ours s", "×"], rows))
    print("\nA paper's comparison, which is all of these but BRkNN:")
    for name, (mulans_total, total) in totals.items():
        print(f"  {name}: Mulan {mulans_total:.1f} s, ours {total:.1f} s")
    if set(SPARSE_SETS) <= set(args.names):
        print(f"\nGeometric mean over {', '.join(SPARSE_SETS)}:")
        for learner in args.learners:
            print(f"  {learner} {geometric_mean(gains[name, learner] for name in SPARSE_SETS):.1f}")


if __name__ == "__main__":
    main()
