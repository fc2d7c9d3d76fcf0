import os
import subprocess
from pathlib import Path

import numpy as np

FILTER = "weka.filters.unsupervised.instance.MultiLabelStratify"
LABELS = ("red", "green", "blue", "rare")
JAVA_OPTIONS = (
    "--add-opens=java.base/java.lang=ALL-UNNAMED -Dweka.packageManager.offline=true "
    "-Djava.awt.headless=true -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8"
)


def java_command(jars, *arguments):
    return ["java", "-cp", os.pathsep.join(map(str, jars)), *map(str, arguments)]


def java(jars, *arguments):
    """Runs Java with this class path, and returns the finished process."""
    command = java_command(jars, *arguments)
    run = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert run.returncode == 0, run.stderr
    return run


def write_data(path, *, relation="toy", values="0,1", sparse=False, labels_first=False, columns=()):
    """Writes 90 rows and their Mulan XML, and returns the labels.

    The features are the row number, and ``columns`` by their declarations.
    """
    Y = (np.random.default_rng(1).random((90, 4)) < [0.5, 0.3, 0.2, 0.05]).astype(int)
    features = {"id numeric": range(90), **dict(columns)}
    labels = {f"{name} {{{values}}}": column for name, column in zip(LABELS, Y.T, strict=True)}
    table = labels | features if labels_first else features | labels
    omitted = [values[0] if declaration in labels else "0" for declaration in table]
    lines = [f"@relation '{relation}'", *(f"@attribute {d}" for d in table), "@data"]
    for row in zip(*(map(str, column) for column in table.values()), strict=True):
        stored = (f"{place} {cell}" for place, cell in enumerate(row) if cell != omitted[place])
        lines.append(f"{{{','.join(stored)}}}" if sparse else ",".join(row))
    Path(path).write_text("\n".join(lines) + "\n", "utf-8")
    names = "".join(f'<label name="{name}"/>' for name in reversed(LABELS))
    xml = f'<labels xmlns="http://mulan.sourceforge.net/labels">{names}</labels>'
    Path(path).with_suffix(".labels").write_text(xml)
    return Y


def rows_of(arff):
    """The data lines of an ARFF text."""
    return [line for line in arff.split("@data")[1].splitlines() if line]
