"""The changes to results, each of which outdates the tasks that were stored before it."""

import re
from typing import NamedTuple

from mlstrat_weka.errors import EvaluationWarning, warn


class Correction(NamedTuple):
    learners: str
    """A regular expression, which is searched for in ``Learner.description``."""
    reason: str


# A task is stored with the length of this list, so add to its end and never remove an entry.
# A learner that gains an option has a new description, so its tasks run again in any case.
CORRECTIONS = [
    Correction(r"^PS .* threshold=(?!0\.21$)", "PS ignored its threshold"),
    Correction(
        r"\bmeka\..*?\b(RAkEL|FW|RandomSubspaceML|RT)\b",
        "MEKA's RAkEL, FW, RandomSubspaceML and RT had unscaled confidences, cut at 0.5",
    ),
    Correction(r"\bAdaBoostMH\b", "AdaBoostMH was Mulan's, which often predicts a constant"),
    Correction(r"\bMLC45\b", "MLC45 pruned too little"),
    Correction(r"(?<!meka\.)\b(HMC|HOMER)\b", "HMC and HOMER trained on nodes with no rows"),
    Correction(r"\bMMP\b", "MMP had no bias"),
    Correction(r"\bSelect(Max|Min)\b", "SelectMax and SelectMin could pick an absent label"),
    Correction(
        r"\b(Copy(Weight)?|Select(Max|Min|Random)|Ignore)\b",
        "Copy, Select and Ignore gave no confidences, which hid their ties",
    ),
    Correction(r"\bSelectRandom\b", "SelectRandom ignored the seed"),
    Correction(r"\bmeka\.PSUpdateable\b", "PSUpdateable learnt nothing from under 1,000 rows"),
    Correction(r"\bPCC\b", "PCC could leave out every label after the twentieth"),
    Correction(r"\bmeka\.RAkEL\b(?!.* M=)", "MEKA's RAkEL had too few subsets to hold every label"),
]


def is_outdated(learner: str, known: int | None, release: str | None) -> bool:
    """For a task that had ``known`` corrections. Those of 0.1.0 and 0.2.0 tell only the release."""
    if known is None:
        known = 0 if release == "0.1.0" else 1
    for one in CORRECTIONS[known:]:
        if re.search(one.learners, learner):
            message = f"some stored tasks run again, since they are from a time when {one.reason}"
            warn(message, EvaluationWarning)
            return True
    return False


def warn_of_convention() -> None:
    """For a task of 0.3.0 or earlier. It stays in the store, as one of Mulan's convention."""
    warn(
        "some stored tasks run again, since they have Mulan's convention, which breaks ties by "
        'position and scores undefined labels. --convention mulan (convention="mulan" in Python) '
        "reuses them",
        EvaluationWarning,
    )
