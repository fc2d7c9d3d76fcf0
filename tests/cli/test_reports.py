"""``demo``, ``describe`` and ``compare``."""

import json
from xml.etree import ElementTree

import pytest

import mlstrat_weka as ms
from mlstrat_weka.splitting.methods import METHODS

ODD_NAME = r"$\frac{a<b$"


@pytest.fixture
def small_file(tmp_path):
    path = tmp_path / "small.csv"
    rows = [f"{row},{row // 6},{row % 2},{int(row < 2)},{int(row > 0)}" for row in range(12)]
    path.write_text("\n".join([f"x,site,even,{ODD_NAME},most", *rows]))
    return path


def test_demo_shows_that_only_random_folds_leave_labels_undefined(mlstrat):
    status, output, _ = mlstrat("demo", "--json")
    summaries = {
        method: evaluation["learners"][0]["summary"]
        for method, evaluation in json.loads(output)["evaluations"].items()
    }
    assert status == 0
    assert summaries["random"]["undefined_labels"]["mean"] > 0
    assert summaries["optimized"]["undefined_labels"]["mean"] == 0
    assert summaries["optimized"]["micro_auc"]["mean"] > 0.9


def test_describe_lists_the_rare_labels(mlstrat, small_file):
    _, output, _ = mlstrat("describe", small_file, "--labels", "-3", "--folds", 3)
    assert f"fewer than 3 positive rows: 1. {ODD_NAME} (2)" in output
    report = json.loads(mlstrat("describe", small_file, "--labels", "-3", "--json")[1])
    assert report["positives"] == {"even": 6, ODD_NAME: 2, "most": 11}
    assert (report["rows"], report["labelsets"]) == (12, 4)


def test_compare_gives_every_method_and_null_for_infinity(mlstrat, small_file):
    status, output, errors = mlstrat("compare", small_file, "--labels=-3", "--folds=3", "--json")
    methods = json.loads(output)["methods"]
    assert (status, list(methods)) == (0, list(METHODS))
    assert methods["optimized"]["exact"]
    assert methods["optimized"]["ld"] is None
    assert errors.count("mlstrat: warning") <= 1


def test_compare_in_python_scores_all_on_the_aims_and_leaves_out_what_breaks_groups():
    Y = [[2, 0], [1, 1], [0, 3], [0, 0]] * 3
    for method, split in ms.compare(Y, 3, counts=True, seed=4).items():
        assert (split.method, split.table.sum(axis=1).tolist()) == (method, [9, 12])
    with pytest.warns(ms.SplitWarning, match="is left out"):
        assert list(ms.compare(Y, 3, counts=True, groups=list("aabbccddeeff"))) == ["optimized"]


def test_compare_plots_names_as_text_and_never_overwrites(mlstrat, small_file, tmp_path):
    plot = tmp_path / "shares.svg"
    command = ("compare", small_file, "--labels=-3", "--folds=3", "--plot", plot)
    assert mlstrat(*command)[0] == 0
    assert ElementTree.parse(plot).getroot().tag.endswith("svg")
    assert r"$\frac{a&lt;b$ (2)" in plot.read_text()
    status, _, errors = mlstrat(*command)
    assert (status, "--force" in errors) == (2, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--folds", 13], "13 parts from 12 rows"),
        (["--folds", 3, "--groups", "site"], "3 parts from 2 groups"),
        (["--folds", 3, "--fixed", "x"], "row 3"),
        (["--proportions", "0.5,x"], "numbers between commas"),
        (["--plot", "shares.doc"], "must end in .png"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(
    mlstrat, small_file, monkeypatch, flags, message
):
    monkeypatch.chdir(small_file.parent)
    status, output, errors = mlstrat("compare", small_file, "--labels=-3", "--plot", *flags)
    assert (status, output) == (2, "")
    assert message in errors
    assert "left out" not in errors
    assert list(small_file.parent.iterdir()) == [small_file]
