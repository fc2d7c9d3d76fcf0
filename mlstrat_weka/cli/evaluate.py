"""``mlstrat evaluate``: Mulan's measures on stratified folds."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlstrat_weka._text import first_few, to_json
from mlstrat_weka.bridge.measures import CONVENTIONS, DEFAULT_MEASURES, NAMES
from mlstrat_weka.cli import data_options, parts_options, split_options
from mlstrat_weka.cli.learner_options import add_learner_options, learners_from
from mlstrat_weka.cli.predict import write_predictions
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.cross_validation import cross_validate
from mlstrat_weka.evaluation.folds import protocol_of
from mlstrat_weka.splitting.assignment import read_part_column
from mlstrat_weka.splitting.record.files import read_record
from mlstrat_weka.splitting.record.record import SplitRecord
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.split import Split, audited, loaded
from mlstrat_weka.storage.output import new_file, require_free

_PARTS_OPTIONS = ("folds", "proportions", "assignment", "assignment-column", "test")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data_options.add_data_options(parser)
    data_options.add_ignore_option(parser)
    parts_options.add_parts_options(parser)
    parser.add_argument(
        "--assignment", metavar="CSV", help="use the parts of a saved assignment.csv"
    )
    parser.add_argument(
        "--assignment-column", metavar="NAME", help="use the parts in this column of the data"
    )
    parser.add_argument(
        "--test", metavar="FILE", help="train on all of FILE..., and test on this file"
    )
    parser.add_argument(
        "--holdout",
        action=argparse.BooleanOptionalAction,
        help="test only on the test part, or else the validation part (default: with "
        "--proportions, and with an assignment whose parts are no folds)",
    )
    parser.add_argument(
        "--repeats", type=int, default=1, metavar="N", help="splits to make (default: 1)"
    )
    split_options.add_method_options(parser)
    split_options.add_constraint_options(parser)

    learning = parser.add_argument_group("learning")
    add_learner_options(learning)
    learning.add_argument(
        "--measures",
        metavar="A,B,...",
        help=f"all, or some of {', '.join(NAMES)} (default: {', '.join(DEFAULT_MEASURES)})",
    )
    add_convention_option(learning)

    running = parser.add_argument_group("running")
    running.add_argument(
        "--jobs", type=int, default=1, metavar="N", help="folds at once; -1 for one per core"
    )
    running.add_argument(
        "--time-limit", type=float, metavar="SECONDS", help="end a fold that takes longer"
    )
    running.add_argument("--heap", metavar="SIZE", help="Java's memory limit, such as 8g")
    running.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")

    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument(
        "--per-label", action="store_true", help="also print each label's mean over the folds"
    )
    output.add_argument(
        "--predictions", type=Path, metavar="CSV", help="write the prediction for each test row"
    )
    output.add_argument("--force", action="store_true", help="replace that file if it exists")


def add_convention_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--convention",
        choices=list(CONVENTIONS),
        default="neutral",
        help="mulan gives Mulan's own numbers, which break ties by position and score a label "
        "with no positive test row 1 or 0 (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> None:
    if sum(vars(args)[name.replace("-", "_")] is not None for name in _PARTS_OPTIONS) > 1:
        raise InputError(f"give only one of --{', --'.join(_PARTS_OPTIONS)}")
    if args.test is not None:
        args.files.append(args.test)
        args.holdout = args.holdout is not False
    learners = learners_from(args.learner, args.base)
    inputs = [*args.files, *filter(None, [args.assignment, args.labels])]
    if args.predictions:
        require_free([args.predictions], force=args.force, inputs=inputs)
    earlier = split_options.extended_split(args)
    stored = None if args.assignment is None else read_record(args.assignment)
    data = data_options.load_from(args, stored or earlier)
    options = split_options.options_from(args, data, earlier)
    split = _ready_split(args, data, stored, options)
    if split is not None:
        del options["ids"], options["groups"]  # It has them now.
        if args.holdout is None:
            _tell_reading(args.assignment or f"the column {args.assignment_column}", split)
    data = data.without(split_options.part_columns(args, data))
    result = cross_validate(
        data,
        learners if len(learners) > 1 else learners[0],
        split or parts_options.parts_from(args, are_in_turn=args.holdout is False),
        seed=args.seed,
        repeats=args.repeats,
        holdout=args.holdout,
        measures=args.measures,
        convention=args.convention,
        predictions=args.predictions is not None,
        n_jobs=args.jobs,
        time_limit=args.time_limit,
        heap=args.heap,
        scheduler=args.scheduler,
        **options,
    )
    print(to_json(result.to_dict()) if args.json else result)
    if args.per_label and not args.json:
        print(f"\n{result.label_report()}")
    if args.predictions:
        with new_file(args.predictions, force=args.force, inputs=inputs) as path:
            write_predictions(result.predictions, path)


def _ready_split(
    args: argparse.Namespace, data: Dataset, stored: SplitRecord | None, options: dict[str, Any]
) -> Split | None:
    request = Request(ids=options["ids"], groups=options["groups"], independent=args.independent)
    files = data.own_parts()
    if args.test is not None and files is not None:
        is_tested = files.assignment == len(files.names) - 1
        return audited(data, is_tested, replace(request, parts=np.bincount(is_tested)))
    if stored is not None:
        return loaded(stored, data, request, must_be_whole=True)
    if args.assignment_column is None:
        return None
    column = data.column_name(args.assignment_column)
    split_options.require_no_label(args, data, column, "--assignment-column")
    assignment, names = read_part_column(data, column)
    cells = assignment if names is None else np.take(names, assignment)
    return audited(data, cells, request)


def _tell_reading(source: str, split: Split) -> None:
    """Unequal grouped folds look like a hold-out, and an equal hold-out looks like folds."""
    parts = split.asked_parts
    sizes = first_few([f"{size:,}" for size in split.sizes])
    reading = protocol_of(parts, holdout=not parts.has_folds)
    if parts.has_folds:
        reading += f". With --holdout it is a {protocol_of(parts, holdout=True)}"
    elif not parts.is_named_holdout:
        reading += f". With --no-holdout it is a {protocol_of(parts, holdout=False)}"
    print(f"mlstrat: {source} (parts of {sizes} rows) is read as a {reading}", file=sys.stderr)
