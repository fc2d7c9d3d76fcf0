"""``SplitRecord``: what is remembered of a split, whether it is in memory or was stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.splitting.groups import divided
from mlstrat_weka.splitting.keys import Captured, Keys, KeySource
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.record.order import RowOrder
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.resolving import Origin, Resolved, as_dataset


@dataclass(frozen=True, eq=False)
class SplitRecord:
    assignment: NDArray[np.intp]
    parts: Parts | None = None
    """None for a bare assignment, which does not say what it aimed at."""
    order: RowOrder | None = None
    ids: Keys | None = None
    groups: tuple[Keys, ...] = ()
    lost_groups: tuple[KeySource | None, ...] = ()
    index: Any = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    balance_columns: tuple[str, ...] = ()
    independent: bool = False
    origin: Origin | None = None
    """``Resolved`` explains these."""
    shown: str = "the split"
    """What a message calls it."""
    report: Mapping[str, Any] = field(default_factory=dict)
    """The content of ``report.json``, if it was read from a folder that has one."""

    @classmethod
    def of(cls, resolved: Resolved, assignment: NDArray[np.intp], parts: Parts) -> "SplitRecord":
        return cls(
            assignment,
            parts,
            RowOrder.of(resolved.labels),
            resolved.ids,
            resolved.group_columns,
            resolved.lost_groups,
            resolved.index,
            resolved.reading,
            resolved.balance_columns,
            resolved.independent,
            resolved.origin,
        )

    @property
    def n_rows(self) -> int:
        return len(self.assignment)

    @property
    def n_parts(self) -> int:
        return int(self.assignment.max(initial=0)) + 1

    @property
    def group_sources(self) -> tuple[KeySource | None, ...]:
        return (*(column.source for column in self.groups), *self.lost_groups)

    @property
    def keeps_groups(self) -> bool:
        """Whether it has groups, and divides none of them."""
        if any(len(divided(column.codes, self.assignment)) for column in self.groups):
            return False
        return bool(self.group_sources)

    def renumbered(self, numbers: NDArray[np.intp]) -> "SplitRecord":
        """The same, in which part ``j`` is part ``numbers[j]``."""

        def moved(keys: Keys) -> Keys:
            absent = {text: int(numbers[part]) for text, part in keys.absent.items()}
            return replace(keys, absent=absent) if absent else keys

        ids = None if self.ids is None else moved(self.ids)
        groups = tuple(map(moved, self.groups))
        return replace(self, assignment=numbers[self.assignment], ids=ids, groups=groups)

    def repeated_in(self, request: Request, Y: Any) -> Request:
        """The request, with this split's reading of labels and its ids wherever it gives none."""
        ids = request.ids
        if ids is None and self.ids is not None and has_column(Y, self.ids.column_name):
            ids = self.ids.column_name
        independent = request.independent or self.independent
        return replace(request, reading=self._reading(request, Y), ids=ids, independent=independent)

    def sources_in(self, Y: Any) -> tuple[KeySource, ...]:
        """The sources of this split's groups that can be read again from ``Y`` and its ids."""
        sources: list[KeySource] = []
        for source in self.group_sources:
            if isinstance(source, str):
                is_there = has_column(Y, source)
            else:
                is_there = isinstance(source, Captured) or as_dataset(Y) is not None
            if source is not None and is_there:
                sources.append(source)
        return tuple(sources)

    def _reading(self, request: Request, Y: Any) -> Reading:
        asked = request.reading
        if as_dataset(Y) is not None or isinstance(Y, Labels):  # They have been read already.
            return asked
        repeated: dict[str, Any] = {"counts": asked.counts or self.reading.get("counts", False)}
        if asked.missing == "error":
            repeated["missing"] = self.reading.get("missing", "error")
        # The caller may since have turned the one column of tags into a matrix.
        if _is_one_column(Y) and asked.tag_separator is None and asked.label_format is None:
            repeated["tag_separator"] = self.reading.get("tag_separator")
            repeated["label_format"] = self.reading.get("label_format")
        return replace(asked, **repeated)


def has_column(Y: Any, name: str | None) -> bool:
    data = as_dataset(Y)
    if data is None or name is None:
        return False
    try:
        return bool(data.column_names([name]))
    except InputError:
        return False


def _is_one_column(Y: Any) -> bool:
    if hasattr(Y, "shape"):
        return tuple(Y.shape[1:]) in ((), (1,))
    return isinstance(Y, list | tuple) and not any(isinstance(row, list | tuple) for row in Y[:1])
