"""The flags that say how to split, shared by the commands that split."""

import argparse
from pathlib import Path
from typing import Any

from mlstrat_weka._text import shorten
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.splitting.constraints.columns import selected, with_columns
from mlstrat_weka.splitting.constraints.groups import DUPLICATES, PATTERN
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
    parser.add_argument(
        "--cover-at-least",
        dest="cover",
        type=_least_positives,
        metavar="N",
        help="as --cover, with this many positives, or with a number by part: train=1,test=3",
    )
    parser.add_argument("--pairs", action="store_true", help="balance pairs of labels too")
    parser.add_argument(
        "--equal-chance",
        action="store_true",
        help="give every row or group exactly each part's chance, at some cost in balance",
    )


def _least_positives(text: str) -> int | dict[str, int]:
    items = [item.split("=") for item in text.split(",")]
    try:
        return {name.strip(): int(least) for name, least in items} if "=" in text else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"give a whole number, or train=1,test=3, not {text!r}"
        ) from None


def add_group_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("constraints")
    group.add_argument(
        "--id",
        dest="ids",
        metavar="COLUMN",
        help="the column that names each row, so that a stored split finds it in any order",
    )
    group.add_argument(
        "--groups",
        metavar="COLUMNS",
        help="rows that share a value in any of these columns stay together",
    )
    group.add_argument(
        "--group-duplicates", action="store_true", help="rows with equal features stay together"
    )
    group.add_argument(
        "--group-pattern",
        metavar="REGEX",
        help="rows stay together if this captures the same text in their ids",
    )
    return group


def add_constraint_options(parser: argparse.ArgumentParser) -> None:
    group = add_group_options(parser)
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
        help="rows keep their parts in this stored split, whose proportions, ids and groups are "
        "used again",
    )


def options_from(
    args: argparse.Namespace, data: Dataset, *, auditing: bool = False
) -> dict[str, Any]:
    """The keyword arguments of ``stratify``. A flag needs only the name of its option.

    With ``auditing``, they are for a split that exists already, in which ids may repeat.
    """
    options = {name: getattr(args, name) for name in changed(vars(args))}
    # Loading has applied these, and nothing of them is left in the labels.
    options.pop("tag_separator", None)
    options.pop("label_format", None)
    if args.missing == "negative":
        del options["missing"]
    if "seed" in args:
        options["seed"] = args.seed
    if args.balance is not None:
        options["balance"] = data.columns(args.balance)
        for name in options["balance"]:
            require_no_label(args, data, name, "--balance")
    if args.fixed is not None:
        require_no_label(args, data, args.fixed, "--fixed")
        options["fixed"] = data.column(args.fixed)
    if args.extend is not None:
        options["fixed"] = args.extend
    return _with_groups(args, data, options, auditing)


def groups_from(args: argparse.Namespace, data: Dataset) -> Any:
    """The value of ``groups``, for a command with only the flags of ``add_group_options``."""
    return _with_groups(args, data, {"ids": args.ids, "groups": args.groups}, False)["groups"]


def _with_groups(
    args: argparse.Namespace, data: Dataset, options: dict[str, Any], auditing: bool
) -> dict[str, Any]:
    if args.ids is not None:
        require_no_label(args, data, args.ids, "--id")
    for name in [] if args.groups is None else selected(data, args.groups):
        require_no_label(args, data, name, "--groups")
    computed = [] if args.group_pattern is None else [PATTERN + args.group_pattern]
    computed += [DUPLICATES] * args.group_duplicates
    left_out = columns_named(args, data)
    if stored := vars(args).get("assignment"):
        # Its ids need no flag, and as a feature they would hide every duplicate.
        left_out += filter(None, [read_report(assignment_path(stored).parent).get("id_column")])
    return with_columns(data, options, computed, no_features=left_out, auditing=auditing)


def columns_named(args: argparse.Namespace, data: Dataset) -> list[str]:
    """Those that the flags give as ids, groups or parts."""
    single = (vars(args).get(flag) for flag in ("ids", "fixed", "assignment_column"))
    names = [data.column_names([name])[0] for name in single if name is not None]
    return names + ([] if args.groups is None else selected(data, args.groups))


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
