"""Small generated data sets, and a learner in NumPy that stands in for Mulan."""

import numpy as np

from mlstrat_weka.errors import JavaError
from mlstrat_weka.evaluation.running.task import Outcome
from mlstrat_weka.formats.loading import load
from mlstrat_weka.study.thesis.protocol import Subject


def arrays(seed, rows=120, rates=(0.5, 0.3, 0.2, 0.02)):
    """Features, and labels that depend on them. Each label is on its rate's share of the rows."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5)).round(3)
    signal = X @ rng.normal(size=(5, len(rates))) + rng.normal(size=(rows, len(rates)))
    return X, (signal.argsort(axis=0).argsort(axis=0) < np.round(rows * np.array(rates))) * 1


def write_arff(path, seed=0, **shape):
    X, Y = arrays(seed, **shape)
    lines = [
        f"@relation 'made up: -C {Y.shape[1]}'",
        *(f"@attribute y{label} {{0,1}}" for label in range(Y.shape[1])),
        *(f"@attribute x{feature} numeric" for feature in range(X.shape[1])),
        "@data",
        *(",".join(map(str, [*y, *x])) for x, y in zip(X, Y, strict=True)),
    ]
    path.write_text("\n".join(lines) + "\n")
    return path


def subject(name, seed=0, size=24, **shape):
    return Subject(name, load(*arrays(seed, **shape)), size, "--size")


class StandIn:
    """A runner whose scores are noise, fixed by the task's rows. It finishes in reverse order."""

    def __init__(self, fails=lambda task: False, scores=lambda task: {}):
        self.fails, self.scores, self.tasks = fails, scores, []

    def __call__(self, tasks):
        self.tasks += tasks
        for index, task in reversed(list(enumerate(tasks))):
            yield index, JavaError(self.fails(task)) if self.fails(task) else self.outcome(task)

    def outcome(self, task):
        noise = np.random.default_rng([*task.train, *task.test]).random(len(task.measures))
        absent = int((task.data.labels.take(task.test).counts == 0).sum())
        scores = dict(zip(task.measures, noise.tolist(), strict=True)) | self.scores(task)
        if absent:
            scores["macro_auc"] = float("nan")
        return Outcome(scores, absent, 0.1)
