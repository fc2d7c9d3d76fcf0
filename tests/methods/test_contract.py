"""What every method promises."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlstrat_weka as ms
from mlstrat_weka.splitting.methods import METHODS
from tests.generated_labels import long_tailed, outside_rounding, random_groups, requests

pytestmark = pytest.mark.parametrize("method", METHODS)


@given(requests(), st.integers(0, 2**70))
def test_parts_partition_the_rows_and_none_is_empty(method, asked, seed):
    Y, parts, proportions = asked
    rows = ms.stratify(Y, parts, method=method, seed=seed).parts()
    assert len(rows) == len(proportions)
    assert all(len(part) for part in rows)
    assert sorted(np.concatenate(rows)) == list(range(len(Y)))


@given(requests(), st.integers(0, 99))
def test_a_seed_repeats_and_the_input_is_unchanged(method, asked, seed):
    Y, parts, _ = asked
    before = Y.copy()
    first, second = (ms.stratify(Y, parts, method=method, seed=seed) for _ in range(2))
    assert np.array_equal(first.assignment, second.assignment)
    assert np.array_equal(Y, before)


@given(requests())
def test_sizes_are_within_rounding_or_drift_only_for_the_labels_sake(method, asked):
    Y, parts, proportions = asked
    if not METHODS[method].keeps_sizes:
        # These place rows with no label by size alone, so such rows show that sizes count.
        Y = np.zeros_like(Y)
    sizes = ms.stratify(Y, parts, method=method).sizes
    off = [outside_rounding(size, r * len(Y)) for size, r in zip(sizes, proportions, strict=True)]
    assert not any(off)


@pytest.mark.parametrize("proportions", [(0.25,) * 4, (0.7, 0.2, 0.1)])
def test_sizes_stay_near_their_shares(method, proportions):
    sizes = ms.stratify(long_tailed(2000, 12), proportions, method=method).sizes
    assert sizes == pytest.approx([2000 * r for r in proportions], rel=0.03)


def test_seeds_give_different_splits(method):
    Y = long_tailed(200, 8)
    splits = {ms.stratify(Y, 5, method=method, seed=s).assignment.tobytes() for s in range(10)}
    assert len(splits) == 10


def test_the_global_generators_are_untouched(method):
    def states():
        return random.getstate(), str(np.random.get_state())  # noqa: NPY002

    before = states()
    ms.stratify(long_tailed(50, 4), 5, method=method, seed=0)
    assert states() == before


@pytest.mark.parametrize("n_rows", [2, 7, 50_000])
def test_as_many_rows_as_parts_gives_one_row_each(method, n_rows):
    split = ms.stratify(long_tailed(n_rows, 3), n_rows, method=method)
    assert set(split.sizes) == {1}
    assert split.quality.exact


def test_groups_are_kept_whole_or_refused(method):
    Y, groups = long_tailed(200, 5), random_groups(200, largest=6)
    if "groups" in METHODS[method].options:
        assignment = ms.stratify(Y, 4, method=method, groups=groups).assignment
        assert len(set(zip(groups, assignment, strict=True))) == len(set(groups))
    else:
        with pytest.raises(ms.InputError, match=f"{method} does not take groups. Use optimized"):
            ms.stratify(Y, 4, method=method, groups=groups)


def test_a_part_that_would_be_empty_is_refused(method):
    with pytest.raises(ms.InputError, match=r"part 1 would be empty.*0\.01.* 10 rows"):
        ms.stratify(long_tailed(10, 2), (0.99, 0.01), method=method)
