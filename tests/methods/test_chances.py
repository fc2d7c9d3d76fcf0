"""Each row's chance of each part: counted outright on tiny cases, and measured on real data."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import mlstrat_weka as ms
from benchmarks.splitters.chances import spread
from mlstrat_weka.splitting.methods.optimized import cutting
from tests.generated_labels import long_tailed, misplaced, outside_rounding, random_groups, requests
from tests.real_data import load_set, patients

Y = long_tailed(13, 3, top=0.7)
GROUPS = np.arange(9).repeat([2, 2, 1, 1, 2, 1, 1, 1, 2])
CONSTRAINTS = {
    "rows": (Y, {}),
    "groups": (Y, {"groups": GROUPS}),
    "counts and balance": (Y * np.arange(1, 14)[:, None], {"counts": True, "balance": GROUPS % 2}),
    "unknown": (np.where(np.eye(13, 3), np.nan, Y), {"missing": "unknown"}),
}


@pytest.fixture
def counted_chances(monkeypatch):
    """Follows every way that the lotteries can fall, and weighs a function's results by them."""

    def count(function):
        total, waiting = 0, [[]]
        while waiting:
            planned, fallen, probability = waiting.pop(), [], Fraction(1)

            def lottery(rng, odds, planned=planned, fallen=fallen):
                nonlocal probability
                outcomes = [outcome for outcome, odd in enumerate(odds) if odd]
                if len(fallen) < len(planned):
                    outcomes = [planned[len(fallen)]]
                waiting.extend([*fallen, other] for other in outcomes[1:])
                fallen.append(outcomes[0])
                probability *= odds[outcomes[0]] / sum(odds)
                return outcomes[0]

            monkeypatch.setattr(cutting, "lottery", lottery)
            result = np.asarray(function(), int).astype(object)
            total = total + probability * result
        return total

    return count


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        *(("rows", parts) for parts in ["63/100 37/100", "2/3 1/3", "10/13 3/13", "11/12 1/12"]),
        *(("rows", parts) for parts in ["7/10 1/5 1/10", "3/5 1/5 1/5", "7/13 4/13 2/13"]),
        *(("groups", parts) for parts in ["5/8 3/8", "4/5 1/5"]),
        ("counts and balance", "7/10 3/10"),
        ("unknown", "3/5 2/5"),
    ],
)
def test_every_chance_is_exactly_the_parts_proportion(counted_chances, kind, parts):
    (labels, options), shares = CONSTRAINTS[kind], list(map(Fraction, parts.split()))

    def memberships():
        split = ms.stratify(labels, shares, equal_chance=True, effort=0.0001, **options)
        assert min(split.sizes) > 0
        if kind != "groups":
            assert not any(map(outside_rounding, split.sizes, 13 * np.array(shares)))
        return split.assignment[:, None] == np.arange(len(shares))

    assert counted_chances(memberships).tolist() == [shares] * 13


@pytest.mark.parametrize("kind", ["rows", "groups"])
def test_every_chance_of_nested_samples_is_exact_too(counted_chances, kind):
    labels, options = CONSTRAINTS[kind]

    def memberships():
        samples = ms.sample(labels, [4, 6], equal_chance=True, effort=0.0001, **options)
        return [np.isin(range(13), rows) for rows in samples]

    assert counted_chances(memberships).tolist() == [[Fraction(4, 13)] * 13, [Fraction(6, 13)] * 13]


def test_the_lottery_keeps_its_odds():
    rng, odds = np.zeros(1, np.uint64), [Fraction(1, 10), Fraction(0), Fraction(3, 10)]
    drawn = np.bincount([cutting.lottery(rng, odds) for _ in range(4000)])
    assert drawn == pytest.approx([1000, 0, 3000], rel=0.08)


@given(requests())
def test_equal_chances_keep_the_sizes_within_rounding(asked):
    labels, parts, shares = asked
    sizes = ms.stratify(labels, parts, equal_chance=True, effort=0.001).sizes
    assert not any(map(outside_rounding, sizes, len(labels) * np.array(shares)))


@pytest.mark.parametrize("fixed", [None, [3] + [-1] * 12])
def test_no_fold_number_is_special(fixed):
    splits = [ms.stratify(Y, 4, seed=seed, fixed=fixed) for seed in range(200)]
    assert np.mean([split.sizes for split in splits], axis=0) == pytest.approx([3.25] * 4, abs=0.1)
    assert not fixed or {split.assignment[0] for split in splits} == {3}


def test_a_group_too_large_for_a_part_is_kept_out_and_named():
    labels, groups = long_tailed(100, 3), np.arange(100).clip(max=70)
    options = {"groups": groups, "equal_chance": True, "effort": 0.001}
    splits = [ms.stratify(labels, (0.8, 0.2), seed=seed, **options) for seed in range(100)]
    rates = np.mean([split.assignment for split in splits], axis=0)
    assert {split.sizes for split in splits} == {(80, 20)}
    assert not rates[70:].any()
    assert spread(rates[:70], 20 / 70, 100) < 1.25
    assert "Group 70 is too large for part 1" in str(splits[0])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"fixed": [0] + [-1] * 12}, "contradicts fixed rows"),
        ({"cover": True}, "contradicts cover"),
        ({"method": "iterative"}, "iterative does not take equal_chance"),
        ({"groups": np.arange(13) % 3}, "the smallest has 4 rows, and a part only 3"),
        ({"parts": (0.95, 0.05)}, "less than one row"),
    ],
)
def test_what_contradicts_equal_chances_is_refused(options, cause):
    with pytest.raises(ms.InputError, match=cause):
        ms.stratify(Y, **{"parts": (0.8, 0.2)} | options, equal_chance=True)


def test_repeats_with_equal_chances_are_independent():
    groups, options = random_groups(13, largest=2), {"equal_chance": True, "effort": 0.001}
    cv = ms.MultilabelStratifiedShuffleSplit(20, test_size=6, random_state=0, **options)
    for repeat, (_, test) in enumerate(cv.split(Y, Y, groups)):
        alone = ms.stratify(Y, (7, 6), groups=groups, seed=repeat << 64, **options)
        assert test.tolist() == alone.parts()[1].tolist()


@pytest.mark.parametrize("parts", ["7/10 3/10", "7/10 3/20 3/20", "63/100 37/100", "7/10 1/5 1/10"])
def test_equal_chances_cost_no_balance_on_enron(datasets, parts):
    labels, shares = load_set("enron").labels, list(map(Fraction, parts.split()))
    for seed in range(5):
        split = ms.stratify(labels, shares, equal_chance=True, seed=seed)
        assert misplaced(labels.toarray(), split.assignment, shares) == 0


@pytest.mark.parametrize("parts", [10, (0.9, 0.1)], ids=str)
def test_the_default_is_fair_to_rows_sorted_by_labelset(datasets, parts):
    labels = load_set("yeast").labels
    labels = labels.take(np.lexsort(labels.toarray().T))
    chosen = [ms.stratify(labels, parts, seed=seed).assignment == 1 for seed in range(200)]
    assert spread(np.mean(chosen, axis=0), 0.1, 200) < 1.06


def test_the_report_says_when_the_default_leaves_chances_unequal(datasets):
    frame, labels = patients("nih-1000.csv")

    def report(parts, **options):
        return str(ms.stratify(labels, parts, groups=frame["patient"], effort=0.01, **options))

    [line] = [line for line in report((0.8, 0.2)).splitlines() if "equal_chance=True" in line]
    assert "Hernia" in line
    assert "equal_chance" not in report((0.8, 0.2), equal_chance=True) + report(5)
    assert "equal_chance" not in str(ms.stratify(labels, (0.8, 0.2)))
