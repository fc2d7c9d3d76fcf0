"""The Java programs and shell sessions of the Mulan, Weka and MEKA pages, run as printed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.skipif(not shutil.which("sh"), reason="the sessions are for a POSIX shell")
@pytest.mark.parametrize("page", ["mulan", "weka", "meka"])
def test_sessions_print_what_the_page_shows(page, datasets, meka, weka_jar, monkeypatch):
    for name in ("emotions.arff", "emotions.xml", "quirks/Music.arff"):
        shutil.copy(datasets / name, ".")
    shutil.copy(weka_jar, ".")
    meka.rename("meka")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    outputs = []
    blocks = re.findall(r"```(\w+)\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL)
    for language, text in blocks:
        if language == "java":
            Path(re.search(r"class (\w+)", text)[1] + ".java").write_text(text)
        elif language == "console":
            run = subprocess.run(["sh", "-ec", text], capture_output=True, text=True, check=False)
            assert run.returncode == 0, run.stderr
            assert "Exception" not in run.stderr
            outputs.append(run.stdout)
        elif language == "text":
            assert outputs[-1].endswith(text)
    assert "text" in dict(blocks)
    if page == "meka":
        assert re.search(r"Type +ML-CV\n", outputs[-1])
