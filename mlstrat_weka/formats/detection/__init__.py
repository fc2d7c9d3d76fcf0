"""Object-detection sets. A row is an image, and its labels are its boxes per class."""

from collections.abc import Sequence
from pathlib import Path

from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.detection.coco import read_coco
from mlstrat_weka.formats.detection.images import ImageSet
from mlstrat_weka.formats.detection.voc import VocSet, annotation_folder
from mlstrat_weka.formats.detection.yolo import YoloSet
from mlstrat_weka.formats.detection.yolo_layout import YAML_SUFFIXES


def read_detection(paths: Sequence[Path], encoding: str) -> ImageSet | None:
    """The detection set at these paths, or None if they hold something else."""
    encoding = "utf-8-sig" if encoding == "utf-8" else encoding
    if all(path.suffix.lower() == ".json" and path.is_file() for path in paths):
        return read_coco(paths, encoding)
    whole = [path for path in paths if path.is_dir() or path.suffix.lower() in YAML_SUFFIXES]
    if not whole:
        return None
    if len(paths) > 1:
        raise InputError(f"{whole[0]} stands for a whole YOLO or VOC set, so give it alone")
    folder = annotation_folder(whole[0])
    return VocSet(whole[0], folder, encoding) if folder else YoloSet(whole[0], encoding)
