"""Any data set as ARFF for Mulan or MEKA, with the features that ``evaluate`` would train on."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

import numpy as np

from mlstrat_weka._text import first_few
from mlstrat_weka.data.copy import Copy, FileCopy
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.files import Advance
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.arff.copy import ArffCopy, declaration, quote
from mlstrat_weka.formats.arff.header import Header
from mlstrat_weka.formats.mulan_xml import label_xml
from mlstrat_weka.labels.reading import warn

Toolkit = Literal["mulan", "meka"]

_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)


def copy_of(data: Dataset, toolkit: Toolkit | None = None) -> Copy:
    """The writer of this data in its own format, or as ARFF for the toolkit."""
    own = data.own_copy()
    if toolkit is None:
        return own
    if not isinstance(own, FileCopy):
        raise InputError(f"{own.shown} has no features, so it cannot be written as ARFF")
    return Conversion(data, own, toolkit)


class Conversion(ArffCopy):
    """Labels come first for MEKA and last for Mulan, and ``-C n`` tells which."""

    def __init__(self, data: Dataset, original: FileCopy, toolkit: Toolkit) -> None:
        super().__init__(original.source)
        _require_learnable(data, toolkit)
        self._original, self._table = original, data.table()
        attributes, labels = self._table.attributes, self._table.label_columns
        features = sorted(set(range(len(attributes))).difference(labels))
        self._order = [*labels, *features] if toolkit == "meka" else [*features, *labels]
        self._words = [list(map(quote, attribute.values or [""])) for attribute in attributes]

        name = re.sub(r"[:\s]", "_", data.name)
        relation = f"{name}: -C {len(labels) if toolkit == 'meka' else -len(labels)}"
        ordered = tuple(attributes[column] for column in self._order)
        lines = [f"@relation {quote(relation)}", "", *map(declaration, ordered), "", "@data"]
        if isinstance(original, ArffCopy):
            # They often hold the data's source and licence.
            lines[:0] = re.findall(r"(?<![^\r\n])[ \t]*%[^\r\n]*", original.header.text)
        self.header = Header(relation, ordered, (), "\n".join(lines) + "\n", len(lines))
        self.names = [attribute.name for attribute in ordered]
        self.suffix, self.encoding = ".arff", "utf-8"
        label_names = [attributes[column].name for column in labels]
        self.xml = None if toolkit == "meka" else original.xml or label_xml(label_names)

    def plain_rows(self, advance: Advance) -> Iterator[str]:
        table = self._table
        place = {column: place for place, column in enumerate(self._order)}
        # Weka reads an omitted string as the first in its file, which differs from part to part.
        strings = {c: 0.0 for c, a in enumerate(table.attributes) if a.kind == "string"}
        for row, spelt in zip(range(len(table.weights)), self._original.cell_texts(), strict=False):
            texts = _by_feature(spelt)
            stored = slice(*table.indptr[row : row + 2])
            columns, values = table.indices[stored].tolist(), table.values[stored].tolist()
            cells = strings | dict(zip(columns, values, strict=True))
            if table.sparse_rows[row]:
                shown = sorted(cells, key=place.__getitem__)
                pairs = (f"{place[c]} {self._token(c, cells[c], texts)}" for c in shown)
                line = f"{{{','.join(pairs)}}}"
            else:
                line = ",".join([self._token(c, cells.get(c, 0.0), texts) for c in self._order])
            weight = float(table.weights[row])
            yield f"{line}\n" if weight == 1 else f"{line},{{{_number(weight)}}}\n"
        advance(self.size)

    def _token(self, column: int, value: float, texts: Mapping[str, Any]) -> str:
        if math.isnan(value):
            return "?"
        if self._table.attributes[column].kind != "numeric":
            return self._words[column][int(value)]
        # The value is what was read. The text is only its spelling, and must agree.
        name = self._table.attributes[column].name  # A label's namesake got an underscore.
        text = str(texts.get(name, texts.get(name.removesuffix("_")))).strip().replace(",", ".")
        return text if _DECIMAL.fullmatch(text) and float(text) == value else _number(value)


def _by_feature(cells: Mapping[str, Any]) -> Mapping[str, Any]:
    """A column of vectors, v, gives the features v0, v1 and so on."""
    if list not in set(map(type, cells.values())):
        return cells
    vectors = (
        (name, np.ravel(np.array(c, object))) for name, c in cells.items() if type(c) is list
    )
    return {f"{name}{i}": cell for name, row in vectors for i, cell in enumerate(row)} | dict(cells)


def _number(value: float) -> str:
    """The shortest text that Java reads as this number."""
    return repr(value).removesuffix(".0").replace("inf", "Infinity")


def _require_learnable(data: Dataset, toolkit: Toolkit) -> None:
    labels = data.labels
    if labels.amounts is not None:
        warn("ARFF labels are 0 or 1, so every count above 0 becomes 1")
    if toolkit == "mulan" and labels.multiclass:
        raise InputError(
            f"Mulan takes only binary labels, but these are multi-class: "
            f"{first_few(labels.multiclass)}. MEKA takes them: pass --to meka"
        )
    if toolkit == "mulan" and labels.n_labels < 2:
        raise InputError("Mulan needs at least two labels, but there is one")
