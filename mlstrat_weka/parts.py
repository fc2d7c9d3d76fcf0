"""The parts that were asked for, in whole numbers so that 0.1 × 30 is exactly 3."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError

PartsRequest = int | Sequence[float] | NDArray[Any]

# Keeps weight × count inside 64 bits.
_MAX_TOTAL = 10**9
_SUM_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Parts:
    """Part ``j`` has the proportion ``weights[j] / total``, and ``sizes[j]`` rows once rounded."""

    weights: NDArray[np.int64]
    total: int
    sizes: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def equal(self) -> bool:
        return self.total == len(self.weights)

    @property
    def proportions(self) -> tuple[float, ...]:
        return tuple((self.weights / self.total).tolist())

    def rounding(self, counts: Any) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The floor and the ceiling of each part's share of ``counts``: parts × counts."""
        floor, remainder = np.divmod(np.multiply.outer(self.weights, counts), self.total)
        return floor, floor + (remainder > 0)


def as_parts(request: PartsRequest, n_rows: int) -> Parts:
    """From a number of folds, proportions that sum to 1, or row counts that sum to ``n_rows``."""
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
    return Parts(weights, total, sizes)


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
    if all(value == int(value) for value in values):
        if sum(values) != n_rows:
            raise InputError(
                f"the row counts {shown} sum to {int(sum(values))}, but there are {n_rows} rows. "
                "Give counts that sum to that, or proportions that sum to 1"
            )
        whole = [int(value) for value in values]
    else:
        if abs(sum(values) - 1) > _SUM_TOLERANCE:
            raise InputError(f"the proportions {shown} sum to {float(sum(values)):.10g}, not to 1")
        fractions = [_fraction(value) for value in values]
        scale = min(math.lcm(*(fraction.denominator for fraction in fractions)), _MAX_TOTAL)
        whole = [round(fraction * scale) for fraction in fractions]
    return np.array(whole, np.int64) // math.gcd(*whole)
