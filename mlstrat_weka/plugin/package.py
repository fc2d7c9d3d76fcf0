"""The Weka package. It needs no Mulan, so it holds our jar alone."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from mlstrat_weka._version import __version__
from mlstrat_weka.bridge.jars import own_jars

NAME = "mlstrat-weka"
JAR = f"{NAME}.jar"

_DESCRIPTION = f"""\
PackageName={NAME}
Version={__version__}
Title=Stratified sampling of multi-label data
Category=Preprocessing
Author=The mlstrat-weka contributors
Maintainer=The mlstrat-weka contributors
License=GPL 3.0 or later
Description=The filter MultiLabelStratify and the Knowledge Flow step MultiLabelFoldMaker make \
folds in which every label keeps its share of positive rows. They need Java 11 and the Python \
package mlstrat-weka, whose source distribution holds the source of this package.
Depends=weka (>=3.8.2)
"""
# Weka finds filters by their Java package, but must be told of steps.
_STEPS = b"weka.knowledgeflow.steps.Step=weka.knowledgeflow.steps.MultiLabelFoldMaker\n"


def jar() -> Path:
    return next(path for path in own_jars() if path.name == JAR)


def contents() -> dict[str, bytes]:
    """The package's files, by name."""
    with ZipFile(jar()) as archive:
        licence = archive.read("META-INF/LICENSE")
    return {
        "Description.props": _DESCRIPTION.encode(),
        "PluginManager.props": _STEPS,
        JAR: jar().read_bytes(),
        "LICENSE": licence,
    }


def write_zip(path: Path) -> None:
    """Write the archive that Weka's package manager installs."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in contents().items():
            archive.writestr(name, content)
