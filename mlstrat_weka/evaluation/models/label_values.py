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
        y = y.toarray() if y.min() < 0 else None
    if (cells := cells_in(y, labels.n_labels)) is None:
        return None
    seen = [
        [_plain(column[rows.argmax()]) if rows.any() else None for rows in (~positive, positive)]
        for column, positive in zip(cells.T, labels.toarray().T == 1, strict=True)
    ]
    if not all(is_binary(map(value_of, pair)) for pair in seen):
        return None
    whole = [pair for pair in seen if None not in pair]
    pairs = [_completed(pair, whole) for pair in seen]
    is_plain = all(pair == [0, 1] and not isinstance(pair[1], bool) for pair in pairs)
    return None if is_plain else pairs


def cells_in(y: Any, n_labels: int) -> NDArray[Any] | None:
    """The cells of a dense ``y`` that has a column for each label."""
    # A frame's columns may differ in type, which one array of numbers would hide.
    cells = np.asarray(y, None if isinstance(y, np.ndarray | Labels) else object)
    return cells if cells.shape[1:] == (n_labels,) else None


def as_classes(pairs: Pairs) -> NDArray[Any]:
    """An array of shape (n_labels, 2), which turns no number into a text."""
    kinds = {type(value) for pair in pairs for value in pair}
    return np.array(pairs, object if len(kinds) > 1 else None)


def _plain(cell: Any) -> Any:
    """As JSON can hold it."""
    cell = cell.item() if isinstance(cell, np.generic) else cell
    return cell if isinstance(cell, int | float | str) else value_of(cell)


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
        opposite = opposite.title() if value.istitle() else opposite
        opposite = opposite.upper() if value.isupper() else opposite
    else:
        opposite = type(value)(1 - side)
    return [opposite, value] if side else [value, opposite]
