"""A split that was made elsewhere, as the name or number of each row's part."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.splitting.parts import Parts, PartsRequest, as_parts
from mlstrat_weka.splitting.roles import Role, role_named

if TYPE_CHECKING:
    from mlstrat_weka.data.dataset import Dataset

_Numbered = tuple[NDArray[np.intp], Sequence[str] | None]


def as_assignment(
    given: Any, asked: PartsRequest | Parts | None, n_rows: int
) -> tuple[NDArray[np.intp], Parts]:
    """Each row's part, and what the split aimed at. If that was not said, its sizes tell."""
    cells = np.asarray(given)
    if cells.shape != (n_rows,):
        raise InputError(f"the assignment has the shape {cells.shape}, but there are {n_rows} rows")
    parts = None if asked is None else as_parts(asked, n_rows)
    names: Sequence[str] | None = None if parts is None else parts.names
    if cells.dtype.kind in "iub" and cells.min() == 0:
        used = np.unique(cells)
        if used[-1] >= len(used):
            raise InputError(f"part {(used != np.arange(len(used))).argmax()} has no rows")
        assignment = cells.astype(np.intp)
    else:
        where = "row {} (from 0) of the assignment".format
        assignment, found = number_parts(cells.tolist(), names, where)
        names = names or found
    sizes = np.bincount(assignment, minlength=len(names or ()))
    if parts is None:
        parts = as_parts(len(sizes) if are_folds(sizes) else sizes, n_rows)
    if len(parts) != np.count_nonzero(sizes):
        raise InputError(f"the assignment has {np.count_nonzero(sizes)} parts, not {len(parts)}")
    return assignment, replace(parts, names=tuple(names) if names else None)


def are_folds(sizes: NDArray[np.intp]) -> bool:
    """Whether parts of these sizes were meant to be equal."""
    share = sizes.mean()
    return bool(np.abs(sizes - share).max() <= max(1, share / 10))


def read_part_column(data: "Dataset", column: str, names: Sequence[str] | None = None) -> _Numbered:
    cells = data.column(column).tolist()
    return number_parts(cells, names, lambda row: f"{data.place_of(row)}: {shorten(column)}")


def number_parts(
    cells: Iterable[Any], names: Sequence[str] | None, cell_at: Callable[[int], str]
) -> _Numbered:
    """Each row's part, and the parts' names, or None if the cells count them from 0.

    Parts are in the order of ``names``. Without it, numbers ascend, and names are sorted with
    training first and test last. Letter case makes no difference. ``cell_at`` is for messages.
    """
    texts = ["" if cell is None else str(cell).strip() for cell in cells]

    def fault(text: str, problem: str) -> InputError:
        return InputError(f"{cell_at(texts.index(text))} {problem}")

    keys: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for text in dict.fromkeys(texts):
        number = whole_number(text)
        if is_missing(text):
            raise fault(text, "is missing")
        if number is None and re.fullmatch(r"[-+\d.,]+", text):
            raise fault(text, f"is {shorten(text)}, which is no name or whole number from 0")
        word = text if number is None else str(number)
        keys[text] = name_key(word)
        spellings.setdefault(keys[text], word)
    if names is None:
        names = [spellings[key] for key in sorted(spellings, key=_usual_place)]
    parts = {name_key(name): part for part, name in enumerate(names)}
    is_numbered = spellings.keys() == set(map(str, range(len(names))))
    if is_numbered:
        parts = {key: int(key) for key in spellings}
    elif spellings.keys() == set(map(str, range(1, len(names) + 1))) != parts.keys():
        parts = {key: int(key) - 1 for key in spellings}
    for text, key in keys.items():
        if key not in parts:
            raise fault(text, f"is {shorten(text)}, but the parts are {first_few(names)}")
    assignment = np.array([parts[keys[text]] for text in texts], np.intp)
    return assignment, None if is_numbered else names


def whole_number(cell: str) -> int | None:
    """The number from 0 that a cell holds, if any. Spreadsheets save 1,00 and NumPy 1.0e+00."""
    with suppress(ValueError):
        number = float(re.sub(r",00?\s*$", "", cell))
        if number.is_integer() and 0 <= number < 2**31:
            return int(number)
    return None


def _usual_place(name: str) -> tuple[int, list[str]]:
    places = {Role.TRAIN: -1, Role.TEST: 1}
    role = role_named(name)
    place = 0 if role is None else places.get(role, 0)
    # Padded, so that fold10 follows fold9.
    return place, [piece.zfill(20) for piece in re.split(r"(\d+)", name)]
