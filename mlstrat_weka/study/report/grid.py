"""Numbers laid out for a reader, in a form that HTML, LaTeX and a terminal can all show."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

LEFT_OUT = "left out"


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
    texts = [
        "failed"
        if row.get("failed")
        else LEFT_OUT
        if row.get("left_out")
        else number(row[column], spec)
        for row in each(records)
    ]
    rivals = {text: x for text, x in zip(texts, records[column], strict=True) if text != LEFT_OUT}
    if len(rivals) < 2 or any(map(pd.isna, rivals.values())):
        return [Cell(text) for text in texts]
    best = (max if higher_is_better else min)(rivals, key=rivals.__getitem__)
    return [Cell(text, text == best) for text in texts]


def each(records: pd.DataFrame) -> list[dict[Any, Any]]:
    return records.to_dict("records")
