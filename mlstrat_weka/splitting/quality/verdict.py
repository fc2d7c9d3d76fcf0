"""The verdict on a split: a leak, a doubt, or clean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.splitting.groups import Groups, divided, joined, most_repeat
from mlstrat_weka.splitting.keys import Codes, Duplicates, Keys, shown_key
from mlstrat_weka.splitting.quality.measures import LEAKS
from mlstrat_weka.splitting.resolving import Resolved

Verdict = Literal["leak", "doubt", "clean"]
WORST_FIRST: tuple[Verdict, ...] = ("leak", "doubt", "clean")

_N_EXAMPLES = 3
_OTHERWISE = "If not, pass --independent (independent=True)."


@dataclass(frozen=True)
class Evidence:
    """What only the data set can tell. A split of bare labels has none."""

    compared: Sequence[str] = ()
    """The columns in which duplicates were looked for."""
    is_unreadable: bool = False
    are_copies: bool = False
    """Whether duplicates were declared to be copies of one thing."""
    hiding: Sequence[str] = ()
    hidden: Codes | None = None
    """The duplicates that there are without the ``hiding`` columns."""
    possible_groups: Mapping[str, Codes] = field(default_factory=dict)
    has_own_ids: bool = True
    """False for ids that only a stored split has, which therefore cannot repeat."""
    places: Mapping[int, str] = field(default_factory=dict)
    texts: Mapping[int, str] = field(default_factory=dict)
    """For the rows that serve as examples: where each is, and its text if it has one."""


@dataclass(frozen=True)
class Judgement:
    resolved: Resolved
    assignment: NDArray[np.intp]
    evidence: Evidence

    @property
    def verdict(self) -> Verdict:
        if self.leaks:
            return "leak"
        if self.doubts:
            return "doubt"
        return "clean"

    @cached_property
    def checked(self) -> list[str]:
        """The checks that could have failed."""
        resolved, names = self.resolved, []
        if any(len(column.values) for column in resolved.group_columns):
            names.append("groups")
        if resolved.ids is not None and self.evidence.has_own_ids:
            names.append("ids")
        if self.duplicates is not None:
            names.append("duplicates")
        if resolved.fixed is not None and (resolved.fixed >= 0).any():
            names.append("fixed rows")
        return names

    @cached_property
    def duplicates(self) -> Codes | None:
        """None unless equal rows in several parts would be a leak or a doubt."""
        if self.resolved.duplicates is None:
            return None
        numbers = self.resolved.duplicates.codes
        if self.evidence.are_copies or may_be_copies(numbers, self.resolved):
            return numbers
        return None

    @cached_property
    def leaks(self) -> list[str]:
        """A paragraph for each kind."""
        resolved, found = self.resolved, []
        if resolved.groups is not None:
            found.append(self._divided("groups", resolved.groups.codes))
        if resolved.ids is not None:
            found.append(self._divided("ids", resolved.ids.codes))
        if self.duplicates is not None and self.evidence.are_copies:
            found.append(self._divided("duplicates", self.duplicates))
        if len(self._moved):
            opening = f"Fixed rows that are in another part: {len(self._moved):,}"
            names = [self._row_name(row) for row in self._moved[:_N_EXAMPLES].tolist()]
            found.append(_listed(opening, names, len(self._moved)))
        return list(filter(None, found))

    @cached_property
    def doubts(self) -> list[str]:
        """A paragraph for each sign of a leak, which ends with the flag for either answer."""
        if self.resolved.independent:
            return []
        found = [self._of_duplicates(), self._of_hidden_duplicates(), self._of_columns()]
        if self.evidence.is_unreadable:
            found.append(
                "The features could not be read, so duplicates may be in several parts. Mend the "
                "file, or pass --independent (independent=True) if no row is a copy of another."
            )
        elif not self.checked:
            found.append(
                "There are no groups, ids or features to compare, so no leak could be found. If "
                f"some rows belong together, name their groups or ids. {_OTHERWISE}"
            )
        return list(filter(None, found))

    @cached_property
    def ties(self) -> Groups | None:
        """The groups, ids and duplicates that hold some rows together."""
        columns = list(self.resolved.group_columns)
        ids = self.resolved.ids
        if ids is not None and not ids.are_distinct:
            columns.append(ids)
        if self.duplicates is not None and repeat(self.duplicates):
            columns.append(keys_of(Duplicates(), self.duplicates))
        return joined(columns)

    def example_rows(self) -> list[int]:
        """The rows that the text may name."""
        rows = self._moved[:_N_EXAMPLES].tolist()
        for numbers in (self.duplicates, self.evidence.hidden):
            if numbers is not None:
                for number in divided(numbers, self.assignment)[:_N_EXAMPLES].tolist():
                    rows += self._twins(numbers, number)
        return list(rows)

    def lines(self) -> list[str]:
        lines = [self.headline(), *self.leaks, *self.doubts]
        if self.duplicates is not None and self.evidence.compared:
            lines.append(f"Looked for duplicates in {first_few(self.evidence.compared, 3)}.")
        elif self.resolved.duplicates is not None and self.duplicates is None:
            lines.append(self._why_duplicates_do_not_count())
        unchecked = [kind for kind in LEAKS if kind not in self.checked]
        if unchecked and self.checked:
            lines.append(f"Not checked: {', '.join(unchecked)}.")
        return lines

    def headline(self) -> str:
        if self.verdict == "leak":
            return "Verdict: leak. Scores on this split may be too good."
        if self.verdict == "doubt":
            return "Verdict: doubt. Only you can tell whether this split leaks."
        if self.checked:
            return f"Verdict: clean. Checked: {', '.join(self.checked)}."
        return "Verdict: clean, since the rows were declared independent. Nothing was checked."

    def _why_duplicates_do_not_count(self) -> str:
        if self.resolved.independent:
            return "Equal rows do not count, since the rows were declared independent."
        return (
            "Equal rows do not count: most rows have one, so the features seem only to describe "
            "them. If they are copies, pass --group-duplicates."
        )

    def _of_duplicates(self) -> str:
        if self.duplicates is None or self.evidence.are_copies:
            return ""
        found = self._divided("duplicates", self.duplicates)
        if not found:
            return ""
        return (
            f"{found}\nIf they are copies of one thing, pass --group-duplicates (as groups in "
            f"Python). {_OTHERWISE}"
        )

    def _of_hidden_duplicates(self) -> str:
        if self.evidence.hidden is None:
            return ""
        names = first_few([shorten(name) for name in self.evidence.hiding])
        found = self._divided("duplicates", self.evidence.hidden)
        return (
            f"Some rows are equal but for {names}, which may only name them.\n"
            f"{found}\nIf they are copies of one thing, name that with --id or --ignore, and pass "
            f"--group-duplicates. {_OTHERWISE}"
        )

    def _of_columns(self) -> str:
        if knows_groups(self.resolved):
            return ""
        lines = []
        for name, codes in self.evidence.possible_groups.items():
            count = len(divided(codes, self.assignment))
            if count:
                lines.append(f"  {shorten(name)}: {count:,} of its {codes.max() + 1:,} values")
        if not lines:
            return ""
        if len(lines) > _N_EXAMPLES:
            lines[_N_EXAMPLES:] = [f"  and {len(lines) - _N_EXAMPLES} more"]
        opening = "Columns that may hold groups have values in more than one part:"
        advice = (
            f"If rows with one value belong together, pass the column as --groups. {_OTHERWISE}"
        )
        return "\n".join([opening, *lines, advice])

    @cached_property
    def _moved(self) -> NDArray[np.intp]:
        fixed = self.resolved.fixed
        if fixed is None:
            return np.empty(0, np.intp)
        return np.flatnonzero((fixed >= 0) & (fixed != self.assignment))

    def _divided(self, kind: str, codes: Codes) -> str:
        """Empty if nothing of this kind is in two parts."""
        leaking = divided(codes, self.assignment)
        if not len(leaking):
            return ""
        opening = (
            f"{LEAKS[kind]} that are in more than one part: {len(leaking):,}, with "
            f"{np.isin(codes, leaking).sum():,} rows"
        )
        names = [self._name(kind, codes, code) for code in leaking[:_N_EXAMPLES].tolist()]
        return _listed(opening, names, len(leaking))

    def _name(self, kind: str, codes: Codes, code: int) -> str:
        groups, ids, given = self.resolved.groups, self.resolved.ids, self.resolved.duplicates
        if kind == "groups" and groups is not None:
            return groups.title(code)
        if kind == "ids" and ids is not None:
            return shown_key(ids.values[code])
        twins = self._twins(codes, code)
        pair = " = ".join(map(self._row_name, twins))
        text = self.evidence.texts.get(twins[0])
        # A caller may give the texts themselves as the duplicates.
        if given is not None and given.columns and isinstance(given.names[code], str):
            text = given.names[code]
        if text is None:
            return pair
        return f"{shorten(text)}: {pair}"

    def _twins(self, codes: Codes, code: int) -> list[int]:
        """Two rows with this code, in different parts."""
        rows = np.flatnonzero(codes == code)
        is_elsewhere = self.assignment[rows] != self.assignment[rows[0]]
        return [int(rows[0]), int(rows[is_elsewhere.argmax()])]

    def _row_name(self, row: int) -> str:
        ids = self.resolved.ids
        if ids is not None:
            return shown_key(ids.values[ids.codes[row]])
        return self.evidence.places.get(row, f"row {row}")


def knows_groups(resolved: Resolved) -> bool:
    """Whether some rows are in one group. That duplicates are copies says nothing of patients."""
    columns = [one for one in resolved.group_columns if not isinstance(one.source, Duplicates)]
    return any(repeat(column.alike_codes) for column in columns)


def may_be_copies(numbers: Codes, resolved: Resolved) -> bool:
    """Whether equal rows are in doubt. An age and a sex beside known patients only describe."""
    if resolved.independent:
        return False
    return not (knows_groups(resolved) and most_repeat(numbers))


def repeat(codes: Codes) -> bool:
    """Whether any two rows have one code."""
    return bool(np.bincount(codes[codes >= 0]).max(initial=0) > 1)


def keys_of(source: str | Duplicates, codes: Codes) -> Keys:
    """For groups whose values are not needed."""
    return Keys(source, codes, range(codes.max() + 1))


def _listed(opening: str, names: Sequence[str], count: int) -> str:
    if count > len(names):
        opening += ", such as"
    return "\n  ".join([f"{opening}:", *names])
