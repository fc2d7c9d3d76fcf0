"""The earlier repeats of a split, which a later one should avoid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.splitting.methods.kernels import Assignment
from mlstrat_weka.splitting.methods.optimized.problem import Problem


class Signatures:
    """Tells splits apart by a number that a move can update, whatever order equal parts are in."""

    def __init__(self, problem: Problem, earlier: Sequence[Assignment]) -> None:
        self._problem = problem
        rows = np.arange(1, problem.parts.sizes.sum() + 1, dtype=np.uint64)
        keys = rows * np.uint64(0x9E3779B97F4A7C15)
        self._row_keys = ((keys ^ keys >> np.uint64(29)) * keys >> np.uint64(1)).view(np.int64)
        self.seen = np.array([(self.part_keys(one) ** 2).sum() for one in earlier], np.int64)

    def part_keys(self, assignment: Assignment) -> NDArray[np.int64]:
        """A split's signature is the sum of the squares of these, which may overflow."""
        keys = self._problem.parts.weights.copy()
        np.add.at(keys, assignment, self._row_keys)
        return keys

    def unit_keys(self) -> NDArray[np.int64]:
        layout = self._problem.layout
        keys = np.zeros(len(self._problem.sizes) + 1, np.int64)
        np.add.at(
            keys, np.arange(len(keys) - 1) if layout is None else layout.unit_of, self._row_keys
        )
        keys[-1] = 0
        return keys

    def __contains__(self, part_of: Assignment) -> bool:
        return (self.part_keys(self._problem.assignment(part_of)) ** 2).sum() in self.seen
