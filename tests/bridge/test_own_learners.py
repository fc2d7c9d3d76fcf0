"""Learners that are named by their class: the guide's example, and one with many options."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jars import classpath
from mlstrat_weka.cli.learner_options import learners_from
from tests.evaluation.samples import learnable

GUIDE = Path(__file__).parents[2] / "docs" / "guide" / "paper.md"
CHAIN = "mulan.classifier.transformation.ClassifierChain"
NETWORK = "mulan.classifier.neural.BPMLL"
# Its name would also pass for a way to write RankSVM.
OF_MEKA = """package rank;
public class SVM extends meka.classifiers.multilabel.CC {
  public enum Side { LEFT, RIGHT }
  private String told = "";
  public SVM setSide(Side side) { told += side; return this; }
  public void setWide(boolean wide) { told += wide; }
  public void setShare(Double share) { told += share; }
  public void setKernel(weka.classifiers.functions.supportVector.Kernel kernel) { told += kernel; }
  public void setSizes(int[] sizes) {}
  public String toString() { return told + " " + getSeed(); }
}
"""
IN_ANOTHER_PROCESS = """
import numpy as np, pytest
import mlstrat_weka as ms
from mlstrat_weka.cli.learner_options import learners_from
from tests.evaluation.samples import learnable

data = learnable()
X, Y = data.features, data.labels.toarray()

tuned = ms.MulanClassifier("my.Neighbours k=1|15 tune_by=ranking_loss top_features=6").fit(data)
assert tuned.best_params_ == {"k": "15"}
nearest = np.argsort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)[:, :15]
tuned.save("own.model")
loaded = ms.load_model("own.model", trust=True)
np.testing.assert_allclose(loaded.predict_proba(X), Y[nearest].mean(axis=1))
with pytest.raises(ms.InputError, match="my.Neighbours.*--trust"):
    ms.load_model("own.model").predict(X)

learners = ["rank.SVM base=NaiveBayes", "meka.CC base=NaiveBayes", "my.Neighbours k=3"]
here = ms.cross_validate(data, learners, 2).scores
assert here.loc[learners[0]].equals(here.loc[learners[1]])
assert ms.cross_validate(data, learners, 2, time_limit=500).scores.equals(here)

text = "rank.SVM side=right wide=TRUE share=.5 kernel='RBFKernel -G 2'"
told = ms.MekaClassifier(text, random_state=3).fit(data).as_text()
assert told.startswith("RBF Kernel: K(x,y) = exp(-2.0") and told.endswith("0.5RIGHTtrue 3"), told
for option, message in [("side=up", "one of LEFT, RIGHT"), ("sizes=1", "no text can set")]:
    with pytest.raises(ms.InputError, match=message):
        ms.Learner(f"rank.SVM {option}").build(0, 4)
assert [one.base for one in learners_from(["rank.SVM", "my.Neighbours"], "SMO")] == ["SMO", None]
"""


def test_a_users_classes_are_tuned_saved_and_run_in_a_child(tmp_path):
    if not shutil.which("javac"):
        pytest.skip("needs a JDK")
    (example,) = re.findall(r"```java\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)
    (tmp_path / "Neighbours.java").write_text(example)
    (tmp_path / "SVM.java").write_text(OF_MEKA)
    jars = os.pathsep.join(map(str, classpath()))
    compiling = ["javac", "-J-XX:TieredStopAtLevel=1", "-cp", jars, "-d", "classes"]
    subprocess.run([*compiling, "Neighbours.java", "SVM.java"], cwd=tmp_path, check=True)
    places = {"CLASSPATH": "classes", "PYTHONPATH": str(GUIDE.parents[2])}
    running = [sys.executable, "-c", IN_ANOTHER_PROCESS]
    subprocess.run(running, cwd=tmp_path, env=os.environ | places, check=True)


def test_a_class_with_its_properties_and_base_scores_as_our_name_for_it_does():
    learners = {
        "class": f"{CHAIN} base='J48 -M 7' threshold=0.3",
        "name": "CC base='J48 -M 7' threshold=0.3",
        "default": f"{CHAIN} threshold=0.3",
    }
    scores = ms.cross_validate(learnable(), learners, 2).scores
    assert scores.loc["class"].equals(scores.loc["name"])
    assert not scores.loc["class"].equals(scores.loc["default"])
    network = ms.Learner(f"{NETWORK} trainingepochs=7", learningRate=0.5).build(0, 4)
    assert (network.getTrainingEpochs(), network.getLearningRate()) == (7, 0.5)


def test_a_class_keeps_its_own_threshold():
    name = "mulan.classifier.transformation.LabelPowerset"
    assert ms.Learner(f"{name} base=J48 threshold=0.3").build(0, 4).getClass().getName() == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("my.Missing", "no such class.*CLASSPATH"),
        ("weka.classifiers.trees.J48", 'as in "BR base=weka'),
        (f"{NETWORK} k=3", "no option 'k'. Its options: debug, hiddenLayers"),
        (f"{NETWORK} trainingEpochs=many", "trainingEpochs cannot be many"),
        (f"{NETWORK} learningRate=3", "learningRate cannot be 3.*learning rate"),
        (f"{NETWORK} base=J48", "takes no base"),
        ("mulan.classifier.transformation.BinaryRelevance", "needs a base"),
        ("mlstrat.bridge.RankCut", "needs a public constructor"),
    ],
)
def test_a_bad_class_or_property_names_the_cause(text, message):
    with pytest.raises(ms.InputError, match=message):
        ms.Learner(text).build(0, 4)


@pytest.mark.parametrize(
    ("text", "is_outside"),
    [
        ("BR filter='StringToWordVector -W 10' top_features=3", False),
        ("meka.BaggingML -W meka.CC", False),
        ("CC base='SMO -C 1.0E-5 -K weka.classifiers.functions.supportVector.RBFKernel'", False),
        ("my.Learner", True),
        ("BR base=Mine", True),
        ("BR filter=my.Filter", True),
        ("BR base='SMO -K my.kernel'", True),
        ("RCut over='BR base=weka.classifiers.trees.FromAPackage'", True),
    ],
)
def test_a_learner_tells_whether_it_runs_code_that_we_do_not_ship(text, is_outside):
    assert ms.Learner(text).has_outside_code == is_outside


def test_train_and_predict_take_an_estimator_from_a_module(mlstrat, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("own_trees.py").write_text(
        "from sklearn.tree import DecisionTreeClassifier\n"
        "def small(): return DecisionTreeClassifier(max_depth=2, random_state=0)\n"
    )
    data = learnable()
    X, Y = data.features, data.labels.toarray()
    pd.DataFrame(np.hstack([X, Y]), columns=list("uvwxyzabcd")).to_csv("rows.csv", index=False)

    training = ["rows.csv", "--labels", "a,b,c,d", "--learner", "own_trees:small"]
    status, _, errors = mlstrat("train", *training, "--out", "model")
    assert (status, "predict will need --trust" in errors) == (0, True)
    status, _, errors = mlstrat("predict", "model", "rows.csv", "--out", "p.csv")
    assert (status != 0, "--trust" in errors) == (True, True)
    assert mlstrat("predict", "model", "rows.csv", "--out", "p.csv", "--trust")[0] == 0

    (tree,) = learners_from(["own_trees:small"], None)
    written = pd.read_csv("p.csv").filter(like="bipartition")
    assert (written.to_numpy() == tree.fit(X, Y).predict(X)).all()
    assert mlstrat("evaluate", *training, "--folds", "2")[0] == 0
