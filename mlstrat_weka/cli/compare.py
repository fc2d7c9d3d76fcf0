"""``mlstrat compare``: all methods side by side."""

import argparse
import math
import sys
from pathlib import Path

from mlstrat_weka._text import table, to_json
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.parts_options import add_parts_options, parts_from
from mlstrat_weka.cli.split_options import (
    add_constraint_options,
    add_seed_option,
    extended_split,
    options_from,
)
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.quality.measures import MEANINGS
from mlstrat_weka.splitting.review.compare import compare
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.storage.output import new_file, require_free

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    add_parts_options(parser)
    add_seed_option(parser)
    add_constraint_options(parser)
    parser.add_argument(
        "--plot",
        nargs="?",
        const="label-shares.png",
        type=Path,
        metavar="IMAGE",
        help="plot each label's share per part, as PNG, SVG or PDF (default: label-shares.png)",
    )
    parser.add_argument("--force", action="store_true", help="replace the plot if it exists")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    if args.plot:
        if args.plot.suffix.lower() not in _PLOT_SUFFIXES:
            raise InputError(f"--plot {args.plot} must end in {', '.join(_PLOT_SUFFIXES)}")
        require_free([args.plot], force=args.force, inputs=args.files)
    earlier = extended_split(args)
    data = load_from(args, earlier)
    splits = compare(data, parts_from(args), seed=args.seed, **options_from(args, data, earlier))
    if args.plot:
        _write_plot(args, data.name, splits)
        print(f"Wrote {args.plot}", file=sys.stderr)
    if args.json:
        methods = {
            method: {"sizes": split.sizes, "lpd": _lpd(split), **split.quality.to_dict()}
            for method, split in splits.items()
        }
        print(to_json({"name": data.name, "seed": args.seed, "methods": methods}))
    else:
        n_parts = next(iter(splits.values())).n_parts
        print(f"{data.name}: {data.labels.n_rows} rows in {n_parts} parts, seed {args.seed}")
        print(quality_table(splits))
        aims = splits["optimized"].options if "optimized" in splits else {}
        if len(splits) > 1 and any(map(aims.get, ("counts", "missing", "balance"))):
            print("Only optimized aims at counts, unknown labels and further columns.")


def _write_plot(args: argparse.Namespace, name: str, splits: dict[str, Split]) -> None:
    # Matplotlib is slow to import.
    from mlstrat_weka.pages.figures import styled
    from mlstrat_weka.splitting.quality.plot import plot_shares

    assignments = {
        f"{method}\n{split.quality.misplaced:,} misplaced": split.assignment
        for method, split in splits.items()
    }
    first = next(iter(splits.values()))
    figure = plot_shares(first.labels, first.asked_parts, assignments, name)
    with new_file(args.plot, force=args.force, inputs=args.files) as path, styled():
        figure.savefig(path, dpi=110)


def quality_table(splits: dict[str, Split]) -> str:
    rows = []
    for method, split in splits.items():
        q = split.quality
        rows.append([method, q.ld, q.rld, _lpd(split), q.ed, q.fz, q.flz, q.misplaced, q.exact])
    header = ["method", "LD", "rLD", "LPD", "ED", "FZ", "FLZ", "misplaced", "exact"]
    meanings = MEANINGS | {"LPD": "LD over the pairs of labels that occur together"}
    legend = "\n".join(f"{name:9}  {meanings[name]}" for name in header[1:-1])
    advice = f"Lower is better. No split has an FLZ below {q.flz_floor}."
    return f"{table(header, rows)}\n\n{legend}\n{advice}"


def _lpd(split: Split) -> float:
    """Undefined where there are too many pairs to count."""
    try:
        return split.quality.lpd
    except InputError:
        return math.nan
