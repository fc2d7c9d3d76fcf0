"""COCO's JSON files."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.data.copy import Copy, Target
from mlstrat_weka.data.files import BOM, Advance, InputFile, plain_name
from mlstrat_weka.data.source import OwnParts
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.formats.detection.coco_joining import Document, Joiner, is_about_images
from mlstrat_weka.formats.detection.finding import (
    IMAGE_SUFFIXES,
    PART_NAME,
    has,
    in_usual_order,
)
from mlstrat_weka.formats.detection.images import ImageCopy, ImageSet
from mlstrat_weka.labels.values import encodable
from mlstrat_weka.pickling import State

_MAIN_LISTS = ("categories", "images", "annotations")
_BLOCK_ENTRIES = 10_000
_START_BYTES = 2**20
_TWO_RECORDS = re.compile(r"[^\n]*\}\s*\n\s*\{")


class _References(NamedTuple):
    rows: dict[str, NDArray[np.int64]]
    """The image's row for each entry of each list about images.

    An entry of a further list that is about no image has the row -1, and goes into every part.
    """
    box_rows: NDArray[np.int64]
    box_classes: NDArray[np.int64]


class CocoSet(ImageSet):
    """Keeps the parsed files as one document, since parsing is most of the work.

    The keys of its images are its columns.
    """

    _version = 2

    def __init__(
        self,
        documents: Mapping[Path, Document],
        folder: Path | None = None,
        not_annotated: Iterable[str] = (),
    ) -> None:
        """``folder`` is the set's, if it was given as one. Its parts are then named by folder."""
        self._read = [path.absolute() for path in documents]
        annotated = {path: one for path, one in documents.items() if one.get("annotations")}
        if not annotated:
            raise InputError(
                f"{next(iter(documents))} has no boxes, so there is nothing to balance"
            )
        self.not_annotated = list(not_annotated)
        for path, document in documents.items():
            if path not in annotated:
                _positions(path, document, "images")
                self.not_annotated += map(_name_of, document["images"])
        paths = list(annotated)
        self._shown = list(map(str, paths))
        if folder is not None:
            self._shown = [path.relative_to(folder).parts[0] for path in paths]
            paths = [folder]
        self._sizes = [len(document["images"]) for document in annotated.values()]
        self.document, self._renumbered = _joined(annotated)
        self.rows, box_rows, box_classes = _references(paths[0], self.document)
        self.names = _keys_of(self.document["images"])
        ids = list(map(_name_of, self.document["images"]))
        classes = [
            encodable(str(one.get("name", one["id"]))) for one in self.document["categories"]
        ]
        super().__init__(paths, ids, classes, box_rows, box_classes)

    def protected_paths(self) -> list[Path]:
        return [*self.paths, *self._read]

    def own_groups(self) -> dict[str, NDArray[Any]]:
        if "video_id" not in self.names:
            return {}
        (videos,) = self._cells([self.names.index("video_id")])
        videos[videos == -1] = None  # Still images among frames.
        return {"video_id": videos}

    def own_parts(self) -> OwnParts | None:
        if len(self._sizes) == 1:
            return None
        return OwnParts(self._shown, np.repeat(np.arange(len(self._sizes)), self._sizes))

    def copy(self) -> Copy:
        if self._renumbered:
            warn(
                f"the files use the same ids for different {first_few(sorted(self._renumbered))}, "
                "so those of the later files get new ids",
                InputWarning,
            )
        return _CocoCopy(self)

    def _feature_columns(self) -> list[int]:
        return []

    def _cells(self, columns: list[int]) -> Iterable[NDArray[Any]]:
        images = self.document["images"]
        for column in columns:
            key = self.names[column]
            yield np.fromiter((image.get(key) for image in images), object, len(images))

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        return {"_read": [], "names": _keys_of(state["document"]["images"])} | state


class _CocoCopy(ImageCopy):
    def __init__(self, source: CocoSet) -> None:
        super().__init__(source, ".json")
        self.source = source

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        for path, chosen in targets:
            with path.open("w", encoding="ascii", newline="") as output:
                output.writelines(self._pieces(np.append(chosen, True)))  # For the row -1.
        advance(self.size)

    def _pieces(self, chosen: NDArray[np.bool_]) -> Iterator[str]:
        """A block of entries at a time, so that a part's text is never in memory whole."""
        before_key = "{"
        for key, value in self.source.document.items():
            yield f"{before_key}{json.dumps(key)}: "
            before_key = ", "
            if key not in self.source.rows:
                yield json.dumps(value)
                continue
            entries = compress(value, chosen[self.source.rows[key]].tolist())
            separator = ""
            yield "["
            while block := list(islice(entries, _BLOCK_ENTRIES)):
                yield separator + json.dumps(block, check_circular=False)[1:-1]
                separator = ", "
            yield "]"
        yield "}\n"


def read_coco(paths: Sequence[Path], encoding: str) -> CocoSet | None:
    documents = {}
    for path in paths:
        if document := _document(path, encoding):
            documents[path] = document
    if not documents:
        return None
    for path in paths:
        if path not in documents:
            raise InputError(f"{path} is not a COCO file, as the others are")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("a file is given twice, so its rows would land in different parts")
    return CocoSet(documents)


def read_coco_folder(folder: Path, files: Sequence[PurePosixPath], encoding: str) -> CocoSet | None:
    """A set with a COCO file in each part's folder, or None if no such folder has one."""
    files = [file for file in files if len(file.parts) > 1]
    # A split that was written into the set holds the same images once more.
    splits = {file.parent for file in files if file.name == "assignment.csv"}
    candidates = [
        file for file in files if has(plain_name(Path(file)), ".json") and file.parent not in splits
    ]
    if not any(PART_NAME.fullmatch(file.parts[0]) for file in candidates):
        return None
    by_part: dict[str, tuple[Path, Document]] = {}
    for file in candidates:
        if document := _document(folder / file, encoding):
            part = file.parts[0]
            if part in by_part:
                raise InputError(
                    f"{folder / part} has more than one COCO file, such as "
                    f"{by_part[part][0].name} and {file.name}. Name the files to read"
                )
            by_part[part] = folder / file, document
    if not by_part:
        return None
    for file in candidates:
        if PART_NAME.fullmatch(file.parts[0]) and file.parts[0] not in by_part:
            raise InputError(f"{folder / file} is not a COCO file, as those of the other parts are")
    not_annotated = [
        str(file)
        for file in files
        if has(file, *IMAGE_SUFFIXES)
        if PART_NAME.fullmatch(file.parts[0]) and file.parts[0] not in by_part
    ]
    return CocoSet(dict(by_part[part] for part in in_usual_order(by_part)), folder, not_annotated)


def _document(path: Path, encoding: str) -> Document | None:
    """None if the file holds other JSON. One without annotations is COCO's, as test-dev is."""
    file = InputFile.at(path, encoding)
    if not _may_be_one_object(file):
        return None
    try:
        document: Document = json.loads(_text_of(file))
    except json.JSONDecodeError as error:
        has_more_records = error.msg == "Extra data" and error.doc.startswith("{", error.pos)
        if has_more_records or ('"images"' not in error.doc and '"annotations"' not in error.doc):
            return None
        place = f"{path}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: this is not valid JSON ({error.msg})") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{path}: a number is too long, or the nesting too deep") from None
    absent = [key for key in _MAIN_LISTS if not isinstance(document.get(key), list)]
    if len(absent) > 1:
        return None
    if absent and (absent != ["annotations"] or "annotations" in document):
        raise InputError(f"{path} looks like a COCO file, but has no list of {absent[0]}")
    return document


def _may_be_one_object(file: InputFile) -> bool:
    """JSON Lines and arrays may be far too large to parse whole, so their start must tell."""
    start = file.first_bytes(_START_BYTES).decode(file.encoding, "replace")
    start = start.removeprefix(BOM).lstrip()
    return start.startswith("{") and not _TWO_RECORDS.match(start)


def _text_of(file: InputFile) -> str:
    return "".join(text for _, text in file.chunks(whole_lines=False)).removeprefix(BOM)


def _name_of(image: Document) -> str:
    return encodable(str(image.get("file_name") or image.get("coco_url") or image["id"]))


def _keys_of(images: Iterable[Document]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(images)))


def _joined(documents: Mapping[Path, Document]) -> tuple[Document, set[str]]:
    """One document, and the lists in which ids had to change."""
    first, *others = documents.values()
    if not others:
        return first, set()
    for path, document in documents.items():
        _references(path, document)  # Each file must make sense alone.
    joiner = Joiner(first)
    for other in others:
        joiner.add(other)
    return joiner.document, joiner.renumbered


def _references(path: Path, document: Document) -> _References:
    images = _positions(path, document, "images")
    categories = _positions(path, document, "categories")
    rows = {"images": np.arange(len(images), dtype=np.int64)}
    for key, entries in document.items():
        if key == "annotations" or (key not in _MAIN_LISTS and is_about_images(entries)):
            rows[key] = _looked_up(path, key, entries, "image_id", images)

    key, boxes, box_rows = "annotations", document["annotations"], rows["annotations"]
    if "segments_info" in boxes[0]:  # A panoptic file has one annotation for each image.
        segments = [annotation.get("segments_info") for annotation in boxes]
        for position, listed in enumerate(segments):
            if not isinstance(listed, list):
                raise InputError(f"{path}: annotations[{position}] has no list of segments_info")
        key, boxes = "segments_info", list(chain.from_iterable(segments))
        box_rows = box_rows.repeat(list(map(len, segments)))
    classes = _looked_up(path, key, boxes, "category_id", categories)
    # Evaluators skip crowds.
    is_counted = np.array([box.get("iscrowd") not in (1, "1") for box in boxes], bool)
    return _References(rows, box_rows[is_counted], classes[is_counted])


def _positions(path: Path, document: Document, key: str) -> dict[Any, int]:
    """The position of each entry of a list, by its id."""
    found: dict[Any, int] = {}
    for position, entry in enumerate(document[key]):
        if not isinstance(entry, dict) or "id" not in entry:
            raise InputError(f"{path}: {key}[{position}] has no id")
        id = entry["id"]
        if isinstance(id, list | dict) or found.setdefault(id, position) != position:
            raise InputError(f"{path}: the id {id!r} of {key}[{position}] is not its own")
    return found


def _looked_up(
    path: Path, key: str, entries: list[Any], field: str, known: Mapping[Any, int]
) -> NDArray[np.int64]:
    """The position that each entry's ``field`` refers to. In a further list, -1 if it has none."""
    positions = []
    for entry in entries:
        try:
            positions.append(known[entry[field]])
        except (KeyError, TypeError):
            place = f"{path}: {key}[{len(positions)}]"
            if isinstance(entry, dict) and field in entry:
                raise InputError(
                    f"{place} has the {field} {entry[field]!r}, which the file does not list"
                ) from None
            if key in ("annotations", "segments_info"):
                raise InputError(f"{place} has no {field}") from None
            positions.append(-1)
    return np.array(positions, np.int64)
