"""A real Weka and MEKA to run. Maven fetches them, as java/pom.xml says."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from mlstrat_weka.bridge.jars import classpath
from tests.plugin.helpers import JAVA_OPTIONS

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def maven_jars(tmp_path_factory):
    target = tmp_path_factory.mktemp("maven")
    goals = ["dependency:copy-dependencies@meka", "dependency:copy@weka-stable"]
    command = [shutil.which("mvn") or "mvn", "-B", "-q", f"-Dmlstrat.target={target}", *goals]
    subprocess.run(command, cwd=ROOT / "java", check=True)
    return target


@pytest.fixture
def meka(maven_jars, tmp_path):
    """A folder laid out like MEKA's release."""
    shutil.copytree(maven_jars / "meka", tmp_path / "my meka" / "lib")
    return tmp_path / "my meka"


@pytest.fixture(scope="session")
def weka_jar():
    """Weka 3.9 as its makers release it: one jar."""
    return next(jar for jar in classpath() if jar.name == "weka.jar")


@pytest.fixture(params=["3.8", "3.9"])
def weka(request, weka_jar, maven_jars):
    """The class path of a Weka that has neither the plugin nor Mulan."""
    if request.param == "3.9":
        return str(weka_jar)
    others = ("weka-dev", "meka", "mulan", "multisearch", "liblinear")
    jars = [j for j in (maven_jars / "meka").iterdir() if not j.name.lower().startswith(others)]
    return os.pathsep.join(map(str, [*(maven_jars / "weka-stable").iterdir(), *jars]))


@pytest.fixture(autouse=True)
def weka_home(tmp_path, monkeypatch):
    """An empty WEKA_HOME, a Weka that stays off the network, and no Python named."""
    home = tmp_path / "weka files"
    home.mkdir()
    monkeypatch.setenv("WEKA_HOME", str(home))
    monkeypatch.setenv("JDK_JAVA_OPTIONS", JAVA_OPTIONS)
    monkeypatch.delenv("MLSTRAT_PYTHON", raising=False)
    monkeypatch.chdir(tmp_path)
    return home


@pytest.fixture(scope="session")
def programs(maven_jars, tmp_path_factory):
    """The compiled Java programs of tests/plugin/programs."""
    classes = tmp_path_factory.mktemp("programs")
    jars = os.pathsep.join(map(str, [*classpath(), maven_jars / "meka" / "*"]))
    sources = (Path(__file__).parent / "programs").glob("*.java")
    subprocess.run(["javac", "-cp", jars, "-d", classes, *sources], check=True)
    return classes
