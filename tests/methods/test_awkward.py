"""Few rows, tiny shares and no labels at all: each request gets a sound split, or is refused."""

import re
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.splitting.methods import METHODS
from tests.generated_labels import long_tailed, outside_rounding
from tests.methods.awkward import awkward_request
from tests.methods.oracle import least_misplaced

pytestmark = pytest.mark.filterwarnings("ignore::mlstrat_weka.errors.SplitWarning")


@contextmanager
def unless_impossible():
    """A refusal must be about the parts: any other would hide a failure."""
    try:
        yield
    except ms.InputError as refusal:
        if not re.search("empty|cannot make|free to fill|equal_chance|sizes drift", str(refusal)):
            raise


def assert_sound(assignment, n_parts, options):
    assert set(assignment.tolist()) == set(range(n_parts))
    if "groups" in options:
        groups = options["groups"]
        assert len(set(zip(groups, assignment, strict=True))) == len(set(groups))
    if "fixed" in options:
        is_fixed = options["fixed"] >= 0
        assert np.array_equal(assignment[is_fixed], options["fixed"][is_fixed])


def assert_sizes_hold(sizes, shares, options):
    """Wherever some split has them within rounding, and the method promises to look for it."""
    n_rows, groups, fixed = sum(sizes), options.get("groups"), options.get("fixed")
    if not METHODS[options.get("method", "optimized")].keeps_sizes:
        return
    if options.get("equal_chance") and groups is not None:
        return
    if any(map(outside_rounding, sizes, n_rows * np.array(shares))):
        assert least_misplaced(np.zeros((n_rows, 1)), shares, groups, fixed) is None


@pytest.mark.parametrize("first", range(0, 600, 100))
def test_an_awkward_split_is_sound_or_refused(first):
    n_made = 0
    for seed in range(first, first + 100):
        Y, shares, options = awkward_request(seed)
        with unless_impossible():
            split = ms.stratify(Y, shares, **options)
            assert_sound(split.assignment, len(shares), options)
            assert_sizes_hold(split.sizes, shares, options)
            n_made += 1
    assert n_made > 50


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_awkward_samples_nest_and_are_sound_or_refused(first):
    n_made = 0
    for seed in range(first, first + 100):
        Y, _, options = awkward_request(seed)
        sizes = sorted(np.random.default_rng(seed).integers(1, len(Y), 3).tolist())
        if "fixed" in options:
            options["fixed"] = options["fixed"].clip(max=1)
        with unless_impossible():
            samples = ms.sample(Y, sizes, **options)
            assert set(samples[0]) <= set(samples[1]) <= set(samples[2])
            for size, rows in zip(sizes, samples, strict=True):
                is_outside = ~np.isin(range(len(Y)), rows)
                assert_sound(is_outside.astype(int), 2, options)
                assert len(rows) == size or "groups" in options or "fixed" in options
            n_made += 1
    assert n_made > 50


@pytest.mark.parametrize("n_rows", [6, 7, 8])
@pytest.mark.parametrize("counts", [False, True])
def test_a_share_below_one_row_still_gets_its_row(n_rows, counts):
    Y = np.arange(n_rows)[:, None] % [2, 3] * (1 + counts)
    Y = Y if counts else Y > 0
    for seed in range(20):
        sizes = ms.stratify(Y, (70, 20, 10), seed=seed, counts=counts, effort=0.01).sizes
        assert sizes[2] == 1
        assert not any(map(outside_rounding, sizes, n_rows * np.array([0.7, 0.2, 0.1])))


@pytest.mark.parametrize("equal_chance", [False, True])
def test_groups_are_split_without_any_label(equal_chance):
    rows = np.arange(1001)
    options = {"groups": rows // 5, "equal_chance": equal_chance, "random_state": 0}
    train, test = ms.train_test_split(rows, test_size=0.2, **options)
    assert len(test) in (200, 201)
    assert not set(train // 5) & set(test // 5)


def test_unknown_labels_without_a_positive_are_split():
    Y = np.where(np.eye(10, 2), np.nan, 0)
    assert ms.stratify(Y, 2, missing="unknown", label_format="binary").sizes == (5, 5)


@pytest.mark.parametrize(
    ("group_sizes", "shares"),
    [([2, 2, 2, 1], "1/7 3/7 1/7 2/7"), ([3, 4, 5, 1], "5/13 2/13 1/13 5/13")],
)
def test_equal_chances_that_would_leave_a_part_empty_are_refused(group_sizes, shares):
    groups, shares = np.arange(4).repeat(group_sizes), list(map(Fraction, shares.split()))
    for seed in range(10):
        with pytest.raises(ms.InputError, match="a part would be empty"):
            ms.stratify(groups % 2, shares, groups=groups, equal_chance=True, seed=seed)


@pytest.mark.parametrize(
    ("group_sizes", "percentages"),
    [([2] * 11, (70, 20, 10)), ([2] * 12, (65, 25, 10)), ([1, 2] * 6 + [1], (52, 26, 14, 8))],
    ids=str,
)
def test_barely_enough_groups_get_equal_chances_on_every_seed(group_sizes, percentages):
    groups, n_seeds = np.arange(len(group_sizes)).repeat(group_sizes), 300
    Y, options = long_tailed(len(groups), 2), {"groups": groups, "equal_chance": True}
    landings = np.zeros((len(groups), len(percentages)))
    for seed in range(n_seeds):
        assignment = ms.stratify(Y, percentages, seed=seed, effort=1e-4, **options).assignment
        assert_sound(assignment, len(percentages), options)
        landings[range(len(groups)), assignment] += 1
    chances = np.array(percentages) / 100
    z_scores = (landings - n_seeds * chances) / np.sqrt(n_seeds * chances * (1 - chances))
    assert np.abs(z_scores).max() < 4
