"""The searches inside a scikit-learn estimator, and how the rows' groups reach their folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import VotingClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import TargetEncoder

from mlstrat_weka.evaluation.learning.tuning import INNER_EFFORT, Tuned
from mlstrat_weka.sklearn import MultilabelStratifiedKFold

_PASS_ALL_ROWS = (
    Pipeline | FeatureUnion | ColumnTransformer | OneVsRestClassifier | MultiOutputClassifier
) | (ClassifierChain | VotingClassifier)
_DEFAULT_FOLDS = 5  # As in scikit-learn.


def searches_in(estimator: Any) -> Iterator[tuple[Any, str | None]]:
    """Each estimator that makes folds, with the reason why they cannot follow groups, if any."""
    for inner, hider in _nested(estimator):
        cv = inner.get_params(deep=False).get("cv", "")
        if _tunes(inner):
            _, last = last_step(estimator)
            if inner is last and hider is None:
                yield inner, None
            else:
                yield inner, f"it is inside {type(hider or estimator).__name__}"
        elif isinstance(cv, str) or (cv is None and isinstance(inner, ClassifierChain)):
            continue
        elif hider is not None:
            yield inner, f"it gets its rows from {type(hider).__name__}"
        elif isinstance(inner, TargetEncoder):
            yield inner, "it makes its own folds"
        elif not (cv is None or isinstance(cv, int | np.integer) or _takes_groups(cv)):
            yield inner, f"its cv, a {type(cv).__name__}, takes none. Give a number of folds"
        else:
            yield inner, None


def give_groups(estimator: Any, groups: NDArray[Any], seed: int) -> dict[str, Any]:
    """Make the searches keep these groups whole. Returns the keywords that ``fit`` then needs."""
    keywords = {}
    for search, obstacle in list(searches_in(estimator)):
        if obstacle is not None:
            continue
        if _tunes(search):
            prefix = ""
            if not get_config()["enable_metadata_routing"]:
                prefix, _ = last_step(estimator)
            keywords[f"{prefix}groups"] = groups
        else:
            cv = search.cv or _DEFAULT_FOLDS
            if not hasattr(cv, "split"):
                cv = MultilabelStratifiedKFold(cv, random_state=seed, effort=INNER_EFFORT)
            search.set_params(cv=_WithGroups(cv, groups))
    return keywords


def seeded(estimator: Any, seed: int) -> Any:
    """A copy. A Java learner under a search gets the seed that it would get without."""
    estimator = clone(estimator)
    if only_searches_java(estimator):
        for ours in java_estimators(estimator):
            ours.set_params(random_state=seed + ours.java_seed())
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unseeded, seed % 2**32))


def java_estimators(estimator: Any) -> list[Any]:
    return [inner for inner, _ in _nested(estimator) if hasattr(inner, "java_learner")]


def _nested(value: Any, hider: Any = None) -> Iterator[tuple[Any, Any]]:
    """Each estimator in a value, with the outermost one above it that may pass on other rows."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for one in value:
            yield from _nested(one, hider)
    elif hasattr(value, "get_params") and not isinstance(value, type):
        yield value, hider
        parameters = value.get_params(deep=False)
        resamples = any(hasattr(step, "fit_resample") for _, step in parameters.get("steps", ()))
        passes_all = isinstance(value, _PASS_ALL_ROWS) and not (resamples or parameters.get("cv"))
        if hider is None and not passes_all:
            hider = value
        yield from _nested(parameters, hider)


def last_step(estimator: Any) -> tuple[str, Any]:
    """The end of any pipelines, and the prefix with which a keyword of ``fit`` reaches it."""
    prefix = ""
    while isinstance(estimator, Pipeline):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator


def only_searches_java(estimator: Any) -> bool:
    """Whether the rows reach one of our estimators as they are."""
    if isinstance(estimator, Pipeline):
        *before, last = (step for _, step in estimator.steps)
        return all(step in (None, "passthrough") for step in before) and only_searches_java(last)
    if type(estimator).__module__.startswith("sklearn.model_selection"):
        return only_searches_java(estimator.estimator)
    return hasattr(estimator, "java_learner")


@dataclass(frozen=True, eq=False)
class _WithGroups:
    """A splitter that knows its groups, since not every estimator can pass them on."""

    splitter: Any
    groups: NDArray[Any]

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Any:
        return self.splitter.split(X, y, self.groups)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> Any:
        return self.splitter.get_n_splits(X, y, self.groups)


def _tunes(estimator: Any) -> bool:
    return hasattr(estimator, "java_learner") and isinstance(estimator.java_learner(), Tuned)


def _takes_groups(cv: Any) -> bool:
    """scikit-learn's splitters declare it. Any other gets them, and is trusted."""
    if type(cv).__module__.startswith("sklearn."):
        return bool(cv.get_metadata_routing().consumes("split", ["groups"]))
    return hasattr(cv, "split")
