"""``split --add-column`` and ``check --assignment-column``."""

import json

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java
from tests.cli.generated import FRAME, ROWS, Y, snapshot, write_table

FORMATS = ["arff", "csv", "tsv", "jsonl", "parquet"]
ARFF = """% A remark.
@relation 'x: -C {count}'
{attributes}
@DATA
"""
LABELS = "@attribute a {0,1}\n@attribute b {0,1}"
FEATURES = "@attribute note string\n@attribute size numeric"

# Each « » holds what is added, with # for the row's fold. The rest is the input, byte for byte.
TEXTS = {
    "plain.csv": 'id,a,b«,fold»\n007,1,0«,#»\n"x,\n""y""",0,1«,#»\nNA,1,"1"«,#\n»',
    "sheet.csv": '\ufeffPets;;;;\r\nid;a;b«;fold»;;\r\n1,5;1;0«;#»;;\r\n2;0;1«;#»;""\r\n',
    "empty-last.csv": "a,b,note«,fold»\n1,0,«,#»\n0,1,«,#»,\n1,1,x«,#»\n",
    "row-names.tsv": '"a"\t"b"«\t"fold"»\n"1"\t1\t0«\t#»\n"2"\t0\t1«\t#»\n',
    "quotes.tsv": 'a\tb\tnote«\tfold»\n1\t0\t"27«\t#»\n0\t1\tx«\t#»\n',
    "rows.jsonl": '{"a":1, "b":0, "x":1.50«, "fold": #» }\r\n'
    '{"a":0,"b":1,"y":{"z":"}"}«, "fold": #»}\r\n',
    "first.arff": ARFF.format(
        count=2, attributes=f"{LABELS}\n{FEATURES}«\n@attribute fold {{0,1}}»"
    )
    + "1,0,x,1.50«,#»\n0,1,'y, }',2«,#»,{0.5} % {z}\n"
    + "{0 1, 2 'w %'«,4 #» },{2}\n{2 x«,4 #»}\n{«4 #»}\n",
    "last.arff": ARFF.format(
        count=-2, attributes=f"«@attribute fold {{0,1}}\n»{FEATURES}\n{LABELS}"
    )
    + "«#,»x,1.50,1,0\n«#,»'y, }',2,0,1,{0.5}\n{«0 #»}\n",
}


def without_additions(text):
    pieces = text.replace("»", "«").split("«")
    return "".join(pieces[::2])


@pytest.mark.parametrize("name", TEXTS)
def test_every_other_byte_stays(mlstrat, tmp_path, name):
    path, out = tmp_path / name, tmp_path / "out"
    path.write_bytes(without_additions(TEXTS[name]).encode())
    options = "--labels", "a,b", "--folds", 2, "--add-column", "fold", "--out", out
    status, _, errors = mlstrat("split", path, *options)
    assert status == 0, errors
    expected = TEXTS[name].replace("«", "").replace("»", "")
    for fold in pd.read_csv(out / "assignment.csv")["part"]:
        expected = expected.replace("#", str(fold), 1)
    assert (out / f"{path.stem}-split{path.suffix}").read_bytes() == expected.encode()


def test_weka_reads_the_same_cells_when_sparse_rows_are_renumbered(mlstrat, tmp_path):
    path, out = tmp_path / "x.arff", tmp_path / "y.arff"
    rows = "{0 '1 }',1 2.5,3 1}\n{ 0 x , 2 1 } {0.5} % {3 1}\nx,1,1,1\n{0 y}\n"
    path.write_text(ARFF.format(count=-2, attributes=f"{FEATURES}\n{LABELS}") + rows)
    assert mlstrat("split", path, "--folds", 2, "--add-column", "cv fold", "--out", out)[0] == 0
    before, after = (
        java("weka.core.Instances")(java("java.io.StringReader")(p.read_text()))
        for p in (path, out)
    )
    assert after.attribute(0).name() == "cv fold"
    assert (
        list(after.attributeToDoubleArray(0)) == ms.stratify(ms.load(path), 2).assignment.tolist()
    )
    after.deleteAttributeAt(0)
    assert str(after) == str(before)


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    "parts", [["--folds", 11], ["--proportions", "70,20,10"], ["--proportions", "z=0.75,a=0.25"]]
)
def test_check_and_fixed_read_the_column_that_split_wrote(mlstrat, tmp_path, suffix, parts):
    out, options = tmp_path / "out" / f"new.{suffix}", ["--labels", "a,b,c", *parts, "--json"]
    path = write_table(tmp_path, suffix)
    made = json.loads(mlstrat("split", path, *options, "--add-column", "part", "--out", out)[1])
    assert set(snapshot(out.parent)) == {out.name, *["new.xml"] * (suffix == "arff")}
    checked = json.loads(mlstrat("check", out, *options, "--assignment-column", "part")[1])
    assert not any(checked.pop("leaks").values())
    for key in ("names", "proportions", "sizes", "quality"):
        assert checked[key] == made[key]
    again = mlstrat("split", out, *options, "--fixed", "part", "--seed", 9, "--out", tmp_path / "b")
    assert json.loads(again[1])["assignment_digest"] == made["assignment_digest"]


def test_parquet_keeps_its_types_and_index(mlstrat, tmp_path):
    frame = FRAME.astype({"patient": "category", "a": bool}).set_index(
        FRAME["id"].rename("key") ** 2
    )
    frame.to_parquet(tmp_path / "x.parquet", row_group_size=50)
    command = "split", tmp_path / "x.parquet", "--labels", "a:c", "--out", tmp_path / "y.parquet"
    assert "has a column 'key' already" in mlstrat(*command, "--add-column", "key")[2]
    assert mlstrat(*command, "--add-column", "fold")[0] == 0
    expected = frame.assign(fold=ms.stratify(Y, 10).assignment.astype("int64"))
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "y.parquet"), expected)


@pytest.mark.parametrize(
    ("suffix", "options", "cause"),
    [
        *((suffix, ["Patient"], "has a column 'patient' already") for suffix in FORMATS),
        ("csv", ["a", "--to", "meka"], "has a column 'a' already"),
        ("csv", ["=1+1"], "--add-column cannot be '=1+1'"),
        ("csv", ["a,b"], "--add-column cannot be"),
        ("csv", [""], "--add-column cannot be"),
        ("csv", ["часть", "--encoding", "cp1252"], "cannot be written in cp1252"),
        ("csv", ["fold", "--train-test"], "drop --train-test"),
        ("csv", ["fold", "--out", "data.csv", "--force"], "is an input"),
        ("csv", ["fold", "--out", "other.tsv"], "must end in .csv"),
    ],
)
def test_a_refusal_writes_nothing(mlstrat, tmp_path, monkeypatch, suffix, options, cause):
    monkeypatch.chdir(tmp_path)
    path = write_table(tmp_path, suffix)
    before = snapshot(tmp_path)
    status, _, errors = mlstrat(
        "split", path, "--labels", "a:c", "--out", "out", "--add-column", *options
    )
    assert (status, snapshot(tmp_path)) == (2, before)
    assert cause in errors


@pytest.fixture
def check_column(mlstrat, tmp_path):
    def run(cells, *options):
        FRAME.assign(part=np.repeat(cells, ROWS // len(cells))).to_csv(
            tmp_path / "x.csv", index=False
        )
        options = "--labels", "a:c", "--assignment-column", "part", "--json", *options
        status, printed, errors = mlstrat("check", tmp_path / "x.csv", *options)
        return errors if status else tuple(map(json.loads(printed).get, ["names", "sizes"]))

    return run


@pytest.mark.parametrize(
    ("cells", "options", "names", "sizes"),
    [
        (["1", "0", "0.0"], [], None, [80, 40]),
        (["1", "2", "2", "10"], [], ["1", "2", "10"], [30, 60, 30]),
        (["test", "dev", "Train", "train "], [], ["Train", "dev", "test"], [60, 30, 30]),
        (["test", "val", "val"], ["--proportions", "test=1e-1,val=.9"], ["test", "val"], [40, 80]),
        (["1", "0", "0"], ["--proportions", "fit=80,rest=40"], ["fit", "rest"], [80, 40]),
    ],
)
def test_a_column_made_elsewhere(check_column, cells, options, names, sizes):
    assert check_column(cells, *options) == (names, sizes)


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        (["0", "1", ""], [], "x.csv, line 82: 'part' is missing"),
        (["0", "NA", "1"], [], "x.csv, line 42: 'part' is missing"),
        (["0", "1", "-1"], [], "'-1', which is no name or whole number"),
        (["0", "0.5"], [], "'0.5', which is no name or whole number"),
        (["train", "val"], ["--proportions", "train=50,test=50"], "but the parts are train, test"),
        (["0", "1"], ["--folds", 3], "2 parts, not 3"),
        (["0", "1"], ["--labels", -3], "takes in 'part', the column of --assignment-column"),
    ],
)
def test_a_bad_column_is_refused(check_column, cells, options, cause):
    assert cause in check_column(cells, *options)
