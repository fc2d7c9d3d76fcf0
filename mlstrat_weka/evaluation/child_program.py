"""The program of a child process: it scores the folds that arrive on standard input.

A request is a pickled (table or None, fold); None means the table of the request before. The
child answers None when it starts on the fold, then the outcome or the error.
"""

import os
import pickle
import queue
import sys
import threading
import zlib
from typing import BinaryIO

from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import start_jvm
from mlstrat_weka.errors import InputError, JavaError
from mlstrat_weka.evaluation.task import Fold

Request = tuple[bytes | None, Fold]


def main(heap: str | None) -> None:
    # Whatever Java or a library prints must not end up among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        packed, fold = requests.get()
        if packed is not None:
            table = pickle.loads(zlib.decompress(packed))
        try:
            start_jvm(heap)
            mulan_rows(table, [])  # The transfer does not count against the time limit.
            _send(replies, None)
            _send(replies, fold.run(table))
        except (InputError, JavaError) as error:
            _send(replies, error)


def _listen(requests: queue.SimpleQueue[Request]) -> None:
    """The input closes when the parent ends, however it ends. A hung fold must not outlive it."""
    try:
        with os.fdopen(os.dup(0), "rb") as stream:
            while True:
                requests.put(pickle.load(stream))
    finally:
        os._exit(0)


def _send(replies: BinaryIO, reply: object) -> None:
    pickle.dump(reply, replies)
    replies.flush()


if __name__ == "__main__":
    main(sys.argv[1] or None)
