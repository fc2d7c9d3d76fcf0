"""The parts that were asked for, in whole numbers so that 0.1 × 30 is exactly 3."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.data.selection import name_key
from mlstrat_weka.errors import InputError
from mlstrat_weka.pickling import State, Stored
from mlstrat_weka.splitting.roles import Role, holdout_roles, role_named, roles_of, usual_names

PartsRequest = int | Sequence[float] | Mapping[str, float] | NDArray[Any]

DEFAULT_FOLDS = 10
# Keeps the square of a total inside 64 bits.
_MAX_TOTAL = 10**9
_SUM_TOLERANCE = 1e-6


class Pair(NamedTuple):
    """One part to test on, with the others to train on."""

    tested: int
    unseen: tuple[int, ...] = ()
    """Parts that are neither tested nor trained on."""


@dataclass(frozen=True, eq=False)
class Parts(Stored):
    """Part ``j`` has the proportion ``weights[j] / total``, and ``sizes[j]`` rows once rounded."""

    weights: NDArray[np.int64]
    total: int
    sizes: NDArray[np.int64]
    names: tuple[str, ...] | None = None

    _version = 2

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def equal(self) -> bool:
        return self.total == len(self.weights)

    @property
    def proportions(self) -> tuple[float, ...]:
        return tuple((self.weights / self.total).tolist())

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        return roles_of(self.names, len(self), self.equal)

    @property
    def has_folds(self) -> bool:
        return Role.FOLD in self.roles

    @property
    def reserved(self) -> tuple[int, ...]:
        """The test parts, if they stand beside folds or a validation part."""
        if self.has_folds or Role.VALIDATION in self.roles:
            return self.having(Role.TEST)
        return ()

    def having(self, role: Role) -> tuple[int, ...]:
        return tuple(part for part, own in enumerate(self.roles) if own is role)

    def holdout_pair(self) -> Pair:
        """The test part, or else the validation part. Of folds it is the last."""
        roles = self.roles
        if set(roles) == {Role.FOLD}:
            roles = holdout_roles(None, len(self))
        role = Role.TEST if Role.TEST in roles else Role.VALIDATION
        candidates = [part for part, own in enumerate(roles) if own is role]
        if not candidates:
            raise InputError("every part is named for training, so none can be tested on")
        tested = candidates[-1]
        for part in candidates:
            if self.names and name_key(self.names[part]) == "test":
                tested = part
        return Pair(tested, tuple(part for part in candidates if part != tested))

    def tuning_pairs(self) -> list[Pair]:
        """What a search may score on, which is never a reserved part."""
        if self.has_folds:
            return [Pair(fold, self.reserved) for fold in self.having(Role.FOLD)]
        if self.reserved:
            *others, last = self.having(Role.VALIDATION)
            return [Pair(last, (*others, *self.reserved))]
        return [self.holdout_pair()]

    def fold_pairs(self) -> list[Pair]:
        """Each part in turn, unless the parts' names give them other roles."""
        if self.has_folds or self.is_named_holdout:
            return self.tuning_pairs()
        return [Pair(part) for part in range(len(self))]

    @property
    def are_named_for_roles(self) -> bool:
        return any(map(role_named, self.names or ()))

    @property
    def is_named_holdout(self) -> bool:
        return self.are_named_for_roles and not self.has_folds

    def with_usual_names(self) -> "Parts":
        """Two or three parts with no names get those of a hold-out."""
        return replace(self, names=self.names or usual_names(len(self)))

    def resized(self, n_rows: int) -> "Parts":
        """The same proportions of another number of rows."""
        _check_count(len(self), n_rows)
        return _parts_of(self.weights, self.names, n_rows)

    def as_request(self, n_rows: int) -> int | list[float] | dict[str, float]:
        """The parts as a person would ask for them: folds, or else whole numbers if any fit."""
        if self.equal and not self.names:
            return len(self)
        shares = list(self.proportions)
        for whole in (n_rows, 100):
            if whole % self.total == 0:
                shares = (self.weights * (whole // self.total)).tolist()
        if self.names:
            return dict(zip(self.names, shares, strict=True))
        return shares

    def listing(self) -> str:
        """For a message."""
        if self.names:
            return first_few(self.names, 7)
        return f"{len(self)} {'folds' if self.equal else 'parts'}"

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

    def __getstate__(self) -> State:
        state = super().__getstate__()
        state.pop("roles", None)
        return state

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        state.pop("held_out", None)  # The names say it.
        return state


def as_parts(request: PartsRequest | Parts, n_rows: int, test_size: Any = None) -> Parts:
    """From a number of folds, or from proportions, percentages or row counts, perhaps by name.

    With ``test_size``, a test part is set aside, and the folds share the other rows.
    """
    if test_size is not None:
        request = _folds_and_test(request, test_size, n_rows)
    if isinstance(request, numbers.Integral):
        _check_count(int(request), n_rows)
        return _parts_of(np.ones(int(request), np.int64), None, n_rows)
    if isinstance(request, Parts):
        return request.resized(n_rows)
    if not isinstance(request, Mapping):
        return _parts_of(_weights(request, n_rows), None, n_rows)
    names = tuple(map(str, request))
    if len(set(names)) < len(names) or "" in names:
        raise InputError(f"each part needs a name of its own, but they are {list(names)}")
    return _parts_of(_weights(list(request.values()), n_rows), names, n_rows)


def _folds_and_test(folds: Any, test_size: Any, n_rows: int) -> dict[str, Any]:
    if not isinstance(folds, numbers.Integral):
        raise InputError(f"test_size goes with a number of folds, not with {folds!r}")
    n_folds = int(folds)
    _check_count(n_folds, n_rows)
    row_count("test_size", test_size, n_rows - n_folds, round_up=True)
    test = _fraction(test_size)
    if test >= 1:
        test /= n_rows
    width = len(str(n_folds - 1))
    shares = {f"fold{number:0{width}}": (1 - test) / n_folds for number in range(n_folds)}
    return shares | {"test": test}


def _parts_of(weights: NDArray[np.int64], names: tuple[str, ...] | None, n_rows: int) -> Parts:
    total = int(weights.sum())
    sizes, remainders = np.divmod(weights * n_rows, total)
    sizes[(-remainders).argsort(kind="stable")[: n_rows - sizes.sum()]] += 1
    if not sizes.all():
        part = int(sizes.argmin())
        raise InputError(
            f"part {part} would be empty: its proportion, {weights[part] / total:g}, "
            f"is {weights[part] * n_rows / total:g} of the {n_rows} rows"
        )
    return Parts(weights, total, sizes, names)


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
