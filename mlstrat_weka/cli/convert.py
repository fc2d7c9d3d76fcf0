"""``mlstrat convert``: any input as ARFF for Mulan or MEKA."""

import argparse
from typing import get_args

import numpy as np

from mlstrat_weka._text import first_few, to_json
from mlstrat_weka.cli.data_options import add_data_options, add_ignore_option, load_from
from mlstrat_weka.cli.destination import Destination, add_destination_options
from mlstrat_weka.storage.copies import copy_of
from mlstrat_weka.storage.copies.conversion import Toolkit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    add_conversion_options(parser, required=True)
    add_destination_options(parser, "an .arff file, or a folder for it")
    parser.add_argument("--json", action="store_true", help="print JSON")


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
    destination = Destination(args, data, copy, [data.name])
    destination.claim()
    table, n_rows = data._table(), data.labels.n_rows
    with destination.staged() as staged:
        copy.write_rows([(staged / destination.data_files[0], np.ones(n_rows, bool))], int)
    labels = [table.attributes[column].name for column in table.label_columns]
    sizes = {"rows": n_rows, "features": len(copy.names) - len(labels), "labels": len(labels)}
    if args.json:
        print(to_json({**sizes, "files": destination.files}))
    else:
        print(", ".join(f"{name} {size}" for name, size in sizes.items()).capitalize(), end="")
        print(f" ({first_few(labels)}).")
        print(f"Wrote to {destination.folder}: {first_few(destination.files)}.")
