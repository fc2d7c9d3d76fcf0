"""The values in which a caller writes labels, such as -1 and 1, so that predictions match them."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.values import is_binary, is_true, value_of

Pairs = list[list[Any]]
"""For each label, its negative and its positive value."""

_OPPOSITES = {"no": "yes", "n": "y", "false": "true", "f": "t", "-1": "1", "0": "1"}
_OPPOSITES |= {positive: negative for negative, positive in _OPPOSITES.items()}


def values_in(y: Any, labels: Labels) -> Pairs | None:
    """None where ``y`` has the numbers 0 and 1, or no column for each label, as with tags."""
    if scipy.sparse.issparse(y):
        if y.dtype.kind == "b":
            return [[False, True]] * labels.n_labels
        if not y.min() < 0:
            return None
        y = y.toarray()
    cells = cells_in(y, labels.n_labels)
    if cells is None:
        return None
    seen = [
        [_first(column, ~positive), _first(column, positive)]
        for column, positive in zip(cells.T, labels.toarray().T == 1, strict=True)
    ]
    if not all(is_binary(map(value_of, pair)) for pair in seen):
        return None
    whole = [pair for pair in seen if None not in pair]
    pairs = [_completed(pair, whole) for pair in seen]
    is_plain = all(pair == [0, 1] and not isinstance(pair[1], bool) for pair in pairs)
    if is_plain:
        return None
    return pairs


def cells_in(y: Any, n_labels: int) -> NDArray[Any] | None:
    """The cells of a dense ``y`` that has a column for each label."""
    # A frame's columns may differ in type, which one array of numbers would hide.
    if isinstance(y, np.ndarray | Labels):
        cells = np.asarray(y)
    else:
        cells = np.asarray(y, object)
    if cells.shape[1:] != (n_labels,):
        return None
    return cells


def as_classes(pairs: Pairs) -> NDArray[Any]:
    """An array of shape (n_labels, 2), which turns no number into a text."""
    kinds = {type(value) for pair in pairs for value in pair}
    if len(kinds) > 1:
        return np.array(pairs, object)
    return np.array(pairs)


def _first(column: NDArray[Any], rows: NDArray[np.bool_]) -> Any:
    """The cell of the first marked row, as JSON can hold it. None if no row is marked."""
    if not rows.any():
        return None
    cell = column[rows.argmax()]
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, int | float | str):
        return cell
    return value_of(cell)


def _completed(pair: list[Any], whole: Pairs) -> list[Any]:
    """A label with one value in all rows takes the other from a label that is written alike."""
    if None not in pair:
        return pair
    (value,) = (one for one in pair if one is not None)
    side = int(is_true(value_of(value)))
    for other in whole:
        if (type(other[side]), other[side]) == (type(value), value):
            return other
    if isinstance(value, str):
        opposite = _OPPOSITES[str(value_of(value)).lower()]
        if value.isupper():
            opposite = opposite.upper()
        elif value.istitle():
            opposite = opposite.title()
    else:
        opposite = type(value)(1 - side)
    if side:
        return [opposite, value]
    return [value, opposite]
