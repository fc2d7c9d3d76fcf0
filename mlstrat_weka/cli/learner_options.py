"""The flags that choose learners, shared by the commands that train."""

import argparse

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.meka_learners import MEKA_LEARNERS
from mlstrat_weka.bridge.mulan_learners import LEARNERS
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.learning.tuning import Tuned, java_learner


def add_learner_options(parser: argparse._ActionsContainer, several: bool = True) -> None:
    parser.add_argument(
        "--learner",
        action="append",
        metavar="L",
        help="a name with options, such as 'RAkEL subset=4' or 'meka.RAkEL -k 4', or with values "
        "to tune, as in 'MLkNN k=5|10|15 tune_by=micro_f1 tune_folds=3'"
        + "; repeat it to compare learners" * several
        + f" (default: BR). The names: {', '.join([*LEARNERS, *MEKA_LEARNERS])}",
    )
    parser.add_argument(
        "--base",
        metavar="CLASSIFIER",
        help="a Weka class with its options, such as 'J48 -C 0.1', for each learner that takes "
        "a base and names none",
    )


def learners_from(texts: list[str] | None, base: str | None) -> list[Learner | Tuned]:
    """From the values of ``--learner`` and ``--base``."""
    texts = texts or ["BR"]
    bases = [base if java_learner(text).wants_base else None for text in texts]
    if base is not None and base not in bases:
        raise InputError("--base cannot apply: each learner names its own base, or takes none")
    return list(map(java_learner, texts, bases))
