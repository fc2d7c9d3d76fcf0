"""The verdict of ``check`` and of ``Split.from_assignment``."""

import json
import os
import re
import shlex
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.generated_labels import long_tailed, misplaced

pytestmark = pytest.mark.usefixtures("folder")
runs_command = pytest.mark.skipif(os.name == "nt", reason="it splits words as a POSIX shell does")

ODD = "who's $(here)"
TAGS = ["a|b", "a", "b", "c"] * 15
CLEAN = pd.DataFrame(
    {"image": [f"i{row}" for row in range(60)], ODD: [f"p{row // 2}" for row in range(60)]}
).assign(x=range(60), tags=TAGS, old=["train"] * 40 + ["test"] * 20)
FLAGS = "--labels", "tags", "--tag-separator", "|", "--id", "image", "--groups", ODD
NO_LEAKS = {"groups": 0, "ids": 0, "duplicates": 0}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def leaking(*columns):
    """Rows 0 and 2 get a twin in the test part, and row 4 one in its own."""
    frame = CLEAN.copy()
    for column in columns:
        frame.loc[[50, 52, 6], column] = frame.loc[[0, 2, 4], column].tolist()
    frame.to_csv("my data.csv", index=False)
    return "my data.csv", *FLAGS, "--assignment-column", "old"


@pytest.mark.parametrize(
    ("column", "kind", "named"),
    [
        (ODD, "groups", "2, with 6 rows:\n  'p0'\n  'p1'\n"),
        ("image", "ids", "2, with 4 rows:\n  'i0'\n  'i2'\n"),
        ("x", "duplicates", "2, with 4 rows:\n  'i0' = 'i50'\n  'i2' = 'i52'\n"),
    ],
)
def test_a_leak_leads_the_report_and_fails_a_strict_check(mlstrat, column, kind, named):
    status, report, _ = mlstrat("check", *leaking(column), "--group-duplicates")
    assert status == 0
    assert re.match(f"Verdict: leak.*\n.* more than one part: {named}", report)
    assert "Exact" not in report
    status, printed, _ = mlstrat(
        "check", *leaking(column), "--strict", "--json", "--group-duplicates"
    )
    result = json.loads(printed)
    assert (status, result["leaks"], result["quality"]["exact"]) == (3, NO_LEAKS | {kind: 2}, True)


def test_a_strict_check_passes_a_split_that_is_only_unbalanced(mlstrat):
    status, report, _ = mlstrat("check", *leaking(), "--strict", "--proportions", "50,50")
    assert (status, report.splitlines()[0]) == (
        0,
        "Verdict: clean. Checked: groups, ids, duplicates.",
    )


@runs_command
@pytest.mark.parametrize("columns", [[ODD], ["image"], ["x"], [ODD, "image", "x"]])
def test_the_closing_command_makes_a_clean_split(mlstrat, columns):
    Path("clean").mkdir()
    report = mlstrat("check", *leaking(*columns))[1]
    program, *arguments = shlex.split(report.splitlines()[-1])
    status, printed, errors = mlstrat(*arguments, "--json")
    assert (program, status) == ("mlstrat", 0), errors
    train, test = (pd.read_csv(f"clean-2/my data-{part}.csv") for part in ("train", "test"))
    assert (len(train), len(test)) == (40, 20)
    assert not any(set(train[column]) & set(test[column]) for column in (ODD, "image", "x"))
    assert f"optimized {json.loads(printed)['quality']['misplaced']}." in report


@runs_command
def test_files_in_any_order_name_their_lines_and_keep_their_roles(mlstrat):
    Path("a-test.csv").write_text("x,p,q,r\n1.0,1,0,0\n9,0,1,0\n")
    Path("a-train.csv").write_text("x,p,q,r\n" + "".join(f"{x},1,0,1\n" for x in range(6)))
    lines = mlstrat("check", "a-test.csv", "a-train.csv", "--labels", -3)[1].splitlines()
    assert lines[2] == "  a-test.csv, line 2 = a-train.csv, line 3"
    assert "Labels that a-test.csv has and a-train.csv lacks: 1 (q)." in lines
    assert "Labels that a-train.csv has and a-test.csv lacks: 1 (r)." in lines
    assert "The file of part 'train' is a-train.csv." in lines
    made = json.loads(mlstrat(*shlex.split(lines[-1])[1:], "--json")[1])
    assert (made["names"], made["sizes"]) == (["test", "train"], [2, 6])


@runs_command
def test_a_detection_set_is_audited_in_its_own_parts_by_file_name(mlstrat):
    Path("labels").mkdir()
    for image in range(8):
        Path(f"labels/{image}.txt").write_text(f"{image % 2} 0.5 0.5 0.1 0.1\n")
    for part, images in {"train": range(6), "val": range(5, 8)}.items():
        Path(f"{part}.txt").write_text("".join(f"./images/{image}.jpg\n" for image in images))
    Path("data.yaml").write_text("train: train.txt\nval: val.txt\nnames: [cat, dog]\n")
    status, printed, _ = mlstrat("check", "data.yaml", "--json", "--strict")
    result = json.loads(printed)
    assert (status, result["names"], result["sizes"]) == (3, ["train", "val"], [6, 3])
    assert result["leaks"] == NO_LEAKS | {"ids": 1}
    assert mlstrat(*shlex.split(mlstrat("check", "data.yaml")[1].splitlines()[-1])[1:])[0] == 0
    assert mlstrat("check", "clean/data.yaml", "--strict")[0] == 0


@runs_command
def test_the_command_repeats_the_ids_and_groups_of_a_stored_split(mlstrat):
    data = leaking()[:5]
    ties = ["--id", "image", "--groups", ODD, "--group-pattern", r"i(\d)"]
    mlstrat("split", *data, *ties, "--folds", 2, "--out", "stored")
    frame = pd.read_csv(data[0])
    stored = pd.read_csv("stored/assignment.csv")["part"]
    frame.loc[stored.drop_duplicates().index, "x"] = -1  # A duplicate in each part.
    frame.to_csv(data[0], index=False)
    report = mlstrat("check", *data, "--assignment", "stored", "--group-duplicates")[1]
    assert shlex.join(ties) in report.splitlines()[-1]


def test_no_command_is_offered_where_none_can_help(mlstrat):
    flags = "x.csv", "--labels=y", "--assignment-column=part"
    Path("x.csv").write_text("x,y,part\n" + "7,0,0\n7,1,1\n" * 3)
    report = mlstrat("check", *flags, "--group-duplicates")[1]
    assert report.splitlines()[-1].startswith("No new split would help: too many rows")
    Path("x.csv").write_text("x,y,part\n" + "7,0,0\n7,1,1\n" * 3 + "8,0,0\n")
    report = mlstrat("check", *flags, "--group-duplicates")[1]
    assert "6 rows belong together, so a new split may miss the sizes" in report
    data = leaking()[:5]
    mlstrat("split", *data, "--id", "image", "--folds", 2, "--out", "exact")
    assert "mlstrat split" not in mlstrat("check", *data, "--assignment=exact", "--independent")[1]


def test_python_finds_the_same_leaks_and_its_closing_call_runs():
    data = ms.load(leaking(ODD, "x")[0], "tags", tag_separator="|")
    expected = {"groups": 2, "ids": 0, "duplicates": 2}
    assert ms.check(data, column="old", ids="image", groups=ODD).quality.leaks == expected
    given = {"groups": data.column(ODD), "duplicates": ms.duplicates(data.column("x"))}
    theirs = ms.Split.from_assignment(data.labels, CLEAN["old"], **given)
    assert theirs.quality.leaks == expected
    for text in str(theirs), str(theirs.quality), theirs._repr_html_():
        assert "Exact" not in text
        assert "in more than one part: 2" in text
    ours = eval(str(theirs).splitlines()[-1], {"ms": ms, "split": theirs})
    assert ms.Split.from_assignment(data.labels, ours.assignment, **given).quality.leaks == NO_LEAKS


def test_folds_name_the_labels_that_training_or_a_fold_lacks():
    Y = [{"all", "one"}, {"all", "two"}, {"all", "two"}]
    report = str(ms.Split.from_assignment(Y, [0, 1, 2]))
    assert "one part has and all the others lack: 1 (one)" in report
    assert "some parts lack: 1 (two)" in report
    assert "Verdict: doubt" in report


def test_balance_is_set_against_random_splits_of_the_same_groups():
    Y, groups = long_tailed(60, 8).repeat(5, axis=0), np.arange(300) // 5
    rng, halves = np.random.default_rng(1), [Fraction(1, 2)] * 2
    draws = [(rng.permutation(60) % 2)[groups] for _ in range(100)]
    scores = [misplaced(Y, draw, halves) for draw in draws]
    splits = {
        "like": draws[np.argsort(scores)[50]],
        "worse than": (np.argsort(np.argsort(Y[::5].sum(axis=1))) // 30)[groups],
        "better than": ms.stratify(Y, 2, groups=groups).assignment,
    }
    for rank, assignment in splits.items():
        report = str(ms.Split.from_assignment(Y, assignment, groups=groups))
        assert f"The balance is {rank} that of a random split" in report
    least, most = map(int, re.search(r"and groups misplace (\d+) to (\d+)", report).groups())
    assert least < np.quantile(scores, 0.15) < np.quantile(scores, 0.85) < most
