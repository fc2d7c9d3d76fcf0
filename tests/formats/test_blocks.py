"""Rows that are read many at a time mean what each means alone, wherever the blocks are cut."""

import csv
import hashlib
import io
import random

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.data import files
from mlstrat_weka.data.duplicates import duplicate_keys
from mlstrat_weka.data.numbers import Spans, numbers_in
from mlstrat_weka.formats.conversion import copy_of
from mlstrat_weka.formats.csv.blocks import LineBlock
from mlstrat_weka.formats.csv.records import Dialect
from mlstrat_weka.labels import as_labels
from tests.formats.samples import table_columns


@pytest.fixture(params=[1, 60, 2**17])
def any_blocks(request, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", request.param)


def test_a_block_of_lines_has_the_cells_that_the_csv_module_finds():
    chance = random.Random(0)
    cells = ["", "1", " a", "é ", '"a,b"', '" a"', '"a""b"', '""', "x" * 70]
    faults = ['"', 'a"b', '"a"b', ' "a"', '"a\nb"', "\r", '"\r"', ",", "\n"]
    n_taken = 0
    for _ in range(1500):
        rows = [chance.choices(cells * 8 + faults, k=3) for _ in range(2)]
        text = "".join(",".join(row) + chance.choice(["\n", "\r\n"]) for row in rows)
        block = LineBlock.of(1, text, Dialect(","), 3)
        if block is None:
            continue
        n_taken += 1
        lines = io.StringIO(text, newline="")
        expected = list(csv.reader(lines, skipinitialspace=True, strict=True))
        assert list(map(list, block.rows(range(3)))) == expected
        assert block.cells([1]) == [row[1] for row in expected]
    assert 500 < n_taken < 1400


def test_numbers_are_rounded_as_python_rounds_them():
    rng = np.random.default_rng(0)
    values = rng.normal(size=3000) * 10.0 ** rng.integers(-300, 300, 3000)
    texts = [form % value for value in values for form in ("%.17g", "%.25e", "%.5f")]
    texts += ["9007199254740993", "2.2250738585072011e-308", "1.", ".5", " 007", "-0"]
    assert numbers_in(Spans.of(texts)).tolist() == list(map(float, texts))


@pytest.mark.parametrize("text", ["1_0", "0x10", "nan(1)", "1e", ".", "--1", "1,5", "1\n2", "a"])
def test_what_is_no_plain_number_is_left_to_the_caller(text):
    assert numbers_in(Spans.of(["1", text, "2"])) is None


@pytest.mark.filterwarnings("ignore:.*is read as text")
@pytest.mark.usefixtures("any_blocks")
def test_a_last_cell_can_make_its_column_text(write):
    rows = ["007,0.5,1", "1.0,,0"] * 20 + ["x,NA,1"]
    columns = table_columns(ms.load(write("x.csv", "\n".join(["code,size,a", *rows])), "a"))
    assert columns["code"] == ["007", "1.0"] * 20 + ["x"]
    assert columns["size"] == [0.5, None] * 20 + [None]


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize(
    ("line", "problem"),
    [("1,2", "has 2 cells"), ("x,y,a", "header is repeated"), ('1,"2"3,0', "closing quote")],
)
def test_a_fault_among_plain_rows_is_named_with_its_line(write, line, problem):
    path = write("x.csv", "x,y,a\n" + "1,2,0\n" * 40 + line + "\n" + "1,2,1\n" * 40)
    with pytest.raises(ms.InputError, match=f"line 42: .*{problem}"):
        ms.load(path, "a")


MIXED = pd.DataFrame(
    {
        "real": [0.1, -0.0, np.nan, 1e-7] * 5,
        "word": ["a,b", "1", None, "é"] * 5,
        "flag": [True, False] * 10,
        "long": [1] * 19 + [2**60 + 1],
        "far": [2.5] * 18 + [np.inf, 1e300],
        "a": [0, 1] * 10,
    }
)
DIGESTS_OF_0_3_0 = {
    "csv": "75ff75fff5764f51",
    "parquet": "2d1c2fbfebca5537",
    "frame": "c39719669bef2553",
}


def mixed(kind, folder):
    if kind == "frame":
        return ms.load(MIXED, "a")
    getattr(MIXED, f"to_{kind}")(folder / f"x.{kind}", index=False)
    return ms.load(folder / f"x.{kind}", "a")


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("kind", DIGESTS_OF_0_3_0)
def test_rows_keep_the_digests_that_stored_splits_know_them_by(kind, tmp_path):
    keys = duplicate_keys(mixed(kind, tmp_path))
    assert hashlib.sha256(keys.tobytes()).hexdigest()[:16] == DIGESTS_OF_0_3_0[kind]


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_features_are_the_same_before_and_after_the_table_is_made(kind, tmp_path):
    digest = mixed(kind, tmp_path).digest()
    data = mixed(kind, tmp_path)
    data.features[:] = 7  # The caller's own copy.
    before = data.features
    (tmp_path / f"x.{kind}").unlink()
    assert data.digest() == digest
    assert data.features.tobytes() == before.tobytes()


@pytest.mark.usefixtures("any_blocks")
def test_converted_numbers_keep_their_spelling(write):
    data = ms.load(write("x.csv", "n;m;a\n" + "1.50;2,50;1\n 1e3 ;;0\n" * 9), "a")
    assert list(copy_of(data, "meka").rows(int)) == ["1,1.50,2.50\n", "0,1e3,?\n"] * 9


@pytest.mark.parametrize("width", [1, 4, 90])
@pytest.mark.parametrize("values", [[0, 1], [0.0, 0.5, np.nan, -3.0], ["a\0b", "a\0c", "\ud83d"]])
def test_duplicates_in_memory_are_the_rows_with_equal_cells(values, width):
    rng = np.random.default_rng(0)
    choices = rng.integers(len(values), size=(150, width))[rng.integers(150, size=300)]
    choices[::7, -1] = 0  # These differ from their twins only in the last column.
    first_of = {}
    expected = [first_of.setdefault(tuple(row), len(first_of)) for row in choices.tolist()]
    X = np.array(values, object if isinstance(values[0], str) else None)[choices]
    assert ms.duplicates(pd.DataFrame(X, dtype=X.dtype)).tolist() == expected
    if X.dtype != object:
        assert ms.duplicates(X).tolist() == expected


@pytest.mark.parametrize("odd", ["dog | cat", "cat||dog|", "['dog', 'cat']", "'cat'|dog"])
def test_one_untidy_cell_among_many_joined_tags_is_tidied(odd):
    labels = as_labels(["cat", ""] * 600 + [odd], tag_separator="|")
    assert labels.names == ("cat", "dog")
    assert labels.toarray().tolist() == [[1, 0], [0, 0]] * 600 + [[1, 1]]
