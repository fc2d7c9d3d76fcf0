"""Improves a split by swapping units of one size between parts, which keeps every size.

This sets up the rounds of ``swap_rounds`` and decides how long they go on. Work is counted in
entries visited, and never in time, so that a seed repeats on every machine.
"""

import numpy as np

from mlstrat_weka._progress import progress
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, rows_by_label
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.search.best import best_from
from mlstrat_weka.splitting.methods.optimized.search.cells import (
    FURTHER,
    LABELS,
    PREFERENCES,
    table_for,
)
from mlstrat_weka.splitting.methods.optimized.search.swap_rounds import (
    Units,
    fill_table,
    play_rounds,
)

# The budget for counts outside rounding: a share for each row, and a least sum for a full search.
_WORK_PER_ROW, _BRIEF_WORK, _FULL_WORK = 2000, 10_000_000, 100_000_000
_MOST_ROWS_PER_UNIT, _WORK_PER_PAIR_OF_UNITS = 8, 1000
# Preferences are given up after so much work without a gain.
_PATIENCE_PER_ENTRY, _LEAST_PATIENCE, _MOST_PATIENCE, _MOST_POLISH = 150, 300_000, 5_000_000, 30
_FIRST_FIT_WORK = 20_000


class Swaps:
    """A search that can be run briefly, and then further."""

    def __init__(self, problem: Problem, first: Assignment, rng: Generator, effort: float) -> None:
        units, n_parts = problem.units, len(problem.parts)
        size_class = np.zeros(units.n_rows, np.int32)
        if problem.layout is not None:
            np.cumsum(np.diff(problem.sizes) != 0, out=size_class[1:])
        runs = np.bincount(size_class * n_parts + first, minlength=(size_class[-1] + 1) * n_parts)
        amounts = units.amounts
        if amounts is None:
            amounts = np.empty(0, np.int64)
        holder_starts, holders = rows_by_label(units.indptr, units.indices, units.counts)
        self._units = Units(
            indptr=units.indptr.view(np.uint64),
            indices=units.indices.view(np.uint32),
            amounts=amounts,
            holder_starts=holder_starts,
            holders=holders,
            part_of=first.copy(),
            size_class=size_class,
            starts=np.append(0, runs.cumsum(dtype=np.int64)),
            members=np.empty_like(first),
            place=np.empty_like(first),
        )
        self._table = table_for(problem, first)
        self._best = best_from(first)
        fill_table(self._units, self._table, self._units.starts.copy())
        self._least = self._table.violations.copy()
        self._rng = rng
        self._effort = effort
        self._n_rows = min(int(problem.sizes.sum()), _MOST_ROWS_PER_UNIT * units.n_rows)
        # With unequal parts, always choosing the cheapest units would favour them for the small
        # parts. So the search takes the first that will do, for as long as that pays.
        self._first_fit_work = 0 if problem.parts.equal else _FIRST_FIT_WORK
        self._work = self._improved_at = 0

    @property
    def best(self) -> Assignment:
        return self._best.part_of.copy()

    @property
    def is_mended(self) -> bool:
        return not (self._least[LABELS] or self._least[FURTHER])

    def run(self, *, briefly: bool) -> None:
        """Mend the counts within the budget. If that succeeds, polish: meet the preferences."""
        # On large data each step waits for memory, so the rows beyond a full search get less.
        per_row = _WORK_PER_ROW * self._n_rows
        per_row = min(per_row, _FULL_WORK + per_row // 3)
        least_work = _FULL_WORK
        if briefly:
            least_work = min(_BRIEF_WORK, _WORK_PER_PAIR_OF_UNITS * len(self._units.part_of) ** 2)
        budget = int(self._effort * max(per_row, least_work))
        with progress("swapping", budget, "step") as advance:
            while not self.is_mended and self._work < budget:
                advance(self._run_slice(budget))
        patience = _PATIENCE_PER_ENTRY * len(self._units.indices)
        patience = int(self._effort * min(max(patience, _LEAST_PATIENCE), _MOST_PATIENCE))
        end = self._work + int(self._effort * per_row) + _MOST_POLISH * patience
        with progress("polishing", None, "step") as advance:
            while self.is_mended and self._least[PREFERENCES]:
                limit = min(end, self._improved_at + patience)
                if self._work >= limit:
                    break
                advance(self._run_slice(limit))

    def _run_slice(self, limit: int) -> int:
        before = self._work
        limit = min(limit, before + play_rounds.slice_work)
        self._work, self._improved_at = play_rounds(
            self._units,
            self._table,
            self._best,
            self._least,
            self._rng,
            before,
            limit,
            self._improved_at,
            self._first_fit_work,
        )
        return self._work - before
