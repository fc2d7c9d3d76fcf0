"""Every learner with its defaults, beside ``BR base=ZeroR``, which ignores the features.

Each trains on two thirds of a set. Name learners to run only those.
"""

import sys
import warnings

import mlstrat_weka as ms
from mlstrat_weka.bridge.meka_learners import MEKA_LEARNERS
from mlstrat_weka.bridge.mulan_learners import LEARNERS
from tests.real_data import load_set

SETS = ("emotions", "yeast", "medical")
MEASURES = ["hamming_loss", "micro_f1", "ranking_loss"]
MOST_SECONDS = 600


def cell(data, split, learner):
    try:
        result = ms.cross_validate(data, learner, split, holdout=True, time_limit=MOST_SECONDS)
    except (ms.JavaError, ms.InputError) as error:
        print(error, file=sys.stderr)
        return "failed"
    scores = result.scores.reindex(columns=MEASURES).iloc[0]
    return " / ".join(f"{score:.3f}".replace("nan", "-") for score in scores)


def main(learners):
    sets = [load_set(name) for name in SETS]
    splits = [ms.stratify(data.labels, (0.67, 0.33), method="iterative") for data in sets]
    print(f"| Learner | {' | '.join(SETS)} |")
    for learner in learners:
        cells = [cell(data, split, learner) for data, split in zip(sets, splits, strict=True)]
        print(f"| `{learner}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ms.RareLabelWarning)
    every = [name for name in (*LEARNERS, *MEKA_LEARNERS) if name != "HMC"]
    main(sys.argv[1:] or ["BR base=ZeroR", *every])
