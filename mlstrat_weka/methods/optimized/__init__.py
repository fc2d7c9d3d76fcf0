"""``optimized``: exact sizes, and every label's counts within rounding wherever it can."""

from mlstrat_weka.labels import Labels
from mlstrat_weka.methods.kernels import Assignment, Generator
from mlstrat_weka.methods.optimized.greedy import greedy_start
from mlstrat_weka.methods.optimized.grouped import split_groups
from mlstrat_weka.methods.optimized.problem import problem
from mlstrat_weka.methods.optimized.swaps import improve
from mlstrat_weka.methods.random import random
from mlstrat_weka.options import Constraints, Options
from mlstrat_weka.parts import Parts


def optimized(
    labels: Labels, parts: Parts, rng: Generator, options: Options, constraints: Constraints
) -> Assignment:
    groups, effort, cover = constraints.groups, options.effort, options.cover
    task = problem(labels, parts, rng, cover, options.pairs)
    if groups is not None and groups.max() + 1 < labels.n_rows:
        return split_groups(task, parts, groups, rng, effort, cover)
    # With unequal parts, a greedy start would keep some rows out of the small ones on every seed.
    start = greedy_start(task, parts, rng) if parts.equal else random(labels, parts, rng)
    return improve(task, parts, start, rng, effort, cover)
