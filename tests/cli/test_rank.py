import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier

import mlstrat_weka as ms
from tests.study.made_up import arrays, write_arff

LEARNERS = {"mine": "BR base=J48", "BR base=ZeroR": "BR base=ZeroR", "meka.CC": "meka.CC"}
FLAGS = ["--learner", "mine=BR base=J48", "--learner", "BR base=ZeroR", "--learner", "meka.CC"]


@pytest.fixture
def files(tmp_path):
    """Each has a label on two rows, which one of three folds must lack."""
    return [write_arff(tmp_path / f"{name}.arff", ord(name)) for name in "ab"]


def test_the_scores_are_those_of_cross_validate_and_resume(mlstrat, files, tmp_path):
    command = ["rank", *files, *FLAGS, "--folds", "3", "--repeats", "2", "--seed", "4"]
    command += ["--measures", "map,macro_f1", "--out", tmp_path / "out"]
    status, out, _ = mlstrat(*command)
    assert status == 0
    assert "On a and b, some labels have no positive row in a test fold" in out
    first = (tmp_path / "out" / "rank.json").read_text(encoding="utf-8")
    _, second, err = mlstrat(*command, "--json")
    assert second == first
    assert err == "36 tasks: 36 stored, 0 to run\n"

    data = ms.load(files[1])
    result = ms.cross_validate(
        data, LEARNERS, 3, repeats=2, seed=4, measures="map,macro_f1", predictions=True
    )
    scores = pd.DataFrame(json.loads(first)["tables"]["scores"]).query("dataset == 'b'")
    scores = scores.set_index(["learner", "measure"])[["mean", "sd"]]
    for learner in LEARNERS:
        for measure in ("map", "macro_f1"):
            expected = result.summary.loc[(learner, measure)].tolist()
            assert scores.loc[(learner, measure)].tolist() == pytest.approx(expected)
        pooled_map = result.pooled.loc[learner, "map"]
        assert scores.loc[(learner, "pooled_map"), "mean"] == pytest.approx(pooled_map)
        predicted = result.predictions["bipartition"].loc[learner].astype(int)
        pooled = [
            f1_score(data.labels.toarray(), predicted.loc[r], average="macro") for r in (0, 1)
        ]
        expected = [sum(pooled) / 2, abs(pooled[0] - pooled[1]) / 2]
        assert scores.loc[(learner, "pooled_macro_f1")].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--learner", "BR"], "at least twice"),
        (["--learner", "BR", "--learner", "br"], "two learners are named 'BR'"),
        (["--learner", "a=BR", "--learner", "b=BR"], "the learners 'a' and 'b' are the same"),
        (["--learner", "a\x07=BR", "--learner", "LP"], "cannot be printed"),
        ([*FLAGS, "--measures", "f2"], "unknown measure 'f2'"),
        ([*FLAGS, "--method", "best"], "unknown method 'best'"),
        ([*FLAGS, "--folds", "121"], "a: "),
        ([*FLAGS, "--groups", "ward"], "a: "),
        ([*FLAGS, "--published"], "no data set comes in a published split"),
        ([*FLAGS, "--control", "yours"], "not one of: mine"),
        ([*FLAGS, "--learner", "no_such_module:Model"], "No module named 'no_such_module'"),
        ([*FLAGS, "--learner", "os:getcwd"], "no estimator"),
    ],
)
def test_bad_options_are_named_and_nothing_is_written(mlstrat, files, tmp_path, options, message):
    status, out, err = mlstrat("rank", *files, "--out", tmp_path / "out", *options)
    assert (status, out, sorted(tmp_path.iterdir())) == (2, "", files)
    assert message in err


def test_two_data_sets_cannot_share_a_name(mlstrat, files, tmp_path):
    status, _, err = mlstrat("rank", files[0], f"A={files[1]}", *FLAGS, "--out", tmp_path)
    assert status == 2
    assert "two data sets are named 'a'" in err


def test_an_estimator_by_name_meets_scores_from_a_file_on_whole_groups(
    mlstrat, tmp_path, monkeypatch
):
    X, Y = arrays(0, rates=(0.5, 0.4))
    frame = pd.DataFrame(np.hstack([X, Y]), columns=list("vwxyzab")).assign(ward=np.arange(120) % 9)
    frame.to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "old.csv").write_text("Data set;Learner;Micro F1\nT;theirs;0,25\n")
    (tmp_path / "my_models.py").write_text(
        "from sklearn.neighbors import KNeighborsClassifier as near\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    status, out, _ = mlstrat(
        *("rank", "t.csv", "--labels", "a,b", "--groups", "ward", "--folds", "3", "--json"),
        *("--learner", "my_models:near", "--scores", "old.csv", "--out", "out"),
    )
    assert status == 0
    data = ms.load(X, Y)
    expected = ms.cross_validate(data, KNeighborsClassifier(), 3, groups=frame["ward"].map(str))
    means = {row["learner"]: row["mean"] for row in json.loads(out)["tables"]["scores"]}
    assert means == pytest.approx(
        {"near": expected.summary.loc["micro_f1", "mean"], "theirs": 0.25}
    )
