"""The flags that say which parts to make, and what the parts are called."""

import argparse

from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.parts import DEFAULT_FOLDS, PartsRequest
from mlstrat_weka.splitting.roles import usual_names
from mlstrat_weka.writing.names import require_part_names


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


def parts_from(args: argparse.Namespace, *, are_in_turn: bool = False) -> PartsRequest | None:
    """Two or three proportions are named as a hold-out, unless they ``are_in_turn`` tested."""
    if args.proportions is None:
        folds: int | None = args.folds
        return folds
    proportions = proportions_of(args.proportions)
    names = usual_names(len(proportions))
    # An extension has the names of the earlier parts.
    if isinstance(proportions, dict) or names is None or are_in_turn or args.extend is not None:
        return proportions
    return dict(zip(names, proportions, strict=True))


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
