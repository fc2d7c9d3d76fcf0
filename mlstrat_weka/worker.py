"""What Java calls: ``python -m mlstrat_weka.worker`` reads one request and prints one reply.

The request is JSON on standard input. It holds labels, never features::

    {"protocol": 2, "options": {"method": "hybrid"}, "seed": 0, "parts": 2, "rows": 4,
     "labels": [{"name": "red", "values": ["no", "yes"], "rows": [0, 3], "cells": [1, null]}]}

``options`` are those of ``stratify``, and an unknown one is refused.
``parts`` is a number of folds or a list of proportions. A label comes as Weka stores it: ``cells``
are positions in ``values``, or plain numbers if there are none, and every row that is not listed
has 0. A null is a missing value that counts as negative; Java has refused any other.

The reply is lines of UTF-8, so that Java needs no JSON parser::

    mlstrat-worker PROTOCOL VERSION
    warning: TEXT                      (any number of them)
    parts: 0 1 1 0                     (or, for bad input, refused: TEXT)

The first line keeps its form in every protocol, so that either side can name a mismatch.
"""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from mlstrat_weka._version import __version__
from mlstrat_weka.errors import InputError, RareLabelWarning
from mlstrat_weka.formats.cells import label_column
from mlstrat_weka.labels.columns import Column, join_columns
from mlstrat_weka.split import Splitter

PROTOCOL = 2


def reply_to(request: dict[str, Any]) -> Iterator[str]:
    """The lines of the reply."""
    yield f"mlstrat-worker {PROTOCOL} {__version__}"
    try:
        if request["protocol"] != PROTOCOL:
            raise InputError(f"the request has protocol {request['protocol']}, not {PROTOCOL}")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RareLabelWarning)
            columns = [_label(label, request["rows"]) for label in request["labels"]]
            labels = join_columns(columns, request["rows"], "negative")
            split = Splitter(labels, request["parts"], **request["options"]).split(request["seed"])
    except InputError as error:
        yield f"refused: {_one_line(error)}"
        return
    yield from (f"warning: {_one_line(warning.message)}" for warning in caught)
    yield "parts: " + " ".join(map(str, split.assignment.tolist()))


def _label(label: dict[str, Any], n_rows: int) -> Column:
    """Read by the ARFF reader's own rule, so that a file has the same labels on both sides."""
    rows, cells = np.array(label["rows"], np.int64), np.array(label["cells"], float)
    return label_column(label["name"], tuple(label["values"]), rows, cells, n_rows)


def _one_line(message: object) -> str:
    return " ".join(str(message).splitlines())


def main() -> None:
    # A library that prints would otherwise corrupt the reply.
    with redirect_stdout(sys.stderr):
        lines = list(reply_to(json.load(sys.stdin)))
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
