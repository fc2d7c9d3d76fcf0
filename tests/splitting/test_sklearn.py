import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from iterstrat import ml_stratifiers
from scipy import sparse
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsClassifier

import mlstrat_weka as ms
from tests.generated_labels import long_tailed, random_groups

Y = long_tailed(103, 5, top=0.7)
X = Y + np.random.default_rng(0).normal(0, 0.2, Y.shape)
CLASSES = (
    "MultilabelStratifiedKFold",
    "RepeatedMultilabelStratifiedKFold",
    "MultilabelStratifiedShuffleSplit",
)


def held_out(cv):
    return [test.tolist() for _, test in cv.split(X, Y)]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        (CLASSES[0], {}),
        (CLASSES[1], {}),
        (CLASSES[0], {"n_splits": 4, "shuffle": True, "random_state": 0}),
        (CLASSES[1], {"n_splits": 2, "n_repeats": 3, "random_state": 0}),
        (CLASSES[2], {"n_splits": 2, "test_size": 0.3, "random_state": 0}),
        (CLASSES[2], {"test_size": None, "train_size": 0.8}),
    ],
)
def test_code_for_iterative_stratification_needs_only_a_new_import(name, arguments):
    ours, theirs = (getattr(home, name)(**arguments) for home in (ms, ml_stratifiers))
    assert ours.get_n_splits(X, Y) == theirs.get_n_splits(X, Y)
    for (train, test), (_, their_test) in zip(ours.split(X, Y), theirs.split(X, Y), strict=True):
        assert train.dtype.kind == test.dtype.kind == "i"
        assert sorted([*train, *test]) == list(range(103))
        assert abs(len(test) - len(their_test)) <= 6


@pytest.mark.parametrize("name", CLASSES)
def test_an_integer_repeats_and_a_generator_advances(name):
    fixed = getattr(ms, name)(3, random_state=0)
    assert held_out(fixed) == held_out(fixed) == held_out(pickle.loads(pickle.dumps(fixed)))
    assert len(set(map(tuple, held_out(fixed)))) == fixed.get_n_splits()
    for generator in (np.random.RandomState(0), np.random.default_rng(0)):
        advancing = getattr(ms, name)(3, random_state=generator)
        assert held_out(advancing) != held_out(advancing)


def test_k_fold_gives_the_folds_of_stratify():
    cv = ms.MultilabelStratifiedKFold(4, random_state=5, method="hybrid")
    assert held_out(cv) == [p.tolist() for p in ms.stratify(Y, 4, seed=5, method="hybrid").parts()]
    assert held_out(ms.MultilabelStratifiedKFold()) == held_out(ms.MultilabelStratifiedKFold())
    assert "method='hybrid'" in repr(cv)


@pytest.mark.parametrize("name", CLASSES)
def test_errors_come_from_split_itself_and_not_from_the_first_fold(name):
    with pytest.raises(ms.InputError, match="X has 50 rows, but the labels have 103"):
        getattr(ms, name)().split(X[:50], Y)
    with pytest.raises(ms.InputError, match="n_splits must be"):
        getattr(ms, name)(0).split(X, Y)
    with pytest.raises(ms.InputError, match="needs the labels"):
        getattr(ms, name)().split(X)


def test_repeats_warn_of_rare_labels_once():
    with pytest.warns(ms.RareLabelWarning) as seen:
        list(ms.RepeatedMultilabelStratifiedKFold(n_repeats=3).split(None, np.eye(10)))
    assert len(seen) == 1


@pytest.mark.parametrize("name", CLASSES)
def test_model_selection_in_series_and_in_parallel(name):
    cv = getattr(ms, name)(2, random_state=0)
    scores = cross_val_score(KNeighborsClassifier(1), X, Y, cv=cv)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 30]}, cv=cv, n_jobs=2)
    assert search.fit(X, Y).best_score_ == pytest.approx(scores.mean())


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("name", CLASSES)
def test_groups_reach_the_splitter(name, routing):
    groups, cv = random_groups(103, largest=5), getattr(ms, name)(2, effort=0.01)
    passed = {"params": {"groups": groups}} if routing else {"groups": groups}
    with sklearn.config_context(enable_metadata_routing=routing):
        result = cross_validate(KNeighborsClassifier(), X, Y, cv=cv, return_indices=True, **passed)
    for train, test in zip(*result["indices"].values(), strict=True):
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize("name", CLASSES)
def test_balance_is_routed_to_the_splitter_of_a_search_within_a_cross_validation(name):
    site, cv = np.arange(103) % 7, getattr(ms, name)(2, random_state=0)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1]}, cv=cv, error_score="raise")
    with sklearn.config_context(enable_metadata_routing=True):
        result = cross_validate(search, X, Y, cv=cv, params={"balance": site}, return_indices=True)
    tests = [test.tolist() for test in result["indices"]["test"]]
    assert tests == held_out(getattr(ms, name)(2, random_state=0, balance=site)) != held_out(cv)
    with pytest.raises(ms.InputError, match="both to the splitter and to split"):
        getattr(ms, name)(balance=site).split(X, Y, balance=site)


def test_rows_are_taken_by_position_and_keep_their_container():
    index = np.random.default_rng(0).permutation(103)
    texts = [f"text {row}" for row in range(103)]
    arrays = [
        np.arange(103),
        texts,
        tuple(texts),
        pd.DataFrame(Y, index=index),
        pd.Series(range(103), index=texts[::-1]),
        sparse.coo_matrix(Y),
    ]
    parts = ms.train_test_split(*arrays, stratify=arrays[3], test_size=0.2, random_state=0)
    assert [type(part) for part in parts] == [type(array) for array in arrays for _ in range(2)]
    rows, as_list, as_tuple, frame, series, matrix = parts[1::2]
    assert len(rows) == 21
    assert as_list == list(as_tuple) == [texts[row] for row in rows]
    assert frame.index.tolist() == index[rows].tolist()
    assert series.tolist() == rows.tolist()
    assert np.array_equal(matrix.toarray(), Y[rows])
    assert np.abs(Y[rows].sum(axis=0) - Y.sum(axis=0) * 21 / 103).max() < 1


def test_ten_labels_of_two_rows_each_still_give_a_test_set():
    labels = np.eye(10).repeat(2, axis=0)
    train, test = ms.train_test_split(labels, stratify=labels, test_size=0.2, random_state=0)
    assert (len(train), len(test)) == (16, 4)


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ({"train_size": 40, "test_size": 20}, [40, 20]),
        ({}, [77, 26]),
        ({"train_size": 0.5}, [51, 52]),
        ({"train_size": 0.8, "test_size": 0.2}, [82, 21]),
    ],
)
def test_sizes_are_scikit_learns(sizes, expected):
    assert list(map(len, ms.train_test_split(X, stratify=Y, **sizes))) == expected
    assert list(map(len, ms.train_test_split(X, **sizes))) == expected


@pytest.mark.parametrize("stratify", [Y, None], ids=["stratified", "plain"])
def test_a_hold_out_checks_its_method_and_takes_every_kind_of_random_state(stratify):
    def test_rows(**options):
        return ms.train_test_split(range(103), stratify=stratify, **options)[1]

    with pytest.raises(ms.InputError, match="unknown method 'iterativ'"):
        test_rows(method="iterativ")
    assert test_rows(random_state=1) == test_rows(random_state=1)
    for kind in np.random.RandomState, np.random.default_rng:
        advancing = kind(0)
        first = test_rows(random_state=advancing)
        assert test_rows(random_state=kind(0)) == first != test_rows(random_state=advancing)


def test_rows_that_neither_size_asks_for_are_left_out_and_both_sides_are_balanced():
    sizes = {"train_size": 40, "test_size": 20, "random_state": 0}
    pairs = list(ms.MultilabelStratifiedShuffleSplit(3, **sizes).split(X, Y))
    pairs.append(ms.train_test_split(np.arange(103), stratify=Y, **sizes))
    for train, test in pairs:
        assert (len(train), len(test), len({*train, *test})) == (40, 20, 60)
        for rows in train, test:
            assert np.abs(Y[rows].sum(axis=0) - Y.sum(axis=0) * len(rows) / 103).max() < 1


def test_shuffle_orders_the_rows_but_does_not_choose_them():
    shuffled, ordered = (
        ms.train_test_split(range(103), stratify=Y, random_state=0, shuffle=shuffle)[1]
        for shuffle in (True, False)
    )
    assert shuffled != ordered == sorted(shuffled)


def test_groups_alone_split_by_size():
    groups = random_groups(103, largest=5)
    train, test = ms.train_test_split(groups, groups=groups, test_size=20, random_state=0)
    assert len(test) == 20
    assert not set(train) & set(test)


def test_arrow_polars_and_hugging_face_come_back_in_their_own_type():
    import datasets
    import polars
    import pyarrow

    columns = {"row": list(range(103))}
    tables = datasets.Dataset.from_dict(columns), polars.DataFrame(columns), pyarrow.table(columns)
    for stratify in (Y, None):
        _, rows, *parts = ms.train_test_split(range(103), *tables, stratify=stratify)
        assert [type(part) for part in parts[1::2]] == list(map(type, tables))
        assert all(np.array_equal(part["row"], rows) for part in parts[1::2])


@pytest.mark.parametrize("name", CLASSES)
def test_the_constraints_reach_the_splitter(name):
    site, fixed = np.arange(103) % 2, np.where(np.arange(103) < 9, 1, -1)
    cv = getattr(ms, name)(2, random_state=0, fixed=fixed, balance=site, counts=True, effort=0.01)
    if name == CLASSES[2]:
        cv.test_size = 0.5
    _, test = list(cv.split(X, Y * 2))[1]
    assert set(range(9)) <= set(test)
    assert np.abs(Y[test].sum(axis=0) - Y.sum(axis=0) / 2).max() < 1
    assert site[test].sum() in (25, 26)


def test_repeats_with_few_groups_differ():
    groups = np.arange(12).repeat([5, 6, 7, 8, 8, 9, 9, 9, 10, 10, 11, 11])
    cv = ms.RepeatedMultilabelStratifiedKFold(3, n_repeats=10, random_state=0, effort=0.01)
    tests = [frozenset(test) for _, test in cv.split(X, Y, groups)]
    assert len({frozenset(tests[first : first + 3]) for first in range(0, 30, 3)}) == 10
    assert set(map(len, tests)) <= {34, 35}


def test_repeats_that_cannot_differ_say_how_many_do():
    cv = ms.RepeatedMultilabelStratifiedKFold(2, n_repeats=5, random_state=0, effort=0.01)
    with pytest.warns(ms.SplitWarning, match="only 3 of the 5 repeats are distinct"):
        list(cv.split(X, Y, np.arange(103) % 4))


def test_impossible_sizes_and_unequal_lengths_are_refused():
    with pytest.raises(ms.InputError, match="ask for 90 and 20 of the 103 rows"):
        ms.train_test_split(X, stratify=Y, train_size=90, test_size=20)
    with pytest.raises(ms.InputError, match="array 1 has 5 rows, but the labels have 103"):
        ms.train_test_split(X, X[:5], stratify=Y)
