"""The flags that say how to split, shared by the commands that split."""

import argparse
from pathlib import Path
from typing import Any

from mlstrat_weka._text import shorten
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError, InputWarning, SplitWarning, warn
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.splitting.options import changed
from mlstrat_weka.storage.report import read_report
from mlstrat_weka.storage.stored_split import assignment_path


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


def add_constraint_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("constraints")
    group.add_argument(
        "--groups", metavar="COLUMN", help="rows that share a value in this column stay together"
    )
    group.add_argument(
        "--balance",
        metavar="COLUMNS",
        help="further columns to balance after the labels, such as age,sex",
    )
    placed = group.add_mutually_exclusive_group()
    placed.add_argument(
        "--fixed",
        metavar="COLUMN",
        help="the name or number of each row's part; a row is free where this is empty or -1",
    )
    placed.add_argument(
        "--extend",
        type=Path,
        metavar="FOLDER",
        help="the first rows keep their parts in this stored split, whose proportions are the "
        "default",
    )


def options_from(args: argparse.Namespace, data: Dataset) -> dict[str, Any]:
    """The keyword arguments of ``stratify``. A flag needs only the name of its option."""
    options = {name: getattr(args, name) for name in changed(vars(args))}
    # Loading has applied these, and nothing of them is left in the labels.
    options.pop("tag_separator", None)
    if args.missing == "negative":
        del options["missing"]
    if "seed" in args:
        options["seed"] = args.seed
    for flag, names in _constraint_columns(args, data).items():
        for name in names:
            require_no_label(args, data, name, f"--{flag}")
    if args.groups is not None:
        options["groups"] = data.complete_column(args.groups)
    if args.balance is not None:
        options["balance"] = data.columns(args.balance)
    if args.fixed is not None:
        options["fixed"] = data.column(args.fixed)
    if args.extend is not None:
        _question_extension(args)
        options["fixed"] = args.extend
    return options


def recorded_columns(args: argparse.Namespace, data: Dataset) -> dict[str, Any]:
    """What a report needs beside the options, so that the split can be made again."""
    return {
        "groups_column": args.groups,
        "balance_columns": _constraint_columns(args, data).get("balance"),
        "fixed_column": args.fixed,
        "extends": args.extend and args.extend.resolve().name,
    }


def require_no_label(args: argparse.Namespace, data: Dataset, column: str, flag: str) -> None:
    """Object to a column that a count, range or pattern in ``--labels`` has swept in."""
    if args.labels is None or args.labels.lower().endswith(".xml"):
        return
    labels = set(map(name_key, data.label_column_names))
    if name_key(column) in labels.difference(map(name_key, [args.labels, *args.labels.split(",")])):
        problem = (
            f"--labels {args.labels} takes in {shorten(column)}, the column of {flag}. Choose the "
            "labels so that it is left out, or list it by name if it is a label too"
        )
        if flag != "--groups":
            raise InputError(problem)
        warn(problem, InputWarning)  # Scripts for release 0.1.0 may group by a label.


def _constraint_columns(args: argparse.Namespace, data: Dataset) -> dict[str, list[str]]:
    columns = {flag: [name] for flag in ("groups", "fixed") if (name := getattr(args, flag))}
    if args.balance is not None:
        columns["balance"] = data.column_names(args.balance)
    return columns


def _question_extension(args: argparse.Namespace) -> None:
    column = read_report(assignment_path(args.extend).parent).get("groups_column")
    if column and args.groups is None:
        warn(
            f"{args.extend} was made with --groups {column}. Without that flag, a new row may "
            "land apart from its group",
            SplitWarning,
        )
