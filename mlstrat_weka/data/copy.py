"""What every writer of rows can do, and how text formats do it."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import compress, islice, repeat
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import Advance
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError

Target = tuple[Path, NDArray[np.bool_]]
"""A file to write, and which rows go into it."""

_BLOCK_ROWS = 256


@dataclass(frozen=True)
class PartColumn:
    """A new column that holds each row's part."""

    name: str
    parts: Sequence[str] | range
    """What stands for each part: its name, or its number."""
    assignment: NDArray[np.intp]

    def cells(self) -> Iterator[str | int]:
        return (self.parts[part] for part in self.assignment.tolist())


class Copy(ABC):
    """Writes the rows of one source. A format can name its own files, and add others beside them.

    ``shown`` names the input in messages, and ``size`` is the bytes that one pass reports to
    ``advance``. The other arguments describe the files. Set ``column`` to add it to every file.
    """

    pairs_for_folds = False
    """Whether folds are always written as a training file and a test file each."""

    def __init__(
        self,
        shown: str,
        suffix: str,
        size: int,
        names: Sequence[str] = (),
        encoding: str = "utf-8",
        xml: bytes | None = None,
    ) -> None:
        self.shown, self.suffix, self.size = shown, suffix, size
        self.names, self.encoding, self.xml = names, encoding, xml
        self.column: PartColumn | None = None
        self.roles: Mapping[str, str] = {}
        """For a hold-out, the writer sets what each part is for: train, validation or test."""
        self.details: Mapping[str, Any] = {}
        """What ``report.json`` should say of the input, and ``remark`` says it in words."""
        self.remark = ""

    def file_name(self, stem: str, part: str) -> str:
        """Where a part's rows go, from the output folder."""
        return f"{stem}-{part}{self.suffix}"

    def side_files(self, stem: str, files: Mapping[str, str], folder: Path) -> dict[str, bytes]:
        """What else belongs in ``folder``, once it has these ``files``, which are given by part."""
        return {f"{stem}.xml": self.xml} if self.xml else {}

    def earlier_lists(self, folder: Path) -> dict[str, tuple[str, ...]]:
        """The files in ``folder`` that a trainer would take for parts, with those that each holds.

        They are written anew for a hold-out that has such parts, and otherwise removed.
        """
        return {}

    def require_new_column(self, name: str) -> None:
        raise InputError(
            f"{self.shown} has no named columns to add one to. Use the assignment.csv that split "
            "writes without --add-column"
        )

    def require_encodable(self, *texts: str) -> None:
        for text in texts:
            if text.encode(self.encoding, "replace").decode(self.encoding) != text:
                raise InputError(f"{shorten(text)} cannot be written in {self.encoding}")

    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        """For each row, its cells as they are written, by column. Cells may be left out."""
        return repeat({})

    @abstractmethod
    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        """Write the chosen rows to each file, in one pass over the input."""

    def write_parts(self, path: Path, parts: Sequence[NDArray[np.intp]], advance: Advance) -> None:
        """Write one file with these parts one after another. Each lists its rows, ascending."""
        raise InputError(f"the rows of {self.shown} cannot be ordered by part")


class FileCopy(Copy):
    """For a ``FileSource``."""

    def __init__(self, source: Any) -> None:
        first, size = source.files[0], sum(file.size for file in source.files)
        suffix = first.plain_name.suffix.lower()
        super().__init__(first.shown, suffix, size, source.names, first.encoding, source.label_xml)
        self.source = source

    def require_new_column(self, name: str) -> None:
        """Refuse a name that a reader would take for an existing column's."""
        if not self.names:
            super().require_new_column(name)
        if same := [other for other in self.names if name_key(other) == name_key(name)]:
            raise InputError(
                f"{self.shown} has a column {shorten(same[0])} already. "
                "Choose another name for --add-column"
            )


class TextCopy(FileCopy):
    """A format that takes a new column overrides ``header_text`` and ``rows``."""

    between = end = ""
    """What stands between two rows, and after the last."""

    def header_text(self, n_rows: int) -> str:
        return str(self.source.header_text(n_rows))

    def rows(self, advance: Advance) -> Iterator[str]:
        """Each row's text, with its line ending."""
        yield from self.source.row_texts(advance)

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        with ExitStack() as stack:
            outputs = [(stack.enter_context(self._open(path)), chosen) for path, chosen in targets]
            for output, chosen in outputs:
                output.write(self.header_text(int(chosen.sum())))
            rows, start, gaps = self.rows(advance), 0, dict[TextIO, str]()
            while block := list(islice(rows, _BLOCK_ROWS)):
                among_all = slice(start, start := start + len(block))
                for output, chosen in outputs:
                    if texts := list(compress(block, chosen[among_all].tolist())):
                        output.write(gaps.get(output, "") + self.between.join(texts))
                        gaps[output] = self.between
            for output, _ in outputs:
                output.write(self.end)

    def write_parts(self, path: Path, parts: Sequence[NDArray[np.intp]], advance: Advance) -> None:
        # The rows wait on disk, so that memory holds only their places.
        with tempfile.TemporaryFile(dir=path.parent) as waiting, self._open(path) as output:
            lengths = np.fromiter((waiting.write(row.encode()) for row in self.rows(advance)), "i8")
            starts = lengths.cumsum() - lengths
            output.write(self.header_text(len(lengths)))
            for place, row in enumerate(np.concatenate(parts)):
                waiting.seek(starts[row])
                output.write(self.between * bool(place) + waiting.read(lengths[row]).decode())
            output.write(self.end)

    def _open(self, path: Path) -> TextIO:
        return path.open("w", encoding=self.encoding, newline="")
