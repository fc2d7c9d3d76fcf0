"""``optimized``: exact sizes, and every label's counts within rounding wherever it can.

One search serves rows, groups, counts and fixed rows. It moves *units*, each a free row or a free
group, which hold an amount of some columns. Fixed rows are amounts that the parts hold already.

``problem`` says what to balance, ``search.start`` deals the units so that the sizes are right, and
``search`` improves that split. A search has its preferences, so chance has the last word: equal
parts get their numbers at random, and ``cutting`` draws unequal ones.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.cover import least_positives
from mlstrat_weka.splitting.fixed import FREE
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, permutation
from mlstrat_weka.splitting.methods.optimized.cutting import Cutter
from mlstrat_weka.splitting.methods.optimized.problem import Problem, as_problem
from mlstrat_weka.splitting.methods.optimized.search import search, unlike
from mlstrat_weka.splitting.methods.optimized.search.start import start
from mlstrat_weka.splitting.methods.optimized.targets import covering
from mlstrat_weka.splitting.methods.optimized.units import NoEqualChancesError
from mlstrat_weka.splitting.options import Constraints, Options
from mlstrat_weka.splitting.parts import Parts

_MOST_PROPORTIONS = 5
"""Each proportion costs a cut one more search, so the default makes none for more than these."""


def optimized(
    labels: Labels,
    parts: Parts,
    rng: Generator,
    options: Options,
    constraints: Constraints,
    earlier: Sequence[Assignment] = (),
    chances: Sequence[Fraction] | None = None,
) -> Assignment:
    """Give each row a part.

    ``earlier`` are splits that this one should differ from. A sample of a sample has the outer
    rows fixed, and says with which ``chances`` the others should land in each part.
    """
    numbers = np.arange(len(parts), dtype=np.int32) if chances else _numbers_at_random(parts, rng)
    if constraints.fixed is not None:
        fixed = np.append(numbers.argsort(), FREE).astype(np.int64)[constraints.fixed]
        constraints = replace(constraints, fixed=fixed)
    problem = as_problem(labels, parts, rng, options, constraints)
    if not problem.units.n_rows:
        return numbers[problem.assignment(np.empty(0, np.int32))]

    # The search goes through the rows in order. A layout has shuffled them already.
    order = None
    if problem.layout is None and (options.cover or not parts.equal):
        order = permutation(rng, labels.n_rows)
        problem = problem._replace(units=problem.units.take(order))
        earlier = [one[order] for one in earlier]

    n_fixed = 0 if constraints.fixed is None else np.count_nonzero(constraints.fixed != FREE)
    if chances or not (parts.equal or n_fixed):
        has_oversized = problem.held_rows.sum() > n_fixed
        chances = chances if chances and not has_oversized else _by_room(problem)
        part_of = _cut(problem, chances, rng, options, has_oversized)
    else:
        part_of = search(problem, start(problem, rng), rng, options.effort)
    if options.cover:
        # It goes on from the plain split and keeps the best, so it never covers less.
        counts = problem.counts(part_of)[numbers.argsort(), : problem.columns.n_positives]
        padding = (0, 0), (0, problem.units.n_labels - counts.shape[1])
        tables = least_positives(options.cover, parts, counts)
        least, urgency = (np.pad(table[numbers], padding) for table in tables)
        targets = covering(problem.targets, problem.columns.totals, least)
        problem = problem._replace(targets=targets, least=least, urgency=urgency)
        part_of = search(problem, part_of, rng, options.effort)
    if earlier:
        part_of = unlike(problem, part_of, earlier, rng, options.effort)
    if order is not None:
        part_of[order] = part_of.copy()
    return numbers[problem.assignment(part_of)]


def _numbers_at_random(parts: Parts, rng: Generator) -> Assignment:
    """A new number for each part, drawn among the parts of its proportion."""
    order, numbers = permutation(rng, len(parts)), np.empty(len(parts), np.int32)
    if parts.equal:
        return order
    numbers[parts.weights.argsort(kind="stable")] = order[
        parts.weights[order].argsort(kind="stable")
    ]
    return numbers


def _by_room(problem: Problem) -> list[Fraction]:
    """The chances that give each part its share of the rows."""
    parts, n_rows = problem.parts, int(problem.parts.sizes.sum())
    pairs = zip(parts.weights.tolist(), problem.held_rows.tolist(), strict=True)
    rooms = [max(weight * n_rows - held * parts.total, 0) for weight, held in pairs]
    total = sum(rooms)
    return [Fraction(room, total) for room in rooms]


def _cut(
    problem: Problem, chances: Sequence[Fraction], rng: Generator, options: Options, is_tight: bool
) -> Assignment:
    """A split with these chances. The default gives them up as far as balance demands."""

    def solve(blocks: Problem) -> Assignment:
        # A cut that can be mended only gets a try. Else each block has the budget of a part of two.
        effort = options.effort * (len(blocks.parts) / 2 if options.equal_chance else 1 / 4)
        return search(blocks, start(blocks, rng), rng, effort, briefly=not options.equal_chance)

    cutter = Cutter(problem, rng, solve, insists=bool(options.equal_chance))
    if options.equal_chance:
        return cutter.cut(chances)
    units, targets = problem.units, problem.targets
    if units.amounts is not None:
        # No exact split can give a unit its chance of a part for which it holds too much.
        room = (targets.high - problem.held).min(axis=0)
        is_tight |= bool((units.amounts > room[units.indices].clip(min=1)).any())
    if not (is_tight or options.pairs or len(set(chances)) > _MOST_PROPORTIONS):
        with suppress(NoEqualChancesError):
            first = cutter.cut(chances)
            if problem.is_solved(first):
                return first
            # The cut has rounded at random already, and every further swap would add bias.
            targets = targets._replace(preference=np.zeros_like(targets.preference))
            mended = search(problem._replace(targets=targets), first, rng, options.effort)
            # The cut may round a share below one row down to none, and swaps keep every size.
            if problem.fills_every_part(mended):
                return mended
    return search(problem, start(problem, rng), rng, options.effort)
