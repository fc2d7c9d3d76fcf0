"""Improves a first split, in these steps.

1. ``swaps`` mends the counts by swapping units of one size. Most data is exact after this.
2. ``enumeration`` solves a problem of few units outright.
3. ``annealing`` also trades units of unlike sizes, and ``swaps`` then mends its result.
4. The better of the two gets the rest of the budget.
5. If the sizes are still off, ``enumeration`` looks for better ones, and the search starts there.

Counts go through these steps together with their further columns, and alone if they stay inexact.
"""

from collections.abc import Sequence

import numpy as np

from mlstrat_weka.splitting.methods.kernels import Assignment, Generator
from mlstrat_weka.splitting.methods.optimized.problem import Problem
from mlstrat_weka.splitting.methods.optimized.search.annealing import anneal, is_worth_annealing
from mlstrat_weka.splitting.methods.optimized.search.enumeration import enumerated
from mlstrat_weka.splitting.methods.optimized.search.signatures import Signatures
from mlstrat_weka.splitting.methods.optimized.search.swaps import Swaps
from mlstrat_weka.splitting.methods.optimized.targets import with_labels_accepted

_MOST_UNITS_TO_ENUMERATE, _MOST_UNITS_FOR_SIZES = 48, 500
_TURNS, _EFFORT_OF_A_TURN = 4, 0.4
_FURTHER_WEIGHT_IN_TURNS = 2
"""An image often has several boxes of a class, which would outweigh its one mark as an image."""
_SPARE_SIZE = 0.1
"""To differ from the earlier repeats, a part may miss its size by this much more of its share."""


def search(
    problem: Problem, first: Assignment, rng: Generator, effort: float, *, briefly: bool = False
) -> Assignment:
    """The best split found, which is never worse than ``first``.

    It empties no part, but need not fill one that ``first`` leaves empty.
    ``briefly`` leaves out the long search by swaps.
    """
    columns = problem.columns
    if columns.are_counts and columns.n_labels < columns.n_asked:
        labels_alone = problem.only(np.arange(problem.units.n_labels) < columns.n_labels)
        has_large_counts = (columns.resolutions[: columns.n_labels] > 1).any()
        if len(first) > _MOST_UNITS_TO_ENUMERATE and not has_large_counts:
            first = _with_all_columns_alike(problem, first, rng, effort, briefly)
            if labels_alone.is_solved(first):
                return first
        # Counts come first, and those that are hard to balance do best with a search of their own.
        best = search(labels_alone, first, rng, effort, briefly=briefly)
        first = min(best, first, key=problem.score)
        if len(first) > _MOST_UNITS_TO_ENUMERATE and not labels_alone.is_solved(first):
            return _with_further_columns_mended(problem, first, rng, effort)
    best = _improved(problem, first, rng, effort, briefly)
    if problem.layout and len(best) <= _MOST_UNITS_FOR_SIZES and problem.size_error(best):
        sizes_alone = problem.only(np.zeros(problem.units.n_labels, bool))
        found = enumerated(sizes_alone, rng, effort)
        if found and problem.size_error(found[0]) < problem.size_error(best):
            best = _improved(problem, found[0], rng, effort, briefly)
    return best


def _with_all_columns_alike(
    problem: Problem, first: Assignment, rng: Generator, effort: float, briefly: bool
) -> Assignment:
    """Search as if the further columns were labels, and then mend the labels at their cost.

    Exact counts of boxes leave few swaps that could mend their images afterwards.
    """
    columns = problem.columns
    weights = columns.weights.copy()
    weights[columns.n_labels : columns.n_asked] *= _FURTHER_WEIGHT_IN_TURNS
    alike = problem._replace(columns=columns._replace(n_labels=columns.n_asked, weights=weights))
    latest = search(alike, first, rng, effort, briefly=briefly)
    best = min(latest, first, key=problem.score)
    # A turn at the labels leaves the further columns off. The next lets the labels slip again.
    turns = [alike, problem] * _TURNS
    if briefly:
        turns = [problem]
    for aim in turns:
        if problem.is_solved(best):
            break
        swaps = Swaps(aim, latest, rng, effort * _EFFORT_OF_A_TURN)
        swaps.run(briefly=briefly)
        latest = swaps.best
        best = min(latest, best, key=problem.score)
    return best


def _improved(
    problem: Problem, first: Assignment, rng: Generator, effort: float, briefly: bool
) -> Assignment:
    swaps = Swaps(problem, first, rng, effort)
    if problem.layout is None or not problem.size_error(first):
        swaps.run(briefly=True)
    if problem.layout is None and problem.is_uniform and swaps.is_mended:
        return swaps.best
    # The swaps judge by what they can reach, so an earlier split may still be the best.
    best, is_annealed, found = min(swaps.best, first, key=problem.score), False, None
    if len(best) <= _MOST_UNITS_TO_ENUMERATE and not problem.is_solved(best):
        found = enumerated(problem, rng, effort)
        if found and found[1]:
            return found[0]
    if briefly and problem.layout is None and problem.is_uniform:
        return best
    if problem.size_error(best) or (is_worth_annealing(problem) and not problem.is_solved(best)):
        annealed = anneal(problem, best, rng, effort)
        if is_annealed := problem.score(annealed) < problem.score(best):
            swaps = Swaps(problem, annealed, rng, effort)
            swaps.run(briefly=True)
            best = min(swaps.best, annealed, key=problem.score)
    # Swaps of like groups add little to annealing, but single rows are all alike.
    if (problem.sizes[0] == 1 or not is_annealed) and not (briefly or problem.is_solved(best)):
        swaps.run(briefly=False)
        best = min(swaps.best, best, key=problem.score)

    if problem.columns.n_labels < problem.units.n_labels and problem.score(best).misplaced:
        best = _with_further_columns_mended(problem, best, rng, effort)
    # A list that was cut short is no fair draw, so it must be better to be taken.
    return min(best, found[0], key=problem.score) if found else best


def _with_further_columns_mended(
    problem: Problem, best: Assignment, rng: Generator, effort: float
) -> Assignment:
    """The labels are as good as they will get, and now it is the further columns' turn."""
    targets = with_labels_accepted(problem.targets, problem.columns, problem.counts(best))
    swaps = Swaps(problem._replace(targets=targets), best, rng, effort)
    swaps.run(briefly=True)
    return min(swaps.best, best, key=problem.score)


def unlike(
    problem: Problem,
    part_of: Assignment,
    earlier: Sequence[Assignment],
    rng: Generator,
    effort: float,
) -> Assignment:
    """The best split that is not among the earlier ones, unless its sizes are much worse."""
    seen = Signatures(problem, earlier)
    if part_of not in seen:
        return part_of
    other = anneal(problem, part_of, rng, effort, seen=seen)
    shares = problem.parts.sizes
    old, new = (np.abs(problem.part_sizes(one) - shares) / shares for one in (part_of, other))
    keeps_cover = problem.score(other).shortfall <= problem.score(part_of).shortfall
    return other if new.max() <= old.max() + _SPARE_SIZE and keeps_cover else part_of
