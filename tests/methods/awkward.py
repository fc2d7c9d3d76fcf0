"""Small and awkward requests, each made from a seed."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlstrat_weka.splitting.methods import METHODS

PERCENTAGES = [
    (80, 20),
    (95, 5),
    (63, 37),
    (70, 20, 10),
    (80, 10, 10),
    (60, 20, 20),
    (90, 7, 3),
    (45, 45, 10),
    (40, 30, 20, 10),
    (52, 21, 14, 8, 5),
    (30, 30, 15, 15, 5, 5),
]


class Request(NamedTuple):
    Y: np.ndarray
    shares: list[Fraction]
    options: dict


def awkward_request(seed):
    rng = np.random.default_rng(seed)
    n_rows = int(rng.integers(3, rng.choice([9, 16, 40, 130])))
    shares = _shares(rng, n_rows)
    rates = rng.choice([0, 0.1, 0.5, 1], rng.integers(1, 4))
    Y = (rng.random((n_rows, len(rates))) < rates).astype(float)
    if rng.random() < 0.15:
        Y[:] = 0
    options = {"seed": seed, "label_format": "binary"}
    if rng.random() < 0.15:
        return Request(Y, shares, options | {"method": str(rng.choice(list(METHODS)))})

    options["effort"] = 0.002
    groups = np.arange(n_rows)
    if rng.random() < 0.5:
        sizes = rng.geometric(rng.choice([0.1, 0.3, 0.7]), n_rows)
        if rng.random() < 0.3:
            sizes[:] = rng.integers(2, 6)
        groups = options["groups"] = groups.repeat(sizes)[:n_rows]
    if rng.random() < 0.25:
        Y *= rng.geometric(0.2, Y.shape)
        options |= {"counts": True, "label_format": "vector"}
    if rng.random() < 0.1:
        Y[rng.random(Y.shape) < 0.3] = np.nan
        options["missing"] = "unknown"
    if rng.random() < 0.15:
        options["balance"] = rng.choice(["a", "b", "c"], n_rows)
    options["pairs"] = rng.random() < 0.15
    if rng.random() < 0.35:
        return Request(Y, shares, options | {"equal_chance": True})

    if rng.random() < 0.3:
        is_fixed = rng.random(n_rows) < rng.choice([0, 0.2, 0.6, 0.9, 1])
        options["fixed"] = np.where(is_fixed, rng.integers(len(shares), size=n_rows), -1)[groups]
    if rng.random() < 0.25:
        options["cover"] = [True, 2, {1: 2, 0: 1}][rng.integers(3)]
    return Request(Y, shares, options)


def _shares(rng, n_rows):
    n_parts = int(rng.integers(2, min(n_rows, 6) + 1))
    kind = rng.choice(["folds", "counts", "percentages"], p=[0.15, 0.25, 0.6])
    if kind == "folds":
        return [Fraction(1, n_parts)] * n_parts
    if kind == "counts":
        counts = 1 + rng.multinomial(n_rows - n_parts, rng.dirichlet([0.5] * n_parts))
        return [Fraction(int(count), n_rows) for count in counts]
    percentages = rng.permutation(PERCENTAGES[rng.integers(len(PERCENTAGES))])
    return [Fraction(int(percentage), 100) for percentage in percentages]
