"""The forms in which people hold labels, and the right result for each."""

import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import mlstrat_weka as ms
from mlstrat_weka.labels import as_labels
from tests.generated_labels import counts_per_part, long_tailed

Y = long_tailed(60, 4, top=0.7)
NAMES = ["ant", "bee", "cat", "dog"]


def tags(container, names=NAMES):
    return [container(names[label] for label in np.flatnonzero(row)[::-1]) for row in Y]


def with_stored_zeros():
    matrix = sparse.csr_array(np.ones(Y.shape))
    matrix.data[:] = Y.ravel()
    return matrix


def with_unsorted_indices():
    mirrored = sparse.csr_array(Y[:, ::-1])
    return sparse.csr_array((mirrored.data, 3 - mirrored.indices, mirrored.indptr), Y.shape)


FORMS = {
    "list": Y.tolist(),
    "tuples": tuple(map(tuple, Y)),
    "list of arrays": list(Y),
    "bool": Y.astype(bool),
    "uint8": Y.astype(np.uint8),
    "float": Y.astype(float),
    "object": Y.astype(object),
    "column-major": np.asfortranarray(Y),
    "np.matrix": sparse.csr_matrix(Y).todense(),
    "DataFrame": pd.DataFrame(Y, index=[f"r{60 - row}" for row in range(60)]),
    "mixed DataFrame": pd.DataFrame(Y).astype({0: bool, 1: float, 2: "Int64", 3: "category"}),
    "nullable DataFrame": pd.DataFrame(Y).astype("boolean"),
    "sparse DataFrame": pd.DataFrame(Y).astype(pd.SparseDtype(int, 0)),
    "Series of vectors": pd.Series(list(Y)),
    **{
        f"{kind}_{flavour}": getattr(sparse, f"{kind}_{flavour}")(Y)
        for kind in ("csr", "csc", "coo", "lil", "dok", "bsr", "dia")
        for flavour in ("matrix", "array")
    },
    "stored zeros": with_stored_zeros(),
    "unsorted indices": with_unsorted_indices(),
    "-1/+1": 2 * Y - 1,
    "sparse -1/+1": sparse.csr_array(2 * Y - 1),
    "'0'/'1'": Y.astype(str),
    "list of '0'/'1'": Y.astype(str).tolist(),
    "yes/no": np.where(Y, "Yes", "no").tolist(),
    "true/false": pd.DataFrame(np.where(Y, "TRUE", "false")),
    "Y/N": np.where(Y, "Y", "N"),
    "t/f": np.where(Y, "t", "f"),
    "sets of names": tags(set),
    "sets of ids": tags(frozenset, [2, 10, 11, 300]),
    "lists of names": tags(list),
    "lists of codes": tags(list, ["250.0", "272.4", "401.9", "inf"]),
    "lists of ids": tags(list, [0, 1, 2, 3]),
    "Series of lists": pd.Series(tags(list), index=range(60, 0, -1)),
    "column of sets": pd.DataFrame({"tags": tags(set)}),
    "record array": pd.DataFrame(Y.astype("S1"), columns=NAMES)
    .astype("S1")
    .to_records(index=False),
    "polars frame": pl.DataFrame(Y).cast({"column_0": pl.Boolean, "column_1": pl.String}),
    "polars lists": pl.Series(tags(list)),
    "polars arrays": pl.Series(Y),
    "Arrow table": pa.table(dict(zip(NAMES, Y.T, strict=True))),
    "Arrow lists": pa.chunked_array([tags(list)]),
    "list texts": pd.Series(map(str, tags(list))),
    "vector texts": np.array(list(map(str, Y))),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_split_and_is_left_unchanged(form):
    given = FORMS[form]
    snapshot = pickle.dumps if sparse.issparse(given) else repr
    before = snapshot(given)
    assert np.array_equal(as_labels(given).toarray(), Y)
    assert np.array_equal(ms.stratify(given, 4).assignment, ms.stratify(Y, 4).assignment)
    assert snapshot(given) == before


def test_sparse_stays_sparse():
    # Dense, this would take 40 GB even as bytes.
    huge = sparse.eye_array(200_000, format="csr")
    assert ms.stratify(huge, 2).quality.exact


def test_lists_of_names_of_one_length_are_names():
    assert as_labels([["b", "a"], ["c", "a"]]).names == ("a", "b", "c")


@pytest.mark.parametrize("shape", [(-1,), (-1, 1)])
@pytest.mark.parametrize("values", [[0, 1], ["x", "y", "z"], [3, 7, 9, 10]], ids=str)
def test_one_column_is_ordinary_stratification(values, shape):
    y = np.repeat(values, [77, 26, 13, 9][: len(values)])
    for seed in range(5):
        assignment = ms.stratify(y.reshape(shape), (0.7, 0.3), seed=seed).assignment
        for value in values:
            assert abs(assignment[y == value].sum() - 0.3 * (y == value).sum()) < 1


@pytest.mark.parametrize("wrap", [np.array, np.ndarray.tolist, pd.DataFrame, sparse.csr_array])
def test_each_value_of_a_multiclass_column_is_a_label(wrap):
    rng = np.random.default_rng(0)
    columns = np.column_stack(
        [rng.integers(low, high, 200) for low, high in ((0, 5), (1, 3), (0, 2))]
    )
    labels = as_labels(wrap(columns))
    assert labels.names == ("0=0", "0=1", "0=2", "0=3", "0=4", "1=1", "1=2", "2")
    assignment = ms.stratify(wrap(columns), 5).assignment
    for column in columns.T[:2]:
        counts = counts_per_part(np.eye(5, dtype=int)[column], assignment)
        assert np.ptp(counts, axis=0).max() <= 1


def test_categories_are_classes():
    frame = pd.DataFrame({"size": pd.Categorical(["s", "m", "s"]), "ill": ["no", "maybe", "yes"]})
    assert as_labels(frame).names == ("size=m", "size=s", "ill=maybe", "ill=no", "ill=yes")


def test_fractions_are_refused_with_the_column():
    with pytest.raises(ms.InputError, match=r"column 'risk'.*0\.25.*Threshold.*bin"):
        ms.stratify(pd.DataFrame({"a": [0, 1, 0], "risk": [1, 0.25, 0.5]}), 2)


@pytest.mark.parametrize(
    "given",
    [
        np.array([[1, 0], [0, np.nan], [np.nan, 1]]),
        [["1", "0"], ["0", "?"], ["?", "1"]],
        [[1, 0], [0, None], [None, 1]],
        sparse.csr_array(np.array([[1, 0], [0, np.nan], [np.nan, 1]])),
        pd.DataFrame([[1, 0], [0, pd.NA], [pd.NA, 1]], dtype="Int64"),
        np.ma.masked_equal([[1, 0], [0, 9], [9, 1]], 9),
    ],
)
def test_missing_labels_name_the_first_place_and_the_option(given):
    with pytest.raises(ms.InputError, match=r"row 1 .*column '1'.*missing=\"negative\""):
        ms.stratify(given, 2)
    assert as_labels(given, "negative").toarray().tolist() == [[1, 0], [0, 0], [0, 1]]


def test_a_missing_row_of_names_is_refused_or_has_no_label():
    given = pd.Series([["a"], np.nan, ["a", "b"]])
    with pytest.raises(ms.InputError, match="missing at row 1"):
        as_labels(given)
    assert as_labels(given, "negative").toarray().tolist() == [[1, 0], [0, 0], [1, 1]]


def test_hugging_face_data_sets_and_their_columns():
    from datasets import Dataset

    data = Dataset.from_dict({"tags": tags(list), **dict(zip(NAMES, Y.T, strict=True))})
    for given in (data["tags"], data.select_columns(NAMES), data.with_format("numpy")["tags"]):
        assert np.array_equal(as_labels(given).toarray(), Y)


@pytest.mark.parametrize("container", [list, pd.Series, np.array, pl.Series, pa.array])
def test_joined_tags_need_their_separator(container):
    given = container(list(map("|".join, tags(list))))
    with pytest.warns(UserWarning, match=r"--tag-separator '\|' \(tag_separator="):
        as_labels(given, "negative")
    assert np.array_equal(as_labels(given, tag_separator="|").toarray(), Y)
    assert ms.describe(given, tag_separator="|") == ms.describe(Y)


@pytest.mark.parametrize(
    ("first", "separator", "cell"),
    [("a|b", "|", cell) for cell in ("?", "NA")]
    + [(["a", "b"], None, cell) for cell in (None, np.nan, pd.NA, "?", "NA")],
)
def test_a_missing_tag_cell_is_missing(first, separator, cell):
    with pytest.raises(ms.InputError, match="missing at row 1"):
        as_labels([first, cell], tag_separator=separator)
    labels = as_labels([first, cell], "negative", tag_separator=separator)
    assert labels.toarray().tolist() == [[1, 1], [0, 0]]


@pytest.mark.parametrize(
    ("given", "separator", "names"),
    [(["EU|NA", "NA"], "|", ("EU", "NA")), (["EU", "NA"], None, ("y=EU", "y=NA"))],
)
def test_na_among_names_is_a_name_with_a_warning(given, separator, names):
    with pytest.warns(UserWarning, match="'NA' is read as a"):
        labels = as_labels(given, tag_separator=separator)
    assert (labels.names, labels.toarray()[1].tolist()) == (names, [0, 1])


@pytest.mark.parametrize("values", [["F", "N"], ["N", "T", "Y"], ["F", "yes"], ["N", "true"]])
def test_words_that_are_not_one_pair_are_classes(values):
    assert as_labels(values).names == tuple(f"y={value}" for value in values)


@pytest.mark.parametrize(
    "values", ["Y 0 1 N", "T F 1 0", "yes false true no", "1 no TRUE 0", "yes n 1 0"]
)
def test_a_mixture_of_pairs_is_one_label_with_a_warning(values):
    with pytest.warns(UserWarning, match="mixes ways to say yes and no"):
        assert as_labels(values.split()).toarray().tolist() == [[1], [0], [1], [0]]


def test_ids_that_a_float_would_round_stay_apart():
    ids = ["12345678901234567890", "12345678901234567891"]
    assert as_labels(ids).names == tuple(f"y={text}" for text in ids)
    assert as_labels(list(map(int, ids))).names == as_labels(ids).names


@pytest.mark.parametrize("rows", [[range(2), range(1, 4)], [{0: 5, 1: 5}.keys(), {1, 2, 3}]])
def test_any_sequence_or_set_lists_labels(rows):
    assert as_labels(rows).toarray().tolist() == [[1, 1, 0, 0], [0, 1, 1, 1]]


def test_a_nested_list_is_named_by_its_row():
    with pytest.raises(ms.InputError, match=r"lists or mappings at row 700 "):
        as_labels([["a"]] * 700 + [["a", ["b"]], ["b"]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "given",
    [["sea lion", "brown bear", "cat"], pd.cut([1, 4, 9], 3).astype(str), ["1-2", "2-3", "1-3"]],
)
def test_ordinary_classes_give_no_warning(given):
    assert as_labels(given).n_labels == 3


@pytest.mark.parametrize(
    ("given", "doubt"),
    [
        ([[5, 2], [2, 7], [7, 5]], "columns of classes.*make each row a set"),
        (pd.Series([[5, 2], [2, 7], [7, 5]]), "the ids of its labels"),
        (pd.Series([[0], [1]]), "the id of its label"),
        ([["a", "b"], ["a;b"]], "'a;b' is read as one tag"),
        (["010", "110"], "each digit"),
        (["0389", "389", "401"], "read as one class: '0389' and '389'"),
        (["0", "1", "None"], "'None' is read as a class"),
        ([["a", "b"], ["None"]], "'None' is read as a tag"),
        ([["cat:0.9", "dog:0.1"], ["cat:0.3"]], "look alike"),
        ([['"a"', "b"], ["a"]], "look alike"),
        ([{"3", "4"}, {"3.0"}], "look alike"),
        ([["a|b"], ["a"]], r"some tags hold '\|'"),
        (pd.DataFrame({"first": list("aba"), "second": list("bcc")}), "--label-format slots"),
    ],
)
def test_what_has_a_second_meaning_is_pointed_out(given, doubt):
    with pytest.warns(UserWarning, match=doubt):
        as_labels(given)


def test_joined_tags_may_be_named_yes_and_no():
    assert as_labels(["yes|no", "no|yes", "no"], tag_separator="|").names == ("no", "yes")


def test_equally_many_ids_in_order_are_ids():
    rows = [[2, 5], [2, 7], [5, 7]]
    with pytest.warns(UserWarning, match="read as the ids"):  # A plain list may be a matrix.
        assert as_labels(rows).names == ("2", "5", "7")
    with warnings.catch_warnings(action="error"):
        assert as_labels(pd.Series(rows)).names == ("2", "5", "7")


def test_minus_one_beside_missing_cells_may_mean_uncertain():
    with pytest.warns(UserWarning, match="-1 is read as negative"):
        assert as_labels([1, -1, None], "negative").toarray().tolist() == [[1], [0], [0]]


def test_rows_with_no_label_and_labels_on_all_rows_or_none():
    assert not Y.any(axis=1).all()
    assert ms.stratify(np.column_stack([np.zeros(60), Y]), 4).quality.exact
    assert ms.stratify(np.column_stack([np.ones(60), Y]), 7).quality.exact
    assert ms.stratify(np.zeros((9, 2)), 3).sizes == (3, 3, 3)


def test_rare_labels_give_one_warning_with_their_number_and_first_names():
    rows = [{"common", f"rare{row}"} for row in range(8)]
    with pytest.warns(ms.RareLabelWarning, match="8 labels .* rare0, .*rare4 and 3 more") as seen:
        ms.stratify(rows, 4)
    assert [warning.filename for warning in seen] == [__file__]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "no rows"),
        (np.zeros((4, 0)), "no columns"),
        (np.zeros((4, 2, 2)), "one or two dimensions"),
        ([[0, 1, 0], [1, 0], [0, 0, 1]], "row 1 .* has 2 values, but the first has 3"),
        ("emotions.arff", r"call load\(\) first"),
        (None, "not NoneType"),
        ([{"a": 1}, {"a": 0}], "dictionaries"),
        (pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int8())), "mappings"),
        (pd.DataFrame({"a": [["x"], ["y"]], "b": [0, 1]}), "column 'a' .*alone"),
        (pd.DataFrame({"a": ["['x']", "['y']"], "b": [0, 1]}), "column 'a' .*alone"),
        ([[0.5, 0.2], [0.1]], "Threshold"),
    ],
)
def test_other_things_are_refused(given, message):
    with pytest.raises(ms.InputError, match=message):
        ms.stratify(given, 2)
