"""A JVM starts once per process, so most of these run a script of their own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import jpype
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge import jars
from mlstrat_weka.bridge.jvm import find_java, java
from tests.evaluation.samples import learnable, write_awkward_arff


def run(script):
    script = f"import mlstrat_weka as ms\nfrom tests.evaluation.samples import learnable\n{script}"
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=root)


def test_the_jvm_starts_by_itself_quietly_with_the_heap_asked_for():
    done = run("""
import logging
data = learnable()
ms.cross_validate(data, ["BR", "HOMER", "BR base=Logistic"], 2, measures="micro_f1", heap="200m")
ms.weka_folds(data, ms.stratify(data.labels, 2))
assert not logging.getLogger().handlers
import jpype, weka.core.jvm
weka.core.jvm.start()
assert 150 <= jpype.JClass("java.lang.Runtime").getRuntime().maxMemory() >> 20 <= 200
jpype.JClass("java.lang.System").out.println("the user's own output")
""")
    assert (done.returncode, done.stdout, done.stderr) == (0, "the user's own output\n", "")


def test_a_jvm_that_the_user_started_works_too():
    done = run("""
import jpype, weka.core.jvm
from weka.classifiers import Classifier
weka.core.jvm.start()
data = learnable()
assert ms.mulan_parts(data, ms.stratify(data.labels, 2))[0].getNumLabels() == 4
tree = Classifier("weka.classifiers.trees.J48")
built = jpype.JClass("mulan.classifier.lazy.MLkNN")()
result = ms.cross_validate(data, ["BR fast=false", ms.Learner("RAkEL", tree), built], 2)
print(result.scores["map"].tolist())
print(ms.MulanClassifier("BR fast=false").fit(data).predict_proba(data).tolist())
weka.core.jvm.stop()
ms.cross_validate(data)
""")
    assert "JavaError: Java was stopped" in done.stderr, done.stderr
    expected = ms.cross_validate(learnable(), ["BR", "RAkEL base=J48", "MLkNN"], 2)
    confidences = ms.MulanClassifier().fit(learnable()).predict_proba(learnable())
    assert done.stdout.splitlines() == [
        str(x.tolist()) for x in (expected.scores["map"], confidences)
    ]


def test_without_java_splitting_works_and_the_rest_says_what_to_install():
    done = run("""
import jpype, os
from mlstrat_weka.cli.main import main
def no_java():
    raise jpype.JVMNotFoundException("No JVM shared library file found.")
jpype.getDefaultJVMPath = no_java
os.environ["PATH"] = ""
assert main(["doctor"]) == 1
ms.cross_validate(learnable())
""")
    lines = dict(line.split(maxsplit=1) for line in done.stdout.splitlines())
    assert lines["Splitting"].startswith("ok")
    assert lines["Java"].startswith("failed")
    assert lines["Mulan"].startswith("skipped")
    for text in (lines["Java"], done.stderr.splitlines()[-1]):
        assert "no Java was found. Mulan needs Java 11 or later. Install it" in text


def test_java_on_the_path_is_found_where_jpype_finds_none(monkeypatch):
    def as_on_macos():
        raise subprocess.CalledProcessError(1, "/usr/libexec/java_home")

    monkeypatch.setattr(jpype, "getDefaultJVMPath", as_on_macos)
    assert Path(find_java()).stem in ("libjvm", "jvm")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ms.JavaError, match="no Java was found"):
        find_java()


def test_without_jars_the_message_says_how_to_reinstall(monkeypatch, tmp_path):
    monkeypatch.setattr(jars, "JARS", tmp_path)
    with pytest.raises(ms.JavaError, match=r"without Maven or a JDK.*pip install"):
        ms.cross_validate(learnable(), time_limit=60)


def test_the_heap_of_a_running_jvm_cannot_change():
    ms.start_jvm()
    with pytest.raises(ms.JavaError, match="running already"):
        ms.start_jvm("123m")


@pytest.mark.parametrize("heap", ["", "8", "1m", "1.5g", "8gb", "9999999g", 8])
def test_a_heap_that_java_would_die_of_is_refused(heap):
    with pytest.raises(ms.InputError, match="such as 8g"):
        ms.start_jvm(heap)


def test_mulans_own_xml_loader_works_in_our_jvm(tmp_path):
    files = map(str, write_awkward_arff(tmp_path))
    assert java("mulan.data.MultiLabelInstances")(*files).getNumLabels() == 5


def test_library_versions_name_mulan_and_liblinear():
    assert jars.library_versions().items() >= {"mulan": "1.4.0", "liblinear": "2.44"}.items()


def test_classifiers_from_a_weka_package_and_from_a_late_jar(tmp_path, monkeypatch):
    package, late = tmp_path / "home" / "packages" / "mine", tmp_path / "late"
    for name, folder in (("Packaged", package), ("Late", late)):
        source = tmp_path / f"{name}.java"
        source.write_text(
            f"package my; public class {name} extends weka.classifiers.trees.J48 {{}}"
        )
        weka = os.pathsep.join(map(str, jars.classpath()))
        subprocess.run(["javac", "-cp", weka, "-d", folder, source], check=True)
    shutil.move(shutil.make_archive(tmp_path / "mine", "zip", package), package / "mine.jar")
    description = "PackageName=mine\nVersion=1.0.0\nTitle=Mine\nDepends=weka (>=3.8.0)\n"
    (package / "Description.props").write_text(description)
    monkeypatch.setenv("WEKA_HOME", str(tmp_path / "home"))
    done = run(f"""
import jpype
def scores(base):
    return ms.cross_validate(learnable(), ms.Learner("BR", base), 2).scores
assert scores("my.Packaged -M 5").equals(scores("J48 -M 5"))
jpype.addClassPath({str(late)!r})
assert scores(jpype.JClass("my.Late")()).equals(scores("J48"))
""")
    assert (done.returncode, done.stderr) == (0, "")
    assert not (tmp_path / "home" / "new_package_check.txt").exists()
