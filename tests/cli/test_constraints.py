"""Named parts, ``--balance``, ``--fixed`` and ``--extend`` in the commands that split or score."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.cli.generated import FRAME, ROWS, Y, row_ids, snapshot

TABLE = FRAME.assign(
    age=np.arange(ROWS) * 7 % 61,
    sex=np.where(np.arange(ROWS) % 5 < 2, "F", "M"),
    known=["test"] * 9 + ["train"] * 9 + [""] * (ROWS - 18),
)
DATA = "x.csv", "--labels", "a:c"
VERSION_1 = Path(__file__).parent / "split_version_1"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("x.csv", index=False)


def parts_in(folder):
    return pd.read_csv(Path(folder, "assignment.csv"))["part"].to_numpy()


def test_names_and_percentages(run):
    report = run("split", *DATA, "--proportions", "fit=80, dev=10, held-out=10", "--out", "o")
    assert (report["names"], report["sizes"]) == (["fit", "dev", "held-out"], [96, 12, 12])
    for name, rows in zip(report["names"], ms.stratify(Y, (0.8, 0.1, 0.1)).parts(), strict=True):
        assert row_ids(Path(f"o/x-{name}.csv")) == rows.tolist()
    assert run("check", *DATA, "--assignment", "o")["names"] == report["names"]


def test_all_constraints_reach_the_split_the_report_and_the_scores(run):
    options = "--groups", "patient", "--balance", "age,sex", "--fixed", "known"
    options += "--proportions", "75,25"
    report = run("split", *DATA, *options, "--out", "o")
    expected = ms.stratify(
        Y,
        {"train": 0.75, "test": 0.25},
        groups=TABLE["patient"],
        balance=TABLE[["age", "sex"]],
        fixed=TABLE["known"],
    )
    np.testing.assert_array_equal(parts_in("o"), expected.assignment)
    assert parts_in("o")[:18].tolist() == [1] * 9 + [0] * 9
    recorded = [report[key] for key in ("groups_column", "balance_columns", "fixed_column")]
    assert recorded == ["patient", ["age", "sex"], "known"]
    assert run("check", *DATA, *options, "--assignment", "o")["quality"] == report["quality"]
    (compared,) = run("compare", *DATA, *options)["methods"].values()
    assert compared.items() >= report["quality"].items()


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        (["--equal-chance"], {"equal_chance": True}),
        (["--cover-at-least", 9], {"cover": 9}),
        (["--cover-at-least", "test=9, train=1"], {"cover": {"test": 9, "train": 1}}),
    ],
)
def test_chances_and_cover_reach_the_split(run, flags, options):
    report = run("split", *DATA, "--proportions", "80,20", *flags, "--out", "o")
    assert report["options"].items() >= options.items()
    expected = ms.stratify(Y, {"train": 0.8, "test": 0.2}, **options)
    np.testing.assert_array_equal(parts_in("o"), expected.assignment)


def test_a_sample_is_balanced(run):
    run("sample", *DATA, "--size", 30, "--balance", "sex", "--out", "s.csv")
    assert pd.read_csv("s.csv")["sex"].value_counts().to_dict() == {"M": 18, "F": 12}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("bccd.csv", ["--labels", "2-4", "--counts"]),
        ("tox21.csv", ["--labels", "2-last", "--missing", "unknown"]),
        ("nih-1000.csv", ["--labels", "findings", "--tag-separator", "|", "--balance", "sex"]),
    ],
)
def test_compare_scores_every_method_as_check_would(run, datasets, name, options):
    arguments = datasets / "grouped" / name, *options, "--folds", 5
    methods = run("compare", *arguments)["methods"]
    assert len(methods) == 6
    run("split", *arguments, "--out", "o")
    checked = run("check", *arguments, "--assignment", "o")["quality"]
    assert methods["optimized"].items() >= checked.items()
    assert checked["misplaced"] == 0 < methods["random"]["misplaced"]


@pytest.mark.parametrize("parts", [["--folds", 3], ["--proportions", "fit=0.75,rest=0.25"]])
def test_extending_keeps_the_earlier_rows_and_their_parts(run, parts):
    TABLE[:70].to_csv("old.csv", index=False)
    TABLE[70:].to_csv("new.csv", index=False)
    old = run("split", "old.csv", "--labels", "a:c", *parts, "--out", "v1")
    new = run("split", "old.csv", "new.csv", "--labels", "a:c", "--extend", "v1", "--out", "v2")
    np.testing.assert_array_equal(parts_in("v2")[:70], parts_in("v1"))
    assert (new["names"], new["proportions"]) == (old["names"], old["proportions"])
    assert (new["extends"], new["rows"], new["quality"]["exact"]) == ("v1", ROWS, True)


def test_a_split_of_the_first_release_can_be_extended(run):
    text = (VERSION_1 / "pets.csv").read_text()
    Path("pets.csv").write_text(text + "".join(text.splitlines(True)[1:]))
    report = run("split", "pets.csv", "--labels", "cat,dog", "--extend", VERSION_1, "--out", "o")
    np.testing.assert_array_equal(parts_in("o")[:8], parts_in(VERSION_1))
    assert report["files"] == ["pets-train.csv", "pets-test.csv"]
    turned = "--extend", VERSION_1, "--proportions", "test=30,train=70", "--out", "turned"
    run("split", "pets.csv", "--labels", "cat,dog", *turned)
    np.testing.assert_array_equal(parts_in("turned")[:8], 1 - parts_in(VERSION_1))


def test_new_rows_may_bring_new_tags(run):
    Path("t.csv").write_text("id,tags\n1,b\n2,b|d\n3,d\n4,b\n")
    options = "t.csv", "--labels", "tags", "--tag-separator", "|"
    run("split", *options, "--folds", 2, "--out", "v1")
    Path("t.csv").write_text(Path("t.csv").read_text() + "5,a\n6,c|a\n")
    assert run("split", *options, "--extend", "v1", "--out", "v2")["labels"] == 4
    np.testing.assert_array_equal(parts_in("v2")[:4], parts_in("v1"))


def test_a_sample_can_grow(run):
    TABLE[:60].to_csv("old.csv", index=False)
    run("sample", "old.csv", "--labels", "a:c", "--size", 10, "--out", "v1")
    run("sample", *DATA, "--size", 20, "--extend", "v1", "--out", "v2")
    grown = row_ids(Path("v2/x-sample.csv"))
    assert (len(grown), grown[:10]) == (20, row_ids(Path("v1/old-sample.csv")))


def test_what_would_spoil_an_extension_is_named(mlstrat, run):
    TABLE[:60].to_csv("old.csv", index=False)
    first = "split", "old.csv", "--labels", "a:c", "--proportions", "80,20", "--groups", "patient"
    run(*first, "--out", "v1")
    extend = "split", *DATA, "--extend", "v1", "--out", "v2", "--force"
    assert "has train, test, but" in mlstrat(*extend, "--proportions", "train=80,rest=20")[2]
    TABLE[::-1].to_csv("x.csv", index=False)
    assert "earlier rows must come first" in mlstrat(*extend)[2]
    TABLE[:59].to_csv("x.csv", index=False)
    assert "it has 60 rows, and the data has 59" in mlstrat(*extend)[2]
    Path("v1/report.json").unlink()
    assert "has lost its report.json" in mlstrat(*extend)[2]


def test_a_stored_split_is_checked_on_the_labels_as_it_read_them(run):
    made = run("split", "x.csv", "--labels", "a,age", "--counts", "--out", "o")
    assert run("check", "x.csv", "--assignment", "o")["quality"] == made["quality"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--proportions", "../a=80,b=20"], "name cannot be '../a'"),
        (["--proportions", "a:b=80,b=20"], "name cannot be 'a:b'"),
        (["--proportions", "1=80,0=20"], "name cannot be '1'"),
        (["--proportions", "test=80,Test=20"], "two parts are named Test"),
        (["--proportions", "NA=80,EU=20"], "read back as a missing value"),
        (["--proportions", "a=80,20"], "every part or none"),
        (["--labels", "a*", "--balance", "sex,age"], "takes in 'age', the column of --balance"),
        (["--labels", "a:known", "--missing", "negative", "--fixed", "known"], "column of --fixed"),
        (["--balance", "sex", "--method", "hybrid"], "does not take balance"),
        (["--balance", "height"], "no column 'height'"),
        (["--fixed", "known", "--folds", 2], "test"),
    ],
)
def test_bad_options_exit_with_2_and_write_nothing(mlstrat, tmp_path, options, cause):
    before = snapshot(tmp_path)
    status, _, errors = mlstrat("split", *DATA, *options, "--out", "o")
    assert (status, snapshot(tmp_path)) == (2, before)
    assert cause in errors


def test_groups_that_a_range_takes_for_labels_are_refused(mlstrat):
    options = "--labels", "2-5", "--groups", "patient", "--effort", 0.01, "--out", "o"
    status, _, errors = mlstrat("split", "x.csv", *options)
    assert status == 2
    assert "error: --labels 2-5 takes in 'patient', the column of --groups" in errors


def test_a_column_that_is_listed_by_name_may_be_a_label_too(run):
    report = run("split", "x.csv", "--labels", "a:c,sex", "--balance", "sex", "--out", "o")
    assert report["labels"] == 5
