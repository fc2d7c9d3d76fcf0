"""A split that is given other rows keeps every group whole, or is refused."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

import mlstrat_weka as ms
from tests.real_data import patients

LABELS = list("abcd")
N_ROWS = 120
SPELLINGS = [str, "{} ".format, "{:04}".format, "{}.0".format]


def table(seed):
    """``truth`` and ``row`` are the test's own record, and are never given as groups or ids."""
    rng = np.random.default_rng(seed)
    labels = rng.random((N_ROWS, 4)) < [0.5, 0.4, 0.3, 0.2]
    patient = rng.permutation(N_ROWS) // 4 + 100
    return pd.DataFrame(labels * 1, columns=LABELS).assign(
        image=np.arange(N_ROWS) + 1000, patient=patient, truth=patient, row=np.arange(N_ROWS)
    )


def changed(frame, changes, rng):
    frame = frame.copy()
    if "corrected" in changes:
        for row in rng.choice(N_ROWS, rng.integers(1, 15), replace=False):
            frame.loc[row, rng.choice(LABELS)] ^= 1
    if "respelled" in changes:
        for column in ("image", "patient"):
            frame[column] = [SPELLINGS[rng.integers(4)](key) for key in frame[column]]
    if "reordered" in changes:
        frame = frame.iloc[rng.permutation(N_ROWS)].reset_index(drop=True)
    return frame


def second_of_each(pairs):
    return [test for _, test in pairs]


def uses_of(split, folder, frame, shown):
    """For every function that takes a split, a call that gives the positions in each fold."""
    X, Y = frame[["row", *shown]], frame[LABELS]
    frame[["row", *shown, *LABELS]].to_csv(folder / "x.csv", index=False)
    data = ms.load(folder / "x.csv", LABELS)
    keys = {"ids": frame["image"]} if "image" in shown else {}

    def positions(rows):
        return np.argsort(frame["row"].to_numpy())[np.asarray(rows, int)]

    def evaluated(folds):
        result = ms.cross_validate(
            data, DummyClassifier(), folds, measures="hamming_loss", predictions=True
        )
        return [rows.index for _, rows in result.predictions.groupby(result.predictions["fold"])]

    def written():
        paths = ms.write_parts(data, split, folder / "parts")[: split.n_parts]
        return [positions(pd.read_csv(path)["row"]) for path in paths]

    def in_java(parts):
        instances = (
            part.getDataSet() if hasattr(part, "getDataSet") else part.jobject for part in parts
        )
        return [positions(one.attributeToDoubleArray(0)) for one in instances]

    return {
        "cv": lambda: second_of_each(split.split(X, Y)),
        "cross_validate": lambda: evaluated(split),
        "cross_validate, stored": lambda: evaluated(folder / "saved"),
        "write_parts": written,
        "weka_parts": lambda: in_java(ms.weka_parts(data, split)),
        "weka_folds": lambda: in_java(second_of_each(ms.weka_folds(data, split))),
        "mulan_parts": lambda: in_java(ms.mulan_parts(data, split)),
        "mulan_folds": lambda: in_java(second_of_each(ms.mulan_folds(data, split))),
        "load_split": lambda: ms.load_split(folder / "saved", data).parts(),
        "load_split, labels": lambda: ms.load_split(folder / "saved", Y, **keys).parts(),
        "check": lambda: ms.check(data, folder / "saved").parts(),
        "fixed": lambda: ms.stratify(Y, fixed=split, groups=frame["patient"], **keys).parts(),
        "fixed, stored": lambda: ms.stratify(data, fixed=folder / "saved").parts(),
    }


@pytest.mark.filterwarnings("ignore::mlstrat_weka.EvaluationWarning")
@settings(max_examples=24)
@given(
    seed=st.integers(0, 10**6),
    changes=st.sets(st.sampled_from(["reordered", "respelled", "corrected"])),
    has_ids=st.booleans(),
    shows_groups=st.booleans(),
)
@example(seed=0, changes={"reordered", "corrected"}, has_ids=False, shows_groups=False)
@example(seed=0, changes={"reordered", "respelled"}, has_ids=True, shows_groups=True)
@example(seed=0, changes={"corrected"}, has_ids=False, shows_groups=False)
def test_every_use_keeps_the_groups_whole_or_is_refused(seed, changes, has_ids, shows_groups):
    first = table(seed)
    ids = first["image"] if has_ids else None
    split = ms.stratify(first[LABELS], 3, ids=ids, groups=first["patient"], effort=0.01)
    frame = changed(first, changes, np.random.default_rng(seed))
    shown = ["image"] * has_ids + ["patient"] * shows_groups
    with tempfile.TemporaryDirectory() as name:
        split.save(Path(name, "saved"))
        for use, call in uses_of(split, Path(name), frame, shown).items():
            try:
                folds = call()
            except ms.InputError:
                lacks_groups = use == "fixed, stored" and not shows_groups
                if lacks_groups or ("reordered" in changes and not has_ids):
                    continue
                raise
            fold_of = np.full(N_ROWS, -1)
            for fold, rows in enumerate(folds):
                fold_of[rows] = fold
            assert frame.assign(fold=fold_of).groupby("truth")["fold"].nunique().max() == 1, use
            assert (fold_of == split.assignment[frame["row"]]).all(), use


def test_rows_with_equal_labels_are_told_apart_by_their_index_or_their_groups():
    frame = table(0).sort_values(LABELS)
    split = ms.stratify(frame[LABELS], 3, groups=frame["patient"], effort=0.01)
    other = frame[::-1].sort_values(LABELS, kind="stable")
    assert np.array_equal(other[LABELS], frame[LABELS])
    with pytest.raises(ms.InputError, match="pandas index in another order"):
        split.split(other[["row"]], other[LABELS])
    with pytest.raises(ms.InputError, match="would divide the group"):
        split.split(other.to_numpy(), other[LABELS].to_numpy(), other["patient"].to_numpy())


def test_a_split_serves_for_any_target_of_its_rows():
    frame = table(0)
    split = ms.stratify(frame[LABELS], 3)
    targets = frame["a"], frame[["c", "b"]], frame["row"] / 7, frame[LABELS].to_numpy()[:, 1:]
    for y in (*targets, None):
        assert np.array_equal(next(split.split(frame[["row"]], y))[1], split.parts()[0])


def test_real_rows_are_refused_when_sorted_and_accepted_when_corrected(datasets):
    frame, Y = patients("nih-1000.csv")
    split, rng = ms.stratify(Y.to_numpy(), 5), np.random.default_rng(0)
    for share in (0.001, 0.01, 0.05):
        corrected = Y.to_numpy() ^ (rng.random(Y.shape) < share)
        assert len(list(split.split(corrected, corrected))) == 5
        with pytest.raises(ms.InputError, match="made for other data"):
            split.split(corrected, corrected[frame["age"].argsort()])


@pytest.mark.parametrize("place", [0, 1500, 2800])
def test_an_extension_by_position_notices_one_row_taken_out_or_put_in(datasets, place):
    Y = patients("nih-1000.csv")[1].to_numpy()
    earlier = ms.stratify(Y[:3000], 5)
    for shifted in (np.delete(Y, place, axis=0), np.insert(Y, place, Y[-1], axis=0)):
        shifted[10, 0] ^= 1
        with pytest.raises(ms.InputError, match="earlier rows must come first"):
            ms.stratify(shifted, fixed=earlier)


@pytest.mark.parametrize("parts", [5, (70, 20, 10)])
def test_each_id_gets_one_part_in_any_order(parts):
    frame = table(1)

    def parts_by_id(rows):
        options = {"ids": rows["image"], "groups": rows["patient"], "balance": rows["row"] % 2}
        return ms.stratify(rows[LABELS], parts, effort=0.01, **options).to_frame()["part"]

    assert parts_by_id(frame).equals(parts_by_id(frame.sample(frac=1, random_state=0)).sort_index())


def test_a_frame_gets_its_parts_by_its_own_index():
    frame = table(0).sample(frac=1, random_state=0)
    split = ms.stratify(frame[LABELS], 4, groups=frame["patient"], effort=0.01)
    frame["fold"] = split.to_frame()["part"]
    assert frame["fold"].tolist() == split.assignment.tolist()
    loaded = ms.stratify(ms.load(frame, LABELS), 4, groups="patient", effort=0.01)
    assert loaded.to_frame().index.equals(frame.index)


@pytest.mark.parametrize(
    "call",
    [
        lambda X, Y: ms.load(X, Y),
        lambda X, Y: ms.train_test_split(X, Y),
        lambda X, Y: ms.train_test_split(X, stratify=Y),
        lambda X, Y: ms.MultilabelStratifiedKFold().split(X, Y),
        lambda X, Y: ms.stratify(Y, 2).split(X, Y),
        lambda X, Y: ms.Split.from_assignment(Y, X["a"]),
        lambda X, Y: ms.stratify(ms.load(Y, Y), 2, groups={"a": X["a"]}),
        lambda X, Y: ms.score(Y, bipartition=X),
        lambda X, Y: ms.MulanClassifier().fit(X, Y),
    ],
)
def test_one_index_in_two_orders_is_refused_everywhere(call):
    Y = table(0)[LABELS]
    with pytest.raises(ms.InputError, match="the same index in another order"):
        call(Y[::-1], Y)


@pytest.mark.parametrize("parts", [{"parts": 3, "test_size": 0.2}, {"parts": (60, 20, 20)}])
def test_a_search_never_sees_a_reserved_test_part(parts):
    frame = table(0)
    X, Y = frame[["row"]].to_numpy(), frame[LABELS].to_numpy()
    split = ms.stratify(Y, **parts)
    *others, test = split.parts()
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3]}, cv=split)
    with pytest.raises(ms.InputError, match=r"rows = split\.non_test_rows"):
        search.fit(X, Y)
    rows = split.non_test_rows
    assert sorted([*rows, *test]) == list(range(N_ROWS))
    assert search.fit(X[rows], Y[rows]).best_estimator_.n_samples_fit_ == len(rows)
    scored = [rows[part].tolist() for part in second_of_each(split.split(X[rows], Y[rows]))]
    assert scored == [part.tolist() for part in others[-search.n_splits_ :]]
