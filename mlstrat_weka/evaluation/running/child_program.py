"""The program of a child process: it runs the jobs that arrive on standard input.

A request is a pickled (table or None, job); None means the table of the request before. The
child answers None when it starts on the job, then the result or the error.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import traceback
import zlib
from typing import BinaryIO

from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import start_jvm
from mlstrat_weka.errors import InputError, JavaError
from mlstrat_weka.evaluation.running.task import Job

Request = tuple[bytes | None, Job]


def main(heap: str | None) -> None:
    # Whatever Java or a library prints must not end up among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # On Windows, a native library that loads looks at standard input, and would wait for ever
    # behind a thread that reads from it. So the requests move to a descriptor of their own.
    incoming = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    while True:
        packed, job = requests.get()
        if packed is not None:
            table = pickle.loads(zlib.decompress(packed))
        try:
            start_jvm(heap)
            mulan_rows(table, [])  # The transfer does not count against the time limit.
            _send(replies, None)
            _send(replies, job.run(table))
        except (InputError, JavaError) as error:
            _send(replies, error)


def _listen(incoming: BinaryIO, requests: queue.SimpleQueue[Request]) -> None:
    """The input closes when the parent ends, however it ends. A hung fold must not outlive it."""
    try:
        while True:
            requests.put(pickle.load(incoming))
    except Exception:
        traceback.print_exc()  # The parent shows it, if it is still there.
    finally:
        # On Windows, _exit ends the other threads and then lets each native library clean up, which
        # can wait for ever on one of them.
        if sys.platform == "win32":
            os.kill(os.getpid(), signal.SIGTERM)
        os._exit(0)


def _send(replies: BinaryIO, reply: object) -> None:
    pickle.dump(reply, replies)
    replies.flush()


if __name__ == "__main__":
    main(sys.argv[1] or None)
