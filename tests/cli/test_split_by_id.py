"""``--id``, the flags for groups, and ``--test-size``."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.cli.generated import FRAME, ROWS, row_ids, snapshot

TABLE = FRAME.assign(
    frame=[f"clip{row // 2}_{row}.jpg" for row in range(ROWS)],
    device=[f"d{row // 6}" if row % 6 != 1 else "" for row in range(ROWS)],
    pixel=np.arange(ROWS) % 100,
)
DATA = "x.csv", "--labels", "a:c"
SPLIT = "split", *DATA, "--effort", 0.01


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("x.csv", index=False)


def parts_in(folder):
    return pd.read_csv(Path(folder, "assignment.csv"), index_col="id")["part"]


@pytest.mark.parametrize(
    ("flags", "keys"),
    [
        (["--groups", "patient"], ["patient"]),
        (["--groups", "PATIENT,dev*"], ["patient", "device"]),
        (["--group-pattern", r"(clip\d+)_"], ["clip"]),
        (["--group-duplicates", "--groups", "patient"], ["pixel", "patient"]),
    ],
)
def test_an_extension_uses_the_ids_and_groups_again(run, flags, keys):
    table = TABLE.assign(clip=TABLE["id"] // 2, device=TABLE["device"].replace("", None))
    ignore = ["--ignore", "id,device"] * ("pixel" in keys)
    TABLE[:80:2].to_csv("x.csv", index=False)
    run(*SPLIT, "--id", "frame", *flags, *ignore, "--proportions", "70,30", "--out", "v1")
    later = TABLE[12:].sample(frac=1, random_state=0)
    if "pixel" in keys:  # A twin would link two patients who are placed already.
        later = later.query("id < 100 or id in (100, 102)")
    later.assign(a=later["b"]).to_csv("x.csv", index=False)
    run(*SPLIT, *ignore, "--extend", "v1", "--out", "v2")
    ever = pd.concat([parts_in("v1"), parts_in("v2")])
    placed = table.join(ever, on="frame", how="inner")
    for key in ("frame", *keys):
        assert placed.groupby(key)["part"].nunique().max() == 1


def test_check_finds_rows_by_id(run):
    made = run(*SPLIT, "--id", "frame", "--groups", "patient", "--folds", 3, "--out", "o")
    TABLE[::-1].to_csv("x.csv", index=False)
    for flags in ([], ["--id", "frame"]):
        checked = run("check", *DATA, *flags, "--assignment", "o")
        assert checked["quality"]["ld"] == pytest.approx(made["quality"]["ld"])
        assert checked["quality"]["divided_groups"] == 0


def test_a_split_without_ids_gains_them_and_keeps_its_groups(run):
    TABLE[:61].to_csv("old.csv", index=False)
    run("split", "old.csv", *SPLIT[2:], "--groups", "patient", "--folds", 3, "--out", "v1")
    first = pd.read_csv("v1/assignment.csv")
    assert list(first) == ["row", "part"]
    report = run(*SPLIT, "--id", "frame", "--extend", "v1", "--out", "v2")
    assert parts_in("v2")[:63].tolist() == [*first["part"], *[first["part"][60]] * 2]
    assert (report["id_column"], report["groups_column"]) == ("frame", "patient")


def test_a_new_split_takes_away_the_memory_of_the_old(run):
    run(*SPLIT, "--groups", "patient", "--folds", 2, "--out", "o")
    assert Path("o/memory.json").exists()
    run(*SPLIT, "--folds", 2, "--out", "o", "--force")
    assert not Path("o/memory.json").exists()


def test_an_exact_name_wins_over_a_list(run):
    TABLE.assign(**{"patient,device": TABLE["id"] % 4}).to_csv("x.csv", index=False)
    report = run(*SPLIT, "--groups", "patient,device", "--folds", 4, "--out", "o")
    assert report["group_columns"] == ["patient,device"]


def test_a_test_part_is_in_no_folds_files(run):
    report = run("split", *DATA, "--folds", 3, "--test-size", 0.25, "--train-test", "--out", "o")
    assert report["quality"]["exact"]
    test = row_ids(Path("o/x-test.csv"))
    for fold in range(3):
        pair = [row_ids(Path(f"o/x-fold{fold}-{role}.csv")) for role in ("train", "test")]
        assert sorted([*pair[0], *pair[1], *test]) == list(range(ROWS))
    again = run("split", *DATA, "--extend", "o", "--out", "again")
    assert (again["held_out"], again["names"]) == (True, ["fold0", "fold1", "fold2", "test"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--id", "patient"], "both have the id 'p0'"),
        (["--id", "device"], "x.csv, line 3: 'device' is missing"),
        (["--groups", "device"], "x.csv, line 3: 'device' is missing"),
        (["--group-pattern", "clip"], "name its column with --id"),
        (["--id", "frame", "--group-pattern", "(clip"], "no regular expression"),
        (["--id", "frame", "--group-pattern", "(video)"], "captures nothing"),
        (["--test-size", 0.2, "--proportions", "80,20"], "goes with --folds"),
        (["--test-size", 115], "whole number from 1 to 110"),
    ],
)
def test_bad_flags_exit_with_2_and_write_nothing(mlstrat, tmp_path, flags, cause):
    before = snapshot(tmp_path)
    status, _, errors = mlstrat(*SPLIT, *flags, "--out", "o")
    assert (status, snapshot(tmp_path)) == (2, before)
    assert cause in errors


@pytest.mark.parametrize("ids", [(), ("--id", "frame")])
@pytest.mark.parametrize("way", ["command", "loaded split"])
def test_an_extension_finds_duplicates_in_the_columns_that_the_split_compared(run, ids, way):
    table = TABLE[["frame", "a", "b", "c"]].assign(taken=range(ROWS), pixel=np.arange(ROWS) % 20)
    table[:40].to_csv("x.csv", index=False)
    ignored = "taken" if ids else "taken,frame"
    run(*SPLIT, *ids, "--group-duplicates", "--ignore", ignored, "--folds", 2, "--out", "first")
    first = ms.load_split("first", ms.load("x.csv", "a:c"))
    table.to_csv("x.csv", index=False)
    if way == "command":
        run(*SPLIT, "--extend", "first", "--out", "second")
    else:
        ms.stratify(ms.load("x.csv", "a:c"), 2, fixed=first).save("second")
    parts = pd.read_csv("second/assignment.csv")["part"]
    assert (parts.groupby(table["pixel"]).nunique() == 1).all()
    report = json.loads(Path("second/report.json").read_text())
    assert report["duplicates_ignore"] == sorted(ignored.split(","))
