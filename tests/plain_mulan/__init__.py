"""Runs PlainMulan.java and PlainMeka.java, with the libraries but without our own jars."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

from mlstrat_weka.bridge.jars import classpath

# Written out, so that a measure wired to the wrong class in the package is noticed.
NAMES = {
    "Hamming Loss": "hamming_loss",
    "Subset Accuracy": "subset_accuracy",
    "Example-Based Accuracy": "example_accuracy",
    "Hierarchical Loss": "hierarchical_loss",
    "Average Precision": "average_precision",
    "Coverage": "coverage",
    "OneError": "one_error",
    "IsError": "is_error",
    "ErrorSetSize": "error_set_size",
    "Ranking Loss": "ranking_loss",
    "Mean Average Precision": "map",
    "Geometric Mean Average Precision": "geometric_map",
    "Mean Average Interpolated Precision": "interpolated_map",
    "Geometric Mean Average Interpolated Precision": "geometric_interpolated_map",
    "Example-Based F Measure": "example_f1",
    "Micro-averaged F-Measure": "micro_f1",
    "Macro-averaged F-Measure": "macro_f1",
    "Micro-averaged AUC": "micro_auc",
    "Macro-averaged AUC": "macro_auc",
    **{
        f"{kind} {name}": f"{kind.split('-')[0]}_{name}".lower()
        for kind in ("Example-Based", "Micro-averaged", "Macro-averaged")
        for name in ("Precision", "Recall", "Specificity")
    },
}


class PlainMulan:
    def __init__(self, folder):
        self.folder = Path(folder)
        jars = [jar for jar in classpath() if not jar.name.startswith("mlstrat-weka")]
        self.classpath = os.pathsep.join(map(str, [folder, *jars]))
        sources = Path(__file__).parent.glob("*.java")
        _run("javac", "-nowarn", "-cp", self.classpath, "-d", folder, *sources)

    def scores(self, arff, xml, assignment, learners=("BR",), measures="seven", seconds=1e9):
        """A row per learner and fold. ``clock`` runs from before loading to a fold's end."""
        folds, out = self.folder / "folds.txt", self.folder / "scores.tsv"
        np.savetxt(folds, assignment, "%d")
        jaxb = "-Djavax.xml.bind.JAXBContextFactory=com.sun.xml.bind.v2.ContextFactory"
        arguments = arff, xml, folds, out, measures, seconds, *learners
        _run("java", jaxb, "-cp", self.classpath, "PlainMulan", *arguments)
        columns = ["learner", "fold", "measure", "value"]
        lines = pd.read_csv(out, sep="\t", names=columns)
        return lines.set_index(columns[:3])["value"].unstack().rename(columns=NAMES)

    def meka_confidences(self, arff, n_labels, n_train, n_test, commands):
        """Each learner trains on the first rows and predicts the next. The labels come last."""
        out = self.folder / "confidences.txt"
        arguments = arff, n_labels, n_train, n_test, out, *commands
        _run("java", "-XX:TieredStopAtLevel=1", "-cp", self.classpath, "PlainMeka", *arguments)
        return np.loadtxt(out).reshape(len(commands), n_test, n_labels)


def _run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
