"""What every kind of input can do. A format's reader is a subclass."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from copy import copy
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.copy import Copy
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.data.row_keys import in_blocks, key_of_values
from mlstrat_weka.data.selection import ColumnNames, Selection
from mlstrat_weka.data.table import Feature, Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.reading import LabelError
from mlstrat_weka.pickling import State, Stored, renamed

_Row = TypeVar("_Row")


class OwnParts(NamedTuple):
    """The parts that data comes in, such as several files."""

    names: list[str]
    assignment: NDArray[np.intp]
    rows: NDArray[np.intp] | None = None
    """The row that each entry of ``assignment`` is for. None means every row, in order."""


class Source(Stored, ABC):
    """Where a data set's rows come from."""

    names: Sequence[str] = ()
    label_columns: Sequence[int] = ()
    """The labels' positions in ``names``. Both are known once the labels are read."""
    ignored: frozenset[int] = frozenset()
    """The positions in ``names`` that are no features."""

    @abstractmethod
    def table(self, labels: Labels) -> Table:
        """Every cell."""

    @property
    def paths(self) -> list[Path]:
        """The files or the folder that were loaded."""
        return []

    def protected_paths(self) -> list[Path]:
        """What no output may replace."""
        return self.paths

    def own_ids(self) -> NDArray[Any] | None:
        """Each row's name, where the format gives it one."""
        return None

    def own_groups(self) -> dict[str, NDArray[Any]]:
        """Groups that the format states, by name. A row that is in none has None."""
        return {}

    def own_parts(self) -> OwnParts | None:
        return None

    def copy(self) -> Copy:
        raise InputError("the data is in memory or is some rows of other data, not files")

    def place_of(self, row: int) -> str:
        """Where a row is, for a message."""
        return f"row {row} (from 0)"

    def column_names(self) -> ColumnNames:
        owner = str(self.paths[0]) if self.paths else "the data"
        if not self.names:
            raise InputError(f"{owner} has no named columns")
        return ColumnNames(self.names, owner)

    def resolve(self, selection: Selection) -> list[str]:
        return [self.names[column] for column in self.column_names().resolve(selection)]

    def columns(self, selection: Selection) -> dict[str, NDArray[Any]]:
        """Each row's value in some columns, with None or NaN where it has none."""
        chosen = self.column_names().resolve(selection)
        return {self.names[c]: cells for c, cells in zip(chosen, self._cells(chosen), strict=True)}

    def without(self, names: Collection[str]) -> "Source":
        """The same, in which these columns are no features. Copies of the rows still have them."""
        other, named = copy(self), {c for c, name in enumerate(self.names) if name in names}
        other.ignored = self.ignored | named.difference(self.label_columns)
        return other

    def ignoring(self, selection: Selection) -> "Source":
        names = set(self.resolve(selection))
        if both := [name for name in self.label_names() if name in names]:
            raise InputError(f"{shorten(both[0])} is a label, so it cannot be ignored")
        return self.without(names)

    def label_names(self) -> list[str]:
        return [self.names[column] for column in self.label_columns]

    def feature_names(self) -> list[str]:
        return [self.names[column] for column in self._feature_columns()]

    def ignored_names(self) -> list[str]:
        return [self.names[column] for column in self.ignored]

    def feature_blocks(self) -> Iterator[list[bytes]]:
        """Streams a key for each row. Keys are equal exactly where the rows' features are."""
        raise NotImplementedError

    def _feature_columns(self) -> list[int]:
        left_out = self.ignored.union(self.label_columns)
        return [column for column in range(len(self.names)) if column not in left_out]

    def _cells(self, columns: list[int]) -> Iterable[NDArray[Any]]:
        """The values in each of these columns. Only asked of a source that has ``names``."""
        raise NotImplementedError


class FileSource(Source):
    """Files with one header."""

    files: Sequence[InputFile]
    sizes: list[int]
    """The rows in each file, once the labels are read."""
    label_path: Path | None = None
    label_xml: bytes | None = None
    """What Mulan needs beside a copy of the rows."""
    is_dense = True
    """Whether ``dense_features`` applies. A format that may be sparse has its own ``table``."""

    def read_labels(self, reading: Reading, advance: Advance) -> Labels:
        try:
            return self._read_labels(reading, advance)
        except LabelError as error:
            if error.row is None:
                raise InputError(f"{self.files[0].shown}: {error}") from None
            raise InputError(error.at(self.place_of(error.row))) from None

    def place_of(self, row: int) -> str:
        for file, size in zip(self.files, self.sizes, strict=True):
            if row < size:
                return f"{file.shown}: {super().place_of(row)}"
            row -= size
        raise IndexError(row)

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.files]

    def protected_paths(self) -> list[Path]:
        """With the files' XML files, and the one that was used."""
        beside = [file.path.with_name(f"{file.plain_name.stem}.xml") for file in self.files]
        return [*self.paths, *beside, *filter(None, [self.label_path])]

    def own_parts(self) -> OwnParts | None:
        if len(self.files) == 1:
            return None
        assignment = np.repeat(np.arange(len(self.files)), self.sizes)
        return OwnParts([file.shown for file in self.files], assignment)

    def column_names(self) -> ColumnNames:
        return ColumnNames(self.names, self.files[0].shown)

    def table(self, labels: Labels) -> Table:
        return self.table_of(self.dense_features(), labels)

    def dense_features(self) -> Iterator[Feature]:
        """Reads the features, and gives them one at a time."""
        from mlstrat_weka.data.features import encoded

        columns = self._series(self._feature_columns())
        return encoded(zip(self.feature_names(), columns, strict=True))

    def table_of(self, features: Iterable[Feature], labels: Labels) -> Table:
        from mlstrat_weka.data.features import table_of_features

        return table_of_features(self.files[0].plain_name.stem, features, labels)

    def _series(self, columns: list[int]) -> Iterable[Any]:
        """These columns as features: pandas series, or NumPy arrays of numbers."""
        import pandas as pd

        return (pd.Series(cells, dtype=object) for cells in self._cells(columns))

    def expect(self, features: Collection[str], texts: Collection[str]) -> None:
        """Read only a model's features. ``texts`` are categories, even if they are digits."""
        # A column of vectors, v, gives the features v0, v1 and so on.
        wanted = {*features, *(name[:-1] for name in features if name.endswith("0"))}
        self.ignored = frozenset(c for c, name in enumerate(self.names) if name not in wanted)

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        fields = "names", "label_columns", "header", "dialect", "schema"  # Private in 0.1.0.
        state.pop("_label_names", None)
        return renamed(state, **{f"_{field}": field for field in fields})

    @abstractmethod
    def _read_labels(self, reading: Reading, advance: Advance) -> Labels: ...


class TextSource(FileSource):
    """Files whose rows are lines of text, which are copied as they are."""

    def header_text(self, n_rows: int) -> str:
        """All that precedes the rows, in a file that has so many."""
        return ""

    def _texts(self, number: int, advance: Advance) -> Iterator[tuple[int, str]]:
        """Each row's first line and its text, in the file of this number."""
        lines = self.files[number].numbered_lines(advance)
        return ((line, text) for line, text in lines if not text.isspace())

    @cached_property
    def newline(self) -> str:
        with closing(self.files[0].lines()) as lines:
            ending = re.search(r"[\r\n]+$", next(lines, ""))
        return ending[0] if ending else "\n"

    def row_texts(self, advance: Advance) -> Iterator[str]:
        """Each row's text, with a line ending."""
        for _, text in self._through_files(self._texts, advance):
            yield text if text.endswith(("\n", "\r")) else text + self.newline

    def place_of(self, row: int) -> str:
        files = enumerate(self.files)
        places = ((file, line) for number, file in files for line, _ in self._texts(number, int))
        file, line = next(islice(places, row, None))
        return f"{file.shown}, line {line}"

    def feature_blocks(self) -> Iterator[list[bytes]]:
        return in_blocks(map(key_of_values, self._values(self._feature_columns())))

    def _cells(self, columns: list[int]) -> Iterable[NDArray[Any]]:
        found: list[list[Any]] = [[] for _ in columns]
        for row in self._values(columns):
            for column, cell in zip(found, row, strict=True):
                column.append(cell)
        return (np.fromiter(column, object, len(column)) for column in found)  # A list is one cell.

    def _values(self, columns: Sequence[int]) -> Iterator[Iterable[Any]]:
        """Each row's cells in these columns. A format has this, or its own two methods above."""
        raise NotImplementedError

    def _through_files(
        self, rows_of: Callable[[int, Advance], Iterable[_Row]], advance: Advance = int
    ) -> Iterator[_Row]:
        """The rows of each file's number, which are counted on the way."""
        sizes = [0] * len(self.files)
        for number in range(len(self.files)):
            for row in rows_of(number, advance):
                sizes[number] += 1
                yield row
        require_rows(self.files, sum(sizes))
        self.sizes = sizes


def require_rows(files: Sequence[InputFile], n_rows: int) -> None:
    if not n_rows:
        raise InputError(f"{files[0].shown} has no rows")
