import json
import os
import subprocess
import sys
import time

import distributed
import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import hamming_loss

from mlstrat_weka.cli.main import main
from mlstrat_weka.study.thesis.protocol import Settings, sample_trials
from mlstrat_weka.study.thesis.report import LAYOUT
from tests.study.made_up import arrays, subject, write_arff

SHAPE = {"rows": 160, "rates": (0.5, 0.4, 0.3)}
TASKS = 2 * 4 * (3 + 5 + 3)


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    files = [str(write_arff(folder / f"{name}.arff", ord(name), **SHAPE)) for name in "ab"]
    return ["study", *files, "--folds", "4", "--methods", "hybrid,optimized", "--size", "40"]


@pytest.fixture(scope="module")
def reference(command, tmp_path_factory):
    """The folder of an undisturbed run with one job."""
    out = tmp_path_factory.mktemp("reference")
    assert main([*command, "--out", str(out), "--jobs", "1"]) == 0
    return out


def written(out):
    return {path.name: path.read_bytes() for path in out.iterdir() if path.is_file()}


def stored(out):
    return len(list(out.glob("stored-tasks/*.json")))


def started(command, out, *options):
    """The command in a process of its own, which has stored a few results."""
    arguments = [sys.executable, "-m", "mlstrat_weka", *command, "--out", out, *options]
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
    while stored(out) < 3:
        assert process.poll() is None
        time.sleep(0.002)
    return process


def test_every_table_comes_as_csv_and_latex_beside_the_report(reference):
    tables = ["curves", "differences", "fold-ranks", "folds", "ranks"]
    tables += [f"table-{number}" for number in ("3.1", "4.1", "4.2", "4.3", "4.4", "4.5")]
    assert (
        set(LAYOUT.files)
        >= set(written(reference))
        >= {
            *(f"{name}.{kind}" for name in tables for kind in ("csv", "tex")),
            *(f"{name}.{kind}" for name in tables[:5] for kind in ("svg", "pdf")),
            *("report.html", "report.tex", "study.json", "trials.csv", "table-4.5-map.tex"),
        }
    )
    # The curve's point at the chosen size is the task of Random's sample.
    assert stored(reference) == len(pd.read_csv(reference / "trials.csv")) - 2 * 4 == TASKS


def test_a_cell_of_table_4_5_is_what_scikit_learn_finds_on_the_same_rows(reference):
    X, Y = arrays(ord("a"), **SHAPE)
    losses = []
    for trial in sample_trials(subject("a", ord("a"), 40, **SHAPE), Settings(("hybrid",), folds=4)):
        train, test = trial.task.train, trial.task.test
        models = [LogisticRegression(solver="liblinear").fit(X[train], y) for y in Y[train].T]
        losses.append(hamming_loss(Y[test], np.transpose([m.predict(X[test]) for m in models])))
    means = pd.read_csv(reference / "table-4.5.csv", index_col=["measure", "dataset", "method"])
    assert means.loc[("hamming_loss", "a", "hybrid"), "mean"] == pytest.approx(np.mean(losses))


def test_a_killed_run_resumes_to_identical_files(mlstrat, command, reference, tmp_path):
    with started(command, tmp_path, "--jobs", "1") as process:
        process.kill()
    kept = stored(tmp_path)
    assert 3 <= kept < TASKS
    assert not written(tmp_path)
    status, out, err = mlstrat(*command, "--out", tmp_path, "--jobs", "2")
    assert status == 0
    assert err.endswith(f"{TASKS} tasks: {kept} stored, {TASKS - kept} to run\n")
    assert written(tmp_path) == written(reference)
    assert "Friedman p" in out
    assert out.endswith(f"{tmp_path / 'report.html'}\n")


def test_a_cluster_that_loses_a_worker_gives_identical_files(command, reference, tmp_path):
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.Client(n_workers=2, threads_per_worker=1, **local) as client,
        started(command, tmp_path, "--scheduler", client.scheduler.address) as process,
    ):
        psutil.Process(min(client.run(os.getpid).values())).kill()
        assert stored(tmp_path) < TASKS
        assert process.wait(300) == 0
    assert written(tmp_path) == written(reference)


def test_tasks_over_the_time_limit_fail_loudly_and_spare_the_others(mlstrat, command, tmp_path):
    small = [*command[:2], "--folds", "2", "--size", "20", "--experiments", "samples"]
    small += ["--out", tmp_path, "--learner", "BR base='MultilayerPerceptron -N 300'"]
    assert mlstrat(*small, "--methods", "labelset")[0] == 0
    status, _, err = mlstrat(*small, "--methods", "labelset,optimized", "--time-limit", "0.001")
    assert status == 1
    assert "2 of 6 trials failed, on a" in err
    assert "time limit" in err
    assert set(pd.read_csv(tmp_path / "failures.csv")["method"]) == {"optimized"}
    means = pd.read_csv(tmp_path / "table-4.5.csv")
    assert means["mean"].isna().tolist() == (means["method"] == "optimized").tolist()
    assert "Failed tasks" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_users_table_gets_its_size_from_the_curve(mlstrat, tmp_path):
    X, Y = arrays(0, **SHAPE)
    pd.DataFrame(np.hstack([X, Y]), columns=list("vwxyzabc")).assign(price="$5").to_csv(
        tmp_path / "t.csv", index=False
    )
    status, out, _ = mlstrat(
        *("study", f"mine={tmp_path / 't.csv'}", "--labels", "a:c", "--out", tmp_path, "--json"),
        *("--folds", "2", "--repeats", "2", "--experiments", "samples", "--all-curves"),
        *("--ignore", "price"),
    )
    tables = json.loads(out)["tables"]
    curve = {row["size"]: row["mean"] for row in tables["curves"] if row["method"] == "random"}
    [chosen] = tables["table-4.2"]
    assert (status, chosen["dataset"], len(tables["curves"])) == (0, "mine", 25)
    assert chosen["size"] == min(size for size in curve if curve[size] >= 0.9 * max(curve.values()))


def test_measures_that_a_learner_cannot_give_are_left_out(mlstrat, command, tmp_path):
    status, out, _ = mlstrat(
        *command, "--learner", "MMP", "--out", tmp_path, "--json", "--folds", "2"
    )
    assert status == 0
    assert json.loads(out)["left_out"]["micro_f1"] == "the learner gives no bipartition"
    assert set(pd.read_csv(tmp_path / "table-4.5.csv")["measure"]) == {"coverage", "ranking_loss"}


def test_a_thesis_set_runs_by_name_at_the_thesiss_size(mlstrat, datasets, tmp_path):
    options = ["--data", datasets, "--out", tmp_path, "--experiments", "samples", "--json"]
    status, out, _ = mlstrat("study", "emotions", *options)
    tables = json.loads(out)["tables"]
    assert (status, tables["table-4.2"][0]["size"], tables["table-3.1"][0]["labelsets"]) == (
        0,
        78,
        27,
    )
    assert json.loads(out) == json.loads((tmp_path / "study.json").read_bytes())
    assert json.loads(out)["versions"]["mulan"] == ["1.4.0"]
    assert all(row["labelsets_per_row"] < 0.36 for row in tables["table-4.3"])


@pytest.mark.parametrize("beside", [0, 1])
def test_a_set_without_features_gets_the_tables_that_need_no_learner(
    mlstrat, command, tmp_path, beside
):
    Y = arrays(0, rows=2400)[1]
    pd.DataFrame(Y, columns=list("abcd")).to_csv(
        tmp_path / "imageclef2011-labels.csv.gz", index=False
    )
    status, out, _ = mlstrat(
        *(
            "study",
            "imageclef2011",
            *command[1 : 1 + beside],
            "--data",
            tmp_path,
            "--out",
            tmp_path,
        ),
        *("--folds", "2", "--methods", "labelset", *["--size", "20"] * beside, "--json"),
    )
    saved = json.loads(out)
    holding = {name for name, table in saved["tables"].items() if "ImageCLEF2011" in str(table)}
    assert (status, holding) == (0, {"table-3.1", "table-4.2", "table-4.3", "table-4.4"})
    assert "No learner is trained on ImageCLEF2011" in (tmp_path / "report.html").read_text("utf-8")
    assert ("table-4.5" in saved["tables"]) == beside
    assert beside or saved["tables"]["table-4.4"][0]["rows"] == 1071


def test_quick_takes_the_six_small_sets(mlstrat, tmp_path):
    small = {"emotions", "enron", "genbase", "medical", "scene", "yeast"}
    for name in (*small, "bibtex"):
        write_arff(tmp_path / f"{name}.arff", **SHAPE)
    options = ["--data", tmp_path, "--out", tmp_path, "--folds", "2", "--experiments", "curves"]
    assert mlstrat("study", "--quick", *options)[0] == 0
    assert set(pd.read_csv(tmp_path / "curves.csv")["dataset"]) == small


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--folds", "1"], "--folds must be at least 2"),
        (["--folds", "161"], "a: "),
        (["--repeats", "0"], "--repeats must be at least 1"),
        (["--methods", "hybird"], "unknown method 'hybird'; known: optimized"),
        (["--methods", "random"], "a method to compare"),
        (["--experiments", "all"], "known: samples, curves, folds"),
        (["--learner", "BRR"], "unknown learner"),
        (["--learner", "BR base=NoSuchClassifier"], "NoSuchClassifier"),
        (["--learner", "BR", "--learner", "LP"], "under one --learner, and got 2"),
        (["--jobs", "0"], "number of jobs"),
        (["--quick"], "not both"),
        (["--data", __file__], "is not a folder"),
        (["--out", __file__], "is not a folder"),
    ],
)
def test_bad_options_are_named_and_nothing_is_written(mlstrat, command, tmp_path, options, message):
    status, out, err = mlstrat(*command, "--out", tmp_path / "out", *options)
    assert (status, out, list(tmp_path.iterdir())) == (2, "", [])
    assert message in err


def test_an_unknown_set_lists_the_known_ones(mlstrat, tmp_path):
    status, _, err = mlstrat("study", "emotion", "--data", tmp_path, "--out", tmp_path)
    assert status == 2
    assert "neither a file nor a known data set: emotions, genbase" in err


def test_a_set_that_mulan_cannot_learn_is_refused_before_any_work(mlstrat, command, tmp_path):
    single = write_arff(tmp_path / "single.arff", rates=(0.5,))
    status, _, err = mlstrat(*command[:2], single, "--out", tmp_path / "out")
    assert (status, list(tmp_path.iterdir())) == (2, [single])
    assert "single: Mulan needs at least 2 labels" in err
