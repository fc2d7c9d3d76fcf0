"""``mlstrat split``."""

import argparse
from collections.abc import Iterator

from mlstrat_weka.cli.data_options import (
    add_data_options,
    add_groups_option,
    load_from,
)
from mlstrat_weka.cli.split_options import (
    add_method_options,
    add_parts_options,
    options_from,
    parts_from,
)
from mlstrat_weka.cli.split_output import PartFile, SplitOutput, add_output_options
from mlstrat_weka.parts import as_parts
from mlstrat_weka.split import stratify

_ROLES = {2: ("train", "test"), 3: ("train", "validation", "test")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    add_parts_options(parser)
    add_method_options(parser)
    add_groups_option(parser)
    parser.add_argument(
        "--train-test",
        action="store_true",
        help="write two files for each fold: the other rows to train on, and its own to test on",
    )
    add_output_options(parser, "DIR", "the folder for the parts, assignment.csv and report.json")


def run(args: argparse.Namespace) -> None:
    parts = parts_from(args)
    data = load_from(args)
    files = _part_files(args, data.name, len(as_parts(parts, data.labels.n_rows)))
    output = SplitOutput(args, data, args.out, files)
    output.write(stratify(data.labels, parts, **options_from(args, data)))


def _part_files(args: argparse.Namespace, name: str, n_parts: int) -> Iterator[PartFile]:
    kind = "fold" if args.proportions is None else "part"
    for part in range(n_parts):
        numbered = f"{name}-{kind}{part:0{len(str(n_parts - 1))}}"
        if args.train_test:
            yield PartFile(f"{numbered}-train", part, is_rest=True)
            yield PartFile(f"{numbered}-test", part)
        elif kind == "part" and n_parts in _ROLES:
            yield PartFile(f"{name}-{_ROLES[n_parts][part]}", part)
        else:
            yield PartFile(numbered, part)
