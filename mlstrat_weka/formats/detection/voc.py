"""Pascal VOC: an XML file for each image, and lists of their names."""

from itertools import chain
from pathlib import Path

from defusedxml import ElementTree

from mlstrat_weka.data.copy import Copy
from mlstrat_weka.data.source import OwnParts
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.detection.images import (
    IMAGE_SUFFIXES,
    ImageSet,
    ListCopy,
    boxes_of,
    files_under,
    filled_lines,
    has,
    listed_parts,
)

_LISTS = "ImageSets/Main"
_USUAL_PARTS = ("train", "trainval", "val", "valid", "validation", "dev", "test")


class VocSet(ImageSet):
    """A list calls an image by its XML file's name, whatever the ``<filename>`` in there says."""

    def __init__(self, path: Path, folder: Path, encoding: str) -> None:
        annotations = {_stem(file, folder): _read_xml(file) for file in files_under(folder, ".xml")}
        suffixes = {
            _stem(file, top): file.suffix
            for top in (folder, path / "JPEGImages", path / "images")
            for file in files_under(top, *IMAGE_SUFFIXES)  # One with no XML file has no boxes.
        } | {stem: suffix for stem, (suffix, _) in annotations.items()}
        self._stems, self._encoding = sorted(suffixes), encoding
        boxes = [annotations.get(stem, ("", []))[1] for stem in self._stems]
        classes = {name: at for at, name in enumerate(sorted(set(chain.from_iterable(boxes))))}
        ids = [stem + suffixes[stem] for stem in self._stems]
        super().__init__([path], ids, list(classes), *boxes_of(boxes, classes))

    def own_parts(self) -> OwnParts | None:
        lists = {path.stem: path for path in files_under(self.paths[0] / _LISTS, ".txt")}
        if "train" in lists:
            lists.pop("trainval", None)  # It repeats two of the others.
        # Beside the usual lists there are often three more for each class.
        names = [name for name in _USUAL_PARTS if name in lists] or lists
        row_of = {stem: row for row, stem in enumerate(self._stems)}
        parts: dict[str, list[int]] = {name: [] for name in names}
        for name, rows in parts.items():
            for place, stem in filled_lines(lists[name], self._encoding):
                if stem not in row_of:
                    raise InputError(f"{place}: there is no image or XML file named {stem!r}")
                rows.append(row_of[stem])
        return listed_parts(parts)

    def copy(self) -> Copy:
        return _VocCopy(self, self._stems)


class _VocCopy(ListCopy):
    def file_name(self, stem: str, part: str) -> str:
        return f"{_LISTS}/{part}.txt"


def annotation_folder(path: Path) -> Path | None:
    """Where a VOC set keeps its XML files, or None if the path is no such set."""
    for folder in path / "Annotations", path / "annotations":
        if files_under(folder, ".xml"):
            return folder
    is_yolo = (path / "labels").is_dir()
    return path if not is_yolo and any(path.glob("[!.]*.[xX][mM][lL]")) else None


def _stem(file: Path, top: Path) -> str:
    return file.relative_to(top).with_suffix("").as_posix()


def _read_xml(file: Path) -> tuple[str, list[str]]:
    """The image's extension, and each object's class. An object's ``<part>`` is no box."""
    try:
        root = ElementTree.parse(file).getroot()
    except (ElementTree.ParseError, ValueError, LookupError, OSError) as error:
        raise InputError(f"{file} cannot be read as XML: {error}") from None
    if root is None or root.tag != "annotation":
        raise InputError(
            f"{file} is not a VOC annotation. A folder is read as a YOLO or VOC set; for other "
            "data, name the file"
        )
    names = [(one.findtext("name") or "").strip() for one in root.findall("object")]
    if "" in names:
        raise InputError(f"{file}: object {names.index('') + 1} has no <name>")
    image = (root.findtext("filename") or "").strip()
    return (Path(image).suffix if has(image, *IMAGE_SUFFIXES) else ".jpg"), names
