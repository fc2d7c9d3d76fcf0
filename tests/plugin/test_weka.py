"""The installed package in real Weka processes."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

import mlstrat_weka as ms
from mlstrat_weka.plugin import package
from tests.evaluation.samples import is_running
from tests.plugin.helpers import FILTER, java, java_command, rows_of, write_data

STEP = "weka.knowledgeflow.steps.MultiLabelFoldMaker"


def fold_rows(Y, fold):
    rows = rows_of(Path("my data.arff").read_text())
    return [rows[row] for row in ms.stratify(Y, 3).parts()[fold]]


def test_command_line_uses_the_recorded_python(mlstrat, weka):
    Y = write_data("my data.arff", relation="toy: -C -4")
    # A user's file must not stand in for a module that the worker imports.
    Path("json.py").write_text("raise SystemExit(3)")
    mlstrat("install-plugin")

    run = java([weka], "weka.Run", ".MultiLabelStratify", "-N", 3, "-F", 2, "-i", "my data.arff")

    assert run.stdout.startswith("@relation 'toy: -C -4'\n"), run.stderr
    assert rows_of(run.stdout) == fold_rows(Y, 1)
    assert "relation name" not in run.stderr


def test_class_discovery_finds_the_filter_and_the_step(mlstrat, weka, programs):
    mlstrat("install-plugin")
    assert {FILTER, STEP} <= set(java([programs, weka], "Discover", "weka").stdout.split())


@pytest.mark.filterwarnings("ignore:.*disagrees with its -C")
def test_the_explorer_starts_with_the_labels_set_and_logs_the_report(
    programs, weka_jar, monkeypatch
):
    # As in medical.arff, the relation name points at a feature.
    write_data("my data.arff", relation="toy: -C 1")
    xml = Path("my data.labels").rename("my data.xml").absolute()
    monkeypatch.setenv("MLSTRAT_PYTHON", sys.executable)

    shown = java([programs, package.jar(), weka_jar], "WekaExplorer", "my data.arff", xml).stdout

    split, rows = ms.stratify(ms.load("my data.arff")), rows_of(Path("my data.arff").read_text())
    assert rows_of(shown) == [rows[row] for row in split.parts()[0]]
    assert f"log: {split}" in shown
    assert "log: warning: 1 label has fewer" in shown
    assert "log: warning: The relation name says -C 1" in shown
    assert STEP in shown


def test_saved_knowledge_flow_runs(mlstrat, weka, programs):
    Y = write_data("my data.arff")
    mlstrat("install-plugin")
    Path("out").mkdir()

    options = '-N 3 -F 3 -X "my data.labels"'
    files = ["my data.arff", "my data.labels", "out"]
    run = java([programs, weka], "Flow", *files, FILTER, options, STEP)

    saved = {file.stem: rows_of(file.read_text()) for file in Path("out").iterdir()}
    assert len(saved) == 7, run.stdout + run.stderr
    for fold in range(3):
        test, train = (saved.pop(f"toy_{kind}Set_{fold + 1}_of_3") for kind in ("test", "training"))
        assert test == fold_rows(Y, fold)
        assert sorted(train + test) == sorted(rows_of(Path("my data.arff").read_text()))
    assert list(saved.values()) == [fold_rows(Y, 2)]


def test_package_manager_installs_the_zip_offline(mlstrat, weka_jar, weka_home):
    Y = write_data("my data.arff")
    mlstrat("install-plugin", "--zip", "my package.zip")
    manager = ["weka.core.WekaPackageManager", "-offline"]
    java([weka_jar], *manager, "-install-package", "my package.zip")

    mlstrat("install-plugin", "--weka-home", "by us")
    by_weka, by_us = (
        {file.name: file.read_bytes() for file in Path(home, "packages", "mlstrat-weka").iterdir()}
        for home in (weka_home, "by us")
    )
    del by_us["mlstrat-python.txt"]
    assert by_weka == by_us

    options = ["-N", 3, "-R", "2-last", "-python", sys.executable, "-i", "my data.arff"]
    assert rows_of(java([weka_jar], "weka.Run", FILTER, *options).stdout) == fold_rows(Y, 0)


def test_a_stale_record_is_named_though_weka_exits_with_0(mlstrat, weka_jar, monkeypatch):
    write_data("my data.arff")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "deleted environment/python")
        mlstrat("install-plugin")

    run = java([weka_jar], "weka.Run", FILTER, "-R", "2-last", "-i", "my data.arff")

    assert run.stdout == ""
    assert "'deleted environment/python' (recorded in" in run.stderr
    assert "run 'mlstrat install-plugin'" in run.stderr


def test_numeric_multi_class_and_missing_labels_split_as_in_python(mlstrat, weka_jar):
    # d is multi-class by its declaration alone, since only 0 and 1 occur.
    kinds = {"a": "numeric", "b": "{yes,no}", "c": "{2,1,0,7}", "d": "{0,1,2}", "id": "numeric"}
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    rows = [
        f"{n % 2},{['yes', 'no', '?'][n % 3]},{n // 14},{int(n % 5 < 1)},{n}" for n in range(40)
    ]
    Path("my data.arff").write_text(f"@relation 't: -C 4'\n{header}@data\n" + "\n".join(rows))
    mlstrat("install-plugin")

    run = java([weka_jar], "weka.Run", FILTER, "-N", 3, "-missing-negative", "-i", "my data.arff")

    assert rows_of(run.stdout) == fold_rows(ms.load("my data.arff", missing="negative"), 0)


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_a_searching_worker_does_not_outlive_its_jvm(weka_jar, end):
    # No split of labels this dense is exact, so the search would go on for hours.
    Y = np.random.default_rng(0).integers(2, size=(300, 200))
    header = "".join(f"@attribute y{label} {{0,1}}\n" for label in range(200))
    np.savetxt("dense.arff", Y, "%d", ",", header=f"@relation r\n{header}@data", comments="")
    options = ["-R", "first-last", "-effort", 10**6, "-python", sys.executable, "-i", "dense.arff"]
    command = java_command([package.jar(), weka_jar], FILTER, *options)

    with subprocess.Popen(command) as jvm:
        # The deadline is for systems that do not tell another process's CPU time.
        workers, deadline = [], time.monotonic() + 30
        try:
            while sum(w.cpu_times().user for w in workers) < 2 and time.monotonic() < deadline:
                assert jvm.poll() is None
                time.sleep(0.1)
                # Not by name(), which fails under Wine.
                children = psutil.Process(jvm.pid).children(True)
                with suppress(psutil.Error, OSError):  # A child that is starting may not answer.
                    workers = [p for p in children if "mlstrat_weka.worker" in str(p.cmdline())]
        finally:
            getattr(jvm, end)()
    assert workers

    deadline = time.monotonic() + 60
    while (left := list(filter(is_running, workers))) and time.monotonic() < deadline:
        time.sleep(0.1)
    for worker in left:
        worker.kill()
    assert left == []
