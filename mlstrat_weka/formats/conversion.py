"""Any data set as ARFF for Mulan or MEKA, with the features that ``evaluate`` would train on."""

import re
from collections.abc import Iterator
from typing import Literal

from mlstrat_weka._text import first_few
from mlstrat_weka.data.copy import Copy, FileCopy
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.files import Advance
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.arff.copy import ArffCopy, declaration, quote
from mlstrat_weka.formats.arff.header import Header
from mlstrat_weka.formats.arff.lines import TableLines
from mlstrat_weka.formats.mulan_xml import label_xml
from mlstrat_weka.labels.reading import warn

Toolkit = Literal["mulan", "meka"]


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
        table = data.table()
        attributes, labels = table.attributes, table.label_columns
        features = sorted(set(range(len(attributes))).difference(labels))
        if toolkit == "meka":
            order, count = [*labels, *features], len(labels)
        else:
            order, count = [*features, *labels], -len(labels)
        self._original, self._lines = original, TableLines(table, order)

        name = re.sub(r"[:\s]", "_", data.name)
        relation = f"{name}: -C {count}"
        ordered = tuple(attributes[column] for column in order)
        lines = [f"@relation {quote(relation)}", "", *map(declaration, ordered), "", "@data"]
        if isinstance(original, ArffCopy):
            # They often hold the data's source and licence.
            lines[:0] = re.findall(r"(?<![^\r\n])[ \t]*%[^\r\n]*", original.header.text)
        self.header = Header(relation, ordered, (), "\n".join(lines) + "\n", len(lines))
        self.names = [attribute.name for attribute in ordered]
        self.suffix, self.encoding = ".arff", "utf-8"
        self.xml = None
        if toolkit == "mulan":
            self.xml = original.xml or label_xml([attributes[column].name for column in labels])

    def plain_rows(self, advance: Advance) -> Iterator[str]:
        yield from self._lines.of(self._original.cell_texts())
        advance(self.size)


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
