"""``mlstrat split``."""

import argparse

from mlstrat_weka.cli.convert import add_conversion_options
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.output_options import add_output_options, write_and_tell
from mlstrat_weka.cli.parts_options import add_parts_options, parts_from
from mlstrat_weka.cli.split_options import add_constraint_options, add_method_options, options_from
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.constraints.groups import DUPLICATES
from mlstrat_weka.splitting.stratify import stratify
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
    add_conversion_options(parser, required=False)


def run(args: argparse.Namespace) -> None:
    parts = parts_from(args)
    data = load_from(args)
    form = {name: getattr(args, name) for name in ("train_test", "add_column", "order_by_part")}
    writer = PartWriter(data, parts, args.out, to=args.to, force=args.force, **form)
    options = options_from(args, data)
    groups = [column.name for column in options.get("groups", ())]
    if args.ignore is not None and args.to is None and DUPLICATES not in groups:
        raise InputError("--ignore needs --to or --group-duplicates. Rows are copied whole")
    write_and_tell(args, data, writer, stratify(data.labels, parts, **options))
