import os
import subprocess
from pathlib import Path

import numpy as np

FILTER = "weka.filters.unsupervised.instance.MultiLabelStratify"
LABELS = ("red", "green", "blue", "rare")


def java(jars, *arguments):
    """Runs Java with this class path, and returns the finished process."""
    command = ["java", "-cp", os.pathsep.join(map(str, jars)), *map(str, arguments)]
    run = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert run.returncode == 0, run.stderr
    return run


def write_data(path, *, relation="toy", values="0,1", sparse=False, labels_first=False):
    """Writes 90 rows and their Mulan XML, and returns the labels. The feature is the row number."""
    Y = (np.random.default_rng(1).random((90, 4)) < [0.5, 0.3, 0.2, 0.05]).astype(int)
    attributes = ["@attribute id numeric", *(f"@attribute {n} {{{values}}}" for n in LABELS)]
    order = [1, 2, 3, 4, 0] if labels_first else range(5)
    omitted = [0, *[int(values[0])] * 4]
    lines = [f"@relation '{relation}'", *(attributes[i] for i in order), "@data"]
    for row in np.column_stack([np.arange(90), Y]):
        stored = (f"{place} {row[i]}" for place, i in enumerate(order) if row[i] != omitted[i])
        lines.append(f"{{{','.join(stored)}}}" if sparse else ",".join(map(str, row[order])))
    Path(path).write_text("\n".join(lines) + "\n")
    names = "".join(f'<label name="{name}"/>' for name in reversed(LABELS))
    xml = f'<labels xmlns="http://mulan.sourceforge.net/labels">{names}</labels>'
    Path(path).with_suffix(".labels").write_text(xml)
    return Y


def rows_of(arff):
    """The data lines of an ARFF text."""
    return [line for line in arff.split("@data")[1].splitlines() if line]
