"""A label matrix, saved in every form that pandas, polars and pyarrow write, and read back."""

import os
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

import mlstrat_weka as ms
from tests.formats.samples import label_columns

EXAMPLES = int(os.environ.get("MLSTRAT_ROUND_TRIPS", "6"))
NAMES = ["barn owl", "jay", "it's", 'a "b"', "héron", "401.9", "x:y", "[z]", "N", "c\\d", "a, b"]
IDS = [0, 1, 2, 3, 7, 10, 11, 300]


def forms(Y, names, ids):
    """Each form's columns, the options that a user would pass, and the labels' names."""
    places = [str(place) for place in range(Y.shape[1])]
    yield {name: Y[:, c].tolist() for c, name in enumerate(names)}, {}, names
    for labels in (names, ids):
        lists = [[labels[c] for c in np.flatnonzero(row)] for row in Y]
        joined = ["|".join(map(str, row)) for row in lists]
        yield {"y": lists}, {}, list(map(str, labels))
        yield {"y": joined}, {"tag_separator": "|"}, list(map(str, labels))
    for kind in (int, float, bool):
        yield {"y": Y.astype(kind).tolist()}, {}, places


def saved(columns, folder):
    """The files that each library writes, and the containers themselves."""
    columns = {"id": list(range(len(next(iter(columns.values()))))), **columns}
    table, polars, pandas = pa.table(columns), pl.DataFrame(columns), pd.DataFrame(columns)
    arrays = table.to_pandas()  # Its lists are NumPy arrays, which print with no commas.
    writers = {
        "lists.csv": pandas.to_csv,
        "arrays.csv": lambda path: arrays.to_csv(path, index=False),
        "arrays.tsv": lambda path: arrays.to_csv(path, sep="\t"),
        "pandas.jsonl": lambda path: pandas.to_json(path, orient="records", lines=True),
        "pandas.parquet": pandas.to_parquet,
        "polars.ndjson": polars.write_ndjson,
        "polars.parquet": polars.write_parquet,
        "arrow.parquet": lambda path: pq.write_table(table, path),
    }
    if not any(dtype.is_nested() for dtype in polars.dtypes):
        writers["polars.csv"] = polars.write_csv
        writers["polars.tsv"] = lambda path: polars.write_csv(path, separator="\t")
        writers["arrow.csv"] = lambda path: pyarrow.csv.write_csv(table, path)
    for name, write in writers.items():
        write(folder / name)
        yield name, folder / name, list(columns)[1:]
    for name, frame in {"pandas": arrays, "polars": polars, "arrow": table}.items():
        yield (
            name,
            np.zeros(len(frame)),
            frame.select(list(columns)[1:]) if name != "pandas" else frame.iloc[:, 1:],
        )


@st.composite
def cases(draw):
    n_rows, n_labels = draw(st.integers(2, 7)), draw(st.integers(2, 4))
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    Y = rng.random((n_rows, n_labels))
    # Rows with equally many labels are the ones that could pass for vectors.
    each = draw(st.sampled_from([None, None, 1, 2]))
    Y = Y < 0.5 if each is None else Y.argsort(axis=1) < each
    names = rng.choice(NAMES, n_labels, replace=False).tolist()
    return Y.astype(int), names, sorted(rng.choice(IDS, n_labels, replace=False).tolist())


@settings(max_examples=EXAMPLES, phases=[Phase.explicit, Phase.generate])
@given(cases())
@example((np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1]]), NAMES[:3], [0, 1, 2]))
@example((np.array([[1, 1], [0, 1], [0, 0]]), NAMES[:2], [0, 1]))
@example((np.array([[0, 1], [0, 1]]), ["jay", "N"], [7, 10]))
def test_each_form_gives_the_same_labels_or_an_error(tmp_path_factory, case):
    Y, folder = case[0], tmp_path_factory.mktemp("forms")
    for columns, options, names in forms(*case):
        expected = {name: rows for name, rows in zip(names, Y.T.tolist(), strict=True) if any(rows)}
        # Only these have no tag at all, or two meanings.
        may_refuse = not Y.any() or columns.get("y") in ([[0, 1]] * len(Y), ["0|1"] * len(Y))
        for writer, source, labels in saved(columns, folder):
            try:
                with warnings.catch_warnings(action="ignore"):
                    warnings.filterwarnings("error", r"every row is \[0, 1\]")
                    found = label_columns(ms.load(source, labels, **options))
            except (ms.InputError, UserWarning):
                assert may_refuse, (writer, columns)
                continue
            assert {n: rows for n, rows in found.items() if any(rows)} == expected, (
                writer,
                columns,
            )
