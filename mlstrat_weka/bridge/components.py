"""The Mulan, Weka and MEKA components, set up to call this interpreter for their splits."""

import sys
from collections.abc import Sequence
from typing import Any

from mlstrat_weka.bridge.jvm import java, java_errors, wrapper
from mlstrat_weka.errors import InputError

_Options = str | Sequence[str]


def mulan_stratifier(method: str = "optimized", seed: int = 0) -> Any:
    """Make a stratifier for Java code that takes a ``mulan.data.Stratification``.

    Parameters
    ----------
    method : str, default "optimized"
        A method of ``stratify``.
    seed : int, default 0
        It gives the same parts as in ``stratify``.

    Returns
    -------
    Java object
        A Java ``mlstrat.mulan.Stratifier`` that calls this interpreter. Its setters take the other
        options.
    """
    stratifier = java("mlstrat.mulan.Stratifier")(method, int(seed))
    stratifier.setPython(sys.executable)
    return stratifier


def mulan_evaluator(method: str = "optimized", seed: int = 0) -> Any:
    """Make Mulan's ``Evaluator`` with stratified folds.

    Parameters
    ----------
    method : str, default "optimized"
        A method of ``stratify``.
    seed : int, default 0
        It gives the same folds as in ``stratify``.

    Returns
    -------
    Java object
        A Java ``mlstrat.mulan.StratifiedEvaluator`` that calls this interpreter.
    """
    return java("mlstrat.mulan.StratifiedEvaluator")(mulan_stratifier(method, seed))


def weka_filter(options: _Options = "") -> Any:
    """Make the Weka filter ``MultiLabelStratify``.

    Parameters
    ----------
    options : str or sequence of str, default ""
        The flags of Weka's command line, such as ``"-R 73-last -N 5 -F 2"``.

    Returns
    -------
    weka.filters.Filter
        A python-weka-wrapper3 ``Filter``. It calls this interpreter unless ``-python`` is given.

    Raises
    ------
    InputError
        If a flag is unknown or its value cannot be read.
    """
    component = _configured("weka.filters.unsupervised.instance.MultiLabelStratify", options)
    return wrapper("weka.filters").Filter(jobject=component)


def meka_evaluator(name: str = "StratifiedCrossValidation", options: _Options = "") -> Any:
    """Make an evaluator for MEKA's Experimenter.

    Parameters
    ----------
    name : str, default "StratifiedCrossValidation"
        That, or "StratifiedPercentageSplit".
    options : str or sequence of str, default ""
        The evaluator's flags, such as ``"-F 5"``.

    Returns
    -------
    Java object
        The Java evaluator. It calls this interpreter unless ``-python`` is given.

    Raises
    ------
    InputError
        If the name or a flag is unknown, or a flag's value cannot be read.
    """
    names = ("StratifiedCrossValidation", "StratifiedPercentageSplit")
    if name not in names:
        raise InputError(f"unknown evaluator {name!r}. Use {' or '.join(names)}")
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
