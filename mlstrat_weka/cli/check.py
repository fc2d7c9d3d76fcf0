"""``mlstrat check``."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import to_json
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.parts_options import asked_parts, proportions_of
from mlstrat_weka.cli.split_options import add_constraint_options, options_from, require_no_label
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.parts import PartsRequest
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.storage.part_column import read_part_column
from mlstrat_weka.storage.report import read_report, reported_parts
from mlstrat_weka.storage.stored_split import ASSIGNMENT, read_stored


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--assignment",
        metavar="PATH",
        help="a CSV file with the columns row and part, or a folder that split wrote "
        "(default: each FILE is one part, as in a published train and test pair)",
    )
    place.add_argument(
        "--assignment-column", metavar="NAME", help="a column with the name or number of each part"
    )
    aim = parser.add_mutually_exclusive_group()
    aim.add_argument("--folds", type=int, metavar="K", help="the split aimed at K equal folds")
    aim.add_argument(
        "--proportions",
        metavar="A,B,...",
        help="the split aimed at these (default: those in its report.json, or else its sizes)",
    )
    add_constraint_options(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> None:
    if args.assignment is None and Path(args.files[-1]).name == ASSIGNMENT:
        args.assignment = args.files.pop()
    is_files = args.assignment is None and args.assignment_column is None
    if len(args.files) < (2 if is_files else 1):
        raise InputError(
            "give the data with --assignment or --assignment-column, or one file for each part"
        )
    data = load_from(args)
    if args.assignment_column is not None:
        assignment, parts = _from_column(args, data)
    else:
        assignment, parts = (
            _from_files(data) if is_files else read_stored(args.assignment, data.labels)
        )
        if args.folds is not None or args.proportions is not None:
            parts = asked_parts(args)
    split = Split.from_assignment(data.labels, assignment, parts, **options_from(args, data))
    result: dict[str, object] = {
        "names": split.names,
        "proportions": split.proportions,
        "sizes": split.sizes,
        "quality": split.quality.to_dict(),
    }
    if args.groups is not None:
        result["divided_groups"] = split.quality.divided_groups
    print(to_json(result) if args.json else split)
    if args.groups is not None and not args.json and not split.quality.divided_groups:
        print("Groups that are in more than one part: 0.")


def _from_files(data: Dataset) -> tuple[NDArray[np.intp], PartsRequest | None]:
    files, sizes = data._files.files, data._files.sizes
    if 0 in sizes:
        raise InputError(f"{files[sizes.index(0)].shown} has no rows")
    assignment = np.repeat(np.arange(len(sizes)), sizes)
    report = _report_of_files(data)
    if report.get("sizes") == sizes:
        return assignment, reported_parts(report)
    # A published pair aims at its own sizes, however near to equal they are.
    return assignment, sizes if len(sizes) == 2 and max(sizes) - min(sizes) > 1 else None


def _from_column(
    args: argparse.Namespace, data: Dataset
) -> tuple[NDArray[np.intp], PartsRequest | None]:
    require_no_label(args, data, args.assignment_column, "--assignment-column")
    parts: PartsRequest | None = args.folds
    if args.proportions is not None:
        parts = proportions_of(args.proportions)
    elif parts is None and (report := _report_of_files(data)).get("added_column"):
        parts = reported_parts(report) if report["added_column"] == args.assignment_column else None
    if isinstance(parts, dict):
        return read_part_column(data, args.assignment_column, list(parts))[0], parts
    assignment, names = read_part_column(data, args.assignment_column)
    if names is None:
        return assignment, parts
    proportions = Split.from_assignment(data.labels, assignment, parts).proportions
    return assignment, dict(zip(names, proportions, strict=True))


def _report_of_files(data: Dataset) -> dict[str, Any]:
    """The report beside the files, if it lists just these."""
    paths = [file.path for file in data._files.files]
    report = read_report(paths[0].parent)
    return report if report.get("files") == [path.name for path in paths] else {}
