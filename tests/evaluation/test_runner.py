import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import psutil
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES
from mlstrat_weka.evaluation.running import process_pool
from mlstrat_weka.evaluation.running.runner import run_tasks
from mlstrat_weka.evaluation.running.task import Task
from tests.evaluation.samples import (
    BROKEN,
    ENDLESS,
    fold_processes,
    is_running,
    learnable,
    wait_for,
)

DATA, OTHER_DATA = learnable(), learnable(seed=1)


def task(learner="BR", data=DATA):
    return Task(data, np.arange(40), np.arange(40, 60), ms.Learner(learner), DEFAULT_MEASURES, 0)


def test_one_failure_does_not_stop_the_others():
    tasks = [task(BROKEN), task("RAkEL subset=9"), task(data=learnable(rates=(0.5,))), task()]
    results = dict(run_tasks(tasks, n_jobs=2))
    assert "probability estimation" in str(results[0])
    assert all(isinstance(results[index], ms.JavaError) for index in range(3))
    assert [isinstance(results[index], ms.InputError) for index in range(3)] == [False, True, True]
    assert results[3].scores["micro_auc"] > 0.7


def test_a_child_is_reused_until_the_time_limit_ends_it():
    built = ms.Learner("LP").build(0, 4)
    tasks = [task(), task(BROKEN), task(built, OTHER_DATA), task(ENDLESS), task()]
    results, children = {}, []
    for index, result in run_tasks(tasks, time_limit=8):
        results[index] = result
        children.append([process.pid for process in fold_processes()])
    assert len(children[0]) == 1
    assert children[0] == children[1] == children[2] != children[4]
    assert children[3] == fold_processes() == []
    assert "probability estimation" in str(results[1])
    assert "time limit of 8 s" in str(results[3])
    here = dict(run_tasks([task(), task("LP", OTHER_DATA)]))
    assert results[0].scores == results[4].scores == here[0].scores
    assert results[2].scores == here[1].scores


def test_a_child_that_dies_is_reported():
    # By its own handle, as the time limit does. Under Wine, psutil takes a new process for another.
    threading.Thread(target=lambda: wait_for(lambda: list(process_pool._busy))[0].kill()).start()
    [(_, error)] = run_tasks([task(ENDLESS)], time_limit=60)
    assert "died with status" in str(error)


def test_running_out_of_heap_says_how_to_raise_it():
    huge = "BPMLL hidden=5000000 epochs=1"
    with pytest.raises(ms.JavaError, match=r"out of heap at \d\d MB. Raise it with --heap 1g"):
        ms.cross_validate(DATA, huge, 2, heap="64m", time_limit=600)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("options", "stop"),
    [
        ("n_jobs=1", "SIGINT"),
        ("n_jobs=2", "SIGINT"),
        ("time_limit=600", "SIGINT"),
        ("time_limit=600", "SIGKILL"),
    ],
)
def test_a_stopped_run_ends_and_leaves_no_process(options, stop):
    stop = getattr(signal, stop)
    # The first task is quick. When it is done, the endless ones have begun or are next.
    script = f"""
import signal, sys
from tests.evaluation.test_runner import ENDLESS, run_tasks, task
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    for _ in run_tasks([task(), task(ENDLESS), task(ENDLESS)], {options}):
        print("begun", flush=True)
except KeyboardInterrupt:
    sys.exit(130)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[2], **pipes
    ) as run:
        try:
            assert run.stdout.readline() == b"begun\n"
            children = fold_processes(run.pid)
            assert len(children) == ("time_limit" in options)
            worker = children[0] if children else run
            spent = worker.cpu_times().user
            wait_for(lambda: worker.cpu_times().user > spent + 0.5)
            run.send_signal(stop)
            assert run.wait(30) == (130 if stop == signal.SIGINT else -stop)
            assert run.stderr.read() == b""
            wait_for(lambda: not any(map(is_running, children)), 30)
        finally:
            if run.poll() is None:
                run.kill()
