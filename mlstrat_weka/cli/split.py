"""``mlstrat split``."""

import argparse

from mlstrat_weka.cli.convert import add_conversion_options
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.parts_options import add_parts_options, parts_from, require_plain_name
from mlstrat_weka.cli.split_options import add_constraint_options, add_method_options, options_from
from mlstrat_weka.cli.split_output import WHOLE, PartFile, SplitOutput, add_output_options
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.parts import PartsRequest, as_parts
from mlstrat_weka.splitting.stratify import stratify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    add_parts_options(parser)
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
    is_one_file = args.add_column is not None or args.order_by_part
    if args.train_test and is_one_file:
        raise InputError("--add-column and --order-by-part write one file, so drop --train-test")
    if args.ignore is not None and args.to is None:
        raise InputError("--ignore needs --to. Without it, rows are copied whole")
    if args.add_column is not None:
        require_plain_name(args.add_column, "--add-column")
    parts = parts_from(args)
    data = load_from(args)
    n_parts = len(as_parts(parts, data.labels.n_rows))
    files = {"split": WHOLE} if is_one_file else _part_files(args, parts, n_parts)
    output = SplitOutput(args, data, {f"{data.name}-{end}": file for end, file in files.items()})
    output.write(stratify(data.labels, parts, **options_from(args, data)))


def _part_files(args: argparse.Namespace, parts: PartsRequest, n_parts: int) -> dict[str, PartFile]:
    """Each file's rows, by the end of its name."""
    kind = "fold" if isinstance(parts, int) else "part"
    numbered = [f"{kind}{part:0{len(str(n_parts - 1))}}" for part in range(n_parts)]
    if args.train_test:
        return {
            f"{name}-{role}": PartFile(part, is_rest=role == "train")
            for part, name in enumerate(numbered)
            for role in ("train", "test")
        }
    names = parts if isinstance(parts, dict) else numbered
    return {name: PartFile(part) for part, name in enumerate(names)}
