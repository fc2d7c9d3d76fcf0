"""What the search balances, and how it judges a split."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.floor import floors
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator
from mlstrat_weka.splitting.methods.optimized.columns import Columns, columns_of
from mlstrat_weka.splitting.methods.optimized.targets import Targets, reachable_bounds, rounded
from mlstrat_weka.splitting.methods.optimized.units import RowLayout, layout
from mlstrat_weka.splitting.options import Constraints, Options
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.shares import outside, per_part, summed

_FINE = 2**20


class Score(NamedTuple):
    """Lower is better, and each field comes before the next."""

    size_error: int
    shortfall: int
    """The positives that parts lack of what ``cover`` demands."""
    misplaced: float
    """Large counts are divided by their resolution and squared, so that none is left far off."""
    further_misplaced: int


class Problem(NamedTuple):
    parts: Parts
    columns: Columns
    units: Labels
    """Units × columns."""
    sizes: NDArray[np.int64]
    """The rows in each unit, in descending order."""
    held: NDArray[np.int64]
    """What the placed rows hold: parts × columns."""
    held_rows: NDArray[np.int64]
    layout: RowLayout | None
    targets: Targets
    least: NDArray[np.int64] | None = None
    """What ``cover`` demands of each cell. The targets' lower bounds are no lower."""
    urgency: NDArray[np.int64] | int = 1
    """From 1 to 30: how many times each cell's shortfall from ``least`` counts."""

    @property
    def covers(self) -> bool:
        return self.least is not None

    @property
    def is_uniform(self) -> bool:
        """Whether every unit is one row, which holds one or none of each column."""
        return self.units.amounts is None and self.sizes[0] == 1

    def assignment(self, part_of: Assignment) -> Assignment:
        """From the units' parts to the rows'."""
        if self.layout is None:
            return part_of
        unit_of, placed, _ = self.layout
        return np.asarray(np.maximum(placed, np.append(part_of, -1)[unit_of]), np.int32)

    def counts(self, part_of: Assignment) -> NDArray[np.int64]:
        return self.held + per_part(self.units, part_of, len(self.parts))

    def part_sizes(self, part_of: Assignment) -> NDArray[np.int64]:
        sizes = np.bincount(part_of, self.sizes[: len(part_of)], len(self.parts))
        return self.held_rows + sizes.astype(np.int64)

    def fills_every_part(self, part_of: Assignment) -> bool:
        return bool(self.part_sizes(part_of).all())

    def size_bounds(self, held: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The sizes to aim at when the parts hold so many rows already. None may be empty."""
        n_rows = self.parts.sizes.sum(keepdims=True)
        low, high = self.parts.rounding(n_rows)
        low, high = reachable_bounds(low, high, held[:, None], n_rows, self.parts)
        return low[:, 0].clip(min=1), high[:, 0].clip(min=1)

    def size_error(self, part_of: Assignment) -> int:
        return int(outside(self.part_sizes(part_of), *self.size_bounds(self.held_rows)).sum())

    def least_counts(self, low: NDArray[np.int64]) -> NDArray[np.int64]:
        """Without ``cover``, a part should at least not lack a label that it has a share of."""
        if self.least is not None:
            return np.minimum(self.least, low)
        return np.where(np.arange(low.shape[1]) < self.columns.n_positives, low.clip(max=1), 0)

    def score(self, part_of: Assignment) -> Score:
        scores = self.count_scores(self.counts(part_of))
        return Score(self.size_error(part_of), *(score.item() for score in scores))

    def count_scores(self, counts: NDArray[np.int64], to_come: Any = 0) -> list[NDArray[Any]]:
        """The fields of ``Score`` after the first, for tables of shape (..., parts, columns).

        With amounts ``to_come`` in each column, no way of placing those gives lower ones.
        """
        columns, cell_axes = self.columns, (-2, -1)
        off = outside(counts, self.targets.low - to_come, self.targets.high)
        short = counts[..., :0]
        if self.least is not None:
            short = (self.least - to_come - counts).clip(min=0) * self.urgency
        resolutions = columns.resolutions[: columns.n_labels]
        misplaced: NDArray[Any] = off[..., : columns.n_labels]
        if (resolutions > 1).any():
            # Rounded terms have the same sum in any order, so no order of the parts is favoured.
            squared = np.ceil((misplaced / resolutions) ** 2 * _FINE) / _FINE
            misplaced = np.where(resolutions > 1, squared, misplaced)
        further = off[..., columns.n_labels : columns.n_asked]
        return [table.sum(axis=cell_axes) for table in (short, misplaced, further)]

    def only(self, keep: NDArray[np.bool_]) -> "Problem":
        """The same units, with the columns that the mask marks."""
        low, high, preference = self.targets
        return self._replace(
            columns=self.columns.only(keep),
            units=self.units.only(keep),
            held=self.held[:, keep],
            targets=Targets(low[:, keep], high[:, keep], preference[:, keep]),
            least=None if self.least is None else self.least[:, keep],
            urgency=np.broadcast_to(self.urgency, self.held.shape)[:, keep],
        )

    def is_solved(self, part_of: Assignment) -> bool:
        """Whether no split is better in its sizes and in the columns that were asked for."""
        if self.size_error(part_of):
            return False
        off = outside(self.counts(part_of), self.targets.low, self.targets.high).sum(axis=0)
        off[self.columns.n_asked :] = 0
        has_floor = self.layout is not None or self.units.amounts is not None
        if self.covers or not (has_floor and off.any()):
            return not off.any()
        least = floors(self.units.only(off > 0), self.held[:, off > 0], self.parts).misplaced
        return bool((off[off > 0] <= least).all())


def as_problem(
    labels: Labels, parts: Parts, rng: Generator, options: Options, constraints: Constraints
) -> Problem:
    rows, columns = columns_of(labels, parts, options, constraints)
    targets = rounded(columns, parts, rng)
    found = layout(labels.n_rows, parts, constraints, rng, options)
    if found is None:
        sizes, held_rows = np.ones(rows.n_rows, np.int64), np.zeros(len(parts), np.int64)
        held = np.broadcast_to(np.int64(0), targets.low.shape)
        return Problem(parts, columns, rows, sizes, held, held_rows, None, targets)
    units = summed(rows, found.unit_of, len(found.sizes))
    held = per_part(rows, found.placed, len(parts))
    held_rows = np.bincount(found.placed + 1, minlength=len(parts) + 1)[1:].astype(np.int64)
    return Problem(parts, columns, units, found.sizes, held, held_rows, found, targets)
