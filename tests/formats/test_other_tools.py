"""Labels as other tools save them: the right labels, or a message that names the cause."""

import bz2
import csv
import io
import lzma

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mlstrat_weka as ms
from tests.formats.samples import WEATHER, label_columns

pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning", "ignore::mlstrat_weka.errors.RareLabelWarning"
)

BIRDS = {"barn owl": [1, 0, 0, 1], "jay": [1, 1, 0, 0], "tit": [0, 0, 0, 1]}
IDS = {"3": [1, 0, 0, 1], "12": [1, 1, 0, 0], "40": [0, 0, 0, 1]}
PLACES = dict(zip("012", BIRDS.values(), strict=True))


def with_cells(*cells):
    text = io.StringIO()
    csv.writer(text).writerows([("id", "y"), *enumerate(cells)])
    return text.getvalue()


LISTS = {
    "Python": (["['barn owl', 'jay']", "['jay']", "[]", "['tit', 'barn owl']"], BIRDS),
    "JSON": (['["barn\\u0020owl","jay"]', '["jay"]', "[]", '["tit","barn owl"]'], BIRDS),
    "NumPy": (["['barn owl' 'jay']", "['jay']", "[]", "['tit'\n 'barn owl']"], BIRDS),
    "NumPy 2 scalars": (["[np.int64(3), np.int64(12)]", "[np.int64(12)]", "[]", "[3, 40]"], IDS),
    "NumPy ids": (["[ 3 12]", "[12]", "[]", "[ 3 40]"], IDS),
    "NumPy repr": (["array([ 3, 12])", "array([12])", "array([], dtype=int64)", "[3, 40]"], IDS),
    "sets": (["{'barn owl', 'jay'}", "{'jay'}", "set()", "frozenset({'tit', 'barn owl'})"], BIRDS),
    "tuples": (["('barn owl', 'jay')", "('jay',)", "()", "('tit', 'barn owl')"], BIRDS),
    "R": (['c("barn owl", "jay")', "jay", "character(0)", 'c("tit", "barn owl")'], BIRDS),
    "R ids": (["c(3, 12)", "c(12)", "integer(0)", "c(3, 40)"], IDS),
    "Spark": (["[barn owl, jay]", "[jay]", "[]", "[tit, barn owl]"], BIRDS),
    "PostgreSQL": (['{"barn owl",jay}', "{jay}", "{}", '{tit,"barn owl"}'], BIRDS),
    "multi-hot": (["[1, 1, 0]", "[0, 1, 0]", "[0, 0, 0]", "[1, 0, 1]"], PLACES),
    "NumPy multi-hot": (["[1. 1. 0.]", "[0. 1. 0.]", "[0. 0. 0.]", "[1. 0. 1.]"], PLACES),
    "tensors": (["tensor([1, 1, 0])", "tensor([0, 1, 0])", "[0, 0, 0]", "[1, 0, 1]"], PLACES),
    "truths": (["[ True  True False]", "[false,true,false]", "[0,0,0]", "[1,0,1]"], PLACES),
}


@pytest.mark.parametrize("separator", [None, ",", " ", "|"])
@pytest.mark.parametrize("writer", LISTS)
def test_a_list_cell_needs_no_separator_and_minds_none(write, writer, separator):
    cells, expected = LISTS[writer]
    data = ms.load(write("x.csv", with_cells(*cells)), "y", tag_separator=separator)
    assert label_columns(data) == expected
    assert label_columns(ms.load(np.eye(4), cells, tag_separator=separator)) == expected


def test_quotes_and_commas_inside_a_listed_name_stay(write):
    cells = [repr(["it's", "a, b"]), repr(['5" disk', "c\\d", "[x]"]), repr(["it's"])]
    names = ms.load(write("x.csv", with_cells(*cells)), "y").labels.names
    assert names == ('5" disk', "[x]", "a, b", "c\\d", "it's")


@pytest.mark.parametrize("separator", [None, ","])
@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (["{'x': 80.0, 'y': 0.0}", "{'x': 5.0}"], "mappings.*value of 0.*line 2"),
        (["c(1, 3)", "1:3"], "line 3.*a range of ids"),
        (["{}", '{"3": 1}'], "mappings.*line 3"),
        (["Counter({3: 2})", "Counter({4: 1})"], "mappings"),
        (["{x=1, y=0}", "{x=1}"], "mappings"),
        (["[{'name': 'x'}]", "[]"], "line 2 .*nested"),
        (["[[1, 2], [3]]", "[]"], "line 2 .*nested"),
        (["['x']", "['x', 'y"], "line 3 .*cut short"),
        (["[0 0 1 ... 0 0 0]", "[1 0 0 ... 0 0 0]"], "line 2 .*cut short"),
        (["[0, 0, 1]", "[0, 1]", "[1, 0, 0]"], "line 3 has 2 values, but the first has 3"),
        (["[0, 0, 1]", "[1, 0, 0]", "error"], "line 4 has 1 values"),
        (["[0.9, 0.2]", "[0.1, 0.6]"], "Threshold"),
    ],
)
def test_cells_with_no_one_meaning_are_refused(write, cells, problem, separator):
    with pytest.raises(ms.InputError, match=problem):
        ms.load(write("x.csv", with_cells(*cells)), "y", tag_separator=separator)


@pytest.mark.parametrize(
    "cells", [["[0, 5]", "(5, 10]"], ["[70-80)", "[80-90)"], ["[none]", "jay"], ["(a)", "(b)"]]
)
def test_classes_in_brackets_are_no_lists(write, cells):
    with pytest.warns(UserWarning, match="multi-class"):
        data = ms.load(write("x.csv", with_cells(*cells)), "y")
    assert set(data.labels.names) == {f"y={cell}" for cell in cells}


@pytest.mark.parametrize("cell", ["?", "NA", "n/a", "NaN", "null"])
@pytest.mark.parametrize("tags", ["a|b", "['a', 'b']"])
def test_a_missing_tag_cell_is_missing(write, tags, cell):
    path, separator = write("x.csv", with_cells(tags, cell)), "|" if "|" in tags else None
    with pytest.raises(ms.InputError, match=r"missing at .*line 3.*--missing negative"):
        ms.load(path, "y", tag_separator=separator)
    data = ms.load(path, "y", tag_separator=separator, missing="negative")
    assert label_columns(data) == {"a": [1, 0], "b": [1, 0]}


@pytest.mark.parametrize("values", ["FN", "TYN"])
def test_letters_of_different_pairs_are_classes(write, values):
    path = write("x.arff", f"@relation r\n@attribute y {{{','.join(values)}}}\n@data\n")
    path = write("x.arff", path.read_text() + "\n".join(values))
    assert set(ms.load(path, 1).labels.names) == {f"y={value}" for value in values}


HEADERLESS = "Fine weather\t7\tu1\nRain again\t2,5\tu2\nSo so\t5\tu3\n"
COMMENTED = (
    '# Saved on a Monday\n# n=2, a=1, b=2, c=3\n# id, from, to, y\nk, 0, 9, "p,q"\nl, 5, 8, "q"\n'
)


def test_a_file_with_no_header_is_split_into_its_own_rows(write, mlstrat, tmp_path):
    path, out = write("x.tsv", "\ufeff" + HEADERLESS.rstrip()), tmp_path / "out"
    options = "--no-header", "--labels", "2-2", "--tag-separator", ","
    assert mlstrat("split", path, *options, "--folds", 3, "--groups", 3, "--out", out)[0] == 0
    parts = [part.read_text("utf-8-sig") for part in out.glob("x-fold*")]
    assert sorted(parts) == HEADERLESS.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (HEADERLESS, {"labels": "2-2", "tag_separator": ","}),
        (HEADERLESS, {"labels": -1}),
        ("a\t[1, 2]\nb\t[3]\n", {"labels": -1}),
        ("a\t4\t19\nb\t0\t3\n", {"labels": -2, "counts": True}),
        ("a\tNA\t1\nb\t0\t1\n", {"labels": -2}),
    ],
)
def test_a_row_never_becomes_the_header_in_silence(write, text, options):
    with pytest.raises((ms.InputError, UserWarning), match=r"line 1.*--no-header"):
        ms.load(write("x.tsv", text), **options)


@pytest.mark.parametrize("first", ["id,y", "Birds,"])
def test_a_header_never_becomes_a_row_in_silence(write, first):
    path = write("x.csv", f"{first}\n1,a\n2,b\n3,a\n")
    with pytest.warns(UserWarning, match="line 1 looks like a header or a title"):
        ms.load(path, "2,", tag_separator="|", no_header=True)


@pytest.mark.parametrize("labels", ["y", -1, "4-4"])
@pytest.mark.parametrize("header_row", [None, 3])
def test_a_header_that_is_the_last_comment(write, labels, header_row):
    data = ms.load(write("x.csv", COMMENTED), labels, tag_separator=",", header_row=header_row)
    assert label_columns(data) == {"p": [1, 0], "q": [1, 1]}


def test_the_lines_above_a_given_header_are_copied_but_not_read(write, mlstrat, tmp_path):
    above = '"An open quote; and\na;b;c\n'
    path, out = write("x.csv", f"{above}id;a\n1;0\n2;1\n"), tmp_path / "out"
    assert (
        mlstrat("split", path, "--labels", "a", "--header-row", 3, "--folds", 2, "--out", out)[0]
        == 0
    )
    parts = {part.read_text() for part in out.glob("x-fold*")}
    assert parts == {f"{above}id;a\n1;0\n", f"{above}id;a\n2;1\n"}


@pytest.mark.parametrize(("delimiter", "between"), [(" ", " "), ("^", "^"), ("tab", "\t")])
def test_a_given_delimiter_is_not_second_guessed(write, delimiter, between):
    text = "x,y,z a\n1,2,3 0\n4,5,6 1\n".replace(" ", between)
    assert label_columns(ms.load(write("x.csv", text), "a", delimiter=delimiter)) == {"a": [0, 1]}


def test_with_no_header_the_tag_separator_is_not_taken_for_the_delimiter(write):
    data = ms.load(write("x.txt", "a|b\nb|c\n"), "1-1", tag_separator="|", no_header=True)
    assert data.labels.names == ("a", "b", "c")


@pytest.mark.parametrize(
    ("name", "options", "problem"),
    [
        ("x.csv", {"header_row": 0}, "from 1, not 0"),
        ("x.csv", {"header_row": 99}, "empty from line 99"),
        ("x.csv", {"header_row": 1, "no_header": True}, "one of the two"),
        ("x.csv", {"delimiter": "::"}, "one character"),
        ("x.csv", {"no_header": "false"}, "True or False"),
        ("x.jsonl", {"delimiter": ";"}, "not to JSON Lines"),
    ],
)
def test_a_layout_that_cannot_be_is_refused(write, name, options, problem):
    with pytest.raises(ms.InputError, match=problem):
        ms.load(write(name, "a\n1\n"), "a", **options)


def test_the_row_names_of_r(write):
    path = write("x.tsv", '"n"\t"p"\t"q"\n"1"\t0\t1\t0\n"2"\t1\t1\t1\n')
    assert label_columns(ms.load(path, "p,q")) == {"p": [1, 1], "q": [0, 1]}
    # By position, it is in doubt whether the row names count. Without quotes, so is their place.
    for file, labels in (path, "2-3"), (write("y.tsv", path.read_text().replace('"', "")), "p,q"):
        with pytest.raises(ms.InputError, match="row name"):
            ms.load(file, labels)


@pytest.mark.parametrize("labels", ["barn owl,jay", -2, "jay"])
def test_the_single_quotes_of_weka_are_named(write, labels):
    with pytest.raises(ms.InputError, match="single quotes, as Weka") as refusal:
        ms.load(write("x.csv", "note,'barn owl',jay\n'pale, quiet',1,0\nloud,0,1\n"), labels)
    assert "Did you mean" not in str(refusal.value)


def test_tags_that_weka_put_in_single_quotes(write):
    data = ms.load(write("x.csv", "id,y\n1,'jay tit'\n2,jay\n"), "y", tag_separator=" ")
    assert label_columns(data) == {"jay": [1, 1], "tit": [1, 0]}


KEEL = "@relation r\n@attribute n integer [1,9]\n@attribute a {0,1}\n@inputs n\n@outputs a\n@data\n"


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("x.arff", WEATHER.replace("1,0,0.5", "1.0,0,0.5"), "'1.0' is not a declared value"),
        ("x.arff", "@relation r\n@attribute c hierarchical p,p/q\n@data\np/q\n", "CLUS"),
        ("x.dat", KEEL, "KEEL"),
        ("x.arff", KEEL, "line 4: .*KEEL"),
        ("x.arff", KEEL.replace(" [", "["), "line 2: .*KEEL"),
    ],
)
def test_files_that_are_nearly_arff_are_named(write, name, text, problem):
    with pytest.raises(ms.InputError, match=problem):
        ms.load(write(name, text))


def with_stray_quotes(delimiter, last):
    texts = ["plain"] * 100
    texts[1], texts[last] = '"Well', 'a 27"'
    return "".join(
        f"{t}{delimiter}{y}\n" for t, y in [("text", "y"), *zip(texts, "01" * 50, strict=True)]
    )


@pytest.mark.parametrize("last", [2, 98])
def test_two_stray_quotes_in_a_tsv_file_swallow_no_rows(write, last):
    assert label_columns(ms.load(write("x.tsv", with_stray_quotes("\t", last)), "y")) == {
        "y": [0, 1] * 50
    }


def test_two_stray_quotes_in_a_csv_file_are_named_with_both_lines(write):
    with pytest.raises(ms.InputError, match=r"line 3: .*ends on line 100"):
        ms.load(write("x.csv", with_stray_quotes(",", 98)), "y")
    with pytest.warns(UserWarning, match=r"line 3: .*ends on line 6"):
        ms.load(write("x.csv", with_stray_quotes(",", 4)), "y")


def test_a_table_inside_a_cell_is_only_questioned_where_other_cells_are_quoted_too(write):
    text = 'text,y\n"one, two",0\n"' + "p,q\n" * 20 + 'end",1\n'
    with pytest.warns(UserWarning, match="read as one row"):
        assert label_columns(ms.load(write("x.csv", text), "y")) == {"y": [0, 1]}


def test_quoted_cells_of_several_lines_stay_whole(write):
    text = 'y\ttext\n1\t"if so:\n\treturn"\n0\t"one\ntwo"\n'
    assert label_columns(ms.load(write("x.tsv", text), "y")) == {"y": [1, 0]}


@pytest.mark.parametrize(("suffix", "compress"), [("xz", lzma.compress), ("bz2", bz2.compress)])
def test_every_compressed_stream_is_read_or_the_file_is_refused(write, suffix, compress):
    first, second = compress(b"a\n1\n"), compress(b"0\n" * 700)
    for padding in (b"", b"\0" * 4, b"\0" * 2**17):
        path = write(f"x.csv.{suffix}", first + padding + second + padding)
        assert ms.load(path, "a").labels.n_rows == 701
    for damaged in (b"X" + second[1:], second[:3], second[:-1]):
        with pytest.raises(ms.InputError, match="cannot be read from here on"):
            ms.load(write(f"x.csv.{suffix}", first + damaged), "a")


@pytest.mark.parametrize(
    ("cells", "kind", "separator"),
    [
        (["a|b", "b"], pa.string_view(), "|"),
        ([["a", "b"], ["b"]], pa.large_list(pa.string_view()), None),
    ],
)
def test_parquet_with_string_views(mlstrat, tmp_path, cells, kind, separator):
    table = pa.table({"id": pa.array(["p", "q"], pa.string_view()), "y": pa.array(cells, kind)})
    try:
        pq.write_table(table, path := tmp_path / "x.parquet")
    except pa.ArrowNotImplementedError:
        pytest.skip("this pyarrow cannot write string views")
    data = ms.load(path, "y", tag_separator=separator)
    assert (data.labels.counts.tolist(), data.features.shape) == ([1, 2], (2, 1))
    options = ["--tag-separator", separator] * bool(separator) + ["--groups", "id", "--folds", 2]
    assert mlstrat("split", path, "--labels", "y", *options, "--out", tmp_path / "out")[0] == 0
    parts = pa.concat_tables(map(pq.read_table, tmp_path.glob("out/*.parquet")))
    assert parts.schema == pq.read_schema(path)
    assert sorted(parts.to_pylist(), key=str) == table.to_pylist()


def test_one_row_for_each_item_and_label_names_groups(write):
    with pytest.warns(UserWarning, match="multi-class.*--groups"):
        ms.load(write("x.csv", "id,y\n1,jay\n1,tit\n2,jay\n"), "y")


def test_an_index_among_the_labels_is_pointed_out(write):
    with pytest.warns(UserWarning, match="Unnamed: 0 differs in every row"):
        ms.load(write("x.csv", "Unnamed: 0,a,b\n0,1,0\n1,0,1\n2,1,1\n"), "*")
