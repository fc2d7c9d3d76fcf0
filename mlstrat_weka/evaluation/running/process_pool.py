"""Reusable child processes with a JVM each. A hung Java thread cannot be ended; a process can."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import uuid
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from mlstrat_weka.bridge.jvm import user_classpath
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import JavaError
from mlstrat_weka.evaluation.running.task import Job


@dataclass(frozen=True)
class Parcel:
    """A table, packed once for all the children that will need it."""

    content: bytes = field(repr=False)
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    @classmethod
    def of(cls, table: Table, compress: bool) -> Self:
        level = 1 if compress else 0
        return cls(zlib.compress(pickle.dumps(table), level=level))


@dataclass(frozen=True)
class Run:
    """The settings and identity of one call of the runner."""

    heap: str | None
    time_limit: float | None
    key: uuid.UUID = field(default_factory=uuid.uuid4)


class _Child:
    def __init__(self, heap: str | None) -> None:
        self.heap = heap
        self._table: uuid.UUID | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        program = "mlstrat_weka.evaluation.running.child_program"
        paths = {"CLASSPATH": user_classpath(), "PYTHONPATH": os.pathsep.join(sys.path)}
        # subprocess, not multiprocessing: Dask's workers are daemons, which may not have children.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", program, heap or ""],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | paths,
            start_new_session=True,  # Ctrl-C goes to the parent alone, which then ends us.
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, parcel: Parcel, job: Job, time_limit: float | None) -> Any:
        """Returns the child's answer. Raises if the child is lost."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests
        assert replies
        timer = threading.Timer(time_limit or threading.TIMEOUT_MAX, self.kill)
        timer.daemon = True
        content: bytes | None = parcel.content
        if parcel.key == self._table:
            content = None  # The child still has the table.
        try:
            pickle.dump((content, job), requests)
            requests.flush()
            self._table = parcel.key
            reply = pickle.load(replies)
            while reply is None:  # The child has started on the job.
                timer.start()
                reply = pickle.load(replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self._process.wait()
            if timer.finished.wait(0.2):
                raise JavaError(
                    f"{job.learner} was ended at the time limit of {time_limit:g} s"
                ) from None
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip()[-1000:]
            raise JavaError(
                f"the process that ran {job.learner} died with status {status}. {last_words}"
            ) from None
        finally:
            timer.cancel()
            if timer.is_alive():  # It may be killing a child that answered at the last moment.
                timer.join()
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._log, self._process:
            pass  # Leaving closes the pipes, one of which may hold half a request.


# These are per process, so that the threads of a Dask worker find the children of earlier tasks.
_lock = threading.Lock()
_idle: list[_Child] = []
_busy: dict[_Child, Run] = {}
_ended: set[Run] = set()


def run_in_child(run: Run, parcel: Parcel, job: Job) -> Any:
    """Run the job in an idle child, or in a new one."""
    with _lock:
        if run in _ended:
            raise JavaError("the run was stopped")
        child = next((c for c in _idle if c.heap == run.heap and c.alive), None)
        if child is None:
            child = _Child(run.heap)
        else:
            _idle.remove(child)
        _busy[child] = run
    reply = None
    try:
        reply = child.run(parcel, job, run.time_limit)
    finally:
        with _lock:
            del _busy[child]
            if reply is None or run in _ended:
                child.close()
            else:
                _idle.append(child)
    if isinstance(reply, Exception):
        raise reply
    return reply


def end_run(run: Run) -> None:
    """End the children that work for this run, and the idle ones."""
    with _lock:
        _ended.add(run)
        for child, owner in _busy.items():
            if owner == run:
                child.kill()
        while _idle:
            _idle.pop().close()
