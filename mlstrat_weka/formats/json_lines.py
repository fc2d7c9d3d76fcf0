"""JSON Lines: one object on each line, whose keys are the columns."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from mlstrat_weka.data import limits
from mlstrat_weka.data.copy import TextCopy
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.data.row_keys import (
    in_blocks,
    key_of_values,
)
from mlstrat_weka.data.selection import Selection
from mlstrat_weka.data.source import TextSource, object_columns
from mlstrat_weka.data.table import Table
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.tables import from_rows


class JsonLinesSource(TextSource):
    """The columns come in the order in which their keys first appear. An absent key is null."""

    def __init__(self, files: Sequence[InputFile], labels: Selection | None) -> None:
        self.files, self._selection = files, labels
        self.names: list[str] = []
        self._known: set[str] = set()

    def copy(self) -> "JsonLinesCopy":
        return JsonLinesCopy(self)

    def feature_blocks(self, without: Collection[str]) -> Iterator[list[bytes]]:
        return in_blocks(map(key_of_values, self._values(self.feature_names(without), int)))

    def records(self, advance: Advance) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each row's text and its object."""
        return self._through_files(lambda number: self._records(number, advance))

    def table(self, labels: Labels) -> Table:
        import pandas as pd

        from mlstrat_weka.data.features import table_of_columns

        columns = self._feature_columns()
        series = (pd.Series(cells, dtype=object) for cells in self._cells(columns))
        features = zip((self.names[column] for column in columns), series, strict=True)
        return table_of_columns(self.files[0].plain_name.stem, features, labels)

    def _read_labels(self, reading: Reading, advance: Advance) -> Labels:
        # Any row may bring a new key. So unless the first has the one column that is asked for,
        # a pass over the keys comes before the choice.
        for _ in self.records(int):
            if isinstance(self._selection, str) and self._selection in self._known:
                break
        self.label_columns = self.column_names().select(self._selection)
        names = self._label_names()
        return from_rows(names, self._values(names, advance), reading)

    def _cells(self, columns: list[int]) -> Iterable[NDArray[Any]]:
        return object_columns(self._values([self.names[c] for c in columns], int), len(columns))

    def _values(self, names: list[str], advance: Advance) -> Iterator[list[Any]]:
        return (list(map(row.get, names)) for _, row in self.records(advance))

    def _texts(self, number: int, advance: Advance) -> Iterator[tuple[int, str]]:
        lines = self.files[number].numbered_lines(advance)
        return ((line, text) for line, text in lines if not text.isspace())

    def _records(self, number: int, advance: Advance) -> Iterator[tuple[str, dict[str, Any]]]:
        file = self.files[number]
        for line, text in self._texts(number, advance):
            row = _object(file, line, text)
            if not self._known.issuperset(row):
                self.names += [key for key in row if key not in self._known]
                self._known.update(row)
                if len(self.names) > limits.COLUMNS:
                    raise file.error(line, f"more keys than the limit, {limits.COLUMNS:,}")
            yield text, row


def _object(file: InputFile, line: int, text: str) -> dict[str, Any]:
    try:
        row = json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON at character {error.pos + 1} ({error.msg.removesuffix(' at')})"
    except (ValueError, RecursionError):
        problem = "a number is too long, or the nesting too deep"
    else:
        if isinstance(row, dict):
            return row
        problem = "not a JSON object"
    if text.lstrip().startswith("[") or text.strip() == "{":
        problem += ". JSON Lines has one object on each line, as pandas saves with lines=True"
    raise file.error(line, problem)


class JsonLinesCopy(TextCopy):
    def rows(self, advance: Advance) -> Iterator[str]:
        if not self.column:
            yield from super().rows(advance)
            return
        for row, cell in zip(super().rows(advance), self.column.cells(), strict=True):
            members = row[: row.rindex("}")].rstrip()
            comma = "" if members.endswith("{") else ", "
            added = json.dumps({self.column.name: cell})[1:-1]
            yield members + comma + added + row[len(members) :]

    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        for row in super().rows(int):
            yield json.loads(row, parse_float=str, parse_int=str)
