"""Where the jars are. Nothing here starts Java."""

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
