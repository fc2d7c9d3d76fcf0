"""``mlstrat compare``: all methods side by side."""

import argparse
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlstrat_weka._progress import progress
from mlstrat_weka._text import table, to_json
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.parts_options import add_parts_options, parts_from
from mlstrat_weka.cli.split_options import add_constraint_options, add_seed_option, options_from
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.splitting.parts import PartsRequest, as_parts
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.splitting.stratify import stratify
from mlstrat_weka.storage.output import new_file, require_free

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_AIMS = ("counts", "missing", "balance")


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
    data, parts = load_from(args), parts_from(args)
    n_parts = len(as_parts(parts, data.labels.n_rows))

    options, splits = options_from(args, data), {}
    refusals: dict[str, InputError] = {}
    with progress("splitting", len(METHODS), "method") as advance:
        for method in METHODS:
            try:
                splits[method] = _split_by(method, data.labels, parts, options)
            except InputError as refusal:
                refusals[method] = refusal
            advance(1)
    if not splits:
        raise refusals["optimized"]  # It takes every option, so its cause lies in the request.
    for method, cause in refusals.items():
        print(f"mlstrat: {method} is left out: {cause}", file=sys.stderr)

    if args.plot:
        from mlstrat_weka.cli.shares_plot import plot_shares

        with new_file(args.plot, force=args.force, inputs=args.files) as path:
            plot_shares(data, splits).savefig(path, dpi=110)
        print(f"Wrote {args.plot}", file=sys.stderr)
    if args.json:
        methods = {
            method: {"sizes": split.sizes, "lpd": _lpd(split), **split.quality.to_dict()}
            for method, split in splits.items()
        }
        print(to_json({"name": data.name, "seed": args.seed, "methods": methods}))
    else:
        print(f"{data.name}: {data.labels.n_rows} rows in {n_parts} parts, seed {args.seed}")
        print(quality_table(splits))
        if len(splits) > 1 and options.keys() & _AIMS:
            print("Only optimized aims at counts, unknown labels and further columns.")


def _split_by(method: str, labels: Labels, parts: PartsRequest, options: dict[str, Any]) -> Split:
    """A method that cannot aim at all that was asked splits the plain labels, and is scored on all.

    It still refuses groups and fixed rows, since a split that breaks those is of no use.
    """
    if method == "optimized":
        return stratify(labels, parts, **options)
    plain = replace(labels, amounts=None, unknown=None)
    rest = {name: value for name, value in options.items() if name not in _AIMS}
    assignment = stratify(plain, parts, method=method, **rest).assignment
    aims = {name: options[name] for name in _AIMS if name in options}
    return Split.from_assignment(labels, assignment, parts, **aims)


def quality_table(splits: dict[str, Split]) -> str:
    rows = []
    for method, split in splits.items():
        q = split.quality
        rows.append([method, q.ld, q.rld, _lpd(split), q.ed, q.fz, q.flz, q.misplaced, q.exact])
    header = ["method", "LD", "rLD", "LPD", "ED", "FZ", "FLZ", "misplaced", "exact"]
    return f"{table(header, rows)}\nLower is better. No split has an FLZ below {q.flz_floor}."


def _lpd(split: Split) -> float:
    """Undefined where there are too many pairs to count."""
    try:
        return split.quality.lpd
    except InputError:
        return math.nan
