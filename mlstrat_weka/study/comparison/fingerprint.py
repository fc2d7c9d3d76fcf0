"""A hash of an estimator's parameters and code, so that a changed one meets no stored score.

The user's own code is hashed as it is in memory, since a notebook's has no file and a module's file
may have been edited since its import. An installed package is hashed by its files.
"""

import copyreg
import dis
import hashlib
import os
import secrets
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from scipy.stats import rv_continuous, rv_discrete

from mlstrat_weka.errors import EvaluationWarning, warn
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner

_COMPILED = tuple(EXTENSION_SUFFIXES)
_IMMUTABLE = 1 << 8  # The flag of a built-in type.


def estimator_key(learner: SklearnLearner) -> str:
    """What its tasks are stored under."""
    from sklearn.base import clone  # It takes a second, which Mulan's learners are spared.

    try:
        return f"{learner}#{fingerprint(clone(learner.estimator))}"
    except Exception as error:  # The user's own code runs here.
        warn(
            f"{learner} is trained anew in every run, since a change to it could not be seen: "
            f"{error}",
            EvaluationWarning,
        )
        return f"{learner}#{secrets.token_hex()}"


def fingerprint(value: object) -> str:
    """The same in every process. It raises an error where a part cannot be pickled."""
    digest, packages = hashlib.sha256(), set[Path]()
    # Holding each object keeps its id from being used again.
    seen: dict[int, tuple[int, object]] = {}
    waiting = [value]
    while waiting:
        one = waiting.pop()
        if isinstance(one, bytes):
            digest.update(b"%d:" % len(one) + one)
        elif one is None or type(one) in (bool, int, float, complex, str, type(...)):
            digest.update(ascii(one).encode() + b",")
        elif id(one) in seen and not isinstance(one, tuple | frozenset):
            digest.update(b"@%d," % seen[id(one)][0])
        else:
            if not isinstance(one, tuple | frozenset):  # Python shares equal ones at will.
                seen[id(one)] = len(seen), one
            parts = list(_parts(one, packages))
            waiting += [*parts, len(parts), type(one).__name__]
    for package in sorted(packages):
        for file in _files_of(package):
            if file.endswith(".py"):
                digest.update(Path(file).read_bytes())
            elif file.endswith(_COMPILED):  # These can be too large to read.
                status = Path(file).stat()
                digest.update(b"%d,%d" % (status.st_size, status.st_mtime_ns))
    return digest.hexdigest()


def _files_of(package: Path) -> Iterator[str]:
    yield str(package)
    for folder, below, names in os.walk(package):
        below[:] = sorted({*below} - {"tests", "__pycache__"})
        yield from (f"{folder}/{name}" for name in sorted(names))


def _parts(one: Any, packages: set[Path]) -> Iterator[object]:
    """All that decides how an object behaves."""
    if type(one) in (list, tuple):
        yield from one
    elif type(one) in (set, frozenset):
        yield from sorted(map(fingerprint, one))
    elif type(one) is dict:
        yield from one.items()
    elif isinstance(one, CodeType):
        yield from (
            one.co_code,
            one.co_consts,
            one.co_names,
            one.co_varnames,
            one.co_exceptiontable,
        )
    elif isinstance(one, FunctionType):
        yield from _function_parts(one, packages)
    elif isinstance(one, type):
        yield one.__qualname__
        # A class that exec() or type() has made may name a module that does not hold it.
        held = getattr(sys.modules.get(one.__module__), one.__name__, None) is one
        if not (_is_library(one.__module__, packages) and (held or one.__flags__ & _IMMUTABLE)):
            yield from (one.__bases__, _members(vars(one)))
    elif isinstance(one, ModuleType):
        yield one.__name__
        if not _is_library(one.__name__, packages):
            yield _members(vars(one))
    elif isinstance(one, MethodType):
        yield from (one.__func__, one.__self__)
    elif isinstance(one, property):
        yield from (one.fget, one.fset)
    elif isinstance(one, cached_property):
        yield one.func
    elif isinstance(one, rv_continuous | rv_discrete):  # A search draws with a seed of its own.
        yield from (type(one), one.__getstate__() | {"_random_state": None})
    elif hasattr(one, "__wrapped__") and _is_library(type(one).__module__, packages):
        yield one.__wrapped__  # Such as a static method, or a function with a cache or compiled.
    else:
        reducer = copyreg.dispatch_table.get(type(one))
        reduced = reducer(one) if reducer else one.__reduce_ex__(4)
        if isinstance(reduced, str):  # A compiled function, which pickles as its name.
            _is_library(getattr(one, "__module__", None), packages)
            reduced = (reduced,)
        for part in reduced:  # The order in which an object got its attributes means nothing.
            unordered = sorted(part.items()) if isinstance(part, dict) else part
            yield list(part) if isinstance(part, Iterator) else unordered


def _function_parts(function: FunctionType, packages: set[Path]) -> Iterator[object]:
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
    if not _is_library(function.__globals__.get("__name__"), packages):
        yield from (*_used_by(function.__code__, function.__globals__), _members(vars(function)))
    elif "<locals>" not in function.__qualname__ and _is_library(function.__module__, packages):
        yield function.__module__, function.__qualname__
        return
    # A library's decorator holds the user's function here.
    yield from (cell.cell_contents for cell in function.__closure__ or ())


def _members(namespace: Mapping[str, object]) -> dict[str, object]:
    """Without what Python adds for its own book-keeping."""
    return {
        name: member
        for name, member in sorted(namespace.items())
        if isinstance(member, FunctionType | staticmethod | classmethod)
        or not (name.startswith(("__", "_abc_")) or isinstance(member, MemberDescriptorType))
    }


def _used_by(code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
    """The global values that the code reads, and the modules that it imports as it runs."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield namespace.get(step.argval)
        elif step.opname == "IMPORT_NAME":
            level, names = (earlier.argval for earlier in steps[place - 2 : place])
            with suppress(ImportError):
                yield __import__(step.argval, namespace, None, names, level)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_by(constant, namespace)


def _is_library(module: str | None, packages: set[Path]) -> bool:
    """Whether its files stand for the module's code. They are then added to ``packages``."""
    top = (module or "").partition(".")[0]
    file = Path(getattr(sys.modules.get(module or ""), "__file__", None) or "")
    installed = top == "mlstrat_weka" or {"site-packages", "dist-packages"} & {*file.parts}
    if installed and file.name:
        packages.add(next((folder for folder in file.parents[::-1] if folder.name == top), file))
    elif file.name.endswith(_COMPILED):
        packages.add(file)
    else:
        is_pythons = not file.name or file.is_relative_to(sysconfig.get_path("stdlib"))
        return is_pythons and top in sys.stdlib_module_names
    return True
