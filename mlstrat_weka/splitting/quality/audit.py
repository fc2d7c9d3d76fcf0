"""The audit of a split made elsewhere: its verdict, the labels that a side lacks, its balance."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.fixed import for_whole_groups
from mlstrat_weka.splitting.groups import Groups, divided
from mlstrat_weka.splitting.keys import Codes
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.quality.measures import FilledCells, Quality, off_by
from mlstrat_weka.splitting.quality.verdict import Judgement
from mlstrat_weka.splitting.roles import Role
from mlstrat_weka.splitting.shares import shared_out

# A further random split lies between the least and the most of 39 others 19 times in 20.
_DRAWS, _FEWEST_DRAWS, _DRAWN_CELLS = 39, 5, 20_000_000
# Another seed may do a little better, which is no reason to split again.
_CLEARLY_FEWER = 0.9


@dataclass(frozen=True)
class Audit:
    judgement: Judgement
    parts: Parts
    quality: Quality
    ties: Groups | None
    """The groups that a new split would keep whole."""
    _: KW_ONLY
    titles: Sequence[str] = ()
    """What to call the parts, such as their files."""
    pairs: Sequence[str] = ()
    """A line for each pair of files, if this is the worst of several."""
    command: str | None = None
    """It makes the new split. Without one, the report gives a call."""
    has_unknown_fixed_rows: bool = False
    least_misplaced: int | None = None
    """What the method optimized reaches with the same parts and ties, if it was tried."""

    @property
    def labels(self) -> Labels:
        return self.judgement.resolved.labels

    def text(self) -> str:
        headline, *findings = self.judgement.lines()
        lacking = self._lack_lines() or ["Every part has every label that occurs."]
        return "\n".join([headline, *self.pairs, *findings, *lacking, self._balance_line()])

    def closing(self) -> str:
        """How to make a better split. Empty if a new one would be no better."""
        purpose = self._purpose()
        if not purpose:
            return ""
        try:
            self.fixed_parts()
        except InputError as obstacle:
            return f"No new split would help: {obstacle}."
        lines = [f"{purpose}:", self.command or self._call()]
        if self.has_unknown_fixed_rows:
            lines.insert(0, "Some rows were fixed. To keep them so, add --extend or --fixed below.")
        largest = 1 if self.ties is None else np.bincount(self.ties.codes).max()
        if largest > self.parts.sizes.min():
            lines.insert(0, f"{largest:,} rows belong together, so a new split may miss the sizes.")
        return "\n".join(lines)

    def fixed_parts(self) -> Codes | None:
        """Those of the new split. It raises if no split can keep both them and the ties."""
        fixed = self.judgement.resolved.fixed
        if self.ties is None:
            return fixed
        if len(self.ties.names) < len(self.parts):
            raise InputError(f"too many rows belong together for {len(self.parts)} parts")
        if fixed is None:
            return None
        try:
            return for_whole_groups(fixed, self.ties, self.parts)
        except InputError:
            raise InputError("rows that belong together are fixed to different parts") from None

    def misplaced(self, assignment: NDArray[np.integer]) -> int:
        return int(off_by(self._shared, assignment, self.parts).sum())

    def _purpose(self) -> str:
        judgement, misplaced = self.judgement, self.quality.misplaced
        if judgement.verdict == "leak":
            return "To make a split without this leak"
        if self.ties is not None and len(divided(self.ties.codes, judgement.assignment)):
            return "If those rows belong together, this split keeps them so"
        if self.has_unknown_fixed_rows:  # They may be why the balance is no better.
            return ""
        if self.pairs:  # One pair alone can be bettered at the cost of the others.
            can_be_bettered = misplaced > 0 and misplaced >= min(self._random_misplaced)
        elif self.least_misplaced is None:
            can_be_bettered = misplaced > self.quality.misplaced_floor
        else:
            can_be_bettered = self.least_misplaced < _CLEARLY_FEWER * misplaced
        if can_be_bettered:
            return "To make a better balanced split"
        return ""

    def _call(self) -> str:
        resolved, labels = self.judgement.resolved, self.labels
        options = {
            "ids=ids": resolved.ids is not None and resolved.ids.are_distinct,
            "groups=split.ties": self.ties is not None,
            "fixed=fixed": resolved.fixed is not None,
            "balance=balance": resolved.balance is not None,
            "independent=True": resolved.independent,
            "counts=True": labels.amounts is not None,
            'missing="unknown"': labels.unknown is not None,
        }
        arguments = ["split.labels", repr(self.parts.as_request(labels.n_rows))]
        arguments += [option for option, applies in options.items() if applies]
        return f"ms.stratify({', '.join(arguments)})"

    def _lack_lines(self) -> list[str]:
        labels, n_parts = self.labels, len(self.parts)
        cells = FilledCells(labels, self.judgement.assignment, n_parts)
        training = self.parts.having(Role.TRAIN)
        if training:
            titles = self.titles or list(map(self.parts.title, range(n_parts)))
            has = np.zeros((n_parts, labels.n_labels), bool)
            has[cells.part, cells.label] = True
            pairs = [(part, training[0]) for part in range(n_parts) if part != training[0]]
            pairs += [(other, one) for one, other in pairs]
            lacking = {
                f"{titles[one]} has and {titles[other]} lacks": has[one] & ~has[other]
                for one, other in pairs
            }
        else:
            holders = np.bincount(cells.label, minlength=labels.n_labels)
            lacking = {
                "one part has and all the others lack": holders == 1,
                "some parts lack": (holders > 1) & (holders < n_parts),
            }
        lines = []
        for phrase, mask in lacking.items():
            names = [labels.names[one] for one in np.flatnonzero(mask).tolist()]
            if names:
                lines.append(f"Labels that {phrase}: {len(names):,} ({first_few(names)}).")
        return lines

    def _balance_line(self) -> str:
        misplaced = self.quality.misplaced
        least, most = min(self._random_misplaced), max(self._random_misplaced)
        if self.quality.exact:
            rank = "as good as can be"
        elif misplaced == 0:
            rank = "good, but the sizes are off"
        elif misplaced < least:
            rank = "better than that of a random split"
        elif misplaced > most:
            rank = "worse than that of a random split"
        else:
            rank = "like that of a random split"
        kept = "sizes" if self.ties is None else "sizes and groups"
        line = (
            f"The balance is {rank}: {misplaced:,} misplaced. "
            f"Random splits of these {kept} misplace {least:,} to {most:,}"
        )
        if self.least_misplaced is not None:
            line += f", and the method optimized {self.least_misplaced:,}"
        return f"{line}."

    @cached_property
    def _random_misplaced(self) -> list[int]:
        return list(map(self.misplaced, self._random_splits()))

    def _random_splits(self) -> Iterator[NDArray[np.intp]]:
        """Each draw shuffles the groups, and cuts them where the sizes are met most nearly."""
        owners = np.arange(self.labels.n_rows) if self.ties is None else self.ties.codes
        sizes, ends, rng = np.bincount(owners), self.parts.sizes.cumsum(), np.random.default_rng(0)
        affordable = _DRAWN_CELLS // (len(self._shared.indices) + 1)
        for _ in range(min(_DRAWS, max(_FEWEST_DRAWS, affordable))):
            order = rng.permutation(len(sizes))
            part_of = np.empty_like(order)
            part_of[order] = ends.searchsorted(sizes[order].cumsum() - sizes[order] / 2)
            yield part_of[owners]

    @cached_property
    def _shared(self) -> Labels:
        return shared_out(self.labels)
