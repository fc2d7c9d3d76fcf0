"""What an estimator's tasks are stored under: its classes' names and all its parameters.

Its text will not do, since scikit-learn shortens a long one. Its code is no part of the key.
"""

import hashlib
import io
import pickle
import secrets
import sys
from operator import attrgetter
from types import FunctionType

import numpy as np

from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner


def estimator_key(learner: SklearnLearner, name: str) -> str:
    """``name`` is the learner's in the tables."""
    from sklearn.base import clone  # It takes a second, which Mulan's learners are spared.

    content = io.BytesIO()
    try:
        _Parameters(content, name).dump(clone(learner.estimator, safe=False))
    except Exception:  # The user's own code runs here. Without a key, nothing is ever reused.
        return f"{learner}#{secrets.token_hex()}"
    return f"{learner}#{hashlib.sha256(content.getvalue()).hexdigest()}"


class _Parameters(pickle.Pickler):
    """Writes the same bytes in every process."""

    def __init__(self, file: io.BytesIO, learner_name: str) -> None:
        super().__init__(file, protocol=4)
        self.fast = True  # Otherwise the bytes show which equal values are one object.
        self._learner_name = learner_name

    def persistent_id(self, value: object) -> str | None:
        if isinstance(value, type | FunctionType):
            name = f"{value.__module__}:{value.__qualname__}"
            # Two lambdas have one name, so the learners that hold them must be told apart.
            return name if _is_known_by_name(value) else f"{name} of {self._learner_name}"
        if isinstance(value, set | frozenset):
            return repr(sorted(map(repr, value)))
        if isinstance(value, np.random.RandomState) and _is_copy_of_global(value):
            return "the global generator"
        return None


def _is_copy_of_global(generator: np.random.RandomState) -> bool:
    """Each of SciPy's distributions holds one, and a search never draws from it."""
    state = np.random.get_state()  # noqa: NPY002
    return pickle.dumps(generator.get_state()) == pickle.dumps(state)


def _is_known_by_name(value: type | FunctionType) -> bool:
    try:
        return attrgetter(value.__qualname__)(sys.modules[value.__module__]) is value
    except (KeyError, AttributeError):
        return False
