"""What the three formats share: named images with boxes, no features, and lists as output."""

import glob
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.copy import Copy, Target
from mlstrat_weka.data.files import Advance
from mlstrat_weka.data.source import OwnParts, Source
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels

_IMAGE_TYPES = "avif bmp dng gif heic heif jp2 jpeg jpg mpo pfm png tif tiff webp"
IMAGE_SUFFIXES = tuple(f".{name}" for name in _IMAGE_TYPES.split())


class ImageSet(Source):
    """``rows`` and ``kinds`` give each box's image and its position among the ``classes``."""

    def __init__(
        self,
        paths: Sequence[Path],
        ids: Sequence[str],
        classes: Sequence[str],
        rows: NDArray[np.int64],
        kinds: NDArray[np.int64],
    ) -> None:
        if not ids:
            raise InputError(f"{paths[0]} has no images")
        if not len(rows):
            raise InputError(f"{paths[0]} has no boxes, so there is nothing to balance")
        self._paths, self._ids = [path.absolute() for path in paths], np.array(ids, object)
        names = _told_apart(classes, np.bincount(kinds, minlength=len(classes)))
        boxes = Labels.from_pairs(rows, kinds, len(ids), names, np.ones_like(rows))
        self.labels = replace(boxes, form="counts")

    @property
    def paths(self) -> list[Path]:
        return self._paths

    def own_ids(self) -> NDArray[Any]:
        return self._ids

    def place_of(self, row: int) -> str:
        return f"the image {self._ids[row]}"

    def table(self, labels: Labels) -> Table:
        raise InputError(
            f"{self._paths[0]} is a detection set, which has boxes and no features. It can be "
            "described, split, sampled, checked and compared, but not learned from or converted"
        )


class ListCopy(Copy):
    """Writes a line for each image, and leaves the annotations where they are."""

    def __init__(self, source: ImageSet, lines: Sequence[str]) -> None:
        super().__init__(str(source.paths[0]), ".txt", len(lines))
        self.lines = lines

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        for path, chosen in targets:
            path.write_bytes(b"".join(map(_line, compress(self.lines, chosen.tolist()))))
        advance(self.size)


def boxes_of(
    by_image: Sequence[Sequence[Any]], position: Mapping[Any, int]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The ``rows`` and ``kinds`` of an ``ImageSet``, from the classes of each image's boxes."""
    rows = np.arange(len(by_image), dtype=np.int64).repeat(list(map(len, by_image)))
    return rows, np.array([position[one] for boxes in by_image for one in boxes], np.int64)


def listed_parts(rows_by_part: dict[str, list[int]]) -> OwnParts | None:
    """Lists may leave an image out, or have it in two parts."""
    if len(rows_by_part) < 2:
        return None
    assignment = np.repeat(np.arange(len(rows_by_part)), list(map(len, rows_by_part.values())))
    rows = np.array([row for rows in rows_by_part.values() for row in rows], np.intp)
    return OwnParts(list(rows_by_part), assignment, rows)


def files_under(folder: Path, *suffixes: str) -> list[Path]:
    """In one order on every system. Links are followed, and hidden files are left out."""
    names = (Path(name) for name in glob.glob("**", root_dir=folder, recursive=True))  # noqa: PTH207
    return [folder / name for name in sorted(names, key=Path.as_posix) if has(name, *suffixes)]


def has(name: str | Path, *suffixes: str) -> bool:
    return str(name).lower().endswith(suffixes)


def text_of(path: Path, encoding: str) -> str:
    try:
        return path.read_text(encoding)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (UnicodeError, LookupError):
        raise InputError(
            f"{path} is not {encoding.removesuffix('-sig')} text. Name its encoding with "
            "--encoding (encoding= in Python), such as cp1252 or utf-16"
        ) from None


def filled_lines(path: Path, encoding: str) -> list[tuple[str, str]]:
    """Each line that is not blank, after its place."""
    lines = enumerate(text_of(path, encoding).split("\n"), 1)
    return [(f"{path}, line {number}", line.strip()) for number, line in lines if line.strip()]


def _line(text: str) -> bytes:
    if len(text.splitlines()) > 1:
        raise InputError(f"{text!r} has a line break, so no list of images can hold it")
    return os.fsencode(text) + b"\n"


def _told_apart(names: Sequence[str], boxes: NDArray[np.intp]) -> list[str]:
    """Classes of one name are still two to a trainer. That with the most boxes keeps the name."""
    owner = {names[position]: position for position in boxes.argsort(kind="stable").tolist()}
    return [name if owner[name] == at else f"{name} (class {at})" for at, name in enumerate(names)]
