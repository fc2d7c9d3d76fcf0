"""``mlstrat sample``."""

import argparse

from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.output_options import add_output_options, write_and_tell
from mlstrat_weka.cli.split_options import add_constraint_options, add_method_options, options_from
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.parts import row_count
from mlstrat_weka.splitting.sample import require_exact_sizes
from mlstrat_weka.splitting.stratify import stratify
from mlstrat_weka.writing.parts import PartWriter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument(
        "--size",
        required=True,
        type=float,
        metavar="N",
        help="a number of rows, or a fraction of them, rounded up",
    )
    add_method_options(parser)
    add_constraint_options(parser)
    add_output_options(
        parser,
        "a file with the input's extension; or a folder, for the sample, assignment.csv and "
        "report.json",
    )


def run(args: argparse.Namespace) -> None:
    require_exact_sizes(args.method)
    data = load_from(args)
    n_rows = data.labels.n_rows
    size = int(args.size) if args.size.is_integer() else args.size
    count = row_count("--size", size, n_rows, round_up=True)
    if count == n_rows:
        raise InputError(f"--size {size} takes all {n_rows} rows, which is no sample")
    parts = count, n_rows - count
    writer = PartWriter(data, parts, args.out, files={"sample": [0]}, force=args.force)
    write_and_tell(args, data, writer, stratify(data.labels, parts, **options_from(args, data)))
