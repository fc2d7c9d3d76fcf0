"""``mlstrat doctor``: tries each part of the set-up, and says what to do about a broken one."""

import argparse
import platform
import sys
from collections.abc import Callable
from importlib import metadata

import numpy as np

from mlstrat_weka._text import to_json
from mlstrat_weka._version import __version__
from mlstrat_weka.bridge.jars import own_jars
from mlstrat_weka.bridge.jvm import describe_java
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import JavaError
from mlstrat_weka.evaluation.cross_validation import cross_validate
from mlstrat_weka.formats.loading import load
from mlstrat_weka.plugin.install import installed_folder
from mlstrat_weka.splitting.stratify import stratify

_CHILD_TIME_LIMIT = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    # Each required check builds on those before it.
    required: dict[str, Callable[[], str]] = {
        "Python": _python,
        "Splitting": _splitting,
        "Jars": lambda: ", ".join(jar.name for jar in own_jars()),
        "Java": describe_java,
        "Mulan": lambda: _mulan(None),
        "Child processes": lambda: _mulan(_CHILD_TIME_LIMIT),
    }
    optional: dict[str, Callable[[], tuple[str, str]]] = {
        "Dask": lambda: _optional_package("distributed"),
        "Weka plugin": _plugin,
    }
    findings, healthy = {}, True
    for name, check in required.items():
        try:
            findings[name] = ("ok", check()) if healthy else ("skipped", "needs the above")
        except JavaError as error:
            findings[name], healthy = ("failed", str(error)), False
    findings |= {name: check() for name, check in optional.items()}

    if args.json:
        checks = {name: {"status": s, "detail": detail} for name, (s, detail) in findings.items()}
        print(to_json({"ok": healthy, "checks": checks}))
    else:
        for name, (status, detail) in findings.items():
            print(f"{name:16} {status:8} {detail}")
    return 0 if healthy else 1


def _python() -> str:
    return f"{platform.python_version()} at {sys.executable}, mlstrat-weka {__version__}"


def _tiny_data() -> Dataset:
    labels = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (10, 1))
    return load(labels * 4.0 - 2, labels)


def _splitting() -> str:
    sizes = stratify(_tiny_data().labels, 2).sizes
    return f"made parts of {sizes[0]} and {sizes[1]} rows with numba {metadata.version('numba')}"


def _mulan(time_limit: float | None) -> str:
    result = cross_validate(_tiny_data(), folds=2, time_limit=time_limit)
    return f"BR over LibLINEAR ran, with micro AUC {result.scores['micro_auc'].mean():.2f}"


def _plugin() -> tuple[str, str]:
    folder = installed_folder()
    return ("ok", f"in {folder}") if folder else ("absent", "optional: mlstrat install-plugin")


def _optional_package(package: str) -> tuple[str, str]:
    try:
        return "ok", f"{package} {metadata.version(package)}"
    except metadata.PackageNotFoundError:
        return "absent", f"optional: pip install {package}"
