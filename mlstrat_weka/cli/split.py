"""``mlstrat split``."""

import argparse

from mlstrat_weka.cli.convert import add_conversion_options
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.output_options import (
    add_output_options,
    add_page_option,
    require_free_page,
    write_and_tell,
    write_page,
)
from mlstrat_weka.cli.parts_options import add_parts_options, parts_from
from mlstrat_weka.cli.split_options import (
    add_constraint_options,
    add_method_options,
    extended_split,
    options_from,
)
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.keys import Duplicates
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.splitter import Splitter
from mlstrat_weka.writing.parts import PartWriter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    add_parts_options(parser)
    parser.add_argument(
        "--test-size",
        type=float,
        metavar="N",
        help="set a test part aside, as a fraction or a number of rows, and make folds of the rest",
    )
    add_method_options(parser)
    add_constraint_options(parser)
    add_output_options(
        parser,
        "the folder for the parts, assignment.csv and report.json; with --add-column or "
        "--order-by-part, it may also name the one file",
    )
    parser.add_argument(
        "--train-test",
        action="store_true",
        help="write two files for each fold: the other rows to train on, and its own to test on",
    )
    parser.add_argument(
        "--add-column",
        metavar="NAME",
        help="write one file: the input, with each row's part in a new column",
    )
    parser.add_argument(
        "--order-by-part",
        action="store_true",
        help="write one file with the parts one after another, as MEKA's -x K cuts them",
    )
    add_page_option(parser)
    add_conversion_options(parser, required=False)


def run(args: argparse.Namespace) -> None:
    parts = parts_from(args, are_in_turn=args.train_test)
    test_size = _test_size(args)
    require_free_page(args)
    earlier = extended_split(args)
    data = load_from(args, earlier)
    request = Request.of(parts, test_size=test_size, **options_from(args, data, earlier))
    splitter = Splitter.of(data, request)
    sources = [column.source for column in splitter.resolved.group_columns]
    if args.ignore is not None and args.to is None and Duplicates() not in sources:
        raise InputError("--ignore needs --to or --group-duplicates. Rows are copied whole")
    writer = PartWriter(
        data,
        splitter.parts,
        args.out,
        may_be_folds=args.proportions is None,
        train_test=args.train_test,
        add_column=args.add_column,
        order_by_part=args.order_by_part,
        to=args.to,
        force=args.force,
    )
    split = splitter.split(args.seed)
    write_and_tell(args, writer, split)
    write_page(args, split)


def _test_size(args: argparse.Namespace) -> float | None:
    size: float | None = args.test_size
    if size is None:
        return None
    if args.proportions is not None:
        raise InputError("--test-size goes with --folds. With --proportions, name a part test")
    return int(size) if size.is_integer() else size
