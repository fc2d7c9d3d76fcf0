"""Installs and removes the plugin. Both are plain file operations, so they need no Java."""

import os
import shutil
import sys
from pathlib import Path

from mlstrat_weka.errors import InputError
from mlstrat_weka.plugin import package
from mlstrat_weka.storage.output import new_files

# The jar reads this file from its own folder (mlstrat.internal.Python).
_RECORD = "mlstrat-python.txt"


def installed_folder(weka_home: Path | None = None) -> Path | None:
    """Where the Weka package is, if it is installed."""
    folder = _package_folder(weka_home)
    return folder if folder.is_dir() else None


def install_into_weka(weka_home: Path | None) -> Path:
    """Unpack the package where Weka's package manager would, and return that folder."""
    return _write(_package_folder(weka_home), package.contents())


def install_into_meka(meka: Path) -> Path:
    """Put the jar where MEKA's start scripts find it, and return that folder."""
    return _write(_meka_lib(meka), {package.JAR: package.jar().read_bytes()})


def remove_from_weka(weka_home: Path | None) -> Path | None:
    """Return the folder that was removed, if there was one."""
    folder = installed_folder(weka_home)
    if folder:
        shutil.rmtree(folder)
    return folder


def remove_from_meka(meka: Path) -> Path | None:
    """Return the jar that was removed, if there was one."""
    jar = _meka_lib(meka) / package.JAR
    found = jar.exists()
    jar.unlink(missing_ok=True)
    jar.with_name(_RECORD).unlink(missing_ok=True)
    return jar if found else None


def _write(folder: Path, files: dict[str, bytes]) -> Path:
    with new_files(folder, force=True) as staged:
        # The path is not resolved: only the link itself starts a virtual environment.
        for name, content in {**files, _RECORD: f"{sys.executable}\n".encode()}.items():
            (staged / name).write_bytes(content)
    return folder


def _package_folder(weka_home: Path | None) -> Path:
    home = weka_home or Path(os.environ.get("WEKA_HOME") or Path.home() / "wekafiles")
    if (home / "weka.jar").exists() and not (home / "packages").exists():
        raise InputError(
            f"{home} is Weka's program folder, but Weka looks for packages in WEKA_HOME, which "
            "is normally wekafiles in your home folder. Leave out --weka-home to use that"
        )
    return home / "packages" / package.NAME


def _meka_lib(meka: Path) -> Path:
    for folder in (meka / "lib", meka):
        if any(folder.glob("meka*.jar")):
            return folder
    raise InputError(f"{meka} is not a MEKA folder: it has no lib/meka-*.jar")
