import os
import signal
import subprocess
import sys

import pytest


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_that_ends_the_command_ends_java_too(name, tmp_path):
    java = tmp_path / "bin" / "java"
    java.parent.mkdir()
    java.write_text("#!/bin/sh\nsleep 0.2\necho started\nexec sleep 60\n")
    java.chmod(0o755)
    number = getattr(signal, name)
    # A test run in the background inherits some signals as ignored.
    usual = "default_int_handler" if name == "SIGINT" else "SIG_DFL"
    script = f"""
import signal, sys
from mlstrat_weka.cli.main import main
signal.signal(signal.{name}, signal.{usual})
sys.exit(main(["gui"]))
"""
    with subprocess.Popen(
        [sys.executable, "-c", script],
        env=os.environ | {"JAVA_HOME": str(tmp_path), "DISPLAY": "unused"},
        stdout=subprocess.PIPE,
    ) as command:
        assert command.stdout.readline() == b"started\n"
        command.send_signal(number)
        command.communicate(timeout=30)  # The output stays open for as long as Java lives.
    assert command.returncode == 128 + number
