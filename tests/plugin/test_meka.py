import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.plugin.helpers import FILTER, LABELS, java, rows_of, write_data

OURS = ["StratifiedCrossValidation", "StratifiedPercentageSplit"]


def test_class_discovery_finds_the_evaluators_in_a_weka_package(mlstrat, meka, programs):
    mlstrat("install-plugin")
    assert stratified_in(java([programs, meka / "lib" / "*"], "Discover", "meka").stdout) == OURS


def stratified_in(listed):
    return re.findall(r"^meka\.experiment\.evaluators\.(\w*Stratified\w*)$", listed, re.MULTILINE)


def measures(text, name):
    return [float(value) for value in re.findall(rf"^{name} +([\d.]+)", text, re.MULTILINE)]


def test_the_explorer_runs_both_evaluations_into_its_history_and_log(mlstrat, meka, programs):
    patient = np.arange(90) // 3
    columns = {"patient string": [f"p{number}" for number in patient]}
    Y = write_data("toy.arff", relation="toy: -C -4", columns=columns)
    mlstrat("install-plugin", "--meka", meka)

    # The classifier is J48, which would throw if it met the string attribute.
    shown = java(
        [programs, meka / "lib" / "*"], "MekaExplorer", "toy.arff", "-groups patient"
    ).stdout

    assert stratified_in(shown) == OURS
    assert "menu: Stratified cross-validation...\nmenu: Stratified percentage split..." in shown
    assert shown.count("history: multilabel.BR (stratified)") == 2
    assert re.findall(r"^Type +(\S+)", shown, re.MULTILINE) == ["ML-CV", "ML"]
    assert measures(shown, "Number of test instances") == [90, 18]
    for parts in (4, (0.8, 0.2), 3):
        # MEKA adds a dash to the names of labels that it has moved.
        labels = pd.DataFrame(Y, columns=[f"{name}-" for name in LABELS])
        assert str(ms.stratify(labels, parts, groups=patient)) in shown
    assert shown.count("no learner trains on it: patient") == 3


def test_stock_meka_on_an_ordered_file_scores_as_our_evaluator(mlstrat, meka, programs, datasets):
    music, jars = datasets / "quirks" / "Music.arff", meka / "lib" / "*"
    assert mlstrat("split", music, "--order-by-part", "--out", "ordered.arff")[0] == 0
    learner = ["meka.classifiers.multilabel.BR", "-W", "weka.classifiers.bayes.NaiveBayes"]
    stock = java([jars], *learner, "-t", "ordered.arff", "-x", 10, "-verbosity", 3).stdout

    mlstrat("install-plugin", "--meka", meka)
    ours, theirs = java([programs, jars], "HammingLoss", music, "ordered.arff").stdout.split()
    by_filter = java([jars], FILTER, "-O", "-decimal", 17, "-i", music).stdout

    assert measures(stock, "Hamming loss") == [round(float(theirs), 3)]
    assert float(ours) == pytest.approx(float(theirs), abs=1e-12)
    ordered = Path("ordered.arff").read_text()
    assert np.array_equal(*(np.loadtxt(rows_of(f), delimiter=",") for f in (by_filter, ordered)))
