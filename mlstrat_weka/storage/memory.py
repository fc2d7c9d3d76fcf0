"""What a split remembers of its rows: their ids and groups, also those that have gone since."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.pickling import Stored

MEMORY = "memory.json"


@dataclass(frozen=True, eq=False)
class Column(Stored):
    """Ids, or one column of groups. Row ``i`` has ``values[codes[i]]``, or none for -1."""

    name: str | None
    """What to ask a data set for, to get the column again."""
    codes: NDArray[np.int64]
    values: Sequence[Any]
    absent: Mapping[str, int] = field(default_factory=dict)
    """The part of each value that an earlier split placed, and that no row has now."""
    ignored: Sequence[str] = ()
    """For groups of duplicates: the columns in which they may differ."""

    @cached_property
    def texts(self) -> list[str]:
        """The values as a table's cells, so that 7, 7.0 and "7" are one."""
        return list(map(_as_text, self.values))

    def cells(self) -> list[Any]:
        return [self.values[code] if code >= 0 else None for code in self.codes.tolist()]

    def row_texts(self) -> NDArray[Any]:
        return np.array([*self.texts, ""], object)[self.codes]

    def placed(self, assignment: NDArray[np.integer]) -> dict[str, int]:
        """The part of every value, present or not."""
        parts = np.empty(len(self.values) + 1, np.int64)
        parts[self.codes] = assignment
        return {**self.absent, **dict(zip(self.texts, parts[:-1].tolist(), strict=True))}

    def remembering(self, placed: Mapping[str, int]) -> "Column":
        present = set(self.texts)
        return replace(self, absent={t: part for t, part in placed.items() if t not in present})


def _as_text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if is_whole else value).strip()


def memory_of(ids: Column | None, groups: Sequence[Column]) -> dict[str, Any] | None:
    """The content of ``memory.json``, or None if ``assignment.csv`` says it all."""
    if not groups and not (ids and ids.absent):
        return None
    columns = [
        {"name": one.name, "values": one.texts, "rows": one.codes.tolist(), "absent": one.absent}
        for one in groups
    ]
    return {"absent_ids": ids.absent if ids else {}, "groups": columns}


def groups_in(memory: Mapping[str, Any], ignored: Sequence[str]) -> tuple[Column, ...]:
    return tuple(
        Column(one["name"], np.array(one["rows"], np.int64), one["values"], one["absent"], ignored)
        for one in memory["groups"]
    )


def ignored_by(groups: Sequence[Column]) -> list[str]:
    return sorted({name for column in groups for name in column.ignored})


def digest_of(content: Any) -> str:
    """Of the content and not of its file, whose line endings version control may change."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
