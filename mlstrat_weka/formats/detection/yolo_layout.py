"""Finds a YOLO set's images, label files and class names, by Ultralytics' and Darknet's rules."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.formats.detection.images import (
    IMAGE_SUFFIXES,
    files_under,
    filled_lines,
    has,
    text_of,
)

YAML_SUFFIXES = (".yaml", ".yml")
PART_KEYS = ("train", "val", "validation", "test")
_NAMES_FILES = ("classes.txt", "obj.names", "labels/classes.txt")


class YoloLayout:
    """What a YAML file or a folder holds.

    ``settings`` are the YAML file's keys, with ``names`` by class number. ``parts`` are the images
    that it lists under each key, or all those of a folder. ``read`` are the files that say so.
    """

    def __init__(self, path: Path, encoding: str) -> None:
        self._encoding, self._assumed = encoding, False
        self.read: list[Path] = []
        if path.is_dir():
            path = path.parent if path.name == "labels" else path
            self.parts = {"all": self._images_in(absolute(path))}
            self.settings = self._settings_in(path)
        else:
            self.settings = self._yaml(path)
            self.parts = self._listed_parts(path)
        if self._assumed:
            warn(
                f"{path} has label files and no images, so each image's name is taken to end in "
                ".jpg. With the images in place, the lists get their real names",
                InputWarning,
            )

    def _yaml(self, path: Path) -> dict[str, Any]:
        import yaml

        text = text_of(path, self._encoding)
        try:
            # The second loader makes only texts, so that a class named no or 007 keeps its name.
            settings, texts = yaml.safe_load(text), yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
        if not isinstance(settings, dict):
            raise InputError(f"{path} is not a YOLO data.yaml: it has no keys")
        names = texts.get("names") or []
        if not names and isinstance(settings.get("nc"), int):
            names = [f"class_{number}" for number in range(min(settings["nc"], 10**6))]
        pairs = list(names.items() if isinstance(names, dict) else enumerate(names))
        if isinstance(names, str) or not all(
            str(n).isdecimal() and isinstance(t, str) for n, t in pairs
        ):
            raise InputError(f"{path}: names must be a list, or give each class number a name")
        self.read.append(path)
        return settings | {"names": {int(number): name for number, name in pairs}}

    def _settings_in(self, folder: Path) -> dict[str, Any]:
        yamls = [path for path in sorted(folder.iterdir()) if has(path, *YAML_SUFFIXES)]
        for path in sorted(yamls, key=lambda path: path.stem != "data"):
            if (settings := self._yaml(path))["names"]:
                return settings
        for path in *(folder / name for name in _NAMES_FILES), *sorted(folder.glob("*.names")):
            if path.is_file():
                self.read.append(path)
                lines = enumerate(text_of(path, self._encoding).split("\n"))
                return {"names": {number: line.strip() for number, line in lines if line.strip()}}
        return {"names": {}}

    def _listed_parts(self, path: Path) -> dict[str, list[Path]]:
        top = str(self.settings.get("path") or path.parent)
        # The first is Ultralytics' own rule. Sets that were moved need the others.
        roots = [Path(top), path.parent / top, path.parent]
        parts: dict[str, list[Path]] = {}
        for key in PART_KEYS:
            entries = self.settings.get(key) or []
            for entry in map(str, entries if isinstance(entries, list) else [entries]):
                # Roboflow writes ../train/images for a folder that lies beside the YAML file.
                tried = [absolute(r / e) for r in roots for e in (entry, entry.removeprefix("../"))]
                found = next((p for p in tried if p.exists() or _labels_of(p).is_dir()), None)
                if found is None:
                    warn(f"{path} names {entry} for {key}, which is not there", InputWarning)
                elif found.is_file():
                    parts.setdefault(key, []).extend(self._images_listed(found))
                else:
                    parts.setdefault(key, []).extend(self._images_in(found))
        return parts

    def _images_listed(self, listing: Path) -> Iterator[Path]:
        self.read.append(listing)
        for place, line in filled_lines(listing, self._encoding):
            beside = [listing.parent / line, listing.parent / line.removeprefix("data/")]
            tried = [absolute(p) for p in [Path(line)] * (not line.startswith("./")) + beside]
            # Without the images, one that has no boxes leaves only its folder to go by.
            found = [p for p in tried if p.exists() or label_file(p).exists()]
            image = next(iter(found or [p for p in tried if label_file(p).parent.is_dir()]), None)
            if image is None or not has(image, *IMAGE_SUFFIXES):
                raise InputError(f"{place}: cannot find the image {line!r}, or its label file")
            yield image

    def _images_in(self, folder: Path) -> list[Path]:
        """Those that are there, and where a folder has none, those that label files stand for."""
        files = files_under(folder, ".txt", *IMAGE_SUFFIXES)
        images, labels = (
            [f for f in files if not has(f, ".txt")],
            [f for f in files if has(f, ".txt")],
        )
        if apart := [file for file in labels if "labels" in file.relative_to(folder).parts]:
            images = [file for file in images if "images" in file.relative_to(folder).parts]
        elif _labels_of(folder) != folder:
            apart = files_under(_labels_of(folder), ".txt")
        if not apart:
            labels = [file for file in labels if not self._is_list(file)]
            labels = [file for file in labels if file.parent != folder] or labels
        found, folders = set(map(label_file, images)), {image.parent for image in images}
        if unlabelled := folders - {file.parent for file in images if label_file(file).exists()}:
            warn(f"{min(unlabelled)} has no label files, so its images have no boxes", InputWarning)
        for file in apart or labels:
            if file in found or file.name == "classes.txt" or file.name.startswith("README"):
                continue
            image = (_swapped(file, "labels", "images") if apart else file).with_suffix(".jpg")
            if image.parent in folders or (folders and not apart):
                raise InputError(f"{file} is the label file of no image in {image.parent}")
            self._assumed = True
            images.append(image)
        return sorted(images, key=Path.as_posix)

    def _is_list(self, file: Path) -> bool:
        return has(text_of(file, self._encoding).strip(), *IMAGE_SUFFIXES)


def label_file(image: Path) -> Path:
    """It lies under ``labels`` in place of the last ``images``, or else beside the image."""
    beside = image.with_suffix(".txt")
    apart = _swapped(beside, "images", "labels")
    return beside if not apart.exists() and beside.exists() else apart


def absolute(path: Path) -> Path:
    """Links stay, because the name of a linked folder of images leads to their labels."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _labels_of(folder: Path) -> Path:
    return _swapped(folder / "any", "images", "labels").parent


def _swapped(path: Path, old: str, new: str) -> Path:
    return Path(f"/{new}/".join(path.as_posix().rsplit(f"/{old}/", 1)))
