"""The flags that say how to split, shared by the commands that split."""

import argparse
from pathlib import Path
from typing import Any

from mlstrat_weka._text import shorten
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.mulan_xml import is_xml_name
from mlstrat_weka.splitting.keys import Captured, Duplicates, KeySource
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.splitting.record.files import read_record
from mlstrat_weka.splitting.record.record import SplitRecord
from mlstrat_weka.splitting.request import GroupsBy

# The flags whose values are those of the keywords that they are named for.
_PLAIN_FLAGS = ("method", "effort", "cover", "pairs", "equal_chance", "ids", "independent")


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
        action=argparse.BooleanOptionalAction,
        help="give every row or group exactly each part's chance, at some cost in balance "
        "(default: only for repeated hold-outs with groups or counts)",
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
    group.add_argument(
        "--independent",
        action="store_true",
        help="rows belong together only as these flags say: it settles the doubts of check, and "
        "turns off the groups that the data states",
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
        help="rows keep their parts in this stored split, whose labels, parts, ids, groups and "
        "--balance are used again",
    )
    group.add_argument(
        "--allow-removed",
        action="store_true",
        help="extend although most earlier ids are gone, or removed groups cannot be known again",
    )


def extended_split(args: argparse.Namespace) -> SplitRecord | None:
    return None if args.extend is None else read_record(args.extend)


def options_from(
    args: argparse.Namespace, data: Dataset, earlier: SplitRecord | None
) -> dict[str, Any]:
    """The keywords of ``stratify``, but for the parts and the seed. ``earlier`` is extended."""
    options = {name: getattr(args, name) for name in _PLAIN_FLAGS if name in args}
    options["groups"] = groups_from(args, data)
    options["allow_removed"] = args.allow_removed
    options["fixed"] = earlier
    if args.fixed is not None:
        require_no_label(args, data, data.column_name(args.fixed), "--fixed")
        options["fixed"] = data.column(args.fixed)
    if args.balance == "":
        options["balance"] = {}
    elif args.balance is not None:
        for name in data.column_names(args.balance):
            require_no_label(args, data, name, "--balance")
        options["balance"] = args.balance
    return options


def groups_from(args: argparse.Namespace, data: Dataset) -> GroupsBy | None:
    """The value of ``groups``, from the flags of ``add_group_options``."""
    if args.ids is not None:
        require_no_label(args, data, data.column_name(args.ids), "--id")
    sources: list[KeySource] = []
    if args.groups is not None:
        for name in data.column_names(args.groups):
            require_no_label(args, data, name, "--groups")
            sources.append(name)
    if args.group_pattern is not None:
        sources.append(Captured(args.group_pattern))
    if args.group_duplicates:
        sources.append(Duplicates(tuple(part_columns(args, data))))
    return GroupsBy(tuple(sources)) if sources else None


def part_columns(args: argparse.Namespace, data: Dataset) -> list[str]:
    """The columns that the flags give as each row's part."""
    given = [vars(args).get("fixed"), vars(args).get("assignment_column")]
    return [data.column_name(name) for name in given if name is not None]


def require_no_label(args: argparse.Namespace, data: Dataset, column: str, flag: str) -> None:
    """Object to a column that a count, range or pattern in ``--labels`` has swept in."""
    if args.labels is None or is_xml_name(args.labels):
        return
    listed = [name_key(name) for name in (args.labels, *args.labels.split(","))]
    if (
        name_key(column) in map(name_key, data.label_column_names)
        and name_key(column) not in listed
    ):
        raise InputError(
            f"--labels {args.labels} takes in {shorten(column)}, the column of {flag}. Choose the "
            "labels so that it is left out, or list it by name if it is a label too"
        )
