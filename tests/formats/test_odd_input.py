"""Unusual files and options give the right result or one message, never a traceback."""

import csv
import json
import zipfile

import pytest

import mlstrat_weka as ms
from tests.formats.samples import PETS, label_columns

HALF, SPELLED = "\ud83d", r"\ud83d"
RECORDS = [
    {"id": f"{n}{HALF}", "who": f"{HALF}{n // 2}", "tags": [HALF, "😀"][: n % 3], HALF: HALF * n}
    for n in range(6)
]
JSON_FILES = {
    "x.jsonl": "".join(json.dumps(record) + "\n" for record in RECORDS),
    "x.json": json.dumps(RECORDS),
}


@pytest.mark.parametrize("name", JSON_FILES)
def test_half_a_character_in_json_is_read_as_its_escape(write, mlstrat, tmp_path, name):
    path, out = write(name, JSON_FILES[name]), tmp_path / "out"
    data = ms.load(path, "tags")
    assert label_columns(data) == {SPELLED: [0, 1, 1] * 2, "😀": [0, 0, 1] * 2}
    assert data.column(SPELLED).tolist() == [SPELLED * n for n in range(6)]

    command = "split", path, "--labels", "tags", "--folds", 2
    assert mlstrat(*command, "--id", "id", "--groups", "who", "--out", out)[0] == 0
    with (out / "assignment.csv").open() as file:
        assert [row["id"] for row in csv.DictReader(file)] == [f"{n}{SPELLED}" for n in range(6)]
    written = "".join(part.read_text() for part in out.glob("x-*"))
    assert all(json.dumps(record) in written for record in RECORDS)
    assert mlstrat(*command, "--to", "meka", "--out", tmp_path / "arff")[0] == 0


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"\\ud83d", r"\ud83d"),
        (r"\\\ud83d", r"\\ud83d"),
        (r"\uD83D\uDE00", "😀"),
        (r"\ude00\ud83d\ud83d\ude00", r"\ude00\ud83d😀"),
    ],
)
def test_only_a_lone_surrogate_is_spelled_out(write, written, read):
    path = write("x.jsonl", f'{{"id": "{written}", "y": 1}}\n')
    assert ms.load(path, "y").column("id").tolist() == [read]


def test_half_a_character_in_a_saved_list_or_a_coco_file(write, mlstrat, tmp_path):
    lists = write("x.csv", f"id,y\n1,['{SPELLED}']\n2,['a']\n")
    assert label_columns(ms.load(lists, "y")) == {SPELLED: [1, 0], "a": [0, 1]}
    coco = {
        "images": [{"id": n, "file_name": f"{n}{HALF}.jpg"} for n in range(4)],
        "categories": [{"id": 1, "name": HALF}],
        "annotations": [{"id": n, "image_id": n, "category_id": 1} for n in range(2)],
    }
    path = write("coco.json", json.dumps(coco))
    assert ms.load(path).labels.names == (SPELLED,)
    assert mlstrat("split", path, "--folds", 2, "--out", tmp_path / "out")[0] == 0


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("select", "(" * 5000 + "y" + ")" * 5000),
        ("select", "y" + "[]" * 5000),
        ("select", "y" + " | y" * 5000),
        ("select", "y" + " || y" * 400),
        ("select", "`" + "[" * 100_000 + "]" * 100_000 + "`"),
        ("select", "ceil(`1e999`)"),
        ("tag_pattern", "a{99999999999}"),
        ("tag_pattern", "(" * 5000 + "a" + ")" * 5000),
        ("tag_pattern", "(?a)(?u)a"),
    ],
    ids=lambda text: text[:16],
)
def test_an_expression_that_is_too_much_is_read_or_refused(write, option, text):
    path = write("x.jsonl", '{"y": ["a"]}\n{"y": []}\n')
    labels = None if option == "select" else "y"
    try:
        data = ms.load(path, labels, **{option: text})
    except ms.InputError as error:
        message = str(error)
    else:
        assert label_columns(data) == {"a": [1, 0]}
        return
    assert "--select" in message or "tag pattern" in message


@pytest.mark.parametrize("name", ["book.xlsx", "book.XLS", "book.ods", "renamed.csv"])
def test_a_spreadsheet_is_named_wherever_a_table_is_expected(write, mlstrat, tmp_path, name):
    book, pets = tmp_path / name, write("pets.csv", PETS)
    with zipfile.ZipFile(book, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", PETS)
    for command in [
        ("describe", book, "--labels", "cat,dog"),
        ("describe", book, "--labels", "cat,dog", "--header-row", 2),
        ("check", pets, "--labels", "cat,dog", "--assignment", book),
        ("rank", "--scores", book, "--out", tmp_path / "ranks"),
    ]:
        status, _, errors = mlstrat(*command)
        assert status == 2
        assert "Save the sheet as CSV" in errors


@pytest.mark.filterwarnings("error")
def test_a_slot_may_hold_the_name_na_or_null(write):
    text = "id,p,q\n1,NA,EU\n2,null,\n3,?,\n4,EU,NA\n"
    expected = {"EU": [1, 0, 0, 1], "NA": [1, 0, 0, 1], "null": [0, 1, 0, 0]}
    assert label_columns(ms.load(write("x.csv", text), "p,q", label_format="slots")) == expected
    rows = [["NA", "EU"], ["null", None], ["?", float("nan")], ["EU", "NA"]]
    assert label_columns(ms.load([[0]] * 4, rows, label_format="slots")) == expected


def test_a_word_that_fills_unused_slots_as_in_r_is_pointed_out(write):
    with pytest.warns(ms.InputWarning, match="'NA' fills several slots of a row"):
        ms.load(write("x.csv", "p,q,r\na,b,NA\nb,NA,NA\n"), "p:r", label_format="slots")
