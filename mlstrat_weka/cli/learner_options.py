"""The flags that choose learners, shared by the commands that train."""

import argparse

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.meka_learners import MEKA_LEARNERS
from mlstrat_weka.bridge.mulan_learners import LEARNERS
from mlstrat_weka.errors import InputError


def add_learner_options(parser: argparse._ActionsContainer, several: bool = True) -> None:
    parser.add_argument(
        "--learner",
        action="append",
        metavar="L",
        help="a name with options, such as 'RAkEL subset=4' or 'meka.RAkEL -k 4'"
        + "; repeat it to compare learners" * several
        + f" (default: BR). The names: {', '.join([*LEARNERS, *MEKA_LEARNERS])}",
    )
    parser.add_argument(
        "--base",
        metavar="CLASSIFIER",
        help="a Weka class with its options, such as 'J48 -C 0.1', for each learner that takes "
        "a base and names none",
    )


def learners_from(texts: list[str] | None, base: str | None) -> list[Learner]:
    """From the values of ``--learner`` and ``--base``."""
    learners = [Learner(text) for text in texts or ["BR"]]
    if base is None:
        return learners
    if not any(learner.wants_base for learner in learners):
        raise InputError("--base cannot apply: each learner names its own base, or takes none")
    return [Learner(learner, base) if learner.wants_base else learner for learner in learners]
