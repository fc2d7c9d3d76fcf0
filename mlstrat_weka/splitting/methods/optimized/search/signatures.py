"""The earlier repeats of a split, which a later one should avoid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.kernels import Assignment, mixed
from mlstrat_weka.splitting.methods.optimized.problem import Problem

KEY_MASK, KEY_SHIFT = 2**31 - 1, 20
"""These keep the squares of keys, and their sum, within 64 bits."""


class Signatures:
    """Tells splits apart by a number that a move can update, whatever order equal parts are in."""

    def __init__(self, problem: Problem, earlier: Sequence[Assignment]) -> None:
        self._problem = problem
        rows = np.arange(1, problem.parts.sizes.sum() + 1, dtype=np.uint64)
        self._row_keys = mixed(rows).view(np.int64) & KEY_MASK
        self.seen = np.array([self._signature(one) for one in earlier], np.int64)

    def part_keys(self, assignment: Assignment) -> NDArray[np.int64]:
        """A split's signature is the sum of the squares of these."""
        keys = self._problem.parts.weights.copy()
        np.add.at(keys, assignment, self._row_keys)
        return keys

    def unit_keys(self) -> NDArray[np.int64]:
        layout = self._problem.layout
        keys = np.zeros(len(self._problem.sizes) + 1, np.int64)
        if layout is None:
            unit_of = np.arange(len(keys) - 1)
        else:
            unit_of = layout.unit_of
        np.add.at(keys, unit_of, self._row_keys)
        keys[-1] = 0
        return keys

    def __contains__(self, part_of: Assignment) -> bool:
        return self._signature(self._problem.assignment(part_of)) in self.seen

    def _signature(self, assignment: Assignment) -> int:
        return int(((self.part_keys(assignment) & KEY_MASK) ** 2 >> KEY_SHIFT).sum())
