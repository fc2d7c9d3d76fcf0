"""MEKA's learners that give no probabilities: our defaults beside MEKA's own train/test result.

Each model is trained once, and both sides test it. That MEKA alone trains the same model is a test.
"""

import sys

import pandas as pd

import mlstrat_weka as ms
from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java
from tests.real_data import load_set

LEARNERS = ("meka.RAkEL", "meka.FW", "meka.RandomSubspaceML", "meka.RT")
MEASURES = {
    "Hamming loss": "HammingLoss",
    "F1 (micro averaged)": "MicroFMeasure",
    "Accuracy": "ExampleBasedAccuracy",
    "Exact match": "SubsetAccuracy",
}


def by_us(model, test):
    measures = java("java.util.ArrayList")()
    for name in MEASURES.values():
        arguments = [test.getNumLabels()] if name.startswith("Micro") else []
        measures.add(java(f"mulan.evaluation.measure.{name}")(*arguments))
    java("mulan.evaluation.Evaluator")().evaluate(model, test, measures)
    return [float(measure.getValue()) for measure in measures]


def by_meka(model, train, test):
    """As MEKA's command line does it, with the threshold PCut1 from the test rows' confidences."""
    sets = [java("weka.core.Instances")(rows.getDataSet()) for rows in (train, test)]
    for rows in sets:
        rows.setRelationName(f"rows: -C -{train.getNumLabels()}")
        java("meka.core.MLUtils").prepareData(rows)
    classifier = getattr(model, "getBaseLearner", lambda: model)().getBaseClassifier()
    result = java("meka.classifiers.multilabel.Evaluation").testClassifier(classifier, sets[1])
    threshold = java("meka.core.MLEvalUtils").getThreshold(result.predictions, sets[0], "PCut1")
    stats = java("meka.core.MLEvalUtils").getMLStats(
        result.allPredictions(), result.allTrueValues(), threshold, "3"
    )
    return [float(stats[name]) for name in MEASURES]


def main(names):
    for name in names:
        data = load_set(name)
        parts = ms.stratify(data.labels, (0.7, 0.3), method="iterative").parts()
        train, test = (mulan_rows(data.table(), rows) for rows in parts)
        table = {}
        for learner in LEARNERS:
            model = ms.Learner(learner).build(0, data.labels.n_labels)
            model.build(train)
            table[learner, "ours"] = by_us(model, test)
            table[learner, "MEKA"] = by_meka(model, train, test)
        print(
            name, pd.DataFrame(table, list(MEASURES)).T.round(3).to_string(), sep="\n", flush=True
        )


if __name__ == "__main__":
    main(sys.argv[1:] or ["emotions", "yeast", "scene"])
