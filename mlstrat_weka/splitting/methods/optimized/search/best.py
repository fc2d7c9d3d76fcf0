"""Keeps the best split seen, at a cost that follows the moves and not the units."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.compiling import helper
from mlstrat_weka.splitting.methods.kernels import Assignment


class Best(NamedTuple):
    """It differs from the present split only in the first ``n_moved[0]`` units of ``moved``."""

    part_of: Assignment
    moved: NDArray[np.int32]
    n_moved: NDArray[np.int64]
    has_moved: NDArray[np.bool_]


def best_from(part_of: Assignment) -> Best:
    has_moved = np.zeros(len(part_of), bool)
    return Best(part_of.copy(), np.empty_like(part_of), np.zeros(1, np.int64), has_moved)


@helper
def note_move(best: Best, unit: int) -> None:
    if not best.has_moved[unit]:
        best.has_moved[unit] = True
        best.moved[best.n_moved[0]] = unit
        best.n_moved[0] += 1


@helper
def keep(best: Best, part_of: Assignment) -> None:
    """The present split is the new best."""
    for place in range(best.n_moved[0]):
        unit = best.moved[place]
        best.part_of[unit] = part_of[unit]
        best.has_moved[unit] = False
    best.n_moved[0] = 0
