"""From the user's words to columns: names, ranges, patterns, or a count from either end."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import translate
from unicodedata import normalize

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.errors import InputError

Selection = int | str | Sequence[str]
NO_COLUMNS: Selection = []
"""This very object chooses no labels, for rows that have none. Any other empty list is refused."""


class ColumnNames:
    """The column names of ``owner``, a file or a frame."""

    def __init__(self, names: Sequence[str], owner: str) -> None:
        self.names, self.owner = names, owner
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for position, name in enumerate(names):
            self._by_key[name_key(name)].append(position)

    def position(self, name: str) -> int:
        """The column of this name, or else the only one that differs in case or outer spaces."""
        alike = self._by_key.get(name_key(name), [])
        found = [position for position in alike if self.names[position] == name] or alike
        if len(found) > 1:
            raise InputError(f"{self.owner} has {len(found)} columns named {shorten(name)}")
        if not found:
            from difflib import get_close_matches

            close = get_close_matches(name, self.names[:10_000], 1)
            hint = f"Did you mean {shorten(close[0])}?" if close else self._listing()
            raise InputError(f"{self.owner} has no column {shorten(name)}. {hint}")
        return found[0]

    def is_name(self, selection: Selection) -> bool:
        """Whether these words, taken whole, are the name of a column."""
        return isinstance(selection, str) and self._has(selection)

    def resolve(self, selection: Selection) -> list[int]:
        """As ``select``, but a column's name also wins over a count.

        Only labels are commonly counted, so only for them is ``3`` in doubt.
        """
        if self.is_name(selection):
            return [self.position(str(selection))]
        return self.select(selection)

    def select(self, selection: Selection | None) -> list[int]:
        """The chosen positions, in the columns' own order."""
        if selection is NO_COLUMNS:
            return []
        if selection is None:
            raise InputError(
                f"name the label columns of {self.owner} with --labels (labels= in Python). "
                f"{self._listing()}"
            )
        if isinstance(selection, str) and re.fullmatch(r"[+-]?[0-9]{1,9}", selection):
            if self._has(selection):
                raise InputError(
                    f"{selection} is both a count and a column of {self.owner}. Write "
                    f"'{selection},' for the column, or a range such as 1-{abs(int(selection))}"
                )
            selection = int(selection)
        if isinstance(selection, int):
            width = len(self.names)
            if not 0 < abs(selection) <= width:
                raise InputError(
                    f"cannot take {abs(selection):,} of the {width:,} columns of {self.owner}"
                )
            return list(range(selection) if selection > 0 else range(width + selection, width))
        if isinstance(selection, str):
            items = [selection] if self._has(selection) else selection.split(",")
            chosen = {column for item in items if item.strip() for column in self._expand(item)}
        else:
            chosen = {self.position(name) for name in selection}
        if not chosen:
            raise InputError(f"no columns of {self.owner} are named")
        return sorted(chosen)

    def _listing(self) -> str:
        shown = [shorten(name) for name in self.names[:8]]
        return f"Its columns are {first_few([*shown, *self.names[8:]], 8)}"

    def _has(self, name: str) -> bool:
        return name_key(name) in self._by_key

    def _expand(self, item: str) -> Sequence[int]:
        if self._has(item):
            return [self.position(item)]
        item = item.strip()
        if numbers := re.fullmatch(r"([0-9]{1,9}|first)-([0-9]{1,9}|last)", item):
            first = 1 if numbers[1] == "first" else int(numbers[1])
            last = len(self.names) if numbers[2] == "last" else int(numbers[2])
            if not 1 <= first <= last <= len(self.names):
                raise InputError(f"{self.owner} has columns 1-{len(self.names)}, not {item}")
            return range(first - 1, last)
        for colon in re.finditer(":", item):
            ends = item[: colon.start()], item[colon.end() :]
            if item.count(":") == 1 or all(map(self._has, ends)):
                first, last = sorted(map(self.position, ends))
                return range(first, last + 1)
        if not re.search(r"[*?[]", item):
            return [self.position(item)]
        exact, loose = re.compile(translate(item)), re.compile(translate(name_key(item)))
        matches = [column for column, name in enumerate(self.names) if exact.match(name.strip())]
        matches = matches or [c for c, name in enumerate(self.names) if loose.match(name_key(name))]
        if not matches:
            raise InputError(f"no column of {self.owner} matches {shorten(item)}")
        return matches


def only_name(names: Sequence[str], selection: str) -> str:
    """The one of the ``names`` that ``selection`` chose, where a single column is needed."""
    if len(names) == 1:
        return names[0]
    listed = first_few([shorten(name) for name in names], 3)
    problem = f"one column is needed, but {shorten(selection)} selects {len(names):,}: {listed}"
    if selection.isdecimal():
        problem += f". For column {selection} alone, write {selection}-{selection}"
    raise InputError(problem)


def is_positional(selection: Selection | None) -> bool:
    """Whether it would fit any header, and so also a row that was mistaken for one."""
    numbers = r"[+-]?[0-9]+|([0-9]+|first)-([0-9]+|last)(,.*)?"
    return re.fullmatch(numbers, str(selection)) is not None


def name_key(name: str) -> str:
    """What stays of a name through changes of case, outer spaces and Unicode composition."""
    return normalize("NFKC", name).strip().casefold()
