"""Cuts unequal parts so that every unit has the same chance of each.

The search only ever divides units into *blocks*, in any way that it likes. A lottery that does not
look at the blocks then says which goes where, so nothing that the search prefers can change a
chance. ``docs/chances.md`` has the argument.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlstrat_weka.splitting.fixed import FREE
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, permutation
from mlstrat_weka.splitting.methods.optimized.columns import MAX_CELLS
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.targets import (
    STRONGEST_PREFERENCE,
    Counts,
    Targets,
    random_rounding,
)
from mlstrat_weka.splitting.methods.optimized.units import NoEqualChancesError, RowLayout, lottery
from mlstrat_weka.splitting.parts import Parts

Pool = NDArray[np.intp]
"""The numbers of some units, in ascending order."""

_MOST_BLOCKS, _MOST_IN_A_RING = 10, 20
_ROWS, _UNITS = -2, -1
_TOO_FEW = (
    "there are too few rows or groups for equal_chance: a part would be empty on some seeds. "
    "Use equal folds, or larger parts"
)


class _Step(NamedTuple):
    """One round of drawing each unit of a pool with one chance, which is at most a half.

    The pool is divided into blocks of these shares, all equal but for the last. The lottery picks
    a block, and the drawing goes on inside it with its chance ``within``. But a last block that is
    too small for that ``is_added`` whole, and the drawing goes on in the other blocks.
    """

    shares: list[Fraction]
    odds: list[Fraction]
    within: list[Fraction]
    is_added: bool

    @classmethod
    def towards(cls, chance: Fraction, most_blocks: int) -> "_Step":
        share = chance * math.ceil(1 / chance / most_blocks)
        count, rest = divmod(1, share)
        if share == chance and 0 < rest < share / 2:
            odds = [(1 - chance) / count] * count + [chance]
            within = [Fraction(1)] * count + [(chance - rest) / (1 - rest)]
            return cls([share] * count + [rest], odds, within, is_added=True)
        shares = [share] * (count - 1) + [share + rest]
        return cls(shares, shares, [chance / one for one in shares], is_added=False)

    def adds(self, block: int) -> bool:
        return self.is_added and block == len(self.shares) - 1

    def expected(self, block: int, amount: Any, total: Any) -> Any:
        """How much of ``total`` is drawn on average, once a block with ``amount`` is picked."""
        top, bottom = self.within[block].as_integer_ratio()
        if self.adds(block):
            return amount + (total - amount) * float(top) / bottom
        return amount * float(top) / bottom


@dataclass(frozen=True)
class Cutter:
    problem: Problem
    rng: Generator
    solve: Callable[[Problem], Assignment]
    insists: bool
    """Whether the chances come before all balance. Then no part is left empty, and only chances
    that would have to leave one empty are refused. Otherwise the caller has a search to turn to."""

    def cut(self, chances: Sequence[Fraction]) -> Assignment:
        """Each unit's part, which is ``j`` with the probability ``chances[j]``."""
        problem, pool = self.problem, np.arange(len(self.problem.sizes))
        if self.insists and not self._can_fill(dict(enumerate(chances))):
            raise NoEqualChancesError(_TOO_FEW)
        # Parts of one chance are drawn together, and then divided as equal folds.
        kinds = [[j for j, c in enumerate(chances) if c == one] for one in set(chances) - {0}]
        kinds.sort(key=lambda kind: (-chances[kind[0]] * len(kind), kind))
        shares = [chances[kind[0]] * len(kind) for kind in kinds]
        if len(kinds) > 2:
            n_folds = math.lcm(*(chance.denominator for chance in chances))
            if problem.is_uniform and n_folds <= min(self._most(_MOST_IN_A_RING), len(pool)):
                return self._from_ring(chances, n_folds)
            # Shares in whole rows keep the sizes within rounding. But a share that is rounded down
            # can fall below one group.
            n_rows = int(problem.sizes.sum())
            floors = [Fraction(math.floor(share * n_rows), n_rows) for share in shares]
            if not self.insists or self._can_fill(_by_part(kinds, floors)):
                shares = [Fraction(rows, n_rows) for rows in self._apportioned(n_rows, shares)]
                kinds, shares = list(compress(kinds, shares)), list(filter(None, shares))
        each = _by_part(kinds, shares)

        def fewest_units(some: list[int]) -> int:
            bare = [each[j] for j in some if not problem.held_rows[j]]
            return math.ceil(sum(each[j] for j in some) / min(bare)) if bare else 0

        bounds = np.array([problem.targets.low, problem.targets.high]) - problem.held
        part_of = np.empty(len(pool), np.int32)
        for turn, kind in enumerate(kinds):
            drawn = pool
            if others := [j for later in kinds[turn + 1 :] for j in later]:
                chance, totals = shares[turn] / sum(shares[turn:]), _totals(self._among(pool))
                left = totals[:_ROWS] - bounds[::-1, others].sum(axis=1)
                columns = left.clip(*bounds[:, kind].sum(axis=1))
                rows = _rounding([chance], totals[[_ROWS]])[:, 0]
                fewest, most = fewest_units(kind), len(pool) - fewest_units(others)
                if not fewest <= chance * len(pool) <= most:
                    if not self.insists:
                        raise NoEqualChancesError(_TOO_FEW)
                    # Drawing kind after kind could leave the last ones too few units.
                    part_of[pool] = self._dealt(len(pool), {j: each[j] for j in kind + others})
                    break
                units = [[fewest], [most]]
                is_drawn = self._draw(pool, chance, np.hstack([columns, rows, units]))[pool]
                drawn, pool = pool[is_drawn], pool[~is_drawn]
            part_of[drawn] = kind[0]
            if len(kind) > 1 and len(drawn):
                folds = self._blocks(self._among(drawn), [Fraction(1, len(kind))] * len(kind))
                part_of[drawn] = self._turned(kind)[folds]
        return part_of

    def _can_fill(self, chances: dict[int, Fraction]) -> bool:
        """A part that gets less than one unit on average must sometimes get none."""
        n_units, held_rows = len(self.problem.sizes), self.problem.held_rows
        return all(held_rows[j] or chance * n_units >= 1 for j, chance in chances.items())

    def _dealt(self, n_units: int, odds: dict[int, Fraction]) -> Assignment:
        """Each part gets its share of the units, within rounding, without a look at them."""
        total = sum(odds.values())
        counts = self._apportioned(n_units, [odd / total for odd in odds.values()])
        return np.array(list(odds), np.int32).repeat(counts)[permutation(self.rng, n_units)]

    def _draw(self, pool: Pool, chance: Fraction, bounds: Counts) -> NDArray[np.bool_]:
        """Marks each unit of the pool with this chance.

        ``bounds`` are the least and the most that should be drawn of each of ``_totals``. Blocks
        are made so that each outcome still lies within them on average, and so the last does.
        """
        is_drawn, side = np.zeros(len(self.problem.sizes), bool), True
        while 0 < chance < 1 and len(pool):
            among = self._among(pool)
            totals = _totals(among)
            if 2 * chance > 1:
                chance, side, bounds = 1 - chance, not side, totals - bounds[::-1]
            is_drawn[pool] = not side
            step = _Step.towards(chance, self._most(_MOST_BLOCKS))
            last = len(step.shares) - 1
            floor, ceiling = step.expected(last, _rounding(step.shares, totals)[:, last], totals)
            rounds_up = (floor < bounds[0]).astype(np.int8) - (ceiling > bounds[1])
            blocks = self._blocks(among, step.shares, rounds_up)

            n_units = np.bincount(blocks, minlength=last + 1)
            expected = [step.expected(block, n, len(pool)) for block, n in enumerate(n_units)]
            if min(expected) < bounds[0, _UNITS] or max(expected) > bounds[1, _UNITS]:
                # A few large groups fill a block, and could leave a part empty. Draw blindly.
                count, more = divmod(chance * len(pool), 1)
                count += lottery(self.rng, [1 - more, more])
                pool = pool[permutation(self.rng, len(pool))[:count]]
                break
            picked = lottery(self.rng, step.odds)
            chance, is_picked = step.within[picked], blocks == picked
            if step.adds(picked):
                is_drawn[pool[is_picked]] = side
                bounds, is_picked = bounds - _totals(self._among(pool[is_picked])), ~is_picked
            pool = pool[is_picked]
        is_drawn[pool] = side == (chance > 0)
        return is_drawn

    def _from_ring(self, chances: Sequence[Fraction], n_folds: int) -> Assignment:
        """Equal folds stand in a ring, and the parts take runs of them from a random start.

        Each column's extra positives are spread evenly around the ring, and so are the extra
        rows. Every run is then within rounding.
        """
        sizes = np.diff(np.arange(n_folds + 1) * len(self.problem.sizes) // n_folds)
        folds = Parts(np.ones(n_folds, np.int64), n_folds, sizes)
        low, remainders = folds.share(folds.weights[:, None], self.problem.units.totals)
        targets = Targets(low, low + (remainders > 0), random_rounding(remainders, folds, self.rng))
        fold_of = self._solved(self._among(np.arange(sizes.sum())), sizes, sizes, targets)
        ring = np.arange(len(chances)).repeat([int(c * n_folds) for c in chances])
        return self._turned(ring)[fold_of]

    def _turned(self, ring: ArrayLike) -> Assignment:
        """Each value comes to each place with the same chance."""
        ring = np.asarray(ring, np.int32)
        return np.roll(ring, lottery(self.rng, [Fraction(1)] * len(ring)))

    def _apportioned(self, total: int, shares: list[Fraction]) -> list[int]:
        """Rounds the shares of a total together, each up as often as its fraction says."""
        ends = [end * total for end in accumulate(shares, initial=Fraction(0))]
        marks = sorted({end % 1 for end in ends})
        mark = marks[lottery(self.rng, [b - a for a, b in pairwise([*marks, Fraction(1)])])]
        rounded = [math.ceil(end - mark) for end in ends]
        return [b - a for a, b in pairwise(rounded)]

    def _blocks(self, among: Problem, shares: list[Fraction], rounds_up: Any = None) -> Assignment:
        """``rounds_up`` says of each of ``_totals`` how the last block should round: 1, 0 or -1."""
        totals = _totals(among)
        low, high = _rounding(shares, totals)
        preference = np.zeros(low.shape, np.int8)
        if rounds_up is not None:
            preference[-1] = STRONGEST_PREFERENCE * rounds_up * (high > low)[-1]
        sizes = low[:, _ROWS].copy()
        takers = np.flatnonzero(high[:, _ROWS] > sizes)
        takers = takers[(-preference[takers, _ROWS]).argsort(kind="stable")]
        sizes[takers[: totals[_ROWS] - sizes.sum()]] += 1

        used = np.flatnonzero(sizes).astype(np.int32)
        if len(used) == 1 or len(used) >= totals[_UNITS]:
            return np.resize(used, totals[_UNITS])
        # Unequal blocks must keep the very sizes that were chosen for them.
        weights = np.ones_like(sizes) if shares[0] == shares[-1] else sizes
        targets = Targets(*(table[used, :_ROWS] for table in (low, high, preference)))
        return used[self._solved(among, weights[used], sizes[used], targets)]

    def _solved(
        self, among: Problem, weights: Counts, sizes: Counts, targets: Targets
    ) -> Assignment:
        parts = Parts(weights, int(weights.sum()), sizes)
        empty = np.zeros_like(targets.low), np.zeros_like(sizes)
        return self.solve(
            among._replace(parts=parts, targets=targets, held=empty[0], held_rows=empty[1])
        )

    def _among(self, pool: Pool) -> Problem:
        """The problem's columns on these units alone."""
        whole = self.problem
        units = whole.units if len(pool) == len(whole.sizes) else whole.units.take(pool)
        sizes, layout = whole.sizes[pool], None
        if sizes.max(initial=1) > 1:
            unit_of = np.arange(len(pool), dtype=np.int64).repeat(sizes)
            layout = RowLayout(unit_of, np.full_like(unit_of, FREE), sizes)
        columns = whole.columns._replace(totals=units.totals)
        return whole._replace(units=units, sizes=sizes, columns=columns, layout=layout)

    def _most(self, n_blocks: int) -> int:
        return max(3, min(n_blocks, MAX_CELLS // max(1, self.problem.units.n_labels) - 1))


def _by_part(kinds: list[list[int]], shares: list[Fraction]) -> dict[int, Fraction]:
    """The parts of a kind divide its share equally."""
    return {j: share / len(kind) for kind, share in zip(kinds, shares, strict=True) for j in kind}


def _totals(problem: Problem) -> Counts:
    """Of each column, and then of the rows and of the units."""
    return np.append(problem.columns.totals, [problem.sizes.sum(), len(problem.sizes)])


def _rounding(shares: Sequence[Fraction], totals: Counts) -> Counts:
    """The floors and the ceilings: 2 × shares × totals."""
    tops, bottoms = np.array([share.as_integer_ratio() for share in shares], float).T[..., None]
    exact = tops * totals / bottoms
    return np.array([np.floor(exact), np.ceil(exact)], np.int64)
