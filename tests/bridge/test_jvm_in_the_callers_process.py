"""Java must not take the caller's stack, nor hang the processes that the caller forks."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's troubles")


def run(script, stack="8192", **environment):
    return subprocess.run(
        ["sh", "-c", f'ulimit -Ss {stack} && exec "$0" -c "$1"', sys.executable, script],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"} | environment,
        timeout=120,
    )


@pytest.mark.parametrize(
    ("stack", "megabytes", "java_options"),
    [("8192", 7, ""), ("32768", 30, ""), ("unlimited", 100, ""), ("8192", 7, "-Xss1m")],
)
def test_native_code_keeps_the_whole_stack(stack, megabytes, java_options):
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    if hard != resource.RLIM_INFINITY and stack != "8192":
        pytest.skip("the stack limit cannot be raised")
    script = f"""
import ctypes, numpy as np, mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java
ms.start_jvm()
np.linalg.inv(np.random.rand(100, 100))

# Write to the stack page by page, below the part in use, as a deep native call would.
top = next(int(line.split()[0].split("-")[1], 16) for line in open("/proc/self/maps") if "[stack]" in line)
for address in range(top - 2**19, top - {megabytes} * 2**20, -4096):
    ctypes.memset(address, 0, 1)
print(java("java.lang.Math").abs(-1))
"""  # noqa: E501
    done = run(script, stack, JAVA_TOOL_OPTIONS=java_options)
    assert (done.returncode, done.stdout) == (0, "1\n"), done.stderr


def test_a_forked_child_splits_and_exits_and_is_told_to_spawn_for_java():
    done = run("""
import gc, multiprocessing, os, signal, sys
import mlstrat_weka as ms
from tests.evaluation.samples import learnable

data = learnable()
fitted = ms.MulanClassifier().fit(data)
split, predicted = ms.stratify(data.labels, 2), fitted.predict(data)
java_objects = ms.weka_folds(data, split)
needing_java = [
    ms.start_jvm,
    lambda: fitted.predict(data),
    lambda: ms.MekaClassifier().fit(data),
    lambda: ms.cross_validate(data, "BR", 2),
    lambda: ms.cross_validate(data, "BR", 2, time_limit=60),
    lambda: list(ms.weka_folds(data, split)),
    lambda: list(ms.mulan_parts(data, split)),
]

def child():
    global java_objects
    signal.alarm(60)
    java_objects = None
    for _ in range(2):
        ballast = [[bytes(1000)] for _ in range(20_000)]
        gc.collect()
    assert (ms.stratify(data.labels, 2).assignment == split.assignment).all()
    for call in needing_java:
        try:
            call()
        except ms.JavaError as error:
            assert "spawn" in str(error)
        else:
            raise AssertionError(call)

process = multiprocessing.get_context("fork").Process(target=child)
process.start()
process.join()
assert process.exitcode == 0
if not (pid := os.fork()):
    child()
    sys.exit()  # Unlike multiprocessing, this runs the exit handlers.
assert os.waitpid(pid, 0)[1] == 0
assert (fitted.predict(data) == predicted).all()
""")
    assert done.returncode == 0, done.stderr


def test_a_child_forked_before_java_starts_has_its_own():
    done = run("""
import os, sys
from mlstrat_weka.bridge.jvm import java
if not (pid := os.fork()):
    sys.exit(int(java("java.lang.Math").abs(-7)))
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
""")
    assert done.stdout == "7\n", done.stderr
