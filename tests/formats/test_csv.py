import csv
import gzip
import io
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlstrat_weka as ms
from mlstrat_weka.data import files, limits
from mlstrat_weka.formats.csv.records import Dialect
from tests.formats.samples import PETS, PETS_LABELS, flat_xml, label_columns, table_columns

CELLS = list(csv.reader(io.StringIO(PETS)))
TAGS = 'id,tags\n1,cat|dog\n2,\n3, fish | cat|cat\n4,"dog"\n'
TAG_LABELS = {"cat": [1, 0, 1, 0], "dog": [1, 0, 0, 1], "fish": [0, 0, 1, 0]}


def saved(rows=CELLS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


FORMS = {
    "plain.csv": PETS,
    "crlf.csv": saved(),
    "cr.csv": PETS.replace("\n", "\r"),
    "bom.csv": "\ufeff" + saved(quoting=csv.QUOTE_ALL),
    "tabs.tsv": saved(delimiter="\t"),
    "tabs.txt": saved(delimiter="\t"),
    "bars.csv": saved(delimiter="|"),
    "semicolons.csv": saved(delimiter=";"),
    "decimal-commas.csv": saved(delimiter=";").replace("1.50;1;0", "1,50;1,0;0,0"),
    "sep-line.csv": "sep=;\n" + saved(delimiter=";"),
    "blank-rows.csv": saved([[], CELLS[0], [""] * 5, *CELLS[1:3], [" "], *CELLS[3:], [""] * 5]),
    "title.csv": "Pets, 2024\n\n" + PETS,
    "padded-title.csv": "Pets,,,,\nExported:,today,,,\n,,,,\n" + PETS,
    "comments.csv": "# cat, dog\n" + PETS,
    "spare-columns.csv": saved([[*row, "", ""] for row in CELLS]),
    "spaces.csv": PETS.replace(",", ", "),
    "upper-case.csv": PETS.replace("cat,dog", "CAT, Dog "),
    "words.csv": PETS.replace(",1,0\n", ",TRUE,false\n").replace(",0,1\n", ",No,yes\n"),
    "no-final-newline.CSV": PETS.rstrip(),
}


@pytest.mark.filterwarnings("error", "ignore:.*(mixes ways to say yes and no|as pandas does)")
@pytest.mark.parametrize("labels", ["cat,dog", "cat:dog", "[cd]??", -2, "4-5"])
@pytest.mark.parametrize("name", FORMS)
def test_a_table_as_people_save_it_is_the_clean_one(write, name, labels):
    data = ms.load(write(name, FORMS[name]), labels)
    assert list(label_columns(data).values()) == list(PETS_LABELS.values())
    assert table_columns(data)["size"] == [1.5, 2, None, 1000]


@pytest.mark.parametrize("name", FORMS)
def test_output_rows_are_the_inputs_own_text_under_its_header(write, mlstrat, tmp_path, name):
    path, out = write(name, FORMS[name]), tmp_path / "out"
    assert mlstrat("split", path, "--labels", -2, "--folds", 4, "--out", out)[0] == 0
    text = FORMS[name] + "\n"
    parts = sorted(part.read_bytes().decode() for part in out.glob("*-fold*"))
    header = min(parts, key=lambda part: "007" not in part).partition("007")[0].rstrip('"')
    rows = sorted(part.removeprefix(header) for part in parts)
    assert [row.strip('"')[:3] for row in rows] == ["007", "008", "009", "010"]
    assert all(row in text and row.endswith(("\n", "\r")) for row in rows)
    assert text.startswith(header.rstrip(",\r\n"))
    assert sum(ms.load(part, -2).labels.counts for part in out.glob("*-fold*")).tolist() == [2, 2]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_encoding_is_one_option_and_the_output_keeps_it(write, mlstrat, tmp_path, encoding):
    path = write("x.csv", PETS.encode(encoding))
    command = "split", path, "--labels", -2, "--folds", 2, "--out", tmp_path / "out"
    status, _, errors = mlstrat(*command)
    assert status == 2
    assert "--encoding" in errors
    assert mlstrat(*command, "--encoding", encoding)[0] == 0
    assert sum("café" in part.read_text(encoding) for part in tmp_path.glob("out/x-*")) == 1


def test_compressed_tables_several_files_and_an_xml(write):
    paths = [write("a.csv.gz", gzip.compress(PETS.encode())), write("b.csv", "Title\n" + PETS)]
    data = ms.load(paths, write("labels.xml", flat_xml("dog", "cat")))
    assert label_columns(data) == {name: rows * 2 for name, rows in PETS_LABELS.items()}
    with pytest.raises(ms.InputError, match="different headers, from column 4"):
        ms.load([paths[0], write("c.csv", PETS.replace("cat,dog", "dog,cat"))], -2)
    with pytest.raises(ms.InputError, match="different delimiters"):
        ms.load([paths[0], write("d.csv", FORMS["semicolons.csv"])], -2)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        (TAGS, "|"),
        (TAGS.replace("|", ";"), ";"),
        (TAGS.replace(",", ";").replace("|", ","), ","),
        ('id,tags\n1,"cat,dog"\n2,\n3,"fish, cat"\n4,dog\n', ","),
        ("id,tags\n1,cat dog\n2,\n3,fish  cat\n4,dog\n", " "),
        ('tags\ncat|dog\n""\nfish|cat\ndog|dog\n', "|"),
        (pd.DataFrame({"tags": [["cat", "dog"], [], ["fish", "cat"], ["dog"]]}).to_csv(), ","),
    ],
)
def test_one_column_of_tags(write, text, separator):
    assert (
        label_columns(ms.load(write("x.csv", text), "tags", tag_separator=separator)) == TAG_LABELS
    )


def test_a_first_row_is_not_mistaken_for_a_header(write):
    with pytest.raises(ms.InputError, match=r"line 1: .*needs a header"):
        ms.load(write("x.csv", TAGS.partition("\n")[2]), -1, tag_separator="|")
    numbered = ms.load(write("y.csv", "x,0,1\n5,1,0\n6,1,1\n"), "0,1")
    assert label_columns(numbered) == {"0": [1, 1], "1": [0, 1]}


def test_tags_that_look_alike_are_pointed_out(write):
    with pytest.warns(UserWarning, match="'Dog' and 'dog'"):
        ms.load(write("x.csv", TAGS + "5,Dog\n"), "tags", tag_separator="|")


def test_a_wrong_separator_is_pointed_out(write):
    with pytest.warns(UserWarning, match=r"no cell holds the separator ';', but some hold '\|'"):
        ms.load(write("x.csv", TAGS), "tags", tag_separator=";")


def test_a_tsv_file_that_never_quotes(write):
    text = 'text\ta\tb\n"Yes" he said\t1\t0\n"open\t0\t1\n5" tall\t1\t1\n'
    assert label_columns(ms.load(write("x.tsv", text), "a,b")) == {"a": [1, 0, 1], "b": [0, 1, 1]}


def test_classes_are_read_by_value_and_announced(write):
    with pytest.warns(UserWarning, match=r"multi-class.*size \(2, 0, 1\)"):
        data = ms.load(write("x.csv", "id,size\na,2\nb,0\nc,1\nd,2\n"), "size")
    assert label_columns(data) == {
        "size=0": [0, 1, 0, 0],
        "size=1": [0, 0, 1, 0],
        "size=2": [1, 0, 0, 1],
    }


def test_empty_cells_count_as_negative_on_request(write):
    path = write("x.csv", "id,a,b\n1,,1\n2,1,NA\n")
    with pytest.raises(ms.InputError, match=r"line 2, column 'a'.*--missing negative"):
        ms.load(path, "a,b")
    assert label_columns(ms.load(path, "a,b", missing="negative")) == {"a": [0, 1], "b": [1, 0]}


@pytest.mark.parametrize(
    ("text", "labels", "problem"),
    [
        ("", -2, "is empty"),
        ("\n\n", -2, "is empty"),
        ("a,b\n", -2, "has no rows"),
        (PETS, None, "--labels.*'id', 'note'"),
        (PETS, "cat,cow", "no column 'cow'"),
        (PETS, "caf*", "no column .* matches"),
        (PETS + "011,short\n", -2, "line 7: the row has 2 cells, but the header has 5"),
        (PETS + "011,a,b,3,1,0\n", -2, "line 7: .*must be quoted"),
        (PETS + '011,"cut', -2, "line 7: a quoted cell is not closed"),
        (PETS + PETS, -2, "line 7: the header is repeated"),
        (PETS + "Total,,,2,2\n", -2, "line 7: the last row holds the total of 'cat'"),
        (PETS + "011,x,1,1,#REF!\n", -2, "line 7: label 'dog' is 0 or 1 .* but '#REF!'"),
        (PETS + "011,x,1,1,0.5\n", -2, "column 'dog'.*Threshold"),
        (PETS.partition("\n")[2], -2, "line 1: .*needs a header"),
        (PETS.replace("dog", "cat"), -2, "two label columns are named 'cat'"),
        (",a\n0,1\n1,0\n", 2, "label column 1 has no name"),
        (TAGS, "tags", r"'cat\|dog'.*--tag-separator '\|'"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(write, text, labels, problem):
    with pytest.raises(ms.InputError, match=problem):
        ms.load(write("bad.csv", text), labels)


def test_a_cell_may_be_long_but_a_record_not_endless(write, monkeypatch):
    path = write("x.csv", 'text,a\nshort,0\n"' + "line\n" * 50_000 + '",1\n')
    assert label_columns(ms.load(path, "a")) == {"a": [0, 1]}
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 1000)
    with pytest.raises(ms.InputError, match=r"line 3: .*limit, 1,000"):
        ms.load(path, "a")


def test_features_are_numbers_or_categories_and_leave_out_an_unnamed_index(write):
    text = ",n,country,a\n0,−2,NA,1\n1,n/a,SE,0\n2,1e3,,1\n"
    assert table_columns(ms.load(write("x.csv", text), "a")) == {
        "n": [-2, None, 1000], "country": ["NA", "SE", None], "a": ["1", "0", "1"],
    }  # fmt: skip


@pytest.mark.parametrize("cell", ['"1,234"', '"1,234.5"', "$5", "12%", "(3.5)"])
def test_formatted_numbers_can_be_split_but_are_no_feature(write, cell):
    data = ms.load(write("x.csv", f"n,a\n{cell},1\n2,0\n"), "a")
    with pytest.raises(ms.InputError, match="column 'n' holds formatted numbers"):
        data.table()


def test_a_word_among_numbers_is_pointed_out(write):
    with pytest.warns(UserWarning, match="'n' is read as text, since it holds '#DIV/0!'"):
        ms.load(write("x.csv", "n,a\n#DIV/0!,1\n2,0\n3,0\n"), "a").table()


def test_a_word_does_not_turn_measurements_into_categories(write):
    rows = [f"{number / 7:.3f},V{number}.1,{number % 2}" for number in range(40)]
    path = write("x.csv", "\n".join(["dose,code,a", *rows, "n.d.,401.9,1"]))
    with pytest.raises(ms.InputError, match=r"'dose' holds 'n\.d\.' among its measurements"):
        ms.load(path, "a").table()
    assert ms.load(path, "a", ignore="dose").features.shape == (41, 41)


@given(
    cells=st.lists(st.text('a,"\n\r é', max_size=30).map("x{}x".format), min_size=1, max_size=6),
    block=st.integers(1, 40),
)
def test_quoted_cells_are_read_alike_wherever_the_blocks_are_cut(cells, block, tmp_path_factory):
    path = tmp_path_factory.mktemp("blocks") / "x.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("y", "p", "q"), *((1, cell, cell) for cell in cells)])
    with patch.object(files, "BLOCK_CHARACTERS", block):
        records = list(Dialect(",").records(files.InputFile.at(path)))
    assert [record.cells[1:] for record in records[1:]] == [[cell, cell] for cell in cells]
    assert "".join(record.text for record in records).encode() == path.read_bytes()
    assert sum(record.n_lines for record in records) == len(path.read_bytes().splitlines())
