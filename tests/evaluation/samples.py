"""Small generated data sets, and ways to watch processes."""

import time

import numpy as np
import psutil

import mlstrat_weka as ms

# Trains for hours on any data.
ENDLESS = "BR base='weka.classifiers.functions.MultilayerPerceptron -N 2000000000'"
# Probabilities from an SVM solver: LibLINEAR trains, and then refuses to predict.
BROKEN = "BR base='weka.classifiers.functions.LibLINEAR -S 1 -P'"


def learnable(rows=60, rates=(0.5, 0.4, 0.3, 0.2), seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.random((rows, len(rates))) < rates
    features = np.hstack([labels + rng.normal(0, 0.6, labels.shape), rng.normal(size=(rows, 2))])
    return ms.load(features, labels)


def write_awkward_arff(folder, weights=False):
    """Missing values, a three-way nominal, dense and sparse rows, labels in the middle.

    Label d has one positive row and label e has none.
    """
    rng = np.random.default_rng(1)
    lines = ["@relation awkward", "@attribute x numeric", "@attribute a {0,1}"]
    lines += ["@attribute colour {red,green,blue}", "@attribute b {0,1}", "@attribute y numeric"]
    lines += [f"@attribute {name} {{0,1}}" for name in ("c", "word", "d", "e")] + ["@data"]
    for row in range(80):
        a, b, c, word = (rng.random(4) < 0.4).astype(int)
        x, y = a + rng.normal(0, 0.7), b - c + rng.normal(0, 0.7)
        cells = [x, a, rng.choice(["red", "green", "blue"]), b, y, c, word, int(row == 5), 0]
        for column in (0, 2, 4, 6):
            if rng.random() < 0.1:
                cells[column] = "?"
        stored = (f"{i} {cell}" for i, cell in enumerate(cells) if cell not in (0, "red"))
        text = "{" + ",".join(stored) + "}" if row % 2 else ",".join(map(str, cells))
        lines.append(text + (",{2.5}" if weights and row % 7 == 0 else ""))
    arff, xml = folder / "awkward.arff", folder / "awkward.xml"
    arff.write_text("\n".join(lines) + "\n")
    labels = "".join(f'<label name="{name}"/>' for name in "abcde")
    xml.write_text(f'<labels xmlns="http://mulan.sourceforge.net/labels">{labels}</labels>')
    return arff, xml


def write_hierarchy(folder, rows):
    """Each row is x, then lion (a cat), plant, cat (an animal) and animal."""
    arff, xml = folder / "tree.arff", folder / "tree.xml"
    labels = [f"@attribute {name} {{0,1}}" for name in ("lion", "plant", "cat", "animal")]
    data = [",".join(map(str, row)) for row in rows]
    arff.write_text("\n".join(["@relation tree", "@attribute x real", *labels, "@data", *data]))
    xml.write_text(
        '<labels xmlns="http://mulan.sourceforge.net/labels"><label name="plant"/>'
        '<label name="animal"><label name="cat"><label name="lion"/></label></label></labels>'
    )
    return arff, xml


def fold_processes(pid=None):
    """The live child processes that score folds, below this process or another."""
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        if (
            is_running(process)
            and "mlstrat_weka.evaluation.running.child_program" in process.cmdline()
        ):
            found.append(process)
    return found


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value
