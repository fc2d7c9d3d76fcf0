"""The Weka package. It needs no Mulan, so it holds our jar alone."""

from datetime import date
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from mlstrat_weka._version import __version__
from mlstrat_weka.bridge.jars import own_jars

NAME = "mlstrat-weka"
JAR = f"{NAME}.jar"

# The package is in no repository, so its URL is the archive's usual name, wherever that lies.
_DESCRIPTION = f"""\
PackageName={NAME}
Version={__version__}
Date={{date}}
Title=Multi-label learners and stratified sampling of multi-label data
Category=Multi-label, Preprocessing
Author=The mlstrat-weka contributors
Maintainer=The mlstrat-weka contributors
License=GPL 3.0 or later
Description=The Explorer's Multi-label tab evaluates the learners of Mulan and MEKA. The filter \
MultiLabelStratify and the Knowledge Flow step MultiLabelFoldMaker make folds in which every label \
keeps its share of positive rows. They need Java 11 and the Python package mlstrat-weka, whose \
source distribution holds the source of this package.
PackageURL=file:{NAME}.zip
Depends=weka (>=3.8.2)
MessageToDisplayOnInstallation=This package calls the Python package mlstrat-weka. Name its Python \
in the environment variable MLSTRAT_PYTHON, or run 'mlstrat install-plugin', and restart Weka.
"""
_TABS = b"Tabs=mlstrat.internal.tab.MultiLabelPanel\nTabsPolicy=append\n"
# Weka finds filters by their Java package, but must be told of steps.
_STEPS = b"weka.knowledgeflow.steps.Step=weka.knowledgeflow.steps.MultiLabelFoldMaker\n"


def jar() -> Path:
    return next(path for path in own_jars() if path.name == JAR)


def contents() -> dict[str, bytes]:
    """The package's files, by name."""
    with ZipFile(jar()) as archive:
        licence = archive.read("META-INF/LICENSE")
        built = date(*archive.getinfo("META-INF/MANIFEST.MF").date_time[:3])
    return {
        "Description.props": _DESCRIPTION.format(date=built).encode(),
        "Explorer.props": _TABS,
        "PluginManager.props": _STEPS,
        JAR: jar().read_bytes(),
        "LICENSE": licence,
    }


def write_zip(path: Path) -> None:
    """Write the archive that Weka's package manager installs."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in contents().items():
            archive.writestr(name, content)
