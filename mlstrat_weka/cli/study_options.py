"""What ``study`` and ``rank`` share: their data sets, their folder and their way of running."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlstrat_weka.cli.data_options import add_ignore_option, add_reading_options, reading_from
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.locating import locate
from mlstrat_weka.study.report.folder import Report, summary
from mlstrat_weka.study.sets import load_sets

SET_HELP = "a known name, a file, or NAME=FILE,FILE,..."


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="the folder that has the named sets (default: download them into your cache)",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="a later run reuses its results"
    )
    parser.add_argument(
        "--resume",
        action="store_true",
        help="my own code is unchanged, so reuse its stored results too",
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


def sets_from(
    words: Sequence[str], args: argparse.Namespace, published: bool = False
) -> dict[str, Dataset]:
    reading = {"labels": args.labels, "ignore": args.ignore, **reading_from(args)}
    return load_sets([locate(word, args.data, published) for word in words], reading)


def running_from(args: argparse.Namespace) -> dict[str, Any]:
    """The options of ``run_tasks``."""
    names = "time_limit", "heap", "scheduler"
    return {"n_jobs": args.jobs, **{name: getattr(args, name) for name in names}}


def finish(report: Report, args: argparse.Namespace) -> int:
    """Print the report's summary. The exit status is 1 if a trial failed."""
    print(report.json if args.json else f"{summary(report)}\n\nReport: {args.out / 'report.html'}")
    if report.failure:
        print(f"mlstrat: error: {report.failure}", file=sys.stderr)
    return int(bool(report.failure))
