"""Weka's own reader is the oracle."""

import numpy as np
import pytest
from hypothesis import example, given, settings

import mlstrat_weka as ms
from mlstrat_weka.bridge.instances import weka_rows
from mlstrat_weka.bridge.jvm import java
from tests.formats.arff_files import arff_files
from tests.formats.samples import ODD


def declared(attribute):
    values = [attribute.value(i) for i in range(attribute.numValues())]
    return attribute.name(), attribute.type(), values, attribute.getDateFormat()


def cells(instances):
    return np.array(
        [instances.instance(i).toDoubleArray() for i in range(instances.numInstances())]
    )


def assert_read_alike(data, theirs):
    """Labels and Instances agree, but that our label attributes are {0,1} and never missing."""
    ours = weka_rows(data.table(), range(data.labels.n_rows)).jobject
    assert ours.relationName() == theirs.relationName()
    assert ours.numAttributes() == theirs.numAttributes()
    expected, label_columns = cells(theirs), []
    for column in range(theirs.numAttributes()):
        attribute = theirs.attribute(column)
        if attribute.name() not in data.labels.names:
            assert declared(ours.attribute(column)) == declared(attribute)
            continue
        assert declared(ours.attribute(column))[2] == ["0", "1"]
        values = declared(attribute)[2]
        positive = [values.index(word) for word in ("1", "true", "yes") if word in values] or [1]
        expected[:, column] = expected[:, column] == positive[0]
        label_columns.append(column)
    np.testing.assert_array_equal(data.labels.toarray(), expected[:, label_columns])
    np.testing.assert_array_equal(cells(ours), expected)
    for row in range(theirs.numInstances()):
        a, b = ours.instance(row), theirs.instance(row)
        assert (a.weight(), type(a)) == (b.weight(), type(b))


def read_by_weka(text):
    return java("weka.core.Instances")(java("java.io.StringReader")(text))


@settings(max_examples=200)
@given(file=arff_files())
@example(file=(ODD, ["o'clock", "two words"]))
def test_generated_files(tmp_path_factory, file):
    text, labels = file
    path = tmp_path_factory.getbasetemp() / "generated.arff"
    path.write_bytes(text.encode())
    data = ms.load(path, labels, missing="negative")
    assert list(data.labels.names) == labels
    assert_read_alike(data, read_by_weka(text))


def test_public_files(datasets):
    for name in ["flags", "medical", "genbase", "quirks/emotions10-test", "quirks/Music-test"]:
        path = datasets / f"{name}.arff"
        assert_read_alike(ms.load(path), read_by_weka(path.read_text()))


def test_wekas_own_test_file_with_strings_and_dates(datasets):
    path = datasets / "quirks" / "FilterTest.arff"
    data = ms.load(path, "NominalAtt1")
    ours = weka_rows(data.table(), range(data.labels.n_rows)).jobject
    assert ours.toString() == read_by_weka(path.read_text()).toString()


def test_strings_and_weights_survive_into_the_files_and_the_folds(write, mlstrat, tmp_path):
    def rows(parts):
        return sorted(p.instance(i).toString() for p in parts for i in range(p.numInstances()))

    path, expected = write("odd.arff", ODD), rows([read_by_weka(ODD)])
    assert mlstrat("split", path, "--folds", 2, "--out", tmp_path / "out")[0] == 0
    assert rows(read_by_weka(part.read_text()) for part in tmp_path.glob("out/*.arff")) == expected
    data = ms.load(path)
    assert rows(part.jobject for part in ms.weka_parts(data, ms.stratify(data, 2))) == expected
    assert any("{0.25}" in row for row in expected)


@pytest.mark.parametrize("flags", [[], ["--add-column", "fold", "--order-by-part"]])
def test_a_string_that_a_sparse_row_omits_keeps_its_value(write, mlstrat, tmp_path, flags):
    def rows(text):
        data = read_by_weka(text)
        return [[str(row.toString(column)) for column in range(5)] for row in data]

    header = "@relation r\n@attribute a string\n@attribute x numeric\n@attribute b string\n"
    header += "@attribute y {0,1}\n@attribute z {0,1}\n@data\n"
    lines = ["{0 ?,1 1,2 ?}", "{1 2,3 1}", "'it\\'s, }',3,two,0,1", "{}", "{0 x,2 y}", "{4 1},{2}"]
    text = header + "\n".join([*lines, "{ 0 z , 3 1 } % {2 w}", "{2 v}", ""])
    path, out = write("omitted.arff", text), tmp_path / "out"
    assert mlstrat("split", path, "--labels", "y,z", "--folds", 4, "--out", out, *flags)[0] == 0
    found = [row for part in out.glob("*.arff") for row in rows(part.read_text())]
    assert sorted(found) == sorted(rows(text))
