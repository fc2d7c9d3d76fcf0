"""YOLO: a text file of boxes for each image, lists of images, and a ``data.yaml``."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlstrat_weka._text import shorten
from mlstrat_weka.data.copy import Copy
from mlstrat_weka.data.source import OwnParts
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.formats.detection.finding import PART_NAME, absolute
from mlstrat_weka.formats.detection.images import (
    ImageSet,
    ListCopy,
    boxes_of,
    filled_lines,
    listed_parts,
    parts_in_list,
)
from mlstrat_weka.formats.detection.yolo_layout import (
    YoloLayout,
    is_list_of_images,
    label_file,
    ultralytics_label_file,
)
from mlstrat_weka.formats.detection.yolo_settings import without_parts

_KEY_OF_ROLE = {"train": "train", "validation": "val", "test": "test"}


class YoloSet(ImageSet):
    def __init__(self, path: Path, layout: YoloLayout, encoding: str) -> None:
        if not layout.label_files:
            raise InputError(
                f"{path} leads to no YOLO images with label files, under labels or beside them. "
                "Nor are there VOC's XML files, in Annotations or at the top, or folders such as "
                "train and valid with XML or COCO files. For other data, name the files"
            )
        self.settings = layout.settings
        self.images = list(map(str, layout.label_files))
        self.not_annotated = list(map(str, layout.not_annotated))
        self._parts = layout.parts
        self._read = [file.absolute() for file in layout.read]
        names = dict(sorted(layout.settings["names"].items()))
        boxes = [_classes(file, names, encoding) for file in layout.label_files.values()]
        position = {number: at for at, number in enumerate(names)}
        ids = list(map(_id, layout.label_files))
        super().__init__([path], ids, list(names.values()), *boxes_of(boxes, position))

    def protected_paths(self) -> list[Path]:
        return [*self.paths, *self._read]

    def own_parts(self) -> OwnParts | None:
        return listed_parts(self._parts)

    def copy(self) -> Copy:
        return _YoloCopy(self)


class _YoloCopy(ListCopy):
    """The paths are absolute, since releases of YOLO disagree on where a relative one starts."""

    pairs_for_folds = True

    def __init__(self, source: YoloSet) -> None:
        super().__init__(source, source.images)
        self._settings = without_parts(source.settings)

    def file_name(self, stem: str, part: str) -> str:
        return f"{part}.txt"

    def earlier_lists(self, folder: Path) -> dict[str, tuple[str, ...]]:
        if not self.roles:  # Folds have YAML files of their own, so no trainer mixes them up.
            return {}
        lists = {}
        for file in folder.glob("*.txt"):
            parts = parts_in_list(file.stem)
            if parts is not None and is_list_of_images(file):
                lists[file.name] = parts
        return lists

    def side_files(self, stem: str, files: Mapping[str, str], folder: Path) -> dict[str, bytes]:
        import yaml

        if not self._suits_ultralytics():
            return {}
        contents = {}
        for name, lists in self._lists_by_yaml(files).items():
            # Without an absolute path, Ultralytics 8.3 looks in its own data folder.
            settings = {"path": str(absolute(folder)), **lists, **self._settings}
            contents[f"{name}.yaml"] = yaml.safe_dump(settings, sort_keys=False).encode()
        return contents

    def _suits_ultralytics(self) -> bool:
        """It takes an image whose label file it does not find for a background."""
        for image in map(Path, self.lines):
            expected = ultralytics_label_file(image)
            if not expected.is_file() and (found := label_file(image)):
                warn(
                    f"Ultralytics would not find label files such as {found}, since it looks for "
                    f"{expected}. So only the lists are written, which Darknet reads. For a YAML "
                    "file, put the images in a folder named images and the label files in labels "
                    "beside it, and split again",
                    InputWarning,
                )
                return False
        return True

    def _lists_by_yaml(self, files: Mapping[str, str]) -> dict[str, dict[str, Any]]:
        if self.roles:
            return {"data": self._holdout_lists(files)}
        folds = [part.removesuffix("-train") for part in files if part.endswith("-train")]
        if not folds:  # Samples, which Ultralytics only takes with the key val.
            samples = {part: {"train": file, "val": None} for part, file in files.items()}
            if len(samples) == 1:
                return {"data": samples.popitem()[1]}
            return samples
        by_fold = {}
        for fold in folds:
            by_fold[fold] = {"train": files[f"{fold}-train"], "val": files[f"{fold}-test"]}
            if "test" in files:
                by_fold[fold]["test"] = files["test"]
        return by_fold

    def _holdout_lists(self, files: Mapping[str, str]) -> dict[str, Any]:
        lists: dict[str, Any] = {}
        for role, key in _KEY_OF_ROLE.items():
            named = [file for part, file in files.items() if self.roles[part] == role]
            if len(named) == 1:
                lists[key] = named[0]
            elif named:
                lists[key] = named
        # Ultralytics needs these two keys.
        lists.setdefault("train", None)
        if "val" not in lists:
            lists["val"] = lists.pop("test", None)
        return lists


def _id(image: Path) -> str:
    """Folders under ``images`` belong to the name, but not that of the part which has it now."""
    _, is_under, name = image.as_posix().rpartition("/images/")
    if not is_under:
        return image.name
    first, _, rest = name.partition("/")
    if PART_NAME.fullmatch(first):
        return rest
    return name


def _classes(file: Path | None, names: Mapping[int, str], encoding: str) -> list[int]:
    """A line holds a class and then a box, a polygon or a box with keypoints.

    A repeated line counts once, as in Ultralytics.
    """
    if file is None:
        return []
    boxes = {}
    for place, line in filled_lines(file, encoding):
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
        boxes[number, *coordinates] = int(number)
    return list(boxes.values())
