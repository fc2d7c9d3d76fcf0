"""The verdict on a split made elsewhere: its leaks, the labels that a side lacks, its balance."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.groups import Groups, divided, joined
from mlstrat_weka.splitting.keys import Duplicates, Keys
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.quality.measures import LEAKS, FilledCells, Quality, off_by, sharers
from mlstrat_weka.splitting.resolving import Resolved
from mlstrat_weka.splitting.roles import Role, part_name_in
from mlstrat_weka.splitting.shares import shared_out

# A further random split lies between the least and the most of 39 others 19 times in 20.
_DRAWS, _FEWEST_DRAWS, _DRAWN_CELLS = 39, 5, 20_000_000
_NAMED_LEAKS = 3


@dataclass(frozen=True)
class Audit:
    resolved: Resolved
    assignment: NDArray[np.intp]
    parts: Parts
    quality: Quality
    _: KW_ONLY
    titles: Sequence[str] = ()
    """What to call the parts, such as their files."""
    place_of: Callable[[int], str] = "row {}".format
    features: Sequence[str] = ()
    """The columns in which duplicates were compared."""
    least_misplaced: int | None = None
    """What the method optimized reaches with the same parts and ties, if it was tried."""

    @property
    def labels(self) -> Labels:
        return self.resolved.labels

    def verdict(self) -> str:
        checked, quality = sharers(self.resolved), self.quality
        unchecked = [kind for kind in LEAKS if kind not in checked]
        if leaks := self._leak_lines():
            lines = ["Verdict: this split leaks, so scores on it may be too good.", *leaks]
        elif checked:
            lines = [f"Verdict: no leak of {', '.join(checked)}."]
        else:
            lines = ["Verdict: on labels and balance alone."]
        if self.features:
            advice = "If one of them is a row's name, pass it as --id."
            if quality.leaks["duplicates"]:
                advice = "If they do not identify a row, leave them out with --ignore."
            lines.append(f"Looked for duplicates in {first_few(self.features, 3)}. {advice}")
        if unchecked:
            lines.append(f"Not checked for leaks: {', '.join(unchecked)}.")
        if quality.moved_rows:
            lines.append(f"Fixed rows that are in another part: {quality.moved_rows:,}.")
        lines += self._lack_lines() or ["Every part has every label that occurs."]
        return "\n".join([*lines, self._balance_line()])

    @cached_property
    def repeating(self) -> dict[str, NDArray[np.int64]]:
        """The groups, ids and duplicates that tie some rows together."""
        found = sharers(self.resolved)
        return {kind: codes for kind, codes in found.items() if np.bincount(codes).max() > 1}

    @cached_property
    def ties(self) -> Groups | None:
        """The groups that a clean split keeps whole."""
        columns = list(self.resolved.group_columns)
        for kind, codes in self.repeating.items():
            if kind != "groups":
                source = Duplicates() if kind == "duplicates" else kind
                columns.append(Keys(source, codes, range(codes.max() + 1)))
        return joined(columns)

    def closing(self, remedy: str | None = None) -> str:
        """Ends with ``remedy``, a command, or else with a call."""
        if not self.can_be_clean:
            return f"No split into {len(self.parts)} parts is clean: too many rows belong together."
        if remedy is None:
            ties = [f"{kind!r}: {kind}" for kind in self.repeating]
            groups = f"{{{', '.join(ties)}}}" if ties[1:] else "".join(self.repeating)
            options = {
                f"groups={groups}": bool(groups),
                "balance=balance": self.resolved.balance is not None,
                "counts=True": self.labels.amounts is not None,
                'missing="unknown"': self.labels.unknown is not None,
            }
            given = "".join(f", {option}" for option, applies in options.items() if applies)
            remedy = f"ms.stratify(Y, {self.request(self.labels.n_rows)}{given})"
        largest = 1 if self.ties is None else np.bincount(self.ties.codes).max()
        doubt = f"{largest:,} rows belong together, so a clean split may miss the sizes.\n"
        doubt *= bool(largest > self.parts.sizes.min())
        return f"{doubt}To make a clean split with these proportions:\n{remedy}"

    def request(self, n_rows: int) -> int | list[float] | dict[str, float]:
        """The parts as a person would ask for them: folds, or else whole numbers if any fit."""
        parts = self.parts
        if parts.equal and not parts.names:
            return len(parts)
        whole = next((whole for whole in (100, n_rows) if whole % parts.total == 0), 0)
        shares = list(
            (parts.weights * whole // parts.total).tolist() if whole else parts.proportions
        )
        if parts.names:
            return dict(zip(parts.names, shares, strict=True))
        return [shares.pop(self._training_part or 0), *shares]

    @property
    def can_be_clean(self) -> bool:
        return self.ties is None or len(self.ties.names) >= len(self.parts)

    def _leak_lines(self) -> list[str]:
        lines = []
        for kind, codes in sharers(self.resolved).items():
            leaking = divided(codes, self.assignment)
            if len(leaking):
                shown = [self._name(kind, codes, one) for one in leaking[:_NAMED_LEAKS].tolist()]
                some = ", such as" if len(leaking) > len(shown) else ""
                lines += [
                    f"{LEAKS[kind]} that are in more than one part: {len(leaking):,}, with "
                    f"{np.isin(codes, leaking).sum():,} rows{some}:",
                    *(f"  {name}" for name in shown),
                ]
        return lines

    def _name(self, kind: str, codes: NDArray[np.int64], code: int) -> str:
        groups, ids = self.resolved.groups, self.resolved.ids
        if kind == "groups" and groups:
            return repr(groups.names[code])
        if kind == "ids" and ids:
            return repr(ids.values[code])
        rows = np.flatnonzero(codes == code)
        twins = rows[0], rows[(self.assignment[rows] != self.assignment[rows[0]]).argmax()]
        names = (repr(ids.values[ids.codes[r]]) if ids else self.place_of(int(r)) for r in twins)
        return " = ".join(names)

    @cached_property
    def _training_part(self) -> int | None:
        """None where each part is tested in turn."""
        parts = self.parts
        if self.titles:
            parts = replace(parts, names=tuple(map(part_name_in, self.titles)))
        return next(iter(parts.having(Role.TRAIN)), None)

    def _lack_lines(self) -> list[str]:
        labels, train, n_parts = self.labels, self._training_part, len(self.parts)
        cells = FilledCells(labels, self.assignment, n_parts)
        label, part = cells.label, cells.part
        holders = np.bincount(label, minlength=labels.n_labels)
        if train is None:
            lacking = {
                "one part has and all the others lack": holders == 1,
                "some parts lack": (holders > 1) & (holders < n_parts),
            }
        else:
            titles = self.titles or list(map(self.parts.title, range(n_parts)))
            has = np.zeros((n_parts, labels.n_labels), bool)
            has[part, label] = True
            tests = [(test, train) for test in range(n_parts) if test != train]
            lacking = {
                f"{titles[one]} has and {titles[other]} lacks": has[one] & ~has[other]
                for one, other in [*tests, *(pair[::-1] for pair in tests)]
            }
        lines = []
        for phrase, mask in lacking.items():
            if names := [labels.names[one] for one in np.flatnonzero(mask).tolist()]:
                lines.append(f"Labels that {phrase}: {len(names):,} ({first_few(names)}).")
        return lines

    def _balance_line(self) -> str:
        misplaced = self.quality.misplaced
        random = list(map(self.misplaced, self._random_splits()))
        if misplaced == 0:
            rank = "as good as can be" if self.quality.exact else "good, but the sizes are off"
        elif misplaced < min(random):
            rank = "better than that of a random split"
        else:
            rank = f"{'worse than' if misplaced > max(random) else 'like'} that of a random split"
        best = self.least_misplaced
        return (
            f"The balance is {rank}: {misplaced:,} misplaced. Random splits of these sizes"
            f"{' and groups' * (self.ties is not None)} misplace {min(random):,} to {max(random):,}"
            + ("." if best is None else f", and the method optimized {best:,}.")
        )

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

    def misplaced(self, assignment: NDArray[np.integer]) -> int:
        return int(off_by(self._shared, assignment, self.parts).sum())

    @cached_property
    def _shared(self) -> Labels:
        return shared_out(self.labels)
