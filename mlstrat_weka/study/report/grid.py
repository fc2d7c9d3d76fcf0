"""Numbers laid out for a reader, in a form that HTML, LaTeX and a terminal can all show."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

LEFT_OUT = "left out"
# Between two columns, in characters.
_GAP = 2


class Cell(NamedTuple):
    text: str
    strong: bool = False


class Block(NamedTuple):
    """Rows that belong together, then rows that sum them up."""

    rows: Sequence[Sequence[Cell]]
    heading: str = ""
    summary: Sequence[Sequence[Cell]] = ()


@dataclass(frozen=True)
class Grid:
    heading: str
    header: Sequence[str]
    blocks: Sequence[Block]
    prose: bool = False
    """Whether the last column holds sentences, which have to wrap."""
    part: str = ""
    """Its name among the grids of a section, for its file and its LaTeX label."""
    notes: tuple[str, ...] = ()
    """Sentences that follow its section's note, each with a space before it."""

    @property
    def n_lines(self) -> int:
        return 1 + sum(len(b.rows) + len(b.summary) + bool(b.heading) for b in self.blocks)

    def panels(self, page_width: int) -> list["Grid"]:
        """For a printed page: as few runs of the columns as fit it, to stand below each other.

        Each has the first column too. ``page_width`` is in characters.
        """
        widths = [len(heading) + _GAP for heading in self.header]
        for block in self.blocks:
            for row in (*block.rows, *block.summary):
                for column, cell in enumerate(row):
                    widths[column] = max(widths[column], len(cell.text) + _GAP)
        first, *others = widths
        if self.prose or sum(widths) <= page_width or len(others) < 2:
            return [self]
        for n_panels in range(2, len(others) + 1):
            size = math.ceil(len(others) / n_panels)
            if first + sum(max(others[place::size]) for place in range(size)) <= page_width:
                break
        return [self._panel(start, start + size) for start in range(1, len(widths), size)]

    def _panel(self, start: int, stop: int) -> "Grid":
        def cut(rows: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
            return [[row[0], *row[start:stop]] for row in rows]

        blocks = [Block(cut(one.rows), one.heading, cut(one.summary)) for one in self.blocks]
        return replace(self, header=[self.header[0], *self.header[start:stop]], blocks=blocks)


def number(value: Any, spec: str) -> str:
    if pd.isna(value):
        return "undefined"
    return "infinite" if math.isinf(value) else format(value, spec)


def listing(table: pd.DataFrame, columns: dict[str, tuple[str, str]], prose: bool = False) -> Grid:
    """A row per record. ``columns`` gives each column's heading and format, "" for text."""
    rows = [
        [
            Cell("" if pd.isna(record[name]) else format(record[name], spec))
            for name, (_, spec) in columns.items()
        ]
        for record in each(table)
    ]
    return Grid("", [heading for heading, _ in columns.values()], [Block(rows)], prose)


def across_methods(
    table: pd.DataFrame, label: str, cells: Callable[[pd.DataFrame], list[Cell]]
) -> list[list[Cell]]:
    """A row per value of the column ``label``, with the ``cells`` of its methods' records."""
    return [[Cell(str(name)), *cells(rows)] for name, rows in table.groupby(label, sort=False)]


def best_marked(
    records: pd.DataFrame, column: str, spec: str, higher_is_better: bool = False
) -> list[Cell]:
    """A cell per record. The best as printed is strong, unless all are equal or one is missing.

    One that was left out does not compete.
    """
    texts = []
    for row in each(records):
        if row.get("failed"):
            texts.append("failed")
        elif row.get("left_out"):
            texts.append(LEFT_OUT)
        else:
            texts.append(number(row[column], spec))
    rivals = {text: x for text, x in zip(texts, records[column], strict=True) if text != LEFT_OUT}
    if len(rivals) < 2 or any(map(pd.isna, rivals.values())):
        return [Cell(text) for text in texts]
    best = (max if higher_is_better else min)(rivals, key=rivals.__getitem__)
    return [Cell(text, text == best) for text in texts]


def each(records: pd.DataFrame) -> list[dict[Any, Any]]:
    return records.to_dict("records")
