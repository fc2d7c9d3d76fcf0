"""``mlstrat study``: run the thesis's experiments, and write their tables and figures."""

import argparse
import sys
from collections.abc import Collection
from functools import partial
from pathlib import Path

import pandas as pd

from mlstrat_weka._text import first_few, table
from mlstrat_weka.bridge.instances import check_mulan_labels
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.cli.data_options import add_ignore_option, add_reading_options, load_from
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.known import SMALL_SETS
from mlstrat_weka.datasets.locating import SetFiles, locate, thesis_sets
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.runner import run_tasks
from mlstrat_weka.methods import METHODS
from mlstrat_weka.study.protocol import BASELINE, EXPERIMENTS, STUDY_METHODS, Settings
from mlstrat_weka.study.report.folder import open_store, study_json, write_report
from mlstrat_weka.study.report.sections import SECTIONS
from mlstrat_weka.study.run import run_study
from mlstrat_weka.study.subjects import make_subjects
from mlstrat_weka.study.tables import make_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sets",
        nargs="*",
        metavar="SET",
        help="a known name, a file, or NAME=FILE,FILE,... (default: the thesis's sets)",
    )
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
        "--force", action="store_true", help="replace files that no study wrote, in --out"
    )
    parser.add_argument("--quick", action="store_true", help="take the six small sets")
    parser.add_argument("--json", action="store_true", help="print every table as JSON")
    add_reading_options(parser)
    add_ignore_option(parser)

    design = parser.add_argument_group("design")
    design.add_argument(
        "--size",
        action="append",
        default=[],
        metavar="[NAME=]SIZE",
        help="the sample: rows, a fraction of the training fold, or 'curve'; may be repeated "
        "(default: the thesis's size for its sets, else 'curve')",
    )
    for option, names in (("--methods", STUDY_METHODS), ("--experiments", EXPERIMENTS)):
        design.add_argument(
            option, default=",".join(names), metavar="A,B", help="(default: %(default)s)"
        )
    design.add_argument(
        "--all-curves", action="store_true", help="learning curves for every method, not one"
    )
    design.add_argument("--folds", type=int, default=10, metavar="K", help="(default: 10)")
    design.add_argument(
        "--repeats", type=int, default=1, metavar="R", help="with new folds each (default: 1)"
    )
    design.add_argument("--seed", type=int, default=0, metavar="S", help="(default: 0)")
    design.add_argument(
        "--learner", default="BR", metavar="L", help="as for `mlstrat evaluate` (default: BR)"
    )

    running = parser.add_argument_group("running")
    running.add_argument("--jobs", type=int, default=-1, metavar="N", help="(default: all cores)")
    running.add_argument("--time-limit", type=float, metavar="SECONDS", help="for each task")
    running.add_argument("--heap", metavar="SIZE", help="for each JVM, such as 4g")
    running.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(args: argparse.Namespace) -> int:
    settings = _settings(args)
    located = [locate(word, args.data) for word in _set_words(args)]
    store = open_store(args.out, args.force, [file for found in located for file in found.files])
    subjects = make_subjects([_load(found, args) for found in located], args.size, settings)
    runner = partial(
        run_tasks,
        n_jobs=args.jobs,
        time_limit=args.time_limit,
        heap=args.heap,
        scheduler=args.scheduler,
    )
    study = run_study(subjects, settings, store, runner)
    tables = make_tables(study)
    write_report(study, tables, args.out)
    print(study_json(study, tables) if args.json else _summary(tables, args.out))
    if study.failures.empty:
        return 0
    print(
        f"mlstrat: error: {len(study.failures):,} of {len(study.trials):,} trials failed, on "
        f"{first_few(list(study.failures['dataset'].unique()))}; see {args.out / 'failures.csv'}. "
        f"The first: {study.failures['error'].iloc[0]}",
        file=sys.stderr,
    )
    return 1


def _settings(args: argparse.Namespace) -> Settings:
    for option, least in (("folds", 2), ("repeats", 1), ("seed", 0)):
        if getattr(args, option) < least:
            raise InputError(f"--{option} must be at least {least}, not {getattr(args, option)}")
    methods = _chosen("method", f"{args.methods},{BASELINE}", METHODS)
    if len(methods) == 1:
        raise InputError(f"--methods needs a method to compare with {BASELINE}")
    return Settings(
        methods,
        _chosen("experiment", args.experiments, EXPERIMENTS),
        args.all_curves,
        args.folds,
        args.repeats,
        args.seed,
        Learner(args.learner),
    )


def _chosen(kind: str, text: str, known: Collection[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    for name in names:
        if name not in known:
            raise InputError(f"unknown {kind} {name!r}; known: {', '.join(known)}")
    return names


def _set_words(args: argparse.Namespace) -> Collection[str]:
    if args.data and not args.data.is_dir():
        raise InputError(f"--data {args.data} is not a folder")
    if args.quick and args.sets:
        raise InputError("--quick chooses the data sets. Give it or your own choice, not both")
    return SMALL_SETS if args.quick else args.sets or thesis_sets(args.data)


def _load(found: SetFiles, args: argparse.Namespace) -> tuple[str, Dataset]:
    options = {**vars(args), "files": found.files}
    if found.xml:  # These options are for the user's own files, which may be in the same study.
        options.update(labels=found.xml, tag_separator=None, ignore=None)
    data = load_from(argparse.Namespace(**options))
    name = found.name or data.name
    try:
        check_mulan_labels(data.labels)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return name, data


def _summary(tables: dict[str, pd.DataFrame], folder: Path) -> str:
    """The first grid of the sections that sum up the others, for all data sets together."""
    paragraphs = []
    for name in ("ranks", "differences", "fold-ranks"):
        if name in tables:
            grid = next(SECTIONS[name].grids(tables[name], tables))
            overall = grid.blocks[-1]
            rows = [[cell.text for cell in row] for row in (*overall.rows, *overall.summary)]
            paragraphs.append(f"{grid.heading or SECTIONS[name].title}\n{table(grid.header, rows)}")
    return "\n\n".join([*paragraphs, f"Report: {folder / 'report.html'}"])
