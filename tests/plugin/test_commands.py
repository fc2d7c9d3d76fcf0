"""install-plugin, classpath and gui."""

import bz2
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from mlstrat_weka import __version__
from mlstrat_weka.bridge import jars
from mlstrat_weka.plugin.install import installed_folder
from tests.plugin.helpers import write_data

ROOT = Path(__file__).parents[2]


def files_in(folder):
    return sorted(path.name for path in Path(folder).rglob("*") if path.is_file())


def test_install_again_then_uninstall(mlstrat, weka_home):
    assert installed_folder() is None
    for _ in range(2):
        status, out, _ = mlstrat("install-plugin")
        assert status == 0
        assert sys.executable in out
    folder = installed_folder()
    assert folder == weka_home / "packages" / "mlstrat-weka"
    assert (folder / "mlstrat-python.txt").read_text().strip() == sys.executable

    assert "Removed" in mlstrat("install-plugin", "--uninstall")[1]
    assert files_in(weka_home) == []
    assert "not installed" in mlstrat("install-plugin", "--uninstall")[1]


def test_meka_keeps_its_own_files(mlstrat, weka_home):
    Path("my meka/lib").mkdir(parents=True)
    Path("my meka/lib/meka-1.9.9.jar").touch()
    assert mlstrat("install-plugin", "--meka", "my meka")[0] == 0
    assert files_in("my meka") == ["meka-1.9.9.jar", "mlstrat-python.txt", "mlstrat-weka.jar"]
    assert files_in(weka_home) == []
    mlstrat("install-plugin", "--meka", "my meka", "--uninstall")
    assert files_in("my meka") == ["meka-1.9.9.jar"]


def test_zip_has_the_description_and_licence_and_is_not_overwritten(mlstrat):
    mlstrat("install-plugin", "--zip", "package.zip")
    with ZipFile("package.zip") as archive:
        assert archive.read("LICENSE") == (ROOT / "LICENSE").read_bytes()
        assert f"Version={__version__}" in archive.read("Description.props").decode().split()
    assert mlstrat("install-plugin", "--zip", "package.zip")[0] == 2
    assert mlstrat("install-plugin", "--zip", "package.zip", "--force")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("install-plugin --meka weka", "not a MEKA folder"),
        ("install-plugin --weka-home weka", "program folder"),
        ("install-plugin --weka-home weka/weka.jar", "not a folder"),
        ("install-plugin --zip a.zip --uninstall", "cannot go with"),
        ("gui absent.arff", "not a file"),
        ("gui --heap lots", "heap must be"),
    ],
)
def test_bad_input_writes_nothing(mlstrat, arguments, cause):
    Path("weka").mkdir()
    Path("weka/weka.jar").touch()
    status, _, error = mlstrat(*arguments.split())
    assert (status, files_in(".")) == (2, ["weka.jar"])
    assert cause in error


@pytest.mark.parametrize("command", ["install-plugin", "classpath"])
def test_an_install_without_jars_says_what_to_do(mlstrat, monkeypatch, tmp_path, command):
    monkeypatch.setattr(jars, "JARS", tmp_path)
    status, _, error = mlstrat(command)
    assert (status, files_in(".")) == (1, [])
    assert "Maven" in error


def test_classpath_lists_files(mlstrat):
    paths = [Path(path) for path in mlstrat("classpath")[1].strip().split(os.pathsep)]
    assert all(path.is_file() for path in paths)
    assert {"mlstrat-weka.jar", "mulan-1.4.0.jar", "weka.jar"} <= {path.name for path in paths}
    assert Path(mlstrat("classpath", "--plugin-only")[1].strip()).name == "mlstrat-weka.jar"


def test_every_bundled_jar_has_a_notice():
    notices = (ROOT / "THIRD-PARTY-NOTICES.md").read_text()
    assert [jar.name for jar in jars.own_jars() if jar.name not in notices] == ["mlstrat-weka.jar"]


@pytest.fixture
def gui(mlstrat, monkeypatch):
    """Runs the command up to the start of Java, and returns Java's arguments and the warnings."""
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.delenv("CLASSPATH", raising=False)
    started = []

    def start(command, env, check):
        assert env["MLSTRAT_PYTHON"] == sys.executable
        started[:] = command
        if command[-2].endswith(".xml"):
            Path("handed over").write_bytes(Path(command[-2]).read_bytes())
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", start)
    return lambda *arguments: (started, mlstrat("gui", *arguments)[2])


def test_gui_opens_a_file_with_the_xml_that_split_would_take(gui, mlstrat):
    write_data("my data-train.arff", relation="toy: -C 1")
    arff = str(Path("my data-train.arff").absolute())
    (_, heap, *_, path, main, file), _ = gui("my data-train.arff", "--heap", "2g")
    assert (heap, main, file) == ("-Xmx2g", "mlstrat.internal.WekaLauncher", arff)
    assert path == mlstrat("classpath")[1].strip()

    xml = Path("my data-train.labels").rename("my data.xml").absolute()
    assert gui("my data-train.arff")[0][-2:] == [str(xml), arff]

    Path("my data-train.xml").write_text("<labels")
    command, warning = gui("my data-train.arff")
    assert command[-1] == arff
    assert "set labelsXml" in warning


def test_gui_unpacks_a_compressed_xml_file_while_weka_runs(gui):
    write_data("my data.arff")
    xml = Path("my data.labels").read_bytes()
    Path("my data.xml.bz2").write_bytes(bz2.compress(xml))

    command, _ = gui("my data.arff")

    assert Path("handed over").read_bytes() == xml
    assert not Path(command[-2]).exists()


def test_gui_keeps_the_classes_on_classpath(gui, monkeypatch):
    monkeypatch.setenv("CLASSPATH", "mine.jar")
    assert gui()[0][-2].endswith(f"{os.pathsep}mine.jar")


def test_gui_looks_in_java_home_and_then_on_path(gui, monkeypatch, tmp_path):
    java = tmp_path / "my jdk" / "bin" / ("java.exe" if os.name == "nt" else "java")
    java.parent.mkdir(parents=True)
    java.touch(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "my jdk"))
    assert Path(gui()[0][0]) == java

    monkeypatch.delenv("JAVA_HOME")
    monkeypatch.setenv("PATH", "")
    assert "Install Java" in gui()[1]
