import itertools
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from mlstrat_weka.study.inference import paired_interval, rank_methods


@given(arrays(int, st.tuples(st.integers(2, 12), st.integers(3, 6)), elements=st.integers(0, 4)))
def test_friedman_agrees_with_scipy_also_with_ties(losses):
    assume(np.ptp(losses, axis=1).any())
    found, expected = rank_methods(losses.astype(float)), stats.friedmanchisquare(*losses.T)
    assert found.chi_square == pytest.approx(expected.statistic, abs=1e-9)
    assert found.p_value == pytest.approx(expected.pvalue, abs=1e-6)


def test_friedman_of_two_methods_is_the_sign_test():
    losses = np.array([[0.0, 1.0]] * 8 + [[1.0, 0.0]] * 2)
    assert rank_methods(losses).p_value == pytest.approx(stats.chisquare([8, 2]).pvalue)


def test_friedman_keeps_its_level_over_every_ranking_of_three_data_sets():
    orders = list(itertools.permutations(range(5)))
    ranks = np.array([(orders[0], b, c) for b in orders for c in orders], dtype=float)
    # Rankings with equal rank sums have equal tests, so one of each stands for the rest.
    spreads = np.square(ranks.sum(axis=1)).sum(axis=1)
    _, examples, counts = np.unique(spreads, return_index=True, return_counts=True)
    rejected = [rank_methods(ranks[example]).p_value < 0.05 for example in examples]
    assert 0 < counts[rejected].sum() / len(ranks) <= 0.05


@pytest.mark.parametrize(("methods", "q"), [(2, 1.960), (3, 2.343), (4, 2.569), (5, 2.728)])
def test_critical_difference_follows_the_table_of_nemenyis_test(methods, q):
    losses = np.random.default_rng(0).random((14, methods))
    expected = q * math.sqrt(methods * (methods + 1) / (6 * 14))
    assert rank_methods(losses).critical_difference == pytest.approx(expected, abs=1e-3)


def test_ranks_share_ties_and_leave_out_incomplete_data_sets():
    found = rank_methods(np.array([[0.1 + 0.2, 0.3, 0.5], [3, 2, 1], [0, np.nan, 9]]))
    assert found.average_ranks.tolist() == [2.25, 1.75, 2.0]
    assert found.datasets == 2


@pytest.mark.parametrize("losses", [[[1, 2, 3]], [[1, 1], [2, 2]], [[np.nan, 1]]])
def test_no_p_value_without_two_data_sets_and_a_difference(losses):
    assert math.isnan(rank_methods(np.array(losses, dtype=float)).p_value)


@pytest.mark.parametrize("count", [2, 10, 50])
def test_interval_agrees_with_scipys_paired_test(count):
    ours, theirs = np.random.default_rng(count).random((2, count))
    found = paired_interval(ours - theirs)
    assert (found.low, found.high) == pytest.approx(
        tuple(stats.ttest_rel(ours, theirs).confidence_interval(0.95))
    )


def test_equal_scores_give_an_interval_of_no_width():
    assert paired_interval(np.zeros(10)) == (0, 0, 0)
