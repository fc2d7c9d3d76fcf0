import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlstrat_weka import __version__, stratify
from mlstrat_weka.labels import Reading
from mlstrat_weka.labels.tables import from_columns
from mlstrat_weka.worker import reply_to

GREETING = f"mlstrat-worker 2 {__version__}"
# What is declared, and what the rows hold.
KINDS = (
    (["0", "1"], ["0", "1"]),
    (["1", "0"], ["0", "1", None]),
    (["no", "yes"], ["no", "yes", None]),
    (["b", "a", "c"], ["a", "b", "c", None]),
    (["2", "1"], ["1", "2"]),
    ([], [0, 1, None]),
    ([], [-1, 1]),
    ([], [0, 1, 2]),
)


def request_for(columns, declared=(["0", "1"],), **changes):
    labels = []
    for column, values in zip(columns, declared, strict=True):
        cells = [values.index(cell) if cell in values else cell for cell in column]
        stored = {row: cell for row, cell in enumerate(cells) if cell != 0}
        name = f"y{len(labels)}"
        labels.append(
            {"name": name, "values": values, "rows": [*stored], "cells": [*stored.values()]}
        )
    options = {"method": "iterative", "missing": "negative"}
    request = {"protocol": 2, "options": options, "seed": 3, "parts": 2}
    return {**request, "rows": len(columns[0]), "labels": labels, **changes}


@given(st.data(), st.lists(st.sampled_from(KINDS), min_size=1, max_size=4))
def test_sparse_request_gives_the_split_of_the_plain_columns(data, kinds):
    columns = [data.draw(st.permutations((held * 5)[:9])) for _, held in kinds]
    labels = from_columns([f"y{n}" for n in range(len(columns))], columns, Reading("negative"))
    expected = stratify(labels, 2, method="iterative", seed=3).assignment

    request = request_for(columns, [declared for declared, _ in kinds])

    assert list(reply_to(request))[-1] == "parts: " + " ".join(map(str, expected))


@pytest.mark.parametrize(
    ("column", "changes", "cause"),
    [
        ("0101", {"protocol": 99}, "protocol 99"),
        ("0101", {"options": {"method": "best\nof all"}}, "unknown method"),
        ("0101", {"options": {"bogus": 1}}, "unknown option 'bogus'"),
        ("0101", {"parts": 5}, "5 parts from 4 rows"),
        ("0101", {"parts": [0.5, 0.4]}, "sum to 0.9"),
        ([0.5, 1, 0, 1], {"declared": [[]]}, "'y0' holds '0.5' at row 0"),
    ],
)
def test_bad_input_is_refused_in_one_line(column, changes, cause):
    greeting, refusal = reply_to(request_for([column], **changes))
    assert greeting == GREETING
    assert refusal.startswith("refused: ")
    assert cause in refusal
    assert "\n" not in refusal


def test_the_process_answers_each_line_with_the_reply_alone_and_imports_nothing_heavy():
    # The last is in another protocol.
    requests = [request_for(["0100"]), {"protocol": 1, "method": "iterative"}]
    run = subprocess.run(
        [
            sys.executable,
            "-X",
            "importtime",
            "-c",
            "from mlstrat_weka.worker import serve; serve()",
        ],
        input="\n".join(map(json.dumps, requests)),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    greeting, warning, *report, parts, again, refusal = filter(None, run.stdout.splitlines())
    assert greeting == again == GREETING
    assert warning.startswith("warning: 1 label has fewer")
    assert {line.split()[0] for line in report} == {"report:"}
    assert sorted(parts.split()) == ["0", "0", "1", "1", "parts:"]
    assert refusal.startswith("refused: ")
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"sklearn", "pandas", "matplotlib", "jpype"}
