"""``mlstrat check``."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlstrat_weka._text import to_json
from mlstrat_weka.cli.clean_command import clean_command
from mlstrat_weka.cli.data_options import add_data_options, add_ignore_option, load_from
from mlstrat_weka.cli.parts_options import parts_from, proportions_of
from mlstrat_weka.cli.split_options import (
    add_constraint_options,
    extended_split,
    options_from,
    part_columns,
    require_no_label,
)
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.record.files import ASSIGNMENT, read_record
from mlstrat_weka.splitting.review.check import check, own_split

LEAKED = 3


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
        "--strict", action="store_true", help=f"exit with {LEAKED} if the split leaks"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    if args.assignment is None and Path(args.files[-1]).name == ASSIGNMENT:
        args.assignment = args.files.pop()
    if not args.files:
        raise InputError(f"give the data before {args.assignment}")
    args.group_duplicates = False  # They are always looked for, and would count twice.
    earlier = extended_split(args)
    stored = None if args.assignment is None else read_record(args.assignment)
    data, column = load_from(args, stored or earlier), args.assignment_column
    parts: Any = parts_from(args)
    if column is not None:
        require_no_label(args, data, data.column_name(column), "--assignment-column")
        # The column names the parts, so proportions with no names get none.
        parts = parts if args.proportions is None else proportions_of(args.proportions)
    assignment: Any = stored
    rows, files = data, ()
    if assignment is None and column is None:
        rows, assignment, parts = own_split(data, parts)
        files = args.files if args.files[1:] else ()
    ignore, options = part_columns(args, data), options_from(args, rows, earlier)
    split = check(rows, assignment, parts, column=column, ignore=ignore, **options)

    quality = split.quality
    if args.json:
        result: dict[str, object] = {
            "names": split.names,
            "proportions": split.proportions,
            "sizes": split.sizes,
            "quality": quality.to_dict(),
            "leaks": quality.leaks,
        }
        if quality.divided_groups is not None:
            result["divided_groups"] = quality.divided_groups
        print(to_json(result))
    else:
        report = split.report()
        assert report.audit is not None
        audit = replace(report.audit, titles=files, place_of=rows.place_of)
        if split.resolved.duplicates is not None:
            features = rows.feature_names([*ignore, *split.resolved.key_columns])
            audit = replace(audit, features=features)
        print(replace(report, audit=audit).text(clean_command(args, data, audit)))
    return LEAKED if args.strict and any(quality.leaks.values()) else 0
