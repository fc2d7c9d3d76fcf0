"""One file, method and seed give one split, whichever way they come in."""

import json
import subprocess
import sys

import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jars import own_jars
from tests.plugin.helpers import java, write_data


@pytest.fixture
def assert_all_agree(programs, maven_jars, monkeypatch):
    monkeypatch.setenv("MLSTRAT_PYTHON", sys.executable)

    def check(arff, xml, Y, method, folds):
        expected = ms.stratify(Y, 3 if folds else (0.7, 0.3), method=method, seed=5).assignment

        command = [sys.executable, "-m", "mlstrat_weka", "split", arff, "--out", "out"]
        command += ["--folds", "3"] if folds else ["--proportions", "0.7,0.3"]
        subprocess.run([*command, "--method", method, "--seed", "5"], check=True)
        by_cli = np.loadtxt("out/assignment.csv", int, delimiter=",", skiprows=1)[:, 1]

        jars = [programs, *own_jars(), maven_jars / "meka" / "*"]
        run = java(jars, "Folds", arff, xml, method, 5, 3 if folds else 70)
        by_mulan, by_weka, by_meka = map(json.loads, run.stdout.splitlines())
        assert by_cli.tolist() == by_mulan == by_weka == by_meka == expected.tolist()

    return check


@pytest.mark.parametrize(
    ("form", "method", "folds"),
    [
        ({}, "optimized", True),
        ({"sparse": True}, "hybrid", True),
        ({"values": "1,0", "sparse": True}, "optimized", False),
        ({"relation": "toy: -C -4"}, "iterative", True),
        ({"relation": "toy: -C 4", "labels_first": True, "values": "1,0"}, "pairwise", False),
    ],
    ids=["dense", "sparse", "{1,0} sparse", "-C -n", "-C n {1,0}"],
)
def test_every_form_of_file(assert_all_agree, tmp_path, form, method, folds):
    Y = write_data("my data.arff", **form)
    xml = tmp_path / "my data.labels"
    if "relation" not in form:
        xml = xml.rename("my data.xml")
    assert_all_agree("my data.arff", xml, Y, method, folds)


def test_a_published_file_whose_xml_is_in_another_order(assert_all_agree, datasets):
    arff = datasets / "enron.arff"
    assert_all_agree(arff, datasets / "enron.xml", ms.load(arff), "optimized", True)
