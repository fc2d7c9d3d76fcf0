"""Where the jars are. Nothing here starts Java."""

import zipfile
from functools import cache
from importlib import metadata, resources
from pathlib import Path

from mlstrat_weka._version import __version__
from mlstrat_weka.errors import JavaError

JARS = Path(__file__).parents[1] / "jars"


def own_jars() -> list[Path]:
    """The shim, Mulan and LibLINEAR."""
    jars = sorted(JARS.glob("*.jar"))
    if not jars:
        raise JavaError(
            "this copy of mlstrat-weka was built without Maven or a JDK, so it has no Mulan. "
            "Install both (apt install maven default-jdk, brew install maven, or conda install "
            "-c conda-forge maven openjdk), then run `pip install --force-reinstall --no-deps "
            "--no-cache-dir .` in the source folder. Splitting works without them"
        )
    return jars


def classpath() -> list[Path]:
    """Our jars, then the Weka that python-weka-wrapper3 brings."""
    weka_jars = Path(str(resources.files("weka") / "lib")).glob("*.jar")
    return own_jars() + sorted(jar for jar in weka_jars if not jar.stem.endswith("-src"))


def is_shipped(class_name: str) -> bool:
    """Whether our jars have this class. Like Weka, it takes the end of a name for the whole."""
    if class_name in shipped_classes():
        return True
    ending = "." + class_name.removeprefix("meka.").removeprefix(".")
    return any(
        name.endswith(ending) and name.startswith(("weka.", "meka.")) for name in shipped_classes()
    )


@cache
def shipped_classes() -> set[str]:
    names = set()
    for jar in classpath():
        with zipfile.ZipFile(jar) as archive:
            files = [file for file in archive.namelist() if file.endswith(".class")]
        names |= {file.removesuffix(".class").replace("/", ".") for file in files}
    return names


def library_versions() -> dict[str, str]:
    """The versions that a score depends on. The wrapper's version fixes Weka's."""
    versions = {
        "mlstrat-weka": __version__,
        "python-weka-wrapper3": metadata.version("python-weka-wrapper3"),
    }
    for jar in own_jars():
        name, _, version = jar.stem.rpartition("-")
        if version[:1].isdigit():
            versions[name] = version
    return versions
