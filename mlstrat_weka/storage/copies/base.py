"""What every writer of rows can do, and how text formats do it."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import compress, islice, repeat
from pathlib import Path
from typing import Any, TextIO, cast

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.data.source import Advance, TextSource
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
    """Writes the rows of one source.

    Attributes:
        suffix: The extension of the files that it writes.
        encoding: That of their text.
        xml: What Mulan needs beside them, if anything.
        names: The columns that they have.
        column: Set it to add that column to every file.
    """

    def __init__(self, source: Any) -> None:
        self.source = source
        self.suffix: str = source.files[0].plain_name.suffix.lower()
        self.encoding: str = source.files[0].encoding
        self.xml: bytes | None = source.label_xml
        self.names: Sequence[str] = source.names
        self.column: PartColumn | None = None

    def require_new_column(self, name: str) -> None:
        """Refuse a name that a reader would take for an existing column's."""
        if same := [other for other in self.names if name_key(other) == name_key(name)]:
            raise InputError(
                f"{self.source.files[0].shown} has a column {shorten(same[0])} already. "
                "Choose another name for --add-column"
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

    @abstractmethod
    def write_parts(self, path: Path, parts: Sequence[NDArray[np.intp]], advance: Advance) -> None:
        """Write one file with these parts one after another. Each lists its rows, ascending."""


class TextCopy(Copy):
    """A format that takes a new column overrides ``header_text`` and ``rows``."""

    def header_text(self, n_rows: int) -> str:
        return str(self.source.header_text(n_rows))

    def rows(self, advance: Advance) -> Iterator[str]:
        """Each row's text, with its line ending."""
        return cast(TextSource, self.source).row_texts(advance)

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        with ExitStack() as stack:
            outputs = [(stack.enter_context(self._open(path)), chosen) for path, chosen in targets]
            for output, chosen in outputs:
                output.write(self.header_text(int(chosen.sum())))
            rows, start = self.rows(advance), 0
            while block := list(islice(rows, _BLOCK_ROWS)):
                among_all = slice(start, start := start + len(block))
                for output, chosen in outputs:
                    output.write("".join(compress(block, chosen[among_all].tolist())))

    def write_parts(self, path: Path, parts: Sequence[NDArray[np.intp]], advance: Advance) -> None:
        # The rows wait on disk, so that memory holds only their places.
        with tempfile.TemporaryFile(dir=path.parent) as waiting, self._open(path) as output:
            lengths = np.fromiter((waiting.write(row.encode()) for row in self.rows(advance)), "i8")
            starts = lengths.cumsum() - lengths
            output.write(self.header_text(len(lengths)))
            for row in np.concatenate(parts):
                waiting.seek(starts[row])
                output.write(waiting.read(lengths[row]).decode())

    def _open(self, path: Path) -> TextIO:
        return path.open("w", encoding=self.encoding, newline="")
