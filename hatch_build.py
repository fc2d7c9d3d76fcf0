"""Build hook: Maven builds the Java shim, and its run-time jars go into the package."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def build_jars(root: Path) -> None:
    """Fill ``mlstrat_weka/jars``. Without Maven or a JDK the splitter alone is installed."""
    maven = shutil.which("mvn")
    if maven is None or shutil.which("javac") is None:
        print("mlstrat-weka: no Maven or no JDK, so the Java parts are left out", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as target:
        options = ["-B", "-q", "-Dmaven.test.skip=true", f"-Dmlstrat.target={target}"]
        subprocess.run([maven, *options, "package"], cwd=root / "java", check=True)
        jars = root / "mlstrat_weka" / "jars"
        shutil.rmtree(jars, ignore_errors=True)
        shutil.copytree(Path(target) / "jars", jars)


class JarsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_jars(Path(self.root))
        build_data["artifacts"].append("/mlstrat_weka/jars/*")


if __name__ == "__main__":
    build_jars(Path(__file__).parent)
