"""Samples of every public object that can be pickled, and of a stored split, from generated data.

At a release, run this file with the oldest allowed libraries, whose pickles the newer ones read.
It writes ``objects-VERSION.pickle``. It uses public names alone, so that any release can run it.
"""

import io
import json
import os
import pickle
import tempfile
from contextlib import chdir
from pathlib import Path, PurePath

import numpy as np
import pandas as pd
import scipy.sparse

import mlstrat_weka as ms

ROWS = np.arange(40)
Y = (ROWS[:, None] % [2, 3, 7] == 0).astype(int)
X = np.column_stack([ROWS % 2 + ROWS % 5 / 4, ROWS % 3 + ROWS % 11 / 8])
FRAME = pd.DataFrame({"id": ROWS // 2, "u": X[:, 0], "v": X[:, 1]}).join(
    pd.DataFrame(Y, columns=list("abc"))
)
LOADS = {
    "ARFF": (["rows.arff"], None, {"ignore": "id"}),
    "CSV": (["rows.csv"], "a:c", {"ignore": "id"}),
    "two files": (["rows.csv", "more.csv"], "a:c", {}),
    "tags": (["tags.tsv"], "tags", {"tag_separator": "|"}),
    "Parquet": (["rows.parquet"], "a:c", {"ignore": "id"}),
    "JSON Lines": (["rows.jsonl"], "a:c", {"ignore": "id"}),
    "LibSVM": (["rows.svm"], None, {}),
    "JSON array": (["rows.json"], None, {"select": "tags[]"}),
    "fastText": (["rows.txt"], None, {}),
}
_CAME_AFTER = {"JSON Lines": (0, 1), "LibSVM": (0, 1), "JSON array": (0, 2), "fastText": (0, 2)}
IDS, PATIENTS = np.char.add("image", ROWS.astype(str)), np.char.add("p", (ROWS // 2).astype(str))
SCORES = pd.DataFrame(
    {"dataset": ROWS[:12] // 2, "learner": [*"xy"] * 6, "micro_f1": X[:12, 0] / 2}
)
LEARNERS = ["BR", "MLkNN k=3", "RAkEL subset=2 base='J48 -C 0.1'", "PS", "CLR", "HOMER", "LP"]
# Between them, their models hold the Java classes that came with 0.4.0.
NEW_MODEL_CLASSES = [
    *("BR", "CC", "ECC models=2", "LP", "RAkEL subset=2", "BRkNN k=3", "HOMER", "BPMLL hidden=2"),
    *("AdaBoostMH rounds=5", "RCut over=MMP", "RCut over=SelectMax", "RCut over=MLPP"),
    *("BR top_features=1 filter=Standardize", "RCut over=SelectRandom"),
]
RELEASE = tuple(map(int, ms.__version__.split(".")[:2]))
_MODIFIED = 10**18


def write_files(folder, contents):
    """A data set notices a changed file by its time, so every copy gets the same one."""
    for name, content in contents.items():
        Path(folder, name).write_bytes(content)
        os.utime(Path(folder, name), ns=(_MODIFIED, _MODIFIED))


def loads(content, folder):
    """As ``pickle.loads``, but for the paths, which lead into the folder."""
    unpickler = _Unpickler(io.BytesIO(content))
    unpickler.folder = Path(folder)
    return unpickler.load()


def dumps(thing):
    content = io.BytesIO()
    _Pickler(content, protocol=4).dump(thing)
    return content.getvalue()


class _Pickler(pickle.Pickler):
    def persistent_id(self, thing):
        return thing.name if isinstance(thing, PurePath) else None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name):
        return self.folder / name


def files():
    rows = FRAME.to_csv(index=False, header=False, lineterminator="\n")
    numeric = "".join(f"@attribute {name} numeric\n" for name in ("id", "u", "v"))
    binary = "".join(f"@attribute {name} {{0,1}}\n" for name in "abc")
    tags = ["|".join(np.array(list("abc"))[row == 1]) for row in Y]
    ids = [",".join(map(str, row.nonzero()[0])) for row in Y]
    records = [
        {"u": u, "tags": t.split("|") if t else []} for u, t in zip(X[:, 0], tags, strict=True)
    ]
    coco = {
        "images": [{"id": row, "file_name": name} for row, name in enumerate(IDS.tolist())],
        "annotations": [{"image_id": r, "category_id": c} for r, c in np.argwhere(Y).tolist() * 2],
        "categories": [{"id": number, "name": name} for number, name in enumerate("abc")],
    }
    texts = {
        "rows.json": json.dumps(records),
        "rows.txt": "".join(f"__label__{t.replace('|', ' __label__') or 'd'} word\n" for t in tags),
        "boxes.json": json.dumps(coco),
        "rows.arff": f"@relation 'rows: -C -3'\n{numeric}{binary}@data\n{rows}",
        "rows.csv": f"A title\n\nid,u,v,a,b,c\n{rows}",
        "more.csv": f"id,u,v,a,b,c\n{rows}",
        "tags.tsv": "u\ttags\n" + "".join(map("{}\t{}\n".format, X[:, 0], tags)),
        "rows.jsonl": FRAME.to_json(orient="records", lines=True),
        "rows.svm": "40 2 3\n" + "".join(map("{} 0:{} 1:{}\n".format, ids, *X.T)),
    }
    parquet = FRAME.to_parquet(index=False)
    return {name: text.encode() for name, text in texts.items()} | {"rows.parquet": parquet}


def data_sets():
    """Of the files in the working folder."""
    kinds = [kind for kind in LOADS if _CAME_AFTER.get(kind, ()) < RELEASE]
    made = {kind: ms.load(*LOADS[kind][:2], **LOADS[kind][2]) for kind in kinds}
    made["arrays"] = ms.load(X, Y)
    made["sparse"] = ms.load(scipy.sparse.csr_matrix(X), Y)
    made["frame"] = ms.load(FRAME, ["a", "b", "c"])
    made["read whole"] = ms.load("rows.arff")
    ms.weka_parts(made["read whole"], ms.stratify(Y, 2, method="random"))
    if RELEASE > (0, 1):
        made["some rows"] = made["CSV"].take(ROWS[::2])
    return made


def splits():
    made = {
        "unscored": ms.stratify(Y, 4),
        "scored": ms.stratify(Y, (0.75, 0.25), method="iterative"),
        "grouped": ms.stratify(Y, 2, groups=ROWS // 2),
        "made elsewhere": ms.Split.from_assignment(Y, ROWS % 3),
    }
    if RELEASE > (0, 1):
        made["named"] = ms.stratify(Y, {"train": 0.8, "test": 0.2}, balance=ROWS % 4)
        made["counts"] = ms.stratify(Y * 3, 2, counts=True, fixed=[0, 1] + [-1] * 38)
        made["unknown"] = ms.stratify(np.where(np.eye(40, 3), np.nan, Y), 2, missing="unknown")
    if RELEASE > (0, 2):
        made["extended"] = extended()
        made["test and folds"] = ms.stratify(Y, 3, test_size=0.25, equal_chance=True)
        made["boxes"] = ms.stratify(ms.load("boxes.json"), 2, cover=2)
    if RELEASE > (0, 3):
        copies = np.char.add(np.char.add(PATIENTS, ".rf."), IDS)
        made["copies"] = ms.stratify(Y, 2, ids=copies)
        made["checked"] = ms.check(ms.load(FRAME, ["a", "b", "c"]), ROWS % 2, groups="id")
    str(made["scored"])
    return made


def extended():
    """It remembers five patients whose rows are gone."""
    first = ms.stratify(Y[:30], 2, ids=IDS[:30], groups=PATIENTS[:30])
    return ms.stratify(Y[10:], 2, ids=IDS[10:], groups=PATIENTS[10:], fixed=first)


def stored_split(folder):
    """The files of a split with ids and groups, and the part that each row was ever given."""
    first, split = ms.stratify(Y[:30], 2, ids=IDS[:30], groups=PATIENTS[:30]), extended()
    split.save(folder)
    contents = {path.name: path.read_bytes() for path in folder.iterdir()}
    return contents, [*first.assignment[:10].tolist(), *split.assignment.tolist()]


def splitters():
    options = {"method": "hybrid", "random_state": 3}
    return {
        "k-fold": ms.MultilabelStratifiedKFold(4, shuffle=True, **options),
        "repeated": ms.RepeatedMultilabelStratifiedKFold(2, n_repeats=2, **options),
        "shuffle": ms.MultilabelStratifiedShuffleSplit(
            2, test_size=0.25, method="labelset", random_state=3
        ),
    }


def evaluations():
    data, options = ms.load(X, Y), {"method": "random"}
    tuned = RELEASE > (0, 2) and ms.cross_validate(data, "MLkNN k=2|3", 2, **options)
    return ({"tuned": tuned} if tuned else {}) | {
        "folds": ms.cross_validate(data, "BR", 2, **options),
        "predictions": ms.cross_validate(data, "BR", 2, predictions=True, repeats=2, **options),
        "two learners": ms.cross_validate(data, ["BR", "MLkNN k=3"], (0.7, 0.3), **options),
    }


def estimators():
    if RELEASE == (0, 1):
        return {}
    learners = NEW_MODEL_CLASSES if RELEASE > (0, 3) else []
    return {
        **{text: ms.MulanClassifier(text).fit(X, Y) for text in learners},
        "Mulan": ms.MulanClassifier("MLkNN", k=3).fit(X, Y),
        "MEKA": ms.MekaClassifier("CC").fit(FRAME[["u", "v"]], FRAME[["a", "b", "c"]]),
        "unfitted": ms.MulanClassifier("MLkNN", k=3),
    }


def others():
    ms.start_jvm()
    from weka.classifiers import Classifier

    made = {name: getattr(ms, name) for name in ms.__all__ if name != "__version__"}
    made |= {f"Learner {text}": ms.Learner(text) for text in LEARNERS}
    made["Learner with an object"] = ms.Learner("BR", Classifier("weka.classifiers.trees.J48"))
    made |= {"describe()": ms.describe(Y), "quality": ms.stratify(Y, 3, method="random").quality}
    made["labels"] = ms.load(X, Y).labels
    if RELEASE > (0, 2):
        made |= {"ranking": ms.rank(SCORES), "detection set": ms.load("boxes.json")}
    try:
        ms.stratify([[0, None], [1, 1]], 2)
    except ms.InputError as error:
        made["error"] = error
    return made


def results_of(thing):
    """What a user could see of it, as plain data."""
    if isinstance(thing, ms.Split):
        seen = {"assignment": thing.assignment.tolist(), "options": thing.options}
        return seen | thing.quality.to_dict() | {"lpd": thing.quality.lpd}
    if isinstance(thing, ms.Evaluation):
        return thing.scores.to_dict("list")
    if hasattr(thing, "label_names_"):
        seen = {"labels": thing.predict(X).tolist()}
        if "confidences" in thing.predictions(X):
            seen["confidences"] = thing.predict_proba(X).tolist()
        return seen
    if hasattr(thing, "get_n_splits") and not isinstance(thing, type):
        return {"folds": [test.tolist() for _, test in thing.split(Y, Y)]}
    return {}


def sample():
    contents, pickles, results = files(), {}, {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_files(folder, contents)
        for make in data_sets, splits, splitters, evaluations, estimators, others:
            made = make()
            pickles[make.__name__] = {name: dumps(thing) for name, thing in made.items()}
            results[make.__name__] = {name: results_of(thing) for name, thing in made.items()}
        stored = stored_split(Path("stored")) if RELEASE > (0, 2) else None
    return {"files": contents, "pickles": pickles, "results": results, "stored split": stored}


if __name__ == "__main__":
    path = Path(__file__).with_name(f"objects-{ms.__version__}.pickle")
    path.write_bytes(pickle.dumps(sample(), protocol=4))
