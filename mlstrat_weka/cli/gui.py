"""``mlstrat gui``: the Weka that python-weka-wrapper3 brings, with the plugin on its class path."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mlstrat_weka.bridge.jars import classpath
from mlstrat_weka.bridge.jvm import check_heap
from mlstrat_weka.data.files import InputFile, plain_name
from mlstrat_weka.errors import InputError, InputWarning, JavaError, warn
from mlstrat_weka.formats.arff.header import read_header
from mlstrat_weka.formats.mulan_xml import find_label_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="open this file, with its labels set"
    )
    parser.add_argument("--heap", metavar="SIZE", help="the most memory for Java, such as 8g")


def run(args: argparse.Namespace) -> None:
    check_heap(args.heap)
    if args.file and not args.file.is_file():
        raise InputError(f"{args.file} is not a file")
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise JavaError("Weka's GUI needs a display, and DISPLAY is not set")
    command = [_java()]
    if args.heap:
        command.append(f"-Xmx{args.heap}")
    jars = [str(jar) for jar in classpath()]
    # Java ignores CLASSPATH beside -cp, and it may hold the user's own learners.
    if own_classes := os.environ.get("CLASSPATH"):
        jars.append(own_classes)
    command += [
        # weka.jar's manifest asks for this, but only `java -jar` reads the manifest.
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        # Looking for a native ARPACK, which Weka does not bring, would print warnings.
        "-Dcom.github.fommil.netlib.ARPACK=com.github.fommil.netlib.F2jARPACK",
        "-cp",
        os.pathsep.join(jars),
        "mlstrat.internal.WekaLauncher",
    ]
    environment = {**os.environ, "MLSTRAT_PYTHON": sys.executable}
    with _unwinding_on_signals(), TemporaryDirectory(prefix="mlstrat-") as scratch:
        command += [str(path.absolute()) for path in _labels_and_data(args.file, Path(scratch))]
        status = subprocess.run(command, env=environment, check=False).returncode
    if status:
        raise JavaError(f"Weka ended with exit code {status}. It needs Java 11 or later")


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """These end Python at once, and ``subprocess.run`` ends its child only on an exception."""
    asked = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # One that is ignored, as under nohup, stays so. Only the main thread may set handlers.
    is_main = threading.current_thread() is threading.main_thread()
    fatal = [number for number in asked if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _labels_and_data(path: Path | None, scratch: Path) -> list[Path]:
    """The XML file from which ``mlstrat split`` would take the labels, and then the file."""
    if path is None:
        return []
    file = InputFile.at(path)
    if file.plain_name.suffix.lower() != ".arff":
        return [path]
    try:
        names = {attribute.name for attribute in read_header(file).attributes}
        label_file, _ = find_label_file(file, names)
    except InputError as error:
        # The Explorer may still open the file, and it is a place to mend it.
        warn(f"set labelsXml in the filter yourself, since {error}", InputWarning)
        return [path]
    if label_file is None:
        return [path]
    if label_file.path.suffix.lower() == ".xml":
        return [label_file.path, path]
    # The filter reads no compressed XML.
    unpacked = scratch / plain_name(label_file.path).name
    unpacked.write_bytes(label_file.content)
    return [unpacked, path]


def _java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = (home and shutil.which("java", path=Path(home) / "bin")) or shutil.which("java")
    if not java:
        raise JavaError(
            "there is no java in JAVA_HOME or on PATH. Install Java 11 or later, with its "
            "desktop parts (apt install default-jre, or conda install -c conda-forge openjdk)"
        )
    return java
