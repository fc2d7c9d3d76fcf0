import itertools
import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import integrate, stats

from mlstrat_weka.study.inference import (
    beats,
    datasets_needed,
    nemenyi_p,
    paired_interval,
    rank_methods,
)


@given(arrays(int, st.tuples(st.integers(2, 12), st.integers(3, 6)), elements=st.integers(0, 4)))
def test_friedman_agrees_with_scipy_also_with_ties(losses):
    assume(np.ptp(losses, axis=1).any())
    found, expected = rank_methods(losses.astype(float)), stats.friedmanchisquare(*losses.T)
    assert found.chi_square == pytest.approx(expected.statistic, abs=1e-9)
    assert losses.shape[1] == 3 or found.p_value == pytest.approx(expected.pvalue, abs=1e-6)


@settings(max_examples=20)
@given(arrays(int, st.tuples(st.integers(2, 4), st.just(3)), elements=st.integers(0, 3)))
def test_friedman_of_three_methods_is_the_share_of_all_orders(losses):
    assume(np.ptp(losses, axis=1).any())
    ranks = stats.rankdata(losses, axis=1)
    everyone = np.array(list(itertools.product(*map(itertools.permutations, ranks))))
    expected = np.mean(everyone.sum(axis=1).var(axis=1) >= ranks.sum(axis=0).var() - 1e-9)
    assert rank_methods(losses.astype(float)).p_value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("wins", "defeats", "ties"), [(4, 0, 0), (8, 2, 0), (12, 4, 3), (70, 50, 0)]
)
def test_friedman_of_two_methods_is_the_exact_sign_test(wins, defeats, ties):
    losses = np.array([[0.0, 1.0]] * wins + [[1.0, 0.0]] * defeats + [[1.0, 1.0]] * ties)
    expected = stats.binomtest(wins, wins + defeats).pvalue
    assert rank_methods(losses).p_value == pytest.approx(expected)
    assert not beats(rank_methods(losses)).any()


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


def test_nemenyis_p_is_the_chance_of_so_wide_a_range_of_normal_values():
    found = rank_methods(np.random.default_rng(1).random((12, 5)) + np.arange(5) / 5)
    width = np.ptp(found.average_ranks[[0, 3]]) / math.sqrt(5 * 6 / (12 * 12))
    normal = stats.norm()
    within, _ = integrate.quad(
        lambda low: 5 * normal.pdf(low) * (normal.cdf(low + width) - normal.cdf(low)) ** 4, -9, 9
    )
    assert nemenyi_p(found, 0, 3) == nemenyi_p(found, 3, 0) == pytest.approx(1 - within)


def test_two_methods_need_six_data_sets_and_five_need_three():
    # 2 / 2⁶ is the first sign test below 0.05, and 2.728 · √(5/3) the first CD below 4.
    assert (datasets_needed(2), datasets_needed(5)) == (6, 3)


def test_tiny_scores_still_have_an_order():
    assert rank_methods(np.array([[3e-13, 1e-13]])).average_ranks.tolist() == [2, 1]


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
