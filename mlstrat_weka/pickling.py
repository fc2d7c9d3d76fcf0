"""Keeps the pickles of public objects readable while the code moves.

A pickle names a class by its module. Ours give a stable name instead, which ``_HOMES`` resolves,
and a version with their state. So there are two things to do when a class in a pickle changes:

- If it moves, correct its line in ``_HOMES``. If the module that it leaves is in ``_RELEASED``
  and stays, add ``__getattr__ = released_names(__name__)`` to that module.
- If its fields change, raise its ``_version``, and bring older states up to date in ``_upgraded``.
"""

import copyreg
import sys
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from mlstrat_weka.errors import InputError

State = dict[str, Any]
_Class = TypeVar("_Class", bound=type)
_PACKAGE = "mlstrat_weka"

# Where each private name in a pickle is today. A public one is its own stable name.
_HOMES = {
    "ArffHeader": "formats.arff.header:Header",
    "ArffSource": "formats.arff.reader:ArffSource",
    "Attribute": "data.table:Attribute",
    "Captured": "splitting.keys:Captured",
    "CheckedSplit": "splitting.review.check:CheckedSplit",
    "CocoSet": "formats.detection.coco:CocoSet",
    "Column": "splitting.keys:Keys",
    "Constraints": "splitting.options:Constraints",
    "CsvHeader": "formats.csv.header:Header",
    "CsvSource": "formats.csv.reader:CsvSource",
    "Dialect": "formats.csv.records:Dialect",
    "Duplicates": "splitting.keys:Duplicates",
    "FastTextSource": "formats.fasttext:FastTextSource",
    "Groups": "splitting.groups:Groups",
    "Inferred": "splitting.keys:Inferred",
    "InputFile": "data.files:InputFile",
    "JsonArraySource": "formats.json_array:JsonArraySource",
    "JsonLinesSource": "formats.json_lines:JsonLinesSource",
    "Key": "evaluation.result:Key",
    "LabelError": "labels.reading:LabelError",
    "Labels": "labels.matrix:Labels",
    "LibSvmSource": "formats.libsvm:LibSvmSource",
    "MemorySource": "formats.memory:MemorySource",
    "Origin": "splitting.resolving:Origin",
    "Outcome": "evaluation.running.task:Outcome",
    "ParquetSource": "formats.parquet:ParquetSource",
    "Parts": "splitting.parts:Parts",
    "Resolved": "splitting.resolving:Resolved",
    "Serialized": "bridge.objects:Serialized",
    "Spread": "labels.statistics:Spread",
    "Statistics": "labels.statistics:Statistics",
    "Table": "data.table:Table",
    "TableLayout": "formats.csv.reader:TableLayout",
    "TaskRefusedError": "evaluation.running.runner:TaskRefusedError",
    "VocSet": "formats.detection.voc:VocSet",
    "YoloSet": "formats.detection.yolo:YoloSet",
    "_Sizes": "formats.libsvm:_Sizes",
    "_Taken": "data.dataset:_Taken",
    "from_bytes": "evaluation.models.model:from_bytes",
}

# What pickles from 0.1.0 and 0.2.0 look for in each module, with the stable name where it differs.
_RELEASED = {
    "bridge.scoring": "Outcome",
    "data.dataset": "Dataset _Taken",
    "evaluation.estimators": "MekaClassifier MulanClassifier load_model",
    "evaluation.model": "from_bytes",
    "evaluation.result": "Evaluation Key",
    "evaluation.runner": "TaskRefusedError",
    "evaluation.task": "Outcome",
    "formats.arff": "ArffSource",
    "formats.arff_header": "Header=ArffHeader",
    "formats.csv.header": "Header=CsvHeader",
    "formats.csv.reader": "CsvSource TableLayout",
    "formats.csv_header": "Header=CsvHeader",
    "formats.csv_records": "Dialect",
    "formats.csv_source": "CsvSource",
    "formats.dataset": "Dataset",
    "formats.files": "InputFile",
    "formats.json_lines": "JsonLinesSource",
    "formats.libsvm": "LibSvmSource _Sizes",
    "formats.parquet": "ParquetSource",
    "formats.table": "Attribute Table",
    "groups": "Groups",
    "labels.reading": "LabelError",
    "options": "Constraints",
    "parts": "Parts",
    "quality": "Quality",
    "split": "Split sample stratify",
    "statistics": "Spread Statistics describe",
}


class Stored:
    """A base for whatever a public object's pickle holds."""

    _version: ClassVar[int] = 1

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        stably_named(cls)

    def __getstate__(self) -> State:
        state: Any = super().__getstate__()
        return {**(state or {}), "_version": self._version}

    def __setstate__(self, state: State) -> None:
        state = dict(state)
        version = state.pop("_version", 0)
        if version > self._version:
            raise InputError(f"this {type(self).__name__} is from a later release; upgrade")
        state = self._upgraded(state, version) if version < self._version else state
        getattr(super(), "__setstate__", vars(self).update)(state)

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        """An older state in today's form. Those of 0.1.0 and 0.2.0 both have the version 0."""
        return state


def stably_named(cls: _Class) -> _Class:
    """Also a decorator for named tuples, which can have no base. Their fields may only grow."""
    package, _, module = cls.__module__.partition(".")
    names = [name for name, home in _HOMES.items() if home == f"{module}:{cls.__name__}"]
    names += [cls.__name__] * (cls.__name__ in sys.modules[_PACKAGE].__all__)
    if package == _PACKAGE and names:

        def reduced(thing: Any) -> Any:
            if isinstance(thing, tuple):
                return call, (names[0], *thing)
            return blank, (names[0],), thing.__getstate__()

        copyreg.pickle(cls, reduced)
    return cls


def renamed(state: State, **new_names: str) -> State:
    """For ``_upgraded``: the state with some fields under new names."""
    return {new_names.get(name, name): value for name, value in state.items()}


def released_names(module: str) -> Callable[[str], Any]:
    """A ``__getattr__`` for a module, with what the releases had there."""
    entries = (entry.split("=") for entry in _RELEASED[module.partition(".")[2]].split())
    stable_names = {entry[0]: entry[-1] for entry in entries}

    def lookup(name: str) -> Any:
        if name not in stable_names:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return _find(stable_names[name])

    return lookup


# Pickles name these two functions, so they can never move.
def blank(name: str) -> Any:
    return object.__new__(_find(name))


def call(name: str, *arguments: Any) -> Any:
    return _find(name)(*arguments)


def _find(name: str) -> Any:
    return resolve_name(f"{_PACKAGE}.{_HOMES[name]}" if name in _HOMES else f"{_PACKAGE}:{name}")


class ReleasedModules(MetaPathFinder, Loader):
    """Supplies the modules that are gone. Python asks it only after finding no such file."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        return ModuleSpec(name, self) if package == _PACKAGE and module in _RELEASED else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = released_names(module.__name__)
