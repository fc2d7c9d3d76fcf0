"""The Mulan component against Mulan's own ``IterativeStratification``, ten folds, in one JVM.

    python -m benchmarks.mulan_component [NAME...] [--runs 3]

Each time is of one whole ``stratify`` call, with the methods compiled beforehand. The first split
includes starting Python. Then the contenders take turns, and the best run of each counts.
"""

import argparse
import time
import warnings
from typing import Any

import numpy as np

import mlstrat_weka as ms
from mlstrat_weka._text import table
from mlstrat_weka.bridge.components import mulan_stratifier
from mlstrat_weka.bridge.jvm import java
from tests.real_data import files_of

FOLDS = 10


def seconds(contender: Any, data: Any) -> tuple[float, Any]:
    copy = data.clone()  # Mulan's empties its input.
    started = time.perf_counter()
    folds = contender.stratify(copy, FOLDS)
    return time.perf_counter() - started, folds


def measure(name: str, runs: int, is_first: bool) -> list[list[object]]:
    (arff,) = files_of(name)
    xml = arff.with_name(arff.stem.removesuffix("-sparse") + ".xml")
    data = java("mulan.data.MultiLabelInstances")(str(arff), str(xml))
    # Each row carries its number as its weight, so that the folds can be scored afterwards.
    for number, row in enumerate(data.getDataSet()):
        row.setWeight(number)
    contenders = {
        "Mulan's iterative": java("mulan.data.IterativeStratification")(0),
        "Stratifier, iterative": mulan_stratifier("iterative"),
        "Stratifier, optimized": mulan_stratifier("optimized"),
    }
    labels = ms.load(arff).labels
    for method in ("iterative", "optimized"):
        ms.stratify(labels, FOLDS, method=method)

    if is_first:
        first, second = (seconds(contenders["Stratifier, optimized"], data)[0] for _ in range(2))
        print(f"{name}: first split {first:.3f} s, second {second:.4f} s, 1/{first / second:.0f}")

    best, misplaced = dict.fromkeys(contenders, np.inf), {}
    for _ in range(runs):
        for title, contender in contenders.items():
            taken, folds = seconds(contender, data)
            best[title] = min(best[title], taken)
            assignment = np.full(labels.n_rows, -1)
            for part, fold in enumerate(folds):
                assignment[[int(row.weight()) for row in fold.getDataSet()]] = part
            misplaced[title] = ms.Split.from_assignment(labels, assignment, FOLDS).quality.misplaced
    peer = best["Mulan's iterative"]
    return [[name, title, best[title], peer / best[title], misplaced[title]] for title in best]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["emotions", "corel5k"], metavar="NAME")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore", ms.RareLabelWarning)
    rows = [row for name in args.names for row in measure(name, args.runs, name == args.names[0])]
    print(table(["set", "stratification", "seconds", "speed ×", "misplaced"], rows))


if __name__ == "__main__":
    main()
