"""The public data sets: their published figures, and what Weka, Mulan and MEKA make of output."""

import bz2
import subprocess
from pathlib import Path
from shutil import which
from xml.etree import ElementTree

import jpype
import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java
from tests.formats.samples import arff_parts, label_columns
from tests.real_data import load_set

# Rows, labels, labelsets, cardinality, and the least and most rows of a label.
FIGURES = {
    "scene": (2407, 6, 15, 1.074, 364, 533),
    "emotions": (593, 6, 27, 1.868, 148, 264),
    "tmc2007": (28596, 22, 1341, 2.158, 441, 16173),
    "genbase": (662, 27, 32, 1.252, 1, 171),
    "yeast": (2417, 14, 198, 4.237, 34, 1816),
    "medical": (978, 45, 94, 1.245, 1, 266),
    "bibtex": (7395, 159, 2856, 2.402, 51, 1042),
    "enron": (1702, 53, 753, 3.378, 1, 913),
    "corel5k": (5000, 374, 3175, 3.522, 1, 1120),
    "delicious": (16105, 983, 15806, 19.020, 21, 6495),
    "flags": (194, 7, 54, 3.392, 26, 153),
}
MULAN_FILES = {
    **{
        f"{name}.arff": f"{name}.xml"
        for name in [
            "bibtex",
            "emotions",
            "enron",
            "flags",
            "genbase",
            "medical",
            "tmc2007-500",
            "yeast",
        ]
    },
    "Corel5k-sparse.arff": "Corel5k.xml",
    "scene-train.arff": "scene.xml",
    "scene-test.arff": "scene.xml",
    "quirks/emotions10-test.arff": "quirks/emotions.xml",
    "quirks/hierarchical-test.arff": "quirks/hierarchical.xml",
    "quirks/hierarchical10-test.arff": "quirks/hierarchical.xml",
}
MEKA_FILES = [
    f"quirks/{name}"
    for name in ["Music.arff", "Music-test.arff", "solar_flare.arff", "Enron.arff.bz2"]
]


@pytest.fixture(scope="module")
def prepare_for_meka(tmp_path_factory):
    """MEKA's own reading of a relation name, from the jar that the Java build compiles against."""
    pom, folder = Path(__file__).parents[2] / "java" / "pom.xml", tmp_path_factory.mktemp("meka")
    version = ElementTree.parse(pom).findtext(".//{*}meka.version")
    options = [f"-Dartifact=net.sf.meka:meka:{version}", f"-DoutputDirectory={folder}"]
    subprocess.run([which("mvn"), "-q", "-B", "-f", pom, "dependency:copy", *options], check=True)
    (jar,) = folder.glob("*.jar")
    urls = [java("java.io.File")(str(jar)).toURI().toURL()]
    loader = java("java.net.URLClassLoader")(
        urls, java("weka.core.Instances").class_.getClassLoader()
    )
    return jpype.JClass("meka.core.MLUtils", loader=loader).prepareData


@pytest.fixture
def split_and_compare(datasets, mlstrat, tmp_path):
    """Splits a file, checks that the parts hold exactly its rows, and returns them."""

    def run(name):
        path, out = datasets / name, tmp_path / "out"
        assert mlstrat("split", path, "--folds", 3, "--method", "random", "--out", out)[0] == 0
        content = bz2.decompress(path.read_bytes()) if path.suffix == ".bz2" else path.read_bytes()
        header, rows = arff_parts(content)
        assignment = np.loadtxt(out / "assignment.csv", int, delimiter=",", skiprows=1)[:, 1]
        parts = sorted(out.glob("*.arff"))
        assert (len(parts), len(assignment)) == (3, len(rows))
        labels = ms.load(path).labels.toarray()
        chosen = [np.flatnonzero(assignment == part) for part in range(3)]
        for part, own in zip(parts, chosen, strict=True):
            assert arff_parts(part.read_bytes()) == (header, [rows[row] for row in own])
        np.testing.assert_array_equal(
            ms.load(parts).labels.toarray(), labels[np.concatenate(chosen)]
        )
        return parts

    return run


def matrix(instances, columns):
    """0/1 by each value's text, whatever order it was declared in."""
    ones = {column: instances.attribute(column).indexOfValue("1") for column in columns}
    return {
        instances.attribute(column).name(): (
            np.array(instances.attributeToDoubleArray(column)) == one
        ).tolist()
        for column, one in ones.items()
    }


@pytest.mark.usefixtures("datasets")
@pytest.mark.parametrize("name", FIGURES)
def test_published_figures(name):
    found = ms.describe(load_set(name))
    least, _, most = found.rows_per_label
    cardinality = round(found.cardinality, 3)
    assert (found.rows, found.labels, found.labelsets, cardinality, least, most) == FIGURES[name]


def test_every_file_is_covered_here(datasets):
    files = {path.relative_to(datasets).as_posix() for path in datasets.rglob("*.arff*")}
    assert files == {*MULAN_FILES, *MEKA_FILES, "delicious.arff", "quirks/FilterTest.arff"}


@pytest.mark.parametrize("name", MULAN_FILES)
def test_mulan_opens_the_parts_with_the_same_labels(datasets, split_and_compare, name):
    part = split_and_compare(name)[0]
    (xml,) = part.parent.glob("*.xml")
    assert xml.read_bytes() == (datasets / MULAN_FILES[name]).read_bytes()
    opened = java("mulan.data.MultiLabelInstances")(str(part), str(xml))
    theirs = matrix(opened.getDataSet(), list(opened.getLabelIndices()))
    assert list(theirs.items()) == list(label_columns(ms.load(part)).items())
    assert opened.getLabelsMetaData().isHierarchy() == ("hierarchical" in name)


@pytest.mark.parametrize("name", MEKA_FILES)
def test_meka_opens_the_parts_with_the_same_labels(split_and_compare, prepare_for_meka, name):
    part = split_and_compare(name)[0]
    opened = java("weka.core.converters.ConverterUtils$DataSource").read(str(part))
    prepare_for_meka(opened)
    data, columns = ms.load(part), range(opened.classIndex())
    if data.labels.multiclass:
        assert (
            tuple(opened.attribute(column).name() for column in columns) == data.labels.multiclass
        )
    else:
        # MEKA puts a hyphen after the name of each label that it moves to the front.
        theirs = {name.removesuffix("-"): rows for name, rows in matrix(opened, columns).items()}
        assert theirs == label_columns(data)


def test_delicious_splits_and_reaches_mulan_though_weka_cannot_open_it(datasets, split_and_compare):
    with pytest.raises(jpype.JException, match="line 1115"):
        java("weka.core.Instances")(java("java.io.FileReader")(str(datasets / "delicious.arff")))
    data = ms.load(split_and_compare("delicious.arff")[0])
    handed_over = ms.mulan_parts(data, ms.stratify(data, 2, method="random"))[0]
    assert handed_over.getNumLabels() == 983


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("quirks/Enron.arff.bz2", "enron.arff"),
        ("quirks/hierarchical10-test.arff", "quirks/hierarchical-test.arff"),
    ],
)
def test_two_forms_of_one_set_have_the_same_labels(datasets, name, twin):
    assert label_columns(ms.load(datasets / name)) == label_columns(ms.load(datasets / twin))
