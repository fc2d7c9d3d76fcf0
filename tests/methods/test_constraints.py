"""Groups, counts, fixed rows, unknown labels and further columns, alone and together."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from benchmarks.detection import with_rare_classes
from tests.generated_labels import counts_per_part, long_tailed, misplaced
from tests.methods.oracle import columns_to_share, least_misplaced, small_case
from tests.real_data import load_set, patients

HOLD_OUT = (0.8, 0.1, 0.1)
TENTHS = [Fraction(8, 10), Fraction(1, 10), Fraction(1, 10)]


@pytest.mark.parametrize(
    "kinds", ["groups", "counts", "fixed", "unknown", "groups fixed", "groups counts fixed unknown"]
)
def test_small_cases_agree_with_integer_programming(kinds):
    for seed in range(10):
        Y, proportions, options = small_case(seed, kinds)
        split = ms.stratify(Y, list(map(float, proportions)), seed=seed, effort=0.1, **options)
        groups, fixed, quality = options.get("groups"), options.get("fixed"), split.quality
        assert quality.misplaced == misplaced(columns_to_share(Y), split.assignment, proportions)
        if groups is not None:
            assert len(set(zip(groups, split.assignment, strict=True))) == len(set(groups))
        if fixed is not None:
            assert np.array_equal(split.assignment[fixed >= 0], fixed[fixed >= 0])
        if not quality.exact and least_misplaced(Y, proportions, groups, fixed) == 0:
            assert ms.stratify(Y, split.proportions, seed=seed, **options).quality.exact
        if quality.misplaced_floor:
            least = least_misplaced(Y, proportions, groups, fixed, keeps_sizes=False)
            assert quality.misplaced_floor <= least


def test_totals_may_pass_32_bits():
    Y = np.array([[3 * 10**12, 1], [10**12, 2], [2 * 10**12, 1]] * 7)
    split = ms.stratify(Y, (3 / 7, 4 / 7), counts=True)
    assert split.table.to_numpy().tolist() == [[18 * 10**12, 24 * 10**12], [12, 16]]
    assert split.quality.exact


def test_pixel_counts_are_near_their_shares():
    rng = np.random.default_rng(0)
    is_there = rng.random((700, 11)) < np.geomspace(1, 0.1, 11)
    Y = rng.lognormal(np.linspace(12, 7, 11), 1, (700, 11)).clip(1, 1e6).astype(int) * is_there
    counts = counts_per_part(Y, ms.stratify(Y, 5, counts=True).assignment)
    assert np.abs(5 * counts / Y.sum(axis=0) - 1).max() <= 0.0075


def test_fixed_rows_by_name_and_an_earlier_split_in_another_order():
    tags = [{"a"}, {"b"}, {"a", "b"}, set()] * 10
    earlier = ms.stratify(tags, {"train": 75, "test": 25}, fixed=["Test"] + [None] * 39)
    later = ms.stratify(tags + [{"A new one"}] * 8, {"test": 25, "train": 75}, fixed=earlier)
    assert earlier.assignment[0] == 1
    assert np.array_equal(later.assignment[:40], 1 - earlier.assignment)
    assert later.quality.exact


def test_an_earlier_split_of_other_rows_or_parts_is_refused():
    Y = long_tailed(60, 4)
    earlier = ms.stratify(Y[:40], 4)
    changed = Y.copy()
    changed[17, 2] ^= 1
    assert (ms.stratify(changed, fixed=earlier).assignment[:40] == earlier.assignment).all()
    with pytest.raises(ms.InputError, match="earlier rows must come first"):
        ms.stratify(Y[[*range(39, -1, -1), *range(40, 60)]], 4, fixed=earlier)
    with pytest.raises(ms.InputError, match="has 4 folds, but the request is for 10 folds"):
        ms.stratify(Y, 10, fixed=earlier)
    with pytest.raises(ms.InputError, match="has 40 rows, and the data has 20"):
        ms.stratify(Y[:20], 4, fixed=earlier)


def test_a_group_fixed_to_two_parts_is_refused_with_its_rows():
    with pytest.raises(ms.InputError, match=r"rows 1 and 3 .* group 'b', .* part 1 and part 0"):
        ms.stratify([0, 1] * 3, 2, groups=list("abcbde"), fixed=[-1, 1, -1, 0, -1, -1])


def test_one_row_a_part_still_respects_fixed_rows():
    assert ms.stratify([0, 1, 0], 3, fixed=[2, -1, 0]).assignment.tolist() == [2, 1, 0]


def test_numbers_are_balanced_by_tenths_and_texts_of_numbers_alike():
    Y, ages = long_tailed(500, 5), np.random.default_rng(0).gamma(5, 8, 500).round(1)
    split = ms.stratify(Y, 5, balance=pd.Series(ages, name="age"))
    tenths = pd.get_dummies(pd.qcut(ages, 10)).to_numpy(int)
    assert misplaced(tenths, split.assignment, [Fraction(1, 5)] * 5) == 0
    for texts in ([str(age) for age in ages], [str(age).replace(".", ",") for age in ages]):
        assert np.array_equal(ms.stratify(Y, 5, balance=texts).assignment, split.assignment)
    with pytest.warns(UserWarning, match="categories and not as numbers, because it holds '89\\+'"):
        ms.stratify(Y, 5, balance=["89+", *ages[1:]], effort=0.01)


def test_further_columns_are_balanced_even_where_the_labels_cannot_be():
    rng = np.random.default_rng(0)
    Y, site = rng.random((600, 60)) < 0.4, rng.integers(0, 3, 600)
    blind = ms.stratify(Y, effort=0.1).assignment
    quality = ms.stratify(Y, balance=site, effort=0.1).quality
    before = ms.Split.from_assignment(Y, blind, balance=site).quality
    assert quality.balance_misplaced < before.balance_misplaced / 2
    assert 0 < quality.misplaced < 1.3 * before.misplaced


@pytest.fixture
def tox21(datasets):
    return pd.read_csv(datasets / "grouped" / "tox21.csv")


def test_molecules_by_scaffold(tox21):
    Y, scaffolds = tox21.iloc[:, 1:], tox21["scaffold"]
    for seed in range(5):
        split = ms.stratify(Y, HOLD_OUT, groups=scaffolds, missing="negative", seed=seed)
        assert sorted(split.sizes) == [783, 783, 6265] or split.quality.exact
        assert split.quality.misplaced <= 1


def test_unmeasured_assays_balance_positives_and_negatives(tox21):
    Y = tox21.iloc[:, 1:].to_numpy()
    split = ms.stratify(Y, HOLD_OUT, missing="unknown")
    assert misplaced(np.hstack([Y == 1, Y == 0]).astype(int), split.assignment, TENTHS) == 0
    assert split.quality.exact


def test_boxes(datasets):
    Y = pd.read_csv(datasets / "grouped" / "bccd.csv", index_col=0).to_numpy()
    assert misplaced(Y, ms.stratify(Y, 5, counts=True).assignment, [Fraction(1, 5)] * 5) == 0


@pytest.mark.parametrize("parts", [HOLD_OUT, 5], ids=str)
def test_batches_that_keep_the_earlier_rows_end_exact(datasets, parts):
    labels, split = load_set("enron").labels, None
    for end in np.linspace(0, len(labels), 13, dtype=int)[1:]:
        earlier, split = split, ms.stratify(labels[:end], parts, fixed=split, effort=0.2)
        if earlier is not None:
            assert np.array_equal(split.assignment[: len(earlier.assignment)], earlier.assignment)
    assert split.quality.exact


def test_patients_with_age_sex_and_view(datasets):
    frame, Y = patients("nih.csv.gz")
    split = ms.stratify(Y, HOLD_OUT, groups=frame["patient"], balance=frame[["age", "sex", "view"]])
    classes = frame[["sex", "view"]].assign(age=pd.qcut(frame["age"], 10))
    assert misplaced(pd.get_dummies(classes).to_numpy(int), split.assignment, TENTHS) <= 2
    assert split.quality.exact


@pytest.mark.parametrize(("parts", "most"), [(HOLD_OUT, 15), (5, 35)], ids=str)
def test_few_patients(datasets, parts, most):
    frame, Y = patients("nih-1000.csv")
    quality = ms.stratify(Y, parts, groups=frame["patient"]).quality
    assert quality.misplaced_floor <= quality.misplaced <= most


@pytest.mark.parametrize(("name", "most"), [("bibtex", 1060), ("delicious", 12_200)])
def test_groups_of_similar_rows(datasets, name, most):
    groups = pd.read_csv(datasets / "grouped" / f"{name}-groups.csv")["group"]
    quality = ms.stratify(load_set(name).labels, 5, groups=groups).quality
    assert (quality.misplaced <= most, quality.ed) == (True, 0)


def test_one_group_of_two_rows_costs_next_to_nothing(datasets):
    for name in ("corel5k", "delicious"):
        labels = load_set(name).labels
        paired = ms.stratify(labels, groups=np.arange(len(labels)).clip(min=1))
        assert paired.quality.misplaced <= 1.1 * ms.stratify(labels).quality.misplaced


@pytest.mark.parametrize("seed", [13, 15])
def test_many_rare_classes_are_exact_in_boxes_and_in_images(seed):
    boxes = with_rare_classes(seed)
    assignment = ms.stratify(boxes, (80, 10, 10), counts=True, seed=seed).assignment
    assert misplaced(boxes, assignment, TENTHS) == 0
    assert misplaced((boxes > 0).astype(int), assignment, TENTHS) == 0
