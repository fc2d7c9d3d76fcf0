"""What every kind of input can do once its labels are read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import ColumnNames, Selection
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Missing

Advance = Callable[[int], object]
Target = tuple[Path, NDArray[np.bool_]]
"""A file to write, and which rows go into it."""


class Source(ABC):
    """Where a data set's rows come from: files, or objects in memory."""

    @abstractmethod
    def table(self, labels: Labels) -> Table:
        """Every cell."""

    @abstractmethod
    def column(self, name: str) -> NDArray[Any]:
        """For each row, a value that is equal where the column's are. None may be missing."""


class FileSource(Source):
    """Files with one header, whose rows can be copied out."""

    files: Sequence[InputFile]
    sizes: list[int]
    """The rows in each file, once the labels are read."""
    _names: Sequence[str]
    _label_columns: list[int]
    """The labels' positions in ``_names``. Both are known once the labels are read."""
    ignored: frozenset[int] = frozenset()
    """The positions in ``_names`` that are no features."""
    label_path: Path | None = None
    label_xml: bytes | None = None
    """What Mulan needs beside a copy of the rows."""

    def input_paths(self) -> list[Path]:
        """What no output may replace: the files, their XML files, and the one that was used."""
        paths = [file.path for file in self.files]
        paths += [file.path.with_name(f"{file.plain_name.stem}.xml") for file in self.files]
        return [*paths, self.label_path] if self.label_path else paths

    def ignore(self, selection: Selection) -> None:
        """Keep these columns out of the table. Copies of the rows still have them."""
        self.ignored = frozenset(self._columns().select(selection))
        if both := sorted(self.ignored.intersection(self._label_columns)):
            raise InputError(f"{shorten(self._names[both[0]])} is a label, so it cannot be ignored")

    def _columns(self) -> ColumnNames:
        return ColumnNames(self._names, self.files[0].shown)

    @abstractmethod
    def read_labels(self, missing: Missing, advance: Advance) -> Labels: ...

    @abstractmethod
    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        """Copy the header and the chosen rows, in their order, in one pass over the input."""


def copy_text_rows(
    header: str, blocks: Iterable[list[str]], targets: Sequence[Target], encoding: str
) -> None:
    newline = header[len(header.rstrip("\r\n")) :]
    with ExitStack() as stack:
        outputs = [
            stack.enter_context(path.open("w", encoding=encoding, newline=""))
            for path, _ in targets
        ]
        for output in outputs:
            output.write(header)
        start = 0
        for rows in blocks:
            if rows and not rows[-1].endswith(("\n", "\r")):
                rows[-1] += newline
            for output, (_, chosen) in zip(outputs, targets, strict=True):
                output.write("".join(compress(rows, chosen[start : start + len(rows)].tolist())))
            start += len(rows)
