"""What the Explorer's Multi-label tab calls: ``serve`` does one job, and the tab then ends it.

The request is one line of JSON, whose ``job`` is a key of ``_JOBS``. The reply starts with the
worker's greeting. Each further line is a kind, a colon, a space and a text, and is sent as soon
as it is known. The last is ``done:`` or ``refused:``. Cells within a text have tabs between them.
"""

import json
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mlstrat_weka._progress import WATCHER
from mlstrat_weka.bridge.jvm import start_jvm
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, MEASURES
from mlstrat_weka.bridge.meka_learners import MEKA_LEARNERS
from mlstrat_weka.bridge.mulan_learners import CLASSIFIER_OPTIONS, LEARNERS
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.errors import InputError, JavaError
from mlstrat_weka.formats.loading import load
from mlstrat_weka.formats.mulan_xml import find_label_file, read_label_file
from mlstrat_weka.plugin.wording import for_the_tab
from mlstrat_weka.splitting.stratify import stratify
from mlstrat_weka.worker import GREETING, ending_with_java, one_line, stream_to_java, write_line
from mlstrat_weka.writing.parts import write_parts

Request = dict[str, Any]
Send = Callable[[str, str], None]
"""Takes a line's kind and its text."""


def serve() -> None:
    """Answer the first line of standard input."""
    request = json.loads(sys.stdin.readline())
    with stream_to_java() as replies:
        write_line(replies, GREETING)

        def send(kind: str, text: str) -> None:
            write_line(replies, f"{kind}: {one_line(text)}")

        with ending_with_java(replies):
            answer(request, send)


def answer(request: Request, send: Send) -> None:
    """Do the job, with its progress, warnings and failures in the tab's terms."""

    def send_reworded(kind: str, text: str) -> None:
        send(kind, for_the_tab(text, request.get("data")))

    def show_progress(description: str, done: int, total: int | None, unit: str) -> None:
        if unit == "fold" and total is not None and done < total:
            send("status", f"Training and testing on fold {done + 1} of {total}...")
        elif done == 0:
            send("status", f"{description.capitalize()}...")

    watching = WATCHER.set(show_progress)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: send_reworded("warning", str(message))
            _JOBS[request["job"]](request, send_reworded if "data" in request else send)
    except (InputError, JavaError, OSError) as error:
        send_reworded("refused", str(error))
    else:
        send("done", "")
    finally:
        WATCHER.reset(watching)


def _list_choices(request: Request, send: Send) -> None:
    """Each learner's text, its default base and a hint. Then each measure, and if it is usual."""
    for name in (*LEARNERS, *MEKA_LEARNERS):
        learner = Learner(name)
        words, hints = [name], []
        options = LEARNERS[name].options if name in LEARNERS else {}
        for option, default in options.items():
            if isinstance(default, dict):
                hints.append(f"{option} is one of {', '.join(default)}.")
                words.append(f"{option}={next(iter(default))}")
            elif option not in CLASSIFIER_OPTIONS:
                words.append(f"{option}={default}")
        if name in MEKA_LEARNERS:
            hints.append("Write MEKA's options as on its command line.")
        base = learner.base if learner.wants_base else ""
        send("learner", f"{' '.join(words)}\t{base}\t{' '.join(hints)}")
    for name in dict.fromkeys((*DEFAULT_MEASURES, *MEASURES)):
        send("measure", f"{name}\t{json.dumps(name in DEFAULT_MEASURES)}")


def _find_labels(request: Request, send: Send) -> None:
    """The XML file that was named or that lies beside ``file``, and its labels' positions."""
    attributes = {name: position for position, name in enumerate(request["attributes"])}
    if "xml" in request:
        named = read_label_file(Path(request["xml"]))
        if absent := [name for name in named.names if name not in attributes]:
            raise InputError(f"{named.path} names the label {absent[0]!r}, which the data lacks")
        label_file = named
    else:
        found, _ = find_label_file(InputFile.at(request["file"]), attributes)
        if found is None:
            return
        label_file = found
    send("xml", str(label_file.path))
    for name in label_file.names:
        send("label", str(attributes[name]))


def _evaluate(request: Request, send: Send) -> None:
    # These bring pandas, which the other jobs need not wait for.
    from mlstrat_weka.evaluation.cross_validation import cross_validate
    from mlstrat_weka.evaluation.learning.tuning import java_learner

    data = _load(request)
    send("status", "Starting Mulan...")
    start_jvm(request["heap"])
    result = cross_validate(
        data,
        java_learner(request["learner"], request["base"]),
        request["parts"],
        seed=request["seed"],
        groups=request["group"],
        missing=request["missing"],
        measures=request["measures"],
    )
    _send_section(send, "Scores and split", str(result))
    _send_section(send, "By label", result.label_report())


def _save(request: Request, send: Send) -> None:
    """Files that suit Mulan and MEKA alike, with the features that a learner would get."""
    data, parts, group = _load(request), request["parts"], request["group"]
    split = stratify(data, parts, seed=request["seed"], groups=group, missing=request["missing"])
    are_folds = isinstance(parts, int)
    if not are_folds:
        # Two halves would otherwise be written as folds.
        split = split.with_parts(split.asked_parts.with_usual_names())
    data = data.without(split.resolved.key_columns)
    files = write_parts(data, split, request["folder"], train_test=are_folds, to="mulan")
    _send_section(send, "Files", "\n".join(map(str, files)))
    _send_section(send, "Split", str(split))


def _load(request: Request) -> Dataset:
    """The labels are a list of names, or the path of an XML file, which may hold a hierarchy."""
    return load(request["data"], request["labels"], missing=request["missing"])


def _send_section(send: Send, title: str, text: str) -> None:
    for line in ["", f"=== {title} ===", "", *text.splitlines()]:
        send("text", line)


_JOBS = {"choices": _list_choices, "labels": _find_labels, "evaluate": _evaluate, "save": _save}
