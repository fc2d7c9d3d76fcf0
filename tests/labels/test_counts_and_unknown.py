import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import mlstrat_weka as ms
from mlstrat_weka.labels import Labels, as_labels

COUNTS = np.array([[2, 0, 1], [0, 0, 0], [1, 3, 0], [0, 1, 1]])
TAGS = [["a", "c", "a"], [], ["b", "a", "b", "b"], ["c", "b"]]
GAPPED = np.array([[1, np.nan, 0], [0, 0, 1], [np.nan, np.nan, np.nan], [0, 1, 1]])


def amounts(labels):
    return sparse.csr_array((labels.amounts, labels.indices, labels.indptr), labels.shape).toarray()


def containers(Y):
    frame = pd.DataFrame(Y, columns=list("abc"))
    nullable = frame.astype("Int64")
    return {
        "array": Y,
        "list": Y.tolist(),
        "texts": Y.astype(str),
        "sparse": sparse.csr_array(Y),
        "DataFrame": frame,
        "nullable": nullable,
        "records": frame.to_records(index=False),
        "Series of vectors": pd.Series(list(Y)),
        "Series of list texts": pd.Series(map(str, Y)),
        "polars": pl.from_pandas(nullable),
        "Arrow": pa.table(nullable),
        "Arrow lists": pa.array(Y.tolist()),
    }


@pytest.mark.parametrize("form", containers(COUNTS))
def test_counts_in_every_container(form):
    labels = as_labels(containers(COUNTS)[form], counts=True)
    assert np.array_equal(amounts(labels), COUNTS)
    assert (labels.totals.tolist(), labels.counts.tolist()) == ([3, 4, 2], [2, 2, 2])
    assert as_labels(containers(COUNTS)[form]).hides_counts


@pytest.mark.parametrize("form", containers(GAPPED))
def test_unknown_labels_in_every_container(form):
    labels = as_labels(containers(GAPPED)[form], "unknown")
    assert np.array_equal(labels.toarray(), GAPPED == 1)
    assert np.array_equal(labels.unknown.toarray(), np.isnan(GAPPED))


@pytest.mark.parametrize(
    ("given", "separator"),
    [
        (TAGS, None),
        (list(map("|".join, TAGS)), "|"),
        ([["abc".index(tag) for tag in row] for row in TAGS], None),
    ],
)
def test_a_repeated_tag_counts_each_time(given, separator):
    assert np.array_equal(amounts(as_labels(given, counts=True, tag_separator=separator)), COUNTS)
    once = as_labels(given, tag_separator=separator)
    assert np.array_equal(once.toarray(), COUNTS > 0)
    with pytest.raises(ms.InputError, match=r"without counts=True\. Pass it to load"):
        as_labels(once, counts=True)


def test_a_missing_row_of_tags_leaves_every_unlisted_label_unknown():
    labels = as_labels([["a"], None, ["b", None], []], "unknown")
    assert labels.unknown.toarray().tolist() == [[0, 0], [1, 1], [1, 0], [0, 0]]


@pytest.mark.parametrize("value", [-1, 0.5, "many", np.inf, 2**53 + 2])
def test_what_is_no_count_is_refused(value):
    with pytest.raises(ms.InputError, match=r"column 'b' holds .*whole numbers from 0"):
        as_labels(pd.DataFrame({"a": [1, 2], "b": [1, value]}), counts=True)


def test_totals_are_exact_beyond_32_bits():
    labels = as_labels(np.full((3, 1), 2**31 - 1, np.int32), counts=True)
    assert labels.totals.tolist() == [3 * (2**31 - 1)]


def test_loaded_labels_are_never_read_again_as_something_that_they_lost():
    with pytest.raises(ms.InputError, match="without counts=True"):
        as_labels(as_labels(COUNTS), counts=True)
    with pytest.raises(ms.InputError, match='without missing="unknown"'):
        as_labels(as_labels(GAPPED, "negative").take([0, 1]), "unknown")
    with (
        pytest.warns(UserWarning, match="tag_separator"),
        pytest.raises(ms.InputError, match="tag_sep"),
    ):
        as_labels(as_labels(["a|b", "a"]), tag_separator="|")
    plain = as_labels(COUNTS > 0)
    assert as_labels(plain, "unknown", counts=True).digest() == plain.digest()


def test_loaded_labels_keep_what_they_have_unless_told_otherwise():
    labels = as_labels(GAPPED * 2, "unknown", counts=True)
    assert as_labels(labels) is labels
    assert as_labels(labels, "negative").unknown is None
    others = as_labels(GAPPED, "unknown"), as_labels(labels, "negative"), as_labels(GAPPED == 1)
    assert len({each.digest() for each in (labels, *others)}) == 4


def test_rows_and_columns_are_taken_with_their_counts_and_unknown_cells():
    Y, keep = GAPPED * [2, 3, 5], np.array([False, True, True])
    labels = as_labels(Y, "unknown", counts=True)
    for taken, cells in [(labels.take([3, 0, 0]), Y[[3, 0, 0]]), (labels.only(keep), Y[:, keep])]:
        assert np.array_equal(amounts(taken), np.nan_to_num(cells))
        assert np.array_equal(taken.unknown.toarray(), np.isnan(cells))
    both = amounts(labels.beside(as_labels(COUNTS > 0)))
    assert np.array_equal(both, np.hstack([np.nan_to_num(Y), COUNTS > 0]))


def test_rows_times_labels_may_pass_the_32_bits_of_numpy_1_on_windows(monkeypatch):
    arange = np.arange
    monkeypatch.setattr(np, "arange", lambda *ends, dtype=np.int32: arange(*ends, dtype=dtype))
    n = 70_000
    labels = Labels.from_pairs(np.arange(n), np.arange(n), n, [""] * n)
    assert np.array_equal(labels.indptr, arange(n + 1))
    assert (labels.entry_rows() * n).max() == (n - 1) * n
    assert labels.take([n - 1]).indices.tolist() == [n - 1]
