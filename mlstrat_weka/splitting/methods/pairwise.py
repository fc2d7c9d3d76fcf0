"""``pairwise``: second-order Iterative (Szymański and Kajdanowicz 2017)."""

import numpy as np

from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.pairs import label_pairs
from mlstrat_weka.splitting.methods.iterative import UNPLACED, place_rows
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator
from mlstrat_weka.splitting.parts import Parts


def pairwise(labels: Labels, parts: Parts, rng: Generator) -> Assignment:
    assignment = np.full(labels.n_rows, UNPLACED, np.int32)
    place_rows(label_pairs(labels), parts, rng, assignment, unlabelled_too=False)
    place_rows(labels, parts, rng, assignment)
    return assignment
