"""Rows with equal features, against pandas."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

import mlstrat_weka as ms
from mlstrat_weka.splitting.review.duplicates import duplicates

X = np.random.default_rng(0).choice([0, 0, 1, 2.5, np.nan], (600, 4))
FRAME = pd.DataFrame(X, columns=list("pqrs"))


def by_pandas(frame):
    return frame.groupby(list(frame), sort=False, dropna=False).ngroup().tolist()


@pytest.mark.parametrize(
    "form",
    [
        *(np.array, np.ndarray.tolist, np.float32, scipy.sparse.csr_array, scipy.sparse.coo_matrix),
        *(pd.DataFrame, pl.DataFrame),
        lambda X: list(map(str, X)),
        lambda X: ms.load(X, np.arange(600) % 2),
    ],
)
def test_every_container_gives_the_groups_of_pandas(form):
    assert duplicates(form(X)).tolist() == by_pandas(FRAME)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_a_file_is_compared_without_labels_and_ignored_columns(suffix, tmp_path):
    frame, path = FRAME.assign(id=range(600), y=np.arange(600) % 2), tmp_path / f"x.{suffix}"
    if suffix == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        getattr(frame, f"to_{suffix}")(path, index=False)
    assert duplicates(ms.load(path, "y", ignore="id")).tolist() == by_pandas(FRAME)
    with pytest.raises(ms.InputError, match="every row differs in 'id'"):
        duplicates(ms.load(path, "y"))


def test_values_count_and_not_their_spelling(tmp_path):
    header = (
        "@relation 'r: -C 1'\n@attribute y {0,1}\n@attribute a real\n@attribute b real\n@data\n"
    )
    (tmp_path / "x.arff").write_text(header + "0,1,0\n{0 1,1 1.0}\n1,1e0,-0\n0,0,1\n")
    (tmp_path / "x.csv").write_text("y,a,b\n0,1,0\n1,1.0,0\n1,1e0,-0\n0,0,1\n")
    for data in ms.load(tmp_path / "x.arff"), ms.load(tmp_path / "x.csv", "y"):
        assert duplicates(data).tolist() == [0, 0, 0, 1]
    assert duplicates(np.array([2**60, 2**60 + 1, 2**60])).tolist() == [0, 1, 0]


def test_a_file_is_never_held_whole(tmp_path):
    path = tmp_path / "x.csv"
    path.write_text("y,text\n" + "".join(f"{row % 2},{row:x>2000}\n" for row in range(4000)))
    data = ms.load(path, "y")
    tracemalloc.start()
    numbers = duplicates(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert numbers[-1] == 3999
    assert peak < path.stat().st_size / 2


@pytest.mark.parametrize(("name", "flags"), [("enron", []), ("genbase", ["--ignore=protein"])])
def test_describe_counts_as_pandas_does(name, flags, datasets, mlstrat):
    path = datasets / f"{name}.arff"
    features = ms.load(path, ignore="protein" if flags else None).features
    frame = pd.DataFrame(features.toarray() if scipy.sparse.issparse(features) else features)
    result = json.loads(mlstrat("describe", path, *flags, "--json")[1])
    assert result["duplicate_rows"] == frame.duplicated(keep=False).sum() > 0
    assert result["duplicate_rows"] - result["duplicate_sets"] == frame.duplicated().sum()
