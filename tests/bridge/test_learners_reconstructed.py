"""The learners that Mulan lacks. Java's own tests check ML-C4.5 and the boosters in detail."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import mlstrat_weka as ms
from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java
from tests.real_data import load_set


def trained(text, X, Y):
    learner = ms.Learner(text).build(0, Y.shape[1])
    learner.build(mulan_rows(ms.load(X, Y).table(), np.arange(len(Y))))
    return learner


@pytest.mark.parametrize("cost", [0.3, 10])
def test_rank_svm_reaches_the_objective_of_a_general_solver(cost):
    random = np.random.default_rng(0)
    X = random.normal(size=(16, 3)) * [1, 10, 0.1]
    Y = X / X.std(axis=0) + random.normal(size=X.shape) > 0.3
    scaled = np.column_stack([(X - X.min(axis=0)) / np.ptp(X, axis=0), np.ones(len(X))])
    margins, costs = [], []
    for x, y in zip(scaled, Y, strict=True):
        for high, low in product(np.flatnonzero(y), np.flatnonzero(~y)):
            margins.append(np.outer(x, np.eye(3)[high] - np.eye(3)[low]).ravel())
            costs.append(cost / (y.sum() * (~y).sum()))
    with_slacks = np.hstack([margins, np.eye(len(costs))])
    solved = minimize(
        lambda v: v[:12] @ v[:12] / 2 + v[12:] @ costs,
        np.zeros(with_slacks.shape[1]),
        jac=lambda v: np.concatenate([v[:12], costs]),
        method="SLSQP",
        bounds=[(None, None)] * 12 + [(0, None)] * len(costs),
        constraints={"type": "ineq", "fun": lambda v: with_slacks @ v - 1},
        options={"ftol": 1e-10, "maxiter": 500},
    )

    field = java("mlstrat.learners.RankSVM").class_.getDeclaredField("weights")
    field.setAccessible(True)
    weights = np.array(field.get(trained(f"RankSVM cost={cost} tolerance=1e-8", X, Y))).ravel()

    ours = weights @ weights / 2 + np.maximum(0, 1 - margins @ weights) @ costs
    assert ours == pytest.approx(solved.fun, rel=1e-6)


def counted_rules(items, labels, least, length):
    """MMAC with nothing spared: every set of conditions is counted, sorted and tried in turn."""
    items = items.loc[:, items.sum().between(least, len(items) - least)]
    places = [some for n in range(length) for some in combinations(range(items.shape[1]), n + 1)]
    meets = {some: items.to_numpy()[:, some].all(axis=1) for some in places}
    Y, uncovered, kept, passes = labels.to_numpy(), labels.to_numpy().copy(), {}, 0
    while True:
        remaining, before, found = uncovered.any(axis=1) | ~Y.any(axis=1), uncovered.sum(), []
        for some, label in product(places, range(Y.shape[1])):
            support, rows = (meets[some] & uncovered[:, label]).sum(), meets[some] & remaining
            if support >= least and support / rows.sum() >= 0.5:
                found.append((-support / rows.sum(), -support, len(some), some, label))
        for *_, some, label in sorted(found):
            if (meets[some] & uncovered[:, label]).any():
                uncovered[meets[some], label] = False
                kept.setdefault(some, set()).add(label)
        if uncovered.sum() == before:
            break
        passes += 1
    lines = []
    for some, mined in kept.items():
        counts, rows = Y[meets[some]].sum(axis=0), meets[some].sum()
        shown = sorted(
            mined | set(np.flatnonzero(2 * counts > rows)), key=lambda l: (-counts[l], l)
        )
        heads = ", ".join(f"{labels.columns[l]} ({counts[l]}/{rows})" for l in shown)
        lines.append(f"{' and '.join(items.columns[list(some)])}: {{{heads}}}")
    return lines, passes


@pytest.mark.parametrize(("seed", "length"), [(0, 1), (1, 2), (2, 2), (3, 3)])
def test_mmacs_rules_are_those_of_a_brute_force_count(seed, length):
    random = np.random.default_rng(seed)
    codes = random.integers(3, size=(100, 4))
    chances = 0.15 + 0.3 * (codes[:, :3] == 0) + 0.3 * (codes[:, 3:] == 1)
    labels = pd.DataFrame(random.random((100, 3)) < chances, columns=["x", "y", "z"])
    cells = np.where(random.random(codes.shape) < 0.05, None, np.array(list("pqr"))[codes])
    frame = pd.DataFrame(cells, columns=list("abcd")).astype("category")

    mmac = trained(f"MMAC support=0.04 confidence=0.5 conditions={length}", frame, labels)

    expected, passes = counted_rules(pd.get_dummies(frame, prefix_sep=" = "), labels, 4, length)
    assert str(mmac).splitlines()[1:-1] == expected
    assert passes > 1 or length > 1


def test_mmac_cuts_numbers_into_bins_and_gives_a_rare_value_its_own():
    frame = pd.DataFrame({"age": np.arange(40), "flag": np.arange(40) % 10 > 0}, dtype=float)
    labels = pd.DataFrame({"young": frame["age"].between(10, 19), "odd": frame["flag"] == 0})
    assert str(trained("MMAC conditions=1", frame, labels)).splitlines() == [
        "MMAC",
        "9.5 < age <= 19.5: {young (10/10)}",
        "flag <= 0.5: {odd (4/4)}",
        "otherwise: {}",
    ]


def test_the_rankers_rank_emotions(datasets):
    result = ms.cross_validate(
        load_set("emotions"), ["Rank-SVM", "AdaBoost.MR", "AdaBoost.MH rounds=40"], 3
    )
    assert (result.scores["ranking_loss"].groupby("learner").mean() <= 0.22).all()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_tree_and_the_rules_classify_medical(datasets):
    result = ms.cross_validate(load_set("medical"), ["ML-C4.5", "MMAC"], 3)
    means = result.scores["micro_f1"].groupby("learner").mean()
    assert (means["MLC45"] > 0.7, means["MMAC"] > 0.55) == (True, True)


def test_the_tree_is_pruned_on_yeast(datasets):
    assert ms.cross_validate(load_set("yeast"), "MLC45", 2).scores["hamming_loss"].mean() <= 0.25
