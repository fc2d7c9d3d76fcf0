"""What the values in a target column mean: a binary label, or one label per class."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import Missing, is_missing, missing_error

_WORDS = dict.fromkeys(("true", "t", "yes", "y"), 1) | dict.fromkeys(("false", "f", "no", "n"), 0)


@dataclass(frozen=True)
class Column:
    """One target column, as the rows that are positive and the label that each has."""

    name: str
    rows: NDArray[np.int64]
    classes: tuple[str, ...] = ()
    """Empty for a binary label."""
    codes: NDArray[np.int64] | int = 0
    first_missing: int | None = None


def from_columns(
    names: Sequence[str], columns: Iterable[Any], missing: Missing = "error"
) -> Labels:
    """Labels from target columns of one length, each binary or multi-class."""
    read = []
    n_rows = 0
    for name, column in zip(names, columns, strict=True):
        n_rows = len(column)
        read.append(read_column(name, column))
    return join_columns(read, n_rows, missing)


def join_columns(columns: Sequence[Column], n_rows: int, missing: Missing) -> Labels:
    gaps = [(c.first_missing, c.name) for c in columns if c.first_missing is not None]
    if gaps and missing == "error":
        row, name = min(gaps, key=lambda gap: gap[0])
        raise missing_error(f"row {row} (from 0), column {name!r}")
    names: list[str] = []
    rows, labels = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for column in columns:
        rows.append(column.rows)
        labels.append(np.full(len(column.rows), len(names)) + column.codes)
        names += [f"{column.name}={value}" for value in column.classes] or [column.name]
    multiclass = tuple(column.name for column in columns if column.classes)
    return Labels.from_pairs(
        np.concatenate(rows), np.concatenate(labels), n_rows, names, multiclass
    )


def read_column(name: str, column: Any) -> Column:
    distinct, positions = _distinct(name, column)
    meanings = [meaning(value) for value in distinct]
    present = set(meanings) - {None}
    if fractions := [value for value in present if isinstance(value, float)]:
        raise InputError(
            f"column {name!r} holds values that are not whole numbers, such as {min(fractions)}. "
            "Threshold it to 0/1, or bin it into classes"
        )
    absent = np.array([value is None for value in meanings], bool)[positions]
    first_missing = int(absent.argmax()) if absent.any() else None
    if is_binary(present):
        positive = np.array([value == 1 for value in meanings], bool)[positions]
        return Column(name, np.flatnonzero(positive), first_missing=first_missing)

    # Among classes, "no" and "0" are two different values.
    values = [_class_of(value) for value in distinct]
    classes = sorted(set(values) - {None}, key=sort_key)
    code_of = {value: code for code, value in enumerate(classes)}
    rows = np.flatnonzero(~absent)
    codes = np.array([code_of.get(value, -1) for value in values], np.int64)[positions[rows]]
    return Column(name, rows, tuple(map(str, classes)), codes, first_missing)


def is_binary(meanings: set[Any]) -> bool:
    return meanings <= {0, 1} or meanings <= {-1, 1}


def meaning(value: Any) -> Any:
    """None for a missing value, 0 or 1 for a truth word, else the number or the text."""
    value = _class_of(value)
    return _WORDS.get(value.lower(), value) if isinstance(value, str) else value


def sort_key(value: Any) -> tuple[bool, Any]:
    """Numbers by size, then everything else as text."""
    return (False, value) if isinstance(value, numbers.Real) else (True, str(value))


def _class_of(value: Any) -> Any:
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if is_missing(value):
        return None
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    text = str(value).strip()
    try:
        # Python reads 1_2 as twelve, but to a user it is a class name.
        number = float(text.replace("_", " "))
    except ValueError:
        return text
    if math.isinf(number) and isinstance(value, str):
        return text
    return int(number) if number.is_integer() else number


def _distinct(name: str, column: Any) -> tuple[list[Any], NDArray[np.intp]]:
    """The distinct values, and for each row the position of its value among them."""
    values = column if isinstance(column, list) else np.asarray(column)
    if isinstance(values, np.ndarray) and values.dtype != object:
        distinct, positions = np.unique(values, return_inverse=True)
        return distinct.tolist(), positions
    seen: dict[Any, int] = {}
    try:
        positions = np.array([seen.setdefault(value, len(seen)) for value in values], np.intp)
    except TypeError:
        raise InputError(
            f"column {name!r} holds collections. Pass that column alone as the labels"
        ) from None
    return list(seen), positions
