import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.evaluation.samples import write_awkward_arff

TEXT_BASE = (
    "FilteredClassifier -F weka.filters.unsupervised.attribute.StringToWordVector "
    "-W weka.classifiers.trees.J48"
)


@pytest.fixture
def trained(mlstrat, tmp_path, monkeypatch):
    """A model of the awkward ARFF file, whose features are x, colour, y and word."""
    monkeypatch.chdir(tmp_path)
    write_awkward_arff(tmp_path)
    status, out, err = mlstrat("train", "awkward.arff", "--learner", "meka.CC", "--out", "m")
    assert (status, err) == (0, "")
    assert "4 features: x, colour, y, word" in out


def predicted(mlstrat, path, *options):
    status, _, err = mlstrat("predict", "m", path, "--out", "p.csv", "--force", *options)
    assert status == 0, err
    return pd.read_csv("p.csv", index_col="row")


@pytest.mark.usefixtures("trained")
def test_a_table_without_labels_gets_the_predictions_of_the_same_rows_in_arff(mlstrat):
    data = ms.load("awkward.arff")
    expected = ms.MekaClassifier("CC").fit(data)
    from_arff = predicted(mlstrat, "awkward.arff")
    assert list(from_arff.columns[:2]) == ["bipartition:a", "bipartition:b"]
    assert (from_arff.filter(like="bipartition") == expected.predict(data)).all(axis=None)
    np.testing.assert_allclose(from_arff.filter(like="confidences"), expected.predict_proba(data))

    train, _ = ms.weka_parts(data, ms.Split.from_assignment(data.labels, [0] * 79 + [1]))
    names = ("word", "y", "colour", "x")
    columns = {name: train.attribute_by_name(name) for name in names}
    frame = pd.DataFrame({name: train.values(column.index) for name, column in columns.items()})
    frame["colour"] = frame["colour"].map(dict(enumerate(columns["colour"].values)))
    frame.assign(id=range(79), a="").to_csv("new.csv", index=False)
    assert predicted(mlstrat, "new.csv").equals(from_arff[:79])


@pytest.mark.usefixtures("trained")
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("x,y,word\n1,2,0\n", "lack 1 of the model's 4 features: colour"),
        (
            "x,y,word,colour\n1,2,0,red\n1,2,0,teal\n",
            "'colour' has the unseen value 'teal' in row 1",
        ),
        ("x,y,word,colour\n1,2,3,red\n", "'word' has the unseen value '3'"),
        ("x,y,word,colour\nmany,2,0,red\n", "'many' in row 0 (from 0). In training it had numbers"),
    ],
)
def test_rows_that_do_not_fit_get_a_message_and_no_file(mlstrat, tmp_path, rows, message):
    (tmp_path / "new.csv").write_text(rows)
    status, _, err = mlstrat("predict", "m", "new.csv", "--out", "p.csv")
    assert status == 2
    assert message in err
    assert not (tmp_path / "p.csv").exists()


@pytest.mark.usefixtures("trained")
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train awkward.arff --out m", "exists already"),
        ("train awkward.arff --out awkward.xml --force", "is an input"),
        ("train awkward.arff --out n --learner BR --learner CC", "one learner"),
        ("predict m awkward.arff --out m --force", "is an input"),
        ("predict awkward.arff m --out p.csv", "not a model"),
        ("predict absent awkward.arff --out p.csv", "cannot read absent"),
    ],
)
def test_bad_requests_name_their_cause(mlstrat, command, message):
    status, _, err = mlstrat(*command.split())
    assert status == 2
    assert message in err


def test_text_features_are_read_from_the_new_rows_or_refused(mlstrat, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = np.random.default_rng(0).integers(0, 2, (60, 2))
    header = "@relation 'texts: -C -2'\n@attribute text string\n@attribute a {0,1}\n"
    header += "@attribute b {0,1}\n@data\n"
    lines = [f"'n{row} {'cat' * a} {'dog' * b}',{a},{b}\n" for row, (a, b) in enumerate(labels)]
    (tmp_path / "old.arff").write_text(header + "".join(lines[:40]))
    (tmp_path / "new.arff").write_text(header + "".join(lines[40:]))
    train = "train", "old.arff", "--base", TEXT_BASE, "--out", "m"
    assert "cannot use text" in mlstrat(*train, "--learner=LP")[2]
    assert "cannot use text" in mlstrat("evaluate", "old.arff", "--learner=meka.BR")[2]
    status, _, err = mlstrat(*train)
    assert (status, "--trust" in err) == (0, True)
    chosen = predicted(mlstrat, "new.arff", "--trust").filter(like="bipartition")
    assert chosen.to_numpy().tolist() == labels[40:].tolist()


@pytest.fixture
def of_two_numbers(tmp_path, monkeypatch):
    """A model whose labels are named like its features."""
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 4, (40, 2)), columns=["x0", "x1"])
    model = ms.MulanClassifier().fit(frame, frame > 1)
    model.save("m")
    return model


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("new.csv", "x0,x1\n1,2\n,\n3,1\n"),
        ("new.csv", "x0;x1\r\n1;2\r\n\r\n ; \r\n3;1\r\n;\r\n"),
        ("new.tsv", "x0\tx1\n1\t2\n\t\n3\t1\n"),
        ("new.jsonl", '{"x0": 1, "x1": 2}\n{}\n{"x0": 3, "x1": 1}\n'),
        ("new.arff", "@relation r\n@attribute x0 real\n@attribute x1 real\n@data\n1,2\n?,?\n3,1"),
    ],
)
def test_a_row_with_no_value_keeps_its_place(mlstrat, tmp_path, of_two_numbers, name, text):
    (tmp_path / name).write_text(text, newline="")
    expected = of_two_numbers.predict_proba(np.array([[1, 2], [np.nan, np.nan], [3, 1]]))
    np.testing.assert_allclose(predicted(mlstrat, name).filter(like="confidences"), expected)


@pytest.mark.usefixtures("of_two_numbers")
@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("new.csv", "x0,x1\n1,2\n,\n3,1\n", "line 3 has only empty cells"),
        ("new.svm", "0:1 1:2\n\n0:3 1:1\n", "line 2 is blank"),
    ],
)
def test_a_line_that_may_be_a_row_or_none_is_named(mlstrat, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    assert message in mlstrat("predict", "m", name, "--out", "p.csv")[2]
