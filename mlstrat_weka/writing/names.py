"""What parts and their files are called."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.splitting.parts import Parts, PartsRequest
from mlstrat_weka.storage.report import ROLES

Chooser = Callable[[NDArray[np.intp]], NDArray[np.bool_]]
"""From each row's part to whether the row is in a file."""

# Such a name is safe in a file's name on every system, and is no number or formula in a cell.
_PLAIN_NAME = re.compile(r"(?!\d)\w(?:[\w .-]{0,62}\w)?")


def with_roles(parts: PartsRequest) -> PartsRequest:
    """Two or three proportions with no names are a hold-out, whose parts have their usual ones."""
    if isinstance(parts, list) and len(parts) in ROLES:
        return dict(zip(ROLES[len(parts)], parts, strict=True))
    if isinstance(parts, Mapping):
        require_part_names(list(parts))
    return parts


def part_files(parts: Parts, *, are_folds: bool, train_test: bool) -> dict[str, Chooser]:
    """Each file's rows, by the end of its name."""
    kind, n_folds = "fold" if are_folds else "part", len(parts) - parts.held_out
    numbered = [f"{kind}{part:0{len(str(n_folds - 1))}}" for part in range(n_folds)]
    if not train_test:
        return {name: rows_of([part]) for part, name in enumerate(parts.names or numbered)}
    files, test = {}, [n_folds] * parts.held_out
    for part, name in enumerate(numbered):
        files[f"{name}-train"] = rows_of([part, *test], invert=True)
        files[f"{name}-test"] = rows_of([part])
    return files | ({"test": rows_of(test)} if test else {})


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
