"""JSON Lines: one object on each line, whose keys are the columns."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mlstrat_weka._text import first_few
from mlstrat_weka.data import limits
from mlstrat_weka.data.copy import TextCopy
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.data.selection import Selection
from mlstrat_weka.data.source import TextSource
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.reading import LabelError
from mlstrat_weka.labels.tables import from_rows
from mlstrat_weka.labels.values import encodable

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# An escaped backslash and a whole pair come first, so that the group finds only what is left.
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
_SELECT_FAULTS = (ValueError, TypeError, ArithmeticError, RecursionError)


class JsonLinesSource(TextSource):
    """The columns come in the order in which their keys first appear. An absent key is null."""

    _select: str | None = None

    def __init__(
        self, files: Sequence[InputFile], labels: Selection | None, select: str | None
    ) -> None:
        if labels is not None and select is not None:
            raise InputError("--select picks the labels, so leave out --labels (labels= in Python)")
        self.files, self._selection, self._select = files, labels, select
        self.names: list[str] = []
        self._known: set[str] = set()

    def copy(self) -> "JsonLinesCopy":
        return JsonLinesCopy(self)

    def _read_labels(self, reading: Reading, advance: Advance) -> Labels:
        if self._select is not None:
            return self._selected_labels(self._select, reading, advance)
        # Any row may bring a new key. So unless the first has the one column that is asked for,
        # a pass over the keys comes before the choice.
        for _ in self._through_files(self._records):
            if isinstance(self._selection, str) and self._selection in self._known:
                break
        if self._selection is None:
            raise InputError(
                f"name the label keys of {self.files[0].shown} with --labels, or pick nested ones "
                f"with --select (labels= or select= in Python). It has {first_few(self.names, 8)}"
            )
        self.label_columns = self.column_names().select(self._selection)
        return from_rows(self.label_names(), self._values(self.label_columns, advance), reading)

    def _selected_labels(self, select: str, reading: Reading, advance: Advance) -> Labels:
        import jmespath

        def cells() -> Iterator[list[Any]]:
            for number, row in enumerate(self._through_files(self._records, advance)):
                try:
                    yield [expression.search(row)]
                except _SELECT_FAULTS as error:
                    raise LabelError("--select fails at ", number, f": {error}") from None

        try:
            expression = jmespath.compile(select)
            keys = _keys_read(expression.parsed)
        except RecursionError:
            raise InputError("the expression of --select is nested too deeply") from None
        except _SELECT_FAULTS as error:
            raise InputError(f"--select takes a JMESPath expression. {error}") from None
        labels = from_rows([encodable(select)], cells(), reading)
        # What the labels are picked from would give them away as a feature.
        self.label_columns = [column for column, name in enumerate(self.names) if name in keys]
        return labels

    def _values(self, columns: Sequence[int], advance: Advance = int) -> Iterator[list[Any]]:
        names = [self.names[column] for column in columns]
        return (list(map(row.get, names)) for row in self._through_files(self._records, advance))

    def _objects(self, number: int, advance: Advance) -> Iterator[tuple[int, str, dict[str, Any]]]:
        for line, text in self._texts(number, advance):
            yield line, text, _object(self.files[number], line, text)

    def _records(self, number: int, advance: Advance) -> Iterator[dict[str, Any]]:
        for line, text, row in self._objects(number, advance):
            if (spelled := _spell_lone_surrogates(text)) != text:
                row = _object(self.files[number], line, spelled)
            if not self._known.issuperset(row):
                self.names += [key for key in row if key not in self._known]
                self._known.update(row)
                if len(self.names) > limits.COLUMNS:
                    problem = f"more keys than the limit, {limits.COLUMNS:,}"
                    raise self.files[number].error(line, problem)
            yield row


def _keys_read(node: Any) -> set[str]:
    """The record's own keys that a parsed JMESPath expression starts from."""
    kind, children = node["type"], [c for c in node["children"] if isinstance(c, dict)]
    if kind == "field":
        return {node["value"]}
    is_chain = kind.endswith(("projection", "subexpression", "index_expression", "pipe"))
    starts = [] if kind == "expref" else children[:1] if is_chain else children
    return {key for child in starts for key in _keys_read(child)}


def _spell_lone_surrogates(text: str) -> str:
    """The JSON in which half a character, as from a cut emoji, is the plain text of its escape.

    JSON allows such a half, but it cannot be encoded, so no id, tag or feature may hold one.
    """
    if not _SURROGATE.search(text):
        return text
    return _ESCAPE.sub(lambda escape: "\\" + escape[0] if escape[1] else escape[0], text)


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
        problem += ". A JSON file must have one object on each line, or be one array of objects"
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
            yield json.loads(_spell_lone_surrogates(row), parse_float=str, parse_int=str)
