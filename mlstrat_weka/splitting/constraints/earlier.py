"""Finds the rows and groups that an earlier split has placed, by id or by position."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.constraints.fixed import FREE
from mlstrat_weka.splitting.constraints.groups import Groups, column_title
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.storage.memory import MEMORY, Column
from mlstrat_weka.storage.report import group_names, named_parts

_Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Earlier:
    """A ``Split`` or a stored split, as far as a later one needs it."""

    assignment: NDArray[np.intp]
    names: Sequence[str] | None
    ids: Column | None
    groups: Sequence[Column]
    """Empty in a split from release 0.2.0, which kept only their ``group_names``."""
    group_names: Sequence[str | None]
    require_first_rows: Callable[[Labels], None]
    has_lost_memory: bool = False

    @classmethod
    def of(cls, fixed: Any, *, wants_ids: bool) -> "Earlier | None":
        """What ``fixed`` refers to, unless it lists the parts itself."""
        if hasattr(fixed, "as_earlier"):
            return cast(Earlier, fixed.as_earlier())
        if not isinstance(fixed, str | os.PathLike):
            return None
        from mlstrat_weka.storage.stored_split import StoredSplit

        stored = StoredSplit.read(fixed, wants_ids=wants_ids)
        aim = named_parts(stored.report) if stored.is_unedited else None
        names = list(aim) if isinstance(aim, dict) else None
        made = stored.ids, stored.groups, group_names(stored.report)
        return cls(stored.assignment, names, *made, stored.require_rows, stored.has_lost_memory)

    def extension(
        self, labels: Labels, parts: Parts, ids: Column | None, groups: Groups | None
    ) -> tuple[_Numbers, Column | None, Groups | None]:
        """Each row's fixed part, and the ids and groups with all that is to be remembered."""
        part_of = self._new_numbers(parts)
        if self.ids is None or ids is None:
            self.require_first_rows(labels)
            fixed = np.full(labels.n_rows, FREE, np.int64)
            fixed[: len(self.assignment)] = part_of[self.assignment]
            for place, column in enumerate(self.groups if groups else ()):
                if groups and _divides(groups.ids[: len(self.assignment)], column.codes):
                    _warn_of_change(self.groups, place)
            return fixed, ids, groups
        ids, fixed = _recalled(self.ids, self.assignment, ids, part_of)
        old_rows = rows_by_id(self.ids, ids)
        if (fixed == FREE).all():
            warn(
                f"none of these ids, such as {ids.texts[0]!r}, is in the earlier split, which has "
                f"ids such as {self.ids.texts[0]!r}. All rows are taken for new ones",
                SplitWarning,
            )
        if groups is None:
            return fixed, ids, None
        columns = list(groups.columns)
        for place, earlier in self._successors(groups, old_rows):
            column, of_group = _recalled(earlier, self.assignment, columns[place], part_of)
            if (clashes := (fixed != FREE) & (of_group != FREE) & (fixed != of_group)).any():
                row = int(clashes.argmax())
                raise InputError(
                    f"the row with the id {ids.row_texts()[row]!r} belongs to "
                    f"{parts.title(fixed[row])}, but its group {column.row_texts()[row]!r} was "
                    f"placed in {parts.title(of_group[row])}. Leave the row out, or split anew"
                )
            columns[place], fixed = column, np.maximum(fixed, of_group)
        return fixed, ids, groups._replace(columns=tuple(columns))

    def require_all(self, n_rows: int, ids: Column | None, groups: Groups | None) -> None:
        """Refuse an extension that would forget what this split has promised."""
        if self.ids and self.has_lost_memory:
            raise InputError(
                f"the earlier split's {MEMORY} is missing or damaged. It has the groups and the "
                "removed rows, so restore it"
            )
        if self.ids and ids is None:
            name = f" in {self.ids.name!r}" if self.ids.name else ""
            raise InputError(f"the earlier split knows its rows by the ids{name}. Pass ids (--id)")
        if self.group_names and groups is None and (self.ids or n_rows > len(self.assignment)):
            raise self._without_groups(self.group_names)

    def _without_groups(self, names: Sequence[str | None]) -> InputError:
        by = f" by {first_few(named)}" if (named := list(filter(None, names))) else ""
        return InputError(
            f"the earlier split was grouped{by}. Pass those groups again (--groups), or a new row "
            "could land apart from its group"
        )

    def _new_numbers(self, parts: Parts) -> _Numbers:
        """Each earlier part's number now. Parts that have names are matched by them."""
        if self.names and parts.names:
            if lost := [name for name in self.names if name not in parts.names]:
                raise InputError(
                    f"the earlier split has the part {lost[0]!r}, but the parts asked for are "
                    f"{first_few(parts.names)}"
                )
            return np.array([parts.names.index(name) for name in self.names], np.int64)
        if (count := self.assignment.max(initial=0) + 1) != len(parts):
            raise InputError(f"the earlier split has {count} parts, but {len(parts)} are asked for")
        return np.arange(count, dtype=np.int64)

    def _successors(self, groups: Groups, old_rows: _Numbers) -> Iterator[tuple[int, Column]]:
        """Each earlier column whose values still mean the same, with its place among the new."""
        kept = old_rows >= 0
        free = {place: one.row_texts()[kept] for place, one in enumerate(groups.columns)}
        for old_place, earlier in enumerate(self.groups):
            texts, codes = earlier.row_texts()[old_rows[kept]], earlier.codes[old_rows[kept]]
            same = {
                p: (texts == now)[codes >= 0].mean() if (codes >= 0).any() else 1.0
                for p, now in free.items()
            }
            named = [p for p in free if groups.columns[p].name == earlier.name]
            if not free:
                raise self._without_groups([earlier.name])
            place = max(named if earlier.name and named else free, key=same.__getitem__)
            del free[place]
            # Numbers that only count the groups, as those of duplicates do, shift with the rows.
            are_counters = _is_counter(earlier) and _is_counter(groups.columns[place])
            if same[place] >= (1 if are_counters else 0.5):
                yield place, earlier
            elif place in named or not _divides(groups.ids[kept], codes):
                _warn_of_change(self.groups, old_place)
            else:
                raise self._without_groups([earlier.name])


def rows_by_id(earlier: Column, ids: Column) -> _Numbers:
    """Where each row was, or -1."""
    row_of = {text: row for row, text in enumerate(earlier.texts)}
    return np.array([row_of.get(text, -1) for text in ids.texts], np.int64)[ids.codes]


def _recalled(
    earlier: Column, assignment: NDArray[np.intp], column: Column, part_of: _Numbers
) -> tuple[Column, _Numbers]:
    """The column with its memory, and the part that each row's value was given."""
    numbers = part_of.tolist()
    placed = {text: numbers[part] for text, part in earlier.placed(assignment).items()}
    column = column.remembering(placed)
    gone = {_as_number(text): text for text in column.absent}
    for text in column.texts if gone else ():
        if text not in placed and _as_number(text) in gone:
            raise InputError(
                f"the earlier split has {gone[_as_number(text)]!r} where the data has {text!r}. "
                "Read ids and groups as the same text each time, as with dtype=str in pandas"
            )
    parts = [placed.get(text, FREE) for text in column.texts]
    return column, np.array([*parts, FREE], np.int64)[column.codes]


def _as_number(text: str) -> str:
    """What is left of 007 or 7.0 when a program has read it as a number."""
    return found[1] if (found := re.fullmatch(r"0*(\d+)(\.0*)?", text)) else text


def _is_counter(column: Column) -> bool:
    texts = {*column.texts, *column.absent} - {"-1"}
    return texts == set(map(str, range(len(texts))))


def _divides(ids: _Numbers, codes: _Numbers) -> bool:
    """Whether rows that shared a code are in different groups now."""
    group_of = np.zeros(codes.max(initial=0) + 2, np.int64)
    group_of[codes] = ids
    return bool(((group_of[codes] != ids) & (codes >= 0)).any())


def _warn_of_change(columns: Sequence[Column], place: int) -> None:
    warn(
        f"the groups of the earlier split ({column_title(columns, place)}) have other values now. "
        "A new row joins its group's part only if it shares a value with an earlier row that is "
        "still there",
        SplitWarning,
    )
