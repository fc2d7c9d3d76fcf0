"""The flags that say which parts to make, and what the parts are called."""

import argparse
from typing import cast

from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.parts import FoldsAndTest, PartsRequest, stored_request
from mlstrat_weka.storage.report import named_parts, read_report
from mlstrat_weka.storage.stored_split import assignment_path
from mlstrat_weka.writing.names import require_part_names, with_roles

DEFAULT_FOLDS = 10


def add_parts_options(parser: argparse.ArgumentParser) -> None:
    parts = parser.add_mutually_exclusive_group()
    parts.add_argument(
        "--folds", type=int, metavar="K", help=f"equal folds (default: {DEFAULT_FOLDS})"
    )
    parts.add_argument(
        "--proportions",
        metavar="A,B,...",
        help="proportions (0.8,0.2), percentages (80,10,10) or row counts, with names if you "
        "like (train=80,dev=10,test=10)",
    )


def parts_from(args: argparse.Namespace) -> PartsRequest:
    """The parts that were asked for, or else those of the split that is extended."""
    asked = asked_parts(args)
    if (size := getattr(args, "test_size", None)) is not None:
        if args.proportions is not None:
            raise InputError("--test-size goes with --folds. With --proportions, name a part test")
        n_folds = DEFAULT_FOLDS if asked is None else asked
        return FoldsAndTest(n_folds, int(size) if size.is_integer() else size)
    if asked is not None:
        return asked
    if args.extend is None:
        return DEFAULT_FOLDS
    if report := read_report(assignment_path(args.extend).parent):
        return stored_request(report, with_roles(named_parts(report)))
    raise InputError(
        f"{args.extend} has no report.json to tell what the split aimed at. "
        "Give --folds or --proportions"
    )


def asked_parts(args: argparse.Namespace) -> PartsRequest | None:
    if args.proportions is None:
        return cast(int | None, args.folds)
    return with_roles(proportions_of(args.proportions))


def proportions_of(text: str) -> list[float] | dict[str, float]:
    items = [item.rpartition("=") for item in text.split(",")]
    try:
        values = [float(value) for _, _, value in items]
    except ValueError:
        raise InputError(
            "--proportions takes numbers between commas, such as 80,20 or train=0.8,test=0.2, "
            f"not {text!r}"
        ) from None
    if "=" not in text:
        return values
    names = [name.strip() for name, _, _ in items]
    if not all(names):
        raise InputError(f"--proportions must name every part or none, unlike {text!r}")
    require_part_names(names)
    return dict(zip(names, values, strict=True))
