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
    holm,
    nemenyi_p,
    paired_interval,
    rank_methods,
    wilcoxon,
)


@settings(max_examples=30)
@given(arrays(int, st.tuples(st.integers(2, 12), st.integers(2, 4)), elements=st.integers(0, 4)))
def test_friedmans_statistic_is_the_spread_of_the_rank_sums_also_with_ties(losses):
    assume(np.ptp(losses, axis=1).any())
    methods = losses.shape[1]
    centred = stats.rankdata(losses, axis=1) - (methods + 1) / 2
    expected = (methods - 1) * np.square(centred.sum(axis=0)).sum() / np.square(centred).sum()
    found = rank_methods(losses.astype(float)).chi_square
    assert found == pytest.approx(expected, abs=1e-9)
    assert found >= 0


def friedman_by_every_order(losses):
    ranks = stats.rankdata(losses, axis=1)
    others = np.array(list(itertools.product(*map(itertools.permutations, ranks[1:]))))
    return np.mean((ranks[0] + others.sum(axis=1)).var(axis=1) >= ranks.sum(axis=0).var() - 1e-9)


@settings(max_examples=20)
@given(arrays(int, st.sampled_from([(2, 3), (4, 3), (3, 4), (2, 6)]), elements=st.integers(0, 3)))
def test_friedmans_p_is_the_share_of_all_orders(losses):
    assume(np.ptp(losses, axis=1).any())
    expected = friedman_by_every_order(losses)
    assert rank_methods(losses.astype(float)).p_value == pytest.approx(expected)


@pytest.mark.parametrize(("methods", "datasets", "margin"), [(4, 3, 0), (12, 2, 0.003)])
def test_one_winner_among_equals_is_as_likely_as_a_die_says(methods, datasets, margin):
    """The chi-square approximation gives 0.029 for the first, and 0.024 for the second."""
    losses = np.ones((datasets, methods))
    losses[:, 0] = 0
    assert rank_methods(losses).p_value == pytest.approx(
        methods ** (1 - datasets), abs=margin + 1e-12
    )


def test_a_drawn_p_does_not_depend_on_the_order_and_is_never_zero():
    losses = np.random.default_rng(0).integers(0, 5, (6, 9)) + np.arange(9) // 3 * 1.0
    assert rank_methods(losses).p_value == rank_methods(losses[::-1, ::-1]).p_value
    assert 0 < rank_methods(np.tile(np.arange(9.0), (6, 1))).p_value <= 1e-5


def test_iman_and_davenports_f_is_the_analysis_of_variance_of_the_ranks():
    losses = np.random.default_rng(2).integers(0, 4, (10, 4)) + np.arange(4) / 2
    ranks = stats.rankdata(losses, axis=1)
    between = 10 * np.square(ranks.mean(axis=0) - ranks.mean()).sum() / 3
    residual = np.square(ranks - ranks.mean(axis=0)).sum() / 27
    found = rank_methods(losses)
    assert found.iman_davenport == pytest.approx(between / residual)
    assert found.iman_davenport_p == pytest.approx(stats.f.sf(between / residual, 3, 27))


@pytest.mark.parametrize("count", [2, 7, 30])
def test_wilcoxon_agrees_with_scipys_exact_test(count):
    first, second = np.random.default_rng(count).random((2, count))
    found, expected = wilcoxon(first, second), stats.wilcoxon(first, second, method="exact")
    assert min(found.ranks_won, found.ranks_lost) == expected.statistic
    assert found.unadjusted_p == pytest.approx(expected.pvalue)


@settings(max_examples=30)
@given(arrays(int, st.tuples(st.just(2), st.integers(1, 9)), elements=st.integers(70, 74)))
def test_wilcoxon_with_ties_and_zeros_is_the_share_of_all_signs(percents):
    leads = np.diff(percents, axis=0)[0]
    leads = leads[leads != 0]
    ranks = stats.rankdata(abs(leads))
    sums = [abs(ranks @ signs) for signs in itertools.product((-1, 1), repeat=len(leads))]
    found = wilcoxon(*percents / 100)
    assert found.ranks_won == ranks[leads > 0].sum()
    assert found.unadjusted_p == pytest.approx(np.mean(sums >= abs(ranks @ np.sign(leads))))


@given(arrays(float, st.integers(1, 5), elements=st.floats(0, 1)))
def test_holm_is_the_closed_test_of_bonferronis(p_values):
    every = range(len(p_values))
    subsets = [list(s) for size in every for s in itertools.combinations(every, size + 1)]
    expected = [max(min(1, len(s) * p_values[s].min()) for s in subsets if i in s) for i in every]
    assert holm(p_values).tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("wins", "defeats", "ties"), [(4, 0, 0), (8, 2, 0), (12, 4, 3), (70, 50, 0), (6, 0, 30)]
)
def test_friedman_of_two_methods_is_the_exact_sign_test(wins, defeats, ties):
    losses = np.array([[0.0, 1.0]] * wins + [[1.0, 0.0]] * defeats + [[1.0, 1.0]] * ties)
    as_few = sum(math.comb(wins + defeats, fewer) for fewer in range(defeats + 1))
    expected = 2 * as_few / 2 ** (wins + defeats)
    assert rank_methods(losses).p_value == pytest.approx(expected)
    assert beats(rank_methods(losses)).tolist() == [[False, expected < 0.05], [False, False]]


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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("difference", [0, 0.25])
def test_equal_differences_give_an_interval_of_no_width(difference):
    assert paired_interval(np.full(10, difference, float)) == (difference,) * 3
