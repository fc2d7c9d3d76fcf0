"""What parts and their files are called."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.splitting.parts import Pair, Parts

Chooser = Callable[[NDArray[np.intp]], NDArray[np.bool_]]
"""From each row's part to whether the row is in a file."""

# Such a name is safe in a file's name on every system, and is no number or formula in a cell.
_PLAIN_NAME = re.compile(r"(?!\d)\w(?:[\w .-]{0,62}\w)?")


def named_for_files(parts: Parts, *, train_test: bool) -> Parts:
    """A hold-out with no names gets the usual ones, unless its parts are each to be tested."""
    if parts.names is not None:
        require_part_names(parts.names)
    if train_test and parts.is_named_holdout:
        raise InputError(
            f"--train-test tests on each fold in turn, but the parts {parts.listing()} are a "
            "hold-out. Leave it out to get a file for each"
        )
    if train_test or parts.has_folds:
        return parts
    return parts.with_usual_names()


def part_files(parts: Parts, *, are_folds: bool, train_test: bool) -> dict[str, Chooser]:
    """Each file's rows, by the end of its name."""
    pairs = parts.fold_pairs() if train_test else [Pair(part) for part in range(len(parts))]
    kind, width = "fold" if are_folds else "part", len(str(len(pairs) - 1))
    numbered = [f"{kind}{number:0{width}}" for number in range(len(pairs))]
    if not train_test:
        return {name: rows_of([part]) for part, name in enumerate(parts.names or numbered)}
    files = {}
    for name, pair in zip(numbered, pairs, strict=True):
        files[f"{name}-train"] = rows_of([pair.tested, *pair.unseen], invert=True)
        files[f"{name}-test"] = rows_of([pair.tested])
    if pairs[0].unseen:
        files["test"] = rows_of(pairs[0].unseen)
    return files


def rows_of(parts: Sequence[int], invert: bool = False) -> Chooser:
    return lambda assignment: np.isin(assignment, parts, invert=invert)


def require_plain_name(name: str, what: str) -> None:
    if not _PLAIN_NAME.fullmatch(name):
        raise InputError(
            f"{what} cannot be {shorten(name)}. Start with a letter, end with a letter or digit, "
            "and use at most 64 letters, digits, spaces and _ . -"
        )


def require_part_names(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        require_plain_name(name, "a part's name")
        if is_missing(name):
            raise InputError(f"a part named {name} would be read back as a missing value")
        # Windows and macOS ignore case in the names of files.
        if name_key(name) in seen:
            raise InputError(f"two parts are named {name}")
        seen.add(name_key(name))
