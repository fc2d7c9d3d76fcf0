"""pandas reads an empty cell of joined tags as a null."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import mlstrat_weka as ms
from mlstrat_weka.labels import as_labels

CELLS = ["a|b", None, "a", None]


def from_file(suffix):
    def read(folder, **options):
        frame, path = pd.DataFrame({"t": CELLS}), folder / f"x.{suffix}"
        if suffix == "parquet":
            frame.to_parquet(path)
        else:
            frame.to_json(path, orient="records", lines=True)
        return ms.load(path, "t", **options).labels

    return read


def from_memory(Y):
    return lambda folder, **options: as_labels(Y, **options)


@pytest.mark.parametrize(
    "read",
    [
        from_file("parquet"),
        from_file("jsonl"),
        lambda folder, **options: ms.load(pd.DataFrame({"t": CELLS}), "t", **options).labels,
        from_memory(CELLS),
        from_memory(["a|b", np.nan, "a", float("nan")]),
        *(from_memory(pd.Series(CELLS, dtype=kind)) for kind in (object, "string", "category")),
        from_memory(pl.Series(CELLS)),
        from_memory(pa.table({"t": CELLS})),
    ],
)
def test_a_null_among_joined_tags_is_no_tags_unless_it_is_unknown(read, tmp_path):
    with pytest.warns(UserWarning, match="2 of the tag cells are null") as caught:
        labels = read(tmp_path, tag_separator="|")
    assert len(caught) == 1
    assert labels.toarray().tolist() == [[1, 1], [0, 0], [1, 0], [0, 0]]
    assert read(tmp_path, tag_separator="|", missing="negative").digest() == labels.digest()
    unknown = read(tmp_path, tag_separator="|", missing="unknown").unknown
    assert unknown.toarray().tolist() == [[0, 0], [1, 1], [0, 0], [1, 1]]


def test_a_question_mark_beside_nulls_is_still_missing():
    with pytest.raises(ms.InputError, match="missing at row 2"):
        as_labels(["a|b", None, "?"], tag_separator="|")
