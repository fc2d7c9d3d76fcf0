"""The changes to learners' results, each of which outdates the tasks that were stored before it."""

import re
from typing import NamedTuple


class Correction(NamedTuple):
    learners: str
    """A regular expression, which is searched for in ``Learner.description``."""
    reason: str


# A task is stored with the length of this list, so add to its end and never remove an entry.
CORRECTIONS = [
    Correction(r"^PS .* threshold=(?!0\.21$)", "PS ignored its threshold"),
    Correction(
        r"\bmeka\..*?\b(RAkEL|FW|RandomSubspaceML|RT)\b",
        "MEKA's RAkEL, FW, RandomSubspaceML and RT had unscaled confidences, cut at 0.5",
    ),
]


def corrections_in(release: str | None) -> int:
    """How many corrections the two releases had whose tasks do not say."""
    return 0 if release == "0.1.0" else 1


def missed_correction(learner: str, known: int) -> str | None:
    """Why a result is wrong that was computed when only ``known`` corrections had been made."""
    return next(
        (one.reason for one in CORRECTIONS[known:] if re.search(one.learners, learner)), None
    )
