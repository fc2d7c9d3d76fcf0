"""The commands as whole processes, each beside a script that a user would write instead.

Left out are those that read no data of the user's, such as ``doctor``, ``demo`` and ``study``.
"""

import subprocess
import sys

from benchmarks.whole_job.inputs import Cost

# A child's peak memory counts from its parent's size, so a small process starts it.
_MEASURE = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_READ = """
import sys, pandas as pd
frame, n_labels = pd.read_csv(sys.argv[1]), int(sys.argv[2])
X, Y = frame.iloc[:, :-n_labels].to_numpy(), frame.iloc[:, -n_labels:].to_numpy()
"""
_SPLIT = """
from iterstrat.ml_stratifiers import MultilabelStratifiedShuffleSplit
train, test = next(MultilabelStratifiedShuffleSplit(1, test_size=0.2).split(X, Y))
"""
_MODEL = """
import joblib
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
model = OneVsRestClassifier(LogisticRegression(solver="liblinear"))
"""
_SCORE = """
from sklearn import metrics
confidences = model.fit(X[train], Y[train]).predict_proba(X[test])
metrics.classification_report(Y[test], confidences > 0.5)
metrics.label_ranking_loss(Y[test], confidences), metrics.roc_auc_score(Y[test], confidences)
"""
_WRITE_TEST = "frame.iloc[test].to_csv('test.csv')\n"
_WRITE_TRAIN = "frame.iloc[train].to_csv('train.csv')\n"
_TRAIN = "joblib.dump(model.fit(X, Y), 'model.joblib')"
_PREDICT = "pd.DataFrame(joblib.load('model.joblib').predict_proba(X)).to_csv('predicted.csv')"
_DESCRIBE = "Y.sum(axis=0), frame.duplicated()"


def cost(process):
    """Of one run. ``process`` gives its folder and Python's arguments."""
    folder, arguments = process()
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(*map(float, done.stdout.split()))


def jobs(given):
    """As in ``functions``. ``check`` needs ``split`` to have run, and ``predict`` ``train``."""

    def job(words, peer_name, *steps):
        command, *flags = words.split()
        if command != "predict":
            flags += [f"--labels={-given.n_labels}"]

        def ours():
            return given.folder, ["-m", "mlstrat_weka", command, *flags, given.csv]

        def peer():
            return given.folder, ["-c", _READ + "".join(steps), given.csv, given.n_labels]

        return f"mlstrat {command}", peer_name, ours, peer

    holdout = "--proportions=80,20"
    writing, learning = "pandas, iterstrat, to_csv", "pandas, iterstrat, scikit-learn"
    return [
        job("describe", "read_csv, duplicated", _DESCRIBE),
        job("convert --to=meka --out=table-meka.arff", "read_csv, to_csv", "frame.to_csv('a.csv')"),
        job(f"split {holdout} --out=split", writing, _SPLIT, _WRITE_TRAIN, _WRITE_TEST),
        job(f"sample --size={given.n_rows // 5} --out=sample", writing, _SPLIT, _WRITE_TEST),
        job("check --assignment=split", "read_csv, duplicated", _DESCRIBE),
        job(f"compare {holdout}", "pandas, iterstrat", _SPLIT),
        job(f"evaluate {holdout}", learning, _SPLIT, _MODEL, _SCORE),
        job("train --out=model", "pandas, scikit-learn", _MODEL, _TRAIN),
        job("predict --out=predictions.csv model", "pandas, scikit-learn", _MODEL, _PREDICT),
        job(
            "rank --learner=BR --learner=CC --folds=2 --out=rank",
            learning,
            _SPLIT,
            _MODEL,
            _SCORE * 4,
        ),
    ]
