import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

import mlstrat_weka as ms
from tests.formats.samples import label_columns, table_columns

X = np.array([[0.5, 0], [0, np.nan], [0, 0]])
Y = np.array([[1, 0], [0, 1], [1, 1]])
CELLS = {"x0": [0.5, 0, 0], "x1": [0, None, 0], "0": ["1", "0", "1"], "1": ["0", "1", "1"]}


@pytest.mark.parametrize(
    ("convert", "is_sparse"),
    [
        (np.asarray, False),
        (np.ndarray.tolist, False),
        (lambda X: X.astype(np.float16), False),
        (lambda X: np.ma.array(np.nan_to_num(X), mask=np.isnan(X)), False),
        (scipy.sparse.csr_matrix, True),
        (scipy.sparse.csc_array, True),
        (scipy.sparse.dok_array, True),
        (lambda X: pd.DataFrame(X, index=[9, 3, 5]).add_prefix("x"), False),
        (lambda X: pd.DataFrame(X).add_prefix("x").astype(pd.SparseDtype(float, 0)), True),
        (lambda X: pa.table({"x0": X[:, 0], "x1": X[:, 1]}), False),
    ],
)
def test_every_container_gives_the_same_table(convert, is_sparse):
    data = ms.load(convert(X), scipy.sparse.csr_array(Y))
    assert table_columns(data) == CELLS
    assert data.table().sparse_rows.tolist() == [is_sparse] * 3
    assert (data.table().relation, data.table().label_columns) == ("data: -C -2", (2, 3))


def test_sparse_stays_sparse():
    data = ms.load(scipy.sparse.eye_array(100_000), np.arange(100_000) % 2)
    assert len(data.table().values) == 150_000


def test_the_data_set_is_a_copy():
    features = scipy.sparse.csr_array(X)
    data = ms.load(features, Y)
    features.data[:] = 9
    assert table_columns(data) == CELLS


@pytest.mark.parametrize(
    "labels",
    [["b", "a"], "a,b", "a:b", -2, np.int64(-2), pd.Index(["a", "b"]), np.array(["a", "b"])],
)
def test_a_frame_with_every_kind_of_column(labels):
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["small", None, "large"], ["small", "large", "huge"]),
            "text": ["it's", "NA", None],
            "count": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, False, None], "boolean"),
            "day": pd.to_datetime(["1970-01-02", None, "1970-01-01"]),
            "wait": pd.to_timedelta([1, 2, None], "s"),
            "a": [True, False, True],
            "b": pd.Categorical(["no", "no", "yes"]),
        },
        index=list("zyx"),
    )
    before = frame.copy()
    data = ms.load(frame, labels=labels)
    assert table_columns(data) == {
        "size": ["small", None, "large"],
        "text": ["it's", "NA", None],
        "count": [1, None, 3],
        "flag": [1, 0, None],
        "day": [86_400_000, None, 0],
        "wait": [1000, 2000, None],
        "a": ["1", "0", "1"],
        "b": ["0", "0", "1"],
    }
    assert data.table().attributes[0].values == ("small", "large", "huge")
    pd.testing.assert_frame_equal(frame, before)


def test_texts_as_x_and_a_label_that_shares_a_features_name():
    data = ms.load(["read me.txt", "two", "three"], [{"x0"}, {"x0", "b"}, set()])
    assert table_columns(data) == {
        "x0_": ["read me.txt", "two", "three"], "b": ["0", "1", "0"], "x0": ["1", "1", "0"],
    }  # fmt: skip


@pytest.mark.parametrize(("tags", "separator"), [(["a|b", ""], "|"), ([["a", "b"], []], None)])
def test_a_column_of_tags(tags, separator):
    frame = pd.DataFrame({"x": [1, 2], "tags": tags})
    expected = {"a": [1, 0], "b": [1, 0]}
    assert label_columns(ms.load(frame, "tags", tag_separator=separator)) == expected
    assert label_columns(ms.load(frame[["x"]], frame["tags"], tag_separator=separator)) == expected


def test_texts_as_x_may_look_like_the_names_of_files():
    assert ms.load(["a.json", "b.json"], [[1, 0], [0, 1]]).labels.shape == (2, 2)


def test_a_list_is_names_if_it_can_be_and_else_a_value_for_each_row():
    frame = pd.DataFrame([[5, 0, 1], [6, 1, 1]])
    assert ms.load(frame, [1, 2]).labels.names == ("1", "2")
    assert ms.load(frame, ["red", "blue"]).labels.names == ("y=blue", "y=red")


def test_a_multi_class_column_stays_one_attribute():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": ["b", None, "a"]})
    assert table_columns(ms.load(frame, "y", missing="negative"))["y"] == ["b", None, "a"]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ((X,), "needs its labels"),
        ((X, Y[:2]), "X has 3 rows, but Y has 2"),
        ((X, "a,b"), "needs a DataFrame"),
        ((np.zeros((3, 2, 2)), Y), "shape"),
        ((None, Y), "shape"),
        ((X * 1j, Y), "real values"),
        ((pd.DataFrame({"a": [0, 1]}), ["b"]), "no column 'b'"),
        ((pd.DataFrame({"v": [[1], [1, 2], []]}), Y), "column 'v'"),
        ((X, pd.DataFrame(Y, columns=["a", "a"])), "two labels are named 'a'"),
    ],
)
def test_bad_data_is_refused_with_the_cause(arguments, problem):
    with pytest.raises(ms.InputError, match=problem):
        ms.load(*arguments)
