import gzip
import json

import pytest

import mlstrat_weka as ms
from mlstrat_weka.data import files, limits
from tests.formats.samples import label_columns, table_columns

RECORDS = [
    {"id": 'a "], {\U0001f426', "n": -1.5e-7, "y": ["jay"], "is": True},
    {"id": "b", "n": None, "y": [], "is": False},
    {"y": ["jay", "tit"], "n": 12345678901234567890, "id": "c\n", "is": True},
]


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_reads_alike_wherever_its_blocks_are_cut(write, monkeypatch, indent):
    path = write("x.json", "\ufeff\n" + json.dumps(RECORDS, indent=indent) + "\n")
    for size in range(3, 90):
        monkeypatch.setattr(files, "BLOCK_CHARACTERS", size)
        data = ms.load(path, "y")
        assert label_columns(data) == {"jay": [1, 0, 1], "tit": [0, 0, 1]}
        assert data.column("id").tolist() == [record["id"] for record in RECORDS]
        assert data.place_of(1).endswith(f"line {11 if indent else 2} (object 2)")


@pytest.mark.parametrize("flags", [[], ["--order-by-part"], ["--add-column", "fold"]])
def test_the_parts_of_an_array_are_arrays(write, mlstrat, tmp_path, flags):
    records = [record | {"row": row} for row, record in enumerate(RECORDS * 200)]
    path, out = write("x.json.gz", gzip.compress(json.dumps(records).encode())), tmp_path / "out"
    assert mlstrat("split", path, "--labels", "y", "--folds", 3, "--out", out, *flags)[0] == 0
    written = [row for part in out.glob("x-*.json") for row in json.loads(part.read_text())]
    folds = [row.pop("fold") for row in written if "fold" in row]
    assert sorted(written, key=lambda row: row["row"]) == records
    assert sorted(folds) == sorted([0, 1, 2] * 200 * ("fold" in flags))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[ ]", "has no rows"),
        ("[", "line 1: not valid JSON in object 1"),
        ('[{"y": ["a"]},\n{"y": [', "line 2: not valid JSON in object 2"),
        ('[{"y": ["a"]}\n', "expected , or ]"),
        ('[{"y": ["a"]}\n{"y": []}]', "line 2: .*expected , or ]"),
        ('[{"y": ["a"]},]', "not valid JSON in object 2"),
        ('[{"y": ["a"]}]\n[{"y": []}]', "text follows the array"),
        ('[{"y": ["a"]}[]', "text follows the array"),
        ('[{"y": ["a"]},\n3]', "line 2: the array must hold JSON objects"),
        ('[{"y": ["a"]}, {}]', r"missing at .*line 1 \(object 2\)"),
        ('[{"y": "' + "a" * 999, "object 1 is longer than the limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_array_is_refused_with_the_cause(write, monkeypatch, text, problem):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 500)
    with pytest.raises(ms.InputError, match=problem):
        ms.load(write("x.json", text), "y")


LINES = ['__label__a  one, "two"\r\n', "no label\r\n", "__label__NA three __label__a\r\n"]


def test_fasttext_has_a_column_of_text_and_its_lines_are_copied(write, mlstrat, tmp_path):
    path, out = write("x.txt", "".join(LINES).rstrip()), tmp_path / "out"
    data = ms.load(path)
    assert label_columns(data) == {"NA": [0, 0, 1], "a": [1, 0, 1]}
    assert table_columns(data)["text"] == ['one, "two"', "no label", "three"]
    assert mlstrat("split", path, "--folds", 3, "--out", out)[0] == 0
    assert sorted(part.read_bytes().decode() for part in out.glob("x-*")) == sorted(LINES)
    status, _, errors = mlstrat("split", path, "--folds", 3, "--add-column", "f", "--out", out)
    assert (status, "no named columns" in errors) == (2, True)
