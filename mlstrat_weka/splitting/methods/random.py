"""``random``: shuffle, then cut."""

import numpy as np

from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, shuffle
from mlstrat_weka.splitting.parts import Parts


def random(labels: Labels, parts: Parts, rng: Generator) -> Assignment:
    assignment = np.arange(len(parts), dtype=np.int32).repeat(parts.sizes)
    shuffle(rng, assignment, labels.n_rows)
    return assignment
