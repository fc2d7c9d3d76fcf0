"""The Mulan, Weka and MEKA components, set up to call this interpreter for their splits."""

import sys
from collections.abc import Sequence
from typing import Any

from mlstrat_weka.bridge.jvm import java, java_errors, wrapper
from mlstrat_weka.errors import InputError, JavaError

_Options = str | Sequence[str]


def mulan_stratifier(method: str = "optimized", seed: int = 0) -> Any:
    """An ``mlstrat.mulan.Stratifier``, for Java code that takes a ``mulan.data.Stratification``."""
    stratifier = java("mlstrat.mulan.Stratifier")(method, int(seed))
    stratifier.setPython(sys.executable)
    return stratifier


def mulan_evaluator(method: str = "optimized", seed: int = 0) -> Any:
    """An ``mlstrat.mulan.StratifiedEvaluator``: Mulan's ``Evaluator`` with stratified folds."""
    return java("mlstrat.mulan.StratifiedEvaluator")(mulan_stratifier(method, seed))


def weka_filter(options: _Options = "") -> Any:
    """``MultiLabelStratify`` as a python-weka-wrapper3 ``Filter``.

    ``options`` are those of Weka's command line, as a list or a text: ``"-R 73-last -N 5 -F 2"``.
    """
    component = _configured("weka.filters.unsupervised.instance.MultiLabelStratify", options)
    return wrapper("weka.filters").Filter(jobject=component)


def meka_evaluator(name: str = "StratifiedCrossValidation", options: _Options = "") -> Any:
    """``StratifiedCrossValidation`` or ``StratifiedPercentageSplit``, with its options.

    MEKA is not included: its jars must be in ``CLASSPATH`` before Java starts.
    """
    names = ("StratifiedCrossValidation", "StratifiedPercentageSplit")
    if name not in names:
        raise InputError(f"unknown evaluator {name!r}. Use {' or '.join(names)}")
    try:
        java("meka.experiment.evaluators.Evaluator")
    except TypeError:
        raise JavaError(
            "MEKA is not on the class path. Put the jars of its lib folder in CLASSPATH, "
            "and start Python again"
        ) from None
    return _configured(f"meka.experiment.evaluators.{name}", options)


def _configured(class_name: str, options: _Options) -> Any:
    component = java(class_name)()
    with java_errors(f"the options {options!r}", InputError):
        if isinstance(options, str):
            options = java("weka.core.Utils").splitOptions(options)
        component.setOptions([str(option) for option in options])
    if not str(component.getPython()):
        component.setPython(sys.executable)
    return component
