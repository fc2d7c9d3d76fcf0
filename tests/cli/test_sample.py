import json

import numpy as np
import pytest

import mlstrat_weka as ms
from tests.cli.generated import ROWS, Y, row_ids, snapshot, write_arff, write_table


@pytest.mark.parametrize(("size", "count"), [(25, 25), (0.1, 12), (0.001, 1), (119, 119)])
def test_a_folder_gets_the_librarys_sample_and_a_report(mlstrat, tmp_path, size, count):
    path, out = write_arff(tmp_path), tmp_path / "out"
    status, printed, _ = mlstrat(
        "sample", path, "--size", size, "--seed", 3, "--out", out, "--json"
    )
    assert (status, json.loads(printed)["sizes"]) == (0, [count, ROWS - count])
    assert row_ids(out / "data-sample.arff") == ms.sample(Y, size, seed=3).tolist()
    assert set(snapshot(out)) == {"data-sample.arff", "data.xml", "assignment.csv", "report.json"}
    assert mlstrat("check", path, "--assignment", out)[0] == 0


def test_several_sizes_give_the_librarys_nested_samples(mlstrat, tmp_path):
    path, out = write_arff(tmp_path), tmp_path / "out"
    status, printed, _ = mlstrat("sample", path, "--size", "50,10,0.25", "--out", out)
    assert (status, printed.count("Exact")) == (0, 3)
    for rows in ms.sample(Y, [10, 30, 50]):
        assert row_ids(out / f"data-sample{len(rows)}.arff") == rows.tolist()
    report = json.loads((out / "report.json").read_text("utf-8"))
    assert report["sizes"] == [10, 20, 20, 70]
    assert [(one["size"], one["quality"]["exact"]) for one in report["samples"]] == [
        (size, True) for size in (10, 30, 50)
    ]


@pytest.mark.parametrize("suffix", ["arff", "csv", "parquet"])
def test_a_file_name_gets_that_file(mlstrat, tmp_path, suffix):
    path, out = write_table(tmp_path, suffix), tmp_path / "out" / f"small.{suffix}"
    assert mlstrat("sample", path, "--labels", -3, "--size", 30, "--out", out)[0] == 0
    assert row_ids(out) == ms.sample(Y, 30).tolist()
    assert set(snapshot(out.parent)) == {out.name, *["small.xml"] * (suffix == "arff")}


def test_a_sample_takes_whole_groups(mlstrat, tmp_path):
    out = tmp_path / "small.arff"
    assert (
        mlstrat("sample", write_arff(tmp_path), "--size", 30, "--groups", "patient", "--out", out)[
            0
        ]
        == 0
    )
    assert set(np.bincount(np.array(row_ids(out)) // 3)) == {0, 3}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--size", 0], "--size must be"),
        (["--size", 121], "from 1 to 120"),
        (["--size", 2.5], "--size must be"),
        (["--size", "nan"], "--size must be"),
        (["--size", "1,000"], "write a thousand as 1000"),
        (["--size", "5,9", "--out", "small.arff"], "folder"),
        (["--size", 120], "all 120 rows"),
        (["--method", "iterative"], "lets sizes drift"),
        (["--out", "small.csv"], "must end in .arff"),
        (["--out", "data.arff", "--force"], "is an input"),
    ],
)
def test_bad_options_exit_with_2_and_write_nothing(mlstrat, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    path = write_arff(tmp_path)
    before = snapshot(tmp_path)
    status, _, errors = mlstrat("sample", path, "--size", 10, "--out", "out", *options)
    assert (status, snapshot(tmp_path)) == (2, before)
    assert cause in errors
