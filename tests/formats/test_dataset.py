"""What a data set gives, whatever it came from: counts, unknown labels, columns and features."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from scipy.io import arff

import mlstrat_weka as ms
from mlstrat_weka.data import files
from mlstrat_weka.formats.loading import load_features
from tests.formats.samples import ODD, WEATHER, table_columns

FRAME = pd.DataFrame(
    {
        "site": ["north", None, "south", "east"],
        "age": [30.5, 41, None, 7],
        "a": pd.array([3, 0, None, 3 * 10**9], "Int64"),
        "b": pd.array([0, 1, 2, None], "Int64"),
    }
)
ARFF = """@relation r
@attribute site {east,north,south}
@attribute age numeric
@attribute a numeric
@attribute b {2,1,0}
@data
north,30.5,3,0
{0 ?,1 41,3 1}
{0 south,1 ?,2 ?}
east,7,3000000000,?
"""
WRITERS = {
    "csv": lambda path: FRAME.to_csv(path, index=False),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "parquet": FRAME.to_parquet,
    "arff": lambda path: path.write_text(ARFF),
}


@pytest.fixture(params=WRITERS)
def path(request, tmp_path):
    WRITERS[request.param](path := tmp_path / f"x.{request.param}")
    return path


def test_counts_and_unknown_labels_are_the_same_in_every_format(path):
    data = ms.load(path, "a,b", counts=True, missing="unknown")
    assert data.labels.totals.tolist() == [3 + 3 * 10**9, 3]
    assert data.labels.unknown.toarray().tolist() == [[0, 0], [0, 0], [1, 0], [0, 1]]
    in_memory = ms.load(FRAME, "a,b", counts=True, missing="unknown")
    assert data.labels.digest() == in_memory.labels.digest()
    for cells in map(table_columns, (data, in_memory)):
        assert (cells["a"], cells["b"]) == (["1", "0", None, "1"], ["0", "1", "1", None])


@pytest.mark.filterwarnings("ignore:read as multi-class")
def test_an_unknown_class_is_missing_in_the_table(path):
    data = ms.load(path, "site", missing="unknown")
    assert data.labels.unknown.toarray().sum(axis=1).tolist() == [0, 3, 0, 0]
    assert table_columns(data)["site"] == ["north", None, "south", "east"]


def test_a_last_row_of_total_counts_is_refused(write):
    with pytest.raises(ms.InputError, match="line 5: the last row holds the total of 'a'"):
        ms.load(write("x.csv", "id,a,b\n1,3,0\n2,1,2\n3,1,2\nAll,5,4\n"), "a,b", counts=True)


def test_columns_features_and_some_rows(path):
    data = ms.load(path, "a,b", counts=True, missing="negative")
    columns = data.columns("site,age")
    assert columns["site"].tolist() == ["north", None, "south", "east"]
    assert np.array_equal(columns["age"].astype(float), FRAME["age"], equal_nan=True)
    assert re.search(r"x\.\w+(, line \d|: row 1)", data.place_of(1))

    nan = np.nan
    expected = np.array([[0, 1, 0, 30.5], [nan, nan, nan, 41], [0, 0, 1, nan], [1, 0, 0, 7]])
    assert np.array_equal(data.features, expected, equal_nan=True)
    for rows in ([3, 0, 0], [-1], slice(1, 3), [True, False, False, True], []):
        taken = pickle.loads(pickle.dumps(data.take(rows)))
        features = scipy.sparse.csr_array(taken.features).toarray()
        assert np.array_equal(features, expected[rows], equal_nan=True)
        assert np.array_equal(taken.labels.toarray(), data.labels.toarray()[rows])
        assert taken.columns("site")["site"].tolist() == columns["site"][rows].tolist()
    with pytest.raises(ms.InputError, match="not files"):
        data.take([0]).own_copy()


def test_rows_with_no_labels_keep_the_columns_that_a_model_expects(path):
    everything = load_features(path)
    assert (
        [a.name for a in everything.attributes]
        == list(FRAME)
        == [a.name for a in load_features(FRAME).attributes]
    )
    assert (everything.label_columns, len(everything.weights)) == ((), 4)
    assert [a.name for a in load_features(path, only=["age", "absent"]).attributes] == ["age"]


def test_digits_stay_categories_where_a_model_expects_that(write):
    table = load_features(write("x.csv", "zip,price\n01,$5\n"), only=["zip"], as_text=["zip"])
    assert [attribute.values for attribute in table.attributes] == [("01",)]


def test_a_feature_of_two_values_is_one_where_it_is_true(write):
    text = WEATHER.replace("{clear,grey}", "{yes,no}").replace("clear", "yes").replace("grey", "no")
    assert ms.load(write("x.arff", text)).features[:, 1].tolist() == [1, 0, 0, 1]


def test_strings_are_no_features(write):
    path = write("x.arff", ODD)
    with pytest.raises(ms.InputError, match=r"'remark' is a string.*--ignore"):
        ms.load(path, missing="negative").features  # noqa: B018
    assert ms.load(path, missing="negative", ignore="remark,seen").features.shape == (6, 3)


def test_sparse_features_stay_sparse():
    X = scipy.sparse.eye_array(100_000, format="csr")
    features = ms.load(X, np.arange(100_000) % 2).features
    assert (features != X).nnz == 0
    assert features.indices.dtype == np.int32


def test_the_features_and_labels_of_emotions_are_scipys(datasets):
    records, _ = arff.loadarff(datasets / "emotions.arff")
    data = ms.load(datasets / "emotions.arff")
    assert np.array_equal(data.features, pd.DataFrame(records).iloc[:, :72])
    assert (
        ms.load(data.features, records[list(data.labels.names)]).labels.digest()
        == data.labels.digest()
    )


def test_real_counts_and_unknown_labels_are_those_of_pandas(datasets):
    boxes, assays = datasets / "grouped" / "bccd.csv", datasets / "grouped" / "tox21.csv"
    totals = ms.load(boxes, -3, counts=True).labels.totals
    assert totals.tolist() == pd.read_csv(boxes).iloc[:, 1:].sum().tolist()
    labels, cells = ms.load(assays, -12, missing="unknown").labels, pd.read_csv(assays).iloc[:, 1:]
    assert np.array_equal(labels.unknown.toarray(), cells.isna())
    assert np.array_equal(labels.toarray(), cells == 1)


TWINS = pd.DataFrame(
    {
        "id": np.arange(600) + 2**60,
        "hash": np.arange(600) % 2 + 2**60,
        "n": np.tile([0.0, -0.0, 1.5, np.nan, 2], 120),
        "word": np.tile(["p", "q", None], 200),
        "a": np.arange(600) % 7 == 0,
    }
)


def saved_twins(kind, path):
    if kind == "frame":
        return ms.load(TWINS, "a")
    if kind == "csv":
        path.write_text(TWINS.to_csv().replace(",2.0,", ",2,", 50))
    elif kind == "jsonl":
        path.write_text(TWINS.to_json(orient="records", lines=True).replace(":2.0,", ":2,", 50))
    elif kind == "parquet":
        TWINS.to_parquet(path, row_group_size=333)
    else:
        header = "@attribute id string\n@attribute hash string\n@attribute n numeric\n"
        header += "@attribute word {p,q}\n@attribute a {False,True}\n@data\n"
        rows = TWINS.to_csv(index=False, header=False, na_rep="?").splitlines()
        rows[0] = f"{{0 {2**60},1 {2**60},4 True}}"
        path.write_text("\n".join([f"@relation r\n{header}", *rows]))
    return ms.load(path, "a")


def numbered(blocks):
    return pd.factorize(np.array([key.hex() for block in blocks for key in block]))[0].tolist()


@pytest.mark.parametrize("kind", ["frame", "csv", "jsonl", "parquet", "arff"])
def test_rows_have_one_key_exactly_where_pandas_finds_them_equal(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 999)
    data = saved_twins(kind, tmp_path / f"x.{kind}")
    expected = TWINS.groupby(["hash", "n", "word"], dropna=False, sort=False).ngroup().tolist()
    assert data.feature_names(without=["id"]) == ["hash", "n", "word"]
    assert numbered(data.feature_blocks(without=["id"])) == expected
    assert numbered(data.feature_blocks()) == list(range(600))
    assert numbered(data.take([31, 2, 1]).feature_blocks(["id"])) == [0, 1, 0]
    assert list(map(int, data.column("ID"))) == TWINS["id"].tolist()
    with pytest.raises(ms.InputError, match="no features"):
        data.feature_blocks(without=list(TWINS))


@pytest.mark.parametrize("kind", ["frame", "csv"])
def test_a_data_set_without_some_features_leaves_the_whole_as_it_is(kind, tmp_path):
    for data in (whole := saved_twins(kind, tmp_path / "x.csv")), whole.take([5, 2]):
        fewer, cells = data.without(["id", "word", "a", "absent"]), table_columns(data)
        assert table_columns(fewer) == {name: cells[name] for name in ("hash", "n", "a")}
        assert (fewer.table().label_columns, len(data.feature_names())) == ((2,), 4)
        assert fewer.column("id").tolist() == data.column("id").tolist()


def test_keys_of_matrices_texts_and_libsvm(write):
    X = np.array([[0, 1], [-0.0, 1], [1, 0], [np.nan, 0], [-np.nan, 0]])
    for given in X, scipy.sparse.coo_array(X), pd.DataFrame(X), list("aabcc"):
        assert ms.duplicates(given).tolist() == [0, 0, 1, 2, 2]
    assert numbered(ms.load(X, [0, 1, 0, 1, 0]).feature_blocks()) == [0, 0, 1, 2, 2]
    assert ms.duplicates(np.array([[2**60], [2**60 + 1]])).tolist() == [0, 1]
    data = ms.load(write("x.svm", "1 1:2 3:4\n2 3:4.0 2:0 1:2\n1 1:4 3:2\n"))
    assert numbered(data.feature_blocks()) == [0, 0, 1]


def test_a_column_of_a_frame_is_a_copy_with_its_own_values():
    frame = FRAME.copy()
    data = ms.load(frame, "b", counts=True, missing="negative")
    frame.iloc[0] = ["west", 1, 1, 1]
    assert data.column("site").tolist() == ["north", None, "south", "east"]
    assert data.column("a").tolist() == [3, 0, None, 3 * 10**9]
    assert data.column("b").tolist() == [0, 1, 2, None]
    assert np.array_equal(data.column("age"), FRAME["age"], equal_nan=True)
    with pytest.raises(ms.InputError, match="Did you mean 'site'"):
        data.column("sites")


def test_several_files_are_the_parts_that_data_comes_in(write):
    paths = [write("p.csv", "a\n1\n0\n"), write("q.csv", "a\n1\n")]
    parts = ms.load(paths, "a").own_parts()
    assert (parts.names, parts.assignment.tolist()) == (list(map(str, paths)), [0, 0, 1])
    assert ms.load(paths[0], "a").own_parts() is None
