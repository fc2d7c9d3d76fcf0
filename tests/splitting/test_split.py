import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import mlstrat_weka as ms
from tests.generated_labels import long_tailed

Y = long_tailed(103, 5)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"parts": 104}, "104 parts from 103 rows"),
        ({"parts": 1}, "at least 2 parts, not 1"),
        ({"parts": 0.8}, r"proportions such as \(0.8, 0.2\).*not 0.8"),
        ({"parts": (0.7, 0.2)}, "0.7, 0.2 sum to 0.9, not to 1"),
        ({"parts": (1.2, -0.2)}, "above 0, but they are 1.2, -0.2"),
        ({"parts": (1, 0)}, "above 0, but they are 1, 0"),
        ({"parts": (0.5, np.nan)}, "above 0, but they are 0.5, nan"),
        ({"parts": (80, 21)}, "80, 21 sum to 101, but there are 103 rows"),
        ({"method": "best"}, "unknown method 'best'. The methods are optimized, iterative"),
        ({"method": "hybrid", "cover": True}, "hybrid does not take cover"),
        ({"effort": 0}, "effort must be a number above 0"),
        ({"cover": "false"}, "cover must be True or False, .* not 'false'"),
        ({"seed": 1.5}, "whole number, not 1.5"),
        ({"missing": "drop"}, "not 'drop'"),
        ({"parts": {"a": 0.5, "": 0.5}}, "each part needs a name of its own"),
        ({"method": "hybrid", "fixed": [-1] * 103}, "hybrid does not take fixed. Use optimized"),
        ({"method": "random", "balance": range(103)}, "random does not take balance"),
        ({"method": "iterative", "counts": True}, "iterative does not take counts"),
        ({"method": "labelset", "missing": "unknown"}, 'labelset does not take missing="unknown"'),
        ({"fixed": [0, 1]}, "fixed has 2 values, but there are 103 rows"),
        ({"fixed": [-1] * 102 + [10]}, "row 102 .* is fixed to 10, but the parts are 0 to 9"),
        ({"fixed": np.arange(103) < 5}, "row 0 .* is fixed to True"),
        ({"fixed": [0] * 100 + [-1] * 3}, "9 of the 10 parts have no fixed row, but only 3 rows"),
        ({"balance": "age"}, "the columns themselves, not names such as 'age'"),
        ({"balance": {"age": [1, 2]}}, "column 'age' has 2 values, but there are 103 rows"),
        ({"groups": [1, 2]}, "2 values, but there are 103 rows"),
        ({"groups": np.arange(103) % 3}, "10 parts from 3 groups"),
        ({"groups": [*range(102), np.nan]}, "group of row 102 .* is missing"),
        ({"groups": pd.array([*"ab" * 51, None], "string")}, "group of row 102 .* is missing"),
    ],
)
def test_a_bad_request_is_refused_with_its_values(request_, message):
    with pytest.raises(ms.InputError, match=message):
        ms.stratify(Y, **request_)


@pytest.mark.parametrize("parts", [[1 / 3] * 3, np.full(3, 1 / 3, np.float32), np.int8(3)])
def test_equal_proportions_are_equal_folds(parts):
    assert np.array_equal(ms.stratify(Y, parts).assignment, ms.stratify(Y, 3).assignment)


def test_row_counts_are_exact():
    assert ms.stratify(Y, (70, 30, 3)).sizes == (70, 30, 3)


@pytest.mark.parametrize("parts", [(80, 10, 10), {"train": 0.8, "dev": 0.1, "test": 0.1}])
def test_percentages_and_names_give_the_split_of_the_proportions(parts):
    split = ms.stratify(Y, parts)
    assert np.array_equal(split.assignment, ms.stratify(Y, (0.8, 0.1, 0.1)).assignment)
    assert split.names == (tuple(parts) if isinstance(parts, dict) else None)
    assert ms.stratify(Y, (87.5, 12.5)).proportions == (0.875, 0.125)


def test_no_seed_draws_one_that_repeats_the_split():
    drawn = ms.stratify(Y, seed=None)
    assert np.array_equal(drawn.assignment, ms.stratify(Y, seed=drawn.seed).assignment)


def test_folds_pair_each_part_with_the_rest():
    split = pickle.loads(pickle.dumps(ms.stratify(Y, 4)))
    for (rest, own), part in zip(split.folds(), split.parts(), strict=True):
        assert np.array_equal(own, part)
        assert sorted([*rest, *own]) == list(range(103))


@pytest.mark.parametrize(("size", "rows"), [(1, 1), (40, 40), (0.2, 21), (103, 103)])
def test_a_sample_has_the_exact_size_and_each_labels_share(size, rows):
    chosen = ms.sample(Y, size, seed=3)
    assert len(set(chosen)) == rows
    assert np.abs(Y[chosen].sum(axis=0) - Y.sum(axis=0) * rows / 103).max() < 1


def test_a_sample_refuses_what_cannot_give_its_size():
    with pytest.raises(ms.InputError, match="from 1 to 103, not 104"):
        ms.sample(Y, 104)
    with pytest.raises(ms.InputError, match="iterative lets sizes drift"):
        ms.sample(Y, 10, method="iterative")


@pytest.mark.parametrize("size", [10, len(Y)])
def test_a_sample_refuses_an_option_that_does_not_exist(size):
    with pytest.raises(ms.InputError, match="unknown option 'bogus'"):
        ms.sample(Y, size, bogus=1)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ([0, 1], "there are 4 rows"),
        ([0, -1, 1, 1], "row 1 .* is '-1'"),
        ([0, 0.5, 1, 1], "whole"),
        (["a", None, "b", "b"], "row 1 .* is missing"),
    ],
)
def test_a_bad_assignment_is_refused(assignment, message):
    with pytest.raises(ms.InputError, match=message):
        ms.Split.from_assignment([0, 1, 0, 1], assignment)


@pytest.mark.parametrize(
    ("cells", "parts", "names"),
    [
        (["Test", "train", "train", "dev"], None, ("train", "dev", "Test")),
        ([3, 1, 1, 2], None, ("1", "2", "3")),
        ([3.0, 1.0, 1.0, 2.0], {"a": 2, "b": 1, "c": 1}, ("a", "b", "c")),
        (pd.Series(list("azzm"), list("wxyz")), {"z": 2, "m": 1, "a": 1}, ("z", "m", "a")),
        (["2", "0", "0", "1"], 3, None),
    ],
)
def test_an_assignment_may_name_its_parts_or_count_from_1(cells, parts, names):
    split = ms.Split.from_assignment([0, 1, 0, 1], cells, parts)
    assert (split.assignment.tolist(), split.names) == ([2, 0, 0, 1], names)


def test_a_split_serves_as_cv():
    X, learner = np.random.default_rng(0).random((103, 3)), KNeighborsClassifier()

    def scores(cv):
        return cross_val_score(learner, X, Y, cv=cv).tolist()

    folds, held_out = ms.stratify(Y, 4), ms.stratify(Y, {"test": 0.2, "train": 0.8})
    assert scores(folds) == scores(folds.folds())
    assert scores(held_out) == scores(held_out.folds()[:1])
    assert GridSearchCV(learner, {"n_neighbors": [1, 3]}, cv=folds).fit(X, Y).n_splits_ == 4
    uneven = ms.stratify(Y, (40, 33, 30))
    with pytest.raises(ms.InputError, match=r"non_test_rows.* pass cv=split\.folds\(\)"):
        scores(uneven)
    assert len(scores(uneven.folds())) == 3
    with pytest.raises(ms.InputError, match="103 rows, and the data has 50"):
        cross_val_score(learner, X[:50], Y[:50], cv=folds)
