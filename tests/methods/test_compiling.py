"""Interpreting and compiling, the cache of compiled code, and a long search's manners."""

import ast
import gc
import io
import math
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
from mlstrat_weka.splitting.methods import METHODS, compiling, kernels
from mlstrat_weka.splitting.methods.compiling import SLICE_WORK, Kernel, machine_code
from mlstrat_weka.splitting.methods.optimized.search import annealing, swaps
from tests.generated_labels import long_tailed
from tests.methods.pinned_optimized import requests

# iterative's kernel takes its random numbers from a helper in another file.
SPLIT = """
import sys, mlstrat_weka as ms
from mlstrat_weka.splitting.methods.compiling import always_compile
always_compile()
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


def test_a_seed_gives_the_same_split_however_the_code_ran(monkeypatch):
    every_kernel = [one for one in gc.get_objects() if type(one) is Kernel]
    Y = long_tailed(70, 12, top=2)
    asked = [(labels, options | {"effort": 2e-4}) for labels, options in requests(Y).values()]
    asked += [(Y, {"method": method}) for method in METHODS if method != "optimized"]
    asked += [(Y[:, :4], {"effort": 0.02}), (Y, {"effort": 2e-4, "equal_chance": True})]
    pairs = np.arange(12) // 2

    def splits():
        repeated = ms.RepeatedMultilabelStratifiedKFold(
            n_splits=2, n_repeats=4, effort=2e-4, random_state=0
        )
        return [test.tolist() for _, test in repeated.split(Y[:12], Y[:12], pairs)] + [
            ms.stratify(labels, parts, seed=seed, **options).assignment.tolist()
            for seed, parts in enumerate([4, (0.6, 0.25, 0.15)])
            for labels, options in asked
        ]

    monkeypatch.setattr(Kernel, "seconds_interpreted", math.inf)
    compiled = splits()
    assert all(kernel._compiled for kernel in every_kernel)
    # A process may switch between any two slices, however short they are.
    monkeypatch.setattr(compiling, "_INTERPRETED_SLICE_WORK", 300)
    monkeypatch.setattr(Kernel, "seconds_interpreted", -math.inf)
    for kernel in every_kernel:
        monkeypatch.setattr(kernel, "_compiled", None)
    assert splits() == compiled
    assert not any(kernel._compiled for kernel in every_kernel)


def test_a_small_job_needs_no_numba_and_many_end_up_compiled(installed):
    code = """
import sys, mlstrat_weka as ms
from mlstrat_weka.splitting.methods import compiling, kernels
ms.stratify([0, 1, 2] * 20, 3)
assert "numba" not in sys.modules
compiling._SECONDS_BEFORE_LOADING, compiling._SECONDS_BEFORE_COMPILING = 0.01, 0.1
while not kernels.shuffle._compiled:
    ms.stratify([0, 1] * 500, 3, method="random")
print(compiling.Kernel.seconds_interpreted > 0.1)
"""
    # The second process finds the code in the cache, and takes it sooner.
    assert [installed(code)[0].strip() for _ in range(2)] == [b"True", b"False"]


def test_a_large_job_is_compiled_at_once(monkeypatch):
    monkeypatch.setattr(kernels.shuffle, "_compiled", None)
    monkeypatch.setattr(Kernel, "seconds_interpreted", 0)
    kernels.permutation(kernels.generator(0), 10**6)
    assert Kernel.seconds_interpreted == 0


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
    monkeypatch.setattr(Kernel, "seconds_interpreted", math.inf)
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

    interrupted_later.slice_work = SLICE_WORK
    monkeypatch.setattr(Kernel, "seconds_interpreted", math.inf)
    monkeypatch.setattr(module, name, interrupted_later)
    if groups is not None:
        monkeypatch.setattr(swaps.Swaps, "run", lambda self, briefly: None)
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", -1)
    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(KeyboardInterrupt):
        ms.stratify(np.random.default_rng(0).random((1200, 60)) < 0.4, groups=groups, effort=1e6)
    assert max(work) <= SLICE_WORK
    assert ("swapping" if groups is None else "annealing") in sys.stderr.getvalue()
