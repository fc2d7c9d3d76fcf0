import json
from pathlib import Path

import numpy as np
import pytest

from tests.cli.generated import ROWS, write_arff, write_table

VERSION_1 = Path(__file__).parent / "split_version_1"
HEADER = "@relation 'x: -C 1'\n@attribute a {0,1}\n@attribute who string\n@data\n"


@pytest.fixture
def check(mlstrat):
    def run(*arguments):
        status, printed, errors = mlstrat("check", *arguments, "--json")
        return json.loads(printed) if status == 0 else (status, errors)

    return run


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "train.arff").write_text(HEADER + "1,p\n1,p\n1,q\n1,q\n0,r\n0,s\n")
    (tmp_path / "test.arff").write_text(HEADER + "0,s\n0,t\n")
    return tmp_path / "train.arff", tmp_path / "test.arff"


def test_a_published_pair_against_figures_worked_out_on_paper(check, pair):
    result = check(*pair, "--groups", "who")
    assert (result["sizes"], result["proportions"], result["divided_groups"]) == (
        [6, 2],
        [0.75, 0.25],
        1,
    )
    # Four positives should go 3 and 1, but go 4 and 0. The odds are 2 and 0, against 1.
    expected = {"misplaced": 2, "ld": 1, "flz": 1, "ed": 0, "exact": False}
    assert {name: result["quality"][name] for name in expected} == expected
    assert check(*pair, "--folds", 2)["quality"]["ed"] == 2


@pytest.mark.parametrize("suffix", ["arff", "csv", "parquet"])
@pytest.mark.parametrize("parts", [["--folds", 7], ["--proportions", "0.33,0.33,0.34"]])
def test_our_own_output_scores_as_it_was_reported(mlstrat, check, tmp_path, suffix, parts):
    path, out = write_table(tmp_path, suffix), tmp_path / "out"
    report = json.loads(mlstrat("split", path, "--labels", -3, *parts, "--out", out, "--json")[1])
    for arguments in [
        [path, "--assignment", out],
        [path, out / "assignment.csv"],
        [out / name for name in report["files"]],
    ]:
        result = check(*arguments, "--labels", -3)
        assert not any(result.pop("leaks").values())
        for name in ("names", "proportions", "sizes", "quality"):
            assert result[name] == report[name]


def test_a_split_stored_by_the_first_release_opens(check):
    result = check(VERSION_1 / "pets.csv", "--labels", "cat,dog", "--assignment", VERSION_1)
    assert (result["proportions"], result["sizes"], result["quality"]["exact"]) == (
        [0.7, 0.3],
        [6, 2],
        True,
    )


@pytest.mark.parametrize("change", ["the order", "the length"])
def test_an_assignment_for_other_data_is_refused(mlstrat, check, tmp_path, change):
    path = write_table(tmp_path, "csv")
    mlstrat("split", path, "--labels", -3, "--out", tmp_path / "out")
    header, *rows = path.read_text().splitlines()
    path.write_text("\n".join([header, *(rows[::-1] if change == "the order" else rows[1:])]))
    status, errors = check(path, "--labels", -3, "--assignment", tmp_path / "out")
    assert status == 2
    assert "made for other data" in errors


@pytest.mark.parametrize(
    "text",
    [
        "row,part\n" + "".join(f"{row},{row // 6}\n" for row in reversed(range(8))),
        "\ufeffPart;Row;Note\r\n" + "".join(f"{row // 6},00;{row};x\r\n" for row in range(8)),
        "row,part\n" + "".join(f"{row:.18e},{row // 6:.18e}\n" for row in range(8)),
    ],
)
def test_an_assignment_made_or_saved_elsewhere(check, pair, tmp_path, text):
    (tmp_path / "mine.csv").write_bytes(text.encode())
    assert check(*pair, "--assignment", tmp_path / "mine.csv") == check(*pair) | {"names": None}


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("120,0", "line 121: there is no row 120"),
        ("0,0", "line 121: row 0 is assigned twice"),
        ("119,-1", "line 121: '-1' is not a whole number"),
        ("119,0.5", "line 121: '0.5' is not a whole number"),
        ("119,3", "part 2 has no rows"),
    ],
)
def test_a_bad_assignment_is_refused(check, tmp_path, last, cause):
    lines = ["row,part", *(f"{row},{row % 2}" for row in np.arange(ROWS - 1)), last]
    (tmp_path / "mine.csv").write_text("\n".join(lines))
    status, errors = check(write_arff(tmp_path), "--assignment", tmp_path / "mine.csv")
    assert status == 2
    assert cause in errors


def test_a_report_from_a_later_version_is_refused(mlstrat, check, tmp_path):
    path, report = write_arff(tmp_path), tmp_path / "out" / "report.json"
    mlstrat("split", path, "--out", report.parent)
    report.write_text(report.read_text().replace('"format_version": 1', '"format_version": 2'))
    assert "later version" in check(path, "--assignment", report.parent)[1]


def test_one_file_or_an_empty_part_is_no_split(check, pair):
    assert "--assignment" in check(pair[0])[1]
    pair[1].write_text(HEADER)
    assert "test.arff has no rows" in check(*pair)[1]
