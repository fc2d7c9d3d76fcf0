"""``optimized``: exact sizes, and every label's counts within rounding wherever it can.

One search serves rows, groups, counts and fixed rows. It moves *units*, each a free row or a free
group, which hold an amount of some columns. Fixed rows are amounts that the parts hold already.

1. ``start`` deals the units so that the sizes are right.
2. ``swaps`` mends the counts by swapping units of one size. Most data is exact after this.
3. ``annealing`` also trades units of unlike sizes, and ``swaps`` then mends its result.
4. The better of the two gets the rest of the budget.
"""

from collections.abc import Sequence

import numpy as np

from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.constraints import Constraints
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator
from mlstrat_weka.splitting.methods.optimized.annealing import anneal, is_worth_annealing
from mlstrat_weka.splitting.methods.optimized.problem import Problem, as_problem
from mlstrat_weka.splitting.methods.optimized.signatures import Signatures
from mlstrat_weka.splitting.methods.optimized.start import start
from mlstrat_weka.splitting.methods.optimized.swaps import Swaps
from mlstrat_weka.splitting.methods.optimized.targets import covering, settled
from mlstrat_weka.splitting.options import Options
from mlstrat_weka.splitting.parts import Parts

_SPARE_SIZE = 0.1
"""To differ from the earlier repeats, a part may miss its size by this much more of its share."""


def optimized(
    labels: Labels,
    parts: Parts,
    rng: Generator,
    options: Options,
    constraints: Constraints,
    earlier: Sequence[Assignment] = (),
) -> Assignment:
    """``earlier`` are splits that this one should differ from."""
    problem = as_problem(labels, parts, rng, options, constraints)
    part_of = np.empty(0, np.int32)
    if problem.units.n_rows:
        part_of = _search(problem, start(problem, rng), rng, options.effort)
        if options.cover:
            # It goes on from the plain split and keeps the best, so it never leaves more empty.
            targets = covering(problem.targets, problem.columns, problem.counts(part_of))
            problem = problem._replace(targets=targets, covers=True)
            part_of = _search(problem, part_of, rng, options.effort)
        if earlier:
            part_of = _unlike(Signatures(problem, earlier), problem, part_of, rng, options.effort)
    return problem.assignment(part_of)


def _search(problem: Problem, first: Assignment, rng: Generator, effort: float) -> Assignment:
    swaps = Swaps(problem, first, rng, effort)
    if problem.layout is None or not problem.size_error(first):
        swaps.run(briefly=True)
    if problem.layout is None and problem.is_uniform and swaps.is_mended:
        return swaps.best
    # The swaps judge by what they can reach, so an earlier split may still be the best.
    best, is_annealed = min(swaps.best, first, key=problem.score), False
    if problem.size_error(best) or (is_worth_annealing(problem) and not problem.is_solved(best)):
        annealed = anneal(problem, best, rng, effort)
        if is_annealed := problem.score(annealed) < problem.score(best):
            swaps = Swaps(problem, annealed, rng, effort)
            swaps.run(briefly=True)
            best = min(swaps.best, annealed, key=problem.score)
    # Swaps of like groups add little to annealing, but single rows are all alike.
    if (problem.sizes[0] == 1 or not is_annealed) and not problem.is_solved(best):
        swaps.run(briefly=False)
        best = min(swaps.best, best, key=problem.score)

    if problem.columns.n_labels < problem.units.n_labels and problem.score(best).misplaced:
        # The labels are as good as they will get, and now it is the further columns' turn.
        targets = settled(problem.targets, problem.columns, problem.counts(best))
        swaps = Swaps(problem._replace(targets=targets), best, rng, effort)
        swaps.run(briefly=True)
        best = min(swaps.best, best, key=problem.score)
    return best


def _unlike(
    seen: Signatures, problem: Problem, part_of: Assignment, rng: Generator, effort: float
) -> Assignment:
    """The best split that is not among those seen, unless its sizes are much worse."""
    if part_of not in seen:
        return part_of
    other = anneal(problem, part_of, rng, effort, seen=seen)
    shares = problem.parts.sizes
    old, new = (np.abs(problem.part_sizes(one) - shares) / shares for one in (part_of, other))
    keeps_cover = problem.score(other).empty_cells <= problem.score(part_of).empty_cells
    return other if new.max() <= old.max() + _SPARE_SIZE and keeps_cover else part_of
