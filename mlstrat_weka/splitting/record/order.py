"""Tells from their labels whether rows are still in the order in which they were split."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels

_ROWS_AT_ONCE = 2**17
_BINS = 64
_MOST_PROBES = 8
_FEWEST_ROWS = 8
"""A label with fewer positives or negatives could be corrected beyond recognition."""
_LEAST_CORRELATION = 0.3
"""Other rows give about 0, and a label of which one cell in ten was corrected gives 0.5 or more."""
_MOST_MOVED_PER_CHANGE = 12
_FEWEST_LABELSETS = 8
"""Among fewer, corrections often cancel each other, and then look like rows that have moved."""


class Probe(NamedTuple):
    """One label's positives in each bin. A row's bin is drawn from its position."""

    label: int
    name: str
    positives: str


class Tally(NamedTuple):
    """Of a hash of each row: their sum, and how many of them fall in each bin."""

    digest: str
    counts: str

    def distance(self, other: "Tally") -> int:
        """About twice the number of rows whose hash is another."""
        return int(((_numbers(self.counts) - _numbers(other.counts)) ** 2).sum())


@dataclass(frozen=True)
class RowOrder:
    """It has a fixed size, so a stored split can keep it without keeping the labels."""

    in_order: Tally
    """Of each row's labelset together with its position."""
    in_any_order: Tally
    """Of the labelsets alone."""
    n_labels: int
    probes: tuple[Probe, ...]

    @classmethod
    def of(cls, labels: Labels) -> "RowOrder":
        rarer_side = np.minimum(labels.counts, labels.n_rows - labels.counts)
        best = (-rarer_side).argsort(kind="stable")[:_MOST_PROBES]
        probed = [label for label in best.tolist() if rarer_side[label] >= _FEWEST_ROWS]
        probes = [
            Probe(label, labels.names[label], _as_text(positives))
            for label, positives in zip(probed, _binned(labels, probed)[0], strict=True)
        ]
        return cls(*_tallies(labels), labels.n_labels, tuple(probes))

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "RowOrder":
        probes = tuple(Probe(*probe) for probe in content["probes"])
        in_order, in_any_order = Tally(*content["in_order"]), Tally(*content["in_any_order"])
        for counts in (in_order.counts, in_any_order.counts, *(one.positives for one in probes)):
            if len(_numbers(counts)) != _BINS:
                raise ValueError(counts)
        return cls(in_order, in_any_order, content["n_labels"], probes)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def objection(self, labels: Labels) -> str | None:
        """Why as many rows with these labels are other rows. Corrections are no objection."""
        in_order, in_any_order = _tallies(labels)
        if in_order == self.in_order:
            return None
        if in_any_order == self.in_any_order:
            return "the same labels in another order"
        # A correction changes a row's labelset and the stock of labelsets alike. A row that is
        # taken out or put in barely changes the stock, but shifts all the rows after it.
        n_moved = self.in_order.distance(in_order)
        n_changed = self.in_any_order.distance(in_any_order) + 1
        is_varied = np.count_nonzero(_numbers(in_any_order.counts)) >= _FEWEST_LABELSETS
        if is_varied and n_moved >= _MOST_MOVED_PER_CHANGE * n_changed:
            return "nearly the same labels, of which many are in other places"
        correlations = sorted(self._correlations(labels))
        if correlations and correlations[len(correlations) // 2] < _LEAST_CORRELATION:
            return "labels that agree with the earlier ones no better than those of other rows"
        return None

    def _correlations(self, labels: Labels) -> list[float]:
        """Of each probed label, then and now. That of the bins estimates that of the rows."""
        found = {}
        for probe in self.probes:
            label = self._label_of(probe, labels)
            if label is not None:
                found[label] = _numbers(probe.positives)
        binned, sizes = _binned(labels, list(found))
        correlations = []
        for pair in zip(found.values(), binned, strict=True):
            then, now = (counts - sizes * (counts.sum() / sizes.sum()) for counts in pair)
            scale = np.linalg.norm(then) * np.linalg.norm(now)
            if scale > 0:
                correlations.append(float(then @ now / scale))
        return correlations

    def _label_of(self, probe: Probe, labels: Labels) -> int | None:
        # The labels of an array are named by position, which means nothing in another width.
        is_position = probe.name == str(probe.label)
        if probe.name in labels.names and not is_position:
            return labels.names.index(probe.name)
        if labels.n_labels == self.n_labels:
            return probe.label
        return None


def _tallies(labels: Labels) -> tuple[Tally, Tally]:
    """Of the labelsets in their order, and in any order."""
    # A label that no row has gets no number, since later rows may have brought it.
    hashes = _mixed((labels.counts > 0).cumsum())
    sums = [0, 0]
    counts = np.zeros((2, _BINS), np.int64)
    for rows, ends in _blocks(labels):
        running = np.zeros(ends[-1] - ends[0] + 1, np.uint64)
        hashes[labels.indices[ends[0] : ends[-1]]].cumsum(out=running[1:])
        labelsets = _mixed(np.diff(running[ends - ends[0]]))
        placed = _mixed(labelsets + rows.astype(np.uint64))
        for kind, of_rows in enumerate((placed, labelsets)):
            sums[kind] = (sums[kind] + int(of_rows.sum())) % 2**64
            counts[kind] += np.bincount(_bins_of(of_rows), minlength=_BINS)
    in_order = Tally(f"{sums[0]:016x}", _as_text(counts[0]))
    return in_order, Tally(f"{sums[1]:016x}", _as_text(counts[1]))


def _binned(labels: Labels, chosen: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The positives of the chosen labels in each bin, and the rows in each bin."""
    place_of = np.full(labels.n_labels, len(chosen), np.int64)
    place_of[chosen] = np.arange(len(chosen))
    table = np.zeros((len(chosen) + 1) * _BINS, np.int64)
    sizes = np.zeros(_BINS, np.int64)
    for rows, ends in _blocks(labels):
        bins = _bins_of(_mixed(rows))
        places = place_of[labels.indices[ends[0] : ends[-1]]]
        table += np.bincount(places * _BINS + bins.repeat(np.diff(ends)), minlength=len(table))
        sizes += np.bincount(bins, minlength=_BINS)
    return table.reshape(-1, _BINS)[:-1], sizes


def _blocks(labels: Labels) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Some rows at a time, with the bounds of their entries."""
    for start in range(0, labels.n_rows, _ROWS_AT_ONCE):
        stop = min(start + _ROWS_AT_ONCE, labels.n_rows)
        yield np.arange(start, stop, dtype=np.int64), labels.indptr[start : stop + 1]


def _bins_of(hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
    return (hashes % np.uint64(_BINS)).astype(np.int64)


def _as_text(counts: NDArray[np.int64]) -> str:
    """A list would take a line of ``report.json`` for each number."""
    return " ".join(map(str, counts.tolist()))


def _numbers(text: str) -> NDArray[np.int64]:
    return np.array([int(word) for word in text.split()], np.int64)


def _mixed(numbers: NDArray[Any]) -> NDArray[np.uint64]:
    """SplitMix64's hash of each number. Stored splits depend on it, so it never changes."""
    bits = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed: NDArray[np.uint64] = bits ^ (bits >> np.uint64(31))
    return mixed
