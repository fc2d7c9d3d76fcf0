"""COCO's JSON files."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import compress, count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.data.copy import Copy, Target
from mlstrat_weka.data.files import Advance
from mlstrat_weka.data.source import OwnParts
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.formats.detection.images import ImageSet, text_of
from mlstrat_weka.labels.values import encodable

Document = dict[str, Any]
_MAIN_LISTS = ("categories", "images", "annotations")
_BLOCK_ENTRIES = 10_000


class CocoSet(ImageSet):
    """Keeps the parsed files as one document, since parsing is most of the work."""

    def __init__(self, paths: Sequence[Path], documents: list[Document]) -> None:
        self._shown, self._sizes = list(map(str, paths)), [len(d["images"]) for d in documents]
        self.document, *others = documents
        self.rows, classes = _references(paths[0], self.document)
        self._renumbered: set[str] = set()
        for path, other in zip(paths[1:], others, strict=True):
            _references(path, other)  # Each file must make sense alone.
            self._renumbered.update(_append(self.document, other))
        if others:
            self.rows, classes = _references(paths[0], self.document)
        images = self.document["images"]
        ids = [str(one.get("file_name") or one.get("coco_url") or one["id"]) for one in images]
        names = [str(one.get("name", one["id"])) for one in self.document["categories"]]
        ids, names = list(map(encodable, ids)), list(map(encodable, names))
        super().__init__(paths, ids, names, self.rows["annotations"], classes)

    def own_parts(self) -> OwnParts | None:
        assignment = np.repeat(np.arange(len(self._sizes)), self._sizes)
        return OwnParts(self._shown, assignment) if len(self._sizes) > 1 else None

    def copy(self) -> Copy:
        if self._renumbered:
            warn(
                f"the files use the same ids for different {first_few(sorted(self._renumbered))}, "
                "so those of the later files get new ids",
                InputWarning,
            )
        return _CocoCopy(self)


class _CocoCopy(Copy):
    def __init__(self, source: CocoSet) -> None:
        super().__init__(str(source.paths[0]), ".json", source.labels.n_rows)
        self.source = source

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        for path, chosen in targets:
            with path.open("w", encoding="ascii", newline="") as output:
                output.writelines(self._pieces(np.append(chosen, True)))  # For the row -1.
        advance(self.size)

    def _pieces(self, chosen: NDArray[np.bool_]) -> Iterator[str]:
        """A block of entries at a time, so that a part's text is never in memory whole."""
        for position, (key, value) in enumerate(self.source.document.items()):
            yield f"{', ' if position else '{'}{json.dumps(key)}: "
            if key not in self.source.rows:
                yield json.dumps(value)
                continue
            entries, separator = compress(value, chosen[self.source.rows[key]].tolist()), ""
            yield "["
            while block := list(islice(entries, _BLOCK_ENTRIES)):
                yield separator + json.dumps(block, check_circular=False)[1:-1]
                separator = ", "
            yield "]"
        yield "}\n"


def read_coco(paths: Sequence[Path], encoding: str) -> CocoSet | None:
    documents = [_document(path, encoding) for path in paths]
    if not any(documents):
        return None
    if None in documents:
        raise InputError(f"{paths[documents.index(None)]} is not a COCO file, as the others are")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("a file is given twice, so its rows would land in different parts")
    return CocoSet(paths, list(filter(None, documents)))


def _document(path: Path, encoding: str) -> Document | None:
    if not _is_one_object(path, encoding):
        return None
    try:
        document: Document = json.loads(text_of(path, encoding))
    except json.JSONDecodeError as error:
        if '"images"' not in error.doc and '"annotations"' not in error.doc:
            return None
        place = f"{path}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: this is not valid JSON ({error.msg})") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: a number is too long, or the nesting too deep") from None
    lists = [key for key in _MAIN_LISTS if isinstance(document.get(key), list)]
    if len(lists) == 2:
        (absent,) = set(_MAIN_LISTS) - set(lists)
        raise InputError(f"{path} looks like a COCO file, but has no list of {absent}")
    return document if len(lists) == 3 else None


def _is_one_object(path: Path, encoding: str) -> bool:
    """JSON Lines and arrays may be far too large to parse whole, so their start must tell."""
    # The reader of JSON Lines says what is wrong with a file that cannot be read here.
    with suppress(OSError, LookupError, ValueError), path.open(encoding=encoding) as file:
        if file.read(4096).lstrip().startswith("{"):
            file.seek(0)
            first, second, *_ = *islice(filter(str.strip, file), 2), ""
            return not (first.rstrip().endswith("}") and second.lstrip().startswith("{"))
    return False


def _references(path: Path, document: Document) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
    """The image's row for each entry of each list about images, and each annotation's class.

    An entry of a further list that is about no image has the row -1, and goes into every part.
    """

    def values(key: str, field: str, known: dict[Any, int] | None = None) -> Iterator[Any]:
        for position, entry in enumerate(document[key]):
            try:
                yield entry[field] if known is None else known[entry[field]]
            except (KeyError, TypeError):
                if isinstance(entry, dict) and field in entry:
                    problem = f"has the {field} {entry[field]!r}, which the file does not list"
                elif key in _MAIN_LISTS:
                    problem = f"has no {field}"
                else:
                    yield -1
                    continue
                raise InputError(f"{path}: {key}[{position}] {problem}") from None

    def positions(key: str) -> dict[Any, int]:
        found: dict[Any, int] = {}
        for position, id in enumerate(values(key, "id")):
            if isinstance(id, list | dict) or found.setdefault(id, position) != position:
                raise InputError(f"{path}: the id {id!r} of {key}[{position}] is not its own")
        return found

    images, categories = positions("images"), positions("categories")
    rows = {"images": np.arange(len(images))}
    for key in "annotations", *_further_lists(document):
        rows[key] = np.fromiter(values(key, "image_id", images), np.int64)
    return rows, np.fromiter(values("annotations", "category_id", categories), np.int64)


def _further_lists(document: Document) -> list[str]:
    return [
        key
        for key, value in document.items()
        if key not in _MAIN_LISTS and isinstance(value, list)
        if any(isinstance(entry, dict) and "image_id" in entry for entry in value)
    ]


def _append(whole: Document, other: Document) -> Iterator[str]:
    """Add another file, and name the lists in which ids that ``whole`` uses had to change."""
    known, own = _by_name(whole["categories"]), _by_name(other["categories"])
    category_ids = {one["id"]: known[name]["id"] for name, one in own.items() if name in known}
    other["categories"] = [one for name, one in own.items() if name not in known]
    category_ids |= _renumber(other["categories"], whole["categories"])
    image_ids = _renumber(other["images"], whole["images"])
    changes = {
        "categories": any(old != new for old, new in category_ids.items()),
        "images": image_ids,
        "annotations": _renumber(other["annotations"], whole["annotations"]),
    }
    about_images = ["annotations", *_further_lists(other)]
    for entry in (entry for key in about_images for entry in other[key] if isinstance(entry, dict)):
        for field, new_ids in ("image_id", image_ids), ("category_id", category_ids):
            if field in entry:
                entry[field] = new_ids.get(entry[field], entry[field])
    for key, value in other.items():
        if key in (*_MAIN_LISTS, *about_images):
            whole.setdefault(key, []).extend(value)
        elif isinstance(whole.setdefault(key, value), list) and isinstance(value, list):
            whole[key] += [entry for entry in value if entry not in whole[key]]
    return compress(changes, changes.values())


def _by_name(categories: list[Document]) -> dict[tuple[str, int], Document]:
    """A name may be repeated, so it comes with its turn."""
    turns: Counter[str] = Counter()
    named = {}
    for category in categories:
        turns[name := str(category.get("name", category["id"]))] += 1
        named[name, turns[name]] = category
    return named


def _renumber(entries: list[Document], earlier: Collection[Document]) -> dict[Any, int]:
    """Give an unused id to each entry whose own is taken, and return them by the old ones."""
    taken = {entry["id"] for entry in earlier if "id" in entry}
    used = taken.union(entry.get("id") for entry in entries)
    unused = count(1 + max((id for id in used if isinstance(id, int)), default=0))
    new_ids = {}
    for entry in entries:
        if (old := entry.get("id")) in taken:
            entry["id"] = new_ids[old] = next(unused)
    return new_ids
