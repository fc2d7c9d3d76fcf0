"""From any way of naming learners to those that a fold can train."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner

AnyLearner = Learner | SklearnLearner


def named_learners(given: object, groups: Any) -> dict[str, tuple[AnyLearner, int]]:
    """Each learner by its name in the tables, with what it adds to a fold's seed."""

    def as_learner(one: Any) -> tuple[AnyLearner, int]:
        if hasattr(one, "java_learner"):  # Ours then get the data as Weka has it, not as numbers.
            return one.java_learner(), seed_of(one.random_state)
        return (SklearnLearner(one, groups) if hasattr(one, "fit") else Learner(one)), 0

    if isinstance(given, Mapping):
        named = {str(name): as_learner(one) for name, one in given.items()}
    else:
        named, seen = {}, Counter[str]()
        listed = given if isinstance(given, list | tuple) else [given]
        for learner, offset in dict.fromkeys(map(as_learner, listed)):
            seen[name := str(learner)] += 1
            named[name + f" ({seen[name]})" * (seen[name] > 1)] = learner, offset
    if not named:
        raise InputError("no learner was given")
    return named


def seed_of(random_state: object) -> int:
    if not isinstance(random_state, int | np.integer | None):
        raise InputError(f"random_state must be a whole number, not {random_state!r}")
    return int(random_state or 0)
