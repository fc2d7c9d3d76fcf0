"""Java objects that a user chose: classifiers and filters by command line, or as bytes."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

import jpype

from mlstrat_weka.bridge.jvm import java, java_errors
from mlstrat_weka.errors import InputError
from mlstrat_weka.pickling import Stored

CLASSIFIER = "weka.classifiers.Classifier"
FILTER = "weka.filters.Filter"
LIBLINEAR = "weka.classifiers.functions.LibLINEAR"
# LibLINEAR's own defaults give confidences of 0 or 1, which make MAP depend on the row order.
LOGISTIC = f"{LIBLINEAR} -S 0 -C 1 -B 1 -P"
TREE = "weka.classifiers.trees.J48"

_FAMILIES = ("bayes", "functions", "lazy", "meta", "misc", "rules", "trees")
_PACKAGES = [f"weka.classifiers.{family}" for family in _FAMILIES]
_MEKA_PACKAGES = [
    f"meka.classifiers.multilabel{family}"
    for family in ("", ".meta", ".incremental", ".incremental.meta")
]
_FILTER_PACKAGES = [
    "weka.filters",
    "weka.filters.unsupervised.attribute",
    "weka.filters.unsupervised.instance",
    "weka.filters.supervised.attribute",
    "weka.filters.supervised.instance",
]
_loading = threading.Lock()


@dataclass(frozen=True)
class Serialized(Stored):
    """A snapshot of a Java object. It can be pickled, and gives any number of fresh copies."""

    class_name: str
    content: bytes = field(repr=False)
    title: str = field(default="", compare=False)
    """For people to read. Different objects may share it."""

    @classmethod
    def of(cls, given: object, interface: str) -> Self:
        """``given`` is a JPype object, or a python-weka-wrapper3 object that holds one."""
        jobject: Any = getattr(given, "jobject", given)
        if not isinstance(jobject, java(interface)):
            raise InputError(f"expected a name or a {interface}, not {type(given).__name__}")
        stream = java("java.io.ByteArrayOutputStream")()
        with java_errors("the object cannot be copied for each fold", InputError):
            java("weka.core.SerializationHelper").write(stream, jobject)
        name = str(jobject.getClass().getSimpleName())
        return cls(name, bytes(stream.toByteArray()), _title(jobject))

    def copy(self) -> Any:
        load_weka_packages()
        return self.copy_without_packages()

    def copy_without_packages(self) -> Any:
        stream = java("java.io.ByteArrayInputStream")(self.content)
        return java("weka.core.SerializationHelper").read(stream)

    def __str__(self) -> str:
        return f"{self.class_name}#{hashlib.sha256(self.content).hexdigest()[:12]}"


def _title(jobject: Any) -> str:
    """``J48 -M 10`` or ``ClassifierChain(J48 -M 10)``: the options if they are not the defaults."""
    name = str(jobject.getClass().getSimpleName())
    for getter in ("getBaseClassifier", "getBaseLearner"):
        if hasattr(jobject, getter):
            return f"{name}({_title(getattr(jobject, getter)())})"
    if isinstance(jobject, java("weka.core.OptionHandler")):
        with suppress(TypeError):  # It has no default constructor.
            if list(jobject.getOptions()) == list(type(jobject)().getOptions()):
                return name
        return f"{name} {java('weka.core.Utils').joinOptions(jobject.getOptions())}"
    return name


def new_classifier(source: str | Serialized) -> Any:
    """A Weka classifier, from a snapshot or from its class name and options."""
    if isinstance(source, Serialized):
        return source.copy()
    return _parsed(source).copy_without_packages()


def new_filter(command_line: str) -> Any:
    """A Weka filter, from its class name and options."""
    load_weka_packages()
    return _made(command_line, FILTER, "filter", _FILTER_PACKAGES)


def filters_in_turn(*names: str) -> Any:
    """One filter that applies these unsupervised filters of attributes."""
    flags = [f"-F weka.filters.unsupervised.attribute.{name}" for name in names]
    return new_filter(" ".join(["MultiFilter", *flags]))


@cache
def _parsed(command_line: str) -> Serialized:
    if command_line not in (LOGISTIC, TREE):
        load_weka_packages()
    packages = _MEKA_PACKAGES if command_line.startswith("meka.") else _PACKAGES + _MEKA_PACKAGES
    return Serialized.of(_made(command_line, CLASSIFIER, "classifier", packages), CLASSIFIER)


def _made(command_line: str, interface: str, kind: str, packages: Sequence[str]) -> Any:
    with java_errors(f"cannot make the Weka {kind} {command_line!r}", InputError):
        name, *options = java("weka.core.Utils").splitOptions(command_line)
        made = _find_class(name, kind, packages).getConstructor().newInstance()
        if not isinstance(made, java(interface)):
            raise InputError(f"{name} is not a Weka {kind}")
        set_options(made, options)
    return made


def set_options(classifier: Any, options: Sequence[str]) -> None:
    """Weka's classes pass over an option that they do not know, so check that none is left."""
    unread = jpype.JString[:](options)
    if isinstance(classifier, java("weka.core.OptionHandler")):
        classifier.setOptions(unread)
    java("weka.core.Utils").checkForRemainingOptions(unread)


def _find_class(name: str, kind: str, packages: Sequence[str]) -> Any:
    """Weka's own search takes a second, and cannot tell Logistic from SimpleLogistic."""
    short = name.removeprefix("meka.")
    for full_name in (name, *(f"{package}.{short}" for package in packages)):
        with suppress(java("java.lang.ClassNotFoundException")):
            return java("weka.core.WekaPackageClassLoaderManager").forName(full_name)
    raise InputError(
        f"Weka has no {kind} {name!r}. Give its full class name, and install its package or "
        "put its jar on CLASSPATH"
    )


def load_weka_packages() -> None:
    """The user's classes may come from installed packages. The defaults spare that wait."""
    manager = java("weka.core.WekaPackageManager")
    with _loading:
        # Unless it is offline, Weka first asks its repository for news.
        was_offline, manager.m_offline = manager.m_offline, True
        try:
            manager.loadPackages(False, True, False)
        finally:
            manager.m_offline = was_offline
