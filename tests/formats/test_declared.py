"""Labels whose form is declared: the right matrix and no doubt, or an error with its line."""

import csv
import io
import json
import shlex
import tracemalloc
from argparse import ArgumentParser

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mlstrat_weka as ms
from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.labels import as_labels
from tests.formats.samples import WEATHER, label_columns

pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning", "ignore::mlstrat_weka.errors.RareLabelWarning"
)


def load(path, flags):
    add_data_options(parser := ArgumentParser())
    return load_from(parser.parse_args([str(path), *shlex.split(flags)]))


def table(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def column(*cells):
    return table(("id", "y"), *enumerate(cells))


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def task(*choices):
    return {"data": {"text": "t"}, "annotations": [{"result": [{"value": {"choices": choices}}]}]}


BIRDS = {"jay": [1, 1, 0], "owl": [0, 1, 0], "tit": [0, 1, 1]}
IDS = {"3": [1, 1, 0], "12": [0, 1, 0], "40": [0, 1, 1]}
PLACES = dict(zip("012", BIRDS.values(), strict=True))
TAGS = [["jay"], ["tit", "owl", "jay"], ["tit"]]
SPANS = lines(*({"spans": [[0, 4, tag] for tag in row]} for row in TAGS))

FILES = {
    "codes": (
        "x.csv",
        column("{0389,401.90}", "{389}", "{401.9,0389,389}"),
        "--labels y",
        {"0389": [1, 0, 1], "389": [0, 1, 1], "401.9": [0, 0, 1], "401.90": [1, 0, 0]},
    ),
    "commas in brackets": (
        "x.csv",
        column("Owls (barn, snowy), Jays", "Jays"),
        r"--labels y --tag-pattern '(?:\(.*?\)|[^,])+'",
        {"Jays": [1, 1], "Owls (barn, snowy)": [1, 0]},
    ),
    "slots": (
        "x.csv",
        "id,p,q,r\na,3,,\nb,40,12,3\nc,?,40,\n",
        "--labels p:r --label-format slots",
        IDS,
    ),
    "slots past the header": (
        "x.tsv",
        "id\ty\na\tjay\nb\ttit\towl\tjay\nc\ttit\n",
        "--labels y --label-format slots",
        BIRDS,
    ),
    "long and short rows of slots": (
        "x.csv",
        "Birds\nid;y\na;\nb" + ";jay" * 9 + "\nc" + ";tit" * 7 + "\nd" + ";tit" * 5 + "\n",
        "--labels y --label-format slots",
        {"jay": [0, 1, 0, 0], "tit": [0, 0, 1, 1]},
    ),
    "fastText": (
        "x.train",
        '__label__jay a, b\n__label__tit "c" __label__owl\t__label__jay\n\n'
        "__label__tit d__label__e\n",
        "",
        BIRDS,
    ),
    "padded, with row names": (
        "x.txt",
        "3\njay owl tit \n 1.jpg  1 -1 -1\n 2.jpg  1\t1  1 \n10.jpg -1 -1  1\n",
        "--header-row 2 --delimiter whitespace --labels jay:tit",
        BIRDS,
    ),
    "padded, from the end": (
        "x.txt",
        'jay owl tit\n"a b" 1 0 0\nc   1 1 1\nd 0 0 1\n',
        "--delimiter whitespace --labels -3",
        BIRDS,
    ),
    "weighted ids": (
        "x.csv",
        column("3::0.9", "40::0.5,12::0.3,3::0.2", "40::1.0"),
        r"--labels y --tag-pattern '(\d+)::'",
        IDS,
    ),
    "a word for yes": (
        "x.csv",
        "jay,owl,tit\nSeen,Unseen,\nSEEN,seen,Seen\nUnseen,,Seen\n",
        "--labels jay:tit --positive Seen",
        BIRDS,
    ),
    "crosses": (
        "x.csv",
        "n;jay;owl;tit\n1;x;;\n2;X;x;x\n3;;;x\n",
        "--labels -3 --positive x",
        BIRDS,
    ),
    "2 for yes, in ARFF": (
        "x.arff",
        "@relation r\n@attribute a {2,1}\n@attribute b numeric\n@data\n2,1\n1,2\n{1 2}\n",
        "--labels 2 --positive 2",
        {"a": [1, 0, 1], "b": [0, 1, 1]},
    ),
    "a mapping": (
        "x.jsonl",
        lines(
            {"y": {"jay": 1.0, "owl": 0.0}}, {"y": dict.fromkeys(BIRDS, True)}, {"y": {"tit": 3}}
        ),
        "--labels y --label-format mapping",
        BIRDS,
    ),
    "mappings as texts": (
        "x.csv",
        column("Counter({'jay': 2, 'owl': 0})", "{jay=1, owl -> yes, tit: 1}", "tit:0.5,jay:0"),
        "--labels y --label-format mapping",
        BIRDS,
    ),
    "the keys of a mapping": (
        "x.csv",
        column(*(dict.fromkeys(row, 0.0) for row in TAGS)),
        "--labels y --tag-pattern \"'(\\w+)':\"",
        BIRDS,
    ),
    "an array of tasks": (
        "x.json",
        json.dumps([task(*row) for row in TAGS], indent=1),
        "--select 'annotations[].result[].value.choices[]'",
        BIRDS,
    ),
    "spans": ("x.jsonl", SPANS, "--select 'spans[*][2]' --counts", BIRDS),
    "classes that look like lists": (
        "x.csv",
        column("[0, 10]", "null", "07", "7"),
        "--labels y --label-format classes",
        {
            "y=07": [0, 0, 1, 0],
            "y=7": [0, 0, 0, 1],
            "y=[0, 10]": [1, 0, 0, 0],
            "y=null": [0, 1, 0, 0],
        },
    ),
    "a lone tag null": (
        "x.csv",
        column("java|sql", "null", ""),
        "--labels y --tag-separator '|' --label-format tags",
        {"java": [1, 0, 0], "null": [0, 1, 0], "sql": [1, 0, 0]},
    ),
    "tags in two columns": (
        "x.csv",
        "p,q\njay,\njay|owl,tit\n,tit\n",
        "--labels p,q --tag-separator '|' --label-format tags",
        BIRDS,
    ),
    "bits": (
        "x.csv",
        column("100", "1 1 1", "[0, 0, 1]"),
        "--labels y --label-format vector",
        PLACES,
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_declared_file_is_read_and_split(kind, write, mlstrat, tmp_path):
    name, text, flags, expected = FILES[kind]
    path, out = write(name, text), tmp_path / "out"
    assert list(label_columns(load(path, flags)).items()) == list(expected.items())
    windows = write(f"windows-{name}", "\ufeff" + text.replace("\r", "").replace("\n", "\r\n"))
    assert label_columns(load(windows, flags)) == expected

    status, _, errors = mlstrat("split", path, *shlex.split(flags), "--folds", 2, "--out", out)
    assert status == 0, errors
    add_data_options(parser := ArgumentParser())
    parts = map(str, sorted(out.glob("x-fold*")))
    order = pd.read_csv(out / "assignment.csv")["part"].to_numpy().argsort(kind="stable")
    again = load_from(parser.parse_args([*parts, *shlex.split(flags)]))
    assert label_columns(again) == {n: np.array(c)[order].tolist() for n, c in expected.items()}


NAMES = ["0117", "117", "250.0", "250.00", "NA", "[x]", "it's", "sea lion"]


def saved_in_every_form(Y, folder):
    """Each way to write a matrix of counts, with the options that declare it."""
    names = NAMES[: Y.shape[1]]
    tags = [[name for name, n in zip(names, row, strict=True) for _ in range(n)] for row in Y]
    mappings = [dict(zip(names, row, strict=True)) for row in Y.tolist()]
    slots = [[tag.replace("NA", "NB") for tag in row] for row in tags]
    marks = [("id", *names), *(("r", *row) for row in np.where(Y, "Ja", "-"))]
    for suffix, text, options in [
        ("csv", column(*tags), {"label_format": "tags"}),
        ("csv", column(*map("|".join, tags)), {"label_format": "tags", "tag_separator": "|"}),
        (
            "csv",
            column(*("".join(f"<{t}>" for t in row) for row in tags)),
            {"tag_pattern": "<(.*?)>"},
        ),
        ("csv", column(*Y), {"label_format": "vector"}),
        ("csv", column(*mappings), {"label_format": "mapping"}),
        ("csv", table(("id", "y"), *(("r", *row) for row in slots)), {"label_format": "slots"}),
        ("csv", table(*marks), {"labels": names, "positive": "ja"}),
        ("csv", table(names, *np.sign(Y)), {"labels": names, "label_format": "binary"}),
        ("jsonl", lines(*({"y": row} for row in mappings)), {"label_format": "mapping"}),
        ("json", json.dumps([{"y": row} for row in Y.tolist()]), {"label_format": "vector"}),
        ("json", json.dumps([task(*row) for row in tags]), {"labels": None, "select": SELECT}),
    ]:
        (path := folder / f"x.{suffix}").write_text(text, "utf-8", newline="")
        yield path, {"labels": "y"} | options


SELECT = "annotations[].result[].value.choices[]"
COUNTS = arrays(int, st.tuples(st.integers(1, 6), st.integers(1, 8)), elements=st.integers(0, 2))


@settings(max_examples=25)
@given(Y=COUNTS)
def test_any_matrix_comes_back_from_every_form(Y, tmp_path_factory):
    Y[0] = np.maximum(Y[0], 1)  # A list of tags cannot name a label that no row has.
    for path, options in saved_in_every_form(Y, tmp_path_factory.mktemp("forms")):
        labels = ms.load(path, **options, counts=True).labels
        found = scipy.sparse.csr_array((labels.amounts, labels.indices, labels.indptr), Y.shape)
        is_binary = labels.form == "binary"
        assert found.toarray().tolist() == (np.sign(Y) if is_binary else Y).tolist(), options
        if labels.form != "vector" or Y.max() == 1:  # Its other values would be classes.
            assert np.array_equal(ms.load(path, **options).labels, np.sign(Y)), options


@settings(max_examples=25)
@given(y=st.lists(st.integers(0, 7), min_size=1, max_size=9))
def test_any_classes_and_numbers_come_back(y, tmp_path_factory):
    path, expected = tmp_path_factory.mktemp("forms") / "x.csv", np.equal.outer(y, np.unique(y))
    for form, cells in ("classes", [NAMES[n] for n in y]), ("numbers", [n / 4 - 1 for n in y]):
        path.write_text(column(*cells), newline="")
        assert np.array_equal(ms.load(path, "y", label_format=form).labels.toarray(), expected)


def test_numbers_are_balanced_by_their_deciles():
    y = np.random.default_rng(0).permutation(200)
    labels = as_labels(1e9 + y / 7, label_format="numbers")
    assert np.array_equal(labels.toarray(), np.eye(10)[y // 20])
    assert len(set(labels.names)) == 10


MATRIX = np.array(list(BIRDS.values())).T


@pytest.mark.parametrize(
    ("Y", "form", "expected"),
    [
        *((wrap(MATRIX), "binary", PLACES) for wrap in (np.array, list, scipy.sparse.csr_array)),
        *((wrap(MATRIX), "vector", PLACES) for wrap in (np.array, list, pd.DataFrame)),
        ([[3], [40, 12, 3], [40]], "tags", IDS),
        (np.array([[3, 3], [12, 40]]), "tags", {"3": [1, 0], "12": [0, 1], "40": [0, 1]}),
        ([[0], [1], [1]], "tags", {"0": [1, 0, 0], "1": [0, 1, 1]}),
        (pd.Series([["a"], None]), "tags", {"a": [1, 0]}),
        (pd.DataFrame([[3, None, None], [40, 12, 3], [40, None, None]]), "slots", IDS),
        ([dict.fromkeys(row, 1) for row in TAGS], "mapping", BIRDS),
        ([0, 1, 1], "classes", {"y=0": [1, 0, 0], "y=1": [0, 1, 1]}),
        ([[0, "a"], [0, "b"]], "classes", {"0=0": [1, 1], "1=a": [1, 0], "1=b": [0, 1]}),
    ],
)
def test_labels_in_memory_can_be_declared(Y, form, expected):
    labels = as_labels(Y, label_format=form)
    assert dict(zip(labels.names, labels.toarray().T.tolist(), strict=True)) == expected
    assert (labels.form, labels.is_declared) == (form, True)
    assert as_labels(labels, label_format=form) is labels
    with pytest.raises(ms.InputError, match='without label_format="numbers"'):
        as_labels(labels, label_format="numbers")


@pytest.mark.parametrize(
    ("cells", "flags", "problem"),
    [
        (["1", "0", "2"], "--label-format binary", "'2' at .*line 4.*--positive"),
        (["x", "o", "-"], "--positive x", "'-' at .*line 4, a third value"),
        (["x", "?"], "--positive x", "missing at .*line 3"),
        (["x", ""], "--positive y", "no label cell holds the positive value"),
        (["a", ""], "--label-format classes", "missing at .*line 3"),
        (["[1]", "[[1], [2]]"], "--label-format tags", "line 3 .*nested"),
        (["a1", "?"], r"--tag-pattern '\d'", "missing at .*line 3"),
        (["a", "b"], r"--tag-pattern '\d'", "no row has a tag"),
        (["[1, 0]", "[1]"], "--label-format vector", "line 3 has 1 values"),
        (["?", "[1, 0]", "[1, 0.5]"], "--label-format vector", "'0.5' at .*line 4"),
        (["{'a': 1}", "['a']"], "--label-format mapping", "line 3 .*no mapping"),
        (["{'a': 1}", "{'a': -1}"], "--label-format mapping", "'-1' at .*line 3"),
        (["{'a': 1}", "{'a': None}"], "--label-format mapping", "missing at .*line 3"),
        (["{'a': 1}", "{'a': 1.5}"], "--label-format mapping --counts", "line 3, but counts"),
        (["1.5", "much"], "--label-format numbers", "'much' at .*line 3"),
        (["a"], "--tag-pattern '('", "no regular expression"),
        (["a"], "--positive a --label-format tags", "--positive .* does not apply"),
        (["1"], "--counts --label-format classes", "--counts .* does not apply"),
        (["a"], "--select y", "applies to JSON files"),
    ],
)
def test_what_does_not_fit_its_declaration_is_refused(write, cells, flags, problem):
    with pytest.raises(ms.InputError, match=problem):
        load(write("x.csv", column(*cells)), f"--labels y {flags}")


@pytest.mark.parametrize(
    ("name", "text", "flags", "problem"),
    [
        ("x.jsonl", SPANS, "--select 'spans['", "JMESPath"),
        ("x.jsonl", SPANS, "--select 'keys(spans)'", "fails at .*line 1"),
        ("x.jsonl", SPANS, "--select span", "no row has a tag"),
        ("x.jsonl", SPANS, "--select spans", "lists or mappings at .*line 1"),
        ("x.jsonl", SPANS, "--select spans --labels spans", "leave out --labels"),
        ("x.arff", WEATHER, "--label-format slots", "slots does not apply to ARFF"),
        ("x.train", "__label__a b\n", "--labels 1", "Leave out --labels"),
        ("x.csv", "y,id\n1\n", "--labels y --label-format slots", "line 2: the row has 1 cell"),
    ],
)
def test_a_declaration_that_cannot_be_is_refused(write, name, text, flags, problem):
    with pytest.raises(ms.InputError, match=problem):
        load(write(name, text), flags)


def test_what_was_not_measured_stays_unknown(write):
    path = write("x.jsonl", lines({"y": {"a": 1, "b": None}}, {}, {"y": {"b": 1}}))
    unknown = load(path, "--labels y --label-format mapping --missing unknown").labels.unknown
    assert unknown.toarray().tolist() == [[0, 1], [1, 1], [0, 0]]
    labels = load(write("x.csv", column("x", "", "o")), "--labels y --positive x --missing unknown")
    assert labels.labels.unknown.toarray().tolist() == [[0], [1], [0]]


def test_what_the_labels_are_selected_from_is_no_feature(write):
    path = write("x.jsonl", lines({"n": 1, "name": 5, "y": [{"name": "a"}], "z": "b"}))
    assert load(path, "--select '[y[].name, z][]'").feature_names() == ["n", "name"]


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ('id,y\na\nb,"p,q",r,"s,t"\nc,r\n', ""),
        ('id y\na\nb "p,q"  r\t"s t" \nc r\n', "--delimiter whitespace"),
    ],
)
def test_a_new_column_goes_before_further_slots(write, mlstrat, tmp_path, text, flags):
    path, out = write("x.txt", text), tmp_path / "out.txt"
    flags += " --labels y --label-format slots"
    options = *shlex.split(flags), "--folds", 3, "--add-column", "fold", "--out", out
    assert mlstrat("split", path, *options)[0] == 0
    assert label_columns(load(out, flags)) == label_columns(load(path, flags))
    assert sorted(load(out, flags).column("fold")) == list("012")


@pytest.mark.parametrize("Y", [[[0], [1], [2]], np.array([[0], [1], [2]]), [[0, 2], [1, 2]]])
def test_rows_of_class_ids_are_not_taken_for_counts_in_silence(Y):
    with pytest.warns(ms.InputWarning, match="--label-format tags"):
        as_labels(Y, counts=True)
    assert as_labels(Y, counts=True, label_format="tags").names == ("0", "1", "2")


def test_the_classes_of_hugging_face_have_their_names(tmp_path):
    from datasets import ClassLabel, Dataset, DatasetDict, Features, Sequence

    kind = ClassLabel(names=["tit", "jay", "owl"])
    data = Dataset.from_dict(
        {"tags": [[1], [0, 1, 2], [0], []], "one": [2, 0, 2, 1], "two": [0, 1, 1, 0]},
        Features(tags=Sequence(kind), one=kind, two=ClassLabel(names=["wild", "tame"])),
    )
    data.to_parquet(path := tmp_path / "x.parquet")
    # Before version 4 of datasets, a column is a plain list, which has no names.
    column = [] if isinstance(data["tags"], list) else [data["tags"]]
    for Y in *column, data.select_columns("tags"), ms.load(data, "tags"), ms.load(path, "tags"):
        labels = as_labels(Y)
        assert (labels.names, labels.counts.tolist()) == (("tit", "jay", "owl"), [2, 2, 1])
    names = as_labels(data.select_columns(["one", "two"])).names
    assert names == ("one=tit", "one=jay", "one=owl", "two=tame")

    split = ms.stratify(data["tags"], {"train": 0.5, "test": 0.5})
    parts = DatasetDict(zip(split.names, map(data.select, split.parts()), strict=True))
    assert parts.num_rows == {"train": 2, "test": 2}
    assert parts["test"].features == data.features


@pytest.mark.parametrize("closing", ["", 'a "stray" quote\n'])
def test_an_unclosed_quote_is_refused_without_holding_the_file(write, closing):
    text = 'text,y\n"open,1\n' + ("word " * 200 + ",0\n") * 12_000 + closing
    path = write("x.csv", text)
    tracemalloc.start()
    try:
        with pytest.raises(ms.InputError, match="line 2: a quoted cell is not closed"):
            ms.load(path, "y")
        assert tracemalloc.get_traced_memory()[1] < 0.6 * len(text)
    finally:
        tracemalloc.stop()


def test_a_line_without_any_mark_is_a_row(write):
    with pytest.warns(ms.InputWarning, match="line 3 has only empty cells, and is read as a row"):
        data = load(write("x.csv", "a,b\nx,\n,\n,x\n"), "--labels a,b --positive x")
    assert label_columns(data) == {"a": [1, 0, 0], "b": [0, 0, 1]}
