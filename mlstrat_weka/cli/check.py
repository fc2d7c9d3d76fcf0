"""``mlstrat check``."""

import argparse
from pathlib import Path

from mlstrat_weka._text import to_json
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.parts_options import asked_parts, proportions_of
from mlstrat_weka.cli.split_options import add_constraint_options, options_from, require_no_label
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.review.check import check
from mlstrat_weka.storage.stored_split import ASSIGNMENT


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
    if not args.files:
        raise InputError(f"give the data before {args.assignment}")
    data, column = load_from(args), args.assignment_column
    parts = asked_parts(args)
    if column is not None:
        require_no_label(args, data, column, "--assignment-column")
        # The column names the parts, so proportions with no names get none.
        parts = parts if args.proportions is None else proportions_of(args.proportions)
    split = check(data, args.assignment, parts, column=column, **options_from(args, data))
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
