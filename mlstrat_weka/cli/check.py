"""``mlstrat check``."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import to_json
from mlstrat_weka.cli.data_options import add_data_options, groups_from, load_from
from mlstrat_weka.cli.split_options import parts_from
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.groups import as_groups
from mlstrat_weka.parts import PartsRequest
from mlstrat_weka.split import Split
from mlstrat_weka.storage.report import read_report, reported_parts
from mlstrat_weka.storage.stored_split import ASSIGNMENT, read_stored


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument(
        "--assignment",
        metavar="PATH",
        help="a CSV file with the columns row and part, or a folder that split wrote "
        "(default: each FILE is one part, as in a published train and test pair)",
    )
    aim = parser.add_mutually_exclusive_group()
    aim.add_argument("--folds", type=int, metavar="K", help="the split aimed at K equal folds")
    aim.add_argument(
        "--proportions",
        metavar="A,B,...",
        help="the split aimed at these (default: those in its report.json, or else its sizes)",
    )
    parser.add_argument("--groups", metavar="COLUMN", help="count the groups that are divided")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> None:
    if args.assignment is None and Path(args.files[-1]).name == ASSIGNMENT:
        args.assignment = args.files.pop()
    if len(args.files) < (2 if args.assignment is None else 1):
        raise InputError("give the data with --assignment, or one file for each part")
    data = load_from(args)
    assignment, parts = (
        _from_files(data) if args.assignment is None else read_stored(args.assignment, data.labels)
    )
    if args.folds is not None or args.proportions is not None:
        parts = parts_from(args)
    split = Split.from_assignment(data.labels, assignment, parts)
    result: dict[str, object] = {
        "proportions": split.proportions,
        "sizes": split.sizes,
        "quality": split.quality.to_dict(),
    }
    text = str(split)
    if (groups := groups_from(args, data)) is not None:
        result["divided_groups"] = divided = _divided_groups(groups, split)
        text += f"\nGroups that are in more than one part: {divided}."
    print(to_json(result) if args.json else text)


def _from_files(data: Dataset) -> tuple[NDArray[np.intp], PartsRequest | None]:
    files, sizes = data._files.files, data._files.sizes
    if 0 in sizes:
        raise InputError(f"{files[sizes.index(0)].shown} has no rows")
    assignment = np.repeat(np.arange(len(sizes)), sizes)
    report = read_report(files[0].path.parent)
    if report.get("files") == [file.path.name for file in files] and report.get("sizes") == sizes:
        return assignment, reported_parts(report)
    # A published pair aims at its own sizes, however near to equal they are.
    return assignment, sizes if len(sizes) == 2 and max(sizes) - min(sizes) > 1 else None


def _divided_groups(groups: NDArray[Any], split: Split) -> int:
    places = np.unique(as_groups(groups, len(groups), 1) * split.n_parts + split.assignment)
    return int(np.count_nonzero(np.bincount(places // split.n_parts) > 1))
