"""Where a set's parts and files are, by one set of rules for COCO, YOLO and VOC.

A folder is walked once (``files_under``), and a file's path says which part it is in
(``part_folder``). A path that a set's own file states is looked up by ``locate``.
"""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePosixPath

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError

_IMAGE_TYPES = "avif bmp dng gif heic heif jp2 jpeg jpg mpo pfm png tif tiff webp"
IMAGE_SUFFIXES = tuple(f".{name}" for name in _IMAGE_TYPES.split())
IMAGE_FOLDERS = ("images", "JPEGImages")
XML_FOLDERS = ("Annotations", "annotations")
KIND_FOLDERS = (*IMAGE_FOLDERS, *XML_FOLDERS, "labels")
"""These say what kind of file they hold, and nothing about which image it is for."""

# Stricter than the names that users give to new parts, since a folder may be called "valves".
PART_NAME = re.compile(r"(train|val|valid|validation|test)\d*", re.IGNORECASE)


def has(name: str | os.PathLike[str], *suffixes: str) -> bool:
    return os.fspath(name).lower().endswith(suffixes)


def absolute(path: Path) -> Path:
    """Links stay, because the name of a linked folder of images leads to their labels."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def files_under(top: Path) -> list[PurePosixPath]:
    """The paths from ``top`` of all files but hidden ones, in one order on every system.

    Links are followed, but not back up, nor to a folder that is read anyway. A link such as
    ``images`` to ``JPEGImages`` is followed all the same, since trainers go by its name.
    """
    names: list[str] = []
    seen: set[Path] = set()
    folders = [""]
    links: list[str] = []
    while folders or links:
        # Links come last, so that a folder is met under its own name first.
        prefix = (folders or links).pop()
        folder = top / prefix
        real = folder.resolve()
        if real in seen and folder.name not in KIND_FOLDERS:
            continue
        seen.add(real)
        for entry in _entries(folder):
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{prefix}{entry.name}/")
            elif not (entry.is_symlink() and Path(entry.path).is_dir()):
                names.append(prefix + entry.name)
            elif not _leads_back(top, prefix, Path(entry.path).resolve()):
                links.append(f"{prefix}{entry.name}/")
    return [PurePosixPath(name) for name in sorted(names)]


def _leads_back(top: Path, prefix: str, target: Path) -> bool:
    """Whether ``target`` holds one of the folders on the way from ``top`` down to ``prefix``."""
    way = [Path(prefix), *Path(prefix).parents]
    return any((top / step).resolve().is_relative_to(target) for step in way)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from None
    return sorted(shown, key=lambda entry: entry.name)


def part_folder(file: PurePosixPath) -> str:
    """The folders that set a file apart: ``train`` for ``images/train/day/1.jpg``.

    They end at the first that is named like a part.
    """
    folders = []
    for name in file.parts[:-1]:
        if name not in KIND_FOLDERS:
            folders.append(name)
        if PART_NAME.fullmatch(name):
            break
    return "/".join(folders)


def parts_by_folder(folders: Iterable[str]) -> dict[str, list[int]]:
    """Each part's rows, from each row's ``part_folder``. Some must be named like parts."""
    parts: dict[str, list[int]] = {}
    for row, folder in enumerate(folders):
        name = folder.rpartition("/")[2]
        if not PART_NAME.fullmatch(name):
            name = folder.partition("/")[0] or "rest"
        parts.setdefault(name, []).append(row)
    if not any(PART_NAME.fullmatch(name) for name in parts):
        return {}
    return {name: parts[name] for name in in_usual_order(parts)}


def in_usual_order(names: Iterable[str]) -> list[str]:
    """Training, validation and test, as trainers list them."""
    return sorted(names, key=lambda name: (name.lower().startswith("test"), name.lower()))


def locate(stated: str, anchors: Sequence[Path], is_there: Callable[[Path], bool]) -> Path:
    """Where a path leads that a set's file states, from the first of the ``anchors`` that has it.

    The working folder never counts. Sets are moved and exporters write paths for their own
    machines, so the end of the path will do, if only one fits. The error says what was tried.
    """
    path = PurePosixPath(stated.replace("\\", "/"))
    # Joined as text, since Windows takes the "C:" of a POSIX path for a drive with no root.
    whole = [absolute(anchor / path.as_posix()) for anchor in anchors]
    for place in whole:
        if is_there(place):
            return place
    ends = [absolute(anchor / end) for anchor in anchors for end in _ends(path)]
    fitting = [place for place in dict.fromkeys(ends) if is_there(place)]
    if len(fitting) > 1:
        raise InputError(f"{stated} is not there, and could mean {' or '.join(map(str, fitting))}")
    if not fitting:
        tried = list(dict.fromkeys([*whole, *ends]))
        raise InputError(f"{stated} is not there. Looked for {first_few(tried, 6)}")
    return fitting[0]


def _ends(path: PurePosixPath) -> list[str]:
    """An end keeps the name of its part, or ``valid/images`` could pass for ``images``."""
    names = [name for name in path.parts if name not in (path.root, "..") and ":" not in name]
    starts = range(len(names))
    parts = [start for start in starts if PART_NAME.fullmatch(names[start])]
    if parts:
        starts = range(parts[-1] + 1)
    return ["/".join(names[start:]) for start in starts]
