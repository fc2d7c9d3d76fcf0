"""The command as a whole process, with its output redirected."""

import os
import subprocess
import sys

import pytest

LABEL = "кошка"


@pytest.fixture
def in_cp1252(tmp_path):
    """Runs the command on a file with a Cyrillic label, as Western Windows does into a pipe."""
    rows = "".join(f"{row},{int(row == 0)},{row % 2}\n" for row in range(8))
    (tmp_path / "pets.csv").write_text(f"x,{LABEL},café\n{rows}", encoding="utf-8")

    def run(command, *options):
        arguments = [sys.executable, "-m", "mlstrat_weka", command, "pets.csv", *options]
        done = subprocess.run(
            arguments,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode("cp1252"), done.stderr.decode("cp1252")

    return run


def test_a_letter_that_the_code_page_lacks_is_escaped(in_cp1252):
    output, _ = in_cp1252("describe", "--labels", f"{LABEL},café")
    assert r"\u043a\u043e\u0448\u043a\u0430" in output
    assert "café" in output


def test_the_files_keep_the_letters_that_the_output_cannot_show(in_cp1252, tmp_path):
    output, errors = in_cp1252("split", "--labels", "-2", "--folds", "2", "--out", "out")
    assert r"\u043a\u043e\u0448\u043a\u0430" in output + errors
    parts = list((tmp_path / "out").glob("pets-*.csv"))
    assert {part.read_text("utf-8").splitlines()[0] for part in parts} == {f"x,{LABEL},café"}
