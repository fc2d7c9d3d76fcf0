"""The Maven project on the Mulan page, built and run as the page says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "mulan.md").read_text("utf-8")


def first_block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.mark.skipif(not shutil.which("sh"), reason="the commands are for a POSIX shell")
def test_the_project_prints_what_the_page_shows(datasets, tmp_path, monkeypatch):
    sources = tmp_path / "src" / "main" / "java"
    sources.mkdir(parents=True)
    (sources / "CrossValidate.java").write_text(first_block("java"))
    (tmp_path / "pom.xml").write_text(first_block("xml"))
    for name in ("emotions.arff", "emotions.xml"):
        shutil.copyfile(datasets / name, tmp_path / name)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", prepend=" ")

    commands = ["sh", "-ec", first_block("shell")]
    ended = subprocess.run(commands, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert ended.stdout.endswith(first_block("text"))
