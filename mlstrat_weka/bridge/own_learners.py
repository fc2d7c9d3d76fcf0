"""A learner that is named by its Java class, and whose options are its bean properties."""

import os
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import jpype

from mlstrat_weka.bridge.jars import classpath, shipped_classes
from mlstrat_weka.bridge.jvm import java, java_errors, user_classpath
from mlstrat_weka.bridge.objects import (
    CLASSIFIER,
    FILTER,
    Serialized,
    load_weka_packages,
    new_classifier,
    new_filter,
    set_options,
)
from mlstrat_weka.errors import InputError

MULAN_LEARNER = "mulan.classifier.MultiLabelLearner"
_MEKA_CLASSIFIER = "meka.classifiers.multilabel.MultiLabelClassifier"
_BASE_PROPERTIES = ("base", "classifier", "baseClassifier")
_NUMBERS = {
    "int": "Integer",
    "long": "Long",
    "short": "Short",
    "double": "Double",
    "float": "Float",
}

LearnerMaker = Callable[[str], Any]
"""Builds a learner from its text, for a property that holds one."""


def is_on_users_classpath(class_name: str) -> bool:
    """Whether the user's own jars or folders have this class. Java is not started."""
    file = class_name.replace(".", "/") + ".class"
    entries = {Path(entry) for entry in user_classpath().split(os.pathsep) if entry}
    for entry in entries - set(classpath()):
        with suppress(OSError, zipfile.BadZipFile):  # Java passes over such entries too.
            if entry.is_dir():
                is_there = (entry / file).is_file()
            else:
                with zipfile.ZipFile(entry) as jar:
                    is_there = file in jar.namelist()
            if is_there:
                return class_name not in shipped_classes()
    return False


def properties_of(class_name: str) -> list[str]:
    return list(_setters(_find(class_name)))


def takes_base(class_name: str) -> bool:
    found = _find(class_name)
    return _base_property(found) is not None or _constructor(found, CLASSIFIER) is not None


def build_own(
    class_name: str, options: Mapping[str, Any], seed: int, make_learner: LearnerMaker
) -> Any:
    """A new object of the class, as a Mulan learner."""
    found, options = _find(class_name), dict(options)
    made = _constructed(found, options)
    setters = _setters(found)
    given = {_property(class_name, name, setters): value for name, value in options.items()}
    if "seed" in setters and "seed" not in given:
        # As with MEKA's learners, seed 0 keeps the default, and so the class's own numbers.
        default = int(made.getSeed()) if hasattr(made, "getSeed") else 0
        given["seed"] = str((default + seed) % 2**31)
    for name, value in given.items():
        with java_errors(f"{class_name}'s {name} cannot be {value}", InputError):
            argument = _converted(value, setters[name].getParameterTypes()[0], make_learner)
            if argument is None:
                kind = setters[name].getParameterTypes()[0].getSimpleName()
                raise InputError(f"{class_name}'s {name} is a {kind}, which no text can set")
            setters[name].invoke(made, jpype.JObject[:]([argument]))
    if isinstance(made, java(MULAN_LEARNER)):
        return made
    return java("mlstrat.bridge.MekaLearner")(made)


def _find(class_name: str) -> Any:
    found = None
    with java_errors(f"the class {class_name} cannot be loaded", InputError):
        if is_on_users_classpath(class_name):
            found = java(class_name).class_
        else:
            load_weka_packages()
            with suppress(java("java.lang.ClassNotFoundException")):
                found = java("weka.core.WekaPackageClassLoaderManager").forName(class_name)
    if found is None:
        raise InputError(
            f"unknown learner {class_name!r}: Java has no such class. Put its jar, or the folder "
            "that holds its package, on CLASSPATH"
        )
    if not (_is_a(found, MULAN_LEARNER) or _is_a(found, _MEKA_CLASSIFIER)):
        problem = f"{class_name} is neither a MultiLabelLearner nor a MEKA classifier"
        if _is_a(found, CLASSIFIER):
            problem += f'. A Weka classifier is a base, as in "BR base={class_name}"'
        raise InputError(problem)
    return found


def _constructed(found: Any, options: dict[str, Any]) -> Any:
    """Takes ``base`` out of the options, or leaves it there under the name of its property."""
    name, plain, with_base = found.getName(), _constructor(found), _constructor(found, CLASSIFIER)
    base = options.pop("base", None)
    if base is not None and plain is not None and (setter := _base_property(found)):
        options[setter] = base
    elif base is not None and with_base is not None:
        return with_base.newInstance(jpype.JObject[:]([new_classifier(base)]))
    elif base is not None:
        raise InputError(f"{name} takes no base")
    if plain is not None:
        return plain.newInstance()
    if with_base is not None:
        raise InputError(f'{name} needs a base, as in "{name} base=J48"')
    raise InputError(f"{name} needs a public constructor that takes nothing, or one Classifier")


def _constructor(found: Any, *type_names: str) -> Any:
    for constructor in found.getConstructors():
        if tuple(kind.getName() for kind in constructor.getParameterTypes()) == type_names:
            return constructor
    return None


def _setters(found: Any) -> dict[str, Any]:
    """By property. Java's own search would miss a setter that returns its object."""
    setters: dict[str, Any] = {}
    for method in sorted(found.getMethods(), key=str):
        name = str(method.getName())
        if name.startswith("set") and name[3:4].isupper() and method.getParameterCount() == 1:
            setters.setdefault(str(java("java.beans.Introspector").decapitalize(name[3:])), method)
    setters.pop("options", None)  # Weka's command line, which would reset the other properties.
    return dict(sorted(setters.items()))


def _base_property(found: Any) -> str | None:
    setters = _setters(found)
    return next((name for name in _BASE_PROPERTIES if name in setters), None)


def _property(class_name: str, option: str, setters: Mapping[str, Any]) -> str:
    for name in setters:
        if name.lower() == option.lower():
            return name
    raise InputError(f"{class_name} has no option {option!r}. Its options: {', '.join(setters)}")


def _converted(value: str | Serialized, kind: Any, make_learner: LearnerMaker) -> Any:
    """The value as an object of a setter's type, or None if there is no way to that type."""
    if isinstance(value, Serialized) or _is_a(kind, CLASSIFIER):
        return new_classifier(value)
    value = str(value)  # A threshold arrives as a number.
    name = str(kind.getName()).removeprefix("java.lang.")
    if name == "String":
        return value
    if name in _NUMBERS or name in _NUMBERS.values():
        return java(f"java.lang.{_NUMBERS.get(name, name)}").valueOf(value)
    if name in ("boolean", "Boolean"):
        return java("java.lang.Boolean").valueOf(_chosen(value, ["true", "false"]))
    if kind.isEnum():
        constants = {str(constant.name()): constant for constant in kind.getEnumConstants()}
        return constants[_chosen(value, list(constants))]
    if _is_a(kind, MULAN_LEARNER):
        return make_learner(value)
    if _is_a(kind, FILTER):
        return new_filter(value)
    if _is_a(kind, "weka.core.OptionHandler"):  # Such as a kernel or a distance.
        class_name, *options = java("weka.core.Utils").splitOptions(value)
        made = java("weka.core.Utils").forName(kind, class_name, None)
        set_options(made, options)
        return made
    return None


def _chosen(value: str, choices: list[str]) -> str:
    for choice in choices:
        if choice.lower() == value.lower():
            return choice
    raise java("java.lang.Exception")(f"it must be one of {', '.join(choices)}")


def _is_a(found: Any, interface: str) -> bool:
    return bool(java(interface).class_.isAssignableFrom(found))
