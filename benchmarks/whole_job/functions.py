"""The public functions, each beside what a user would write instead or a stated baseline.

Left out are those that only make a Java object, such as ``weka_filter``, and the two that other
benchmarks time: ``MekaClassifier`` and the learners. ``rank`` and ``load_model`` run as commands.
"""

import io
import time
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
from iterstrat import ml_stratifiers
from scipy.io.arff import loadarff
from sklearn import metrics
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

import mlstrat_weka as ms
from benchmarks.whole_job.inputs import Cost
from mlstrat_weka.cli.main import main
from mlstrat_weka.labels import as_labels

_ROUNDS, _ENOUGH_SECONDS = 5, 0.3


def cost(work):
    """The best of a few rounds, after one that makes the input and loads the libraries."""
    work()
    times = []
    while len(times) < _ROUNDS and sum(times) < _ENOUGH_SECONDS:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return Cost(min(times))


def jobs(given):
    """Each has a name, its peer's name, our work and the peer's."""
    return [*_reading(given), *_in_memory(given), *_splitting(given), *_learning(given)]


def _reading(given):
    readers = {
        "csv": ("read_csv", pd.read_csv),
        "untidy_csv": ("read_csv", pd.read_csv),
        "parquet": ("read_parquet", pd.read_parquet),
        "json_lines": ("read_json", lambda path: pd.read_json(path, lines=True)),
        "arff": ("loadarff", lambda path: pd.DataFrame(loadarff(path)[0])),
    }
    for form, (peer_name, read) in readers.items():
        yield from _reading_of(given, form, peer_name, read)
    yield (
        "load(libsvm).features",
        "load_svmlight_file",
        lambda: ms.load(given.libsvm).features,
        lambda: load_svmlight_file(given.libsvm, multilabel=True),
    )
    out = given.folder / "converted"
    flags = [f"--labels={-given.n_labels}", "--to=meka", f"--out={out}", "--force"]
    yield (
        "convert(csv)",
        "read_csv, to_csv",
        lambda: _quietly(["convert", str(given.csv), *flags]),
        lambda: pd.read_csv(given.csv).to_csv(out / "peer.csv", index=False),
    )


def _quietly(command):
    with redirect_stdout(io.StringIO()):
        if main(command):
            raise SystemExit(f"mlstrat {command[0]} failed")


def _reading_of(given, form, peer_name, read):
    yield (
        f"load({form}).features",
        peer_name,
        lambda: given.load(getattr(given, form)).features,
        lambda: read(getattr(given, form)),
    )
    yield (
        f"describe({form})",
        f"{peer_name}, duplicated",
        lambda: ms.describe(given.load(getattr(given, form))),
        lambda: read(getattr(given, form)).duplicated(),
    )


def _in_memory(given):
    binarize = MultiLabelBinarizer(sparse_output=True).fit_transform
    yield (
        "duplicates(array)",
        "duplicated",
        lambda: ms.duplicates(given.tall_array),
        lambda: given.tall_frame.duplicated(),
    )
    yield (
        "duplicates(frame)",
        "duplicated",
        lambda: ms.duplicates(given.tall_frame),
        lambda: given.tall_frame.duplicated(),
    )
    yield (
        "duplicates(texts)",
        "duplicated",
        lambda: ms.duplicates(given.texts),
        lambda: given.text_frame.duplicated(),
    )
    yield (
        "lists of tags",
        "MultiLabelBinarizer",
        lambda: as_labels(given.tags),
        lambda: binarize(given.tags),
    )
    yield (
        "joined tags",
        "str.split, MultiLabelBinarizer",
        lambda: as_labels(given.joined_tags, tag_separator="|"),
        lambda: binarize(given.joined_tags.str.split("|")),
    )
    yield (
        "load(frame)",
        "DataFrame.copy, to_numpy",
        lambda: given.load(given.frame),
        lambda: given.frame.copy().to_numpy(),
    )


def _splitting(given):
    X, Y, folder = given.X, given.Y, given.folder / "parts"

    def iterative_folds():
        return list(ml_stratifiers.MultilabelStratifiedKFold(5).split(X, Y))

    def iterative_holdout():
        splitter = ml_stratifiers.MultilabelStratifiedShuffleSplit(1, test_size=0.2)
        return [X[rows] for rows in next(splitter.split(X, Y))]

    def write_folds():
        for fold, rows in pd.read_csv(given.csv).groupby(given.split.assignment):
            rows.to_csv(given.folder / f"fold{fold}.csv", index=False)

    def audit():
        given.frame.groupby(given.split.assignment).sum()
        given.frame.duplicated()

    folds, holdout = "iterstrat's folds", "iterstrat's hold-out"
    repeated = ms.RepeatedMultilabelStratifiedKFold(n_splits=5, n_repeats=1)
    shuffled = ms.MultilabelStratifiedShuffleSplit(1, test_size=0.2)
    yield "stratify", folds, lambda: ms.stratify(Y, 5), iterative_folds
    yield "KFold", folds, lambda: list(ms.MultilabelStratifiedKFold(5).split(X, Y)), iterative_folds
    yield "RepeatedKFold", folds, lambda: list(repeated.split(X, Y)), iterative_folds
    yield "compare", folds, lambda: ms.compare(Y, 5), iterative_folds
    yield "ShuffleSplit", holdout, lambda: list(shuffled.split(X, Y)), iterative_holdout
    yield "sample", holdout, lambda: ms.sample(Y, len(Y) // 5), iterative_holdout
    yield "train_test_split", holdout, lambda: ms.train_test_split(X, Y), iterative_holdout
    yield "check", "groupby, duplicated", lambda: ms.check(given.data, given.split), audit
    yield (
        "write_parts",
        "read_csv, to_csv",
        lambda: ms.write_parts(given.load(given.csv), given.split, folder, force=True),
        write_folds,
    )
    record = given.folder / "record"

    def load_split():
        if not record.exists():
            ms.write_parts(given.load(given.csv), given.split, record)
        ms.load_split(record, Y)

    yield "load_split", "read_csv", load_split, lambda: pd.read_csv(record / "assignment.csv")


def _learning(given):
    X, Y = given.X, given.Y
    confidences = 0.3 * Y + 0.7 * np.random.default_rng(0).random(Y.shape)
    predicted = confidences > 0.5

    def scores():
        for measure in metrics.hamming_loss, metrics.accuracy_score:
            measure(Y, predicted)
        for average in "micro", "macro", "samples":
            metrics.precision_recall_fscore_support(Y, predicted, average=average)
        for measure in metrics.label_ranking_loss, metrics.coverage_error, metrics.roc_auc_score:
            measure(Y, confidences)

    def fit_and_predict(train=slice(None), test=slice(None)):
        model = OneVsRestClassifier(LogisticRegression(solver="liblinear"))
        return model.fit(X[train], Y[train]).predict_proba(X[test])

    def copy_folds():
        return [(X[train], X[test]) for train, test in given.split.folds()]

    yield (
        "score",
        "sklearn.metrics",
        lambda: ms.score(Y, predicted, confidences=confidences),
        scores,
    )
    yield (
        "MulanClassifier",
        "OneVsRestClassifier",
        lambda: ms.MulanClassifier().fit(X, Y).predict_proba(X),
        fit_and_predict,
    )
    yield (
        "cross_validate",
        "OneVsRestClassifier",
        lambda: ms.cross_validate(given.data, folds=given.split),
        lambda: [fit_and_predict(*rows) for rows in given.split.folds()],
    )
    for hand_over in ms.weka_parts, ms.weka_folds, ms.mulan_parts, ms.mulan_folds:
        yield (
            hand_over.__name__,
            "X[train], X[test]",
            lambda hand_over=hand_over: hand_over(given.data, given.split),
            copy_folds,
        )
