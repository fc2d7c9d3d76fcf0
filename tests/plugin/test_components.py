"""The components in this process's JVM."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge import components
from mlstrat_weka.bridge.jars import classpath
from mlstrat_weka.bridge.jvm import java, wrapper
from tests.plugin.helpers import write_data


@pytest.fixture
def toy():
    Y = write_data("toy.arff")
    return Y, java("mulan.data.MultiLabelInstances")(os.path.realpath("toy.arff"), 4)


def ids(instances):
    return [int(row.value(0)) for row in instances]


def test_stratifier_gives_pythons_folds(toy):
    Y, data = toy
    folds = components.mulan_stratifier("hybrid", 2).stratify(data, 3)
    expected = ms.stratify(Y, 3, method="hybrid", seed=2).parts()
    assert [ids(fold.getDataSet()) for fold in folds] == [part.tolist() for part in expected]


def test_evaluator_scores_as_cross_validate_does(toy):
    learner = java("mulan.classifier.transformation.BinaryRelevance")(
        java("weka.classifiers.bayes.NaiveBayes")()
    )
    result = components.mulan_evaluator(seed=4).crossValidate(learner, toy[1], 3)
    ours = ms.cross_validate(ms.load("toy.arff", labels=-4), learner=learner, folds=3, seed=4)
    assert result.getMean("Ranking Loss") == pytest.approx(ours.scores["ranking_loss"].mean())


def test_filter_works_through_the_wrapper(toy):
    data = wrapper("weka.core.dataset").Instances(toy[1].getDataSet())
    fold = components.weka_filter(["-R", "2-last", "-N", "3", "-F", "2"])
    fold.inputformat(data)
    assert ids(fold.filter(data).jobject) == ms.stratify(toy[0], 3).parts()[1].tolist()


def test_mistakes_are_named():
    with pytest.raises(ms.InputError, match="-Z"):
        components.weka_filter("-Z")
    with pytest.raises(ms.InputError, match="StratifiedPercentageSplit"):
        components.meka_evaluator("CrossValidation")


def test_meka_evaluator_calls_this_python(toy):
    data = toy[1].getDataSet()
    data.setRelationName("toy: -C -4")
    java("meka.core.MLUtils").prepareData(data)
    evaluator = components.meka_evaluator("StratifiedPercentageSplit", "-P 80")
    assert (evaluator.initialize(), evaluator.getPython()) == (None, sys.executable)
    (result,) = evaluator.evaluate(java("meka.classifiers.multilabel.BR")(), data)
    assert result["Number of test instances"] == 18


def test_the_evaluator_says_at_once_that_it_cannot_run_on_mulan_15():
    # Maven Central lacks Mulan 1.5, whose Evaluator has no evaluate(learner, data) either.
    Path("Evaluator.java").write_text("package mulan.evaluation; public class Evaluator {}")
    subprocess.run(["javac", "-d", "newer", "Evaluator.java"], check=True)
    folders = [java("java.io.File")(str(path.absolute())) for path in (Path("newer"), *classpath())]
    loader = java("java.net.URLClassLoader")([f.toURI().toURL() for f in folders], None)

    with pytest.raises(java("java.lang.reflect.InvocationTargetException")) as raised:
        loader.loadClass("mlstrat.mulan.StratifiedEvaluator").getConstructor().newInstance()

    assert "needs Mulan 1.4.0" in str(raised.value.getCause())
    loader.close()
