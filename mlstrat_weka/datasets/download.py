"""Checked, cached downloads from the Mulan repository."""

import sys
from pathlib import Path

import pooch

from mlstrat_weka.datasets import known
from mlstrat_weka.errors import InputError


def downloadable_name(text: str) -> str:
    """The catalogue's name for ``text``, if the Mulan repository has that set."""
    name = known.known_name(text)
    if name is None:
        raise InputError(f"unknown data set {text!r}; known: {', '.join(known.MULAN_FILES)}")
    if name not in known.MULAN_FILES:
        raise InputError(
            f"{name} is not in the Mulan repository. Put {name}.arff and its XML in a folder, "
            "and give that folder to `mlstrat study --data`"
        )
    return name


def fetch(name: str, folder: Path | None = None, mirror: str | None = None) -> list[Path]:
    """The files of a set in ``folder`` or the cache, downloading those that are not there.

    A damaged file in the cache is replaced. One in the user's folder may be their own work, so
    it is refused.
    """
    files = known.MULAN_FILES[name]
    if folder:
        for file, sha256 in files.items():
            if (folder / file).exists() and pooch.file_hash(folder / file) != sha256:
                raise InputError(
                    f"{folder / file} differs from the Mulan repository's file; "
                    "move it away or choose another folder"
                )
    source = f"{(mirror or known.MULAN_URL).rstrip('/')}/{name}"
    target = folder or pooch.os_cache("mlstrat-weka")
    pooch.get_logger().setLevel("WARNING")
    paths = []
    for file, sha256 in files.items():
        url = f"{source}/{file}"
        try:
            paths.append(Path(pooch.retrieve(url, sha256, file, target, downloader=_download)))
        except (OSError, ValueError) as error:  # pooch reports a wrong checksum as a ValueError
            raise OSError(f"could not fetch {url}: {error}") from error
    return paths


def _download(url: str, path: str, owner: object) -> None:
    print(f"downloading {url}", file=sys.stderr)
    pooch.HTTPDownloader(progressbar=sys.stderr.isatty())(url, path, owner)
