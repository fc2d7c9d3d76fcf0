"""The parts that were asked for, in whole numbers so that 0.1 × 30 is exactly 3."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.pickling import Stored


@dataclass(frozen=True)
class FoldsAndTest:
    """A test part, as a fraction or a number of rows, and equal folds of the other rows."""

    n_folds: Any
    test_size: Any

    def shares(self, n_rows: int) -> dict[str, Any]:
        if not isinstance(self.n_folds, numbers.Integral):
            raise InputError(f"test_size goes with a number of folds, not with {self.n_folds!r}")
        n_folds, size = int(self.n_folds), self.test_size
        _check_count(n_folds, n_rows)
        row_count("test_size", size, n_rows - n_folds, round_up=True)
        test = Fraction(int(size), n_rows) if size >= 1 else _fraction(size)
        width = len(str(n_folds - 1))
        return {f"fold{n:0{width}}": (1 - test) / n_folds for n in range(n_folds)} | {"test": test}


PartsRequest = int | Sequence[float] | Mapping[str, float] | NDArray[Any] | FoldsAndTest

# Keeps the square of a total inside 64 bits.
_MAX_TOTAL = 10**9
_SUM_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Parts(Stored):
    """Part ``j`` has the proportion ``weights[j] / total``, and ``sizes[j]`` rows once rounded."""

    weights: NDArray[np.int64]
    total: int
    sizes: NDArray[np.int64]
    names: tuple[str, ...] | None = None
    held_out: bool = False
    """Whether the last part is a test part, on which the folds before it never train."""

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def equal(self) -> bool:
        return self.total == len(self.weights)

    @property
    def proportions(self) -> tuple[float, ...]:
        return tuple((self.weights / self.total).tolist())

    @property
    def request(self) -> "PartsRequest":
        """What ``as_parts`` makes these parts from, for any number of rows."""
        if self.held_out:
            return FoldsAndTest(len(self) - 1, self.proportions[-1])
        if self.names:
            return dict(zip(self.names, self.proportions, strict=True))
        return len(self) if self.equal else list(self.proportions)

    def title(self, part: int) -> str:
        return f"part {self.names[part]!r}" if self.names else f"part {part}"

    def share(self, weights: Any, counts: Any) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """``divmod(weights * counts, total)``, even where that product would not fit 64 bits."""
        wholes, rest = np.divmod(counts, np.int64(self.total))
        floor, remainder = np.divmod(weights * rest, self.total)
        return floor + weights * wholes, remainder

    def rounding(self, counts: Any) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The floor and the ceiling of each part's share of ``counts``: parts × counts."""
        floor, remainder = self.share(self.weights.reshape(-1, *[1] * np.ndim(counts)), counts)
        return floor, floor + (remainder > 0)


def as_parts(request: PartsRequest, n_rows: int) -> Parts:
    """From a number of folds, or from proportions, percentages or row counts, perhaps by name."""
    names, held_out = None, isinstance(request, FoldsAndTest)
    if isinstance(request, FoldsAndTest):
        request = request.shares(n_rows)
    if isinstance(request, Mapping):
        names, request = tuple(map(str, request)), list(request.values())
        if len(set(names)) < len(names) or "" in names:
            raise InputError(f"each part needs a name of its own, but they are {list(names)}")
    if isinstance(request, numbers.Integral):
        _check_count(int(request), n_rows)
        weights = np.ones(int(request), np.int64)
    else:
        weights = _weights(request, n_rows)
    total = int(weights.sum())
    sizes, remainders = np.divmod(weights * n_rows, total)
    sizes[(-remainders).argsort(kind="stable")[: n_rows - sizes.sum()]] += 1
    if not sizes.all():
        part = int(sizes.argmin())
        raise InputError(
            f"part {part} would be empty: its proportion, {weights[part] / total:g}, "
            f"is {weights[part] * n_rows / total:g} of the {n_rows} rows"
        )
    return Parts(weights, total, sizes, names, held_out)


def stored_request(report: dict[str, Any], parts: PartsRequest) -> PartsRequest:
    """The parts of a stored split, whose names alone do not say that its test part is held out."""
    proportions = report["proportions"]
    return FoldsAndTest(len(proportions) - 1, proportions[-1]) if report.get("held_out") else parts


def row_count(name: str, size: Any, n_rows: int, *, round_up: bool) -> int:
    """The rows that a whole number, or a fraction of ``n_rows``, stands for."""
    if isinstance(size, numbers.Integral) and 1 <= int(size) <= n_rows:
        return int(size)
    if isinstance(size, numbers.Real) and 0 < float(size) < 1:
        share = _fraction(size) * n_rows
        return max(1, math.ceil(share)) if round_up else math.floor(share)
    raise InputError(
        f"{name} must be a fraction between 0 and 1, or a whole number from 1 to {n_rows}, "
        f"not {size!r}"
    )


def _fraction(value: Any) -> Fraction:
    # A float32 prints as the decimal that its user typed, though it does not equal it.
    return Fraction(str(value)).limit_denominator(10**7)


def _check_count(n_parts: int, n_rows: int) -> None:
    if n_parts < 2:
        raise InputError(f"a split needs at least 2 parts, not {n_parts}")
    if n_parts > n_rows:
        raise InputError(f"cannot make {n_parts} parts from {n_rows} rows")


def _weights(request: Any, n_rows: int) -> NDArray[np.int64]:
    values: list[Any] = list(request) if isinstance(request, Iterable) else []
    if not values or not all(isinstance(value, numbers.Real) for value in values):
        raise InputError(
            "the parts must be a whole number of folds, proportions such as (0.8, 0.2), "
            f"or row counts, not {request!r}"
        )
    _check_count(len(values), n_rows)
    shown = ", ".join(f"{float(value):.10g}" for value in values)
    if not all(0 < value < math.inf for value in values):
        raise InputError(f"every proportion or row count must be above 0, but they are {shown}")
    total, are_whole = float(sum(values)), all(value == int(value) for value in values)
    if are_whole and total in (n_rows, 100):
        whole = [int(value) for value in values]
    elif are_whole:
        raise InputError(
            f"the row counts {shown} sum to {int(total)}, but there are {n_rows} rows. Give counts "
            "that sum to that, percentages that sum to 100, or proportions that sum to 1"
        )
    else:
        unit = 100 if abs(total / 100 - 1) <= _SUM_TOLERANCE else 1
        if abs(total / unit - 1) > _SUM_TOLERANCE:
            raise InputError(f"the proportions {shown} sum to {total:.10g}, not to 1 or 100")
        fractions = [_fraction(value) / unit for value in values]
        scale = min(math.lcm(*(fraction.denominator for fraction in fractions)), _MAX_TOTAL)
        whole = [round(fraction * scale) for fraction in fractions]
    return np.array(whole, np.int64) // math.gcd(*whole)
