"""The flags that choose learners, shared by the commands that train."""

import argparse
import pkgutil
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlstrat_weka.bridge.learners import Learner, is_class_name
from mlstrat_weka.bridge.meka_learners import MEKA_LEARNERS
from mlstrat_weka.bridge.mulan_learners import LEARNERS
from mlstrat_weka.bridge.own_learners import takes_base
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.learning.tuning import Tuned, java_learner
from mlstrat_weka.study.sets import check_names

_IN_PYTHON = re.compile(r"[\w.]+:[\w.]+")
# A learner's own options come after a space, so a sign in the first word follows a name.
_NAMED = re.compile(r"([^\s=]+)=(.*)", re.DOTALL)


def add_learner_options(parser: argparse._ActionsContainer, several: bool = True) -> None:
    explanation = (
        "a name with options, such as 'RAkEL subset=4' or 'meka.RAkEL -k 4', or with values to "
        "tune, as in 'MLkNN k=5|10|15 tune_by=micro_f1 tune_folds=3'. The name may be "
        "a Java class on CLASSPATH, as in 'my.Learner k=5'. MODULE:NAME is a "
        "scikit-learn estimator, its class, or a function that makes it."
    )
    if several:
        explanation += " Repeat the flag to compare learners."
    names = ", ".join([*LEARNERS, *MEKA_LEARNERS])
    parser.add_argument(
        "--learner",
        action="append",
        metavar="L",
        help=f"{explanation} (default: BR). The names: {names}",
    )
    parser.add_argument(
        "--base",
        metavar="CLASSIFIER",
        help="a Weka class with its options, such as 'J48 -C 0.1', for each learner that takes "
        "a base and names none",
    )


def learners_from(texts: Sequence[str] | None, base: str | None) -> list[Any]:
    """From the values of ``--learner`` and ``--base``. Without any text, the learner is BR.

    ``MODULE:NAME`` gives a scikit-learn estimator, and any other text a ``Learner`` or ``Tuned``.
    """
    learners: list[Any] = []
    is_base_used = False
    for text in texts or ["BR"]:
        if _IN_PYTHON.fullmatch(text):
            learners.append(_imported(text))
        elif base is not None and _wants_base(java_learner(text)):
            learners.append(java_learner(text, base))
            is_base_used = True
        else:
            learners.append(java_learner(text))
    if base is not None and not is_base_used:
        raise InputError("--base cannot apply: each learner names its own base, or takes none")
    return learners


def named_learners_from(texts: Sequence[str] | None, base: str | None) -> dict[str, Any]:
    """As ``learners_from``, by their names in tables, which ``NAME=L`` sets. No text gives none."""
    if not texts:
        return {}
    given_names, plain_texts = zip(*map(_name_and_text, texts), strict=True)
    learners = learners_from(plain_texts, base)
    names = []
    for given_name, text, learner in zip(given_names, plain_texts, learners, strict=True):
        if given_name:
            names.append(given_name)
        elif _IN_PYTHON.fullmatch(text):
            names.append(text.partition(":")[2])
        else:
            names.append(str(learner))
    check_names(names, "learners", "NAME=LEARNER")
    return dict(zip(names, learners, strict=True))


def import_from_working_folder() -> None:
    """Python does this for a script, but not for an installed command."""
    sys.path.insert(0, str(Path.cwd()))


def _wants_base(learner: Learner | Tuned) -> bool:
    if is_class_name(learner.name):  # Only this case needs Java.
        return learner.base is None and takes_base(learner.name)
    return learner.wants_base


def _name_and_text(text: str) -> tuple[str, str]:
    if named := _NAMED.fullmatch(text):
        return named[1], named[2]
    return "", text


def _imported(text: str) -> object:
    import_from_working_folder()
    try:
        found = pkgutil.resolve_name(text)
        if isinstance(found, type) or not hasattr(found, "fit"):
            found = found()
    except Exception as error:  # The user's own code runs here.
        raise InputError(
            f"cannot make the learner {text}: {type(error).__name__}: {error}"
        ) from error
    if not hasattr(found, "fit"):
        raise InputError(f"{text} gives a {type(found).__name__}, which is no estimator with fit")
    return found
