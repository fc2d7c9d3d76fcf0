"""Whatever changes an estimator's results changes its key, and nothing else does."""

import os
import subprocess
import sys
import threading

import pytest
from sklearn.dummy import DummyClassifier

import mlstrat_weka as ms
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner
from mlstrat_weka.study.comparison.fingerprint import estimator_key, fingerprint

CELL = """
import functools
import numpy as np
from scipy.stats import uniform
from sklearn.base import BaseEstimator
from sklearn.model_selection import RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

LEVEL = 0.11
WORDS = {"one", "two", "three", "four"}

@functools.cache
def helper(x, power=12):
    return [x**power + 13 for word in WORDS] or helper(x)

def scaler(factor):
    return lambda X: X * factor

class Parent(BaseEstimator):
    margin = 14

    @property
    def offset(self):
        return 15

    @staticmethod
    def squash(x):
        return np.tanh(x)

    def transform(self, X):
        return X + 16

class Mine(Parent):
    def __init__(self, weights=None):
        self.weights = weights

    def fit(self, X, y, sample_weight=None):
        import own_tools
        self.cut_ = helper(LEVEL) * own_tools.size() + 17
        return self

weights = np.zeros(5000)
weights[2500] = 18
steps = make_pipeline(FunctionTransformer(scaler(19)), Mine(weights))
estimator = RandomizedSearchCV(steps, {"mine__weights": uniform(0, 20)})
"""
TOOLS = "def size():\n    return 21\n"


@pytest.fixture
def key_of(monkeypatch):
    def key(cell=CELL, tools=TOOLS, name="__main__"):
        """As in a notebook, no code has a file."""
        monkeypatch.setitem(sys.modules, "own_tools", module := type(sys)("own_tools"))
        exec(tools, vars(module))
        exec(cell, namespace := {"__name__": name} if name else {})
        return estimator_key(SklearnLearner(namespace["estimator"]))

    return key


@pytest.mark.filterwarnings("error")
def test_every_change_to_parameters_or_code_changes_the_key(key_of):
    changes = [(str(number), "99") for number in range(11, 21)]
    changes += [("tanh", "sin"), ("four", "five"), ("X * factor", "X / factor")]
    keys = [key_of(CELL.replace(*change)) for change in changes]
    keys += [key_of(), key_of(tools=TOOLS.replace("21", "99"))]
    assert len(set(keys)) == len(keys)


def test_a_class_that_passes_for_a_built_in_one_is_hashed_too(key_of):
    assert key_of(name=None) != key_of(CELL.replace("17", "99"), name=None)


def test_comments_other_code_and_a_fit_leave_the_key_alone(key_of):
    cell = "# Mine\n\n" + CELL + "def other(): pass\nnp.random.rand()\nsteps[1].cut_ = 3"
    assert key_of(cell) == key_of()


def test_the_key_is_the_same_in_another_process(key_of, tmp_path):
    (tmp_path / "own_tools.py").write_text(TOOLS)
    script = (
        f"{CELL}\nfrom {estimator_key.__module__} import estimator_key, SklearnLearner\n"
        "print(estimator_key(SklearnLearner(estimator)))"
    )
    options = {"cwd": tmp_path, "text": True, "env": os.environ | {"PYTHONHASHSEED": "1"}}
    assert subprocess.check_output([sys.executable, "-c", script], **options).strip() == key_of()


def test_a_package_that_is_installed_again_with_other_code_changes_the_key(tmp_path, monkeypatch):
    (package := tmp_path / "site-packages" / "installed_models").mkdir(parents=True)
    (package / "__init__.py").write_text("class Model: pass")
    monkeypatch.syspath_prepend(package.parent)
    model = __import__("installed_models").Model()
    before = fingerprint(model)
    (package / "maths.py").write_text("RATE = 2")
    assert fingerprint(model) != before


def test_an_estimator_that_cannot_be_hashed_is_never_taken_for_stored():
    learner = SklearnLearner(DummyClassifier(constant=threading.Lock()))
    with pytest.warns(ms.EvaluationWarning, match="trained anew in every run"):
        assert estimator_key(learner) != estimator_key(learner)
