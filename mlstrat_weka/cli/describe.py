"""``mlstrat describe``: a data set's statistics, and its rare labels."""

import argparse

from mlstrat_weka._text import first_few, to_json
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.labels.statistics import describe

_MOST_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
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
    statistics = describe(labels)
    more = {} if labels.amounts is None else {"totals": labels.totals}
    more |= {} if labels.unknown is None else {"unknown": labels.unknown.counts}
    positives = dict(zip(labels.names, labels.counts.tolist(), strict=True))
    rare = [
        name
        for name in sorted(positives, key=positives.__getitem__)
        if positives[name] < args.folds
    ]
    if args.json:
        details = {"positives": positives, "rare_labels": rare}
        details |= {
            key: dict(zip(labels.names, v.tolist(), strict=True)) for key, v in more.items()
        }
        print(to_json({"name": data.name, **statistics.to_dict(), **details}))
        return
    print(f"{data.name}\n{statistics}\n")
    print(f"Labels: {first_few(labels.names)}.")
    if "totals" in more:
        print(f"The counts sum to {sum(labels.totals.tolist()):,}.")
    if "unknown" in more:
        print(f"Cells that were not measured: {more['unknown'].sum():,}.")
    if labels.multiclass:
        print(f"Multi-class, with a label per value: {first_few(labels.multiclass)}.")
    shown = first_few([f"{name} ({positives[name]})" for name in rare], _MOST_SHOWN)
    print(f"Labels with fewer than {args.folds} positive rows: {len(rare)}. {shown}".rstrip())
