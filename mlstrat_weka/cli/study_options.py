"""What ``study`` and ``rank`` share: their data sets, their folder and their way of running."""

import argparse
import sys
import unicodedata
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge.instances import check_mulan_labels
from mlstrat_weka.cli.data_options import add_ignore_option, add_reading_options, load_from
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.locating import SetFiles, locate
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.running.runner import run_tasks
from mlstrat_weka.study.report.folder import Layout, Report, open_store, summary, write_report
from mlstrat_weka.study.store import Store
from mlstrat_weka.study.trials import Runner

SET_HELP = "a known name, a file, or NAME=FILE,FILE,..."


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="the folder that has the named sets (default: download them into your cache)",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="give it again to resume"
    )
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace files in --out that this command did not write",
    )
    parser.add_argument("--json", action="store_true", help="print every table as JSON")
    add_reading_options(parser)
    add_ignore_option(parser)

    folds = parser.add_argument_group("folds")
    folds.add_argument("--folds", type=int, default=10, metavar="K", help="(default: 10)")
    folds.add_argument(
        "--repeats", type=int, default=1, metavar="R", help="with new folds each (default: 1)"
    )
    folds.add_argument("--seed", type=int, default=0, metavar="S", help="(default: 0)")

    running = parser.add_argument_group("running")
    running.add_argument("--jobs", type=int, default=-1, metavar="N", help="(default: all cores)")
    running.add_argument("--time-limit", type=float, metavar="SECONDS", help="for each task")
    running.add_argument("--heap", metavar="SIZE", help="for each JVM, such as 4g")
    running.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def check_shared_options(args: argparse.Namespace) -> None:
    for option, least in (("folds", 2), ("repeats", 1), ("seed", 0)):
        if getattr(args, option) < least:
            raise InputError(f"--{option} must be at least {least}, not {getattr(args, option)}")
    if args.data and not args.data.is_dir():
        raise InputError(f"--data {args.data} is not a folder")


def open_sets(
    words: Sequence[str], layout: Layout, args: argparse.Namespace
) -> tuple[dict[str, Dataset], Store]:
    """The data sets by name, and the store in ``--out``."""
    located = [locate(word, args.data) for word in words]
    inputs = [file for found in located for file in found.files]
    store = open_store(layout, args.out, args.force, inputs)
    named = [_load(found, args) for found in located]
    check_names([name for name, _ in named], "data sets", "NAME=FILE")
    return dict(named), store


def check_names(names: Sequence[str], kind: str, form: str) -> None:
    """Each must head a row or column of its own."""
    lowered = [name.lower() for name in names]
    for name in names:
        if lowered.count(name.lower()) > 1:
            raise InputError(f"two {kind} are named {name!r}. Drop one, or name it as {form}")
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
            raise InputError(f"the name {name!a} cannot be printed. Give another as {form}")


def runner_from(args: argparse.Namespace) -> Runner:
    return partial(
        run_tasks,
        n_jobs=args.jobs,
        time_limit=args.time_limit,
        heap=args.heap,
        scheduler=args.scheduler,
    )


def finish(report: Report, args: argparse.Namespace) -> int:
    """Write the report and print its summary. The exit status is 1 if a trial failed."""
    write_report(report, args.out)
    print(report.json if args.json else f"{summary(report)}\n\nReport: {args.out / 'report.html'}")
    if (failures := report.tables.get("failures")) is None:
        return 0
    print(
        f"mlstrat: error: {len(failures):,} of {len(report.trials):,} trials failed, on "
        f"{first_few(list(failures['dataset'].unique()))}; see {args.out / 'failures.csv'}. "
        f"The first: {failures['error'].iloc[0]}",
        file=sys.stderr,
    )
    return 1


def _load(found: SetFiles, args: argparse.Namespace) -> tuple[str, Dataset]:
    options = {**vars(args), "files": found.files}
    if found.xml:  # These options are for the user's own files, which may be in the same run.
        options.update(labels=found.xml, tag_separator=None, ignore=None)
    data = load_from(argparse.Namespace(**options))
    name = found.name or data.name
    try:
        check_mulan_labels(data.labels)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return name, data
