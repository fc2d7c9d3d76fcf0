"""An extension is the stored request again."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.cli.generated import FRAME, ROWS, row_ids, snapshot

LABELS = list("abc")
TABLE = FRAME.assign(sex=np.where(np.arange(ROWS) % 5 < 2, "F", "M"))


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE[:60].to_csv("old.csv", index=False)
    TABLE.to_csv("new.csv", index=False)


def parts_in(folder):
    return pd.read_csv(Path(folder, "assignment.csv"))["part"]


def test_the_labels_and_the_balance_need_no_flags_again(run, mlstrat):
    tags = TABLE[LABELS].apply(lambda row: "/".join(row.index[row == 1]), axis=1)
    table = TABLE[["id", "sex"]].assign(tags=tags)
    table[:60].to_csv("old.csv", index=False, sep="#")
    table[["tags", "sex", "id"]].to_csv("new.csv", index=False, sep="#")
    flags = "--labels", -1, "--tag-separator", "/", "--delimiter", "#", "--balance", "sex"
    run("split", "old.csv", *flags, "--folds", 4, "--out", "v1")
    report = run("split", "new.csv", "--extend", "v1", "--out", "v2")
    assert (report["labels"], report["balance_columns"]) == (3, ["sex"])
    assert pd.crosstab(parts_in("v2"), table["sex"]).to_numpy().tolist() == [[12, 18]] * 4
    without = run("split", "new.csv", "--extend", "v1", "--balance", "", "--out", "v3")
    assert without["balance_columns"] is None
    with pytest.raises(ms.InputError, match=r"balanced sex\. Pass those columns again"):
        ms.stratify(tags, fixed="v1")
    in_python = ms.stratify(tags, fixed="v1", balance=table["sex"])
    assert in_python.assignment.tolist() == parts_in("v2").tolist()


def test_a_test_part_beside_folds_stays_one(run, mlstrat):
    run("split", "old.csv", "--labels", "a:c", "--folds", 5, "--test-size", 0.2, "--out", "v1")
    extend = "split", "new.csv", "--extend", "v1", "--out", "v2", "--force"
    for flags in (["--folds", 5], ["--test-size", 0.25], []):
        report = run(*extend, *flags)
        assert (report["names"][-2:], report["held_out"]) == (["fold4", "test"], True)
    status, _, errors = mlstrat(*extend, "--folds", 6)
    assert (status, "Leave the parts out" in errors) == (2, True)


def test_unnamed_parts_keep_their_roles_under_new_names():
    earlier = ms.stratify(TABLE[:60][LABELS], (0.8, 0.2))
    later = ms.stratify(TABLE[LABELS], {"test": 0.2, "train": 0.8}, fixed=earlier)
    assert set(earlier.parts()[1]) < set(later.parts()[0])


@pytest.mark.parametrize("ids", [(), ("--id", "id")])
def test_nested_samples_grow_together(run, mlstrat, ids):
    run("sample", "old.csv", "--labels", "a:c", *ids, "--size", "10,30", "--out", "v1")
    run("sample", "new.csv", "--size", "20,60", "--extend", "v1", "--out", "v2")
    assert parts_in("v2")[:60].equals(parts_in("v1"))
    small, large = (row_ids(Path(f"v2/new-sample{size}.csv")) for size in (20, 60))
    assert (len(small), len(large), set(small) < set(large)) == (20, 60, True)
    in_python = ms.sample(ms.load("new.csv", LABELS), [20, 60], fixed="v1")
    assert [rows.tolist() for rows in in_python] == [small, large]
    errors = mlstrat("sample", "new.csv", "--size", 20, "--extend", "v1", "--out", "v3")[2]
    assert "2 nested samples, so give as many sizes" in errors


def test_ids_that_are_mostly_gone_are_refused_unless_that_is_allowed(run, mlstrat):
    run("split", "old.csv", "--labels", "a:c", "--id", "id", "--folds", 2, "--out", "v1")
    TABLE[55:].to_csv("new.csv", index=False)
    extend = "split", "new.csv", "--extend", "v1", "--out", "v2"
    assert "55 of the 60 earlier ids are gone" in mlstrat(*extend)[2]
    run(*extend, "--allow-removed")
    assert parts_in("v2")[:5].tolist() == parts_in("v1")[55:].tolist()


def test_a_loaded_split_remembers_the_ids_that_had_gone():
    def split_of(rows, fixed=None, seed=0):
        return ms.stratify(rows[LABELS], 5, ids=rows["id"], fixed=fixed, seed=seed)

    first = split_of(TABLE)
    split_of(TABLE[:80], first).save("v2")
    with pytest.warns(ms.SplitWarning, match="lacks 20 of the ids"):
        loaded = ms.load_split("v2", TABLE[:60][LABELS], ids=TABLE[:60]["id"])
    assert split_of(TABLE, loaded, seed=1).assignment.tolist() == first.assignment.tolist()


def test_the_later_of_two_extensions_of_one_folder_is_refused(tmp_path):
    ms.stratify(ms.load("old.csv", LABELS), 3, ids="id").save("v")
    TABLE[:90].to_csv("other.csv", index=False)
    data, other = ms.load("new.csv", LABELS), ms.load("other.csv", LABELS)
    one, two = ms.stratify(data, fixed="v"), ms.stratify(other, fixed="v")
    one.save("v", force=True)
    before = snapshot(tmp_path)
    with pytest.raises(ms.InputError, match="has changed since it was read"):
        two.save("v", force=True)
    with pytest.raises(ms.InputError, match="has changed since it was read"):
        ms.write_parts(other, two, "v", force=True)
    assert snapshot(tmp_path) == before
    ms.stratify(other, fixed=one).save("v", force=True)


def test_saving_never_leaves_data_files_that_contradict_the_split():
    data = ms.load("new.csv", LABELS)
    split = ms.stratify(data, 3)
    ms.write_parts(data, split, "out")
    before = snapshot(Path("out"))
    split.save("out", force=True)
    assert snapshot(Path("out")) == before
    with pytest.raises(ms.InputError, match="data files of another split"):
        ms.stratify(data, 3, seed=1).save("out", force=True)
    assert snapshot(Path("out")) == before


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--id", "id", "--group-pattern", "a{99999999999}"], "no regular expression"),
        (["--id", "id", "--group-pattern", "(" * 5000], "no regular expression"),
        (["--proportions", "train=80,test=20", "--train-test"], "are a hold-out"),
    ],
)
def test_bad_flags_name_their_cause(mlstrat, flags, cause):
    status, _, errors = mlstrat("split", "new.csv", "--labels", "a:c", *flags, "--out", "o")
    assert (status, cause in errors) == (2, True)


def test_compare_takes_a_test_part():
    splits = ms.compare(TABLE[LABELS], 3, test_size=0.25)
    assert (len(splits), splits["labelset"].sizes) == (6, (30, 30, 30, 30))
