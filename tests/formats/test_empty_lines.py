"""In a table of only labels, a row with no label is a line with nothing on it."""

import csv

import pytest

import mlstrat_weka as ms
from tests.formats.samples import label_columns

pytestmark = pytest.mark.filterwarnings("ignore:.*(has only empty cells|multi-class)")

ROWS = [[], ["cat", "dog"], [], [], ["dog"], ["cat"], []]
EXPECTED = {name: [int(name in row) for row in ROWS] for name in ("cat", "dog")}
JOINED = ["|".join(row) for row in ROWS]
MARKS = [",".join("1" * (name in row) for name in EXPECTED) for row in ROWS]
NEGATIVE = {"missing": "negative"}
TABLES = {
    "joined": (["y", *JOINED], {"tag_separator": "|"}),
    "quoted": (["y", *(cell or '""' for cell in JOINED)], {"tag_separator": "|"}),
    "spaces": (["y", *(cell or " " for cell in JOINED)], {"tag_separator": "|"}),
    "spare columns": ([f"{cell},," for cell in ["y", *JOINED]], {"tag_separator": "|"}),
    "no header": (JOINED, {"tag_separator": "|", "no_header": True}),
    "padded": (["y", *JOINED], {"tag_separator": "|", "delimiter": "whitespace"}),
    "pattern": (["y", *JOINED], {"tag_pattern": r"\w+"}),
    "lists": (["y", *(f'"{row}"' if row else "" for row in ROWS)], NEGATIVE),
    "slots": (["p,q", *map(",".join, ROWS)], {"label_format": "slots"}),
    "mapping": (
        ["y", *(" ".join(f"{name}:1" for name in row) for row in ROWS)],
        {"label_format": "mapping", "tag_separator": " ", **NEGATIVE},
    ),
    "positive": (["cat,dog", *MARKS], {"positive": "1"}),
    "negative": (["cat,dog", *MARKS], NEGATIVE),
}


def flags_of(options):
    flags = [(f"--{name.replace('_', '-')}", value) for name, value in options.items()]
    return [word for flag in flags for word in flag if word is not True]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("name", TABLES)
def test_a_line_without_labels_is_a_row(write, name, ending):
    lines, options = TABLES[name]
    data = ms.load(write("x.csv", ending.join([*lines, ""])), "*", **options)
    assert label_columns(data) == EXPECTED
    assert len(data.column("1-1")) == len(data.features) == len(ROWS)


@pytest.mark.parametrize("name", TABLES)
def test_every_line_is_copied_to_the_part_of_its_row(write, mlstrat, tmp_path, name):
    lines, options = TABLES[name]
    path, out = write("x.csv", "\n".join([*lines, ""])), tmp_path / "out"
    command = "split", path, "--labels", "*", *flags_of(options), "--folds", 2
    assert mlstrat(*command, "--out", out)[0] == 0
    with (out / "assignment.csv").open() as file:
        parts = [int(row["part"]) for row in csv.DictReader(file)]
    header, rows = lines[: -len(ROWS)], lines[-len(ROWS) :]
    for part, written in enumerate(sorted(out.glob("x-*"))):
        own = [row for row, its_part in zip(rows, parts, strict=True) if its_part == part]
        assert written.read_text().splitlines() == header + own


@pytest.mark.parametrize("name", ["joined", "spare columns", "padded", "slots", "negative"])
def test_a_new_column_keeps_its_place_on_an_empty_line(write, mlstrat, tmp_path, name):
    lines, options = TABLES[name]
    path, out = write("x.csv", "\n".join([*lines, ""])), tmp_path / "with-folds.csv"
    labels = lines[0].rstrip(",")
    command = "split", path, "--labels", labels, *flags_of(options), "--folds", 2
    assert mlstrat(*command, "--add-column", "fold", "--out", out)[0] == 0
    data = ms.load(out, labels, **options)
    assert label_columns(data) == EXPECTED
    assert set(data.column("fold")) == {"0", "1"}


def test_one_warning_counts_the_lines_and_later_rows_keep_their_line_numbers(write):
    with pytest.warns(ms.InputWarning, match=r"line 2 .* is read as a row.* 4 lines") as caught:
        data = ms.load(write("x.csv", "\n".join(["y", *JOINED, ""])), "y", tag_separator="|")
    assert len(caught) == 1
    assert [data.place_of(row)[-1] for row in range(len(ROWS))] == list("2345678")


@pytest.mark.parametrize("text", ["a\n1\n\n0\n", "a\nred\n\nblue\n", "a,b\n1,0\n,\n0,1\n"])
def test_an_empty_line_between_rows_is_a_missing_label(write, text):
    path = write("x.csv", text)
    with pytest.raises(ms.InputError, match=r"missing at .*line 3"):
        ms.load(path, "*")
    assert ms.load(path, "*", missing="unknown").labels.n_rows == 3


@pytest.mark.parametrize("text", ["a\n1\n0\n\n", "a,b\n1,0\n0,1\n,\n"])
def test_a_last_empty_line_is_a_row_only_if_its_cells_have_a_meaning(write, text):
    path = write("x.csv", text)
    with pytest.warns(ms.InputWarning, match=r"line 4 .* is no row.*--missing negative"):
        assert ms.load(path, "*").labels.n_rows == 2
    with pytest.warns(ms.InputWarning, match=r"line 4 .* is read as a row"):
        assert ms.load(path, "*", **NEGATIVE).labels.n_rows == 3


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["id,a\n1,1\n\n2,0\n,\n", "a,b\n1,0\n\n0,1\n\n"])
def test_a_blank_line_that_lacks_a_rows_other_cells_is_no_row(write, text):
    labels = text.split()[0].removeprefix("id,")
    assert ms.load(write("x.csv", text), labels, **NEGATIVE).labels.n_rows == 2


def test_empty_cells_between_rows_are_pointed_out_since_pandas_counts_them(write):
    with pytest.warns(ms.InputWarning, match=r"line 3 .* is no row.*pandas") as caught:
        data = ms.load(write("x.csv", "id,a\n1,1\n,\n2,0\n,\n"), "a", **NEGATIVE)
    assert (len(caught), data.column("id").tolist()) == (1, ["1", "2"])
    assert "lines in all" not in str(caught[0].message)
