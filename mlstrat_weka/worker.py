"""What Java calls: ``serve`` answers requests until its standard input ends.

A request is one line of JSON. It holds labels, never features::

    {"protocol": 2, "options": {"method": "hybrid"}, "seed": 0, "parts": 2, "rows": 4,
     "labels": [{"name": "red", "values": ["no", "yes"], "rows": [0, 3], "cells": [1, null]}]}

``options`` are those of ``stratify``, with a list for a column of values, and an unknown one is
refused. ``parts`` is a number of folds or a list of proportions. A label comes as Weka stores it:
``cells`` are positions in ``values``, or plain numbers if there are none, and every row that is not
listed has 0. A null is a missing value.

The reply is lines of UTF-8, so that Java needs no JSON parser. Empty lines mean nothing::

    mlstrat-worker PROTOCOL VERSION
    warning: TEXT                      (any number of them)
    report: TEXT                       (likewise)
    parts: 0 1 1 0                     (or, for bad input, refused: TEXT)

The first line keeps its form in every protocol, so that either side can name a mismatch.
"""

import json
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import numpy as np

from mlstrat_weka._version import __version__
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.arff.labels import labels_of_attributes
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.splitter import Splitter

PROTOCOL = 2
GREETING = f"mlstrat-worker {PROTOCOL} {__version__}"
_SECONDS_BETWEEN_BEATS = 0.5
_writing = threading.Lock()


def serve() -> None:
    """Answer each line of standard input."""
    with stream_to_java() as replies:
        for request in sys.stdin:
            with ending_with_java(replies):
                lines = list(reply_to(json.loads(request)))
            write_line(replies, "\n".join(lines))


def stream_to_java() -> TextIO:
    """Standard output, for replies alone. A library that prints would otherwise corrupt one."""
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
    os.dup2(2, 1)
    return replies


def write_line(replies: TextIO, line: str) -> None:
    """Whole, though another thread writes empty lines meanwhile."""
    with _writing:
        print(line, file=replies, flush=True)


@contextmanager
def ending_with_java(replies: TextIO) -> Iterator[None]:
    """End this process in mid-search if the JVM is killed, which makes writing to it fail.

    A thread that waited for the input to end would be simpler, but on Windows it deadlocks with
    the loading of native libraries.
    """
    done = threading.Event()

    def beat() -> None:
        try:
            while not done.wait(_SECONDS_BETWEEN_BEATS):
                write_line(replies, "")
        except OSError:
            if sys.platform == "win32":  # There, _exit can hang in a native library's clean-up.
                os.kill(os.getpid(), signal.SIGTERM)
            os._exit(1)

    thread = threading.Thread(target=beat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def reply_to(request: dict[str, Any]) -> Iterator[str]:
    """The lines of the reply."""
    yield GREETING
    try:
        if request["protocol"] != PROTOCOL:
            raise InputError(f"the request has protocol {request['protocol']}, not {PROTOCOL}")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            asked = Request.of(request["parts"], **request["options"])
            split = Splitter.of(_labels(request), asked).split(request["seed"])
    except InputError as error:
        yield f"refused: {one_line(error)}"
        return
    yield from (f"warning: {one_line(warning.message)}" for warning in caught)
    yield from (f"report: {line}" for line in str(split).splitlines())
    yield "parts: " + " ".join(map(str, split.assignment.tolist()))


def _labels(request: dict[str, Any]) -> Labels:
    """Read by the ARFF reader's own rule, so that a file has the same labels on both sides."""
    labels, options = request["labels"], request["options"]
    return labels_of_attributes(
        [label["name"] for label in labels],
        [tuple(label["values"]) for label in labels],
        [(np.array(label["rows"], np.int64), np.array(label["cells"], float)) for label in labels],
        request["rows"],
        Reading(options.get("missing", "error"), options.get("counts", False)),
    )


def one_line(message: object) -> str:
    return " ".join(str(message).splitlines())
