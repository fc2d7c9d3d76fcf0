"""Starts the one JVM of this process, quietly, and turns Java's failures into ours."""

import importlib
import locale
import logging
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import jpype
from numpy.typing import NDArray

from mlstrat_weka.bridge.jars import classpath, own_jars
from mlstrat_weka.errors import InputError, JavaError

_INSTALL_JAVA = (
    "Mulan needs Java 11 or later. Install it (apt install default-jre, brew install openjdk, or "
    "conda install -c conda-forge openjdk) and put it on PATH or in JAVA_HOME. "
    "Splitting works without Java"
)
_starting = threading.Lock()
_heap: str | None = None


def start_jvm(heap: str | None = None) -> None:
    """Start Java with Mulan, Weka and LibLINEAR. Whatever needs Java calls this by itself.

    A JVM that is already running, such as one from python-weka-wrapper3's ``jvm.start()``, gets
    our jars added; its heap cannot change.

    Args:
        heap: str or None, default None. The most memory that Java may take, such as ``"8g"``.
            None leaves Java's default, a quarter of the machine's memory.
    """
    check_heap(heap)
    with _starting:
        if not jpype.isJVMStarted():
            _launch(heap)
        elif heap not in (None, _heap):
            raise JavaError(
                f"Java is running already, so its heap cannot become {heap}. "
                "Restart Python and call start_jvm(heap=...) before anything else uses Java"
            )
        _add_missing_jars()


def can_train_here(heap: str | None) -> bool:
    """Whether this process's JVM suits, or is still to be started.

    Weka copies learners through its own class loader, which cannot see jars that came late.
    """
    if not jpype.isJVMStarted():
        return True
    start_jvm()
    added = jpype.getClassPath(env=False).split(os.pathsep)
    return heap in (None, _heap) and all(jar in _starting_classpath() for jar in added)


def check_heap(heap: str | None) -> None:
    """A heap that Java cannot start with would end the whole process, so refuse it first."""
    if heap is None:
        return
    size = re.fullmatch(r"([0-9]{1,7})([mg])", str(heap).lower())
    if not size or not 16 <= int(size[1]) * (1024 if size[2] == "g" else 1) <= 4096 * 1024:
        raise InputError(f"heap must be a size from 16m to 4096g, such as 8g, not {heap!r}")


def find_java() -> str:
    """The JVM's library. Says what to install where Java or the jars are missing."""
    try:
        library: str = jpype.getDefaultJVMPath()
    except (
        jpype.JVMNotFoundException,
        jpype.JVMNotSupportedException,
        OSError,
        subprocess.CalledProcessError,  # From macOS's java_home, where it knows no Java.
    ) as error:
        if not (library := _library_on_path()):
            raise JavaError(f"no Java was found. {_INSTALL_JAVA}") from error
    own_jars()
    return library


def describe_java() -> str:
    """The versions of Java and Weka, and the heap."""
    setting = java("java.lang.System").getProperty
    return (
        f"{setting('java.version')} at {setting('java.home')}, heap {_heap_megabytes():,} MB, "
        f"Weka {java('weka.core.Version').VERSION}"
    )


def user_classpath() -> str:
    """CLASSPATH, what was given to ``jpype.addClassPath``, and what Java was started with."""
    return os.pathsep.join(filter(None, [jpype.getClassPath(), _starting_classpath()]))


def java(class_name: str) -> Any:
    """A Java class."""
    start_jvm()
    return jpype.JClass(class_name)


def java_array(array: NDArray[Any]) -> Any:
    """A copy of a NumPy array, made in one go."""
    return jpype.JArray.of(array)


def wrapper(module: str) -> ModuleType:
    """A module of python-weka-wrapper3, whose import would otherwise configure root logging."""
    root, placeholder = logging.getLogger(), logging.NullHandler()
    root.addHandler(placeholder)
    try:
        return importlib.import_module(module)
    finally:
        root.removeHandler(placeholder)


@contextmanager
def java_errors(doing: str, kind: type[Exception] = JavaError) -> Iterator[None]:
    """Raise a Java exception as ``kind``, with its chain of causes in the message."""
    try:
        yield
    except jpype.JException as error:
        causes = [error]
        while causes[-1].getCause() is not None:
            causes.append(causes[-1].getCause())
        if any(isinstance(cause, java("java.lang.OutOfMemoryError")) for cause in causes):
            megabytes = _heap_megabytes()
            more = f"{megabytes // 512 + 1}g"
            raise JavaError(
                f"{doing}: Java ran out of heap at {megabytes} MB. Raise it with --heap {more}, "
                f'or heap="{more}" in cross_validate or start_jvm'
            ) from error
        texts = [
            str(cause.toString()).strip().removeprefix("java.lang.Exception: ")
            for cause in causes
            if not isinstance(cause, java("java.util.concurrent.ExecutionException"))
        ]
        message = f"{doing}: {', caused by '.join(texts)}"
        frames = (str(frame) for frame in causes[-1].getStackTrace())
        if kind is JavaError and (place := next((f for f in frames if "mulan." in f), None)):
            message += f" (at {place})"
        raise kind(message) from error


def _library_on_path() -> str:
    """JPype does not look on PATH. The program there may be a stub, so ask it for its home."""
    if not (program := shutil.which("java")):
        return ""
    asked = [program, "-XshowSettings:properties", "-version"]
    settings = subprocess.run(asked, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    home = re.search(r"java\.home = (.+)", settings.stderr.decode(locale.getencoding(), "replace"))
    places = ("bin/server/jvm.dll", "lib/server/libjvm.so", "lib/server/libjvm.dylib")
    found = [Path(home[1].strip(), place) for place in places] if home else []
    return next((str(library) for library in found if library.exists()), "")


def _heap_megabytes() -> int:
    return int(java("java.lang.Runtime").getRuntime().maxMemory()) >> 20


def _launch(heap: str | None) -> None:
    global _heap
    library = find_java()
    options = [
        "-Xrs",  # Ctrl-C and other signals stay Python's.
        "-Djava.awt.headless=true",
        # Weka brings only these. Looking for native ones prints warnings.
        *(
            f"-Dcom.github.fommil.netlib.{name}=com.github.fommil.netlib.F2j{name}"
            for name in ("BLAS", "LAPACK", "ARPACK")
        ),
        *([f"-Xmx{heap}"] if heap else []),
    ]
    # This collector suits batch work, and takes a fifth off Mulan's time. Java refuses two.
    if not any("GC" in os.environ.get(name, "") for name in ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")):
        options.append("-XX:+UseParallelGC")
    jars = [*map(str, classpath()), *user_classpath().split(os.pathsep)]
    try:
        jpype.startJVM(library, *options, classpath=jars, convertStrings=True, interrupt=False)
    except (OSError, RuntimeError) as error:
        if "cannot be restarted" in str(error):
            raise JavaError(
                "Java was stopped, and cannot start twice in one process. Restart Python, and "
                "leave out jvm.stop()"
            ) from error
        raise JavaError(f"Java did not start ({error}). {_INSTALL_JAVA}") from error
    _heap = heap
    # A later jvm.start() by the user then does nothing, where it would fail.
    vars(wrapper("weka.core.jvm"))["started"] = True


def _starting_classpath() -> str:
    if not jpype.isJVMStarted():
        return ""
    return str(jpype.JClass("java.lang.System").getProperty("java.class.path"))


@cache
def _add_missing_jars() -> None:
    for jar in classpath():
        if str(jar) not in _starting_classpath():
            jpype.addClassPath(jar)
