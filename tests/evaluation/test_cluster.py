"""The runner on a real Dask cluster: two worker processes on the loopback interface."""

import os
import socket

import psutil
import pytest
from distributed import Client, LocalCluster

import mlstrat_weka as ms
from mlstrat_weka.evaluation.running.runner import run_tasks
from tests.evaluation.samples import ENDLESS, fold_processes, is_running, learnable, wait_for
from tests.evaluation.test_runner import task


def test_a_killed_worker_loses_no_task_and_an_abandoned_run_leaves_no_process():
    sets = [learnable(seed=seed) for seed in range(3)]
    tasks = [task(learner, data) for data in sets for learner in ("BR", "LP", "CC", "RAkEL")] * 2
    expected = {index: outcome.scores for index, outcome in run_tasks(tasks)}
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        workers = list(client.run(os.getpid).values())
        results, orphans = {}, []
        for index, outcome in run_tasks(tasks, scheduler=cluster.scheduler_address):
            results[index] = outcome.scores
            if not orphans:
                victim = wait_for(lambda: [pid for pid in workers if fold_processes(pid)])[-1]
                orphans = fold_processes(victim)
                psutil.Process(victim).kill()
        assert results == expected
        assert fold_processes() == []
        wait_for(lambda: not any(map(is_running, orphans)), 30)

        client.wait_for_workers(2)
        abandoned = run_tasks([task(), task(ENDLESS)], scheduler=cluster.scheduler_address)
        assert next(abandoned)[0] == 0
        abandoned.close()
        assert fold_processes() == []


def test_an_absent_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("mlstrat_weka.evaluation.running.runner.CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ms.InputError, match=f"cannot reach a Dask scheduler at {address}"):
            list(run_tasks([task()], scheduler=address))
