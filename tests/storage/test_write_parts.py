"""Storing a split and writing its parts from Python."""

import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.data.copy import Copy
from tests.cli.generated import Y, snapshot, write_arff, write_table


@pytest.fixture
def data(tmp_path):
    return ms.load(write_arff(tmp_path), ignore="patient")


@pytest.mark.parametrize(
    ("parts", "options", "flags"),
    [
        (3, {}, "--folds 3"),
        (3, {"train_test": True}, "--folds 3 --train-test"),
        ((80, 10, 10), {}, "--proportions 80,10,10"),
        ((40, 30, 20, 10), {}, "--proportions 40,30,20,10"),
        ((75, 25), {"add_column": "role"}, "--proportions 75,25 --add-column role"),
        (7, {"order_by_part": True}, "--folds 7 --order-by-part"),
        (2, {"to": "meka"}, "--folds 2 --to meka --ignore patient"),
    ],
)
def test_python_writes_the_commands_files(mlstrat, tmp_path, data, parts, options, flags):
    split = ms.stratify(data, parts)
    paths = ms.write_parts(data, split, tmp_path / "python", **options)
    assert mlstrat("split", *data.paths, *flags.split(), "--out", tmp_path / "shell")[0] == 0
    assert snapshot(tmp_path / "python") == snapshot(tmp_path / "shell")
    assert set(paths) == set((tmp_path / "python").iterdir())
    assert split.names is None


def test_a_saved_split_comes_back_and_the_commands_read_it(mlstrat, tmp_path, data):
    split, folder = ms.stratify(Y, {"fit": 0.7, "test": 0.3}), tmp_path / "saved"
    split.save(folder)
    loaded = ms.load_split(folder, Y)
    assert np.array_equal(loaded.assignment, split.assignment)
    assert (loaded.names, loaded.proportions) == (split.names, split.proportions)
    assert mlstrat("check", *data.paths, "--assignment", folder)[0] == 0
    with pytest.raises(ms.InputError, match="made for other data"):
        ms.load_split(folder, Y[::-1])
    with pytest.raises(ms.InputError, match="exist already"):
        ms.stratify(Y, 4).save(folder)
    ms.stratify(Y, 4).save(folder, force=True)
    assert ms.load_split(folder, data).n_parts == 4


def test_what_does_not_fit_is_not_written_in_silence(tmp_path, data):
    out = tmp_path / "out"
    with pytest.raises(ms.InputError, match="has 50 rows, and the data has 120"):
        ms.write_parts(data, ms.stratify(Y[:50], 2), out)
    with pytest.raises(ms.InputError, match="name cannot be"):
        ms.write_parts(data, ms.stratify(Y, {"../a": 0.5, "b": 0.5}), out)
    with pytest.raises(ms.InputError, match="in memory"):
        ms.write_parts(ms.load(Y, Y), ms.stratify(Y, 2), out)
    with pytest.raises(ms.InputError, match="'mulan' or 'meka'"):
        ms.write_parts(data, ms.stratify(Y, 2), out, to="arff")
    with pytest.raises(ms.InputError, match="another order"):
        ms.write_parts(data, ms.stratify(Y[::-1], 2), out)
    assert not out.exists()


def test_a_format_may_write_into_subfolders(tmp_path, monkeypatch):
    monkeypatch.setattr(Copy, "file_name", lambda _, stem, part: f"sets/main/{part}.csv")
    monkeypatch.setattr(
        Copy, "side_files", lambda _, stem, files, at: {f"{part}.yaml": b"" for part in files}
    )
    data = ms.load(write_table(tmp_path, "csv"), "a:c")
    for n_folds in (4, 2):
        ms.write_parts(data, ms.stratify(data, n_folds), tmp_path, force=True)
        assert len(list(tmp_path.glob("sets/main/*"))) == n_folds
        assert len(list(tmp_path.glob("*.yaml"))) == n_folds
