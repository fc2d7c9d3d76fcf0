"""The least ``misplaced`` of any split, by integer programming, and small cases to put to it."""

from fractions import Fraction

import numpy as np
from scipy import optimize


def columns_to_share(Y):
    """The amounts, and where any is NaN, each label's known negatives too."""
    Y = Y[:, np.nansum(Y, axis=0) > 0]
    if not np.isnan(Y).any():
        return Y.astype(int)
    return np.hstack([np.nan_to_num(Y), Y == 0]).astype(int)


def least_misplaced(Y, proportions, groups=None, fixed=None, *, keeps_sizes=True):
    """None if no split has its sizes within rounding."""
    groups = np.arange(len(Y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    is_member = groups == np.arange(groups.max() + 1)[:, None]
    amounts, sizes = is_member @ columns_to_share(Y), is_member.sum(axis=1)
    k, n_groups = len(proportions), len(sizes)
    cells = k * amounts.shape[1]

    def rounding(totals):
        shares = [r * total for r in proportions for total in totals]
        return [share // 1 for share in shares], [-(-share // 1) for share in shares]

    def padded(matrix):
        return np.hstack([matrix, np.zeros((len(matrix), cells))])

    counts, slack = np.kron(np.eye(k), amounts.T), np.eye(cells)
    low, high = rounding(amounts.sum(axis=0).tolist())
    constraints = [(padded(np.tile(np.eye(n_groups), k)), 1, 1)]
    if cells:
        constraints += [(np.hstack([counts, slack]), low, np.inf)]
        constraints += [(np.hstack([counts, -slack]), -np.inf, high)]
    if keeps_sizes:
        least, most = rounding([len(Y)])
        constraints.append((padded(np.kron(np.eye(k), sizes)), np.maximum(least, 1), most))
    lowest = np.zeros(k * n_groups + cells)
    if fixed is not None:
        lowest[(fixed * n_groups + groups)[fixed >= 0]] = 1
    costs = np.append(np.zeros(k * n_groups), np.ones(cells))
    found = optimize.milp(costs, integrality=1, bounds=(lowest, np.inf), constraints=constraints)
    return round(found.fun) if found.success else None


def small_case(seed, kinds):
    """Y, the exact proportions and options, with each of the named constraints."""
    rng = np.random.default_rng(seed)
    n_rows, k = int(rng.integers(20, 41)), int(rng.integers(2, 6))
    tenths = 1 + rng.multinomial(10 - k, [1 / k] * k)
    proportions = [Fraction(1, k)] * k if seed % 2 else [Fraction(int(t), 10) for t in tenths]
    rates = rng.choice([0.05, 0.2, 0.5, 0.8], rng.integers(1, 8))
    Y, options = (rng.random((n_rows, len(rates))) < rates).astype(float), {}
    if "counts" in kinds:
        Y *= rng.geometric(0.5, Y.shape)
        options["counts"] = True
    if "unknown" in kinds:
        Y[rng.random(Y.shape) < 0.15] = np.nan
        options["missing"] = "unknown"
    groups = np.arange(n_rows)
    if "groups" in kinds:
        groups = options["groups"] = np.arange(n_rows).repeat(rng.geometric(0.6, n_rows))[:n_rows]
    if "fixed" in kinds:
        places = rng.choice(k, n_rows, p=np.array(proportions, float))
        options["fixed"] = np.where(rng.random(n_rows) < 0.25, places, -1)[groups]
    return Y, proportions, options
