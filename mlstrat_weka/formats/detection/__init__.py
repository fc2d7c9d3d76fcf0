"""Object-detection sets. A row is an image, and its labels are its boxes per class.

A set is read whole or refused. ``finding`` holds the rules for where its parts and files are.
"""

from collections.abc import Sequence
from pathlib import Path

from mlstrat_weka.data.files import plain_name
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.detection.coco import read_coco, read_coco_folder
from mlstrat_weka.formats.detection.finding import files_under, has
from mlstrat_weka.formats.detection.images import ImageSet
from mlstrat_weka.formats.detection.voc import VocSet, annotation_folder
from mlstrat_weka.formats.detection.yolo import YoloSet
from mlstrat_weka.formats.detection.yolo_layout import (
    is_marked_as_yolo,
    layout_of_folder,
    layout_of_yaml,
)
from mlstrat_weka.formats.detection.yolo_settings import YAML_SUFFIXES


def read_detection(paths: Sequence[Path], encoding: str) -> ImageSet | None:
    """The detection set at these paths, or None if they hold something else."""
    if encoding == "utf-8":
        encoding = "utf-8-sig"
    if all(has(plain_name(path), ".json") and path.is_file() for path in paths):
        return read_coco(paths, encoding)
    whole = [path for path in paths if path.is_dir() or has(path, *YAML_SUFFIXES)]
    if not whole:
        return None
    path = whole[0]
    if len(paths) > 1:
        raise InputError(f"{path} stands for a whole detection set, so give it alone")
    if path.is_dir():
        return _read_folder(path, encoding)
    return YoloSet(path, layout_of_yaml(path, encoding), encoding)


def _read_folder(folder: Path, encoding: str) -> ImageSet:
    files = files_under(folder)
    is_yolo = is_marked_as_yolo(files)
    annotations = annotation_folder(files, is_yolo)
    if annotations is not None:
        return VocSet(folder, annotations, files, encoding)
    if not is_yolo and (coco := read_coco_folder(folder, files, encoding)):
        return coco
    return YoloSet(folder, layout_of_folder(folder, files, encoding), encoding)
