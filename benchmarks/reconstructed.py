"""The four learners that Mulan lacks, beside BR and ML-kNN, in three folds with default options.

The time is the CPU time of the first fold, as a multiple of that of BR over J48.
"""

import sys
import time

import pandas as pd

import mlstrat_weka as ms
from tests.real_data import load_set

LEARNERS = ("BR", "MLkNN", "MLC45", "AdaBoostMR", "RankSVM", "MMAC")
MEASURES = ["hamming_loss", "micro_f1", "ranking_loss"]


def timed(data, learner, fold):
    start = time.process_time()
    scores = ms.cross_validate(data, learner, [fold], measures=MEASURES).scores
    return scores[MEASURES], time.process_time() - start


def main(names):
    for name in names:
        data = load_set(name)
        folds = ms.stratify(data.labels, 3).folds()
        timed(data, "BR base=ZeroR", folds[0])  # Starts Java, outside the times.
        _, peer = timed(data, "BR base=J48", folds[0])
        table = {}
        for learner in LEARNERS:
            scores, seconds = zip(*(timed(data, learner, fold) for fold in folds), strict=True)
            table[learner] = pd.concat(scores).mean().to_dict() | {"time": seconds[0] / peer}
        print(f"{name}: BR over J48 takes {peer:.1f} s")
        print(pd.DataFrame(table).T.round(3).to_string(), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["emotions", "medical", "yeast", "enron"])
