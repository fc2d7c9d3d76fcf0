"""YOLO: a text file of boxes for each image, lists of images, and a ``data.yaml``."""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from mlstrat_weka._text import shorten
from mlstrat_weka.data.copy import Copy
from mlstrat_weka.data.source import OwnParts
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.detection.images import (
    ImageSet,
    ListCopy,
    boxes_of,
    filled_lines,
    listed_parts,
)
from mlstrat_weka.formats.detection.yolo_layout import PART_KEYS, YoloLayout, label_file

_PART_FOLDER = re.compile(r"^(train|val|valid|validation|test)\d*/", re.IGNORECASE)
_KEYS = {"train": "train", "val": "val", "dev": "val", "test": "test"}


class YoloSet(ImageSet):
    def __init__(self, path: Path, encoding: str) -> None:
        layout = YoloLayout(path, encoding)
        images = dict.fromkeys(chain.from_iterable(layout.parts.values()))
        if not images:
            raise InputError(
                f"{path} leads to no YOLO images or label files, and no VOC annotations. "
                "For other data, such as COCO's JSON, name the files"
            )
        rows = {image: row for row, image in enumerate(images)}
        self._parts = {key: [rows[image] for image in part] for key, part in layout.parts.items()}
        self._read = [file.absolute() for file in layout.read]
        self.images, self.settings = list(map(str, images)), layout.settings
        names = dict(sorted(layout.settings["names"].items()))
        boxes = [list(_classes(label_file(image), names, encoding)) for image in images]
        position = {number: at for at, number in enumerate(names)}
        ids = list(map(_id, images))
        super().__init__([path], ids, list(names.values()), *boxes_of(boxes, position))

    def protected_paths(self) -> list[Path]:
        return [*self.paths, *self._read]

    def own_parts(self) -> OwnParts | None:
        return listed_parts(self._parts)

    def copy(self) -> Copy:
        return _YoloCopy(self)


class _YoloCopy(ListCopy):
    """The paths are absolute, since releases of YOLO disagree on what ``../`` in a list means."""

    pairs_for_folds = True

    def __init__(self, source: YoloSet) -> None:
        super().__init__(source, source.images)
        dropped = (*PART_KEYS, "minival", "path", "download")
        self._settings = {k: v for k, v in source.settings.items() if k not in dropped}

    def file_name(self, stem: str, part: str) -> str:
        return f"{part}.txt"

    def side_files(self, stem: str, files: Mapping[str, str], folder: Path) -> dict[str, bytes]:
        import yaml

        folds = [part.removesuffix("-train") for part in files if part.endswith("-train")]
        lists = {f: {"train": files[f"{f}-train"], "val": files.get(f"{f}-test")} for f in folds}
        return {
            f"{name}.yaml": yaml.safe_dump(keys | self._settings, sort_keys=False).encode()
            for name, keys in (lists or {"data": _by_key(files)}).items()
        }


def _by_key(files: Mapping[str, str]) -> dict[str, str | None]:
    """Parts take the keys that they are named like, and the others take those that are left."""
    keyed: dict[str, str | None] = {"train": None, "val": None}  # Ultralytics needs these two.
    others = []
    for part, file in files.items():
        key = next((key for start, key in _KEYS.items() if part.lower().startswith(start)), None)
        if key and not keyed.get(key):
            keyed[key] = file
        else:
            others.append(file)
    free = [key for key in ("train", "val", "test") if not keyed.get(key)]
    keyed.update(zip(free, others, strict=False))
    keyed["val"] = keyed["val"] or keyed.pop("test", None)
    return keyed


def _id(image: Path) -> str:
    """Folders under ``images`` belong to the name, but not that of the part which has it now."""
    _, is_under, name = image.as_posix().rpartition("/images/")
    return _PART_FOLDER.sub("", name) if is_under else image.name


def _classes(file: Path, names: Mapping[int, str], encoding: str) -> Iterator[int]:
    """A line holds a class and then a box, a polygon or a box with keypoints."""
    for place, line in filled_lines(file, encoding) if file.exists() else ():
        try:
            number, *coordinates = map(float, line.split())
        except ValueError:
            number, coordinates = math.nan, []
        if len(coordinates) < 4 or not number.is_integer() or not math.isfinite(sum(coordinates)):
            raise InputError(f"{place}: {shorten(line)} is not a class and four or more numbers")
        if int(number) not in names:
            raise InputError(
                f"{place}: class {int(number)} has no name. {len(names):,} names were found in "
                "data.yaml, classes.txt or obj.names, and the first is that of class 0"
            )
        yield int(number)
