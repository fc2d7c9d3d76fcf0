import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.splitting.record.files import write_files
from tests.cli.generated import ROWS, Y, row_ids, snapshot, write_arff, write_table


def assignment_in(folder):
    frame = pd.read_csv(folder / "assignment.csv")
    assert list(frame.columns) == ["row", "part"]
    assert frame["row"].tolist() == list(range(ROWS))
    return frame["part"].to_numpy()


@pytest.fixture
def arff(tmp_path):
    return write_arff(tmp_path)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.mark.parametrize("suffix", ["arff", "csv", "tsv", "parquet"])
def test_every_format_gives_the_librarys_split_and_its_rows(mlstrat, tmp_path, out, suffix):
    path = write_table(tmp_path, suffix)
    assert (
        mlstrat("split", path, "--labels", "a:c", "--folds", 3, "--seed", 5, "--out", out)[0] == 0
    )
    split = ms.stratify(Y, 3, seed=5)
    np.testing.assert_array_equal(assignment_in(out), split.assignment)
    for part, rows in enumerate(split.parts()):
        assert row_ids(out / f"data-fold{part}.{suffix}") == rows.tolist()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "parquet"])
@pytest.mark.parametrize(
    "command", [["describe"], ["compare", "--folds", 2], ["evaluate", "--folds", 2]]
)
def test_the_other_commands_take_tables_too(mlstrat, tmp_path, suffix, command):
    status, printed, errors = mlstrat(
        *command, write_table(tmp_path, suffix), "--labels", "a:c", "--json"
    )
    assert status == 0, errors
    assert json.loads(printed)


@pytest.mark.parametrize(
    ("options", "names"),
    [
        (["--folds", 2], ["fold0", "fold1"]),
        (["--folds", 11], [f"fold{fold:02}" for fold in range(11)]),
        (["--proportions", "0.8,0.2"], ["train", "test"]),
        (["--proportions", "90,20,10"], ["train", "validation", "test"]),
        (["--proportions", ".4,.3,.2,.1"], ["part0", "part1", "part2", "part3"]),
    ],
)
def test_the_names_of_the_parts(mlstrat, arff, out, options, names):
    assert mlstrat("split", arff, *options, "--out", out)[0] == 0
    files = [f"data-{name}.arff" for name in names]
    assert set(snapshot(out)) == {*files, "data.xml", "assignment.csv", "report.json"}
    for part, file in enumerate(files):
        assert row_ids(out / file) == np.flatnonzero(assignment_in(out) == part).tolist()


@pytest.mark.parametrize("folds", [3, ROWS])
def test_train_and_test_files_of_each_fold(mlstrat, arff, out, folds):
    assert mlstrat("split", arff, "--folds", folds, "--train-test", "--out", out)[0] == 0
    assignment = assignment_in(out)
    tests = sorted(out.glob("*-test.arff"))
    assert len(tests) == folds
    for fold, test in enumerate(tests):
        assert row_ids(test) == np.flatnonzero(assignment == fold).tolist()
        train = test.with_name(test.name.replace("test", "train"))
        assert row_ids(train) == np.flatnonzero(assignment != fold).tolist()


def test_the_report(mlstrat, arff, out):
    options = "--proportions", "0.75,0.25", "--seed", 7, "--cover", "--json"
    report = json.loads(mlstrat("split", arff, *options, "--out", out)[1])
    assert report == json.loads((out / "report.json").read_text())
    assert report["format_version"] == 1
    assert report["package_version"] == ms.__version__
    assert (report["method"], report["seed"], report["options"]["cover"]) == ("optimized", 7, True)
    assert report["labels_digest"] == ms.load(arff).labels.digest()
    assert (report["proportions"], report["sizes"]) == ([0.75, 0.25], [90, 30])
    assert report["quality"]["misplaced"] == 0


def test_labels_chosen_by_name_get_an_xml_that_mulan_opens(mlstrat, tmp_path, out):
    path = tmp_path / "odd.arff"
    path.write_text(
        write_arff(tmp_path).read_text().replace("@attribute a ", "@attribute 'R&D <\"x\">' ")
    )
    assert mlstrat("split", path, "--labels", "R&D*,c", "--folds", 2, "--out", out)[0] == 0
    opened = java("mulan.data.MultiLabelInstances")(
        str(out / "odd-fold0.arff"), str(out / "odd.xml")
    )
    assert list(opened.getLabelIndices()) == [2, 4]


@pytest.mark.parametrize("suffix", ["arff", "csv", "parquet"])
def test_no_group_is_divided(mlstrat, tmp_path, out, suffix):
    path = write_table(tmp_path, suffix)
    assert (
        mlstrat("split", path, "--labels", -3, "--groups", "patient", "--folds", 4, "--out", out)[0]
        == 0
    )
    expected = ms.stratify(Y, 4, groups=np.arange(ROWS) // 3).assignment
    np.testing.assert_array_equal(assignment_in(out), expected)
    assert np.all(expected.reshape(-1, 3) == expected[::3, None])


@pytest.mark.parametrize(("suffix", "gap", "line"), [("arff", "?", 11), ("csv", "", 5)])
def test_a_row_with_no_group_is_refused(mlstrat, tmp_path, out, suffix, gap, line):
    path = write_table(tmp_path, suffix)
    path.write_text(path.read_text().replace("3,p1,", f"3,{gap},"))
    status, _, errors = mlstrat("split", path, "--labels", -3, "--groups", "patient", "--out", out)
    assert status == 2
    assert f"line {line}: 'patient' is missing" in errors


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--folds", 1], "at least 2"),
        (["--folds", 500], "500 parts from 120 rows"),
        (["--proportions", "0.5,0.4"], "sum to 0.9"),
        (["--proportions", "half"], "takes numbers"),
        (["--method", "best"], "unknown method"),
        (["--labels", "z"], "no column 'z'"),
        (["--labels", "absent.xml"], "cannot read absent.xml"),
        (["--groups", "ward"], "no column 'ward'"),
        (["--groups", "patient", "--method", "hybrid"], "does not take groups"),
        (["--tag-separator", "|"], "not to ARFF"),
    ],
)
def test_bad_options_exit_with_2_and_write_nothing(mlstrat, arff, out, options, cause):
    before = snapshot(out.parent)
    status, printed, errors = mlstrat("split", arff, *options, "--out", out)
    assert (status, printed, errors.count("\n")) == (2, "", 1)
    assert cause in errors
    assert snapshot(out.parent) == before


def test_a_fault_in_the_last_row_writes_nothing(mlstrat, arff, out):
    arff.write_text(arff.read_text()[:-3])
    status, _, errors = mlstrat("split", arff, "--out", out)
    assert status == 2
    assert f"data.arff, line {ROWS + 7}" in errors
    assert not out.exists()


def test_only_force_replaces_a_split_and_it_leaves_none_of_the_old_parts(mlstrat, arff, out):
    mlstrat("split", arff, "--folds", 5, "--out", out)
    (out / "notes.txt").write_text("mine")
    before = snapshot(out)
    status, _, errors = mlstrat("split", arff, "--folds", 2, "--out", out)
    assert (status, snapshot(out)) == (2, before)
    assert "--force" in errors
    assert mlstrat("split", arff, "--folds", 2, "--out", out, "--force")[0] == 0
    removed = set(before) - set(snapshot(out))
    assert removed == {f"data-fold{fold}.arff" for fold in (2, 3, 4)}
    assert all(name in errors for name in removed)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["split", "data.arff"], ["split", "copy.arff"]),
        (["split", "data.arff"], ["sample", "data.arff", "--size", 10]),
        (["split", "data.arff"], ["split", "data.arff", "--add-column", "fold"]),
        (["sample", "data.arff", "--size", 10], ["split", "data.arff"]),
        (["sample", "data.arff", "--size", "10,20"], ["split", "data.arff"]),
        (["split", "data.arff"], ["sample", "data.arff", "--size", "10,20"]),
    ],
)
def test_force_spares_another_result_of_the_same_labels(
    mlstrat, arff, out, monkeypatch, first, second
):
    monkeypatch.chdir(arff.parent)
    arff.with_stem("copy").write_bytes(arff.read_bytes())
    assert mlstrat(*first, "--out", out)[0] == 0
    before = snapshot(out)
    refusal = mlstrat(*second, "--out", out)[2]
    assert mlstrat(*second, "--out", out, "--force")[0] == 0
    lost = dict(before.items() - snapshot(out).items())
    assert set(lost) <= {"assignment.csv", "report.json"}
    assert all(name in refusal for name in lost)


@pytest.mark.parametrize("force", [[], ["--force"]])
@pytest.mark.parametrize("is_new", [True, False])
def test_of_two_runs_into_one_folder_one_wins_whole(mlstrat, arff, out, monkeypatch, force, is_new):
    if not is_new:
        out.mkdir()

    def overtaken(*arguments):
        monkeypatch.undo()
        assert mlstrat("split", arff, "--folds", 5, "--seed", 1, "--out", out)[0] == 0
        write_files(*arguments)

    monkeypatch.setattr("mlstrat_weka.writing.parts.write_files", overtaken)
    assert mlstrat("split", arff, "--folds", 2, "--out", out, *force)[0] == (0 if force else 2)
    folds, assignment = sorted(out.glob("*.arff")), assignment_in(out)
    assert len(folds) == (2 if force else 5) == len(snapshot(out)) - 3
    for part, fold in enumerate(folds):
        assert row_ids(fold) == np.flatnonzero(assignment == part).tolist()


def test_force_leaves_no_fold_of_a_file_that_has_changed(mlstrat, arff, out):
    mlstrat("split", arff, "--folds", 5, "--out", out)
    arff.write_text(arff.read_text() + "120,p40,1,0,0\n")
    assert mlstrat("split", arff, "--folds", 2, "--out", out, "--force")[0] == 0
    assert len(list(out.glob("*.arff"))) == 2


def test_splitting_a_part_again_keeps_the_other_parts(mlstrat, arff, out):
    mlstrat("split", arff, "--proportions", "0.8,0.2", "--out", out)
    assert mlstrat("split", out / "data-train.arff", "--folds", 2, "--out", out, "--force")[0] == 0
    assert {"data-train.arff", "data-test.arff", "data-train-fold0.arff"} <= set(snapshot(out))


def test_inputs_are_never_replaced(mlstrat, arff, out):
    mlstrat("split", arff, "--proportions", "0.8,0.2", "--out", out)
    before = snapshot(out.parent)
    for arguments in [
        [out / "data-train.arff", out / "data-test.arff", "--proportions", "0.5,0.5", "--out", out],
        [arff, "--labels", "a,b", "--out", arff.parent],
    ]:
        status, _, errors = mlstrat("split", *arguments, "--force")
        assert (status, snapshot(out.parent)) == (2, before)
        assert "is an input" in errors


def test_the_inputs_own_folder_can_take_the_output(mlstrat, arff, monkeypatch):
    monkeypatch.chdir(arff.parent)
    before = snapshot(arff.parent)
    assert mlstrat("split", arff.name, "--folds", 2, "--out", ".")[0] == 0
    assert before.items() < snapshot(arff.parent).items()


@pytest.mark.parametrize("suffix", ["arff", "parquet"])
def test_a_full_disk_leaves_the_earlier_result(mlstrat, tmp_path, out, suffix):
    resource = pytest.importorskip("resource")
    command = "split", write_table(tmp_path, suffix), "--labels", -3, "--folds", 2, "--out", out
    mlstrat(*command)
    before = snapshot(tmp_path)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    # The system then fails writes as on a full disk.
    resource.setrlimit(resource.RLIMIT_FSIZE, (600, usual[1]))
    try:
        status, _, errors = mlstrat(*command, "--seed", 1, "--force")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (status, snapshot(tmp_path)) == (1, before)
    assert "Nothing was written" in errors


def test_ctrl_c_leaves_nothing(mlstrat, arff, out, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("mlstrat_weka.writing.parts.write_files", interrupt)
    before = snapshot(out.parent)
    assert mlstrat("split", arff, "--out", out)[0] == 130
    assert snapshot(out.parent) == before


def test_splitting_an_arff_file_imports_nothing_heavy(arff, out):
    script = "import sys; from mlstrat_weka.cli.main import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "split", arff, "--out", out]
    modules = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    assert (out / "report.json").exists()
    assert not {"jpype", "pandas", "sklearn", "matplotlib", "pyarrow"} & set(modules)
