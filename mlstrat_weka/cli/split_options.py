"""The flags that say how to split, shared by the commands that split."""

import argparse
from typing import Any

from mlstrat_weka.cli.data_options import groups_from
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.methods import METHODS
from mlstrat_weka.options import split_options
from mlstrat_weka.parts import PartsRequest

DEFAULT_FOLDS = 10


def add_parts_options(parser: argparse.ArgumentParser) -> None:
    parts = parser.add_mutually_exclusive_group()
    parts.add_argument(
        "--folds", type=int, metavar="K", help=f"equal folds (default: {DEFAULT_FOLDS})"
    )
    parts.add_argument(
        "--proportions",
        metavar="A,B,...",
        help="proportions that sum to 1, such as 0.7,0.15,0.15, or whole row counts",
    )


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="(default: 0)")


def add_method_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        default="optimized",
        metavar="M",
        help=f"one of {', '.join(METHODS)} (default: optimized)",
    )
    add_seed_option(parser)
    parser.add_argument(
        "--effort", type=float, default=1.0, help="scales the search of optimized (default: 1)"
    )
    parser.add_argument(
        "--cover",
        action="store_true",
        help="first give every part one positive of each label that has enough rows",
    )
    parser.add_argument("--pairs", action="store_true", help="balance pairs of labels too")


def parts_from(args: argparse.Namespace) -> PartsRequest:
    if args.proportions is None:
        return DEFAULT_FOLDS if args.folds is None else int(args.folds)
    try:
        return [float(value) for value in args.proportions.split(",")]
    except ValueError:
        raise InputError(
            f"--proportions takes numbers between commas, such as 0.8,0.2, not {args.proportions!r}"
        ) from None


def method_options_from(args: argparse.Namespace) -> dict[str, Any]:
    flags = split_options(vars(args)).items()
    return {"seed": args.seed, **{k: v for k, v in flags if k not in ("groups", "missing")}}


def options_from(args: argparse.Namespace, data: Dataset) -> dict[str, Any]:
    """The keyword arguments of ``stratify``. A flag needs only the name of its option."""
    return {**method_options_from(args), "groups": groups_from(args, data)}
