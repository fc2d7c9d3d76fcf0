"""``mlstrat convert``: any input as ARFF for Mulan or MEKA."""

import argparse
from typing import get_args

from mlstrat_weka._text import first_few, to_json
from mlstrat_weka.cli.data_options import add_data_options, add_ignore_option, load_from
from mlstrat_weka.cli.output_options import add_output_options
from mlstrat_weka.formats.conversion import Toolkit, copy_of
from mlstrat_weka.writing.destination import write_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    add_conversion_options(parser, required=True)
    add_output_options(parser, "an .arff file, or a folder for it")


def add_conversion_options(parser: argparse.ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "--to",
        required=required,
        choices=get_args(Toolkit),
        help="write ARFF for Mulan, with an XML file of the labels, or for MEKA",
    )
    add_ignore_option(parser)


def run(args: argparse.Namespace) -> None:
    data = load_from(args)
    copy = copy_of(data, args.to)
    destination = write_whole(data, copy, args.out, args.force)
    table = data.table()
    n_rows = data.labels.n_rows
    labels = [table.attributes[column].name for column in table.label_columns]
    sizes = {"rows": n_rows, "features": len(copy.names) - len(labels), "labels": len(labels)}
    if args.json:
        print(to_json({**sizes, "files": destination.files}))
    else:
        summary = ", ".join(f"{name} {size}" for name, size in sizes.items())
        print(f"{summary.capitalize()} ({first_few(labels)}).")
        print(f"Wrote to {destination.folder}: {first_few(destination.files)}.")
