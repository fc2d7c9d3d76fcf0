"""What the three formats share: named images with boxes, no features, and lists as output."""

import os
import re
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
from mlstrat_weka.formats.detection.finding import PART_NAME
from mlstrat_weka.labels import Labels

_JOINED_PARTS = re.compile(r"(train)[_+-]?(val)\d*", re.IGNORECASE)


class ImageSet(Source):
    """``rows`` and ``kinds`` give each box's image and its position among the ``classes``."""

    not_annotated: Sequence[str] = ()
    """The images that have no annotations, and so are no rows. Nobody knows what they show."""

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
        self._paths = [path.absolute() for path in paths]
        self._ids = np.array(ids, object)
        names = _told_apart(classes, np.bincount(kinds, minlength=len(classes)))
        boxes = Labels.from_pairs(rows, kinds, len(ids), names, np.ones_like(rows))
        self.labels = replace(boxes, form="counts")

    @property
    def paths(self) -> list[Path]:
        return self._paths

    def own_ids(self) -> NDArray[Any]:
        return self._ids

    def left_out(self) -> str:
        """A sentence about the images that are not annotated, if there are any."""
        if not self.not_annotated:
            return ""
        return (
            f"Not annotated, and so in no part: {len(self.not_annotated):,} of the images, "
            f"such as {self.not_annotated[0]}"
        )

    def place_of(self, row: int) -> str:
        return f"the image {self._ids[row]}"

    def table(self, labels: Labels) -> Table:
        raise InputError(
            f"{self._paths[0]} is a detection set, which has boxes and no features. It can be "
            "described, split, sampled, checked and compared, but not learned from or converted"
        )


class ImageCopy(Copy):
    def __init__(self, source: ImageSet, suffix: str) -> None:
        super().__init__(str(source.paths[0]), suffix, source.labels.n_rows)
        if source.not_annotated:
            self.details = {"not_annotated": len(source.not_annotated)}
            self.remark = f"{source.left_out()}."


class ListCopy(ImageCopy):
    """Writes a line for each image, and leaves the annotations where they are."""

    def __init__(self, source: ImageSet, lines: Sequence[str]) -> None:
        super().__init__(source, ".txt")
        self.lines = lines

    def lines_for(self, path: Path) -> Sequence[str]:
        return self.lines

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        for path, chosen in targets:
            lines = compress(self.lines_for(path), chosen.tolist())
            path.write_bytes(b"".join(map(_line, lines)))
        advance(self.size)


def parts_in_list(name: str) -> tuple[str, ...] | None:
    """The parts that a list of this name holds, such as train and val for ``trainval``.

    There are none if the name speaks of a part but does not say which, as ``minival`` does. None
    is for a list that has nothing to do with parts.
    """
    if PART_NAME.fullmatch(name):
        return (name,)
    if joined := _JOINED_PARTS.fullmatch(name):
        return joined.groups()
    words = re.findall(r"[a-z]+", name.lower())
    if any(
        re.fullmatch(r"(mini|train)?(train|val|valid|validation|test|dev|fold)", w) for w in words
    ):
        return ()
    return None


def boxes_of(
    by_image: Sequence[Sequence[Any]], position: Mapping[Any, int]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The ``rows`` and ``kinds`` of an ``ImageSet``, from the classes of each image's boxes."""
    rows = np.arange(len(by_image), dtype=np.int64).repeat(list(map(len, by_image)))
    return rows, np.array([position[one] for boxes in by_image for one in boxes], np.int64)


def listed_parts(rows_by_part: dict[str, list[int]]) -> OwnParts | None:
    """Lists may leave an image out, or have it in two parts."""
    rows_by_part = {name: rows for name, rows in rows_by_part.items() if rows}
    if len(rows_by_part) < 2:
        return None
    assignment = np.repeat(np.arange(len(rows_by_part)), list(map(len, rows_by_part.values())))
    rows = np.array([row for rows in rows_by_part.values() for row in rows], np.intp)
    return OwnParts(list(rows_by_part), assignment, rows)


def text_of(path: Path, encoding: str) -> str:
    try:
        return path.read_text(encoding)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (UnicodeError, LookupError):
        raise wrong_encoding(path, encoding) from None


def wrong_encoding(path: Path, encoding: str) -> InputError:
    return InputError(
        f"{path} is not {encoding.removesuffix('-sig')} text. Name its encoding with "
        "--encoding (encoding= in Python), such as cp1252, gbk or utf-16"
    )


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
