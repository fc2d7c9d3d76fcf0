import bz2
import io

import numpy as np
import pytest
import scipy.sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import mlstrat_weka as ms
from mlstrat_weka.formats.loading import load_features
from tests.formats.samples import LIBSVM, NOTES, label_columns, table_columns

NOTE_LABELS = {"jay": [1, 1, 0, 0], "tit": [1, 0, 0, 1]}
SVM_LABELS = {"0": [1, 0, 0, 1], "2": [0, 0, 0, 1], "10": [1, 1, 0, 0]}


def as_saved(text):
    """The same lines, as other systems and editors leave them."""
    return [text, "\ufeff" + text, text.replace("\n", "\r\n"), text.rstrip(), text + "\n\n"]


@pytest.mark.parametrize("labels", ["tags", "TAGS", "t*s", "3-3"])
@pytest.mark.parametrize("text", as_saved(NOTES))
def test_json_lines(write, text, labels):
    data = ms.load(write("x.jsonl", text), labels)
    assert label_columns(data) == NOTE_LABELS
    assert table_columns(data)["n"] == [1.1, 2, None, 1000]
    assert table_columns(data)["late"] == [None, None, None, "x"]


def test_ids_may_be_larger_than_any_float(write):
    path = write("x.jsonl", f'{{"y": [1, {10**400}]}}\n{{"y": [1, 2]}}\n')
    assert ms.load(path, "y").labels.counts.tolist() == [2, 1, 1]


def test_a_key_that_first_appears_late_can_be_a_label(write):
    path = write("x.jsonl", '{"is_a": true}\n{"is_a": false, "is_b": 1}\n')
    with pytest.raises(ms.InputError, match="line 1, column 'is_b'"):
        ms.load(path, "is_*")
    assert label_columns(ms.load(path, "is_*", missing="negative")) == {
        "is_a": [1, 0],
        "is_b": [0, 1],
    }


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "has no rows"),
        (NOTES + '{"tags": [', "line 5: not valid JSON at character 11"),
        (NOTES + "3\n", "line 5: not a JSON object"),
        (NOTES + '{"id": "e"}\n', "missing at .*line 5"),
        ('{\n "tags": []\n}', "one object on each line"),
        ('{"tags": {"a": 0}}', "mappings"),
        ('{"tags": [{"a": 0}]}', "lists or mappings at .*line 1"),
        ('{"tags": ' + "[" * 10**5, "nesting too deep"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_json_lines_are_refused_with_the_cause(write, text, problem):
    with pytest.raises(ms.InputError, match=problem):
        ms.load(write("x.json", text), "tags")


@pytest.mark.parametrize("name", ["x.txt", "x.svm", "x_train.bz2"])
@pytest.mark.parametrize(
    "text", [*as_saved(LIBSVM), *as_saved("4 3 11\n" + LIBSVM), "# a\n" + LIBSVM.replace(",", ", ")]
)
def test_libsvm(write, name, text):
    data = ms.load(write(name, bz2.compress(text.encode()) if "bz2" in name else text))
    assert list(label_columns(data).items()) == list(SVM_LABELS.items())
    assert data.features.toarray().tolist() == [[0, 0.5, 1], [2, 0, 0], [0, 0, -1e-3], [0, 0, 0]]


def test_libsvm_is_read_as_scikit_learn_reads_it(write):
    rng = np.random.default_rng(0)
    X = scipy.sparse.csr_array(rng.random((50, 9)) * (rng.random((50, 9)) < 0.3))
    Y = rng.random((50, 4)) < 0.3
    dump_svmlight_file(X, Y, saved := io.BytesIO(), multilabel=True, comment="made up")
    data = ms.load(path := write("x.libsvm", saved.getvalue()))
    features, ids = load_svmlight_file(path, multilabel=True, zero_based=True)
    assert np.array_equal(data.features.toarray(), features.toarray())
    assert [tuple(np.flatnonzero(row)) for row in data.labels.toarray()] == ids


def test_a_blank_line_is_a_row_only_where_the_sizes_say_so(write):
    assert ms.load(write("x.txt", "3 2 1\n0 1:1\n\n0 0:1\n")).labels.toarray().tolist() == [
        [1],
        [0],
        [1],
    ]
    assert ms.load(write("x.txt", "2 2 1\n0 1:1\n\n0 0:1\n")).labels.n_rows == 2


def test_the_sizes_fit_features_and_labels_that_count_from_one(write):
    assert ms.load(write("x.txt", "2 3 2\n1 1:1\n2 3:1\n")).labels.names == ("1", "2")


def test_new_rows_of_libsvm_may_lack_the_last_features(write):
    table = load_features(write("x.svm", " 0:1\n"), only=["x0", "x1"])
    assert [attribute.name for attribute in table.attributes] == ["x0", "x1"]


@pytest.mark.parametrize(
    ("text", "labels", "problem"),
    [
        ("5 3 11\n" + LIBSVM, None, "line 1: 5 rows are declared, but there are 4"),
        ("4 2 11\n" + LIBSVM, None, "line 3: line 1 declares 2 features, but .* 0 to 2"),
        ("4 3 10\n" + LIBSVM, None, "line 2: line 1 declares 10 labels, but .* 0 to 10"),
        ("2 3 2\n1 1:1\n3 2:1\n", None, "line 3: line 1 declares 2 labels"),
        (LIBSVM + "1 2:", None, "line 5: '1 2:' is not a row"),
        (LIBSVM + "0.5 2:1\n", None, "line 5: .*whole numbers"),
        (LIBSVM + "1 2 0:1\n", None, "line 5: "),
        (LIBSVM + "1 2:1 2:3\n", None, "line 5: a feature is given twice"),
        ("0:1 2:1\n1:1\n", None, "no row has a tag"),
        (LIBSVM, 2, "Leave out --labels"),
    ],
)
def test_bad_libsvm_is_refused_with_the_cause(write, text, labels, problem):
    with pytest.raises(ms.InputError, match=problem):
        ms.load(write("x.txt", text), labels).table()


@pytest.mark.parametrize(
    ("name", "header", "rows", "options"),
    [
        ("x.jsonl", "", NOTES, ["--labels", "tags"]),
        ("x.txt", "", LIBSVM, []),
        ("x.txt", "{} 3 11\r\n", LIBSVM, []),
    ],
)
def test_output_copies_each_line(write, mlstrat, tmp_path, name, header, rows, options):
    rows, out = rows.replace("\n", "\r\n"), tmp_path / "out"
    path = write(name, "\ufeff" + header.format(4) + rows.rstrip())
    assert mlstrat("split", path, *options, "--folds", 2, "--out", out)[0] == 0
    parts = np.loadtxt(out / "assignment.csv", delimiter=",", skiprows=1)[:, 1]
    for part in range(2):
        own = np.array(io.StringIO(rows, newline="").readlines())[parts == part]
        written = (out / f"x-fold{part}{path.suffix}").read_bytes().decode()
        assert written == header.format(2) + "".join(own)
