"""Runs tasks through joblib: in this JVM, in child processes, or on a Dask cluster."""

import math
import threading
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import joblib

from mlstrat_weka.bridge.instances import check_mulan_labels
from mlstrat_weka.bridge.jvm import can_train_here, check_heap, find_java, start_jvm
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError, JavaError
from mlstrat_weka.evaluation.running.process_pool import Parcel, Run, end_run, run_in_child
from mlstrat_weka.evaluation.running.task import Fold, Job, Outcome, Task

Finished = tuple[int, Outcome | JavaError]
CONNECT_SECONDS = 10


class TaskRefusedError(InputError, JavaError):
    """One task's data or learner is wrong. The other tasks go on, as after any failure."""


def run_tasks(
    tasks: Iterable[Task],
    *,
    n_jobs: int = 1,
    time_limit: float | None = None,
    heap: str | None = None,
    scheduler: str | None = None,
) -> Generator[Finished, None, None]:
    """Yield each task's position and its outcome or error, as it finishes.

    Jobs are threads in this process's JVM, which spares each a start-up and a copy of the data.
    A time limit, a Dask scheduler, or a JVM that was started with another heap or without our jars
    moves the work to child processes. Closing the generator ends the work.
    """
    _check(n_jobs, time_limit, heap)
    tasks = list(tasks)
    if not tasks:
        return
    with ExitStack() as stack:
        run = Run(heap, time_limit)
        pack: Callable[[Any], Any]
        score: Callable[..., Outcome]
        if scheduler is not None:
            parallel = _on_cluster(stack, scheduler, run)
            pack = partial(Parcel.of, compress=True)
            score = partial(run_in_child, run)
        elif time_limit is not None or not can_train_here(heap):
            find_java()
            parallel = _parallel(n_jobs, backend="threading")
            pack = partial(Parcel.of, compress=False)
            score = partial(run_in_child, run)
            stack.callback(end_run, run)
        else:
            start_jvm(heap)
            stop = threading.Event()
            parallel = _parallel(n_jobs, backend="threading")
            pack = _unpacked
            score = partial(_run_here, stop)
            stack.callback(stop.set)

        packed = {}  # Tasks on the same data share one table.
        calls = []
        for index, task in enumerate(tasks):
            try:
                if id(task.data) not in packed:
                    check_mulan_labels(task.data.labels)
                    packed[id(task.data)] = pack(task.data.table())
            except InputError as error:
                yield index, TaskRefusedError(str(error))
            else:
                work = partial(score, packed[id(task.data)], task.without_data())
                calls.append(joblib.delayed(_attempt)(index, _Opaque(work)))
        finished = parallel(calls)
        stack.callback(_abandon, finished)
        for result in finished:  # noqa: UP028 (`yield from` would close it before _abandon does)
            yield result


def run_job(job: Job, table: Table) -> Any:
    """In this process's JVM, or else in a child that stays for the next job."""
    if can_train_here(None):
        return job.run(table)
    return run_in_child(Run(None, None), Parcel.of(table, compress=False), job)


def _unpacked(table: Table) -> Table:
    return table


def _run_here(stop: threading.Event, table: Table, fold: Fold) -> Outcome:
    return fold.run(table, stop)


class _Opaque:
    """Hides a call's arguments from joblib.

    It would scatter the large ones over a Dask cluster, where they die with their worker.
    """

    def __init__(self, call: Callable[[], Outcome]) -> None:
        self.call = call


def _attempt(index: int, work: _Opaque) -> Finished:
    try:
        return index, work.call()
    except InputError as error:
        return index, TaskRefusedError(str(error))
    except JavaError as error:
        return index, error


def _parallel(n_jobs: int, **options: Any) -> Any:
    return joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1, **options)


def _abandon(finished: Generator[Finished, None, None]) -> None:
    with warnings.catch_warnings(action="ignore"):  # joblib remarks on the tasks left undone.
        finished.close()


def _on_cluster(stack: ExitStack, scheduler: str, run: Run) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask. Run: pip install distributed") from None
    try:
        client = stack.enter_context(
            Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None

    @stack.callback
    def end_children() -> None:
        with suppress(OSError):  # The cluster may be gone, and its children with it.
            client.run(end_run, run, on_error="ignore")

    with joblib.parallel_config(backend="dask", client=client):
        return _parallel(-1)


def _check(n_jobs: int, time_limit: float | None, heap: str | None) -> None:
    check_heap(heap)
    if n_jobs == 0 or n_jobs != int(n_jobs):
        raise InputError(f"the number of jobs must be 1 or more, or -1 for all cores, not {n_jobs}")
    if time_limit is not None and not 0 < time_limit < math.inf:
        raise InputError(f"the time limit must be a number of seconds above 0, not {time_limit}")
