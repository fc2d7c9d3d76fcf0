"""The package as a whole: its public names, what it imports, and where it can be installed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlstrat_weka as ms
from mlstrat_weka.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]


def python(code, **options):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("name", ms.__all__)
def test_every_public_name_resolves_and_says_what_it_is(name):
    assert getattr(ms, name).__doc__


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(mlstrat, command):
    status, output, _ = mlstrat(command, "--help")
    assert (status, output.startswith(f"usage: mlstrat {command}")) == (0, True)


def test_splitting_an_arff_file_loads_no_heavy_library(tmp_path):
    header = "@relation 'r: -C 1'\n@attribute a {0,1}\n@attribute x numeric\n@data\n"
    (tmp_path / "r.arff").write_text(header + "0,1\n1,2\n" * 4)
    code = """
import sys, mlstrat_weka.worker
from mlstrat_weka.cli.main import main
assert main(["split", "r.arff", "--folds", "2", "--out", "out"]) == 0
print({"sklearn", "pandas", "matplotlib", "jpype", "weka"} & set(sys.modules))
"""
    assert python(code, cwd=tmp_path).endswith("set()")


def test_it_works_where_no_cache_folder_can_be_made(tmp_path):
    # Files in the way of the folders stop root too, which permissions would not.
    package = tmp_path / "mlstrat_weka"
    shutil.copytree(ROOT / "mlstrat_weka", package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in package.rglob("__init__.py"):
        (module.parent / "__pycache__").touch()
    blocked = str(package / "__pycache__")
    environment = {**os.environ, "HOME": blocked, "XDG_CACHE_HOME": blocked}
    environment.pop("NUMBA_CACHE_DIR", None)
    code = "import mlstrat_weka as ms; print(ms.stratify([0, 1] * 3, 3, method='random').sizes)"
    assert python(f"{code}; print(ms.__file__)", cwd=tmp_path, env=environment).splitlines() == [
        "(2, 2, 2)",
        str(package / "__init__.py"),
    ]
    assert not list(tmp_path.rglob("*.nbi"))


def test_one_version_everywhere():
    pom, citation = ((ROOT / name).read_text("utf-8") for name in ("java/pom.xml", "CITATION.cff"))
    assert re.search("<version>(.*)</version>", pom)[1] == ms.__version__
    assert f"\nversion: {ms.__version__}\n" in citation


def test_every_method_works_with_numba_switched_off():
    """Coverage tools and debuggers set NUMBA_DISABLE_JIT, and NumPy's small integers overflow."""
    code = """
import numpy as np, mlstrat_weka as ms
from mlstrat_weka.splitting.methods import METHODS
Y = np.random.default_rng(0).random((103, 6)) < 0.3
assert all(min(ms.stratify(Y, 5, method=method).sizes) > 10 for method in METHODS)
assert ms.stratify(Y, 5).quality.exact and ms.stratify(Y, (0.8, 0.2)).quality.exact
"""
    python(code, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
