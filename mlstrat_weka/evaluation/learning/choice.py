"""From any way of naming learners to those that a fold can train."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.evaluation.folds import Plan
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner
from mlstrat_weka.evaluation.learning.tuning import Tuned, java_learner

AnyLearner = Learner | Tuned | SklearnLearner
_FOLDS_IN_JAVA = re.compile("OneThreshold|SCut|Stacking|MetaLabeler|CVParameterSelection")


def named_learners(given: object) -> dict[str, tuple[AnyLearner, int]]:
    """Each learner by its name in the tables, with what it adds to a fold's seed."""
    if isinstance(given, Mapping):
        named = {str(name): as_learner(one) for name, one in given.items()}
    else:
        named, seen = {}, Counter[str]()
        listed = given if isinstance(given, list | tuple) else [given]
        for learner, offset in dict.fromkeys(map(as_learner, listed)):
            name = str(learner)
            seen[name] += 1
            if seen[name] > 1:
                name = f"{name} ({seen[name]})"
            named[name] = learner, offset
    if not named:
        raise InputError("no learner was given")
    return named


def as_learner(one: Any) -> tuple[AnyLearner, int]:
    if hasattr(one, "java_learner"):  # Ours then get the data as Weka has it, not as numbers.
        return one.java_learner(), one.java_seed()
    return (SklearnLearner(one) if hasattr(one, "fit") else java_learner(one)), 0


def uses_groups(learner: AnyLearner) -> bool:
    """Whether it makes folds of its training rows."""
    return isinstance(learner, Tuned) or bool(_searches_in(learner))


def warn_of_lost_groups(learners: Iterable[AnyLearner], plan: Plan) -> None:
    """A search whose folds divide groups prefers the values that best recognise a group."""
    for learner in learners:
        if plan.resolved.lost_groups and uses_groups(learner):
            raise InputError(
                "the split was made with groups but does not hold them, so the inner folds of "
                f"{learner} would divide them. Pass them again, with groups= or --groups"
            )
        if plan.groups is None:
            continue
        is_in_java = not isinstance(learner, SklearnLearner)
        own = _FOLDS_IN_JAVA.search(learner.description) if is_in_java else None
        if own:
            warn(
                f"in {learner}, the inner folds of {own[0]} may divide the groups, as it makes "
                "them in Java",
                SplitWarning,
            )
        for search, obstacle in _searches_in(learner):
            if obstacle:
                warn(
                    f"in {learner}, the inner folds of {type(search).__name__} may divide the "
                    f"groups, as {obstacle}",
                    SplitWarning,
                )


def _searches_in(learner: AnyLearner) -> list[tuple[Any, str | None]]:
    if not isinstance(learner, SklearnLearner):
        return []
    from mlstrat_weka.evaluation.learning.searches import searches_in  # It imports scikit-learn.

    return list(searches_in(learner.estimator))
