"""Pascal VOC: an XML file for each image, and lists of their names."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain, combinations
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from defusedxml import ElementTree

from mlstrat_weka.data.copy import Copy
from mlstrat_weka.data.source import OwnParts
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.detection.finding import (
    IMAGE_FOLDERS,
    IMAGE_SUFFIXES,
    KIND_FOLDERS,
    PART_NAME,
    XML_FOLDERS,
    has,
    in_usual_order,
    part_folder,
    parts_by_folder,
)
from mlstrat_weka.formats.detection.images import (
    ImageSet,
    ListCopy,
    boxes_of,
    filled_lines,
    listed_parts,
    parts_in_list,
    wrong_encoding,
)
from mlstrat_weka.pickling import State

_LISTS = "ImageSets/Main"
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class _Annotation(NamedTuple):
    suffix: str
    """That of the image's file."""
    counted: list[str]
    """The class of each box that evaluators count."""
    difficult: list[str]


class VocSet(ImageSet):
    """A list calls an image by its XML file's name, whatever the ``<filename>`` in there says."""

    _version = 2

    def __init__(
        self, path: Path, annotations: str, files: Sequence[PurePosixPath], encoding: str
    ) -> None:
        """``annotations`` is the folder of the XML files, and ``files`` all those in ``path``."""
        xml_files = _xml_files(path, annotations, files)
        self._stems = sorted(xml_files)
        self._encoding = encoding
        read = [_read_xml(path / xml_files[stem], encoding) for stem in self._stems]
        self._folder_parts = parts_by_folder(part_folder(xml_files[stem]) for stem in self._stems)
        self._difficult = {row: one.difficult for row, one in enumerate(read) if one.difficult}
        without_xml = _images_without_xml(files, annotations, xml_files.values())
        self.not_annotated = sorted(without_xml | self._withheld_in_lists(path))

        names = sorted({name for one in read for name in one.counted + one.difficult})
        position = {name: at for at, name in enumerate(names)}
        ids = []
        for stem, one in zip(self._stems, read, strict=True):
            if self._folder_parts and not annotations:
                stem = _without_part(stem)
            ids.append(stem + one.suffix)
        super().__init__([path], ids, names, *boxes_of([one.counted for one in read], position))

    def own_parts(self) -> OwnParts | None:
        lists = _lists_in(self.paths[0])
        trained_on = [name for name in lists if _is_trained_on(name, self.labels.names)]
        names = in_usual_order(name for name in lists if PART_NAME.fullmatch(name) or name == "dev")
        if not trained_on:
            names = [name for name in lists if name.startswith("fold")] + names
        if not (names or trained_on):
            if self._folder_parts:
                return listed_parts(self._folder_parts)
            names = list(lists)
        parts = {name: self._rows_listed(lists[name]) for name in names}
        for twin, name in combinations(names, 2):
            if twin[:3].lower() == name[:3].lower() == "val" and parts.get(twin) == parts[name]:
                del parts[twin]  # One part under two names, such as val and validation.
        if not trained_on:
            return listed_parts(parts)

        # Trainers also learn from trainval and the lists by class. So what those have beyond the
        # parts that they stand for is training data, even if it is in the test part too.
        known = {row for name in parts if "test" not in name.lower() for row in parts[name]}
        listed = {row for name in trained_on for row in self._rows_listed(lists[name])}
        training = min(trained_on, key=lambda name: (name not in parts, len(name)))
        training_rows = parts.pop(training, []) + sorted(listed - known)
        return listed_parts({training: training_rows} | parts)

    def copy(self) -> Copy:
        return _VocCopy(self, self._stems)

    def marks(self, name: str) -> list[int]:
        """For a list by class: 1 if an image has it, 0 if only as difficult, and otherwise -1."""
        marks = [-1] * len(self._stems)
        for row, names in self._difficult.items():
            if name in names:
                marks[row] = 0
        has_class = self.labels.indices == self.labels.names.index(name)
        for row in self.labels.entry_rows()[has_class].tolist():
            marks[row] = 1
        return marks

    def _rows_listed(self, file: Path) -> list[int]:
        row_of = {stem: row for row, stem in enumerate(self._stems)}
        left_out = set(self.not_annotated)
        rows = []
        for place, stem in filled_lines(file, self._encoding):
            if stem not in row_of:
                stem = re.sub(r"\s+(-1|0|1)$", "", stem)  # The mark in a list by class.
            if stem in row_of:
                rows.append(row_of[stem])
            elif stem not in left_out:
                raise InputError(f"{place}: there is no image or XML file named {stem!r}")
        return rows

    def _withheld_in_lists(self, path: Path) -> set[str]:
        """The images of each part that has no XML file at all, such as VOC 2012's test part."""
        known = {PurePosixPath(stem).name for stem in self._stems}
        withheld = set()
        for name, file in _lists_in(path).items():
            if PART_NAME.fullmatch(name):
                stems = [stem for _, stem in filled_lines(file, self._encoding)]
                # A list that names annotated images in another way is faulty, not withheld.
                if known.isdisjoint(chain.from_iterable(map(_possible_names, stems))):
                    withheld.update(stems)
        return withheld

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        return {"_folder_parts": {}, "_difficult": {}} | state


class _VocCopy(ListCopy):
    def __init__(self, source: VocSet, stems: Sequence[str]) -> None:
        super().__init__(source, stems)
        self._source = source
        self._class_of_list: dict[str, str] = {}

    def file_name(self, stem: str, part: str) -> str:
        return f"{_LISTS}/{part}.txt"

    def earlier_lists(self, folder: Path) -> dict[str, tuple[str, ...]]:
        classes = self._source.labels.names
        lists = {}
        for name, file in _lists_in(folder).items():
            parts = _parts_held(name, classes)
            if parts is not None:
                lists[f"{_LISTS}/{file.name}"] = parts
            kind = name.rpartition("_")[0]
            if parts and kind in classes and name not in self.roles:
                self._class_of_list[file.name] = kind
        return lists

    def lines_for(self, path: Path) -> Sequence[str]:
        if path.name not in self._class_of_list:
            return self.lines
        marks = self._source.marks(self._class_of_list[path.name])
        return [f"{stem} {mark:2}" for stem, mark in zip(self.lines, marks, strict=True)]


def annotation_folder(files: Sequence[PurePosixPath], is_yolo: bool) -> str | None:
    """The folder of a VOC set's XML files, which is "" for its own. None if it is no such set."""
    xml_files = [file for file in files if has(file, ".xml")]
    tops = {file.parts[0] for file in xml_files}
    for folder in XML_FOLDERS:
        if folder in tops:
            return folder
    is_at_top = any(len(file.parts) == 1 for file in xml_files)
    if not is_yolo and (is_at_top or any(map(PART_NAME.fullmatch, tops))):
        return ""
    return None


def _xml_files(
    path: Path, annotations: str, files: Sequence[PurePosixPath]
) -> dict[str, PurePosixPath]:
    """By the name that lists give to each image."""
    found = {}
    for file in files:
        if not has(file, ".xml"):
            continue
        if file.is_relative_to(annotations):
            found[str(file.relative_to(annotations).with_suffix(""))] = file
        elif PART_NAME.fullmatch(file.parts[0]):
            raise InputError(
                f"{path} has XML files both in {annotations} and in {file.parts[0]}. Move them "
                "all to one of the two places, or give just the folder to read"
            )
    return found


def _lists_in(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in sorted((folder / _LISTS).glob("[!.]*.txt"))}


def _parts_held(name: str, classes: Collection[str]) -> tuple[str, ...] | None:
    """As ``parts_in_list``, which a list by class such as ``cat_trainval`` follows."""
    kind, _, end = name.rpartition("_")
    if kind in classes:
        return parts_in_list(end)
    return parts_in_list(name)


def _is_trained_on(name: str, classes: Collection[str]) -> bool:
    parts = _parts_held(name, classes) or ()
    return any(part.lower().startswith("train") for part in parts)


def _possible_names(line: str) -> list[str]:
    """What a list's line may call its image, if it has a folder, a suffix or a further cell."""
    paths = [PureWindowsPath(line), PureWindowsPath(line.split()[0])]
    return [name for path in paths for name in (path.name, path.stem)]


def _without_kind(file: PurePosixPath) -> str:
    """What an image's path and that of its XML file have in common."""
    folders = [name for name in file.parts[:-1] if name not in KIND_FOLDERS]
    return "/".join([*folders, file.stem])


def _without_part(stem: str) -> str:
    """An image keeps its id when it moves to another part's folder."""
    *folders, name = stem.split("/")
    return "/".join([*(folder for folder in folders[1:] if folder not in KIND_FOLDERS), name])


def _images_without_xml(
    files: Sequence[PurePosixPath], annotations: str, xml_files: Collection[PurePosixPath]
) -> set[str]:
    images = {
        _without_kind(file)
        for file in files
        if has(file, *IMAGE_SUFFIXES)
        if file.parts[0] in IMAGE_FOLDERS or file.is_relative_to(annotations)
    }
    return images.difference(map(_without_kind, xml_files))


def _read_xml(file: Path, encoding: str) -> _Annotation:
    """An object's ``<part>`` is no box."""
    try:
        root = ElementTree.fromstring(_xml_text(file, encoding))
    except InputError:
        raise
    except (ElementTree.ParseError, ValueError, OSError) as error:
        raise InputError(f"{file} cannot be read as XML: {error}") from None
    if root.tag != "annotation":
        raise InputError(
            f"{file} is not a VOC annotation. A folder is read as a detection set; for other "
            "data, name the file"
        )
    counted, difficult = [], []
    for number, box in enumerate(root.findall("object"), 1):
        name = box.findtext("name", "").strip()
        if not name:
            raise InputError(f"{file}: object {number} has no <name>")
        if box.findtext("difficult", "").strip().lower() in ("1", "true"):
            difficult.append(name)
        else:
            counted.append(name)
    image = root.findtext("filename", "").strip()
    suffix = ".jpg"
    if has(image, *IMAGE_SUFFIXES):
        suffix = Path(image).suffix
    return _Annotation(suffix, counted, difficult)


def _xml_text(file: Path, encoding: str) -> str:
    """Decoded here, since the XML parser knows no encodings such as gb2312."""
    content = file.read_bytes()
    encodings = [encoding]
    if content.startswith(_UTF16_MARKS):
        encodings.insert(0, "utf-16")
    elif declared := _DECLARED_ENCODING.match(content):
        encodings.insert(0, declared[1].decode())
    for one in encodings:
        with suppress(UnicodeError, LookupError):
            return content.decode(one)
    raise wrong_encoding(file, encodings[0])
