import bz2
import gzip
import lzma
import os
import pickle
import tracemalloc

import pytest

import mlstrat_weka as ms
from mlstrat_weka.data import files, limits
from tests.formats.samples import (
    ODD,
    WEATHER,
    WEATHER_LABELS,
    flat_xml,
    label_columns,
    table_columns,
)


def two_labels(declared, rows):
    header = f"@relation 'x: -C 2'\n@attribute a {declared}\n@attribute b {declared}\n"
    return f"{header}@attribute x numeric\n@data\n{rows}\n"


def test_strings_of_one_letter_among_plain_rows(write):
    text = two_labels("{0,1}", "1,0,p\n0,1,q").replace("x numeric", "x string")
    assert table_columns(ms.load(write("x.arff", text)))["x"] == ["p", "q"]


def test_numbers_keep_every_digit(write):
    data = ms.load(write("weather.arff", WEATHER))
    assert (data.name, label_columns(data)) == ("weather", WEATHER_LABELS)
    assert table_columns(data)["wind"] == [0.5, 12.123456789, 3, 1e-9]


def test_a_reversed_declaration_is_read_by_value_and_an_omitted_cell_is_its_first(write):
    data = ms.load(write("x.arff", two_labels("{1,0}", "{2 5}\n{0 0}\n{}\n{0 0,1 0}\n0,1,3")))
    assert label_columns(data) == {"a": [1, 0, 1, 0, 0], "b": [1, 1, 1, 0, 1]}
    assert table_columns(data)["a"] == ["1", "0", "1", "0", "0"]


@pytest.mark.parametrize(
    ("declared", "no", "yes"),
    [
        ("{0, 1}", "0", "1"),
        ("{false,true}", "false", "true"),
        ("{TRUE,FALSE}", "FALSE", "TRUE"),
        ("{no,yes}", "no", "yes"),
        ("{-1,1}", "-1", "1"),
        ("{'0','1'}", '"0"', "1"),
        ("numeric", "0", "1"),
        ("real", "0.0", "1.0"),
        ("integer [0,1]", "-1", "+1"),
        ("string", "no", "yes"),
    ],
)
def test_every_spelling_of_a_binary_label_reaches_mulan_as_0_and_1(write, declared, no, yes):
    data = ms.load(
        write("x.arff", two_labels(declared, f"{yes},{no},1\n{no},{no},2\n{yes},{yes},3"))
    )
    assert label_columns(data) == {"a": [1, 0, 1], "b": [0, 0, 1]}
    assert data.table().attributes[0].values == ("0", "1")
    assert table_columns(data)["b"] == ["0", "0", "1"]


@pytest.mark.parametrize("declared", ["{0,1,2,3}", "numeric"])
def test_multi_class_targets_give_a_label_for_each_value_that_occurs(write, declared):
    data = ms.load(write("x.arff", two_labels(declared, "0,2,1\n{0 2,1 3}\n{0 1,1 2}")))
    assert data.labels.multiclass == ("a", "b")
    assert label_columns(data) == {
        "a=0": [1, 0, 0], "a=1": [0, 0, 1], "a=2": [0, 1, 0], "b=2": [1, 0, 1], "b=3": [0, 1, 0],
    }  # fmt: skip
    assert [int(cell) for cell in table_columns(data)["b"]] == [2, 3, 2]


def test_evaluate_explains_that_mulan_needs_binary_labels(write, mlstrat):
    path = write("x.arff", two_labels("{0,1,2}", "0,2,1\n1,1,2\n2,0,3\n0,0,4"))
    status, _, errors = mlstrat("evaluate", path, "--folds", 2)
    assert status == 2
    assert "binary" in errors


def test_fractions_are_refused_with_the_column(write):
    with pytest.raises(ms.InputError, match=r"column 'b'.*x\.arff, line 7.*Threshold"):
        ms.load(write("x.arff", two_labels("numeric", "1,0.7,1\n0,0.2,2")))


@pytest.mark.parametrize("declared", ["{0,1}", "{1,0}", "numeric"])
def test_a_missing_label_is_refused_unless_it_counts_as_negative(write, declared):
    path = write("x.arff", two_labels(declared, "1,1,?\n0,?,2\n?,0,2"))
    with pytest.raises(ms.InputError, match=r"x\.arff, line 7, column 'b'.*--missing negative"):
        ms.load(path)
    data = ms.load(path, missing="negative")
    assert label_columns(data) == {"a": [1, 0, 0], "b": [1, 0, 0]}
    assert table_columns(data)["b"] == ["1", "0", "0"]


@pytest.mark.parametrize("name", ["caf\\'e", "ma\\~nana", "it's", "'em", "50%", 'in"'])
def test_unquoted_names_that_weka_refuses_are_read_as_written(write, name):
    write("x.xml", flat_xml(name.replace('"', "&quot;"), "rain"))
    assert ms.load(write("x.arff", WEATHER.replace("sun", name))).labels.names == (name, "rain")


def test_quotes_escapes_dates_weights_and_mixed_rows(write):
    data = ms.load(write("odd.arff", ODD))
    assert label_columns(data) == {"o'clock": [1, 0, 1, 0, 0, 0], "two words": [0, 1, 1, 0, 0, 0]}
    cells = table_columns(data)
    assert cells["remark"][:4] == ["first, second", '50% "off"\n', "a { brace", None]
    assert cells["kind"] == ["a,b", "?", "?", None, "?", "plain"]
    assert data.table().weights.tolist() == [1, 0.25, 1, 1, 1, 1]
    assert data.table().sparse_rows.tolist() == [False, False, True, False, True, False]


ACCENTED = WEATHER.replace("sun", "ήλιος").replace("grey", "grisé")
SAVED = {
    "crlf.arff": ACCENTED.replace("\n", "\r\n").encode(),
    "cr.arff": ACCENTED.replace("\n", "\r").encode(),
    "bom.arff": ACCENTED.encode("utf-8-sig"),
    "no-final-newline.arff": ACCENTED.rstrip().encode(),
    "dos-end.arff": ACCENTED.encode() + b"\x1a",
    "indented.arff": ACCENTED.replace("\n", " \t\n\n  ").encode(),
    "tabs.arff": ACCENTED.replace(",", "\t").encode(),
    "unquoted-relation.arff": ACCENTED.replace("'", "").encode(),
    "UPPER.ARFF": ACCENTED.encode(),
    "packed.arff.gz": gzip.compress(ACCENTED.encode()),
    "packed.arff.bz2": bz2.compress(ACCENTED.encode()),
    "packed.arff.xz": lzma.compress(ACCENTED.encode()),
}


@pytest.mark.parametrize("block", [7, files.BLOCK_CHARACTERS])
@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_is_the_plain_file(write, monkeypatch, name, block):
    plain = ms.load(write("plain.arff", ACCENTED)).digest()
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", block)
    assert ms.load(write(name, SAVED[name])).digest() == plain


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 5), ("utf-16", 1)])
def test_another_encoding_is_refused_until_it_is_named(write, encoding, line):
    path = write("x.arff", WEATHER.replace("grey", "grisé").encode(encoding))
    with pytest.raises(ms.InputError, match=f"line {line}: not utf-8 text.*--encoding"):
        ms.load(path)
    assert table_columns(ms.load(path, encoding=encoding))["sky"][1] == "grisé"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("1,0,2", "has 3 values, but 4 are declared"),
        ("1,0,2,grey,9", "has 5 values"),
        ("1,0,,grey", r"written \?"),
        ("1;0;2;grey", "not semicolons"),
        ("1,2,2,grey", "'2' is not a declared value, in attribute 'rain'"),
        ("1,0,2,blue", "'blue' is not a declared value, in attribute 'sky'"),
        ("1,0,2,1", "'1' is not a declared value"),
        ("1,0,calm,grey", "'calm' is not a number, in attribute 'wind'"),
        *(
            (f"1,0,{text},grey", "is not a number")
            for text in ["1_0", "1.2.3", "-", ".", "1-2", "--1"]
        ),
        ("{0 1,4 1}", "index 4 is out of range"),
        ("{-1 1}", "index -1 is out of range"),
        ("{100000001 1}", "out of range"),
        ("{1 1,0 1}", "must rise"),
        ("{1 1,1 1}", "must rise"),
        ("{sun 1}", "not an attribute's index"),
        ("{0 1,1}", "an index and a value"),
        ("{0 1,1 1", "does not end with }"),
        ("{0 1} {1 1}", "brace is out of place"),
        ("}0 1{", "brace is out of place"),
        ("1,0,2,'grey", "not closed"),
        ("1,0,2,grey,{heavy}", "weight 'heavy'"),
        ("@relation second", "not joined"),
    ],
)
def test_a_bad_row_is_refused_with_file_and_line(write, monkeypatch, row, problem, newline):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 30)
    good = "{0 1}\n" if "{" in row[:1] else "1,0,2,grey\n"
    text = WEATHER + good * 20 + f"{row}\n" + good * 20
    with pytest.raises(ms.InputError, match=rf"bad\.arff, line 31: .*{problem}"):
        ms.load(write("bad.arff", text.replace("\n", newline)))


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "is empty"),
        ("a,b\n1,0\n", "line 1: expected @relation"),
        (WEATHER[:-12], "line 10: .*cut off"),
        (WEATHER[: WEATHER.index("@data")], "line 5: the file ends before @data"),
        (WEATHER[: WEATHER.index("1,0,")], "has no rows"),
        (WEATHER.replace("@data\n", ""), "line 6: expected @attribute or @data"),
        (WEATHER.replace("@data\n", "@data "), "line 6: the first row must be on a new line"),
        (WEATHER.replace("wind", "sun"), "line 4: a second attribute is named 'sun'"),
        (WEATHER.replace("wind", "wind speed"), "line 4: .*must be quoted"),
        (WEATHER.replace(" numeric", ""), "line 4: an attribute needs a name and a type"),
        (WEATHER.replace("grey}", "grey"), "line 5: .*must end with }"),
        (WEATHER.replace("grey}", "clear}"), "line 5: the value 'clear' is declared twice"),
        (WEATHER.replace("-C 2", "-C 5"), "cannot take 5 of the 4 columns"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(write, content, problem):
    with pytest.raises(ms.InputError, match=problem):
        ms.load(write("bad.arff", content))


@pytest.mark.parametrize("name", [name for name in SAVED if name.startswith("packed")])
def test_a_cut_off_archive_is_refused(write, name):
    with pytest.raises(ms.InputError, match="cannot be read"):
        ms.load(write(name, SAVED[name][:-10]))


def test_bags_can_be_split_but_not_handed_over(write):
    bag = "@attribute bag relational\n@attribute sun numeric\n@end bag\n"
    text = two_labels("{0,1}", "1,0,'1\\n2'\n0,1,'3'").replace("@attribute x numeric\n", bag)
    data = ms.load(write("x.arff", text))
    assert label_columns(data) == {"a": [1, 0], "b": [0, 1]}
    with pytest.raises(ms.InputError, match="relational attribute, 'bag'"):
        data.table()


def test_several_files_follow_each_other(write):
    other = "% other\n" + WEATHER.replace("weather", "later").replace("{0,1}", "{0, 1}")
    data = ms.load([write("w-train.arff", WEATHER.rstrip()), write("w-test.arff", other)])
    assert data.name == "w"
    assert label_columns(data) == {name: rows * 2 for name, rows in WEATHER_LABELS.items()}


def test_files_that_do_not_belong_together_are_refused(write):
    first = write("a.arff", WEATHER)
    with pytest.raises(ms.InputError, match=r"attribute 1 is 'sun \{0,1\}' against 'sun \{1,0\}'"):
        ms.load([first, write("b.arff", WEATHER.replace("{0,1}", "{1,0}"))])
    with pytest.raises(ms.InputError, match="different formats"):
        ms.load([first, write("b.csv", "a,b\n")])
    with pytest.raises(ms.InputError, match="given twice"):
        ms.load([first, first])


def test_what_is_no_data_file_is_refused(write, tmp_path):
    for path, problem in [
        (tmp_path / "absent.arff", "cannot read .*absent"),
        (tmp_path, "no YOLO images"),
        (os.devnull, "a pipe or a device"),
        (write("book.xlsx", "PK"), "Save the sheet as CSV"),
        ([], "no files"),
    ]:
        with pytest.raises(ms.InputError, match=problem):
            ms.load(path)
    with pytest.raises(ms.InputError, match="no text encoding named 'klingon'"):
        ms.load(write("x.arff", WEATHER), encoding="klingon")


def test_a_file_that_changed_after_loading_is_refused(write):
    data = ms.load(write("x.arff", WEATHER))
    write("x.arff", WEATHER + "1,1,1,grey\n")
    with pytest.raises(ms.InputError, match="has changed"):
        data.table()


def test_a_pickle_works_in_another_folder(write, tmp_path, monkeypatch):
    write("x.arff", WEATHER)
    monkeypatch.chdir(tmp_path)
    stored = pickle.dumps(ms.load("x.arff"))
    monkeypatch.chdir(tmp_path.parent)
    assert table_columns(pickle.loads(stored))["sky"] == ["clear", "grey", "grey", "clear"]


def test_the_digest_follows_features_and_labels(write):
    texts = [WEATHER, WEATHER.replace("0.5", "0.6"), WEATHER.replace("1,1,3", "1,0,3")]
    assert len({ms.load(write(f"{i}.arff", text)).digest() for i, text in enumerate(texts)}) == 3


@pytest.mark.parametrize(
    ("limit", "value", "problem"),
    [
        ("HEADER_LINES", 4, "line 5: the header is"),
        ("COLUMNS", 3, "line 5: more attributes"),
        ("HEADER_CHARACTERS", 50, "line 3: the header is"),
    ],
)
def test_a_header_beyond_a_limit_is_refused(write, monkeypatch, limit, value, problem):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ms.InputError, match=f"{problem}.* the limit, {value}"):
        ms.load(write("x.arff", WEATHER))


def test_an_endless_line_is_refused_at_the_limit(write):
    # Gzip members may follow each other, so this small file holds a line of a gigabyte.
    packed = gzip.compress(WEATHER.encode()) + gzip.compress(b"1," * 2**19) * 2**10
    with pytest.raises(ms.InputError, match="line 11: longer than the limit"):
        ms.load(write("x.arff.gz", packed))


@pytest.mark.parametrize("suffix", ["arff", "csv"])
def test_splitting_needs_no_more_memory_for_more_features(write, mlstrat, tmp_path, suffix):
    def peak(n_features):
        names = ["a", "b", *(f"x{i}" for i in range(n_features))]
        header = "".join(f"@attribute {name} numeric\n" for name in names)
        header = f"@relation x\n{header}@data\n" if suffix == "arff" else ",".join(names) + "\n"
        features = f",0.{'1' * 100}" * n_features
        path = write(f"x.{suffix}", header + f"0,1{features}\n1,0{features}\n" * 1000)
        tracemalloc.start()
        try:
            assert (
                mlstrat("split", path, "--labels", 2, "--out", tmp_path / "out", "--force")[0] == 0
            )
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # The files have 1 MB and 12 MB. Any one run may also import a module or load a kernel.
    assert min(map(peak, [60] * 4)) < min(map(peak, [5] * 2)) + 3_000_000
