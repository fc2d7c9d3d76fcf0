"""LibSVM's multi-label form: ``0,2 1:0.5 4:1`` is a row with two labels and two features.

The Extreme Classification Repository adds a first line with the numbers of rows, features and
labels.
"""

import re
from array import array
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from mlstrat_weka._text import shorten
from mlstrat_weka.data import limits
from mlstrat_weka.data.copy import TextCopy
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.data.row_keys import in_blocks, key_of_values
from mlstrat_weka.data.selection import ColumnNames
from mlstrat_weka.data.source import TextSource
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.reading import warn
from mlstrat_weka.labels.tables import from_rows
from mlstrat_weka.pickling import stably_named

_ID = r"[+-]?\d{1,18}+(?:\.0*+)?+"
_NUMBER = r"[+-]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][+-]?+\d++)?+|(?i:nan|inf))"
_ROW = re.compile(
    rf"\s*+(?P<labels>{_ID}(?:,[ ]?{_ID})*+(?!\S))?\s*+(?:qid:\d++\s*+)?"
    rf"(?P<features>(?:\d{{1,18}}+:{_NUMBER}(?:\s++|$))*+)(?:#.*\s*)?",
    re.ASCII,
)
_SIZES = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})\s*", re.ASCII)


@stably_named
class _Sizes(NamedTuple):
    rows: int
    features: int
    labels: int


def is_libsvm(file: InputFile) -> bool:
    """Whether it starts with a row that has features, or with the line of sizes above one."""
    with closing(file.numbered_lines()) as lines, suppress(InputError):
        texts = (text for _, text in islice(lines, 1000) if text.lstrip()[:1] not in "#")
        for position, text in enumerate(texts):
            row = _ROW.fullmatch(text)
            if row["features"] if row else position or not _SIZES.fullmatch(text):
                return row is not None
    return False


class LibSvmSource(TextSource):
    """The labels are the ids that occur. A feature is named by its index, as ``x4``."""

    is_dense = False

    def __init__(self, files: Sequence[InputFile], has_labels: bool) -> None:
        self.files, self._has_labels = files, has_labels
        self._declared = list(map(_declared_sizes, files))
        self._has_blank_rows = list(map(_has_blank_rows, files, self._declared))
        self._width = max((sizes.features for sizes in self._declared if sizes), default=0)

    def header_text(self, n_rows: int) -> str:
        declared = [sizes for sizes in self._declared if sizes]
        if not declared:
            return ""
        _, features, labels = map(max, zip(*declared, strict=True))
        return f"{n_rows} {features} {labels}{self.newline}"

    def copy(self) -> "LibSvmCopy":
        return LibSvmCopy(self)

    def feature_names(self) -> list[str]:
        """The file does not say which there are."""
        return ["the features"]

    def feature_blocks(self) -> Iterator[list[bytes]]:
        rows = (sorted(zip(*row, strict=True)) for row in self._features())
        return in_blocks(key_of_values(cell for cell in row if cell[1]) for row in rows)

    def expect(self, features: Collection[str], texts: Collection[str]) -> None:
        """New rows may lack the last features, which are then 0."""
        indices = [int(name[1:]) for name in features if re.fullmatch(r"x[0-9]{1,9}", name)]
        self._width = max(self._width, max(indices, default=-1) + 1)

    def table(self, labels: Labels) -> Table:
        from scipy.sparse import csr_array

        from mlstrat_weka.data.features import table_of_matrix

        indptr, indices, values = array("q", [0]), array("q"), array("d")
        for row_indices, row_values in self._features():
            indices.extend(row_indices)
            values.extend(row_values)
            indptr.append(len(indices))
        width = max(self._width, int(np.max(indices, initial=-1)) + 1)
        if width > limits.COLUMNS:
            raise InputError(
                f"{self.files[0].shown} has more features than the limit, {limits.COLUMNS:,}"
            )
        matrix = csr_array((values, indices, indptr), (labels.n_rows, width))
        return table_of_matrix(self.files[0].plain_name.stem, matrix, labels)

    def _read_labels(self, reading: Reading, advance: Advance) -> Labels:
        if not self._has_labels:
            for file, has_blank_rows in zip(self.files, self._has_blank_rows, strict=True):
                if not has_blank_rows:
                    _question_blank_lines(file)
        ids = self._through_files(self._label_ids, advance)
        names = ["labels"] * self._has_labels
        labels = from_rows(names, zip(ids), replace(reading, label_format="tags"))
        for file, declared, size in zip(self.files, self._declared, self.sizes, strict=True):
            if declared and declared.rows != size:
                raise file.error(1, f"{declared.rows:,} rows are declared, but there are {size:,}")
        return labels

    def _label_ids(self, number: int, advance: Advance) -> Iterator[list[int]]:
        declared = self._declared[number]
        spans = {"features": (1, -1), "labels": (1, -1)}  # Both may count from 0 or from 1.
        for line, row in self._rows(number, advance):
            ids = [int(i.partition(".")[0]) for i in (row["labels"] or "").split(",") if i]
            for kind in spans if declared else ():
                texts = ids if kind == "labels" else row[kind].replace(":", " ").split()[::2]
                numbers, (low, high) = list(map(int, texts)), spans[kind]
                low, high = spans[kind] = min([low, *numbers]), max([high, *numbers])
                if high - low >= (size := getattr(declared, kind)):
                    problem = f"line 1 declares {size:,} {kind}, but they run from {low} to {high}"
                    raise self.files[number].error(line, f"{problem}. Correct or remove that line")
            yield ids

    def column_names(self) -> ColumnNames:
        raise InputError(f"{self.files[0].shown} is in LibSVM's form, which names no columns")

    def _features(self) -> Iterator[tuple[list[int], list[float]]]:
        """Each row's indices and values."""
        for number, file in enumerate(self.files):
            for line, row in self._rows(number, int):
                numbers = row["features"].replace(":", " ").split()
                indices = list(map(int, numbers[::2]))
                if len(set(indices)) < len(indices):
                    raise file.error(line, "a feature is given twice")
                yield indices, list(map(float, numbers[1::2]))

    def _texts(self, number: int, advance: Advance) -> Iterator[tuple[int, str]]:
        lines = self.files[number].numbered_lines(advance)
        for line, text in islice(lines, self._declared[number] is not None, None):
            if (start := text.lstrip()[:1]) != "#" and (start or self._has_blank_rows[number]):
                yield line, text

    def _rows(self, number: int, advance: Advance) -> Iterator[tuple[int, re.Match[str]]]:
        for line, text in self._texts(number, advance):
            if not (row := _ROW.fullmatch(text)):
                raise self.files[number].error(
                    line,
                    f"{shorten(text.strip())} is not a row of LibSVM's form: whole numbers "
                    "with commas for the labels, and then index:value for each feature",
                )
            yield line, row


class LibSvmCopy(TextCopy):
    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        for row in self.rows(int):
            yield {f"x{index}": text for index, text in re.findall(r"(\d+):(\S+)", row)}


def _declared_sizes(file: InputFile) -> _Sizes | None:
    with closing(file.numbered_lines()) as lines:
        sizes = _SIZES.fullmatch(next(lines, (1, ""))[1])
    return _Sizes(*map(int, sizes.groups())) if sizes else None


def _has_blank_rows(file: InputFile, declared: _Sizes | None) -> bool:
    """A row with no label and no feature is a blank line. Only the line of sizes can tell."""
    return declared is not None and sum(1 for _ in file.lines()) - 1 == declared.rows


def _question_blank_lines(file: InputFile) -> None:
    """Predictions are joined to their rows by position, so no row may go in silence."""
    for (line, text), (_, following) in pairwise(file.numbered_lines()):
        if text.isspace() and not following.isspace():
            warn(f"{file.shown}, line {line} is blank, and is no row. For a row of 0s, write 1:0")
            return
