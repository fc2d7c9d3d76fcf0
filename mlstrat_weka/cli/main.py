"""Finds the command that was asked for, runs it, and turns its errors into exit codes."""

import argparse
import atexit
import functools
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

from mlstrat_weka._version import __version__
from mlstrat_weka.errors import InputError, JavaError

# Each is a module of this package with add_arguments(parser) and run(args). Only the one that
# was asked for is imported, which keeps start-up short.
COMMANDS = {
    "demo": "split a generated data set, then evaluate it with Mulan",
    "describe": "print a data set's statistics and its rare labels",
    "split": "write stratified folds or parts",
    "sample": "write one stratified sample of an exact size",
    "convert": "write any input as ARFF for Mulan or MEKA",
    "check": "score an existing split",
    "compare": "show all methods side by side",
    "evaluate": "cross-validate Mulan or MEKA learners on stratified folds",
    "train": "train a learner on all rows, and save the model",
    "predict": "predict the labels of new rows with a saved model",
    "study": "make the thesis's tables and figures",
    "rank": "compare learners over several data sets",
    "fetch": "download a data set from the Mulan repository",
    "install-plugin": "install the plugin into Weka or MEKA, or remove it",
    "gui": "open the Weka GUI with the plugin ready",
    "classpath": "print the jars that a plain Java program needs",
    "doctor": "check the set-up",
}


def build_parser(command: str | None) -> argparse.ArgumentParser:
    """The parser, with the options of ``command`` alone."""
    parser = argparse.ArgumentParser(
        prog="mlstrat", description="Stratified sampling of multi-label data."
    )
    parser.add_argument("--version", action="version", version=f"mlstrat {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == command:
            module = importlib.import_module(f"mlstrat_weka.cli.{name.replace('-', '_')}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 on success, 1 on a failure, 2 on bad input and 130 on Ctrl-C."""
    if argv is None:
        argv = sys.argv[1:]
    command = argv[0] if argv else None
    # Each different warning is shown once.
    warn = functools.cache(lambda message: _tell(f"warning: {message}"))
    try:
        args = build_parser(command).parse_args(argv)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(str(message))
            status: int | None = args.run(args)
        sys.stdout.flush()
    except InputError as error:
        _tell(f"error: {error}")
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (JavaError, OSError) as error:
        _tell(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        _tell("interrupted")
        return 130
    return status or 0


def console() -> int:
    """``main`` as a whole process."""
    # Imports leave few cycles but very many objects. Collecting among them, during start-up and
    # again at exit, would take a sixth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Redirected output on Windows is in a code page such as cp1252, which lacks most letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    return main()


def _tell(message: str) -> None:
    print(f"mlstrat: {message}", file=sys.stderr)
