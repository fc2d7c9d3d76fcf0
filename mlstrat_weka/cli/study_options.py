"""What ``study`` and ``rank`` share: their data sets, their folder and their way of running."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from mlstrat_weka._text import first_few
from mlstrat_weka.cli.data_options import add_ignore_option, add_reading_options, layout_from
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.locating import locate
from mlstrat_weka.evaluation.running.runner import run_tasks
from mlstrat_weka.study.report.folder import Layout, Report, open_store, summary, write_report
from mlstrat_weka.study.sets import load_sets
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


def open_sets(
    words: Sequence[str], layout: Layout, args: argparse.Namespace
) -> tuple[dict[str, Dataset], Store]:
    """The data sets by name, and the store in ``--out``."""
    located = [locate(word, args.data) for word in words]
    inputs = [file for found in located for file in found.files]
    store = open_store(layout, args.out, args.force, inputs)
    names = "labels", "ignore", "missing", "tag_separator", "counts"
    reading = {name: getattr(args, name) for name in names} | layout_from(args)
    return load_sets(located, reading), store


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
