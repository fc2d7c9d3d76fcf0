"""Finds the features that may name rows, groups or parts, and the duplicates that they hide."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.duplicates import duplicates_if_any
from mlstrat_weka.formats.column_scan import Piece, scan
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.splitting.groups import divided, most_repeat
from mlstrat_weka.splitting.keys import NO_KEY, Codes, likeness, renumbered

# Each takes eight bytes a row. Those whose values repeat least come first, as ids and groups do.
_MOST_COLUMNS = 16
_MOST_NEAR_IDS = 3
_NEARLY_ALL = 0.9
_WORDS_IN_PROSE = 3
# Amounts, such as beats per minute, are small and leave gaps. Numbers that name things are long
# or consecutive, or else there are plenty of them.
_PLENTY, _LARGEST_AMOUNT, _CONSECUTIVE = 3, 999, 0.75


@dataclass(frozen=True, eq=False)
class Column:
    """A column of text or whole numbers that has many values, or none in two parts."""

    name: str
    codes: Codes
    is_prose: bool
    has_many_values: bool

    @property
    def n_values(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def is_distinct(self) -> bool:
        return self.n_values == len(self.codes)


class Survey:
    """Of the features that are not left out. ``assignment`` is None before there is a split."""

    def __init__(
        self, data: Dataset, left_out: Collection[str], assignment: NDArray[np.intp] | None = None
    ) -> None:
        self._data, self._assignment = data, assignment
        self.left_out = set(left_out)
        self._duplicates: dict[frozenset[str], Codes | None] = {}

    @cached_property
    def columns(self) -> list[Column]:
        """Those with the most values come first."""
        many = [one for one in self._tallies if one.has_many_values or one.is_coarse_key]
        many.sort(key=lambda one: (not one.n_texts, one.n_rows))
        chosen = {one.name: one for one in many[:_MOST_COLUMNS]}
        hashes = {name: np.zeros(self._data.labels.n_rows, np.int64) for name in chosen}
        readable = set(chosen)
        for name, rows, cells in scan(self._data, readable):
            hashes[name][rows] = list(map(_hash_of, cells))
        columns = []
        for name, tally in chosen.items():
            if name in readable:
                codes = _numbered(hashes.pop(name))
                columns.append(Column(name, codes, tally.is_prose, tally.has_many_values))
        return sorted(columns, key=lambda column: -column.n_values)

    @property
    def part_columns(self) -> list[str]:
        """Those that have one value for each part."""
        return [one.name for one in self._tallies if one.names_parts]

    @property
    def unnamed_ids(self) -> list[str]:
        """The columns that differ in every row, and are no prose."""
        return [one.name for one in self.compared_columns if one.is_distinct and not one.is_prose]

    @property
    def compared_columns(self) -> list[Column]:
        return [column for column in self.columns if column.name not in self.left_out]

    def duplicates(self, without: Collection[str] = ()) -> Codes | None:
        """A number that equal rows share, or None if there is nothing to compare."""
        key = frozenset(self.left_out.union(without))
        if key not in self._duplicates:
            self._duplicates[key] = duplicates_if_any(self._data, key)
        return self._duplicates[key]

    def hidden_duplicates(self) -> tuple[list[str], Codes] | None:
        """Columns without which some rows are equal, and the numbers that those rows then share.

        If there is a split, only equal rows in several parts count.
        """
        for names, is_like_an_id in self._suspects():
            numbers = self.duplicates(names)
            if numbers is None:
                continue
            # Without a text, its author or language is all that is left. That makes no copies.
            if not is_like_an_id and most_repeat(numbers):
                continue
            places = self._assignment
            if places is None:
                places = np.arange(len(numbers))
            if len(divided(numbers, places)):
                return names, numbers
        return None

    def texts_at(self, rows: Sequence[int], without: Collection[str] = ()) -> dict[int, str]:
        """What these rows have in the column of text that says most, if there is one."""
        left_out = self.left_out.union(without)
        texts = [one for one in self._tallies if one.n_texts and one.name not in left_out]
        if not texts or not rows:
            return {}
        tally = max(texts, key=lambda one: one.n_words / one.n_texts)
        if not tally.is_prose and len(self._data.feature_names(left_out)) > 1:
            return {}
        found = {}
        for _, numbers, cells in scan(self._data, {tally.name}):
            for place in np.flatnonzero(np.isin(numbers, rows)).tolist():
                found[int(numbers[place])] = str(cells[place] or "")
            if len(found) == len(set(rows)):
                break
        return found

    def _suspects(self) -> Iterator[tuple[list[str], bool]]:
        """Sets of columns that may hide duplicates, and whether all of them are like ids."""
        ids = self.unnamed_ids
        if ids:
            yield ids, True
        others = [one for one in self.compared_columns if one.name not in ids]
        # Such as the fold, where several folds have become the training part.
        coarse = [one.name for one in others if not one.has_many_values]
        if coarse:
            yield [*ids, *coarse], False
        near = list(filter(self._is_nearly_an_id, others))
        names = [one.name for one in near if not one.is_prose]
        for name in names[:_MOST_NEAR_IDS]:
            yield [*ids, name], False
        # That two texts have one number in their files does not make them copies.
        for column in [one for one in near if one.is_prose][:_MOST_NEAR_IDS]:
            yield [*ids, *names, column.name], False

    def _is_nearly_an_id(self, column: Column) -> bool:
        """Such as a title, or a number that starts again in each file."""
        if self._assignment is None:
            return column.is_distinct
        places = column.codes * (self._assignment.max() + 1) + self._assignment
        return len(np.unique(places)) >= _NEARLY_ALL * len(places)

    @cached_property
    def _tallies(self) -> list["_Tally"]:
        names, n_rows = self._data.feature_names(self.left_out), self._data.labels.n_rows
        tallies = {name: _Tally(name, n_rows, self._assignment) for name in names}
        wanted = set(names)
        for piece in scan(self._data, wanted):
            tally = tallies[piece.name]
            tally.add(piece)
            if tally.is_decided:
                wanted.discard(piece.name)
        return [one for one in tallies.values() if one.is_complete]


class _Tally:
    """What one pass learns of a column. It holds its values only until there are plenty."""

    def __init__(self, name: str, n_rows: int, assignment: NDArray[np.intp] | None) -> None:
        self.name = name
        self.n_rows = self.n_texts = self.n_words = 0
        self._all_rows, self._assignment = n_rows, assignment
        self._seen: set[int] = set()
        self._wholes: set[float] = set()
        self._n_fractions = 0
        self._is_unfit = self._has_plenty = False
        self._part_of: dict[int, int] = {}
        self._is_undivided = assignment is not None

    def add(self, piece: Piece) -> None:
        try:
            distinct = set(piece.cells)
        except TypeError:  # Lists or dictionaries.
            self._is_unfit = True
            return
        self.n_rows += len(piece.rows)
        for cell in distinct:
            if hash(cell) not in self._seen and not is_missing(cell):
                self._seen.add(hash(cell))
                self._count(cell)
        # One stray cell does not make measurements of the patients' numbers.
        self._is_unfit = self._n_fractions > self.n_texts + len(self._wholes) / 4
        if self._n_values > _PLENTY * math.sqrt(self._all_rows):
            self._has_plenty = True
        if self._is_undivided:
            self._follow_parts(piece)
        if self.is_decided:
            self._seen, self._wholes = set(), set()

    @property
    def is_decided(self) -> bool:
        return self._is_unfit or (self._has_plenty and not self._is_undivided)

    @property
    def is_complete(self) -> bool:
        """Whether it is text or whole numbers, as far as it had to be read."""
        return not self._is_unfit and (self._has_plenty or self.n_rows == self._all_rows)

    @property
    def has_many_values(self) -> bool:
        if self._has_plenty or self._n_values == self._all_rows:
            return True
        if self._n_values <= math.sqrt(self._all_rows):
            return False
        if self.n_texts or max(self._wholes) > _LARGEST_AMOUNT:
            return True
        return len(self._wholes) >= _CONSECUTIVE * (max(self._wholes) - min(self._wholes) + 1)

    @property
    def is_prose(self) -> bool:
        return self.n_words >= _WORDS_IN_PROSE * self.n_texts > 0

    @property
    def names_parts(self) -> bool:
        return self._is_key and len(self._part_of) == len(set(self._part_of.values()))

    @property
    def is_coarse_key(self) -> bool:
        """Whether it has several values for some part and none in two, as hospitals may have."""
        return self._is_key and not self.names_parts

    @property
    def _is_key(self) -> bool:
        # Values that have one row each cannot but be undivided.
        return self._is_undivided and self._all_rows >= 2 * len(self._part_of)

    @property
    def _n_values(self) -> int:
        return self.n_texts + self._n_fractions + len(self._wholes)

    def _count(self, cell: Any) -> None:
        try:
            number = float(cell)
        except (TypeError, ValueError, OverflowError):
            self.n_texts += 1
            self.n_words += len(cell.split()) if isinstance(cell, str) else 1
            return
        if number.is_integer():
            # A float would merge the long ids that differ only in their last digits.
            self._wholes.add(number if abs(number) < 2**53 else abs(hash(cell)))
        else:
            self._n_fractions += 1

    def _follow_parts(self, piece: Piece) -> None:
        assert self._assignment is not None
        parts = self._assignment[piece.rows].tolist()
        for part, cell in set(zip(parts, piece.cells, strict=True)):
            if self._part_of.setdefault(hash(cell), part) != part:
                self._is_undivided = False
        # Beyond this it counts as a column of many values, and not as one of parts.
        if self._has_plenty and len(self._part_of) > len(set(self._part_of.values())):
            self._is_undivided = False
        if not self._is_undivided:
            self._part_of = {}


def _hash_of(cell: Any) -> int:
    """One number for the cells that look alike, and 0 for a missing one."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if is_missing(cell):
        return 0
    return hash(likeness(str(cell).strip()))


def _numbered(hashes: NDArray[np.int64]) -> Codes:
    codes = np.unique(hashes, return_inverse=True)[1].astype(np.int64)
    codes[hashes == 0] = NO_KEY
    return renumbered(codes)[0]
