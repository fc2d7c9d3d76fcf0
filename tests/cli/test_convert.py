"""``mlstrat convert`` and ``split --to``, judged by Weka's, Mulan's and MEKA's own readers."""

import json

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java
from tests.cli.generated import Y, snapshot, write_table
from tests.formats.samples import ODD, PETS


def in_weka(path):
    return java("weka.core.Instances")(java("java.io.StringReader")(path.read_text("utf-8")))


def in_meka(path):
    rows = in_weka(path)
    java("meka.core.MLUtils").prepareData(rows)
    return rows


def in_mulan(path):
    return java("mulan.data.MultiLabelInstances")(in_weka(path), str(path.with_suffix(".xml")))


def columns_of(rows):
    """Each attribute's values as Weka holds them, by name."""
    attributes = [rows.attribute(column) for column in range(rows.numAttributes())]
    # MEKA marks a label that it has moved with a hyphen.
    names = [str(attribute.name()).removesuffix("-") for attribute in attributes]
    return {name: np.array(rows.attributeToDoubleArray(c)) for c, name in enumerate(names)}


def data_lines(path):
    return path.read_text("utf-8").partition("@data\n")[2].splitlines()


@pytest.fixture
def convert(mlstrat, tmp_path):
    def run(path, toolkit, *options):
        out = tmp_path / toolkit / "converted.arff"
        status, _, errors = mlstrat("convert", path, "--to", toolkit, "--out", out, *options)
        assert status == 0, errors
        return out

    return run


@pytest.mark.parametrize(
    ("name", "n_labels", "cardinality"),
    [("medical", 45, 1.245), ("emotions", 6, 1.868), ("quirks/Music", 6, 1.870)],
)
def test_mulan_and_meka_open_public_sets(convert, datasets, name, n_labels, cardinality):
    path = datasets / f"{name}.arff"
    mulan, meka = in_mulan(convert(path, "mulan")), in_meka(convert(path, "meka"))
    assert (mulan.getNumLabels(), meka.classIndex()) == (n_labels, n_labels)
    found = mulan.getCardinality(), java("meka.core.MLUtils").labelCardinality(meka)
    assert found == pytest.approx((cardinality, cardinality), abs=0.001)
    original = columns_of(in_weka(path))
    np.testing.assert_equal(columns_of(mulan.getDataSet()), original)
    np.testing.assert_equal(columns_of(meka), original)


def test_the_folds_of_a_file_with_a_stale_relation_name_open_in_meka(mlstrat, datasets, tmp_path):
    path = datasets / "medical.arff"
    assert mlstrat("split", path, "--folds", 2, "--to", "meka", "--out", tmp_path)[0] == 0
    with pytest.warns(UserWarning, match="-C 45"):
        labels = ms.load(path).labels
    for fold, rows in enumerate(ms.stratify(labels, 2).parts()):
        opened = in_meka(tmp_path / f"medical-fold{fold}.arff")
        found = np.array(java("meka.core.MLUtils").getYfromD(opened))
        np.testing.assert_array_equal(found, labels.toarray()[rows])


@pytest.mark.parametrize("suffix", ["arff", "csv", "tsv", "jsonl", "parquet"])
def test_every_format_opens_in_both(convert, tmp_path, suffix):
    path, options = write_table(tmp_path, suffix), ["--labels", "a:c", "--ignore", "patient"]
    expected = {"id": np.arange(len(Y)), **dict(zip("abc", Y.T, strict=True))}
    meka, mulan = convert(path, "meka", *options), convert(path, "mulan", *options)
    for opened in in_meka(meka), in_meka(mulan), in_mulan(mulan).getDataSet():
        np.testing.assert_equal(columns_of(opened), expected)
    assert list(columns_of(in_meka(mulan))) == list(columns_of(in_weka(meka))) == [*"abc", "id"]
    assert set(snapshot(meka.parent)) == {meka.name}


@pytest.mark.parametrize(
    ("name", "text", "labels", "lines"),
    [
        (
            "x.csv",
            PETS,
            "cat,dog",
            [
                "1,0,007,'one, two',1.50",
                "0,1,008,NA,2",
                "1,1,009,'two\\nlines \"quoted\"',?",
                "0,0,010,café,1e3",
            ],
        ),
        ("x.csv", "n;a;b\n0,10;1;0\n-2;0;1\n", "a,b", ["1,0,0.10", "0,1,-2"]),
        (
            "x.csv",
            "n,t\n12345678901234567891,'x'|?!\n0.00,\n",
            "t",
            ["1,1,12345678901234567891", "0,0,0.00"],
        ),
        (
            "x.jsonl",
            '{"n": 0.10, "t": ["a"]}\n{"n": 1E2, "t": ["b"]}\n',
            "t",
            ["1,0,0.10", "0,1,1E2"],
        ),
        ("x.svm", "0,1 0:0.10 2:2.0\n1 1:1e-3\n", None, ["{0 1,1 1,2 0.10,4 2.0}", "{1 1,3 1e-3}"]),
        (
            "x.arff",
            "@relation x\n@attribute n real\n@attribute a {1,0}\n@attribute b {no,yes}\n@data\n"
            "0.1234567890,0,yes\n{0 2.50}\n",
            "-2",
            ["0,1,0.1234567890", "{0 1,2 2.50}"],
        ),
    ],
)
def test_numbers_keep_their_text(convert, tmp_path, name, text, labels, lines):
    (tmp_path / name).write_bytes(text.encode())
    options = [f"--labels={labels}"] * bool(labels) + ["--tag-separator", "|"] * ("|" in text)
    out = convert(tmp_path / name, "meka", *options)
    assert data_lines(out) == lines
    assert in_meka(out).numInstances() == len(lines)


def test_all_that_arff_allows_survives_both_ways(convert, tmp_path):
    path = tmp_path / "odd.arff"
    path.write_text(ODD)
    back = convert(convert(path, "mulan"), "meka")
    assert back.read_text().startswith("% Everything that ARFF allows.\n")
    before, after = in_weka(path), in_weka(back)
    assert before.equalHeaders(after)
    np.testing.assert_equal(columns_of(after), columns_of(before))
    for old, new in zip(before, after, strict=True):
        assert (new.weight(), new.toString(2)) == (old.weight(), old.toString(2))


def test_a_hierarchy_is_kept(convert, datasets):
    out = convert(datasets / "quirks/hierarchical-test.arff", "mulan")
    assert in_mulan(out).getLabelsMetaData().isHierarchy()


def test_unmeasured_labels_stay_unknown(convert, tmp_path):
    (tmp_path / "x.csv").write_text("a,b\n1,\n0,1\n,0\n")
    out = convert(tmp_path / "x.csv", "meka", "--labels", "a,b", "--missing", "unknown")
    assert data_lines(out) == ["1,?", "0,1", "?,0"]


def test_conversion_combines_with_a_column_and_an_order(mlstrat, tmp_path):
    options = "--labels", "a:c", "--folds", 7, "--add-column", "fold", "--order-by-part", "--json"
    out, assignment = tmp_path / "x.arff", ms.stratify(Y, 7).assignment
    printed = mlstrat(
        "split", write_table(tmp_path, "csv"), *options, "--to", "mulan", "--out", out
    )
    columns = pd.DataFrame(columns_of(in_meka(out))).astype(int)
    assert list(columns)[:3] == [*"abc"]
    np.testing.assert_array_equal(columns["fold"], assignment[columns["id"]])
    assert columns["fold"].unique().tolist() == json.loads(printed[1])["order"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["convert", "--to", "mulan", "--labels", "patient,a"], "pass --to meka"),
        (["convert", "--to", "mulan", "--labels", "a"], "at least two labels"),
        (["convert", "--to", "meka", "--out", "x.csv"], "must end in .arff"),
        (["convert", "--to", "meka", "--out", "data.arff", "--force"], "is an input"),
        (["convert", "--to", "meka", "--out", ".", "--force"], "is an input"),
        (["split", "--ignore", "id"], "--ignore needs --to"),
    ],
)
def test_a_refusal_writes_nothing(mlstrat, tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    path = write_table(tmp_path, "arff")
    before = snapshot(tmp_path)
    status, _, errors = mlstrat(command[0], path, "--out", "out", *command[1:])
    assert (status, snapshot(tmp_path)) == (2, before)
    assert cause in errors


def test_meka_takes_the_multi_class_labels_that_mulan_refuses(convert, datasets):
    path = datasets / "quirks/solar_flare.arff"
    np.testing.assert_equal(columns_of(in_meka(convert(path, "meka"))), columns_of(in_weka(path)))
