"""Simulated annealing, for what swaps of like units cannot reach.

Each try moves a random unit to another part, or swaps it with another unit, often one of about
its size. A try that raises the cost is accepted with a chance that falls as the search cools.
The cost is the misplaced amounts, plus the rows outside size rounding at a weight that rises.

A move's target is drawn in proportion to the parts, and a swap's partner without regard to its
part. So a unit is in a part as often as that part's proportion, but for what balance demands.
Drawing the parts equally often would fill the small parts with small groups. Balance does so too,
if less, since small groups are easier to fit. A cost on that size bias works against it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._progress import progress
from mlstrat_weka.splitting.methods.compiling import kernel, signed
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, below
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.search.best import Best, best_from, keep, note_move
from mlstrat_weka.splitting.methods.optimized.search.signatures import Signatures
from mlstrat_weka.splitting.methods.optimized.search.vectors import (
    BIAS_SCALE,
    MOST_COLUMNS,
    Vectors,
    costs_after,
    is_seen,
    size_error_change,
    trade,
    vectors_for,
)
from mlstrat_weka.splitting.shares import outside

_STAGES = 100
_WHEN = (0, 0.06, 0.92, 1)
"""The largest units settle first, the others then cool slowly, and the end is a quench. Each
schedule has a value at each of these points of the search."""
_HOTTEST, _HOT, _COOL, _COLDEST = 0.5, 1.1, 0.08, 0.15
"""Temperatures: in lengths of the largest unit, twice of a mean one, and in misplaced positives."""
_ROW_COSTS = (0.02, 0.02, 0.06, 4.0)
"""What a row outside size rounding costs, in mean rows' amounts. Sizes that may drift let far more
tries through, and the small units mend them at the end."""
_MOST_STRICTNESS = 8
"""With few units, the later of those costs are up to this many times as high."""
_FOCUS = (0.02, 0.06, 3.0, 3.0)
"""Half of the tries go to this share of the units, the largest, since those freeze first."""
_WAYS, _MOVES, _FAR_SWAPS = 16, 3, 3
"""Of 16 tries, 3 move and 3 swap with any unit. The others swap with one of about that size."""
_FEW = 8
"""The least number of units in the focus, and of those that count as about one size."""
_FEW_UNITS, _FEW_ENTRIES, _FEW_TRIES = 500, 0.01, 300
"""See ``is_worth_annealing``."""

# The budget, in the swaps' unit of work. A try costs a fixed sum, and a step for each few columns.
_TRY_WORK, _COLUMNS_PER_STEP = 10, 12
_WORK_PER_ENTRY, _LEAST_WORK, _MOST_WORK, _WORK_FOR_PLAIN_ROWS = 100_000, 80e6, 340e6, 20e6
_LEAST_TRIES_PER_UNIT = 100
_EXPONENTIAL_DRAWS = -np.log((np.arange(1024) + 0.5) / 1024).round(6)
"""Evenly spaced draws from the exponential distribution."""
_SIZE_ERROR, _COST = 0, 1


class _Stage(NamedTuple):
    temperature: int
    allowances: NDArray[np.int64]
    """A try may raise the cost by a random one of these."""
    row_cost: int
    focus: int


def is_worth_annealing(problem: Problem) -> bool:
    """Swaps do better on plain rows, and on more units than annealing has the time to try."""
    units = problem.units
    if units.n_rows <= _FEW_UNITS:
        return True
    n_heavy_entries = units.indptr[np.count_nonzero(problem.sizes > 1)]
    if problem.columns.are_counts:
        n_heavy_entries = len(units.indices)
    tries_each = _MOST_WORK / _try_work(min(units.n_labels, MOST_COLUMNS)) / units.n_rows
    return bool(n_heavy_entries > _FEW_ENTRIES * len(units.indices) and tries_each > _FEW_TRIES)


def anneal(
    problem: Problem,
    first: Assignment,
    rng: Generator,
    effort: float,
    seen: Signatures | None = None,
) -> Assignment:
    """The best split met that is not among those seen: by its sizes, and then by its cost."""
    vectors, scale = vectors_for(problem, first, seen or Signatures(problem, ()))
    part_of = first.copy()
    best = best_from(first)
    size_error = outside(vectors.rows, vectors.least_rows, vectors.most_rows).sum()
    now = np.array([size_error, vectors.part_costs.sum()], np.int64)
    if seen:  # The first split may be among them, so it cannot count as the best.
        least = np.full(2, np.iinfo(np.int64).max)
    else:
        least = now.copy()

    try_work = _try_work(vectors.amounts.shape[1])
    work = np.clip(_WORK_PER_ENTRY * len(problem.units.indices), _LEAST_WORK, _MOST_WORK)
    if problem.is_uniform:
        work = _WORK_FOR_PLAIN_ROWS
    n_tries = effort * max(work / try_work, _LEAST_TRIES_PER_UNIT * len(part_of))
    stage_tries = int(n_tries / _STAGES) + 1
    with progress("annealing", _STAGES * stage_tries, "step") as advance:
        for temperature, row_cost, focus in _schedule(vectors, scale):
            allowances = (_EXPONENTIAL_DRAWS * temperature).astype(np.int64)
            stage = _Stage(temperature, allowances, row_cost, min(len(part_of), _FEW + focus))
            done = 0
            while done < stage_tries and least.any():
                tries = min(_try.slice_work // try_work, stage_tries - done)
                _try(vectors, stage, tries, part_of, now, best, least, rng)
                done += tries
                advance(tries)
    return best.part_of


def _try_work(n_columns: int) -> int:
    return _TRY_WORK + n_columns // _COLUMNS_PER_STEP


def _schedule(vectors: Vectors, scale: float) -> list[list[int]]:
    """Each stage's temperature, its cost of a row outside size rounding, and its focus."""
    amounts = vectors.amounts[:-1]
    # A unit's length is about the change that moving it makes to a split that is far from exact.
    lengths = np.sqrt(np.einsum("ij,ij->i", amounts, amounts, dtype=np.int64))
    length = max(scale, round(lengths.mean()))
    temperatures = np.array([_HOTTEST * lengths.max(), _HOT * length, _COOL * length, 0])
    temperatures = np.maximum.accumulate(temperatures.clip(min=_COLDEST * scale)[::-1])[::-1]
    per_row = max(scale, amounts.sum(dtype=np.int64) / vectors.sizes.sum())
    # With few units, or no small one, little is left to mend sizes: they must be right sooner.
    for_few = min(_FEW_UNITS / len(amounts), _MOST_STRICTNESS)
    row_costs = per_row * np.array(_ROW_COSTS)
    row_costs[2:] *= max(for_few, np.sqrt(vectors.sizes[-2]))
    schedules = temperatures, row_costs, len(amounts) * np.array(_FOCUS)
    when = np.linspace(0, 1, _STAGES)
    values = np.exp([np.interp(when, _WHEN, np.log(points)) for points in schedules])
    # Rounding twice keeps a last digit, in which machines may differ, from deciding anything.
    return list(np.ceil(values.round(3)).astype(np.int64).T.tolist())


@kernel
def _try(
    vectors: Vectors,
    stage: _Stage,
    n_tries: int,
    part_of: Assignment,
    now: NDArray[np.int64],
    best: Best,
    least: NDArray[np.int64],
    rng: Generator,
) -> None:
    """``now`` and ``least`` hold the size error and the cost of the present and the best split."""
    n_units = len(part_of)
    temperature, allowances, row_cost, focus = stage
    for _ in range(n_tries):
        way, is_focused = divmod(below(rng, signed(2 * _WAYS)), 2)
        unit = below(rng, focus if is_focused else n_units)
        source = part_of[unit]
        if way < _MOVES:
            partner = n_units  # A move is a swap with the empty unit that follows the others.
            target = vectors.slots[below(rng, len(vectors.slots))]
        else:
            if way < _MOVES + _FAR_SWAPS:
                span = n_units
            else:
                span = min(n_units, _FEW + unit // 2)
            partner = min(max(unit - span // 2, 0), n_units - span) + below(rng, span)
            target = part_of[partner]
        rows = vectors.sizes[unit] - vectors.sizes[partner]
        if target == source or vectors.rows[source] == rows:
            continue

        size_change = size_error_change(vectors, source, -rows)
        size_change += size_error_change(vectors, target, rows)
        source_cost, target_cost = costs_after(vectors, source, target, unit, partner)
        change = source_cost + target_cost - vectors.part_costs[source] - vectors.part_costs[target]
        moved = vectors.unit_biases[unit] - vectors.unit_biases[partner]
        left, got = vectors.part_biases[source], vectors.part_biases[target]
        bias = abs(left - moved) + abs(got + moved) - abs(left) - abs(got)
        rise = change + row_cost * size_change + temperature * bias // BIAS_SCALE
        if rise > allowances[below(rng, len(allowances))]:
            continue

        trade(vectors, source, target, unit, partner)
        vectors.part_costs[source], vectors.part_costs[target] = source_cost, target_cost
        now[_SIZE_ERROR] += size_change
        now[_COST] += change
        part_of[unit] = target
        note_move(best, unit)
        if partner < n_units:
            part_of[partner] = source
            note_move(best, partner)
        is_better = now[0] < least[0] or (now[0] == least[0] and now[1] < least[1])
        if is_better and not is_seen(vectors):
            least[0], least[1] = now[0], now[1]
            keep(best, part_of)
            if now[0] + now[1] == 0:
                return
