"""Starts the one JVM of this process, quietly, and turns Java's failures into ours."""

import gc
import importlib
import locale
import logging
import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import jpype
import jpype.config
from numpy.typing import NDArray

from mlstrat_weka.bridge.jars import classpath, own_jars
from mlstrat_weka.errors import InputError, JavaError

_INSTALL_JAVA = (
    "Mulan needs Java 11 or later. Install it (apt install default-jre, brew install openjdk, or "
    "conda install -c conda-forge openjdk) and put it on PATH or in JAVA_HOME. "
    "Splitting works without Java"
)
_USUAL_STACK, _LARGEST_JAVA_STACK = 8 << 20, 64 << 20
_starting = threading.Lock()
_heap: str | None = None
_is_forked_from_java = False


def start_jvm(heap: str | None = None) -> None:
    """Start Java with Mulan, Weka and LibLINEAR. Whatever needs Java calls this by itself.

    A JVM that is already running, such as one from python-weka-wrapper3's ``jvm.start()``, gets
    our jars added; its heap cannot change.

    Parameters
    ----------
    heap : str or None, default None
        The most memory that Java may take, such as ``"8g"``. None leaves Java's default, a quarter
        of the machine's memory.

    Raises
    ------
    JavaError
        If Java is missing or runs with another heap, or this process was forked after it started.
    """
    check_heap(heap)
    _refuse_after_fork()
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
    megabytes = 0
    if size:
        megabytes = int(size[1]) * {"m": 1, "g": 1024}[size[2]]
    if not 16 <= megabytes <= 4096 * 1024:
        raise InputError(f"heap must be a size from 16m to 4096g, such as 8g, not {heap!r}")


def find_java() -> str:
    """The JVM's library. Says what to install where Java or the jars are missing."""
    _refuse_after_fork()
    try:
        library: str = jpype.getDefaultJVMPath()
    except (
        jpype.JVMNotFoundException,
        jpype.JVMNotSupportedException,
        OSError,
        subprocess.CalledProcessError,  # From macOS's java_home, where it knows no Java.
    ) as error:
        library = _library_on_path()
        if not library:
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
    root = logging.getLogger()
    placeholder = logging.NullHandler()
    root.addHandler(placeholder)
    try:
        return importlib.import_module(module)
    finally:
        root.removeHandler(placeholder)


@contextmanager
def java_errors(doing: str, kind: type[Exception] = JavaError) -> Iterator[None]:
    """Raise a Java exception as ``kind``, with its chain of causes in the message."""
    _refuse_after_fork()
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
        if kind is JavaError:
            place = next((frame for frame in frames if "mulan." in frame), None)
            if place:
                message += f" (at {place})"
        raise kind(message) from error


def _library_on_path() -> str:
    """JPype does not look on PATH. The program there may be a stub, so ask it for its home."""
    program = shutil.which("java")
    if not program:
        return ""
    asked = [program, "-XshowSettings:properties", "-version"]
    settings = subprocess.run(asked, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    home = re.search(r"java\.home = (.+)", settings.stderr.decode(locale.getencoding(), "replace"))
    if not home:
        return ""
    for place in ("bin/server/jvm.dll", "lib/server/libjvm.so", "lib/server/libjvm.dylib"):
        library = Path(home[1].strip(), place)
        if library.exists():
            return str(library)
    return ""


def _heap_megabytes() -> int:
    return int(java("java.lang.Runtime").getRuntime().maxMemory()) >> 20


def _launch(heap: str | None) -> None:
    global _heap
    library = find_java()
    options = [
        "-Xrs",  # Ctrl-C and other signals stay Python's.
        "-Djava.awt.headless=true",
    ]
    # Weka brings only these. Looking for native ones prints warnings.
    for name in ("BLAS", "LAPACK", "ARPACK"):
        options.append(f"-Dcom.github.fommil.netlib.{name}=com.github.fommil.netlib.F2j{name}")
    if heap:
        options.append(f"-Xmx{heap}")
    options += _stack_options()
    # This collector suits batch work, and takes a fifth off Mulan's time. Java refuses two.
    if not _user_sets("GC"):
        options.append("-XX:+UseParallelGC")
        options += _young_generation(heap)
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


def _young_generation(heap: str | None) -> list[str]:
    """Left alone, that collector lets short-lived objects fill a gigabyte, and is no faster."""
    if heap or any(map(_user_sets, ("-Xm", "NewSize", "NewRatio", "HeapSize", "MaxRAM"))):
        return []  # Our size might not fit in theirs.
    return [f"-Xmn{min(16 * (os.cpu_count() or 1), 256)}m"]


def _user_sets(text: str) -> bool:
    return any(text in os.environ.get(name, "") for name in ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"))


def _stack_options() -> list[str]:
    """Leave Python's main thread all of its stack.

    On Linux, Java puts guard pages into that stack at the depth of its own threads' stacks, 1 MB by
    default. Native code that goes deeper, such as OpenBLAS's parallel LU, then kills the process.
    """
    if sys.platform != "linux":
        return []
    import resource

    unguarded = ["-XX:+UnlockExperimentalVMOptions", "-XX:+DisablePrimordialThreadGuardPages"]
    if _user_sets("-Xss") or _user_sets("ThreadStackSize"):
        return unguarded
    limit, _ = resource.getrlimit(resource.RLIMIT_STACK)
    if limit == resource.RLIM_INFINITY or limit > _LARGEST_JAVA_STACK:
        # Every Java thread would reserve as much, and endless recursion would fill it.
        return [f"-Xss{_LARGEST_JAVA_STACK >> 10}k", *unguarded]
    # Guard pages at the limit take nothing away, and make endless recursion in Java an exception.
    return [f"-Xss{max(limit, _USUAL_STACK) >> 10}k"]


def _refuse_after_fork() -> None:
    if _is_forked_from_java:
        raise JavaError(
            "this process was forked from one that runs Java, and Java does not survive a fork. "
            'Start processes with spawn: multiprocessing.get_context("spawn"), or '
            'multiprocessing_context="spawn" in a PyTorch loader. Splitting works here all the same'
        )


def _let_go_after_fork() -> None:
    """A forked child has none of Java's threads, so whatever waits for one waits for ever.

    JPype does so after a garbage collection, and at exit.
    """
    global _is_forked_from_java
    if jpype.isJVMStarted() or _starting.locked():
        _is_forked_from_java = True
        jpype.config.onexit = False
        gc.callbacks[:] = [f for f in gc.callbacks if getattr(f, "__module__", "") != "_jpype"]


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go_after_fork)


def _starting_classpath() -> str:
    if not jpype.isJVMStarted():
        return ""
    return str(jpype.JClass("java.lang.System").getProperty("java.class.path"))


@cache
def _add_missing_jars() -> None:
    for jar in classpath():
        if str(jar) not in _starting_classpath():
            jpype.addClassPath(jar)
