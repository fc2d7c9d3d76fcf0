"""A split that is kept in a column, as part names or as numbers."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.storage.stored_split import whole_number

_Numbered = tuple[NDArray[np.intp], Sequence[str] | None]


def read_part_column(data: Dataset, column: str, names: Sequence[str] | None = None) -> _Numbered:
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


def _usual_place(name: str) -> tuple[int, list[str]]:
    role = -1 if name.startswith("train") else 1 if name.startswith("test") else 0
    # Padded, so that fold10 follows fold9.
    return role, [piece.zfill(20) for piece in re.split(r"(\d+)", name)]
