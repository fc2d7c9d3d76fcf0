"""``mlstrat check``."""

import argparse
from pathlib import Path

from mlstrat_weka._text import to_json
from mlstrat_weka.cli.data_options import add_data_options, add_ignore_option, load_from
from mlstrat_weka.cli.output_options import add_page_option, require_free_page, write_page
from mlstrat_weka.cli.parts_options import proportions_of
from mlstrat_weka.cli.split_options import (
    add_constraint_options,
    extended_split,
    options_from,
    part_columns,
    require_no_label,
)
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.record.files import ASSIGNMENT, read_record
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.review.check import Checker

NOT_CLEAN = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--assignment",
        metavar="PATH",
        help="a CSV file with the columns row and part, or a folder that split wrote "
        "(default: the data's own parts, such as a train and a test FILE, or those of a data.yaml)",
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
    add_ignore_option(parser)
    parser.add_argument(
        "--strict", action="store_true", help=f"exit with {NOT_CLEAN} after a leak or a doubt"
    )
    add_page_option(parser)
    parser.add_argument("--force", action="store_true", help="replace the page if it exists")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    if args.assignment is None and Path(args.files[-1]).name == ASSIGNMENT:
        args.assignment = args.files.pop()
    if not args.files:
        raise InputError(f"give the data before {args.assignment}")
    require_free_page(args)
    earlier = extended_split(args)
    stored = None if args.assignment is None else read_record(args.assignment)
    data, column = load_from(args, stored or earlier), args.assignment_column
    if column is not None:
        require_no_label(args, data, data.column_name(column), "--assignment-column")
    parts = args.folds
    if args.proportions is not None:
        parts = proportions_of(args.proportions)
    request = Request.of(parts, **options_from(args, data, earlier))
    given = {name: getattr(args, name) for name in ("labels", "fixed", "extend")}
    flags = {name: value for name, value in given.items() if value is not None}
    split = Checker(request, column, part_columns(args, data), flags).check(data, stored)

    write_page(args, split)
    print(to_json(split.findings()) if args.json else split)
    if args.strict and split.verdict != "clean":
        return NOT_CLEAN
    return 0
