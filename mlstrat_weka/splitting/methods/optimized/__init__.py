"""``optimized``: exact sizes, and every label's counts within rounding wherever it can.

One search serves rows, groups, counts and fixed rows. It moves *units*, each a free row or a free
group, which hold an amount of some columns. Fixed rows are amounts that the parts hold already.

``problem`` says what to balance, ``search.start`` deals the units so that the sizes are right, and
``search`` improves that split.
"""

from collections.abc import Sequence

import numpy as np

from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.constraints import Constraints
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator
from mlstrat_weka.splitting.methods.optimized.problem import as_problem
from mlstrat_weka.splitting.methods.optimized.search import search, unlike
from mlstrat_weka.splitting.methods.optimized.search.start import start
from mlstrat_weka.splitting.methods.optimized.targets import covering
from mlstrat_weka.splitting.options import Options
from mlstrat_weka.splitting.parts import Parts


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
        part_of = search(problem, start(problem, rng), rng, options.effort)
        if options.cover:
            # It goes on from the plain split and keeps the best, so it never leaves more empty.
            targets = covering(problem.targets, problem.columns, problem.counts(part_of))
            least = targets.low.clip(max=1)
            least[:, problem.columns.n_positives :] = 0
            problem = problem._replace(targets=targets, least=least)
            part_of = search(problem, part_of, rng, options.effort)
        if earlier:
            part_of = unlike(problem, part_of, earlier, rng, options.effort)
    return problem.assignment(part_of)
