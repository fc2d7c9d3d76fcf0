"""``mlstrat describe``: a data set's statistics, and its rare labels."""

import argparse

from mlstrat_weka._text import first_few, to_json
from mlstrat_weka.cli.data_options import add_data_options, add_ignore_option, load_from
from mlstrat_weka.splitting.review.describe import describe

_MOST_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    add_ignore_option(parser)
    parser.add_argument(
        "--folds",
        type=int,
        default=10,
        metavar="K",
        help="a label is rare if it has fewer positive rows than this (default: 10)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with every label's count")


def run(args: argparse.Namespace) -> None:
    data = load_from(args)
    labels = data.labels
    statistics = describe(data)
    positives = statistics.positives
    rare = statistics.rare_labels(args.folds)
    if args.json:
        details = {"positives": positives, "rare_labels": rare}
        if statistics.totals:
            details["totals"] = statistics.totals
        if statistics.unknown:
            details["unknown"] = statistics.unknown
        print(to_json({"name": data.name, **statistics.to_dict(), **details}))
        return
    print(f"{data.name}\n{statistics}\n")
    print(f"Labels: {first_few(labels.names)}.")
    if statistics.totals:
        print(f"The counts sum to {sum(statistics.totals.values()):,}.")
    if statistics.unknown:
        print(f"Cells that were not measured: {sum(statistics.unknown.values()):,}.")
    if labels.multiclass:
        print(f"Multi-class, with a label per value: {first_few(labels.multiclass)}.")
    shown = first_few([f"{name} ({positives[name]})" for name in rare], _MOST_SHOWN)
    print(f"Labels with fewer than {args.folds} positive rows: {len(rare)}. {shown}".rstrip())
