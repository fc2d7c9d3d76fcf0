"""Runs the examples in the README and the docs, page by page."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

import mlstrat_weka as ms
from mlstrat_weka.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE_FILES = ("emotions.*", "medical.*", "scene*", "quirks/Music.arff")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```(python|sh)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name_of)
def test_the_examples_run(page, datasets, mlstrat, tmp_path, monkeypatch):
    for pattern in EXAMPLE_FILES:
        for path in datasets.glob(pattern):
            shutil.copyfile(path, tmp_path / path.name)
    if "voc100" in page.read_text("utf-8"):
        shutil.unpack_archive(datasets / "detection" / "voc100.tar.xz", tmp_path, filter="data")
    if os.name == "nt":  # Only a privileged account may make a symbolic link there.
        shutil.copytree(datasets, tmp_path / "data")
    else:
        (tmp_path / "data").symlink_to(datasets.resolve())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEKA_HOME", str(tmp_path / "wekafiles"))
    namespace = {}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            continue
        for line in filter(None, code.replace("\\\n", " ").splitlines()):
            program, *arguments = shlex.split(line, comments=True)
            assert program == "mlstrat", f"fence this as console, since it is not run: {line}"
            status, _, errors = mlstrat(*arguments)
            assert status == 0, f"{line}\n{errors}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_public_name_and_command_is_documented():
    api, cli = ((ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "cli.md"))
    assert [name for name in ms.__all__ if not re.search(rf"`{name}\b", api)] == []
    assert [name for name in COMMANDS if f"`mlstrat {name}" not in cli] == []
