"""The cache of compiled code, and a long search's manners, each in real processes."""

import ast
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka import _progress
from mlstrat_weka.splitting.methods import compiling, kernels
from mlstrat_weka.splitting.methods.compiling import machine_code
from mlstrat_weka.splitting.methods.kernels import SLICE_WORK
from mlstrat_weka.splitting.methods.optimized.search import annealing, swaps

# iterative's kernel takes its random numbers from a helper in another file.
SPLIT = """
import sys, mlstrat_weka as ms
sys.stderr.isatty = lambda: True
print(ms.stratify([0, 1, 2] * 20, 3, method="iterative").assignment)
"""


@pytest.fixture
def installed(tmp_path):
    """Runs a copy of the package, and returns the split and whether it said that it compiles."""
    ignored = shutil.ignore_patterns("__pycache__", "jars")
    shutil.copytree(Path(ms.__file__).parent, tmp_path / "mlstrat_weka", ignore=ignored)
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}

    def run(code=SPLIT):
        done = subprocess.run(
            [sys.executable, "-c", code], capture_output=True, cwd=tmp_path, env=environment
        )
        assert done.returncode == 0, done.stderr
        return done.stdout, b"compiling" in done.stderr

    return run


def test_an_upgrade_of_a_shared_helper_takes_effect(installed, tmp_path):
    before, compiles = installed()
    assert (compiles, installed()) == (True, (before, False))
    shared = tmp_path / "mlstrat_weka" / "splitting" / "methods" / "kernels.py"
    shared.write_text(shared.read_text("utf-8").replace("0x9E3779B9", "0x8E3779B9"), "utf-8")
    after, compiles = installed()
    assert (compiles, after != before) == (True, True)


def test_a_damaged_or_blocked_cache_does_not_stop_a_split(installed, tmp_path):
    code = SPLIT.replace("iterative", "random")
    expected, _ = installed(code)
    [index], [data] = (list(tmp_path.rglob(f"*.{suffix}")) for suffix in ("nbi", "nbc"))
    content = data.read_bytes()
    middle = len(content) // 4
    data.write_bytes(content[:middle] + bytes(500) + content[middle + 500 :])
    assert installed(code) == (expected, True)
    index.write_bytes(index.read_bytes()[:30])
    assert installed(code) == (expected, True)
    assert installed(code) == (expected, False)
    data.unlink()
    data.mkdir()
    assert installed(code) == (expected, True)


@pytest.mark.parametrize(
    "private",
    [
        "numba.core.caching.FunctionCache",
        "numba.core.caching.Cache._load_overload",
        "an option",
        "numba.extending.lower_builtin",
    ],
)
def test_a_kernel_runs_when_numba_has_renamed_a_private_name(private, monkeypatch):
    numba.njit(lambda: 0)()  # Numba's own modules would know the new name, so let them load.
    for module in ("cache", "prefetch"):
        monkeypatch.delitem(sys.modules, f"{compiling.__name__}.{module}", raising=False)
    monkeypatch.setattr(machine_code, "_helper", machine_code._helper.__wrapped__)
    if private == "an option":
        monkeypatch.setitem(machine_code._QUICK, "_an_option_that_is_gone", False)
    else:
        monkeypatch.delattr(private)
    monkeypatch.setattr(kernels._transpose, "_compiled", None)
    indptr, indices = np.array([0, 2, 3], np.int64), np.array([0, 1, 0], np.int32)
    assert kernels.rows_by_label(indptr, indices, np.array([2, 1]))[1].tolist() == [0, 1, 0]
    assert kernels._transpose._compiled.signatures


def test_no_function_of_a_method_is_too_long_to_read():
    for path in Path(kernels.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.FunctionDef):
                assert node.end_lineno - node.lineno < 90, node.name


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("groups", [None, np.arange(1200) // 3 // 2 * 2 + np.arange(1200) % 3 // 2])
def test_an_endless_search_comes_back_in_slices_and_shows_progress(groups, monkeypatch):
    module, name = (swaps, "play_rounds") if groups is None else (annealing, "_try")
    kernel, work = getattr(module, name), []

    def interrupted_later(*arguments):
        work.append(arguments[6] - arguments[5] if groups is None else arguments[2])
        if len(work) == 4:
            raise KeyboardInterrupt
        return kernel(*arguments)

    monkeypatch.setattr(module, name, interrupted_later)
    if groups is not None:
        monkeypatch.setattr(swaps.Swaps, "run", lambda self, briefly: None)
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", -1)
    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(KeyboardInterrupt):
        ms.stratify(np.random.default_rng(0).random((1200, 60)) < 0.4, groups=groups, effort=1e6)
    assert max(work) <= SLICE_WORK
    assert ("swapping" if groups is None else "annealing") in sys.stderr.getvalue()
