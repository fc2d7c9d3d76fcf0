import json

import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.writing.parts import block_order
from tests.cli.generated import FRAME, Y, row_ids, write_arff, write_table


@pytest.mark.parametrize("suffix", ["arff", "csv", "jsonl", "parquet"])
def test_unequal_parts_follow_each_other_in_their_order(mlstrat, tmp_path, suffix):
    path, out = write_table(tmp_path, suffix), tmp_path / f"ordered.{suffix}"
    options = "--labels", "a:c", "--proportions", "0.25,0.75", "--order-by-part", "--out", out
    assert ("-split-number 30" in mlstrat("split", path, *options)[1]) == (suffix == "arff")
    assert row_ids(out) == np.concatenate(ms.stratify(Y, (0.25, 0.75)).parts()).tolist()


@pytest.mark.parametrize("options", [[], ["--method", "labelset"], ["--groups", "id"]])
def test_wekas_own_cuts_give_the_folds(mlstrat, tmp_path, options):
    """MEKA's ``-x K`` tests on ``Instances.testCV``."""
    path, out = write_arff(tmp_path), tmp_path / "out"
    options = "--folds", 7, *options, "--order-by-part", "--json", "--out", out
    order = json.loads(mlstrat("split", path, *options)[1])["order"]
    assignment = np.loadtxt(out / "assignment.csv", int, delimiter=",", skiprows=1)[:, 1]
    text = (out / "data-split.arff").read_text()
    rows = java("weka.core.Instances")(java("java.io.StringReader")(text))
    for block, fold in enumerate(order):
        tested = list(rows.testCV(7, block).attributeToDoubleArray(0))
        assert tested == np.flatnonzero(assignment == fold).tolist()


def test_the_larger_folds_come_first():
    split = ms.Split.from_assignment(np.ones((8, 1)), [0, 0, 1, 1, 1, 2, 2, 2], 3)
    assert block_order(split)[0] == [1, 2, 0]


def test_folds_that_meka_would_cut_elsewhere_are_refused(mlstrat, tmp_path):
    FRAME.to_csv(tmp_path / "x.csv", index=False)
    options = "--labels", "a:c", "--folds", 7, "--groups", "patient", "--effort", 0.01
    options += "--out", tmp_path / "out"
    status, _, errors = mlstrat("split", tmp_path / "x.csv", *options, "--order-by-part")
    assert (status, (tmp_path / "out").exists()) == (2, False)
    assert "--train-test" in errors
