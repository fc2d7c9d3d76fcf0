"""What Java calls: ``python -m mlstrat_weka.worker`` reads one request and prints one reply.

The request is JSON on standard input. It holds labels, never features::

    {"protocol": 1, "method": "hybrid", "seed": 0, "parts": 2, "missing": "error", "rows": 4,
     "labels": [{"name": "red", "default": "0", "others": [["1", [0, 2]], [null, [3]]]}]}

``parts`` is a number of folds or a list of proportions. A label has its ``default`` value in
every row that ``others`` does not list under another value; null is a missing value.

The reply is lines of UTF-8, so that Java needs no JSON parser::

    mlstrat-worker PROTOCOL VERSION
    warning: TEXT                      (any number of them)
    parts: 0 1 1 0                     (or, for bad input, refused: TEXT)

The first line keeps its form in every protocol, so that either side can name a mismatch.
"""

import dataclasses
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from mlstrat_weka._version import __version__
from mlstrat_weka.errors import InputError, RareLabelWarning
from mlstrat_weka.labels.columns import Column, join_columns, read_column
from mlstrat_weka.split import stratify

PROTOCOL = 1
_NO_ROWS = np.empty(0, np.int64)


def reply_to(request: dict[str, Any]) -> Iterator[str]:
    """The lines of the reply."""
    yield f"mlstrat-worker {PROTOCOL} {__version__}"
    try:
        if request["protocol"] != PROTOCOL:
            raise InputError(f"the request has protocol {request['protocol']}, not {PROTOCOL}")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RareLabelWarning)
            columns = [_column(label, request["rows"]) for label in request["labels"]]
            labels = join_columns(columns, request["rows"], request["missing"])
            split = stratify(
                labels, request["parts"], method=request["method"], seed=request["seed"]
            )
    except InputError as error:
        yield f"refused: {_one_line(error)}"
        return
    yield from (f"warning: {_one_line(warning.message)}" for warning in caught)
    yield "parts: " + " ".join(map(str, split.assignment.tolist()))


def _column(label: dict[str, Any], n_rows: int) -> Column:
    """Reads each distinct value once, so that the work follows the positives and not the rows."""
    values = [value for value, _ in label["others"]]
    listed = [np.array(rows, np.int64) for _, rows in label["others"]]
    if sum(map(len, listed)) < n_rows:
        values.append(label["default"])

    def rows_with(value: int) -> Any:
        if value < len(listed):
            return listed[value]
        return np.delete(np.arange(n_rows), np.concatenate([_NO_ROWS, *listed]))

    distinct = read_column(label["name"], values)
    rows = [rows_with(value) for value in distinct.rows]
    gap = distinct.first_missing
    return dataclasses.replace(
        distinct,
        rows=np.concatenate([_NO_ROWS, *rows]),
        codes=np.repeat(distinct.codes, list(map(len, rows))) if distinct.classes else 0,
        first_missing=None if gap is None else int(rows_with(gap)[0]),
    )


def _one_line(message: object) -> str:
    return " ".join(str(message).splitlines())


def main() -> None:
    # A library that prints would otherwise corrupt the reply.
    with redirect_stdout(sys.stderr):
        lines = list(reply_to(json.load(sys.stdin)))
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
