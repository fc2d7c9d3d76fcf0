"""Which rows move together, and which do not move at all."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.fixed import FREE
from mlstrat_weka.splitting.methods.kernels import Generator, generator, permutation
from mlstrat_weka.splitting.options import Constraints, Options
from mlstrat_weka.splitting.parts import Parts


class NoEqualChancesError(InputError):
    """The rows or groups are too few or too large for equal chances, but not for a split."""


class RowLayout(NamedTuple):
    """Each row belongs to a unit, or else is placed in a part. The other of the two is -1."""

    unit_of: NDArray[np.int64]
    placed: NDArray[np.int64]
    sizes: NDArray[np.int64]
    """The rows in each unit. Units are numbered from the largest down, at random among equals."""


def layout(
    n_rows: int,
    parts: Parts,
    constraints: Constraints,
    rng: Generator,
    options: Options,
) -> RowLayout | None:
    """None where every row is a unit of its own."""
    groups, placed = constraints.groups, constraints.fixed
    if placed is None and (groups is None or groups.max() + 1 == n_rows):
        return None
    placed = np.full(n_rows, FREE, np.int64) if placed is None else placed
    ids = np.arange(n_rows) if groups is None else groups
    sizes = np.bincount(ids[placed == FREE], minlength=ids.max() + 1)
    order = permutation(rng, len(sizes))
    order = order[(-sizes[order]).argsort(kind="stable")][: np.count_nonzero(sizes)]

    held = np.bincount(placed[placed != FREE], minlength=len(parts))
    if np.count_nonzero(held == 0) > len(order):
        kind = "rows" if groups is None else "groups"
        raise InputError(
            f"{np.count_nonzero(held == 0)} of the {len(parts)} parts have no fixed row, but only "
            f"{len(order)} {kind} are free to fill them"
        )
    is_cut = options.equal_chance and (constraints.fixed is not None or not parts.equal)
    places = _places_of_too_large if is_cut else _places_of_oversized
    oversized = places(sizes[order], held, parts, rng)
    unit_of, part_of = np.full((2, len(sizes)), FREE, np.int64)
    part_of[order[: len(oversized)]] = oversized
    order = order[len(oversized) :]
    unit_of[order] = np.arange(len(order))
    return RowLayout(unit_of[ids], np.maximum(placed, part_of[ids]), sizes[order].astype(np.int64))


def _places_of_oversized(
    sizes: NDArray[np.intp], held: NDArray[np.intp], parts: Parts, rng: Generator
) -> list[int]:
    """The roomiest part for each of the largest groups, while they fit no other."""
    ceilings, held = parts.rounding(parts.sizes.sum())[1], held.copy()
    places: list[int] = []
    for size in sizes:
        order = permutation(rng, len(parts))
        first, second = order[(held - ceilings)[order].argsort(kind="stable")[:2]]
        is_needed_elsewhere = len(sizes) - len(places) <= np.count_nonzero(held == 0)
        if size <= max(ceilings[second] - held[second], sizes[-1]) or is_needed_elsewhere:
            break
        places.append(first)
        held[first] += size
    return places


def _places_of_too_large(
    sizes: NDArray[np.intp], held: NDArray[np.intp], parts: Parts, rng: Generator
) -> list[int]:
    """For equal chances, only a group that is larger than some part is placed beforehand."""
    ceilings = parts.rounding(parts.sizes.sum())[1]
    if sizes[-1] > ceilings.min():
        raise NoEqualChancesError(
            f"equal_chance needs groups that fit every part, but the smallest has {sizes[-1]:,} "
            f"rows, and a part only {ceilings.min():,}. Use equal folds, or larger parts"
        )
    room, places = ceilings - held, []
    for size in sizes[sizes > ceilings.min()]:
        odds = [Fraction(int(rows)) for rows in room * (room >= size)]
        places.append(lottery(rng, odds) if any(odds) else int(room.argmax()))
        room[places[-1]] -= size
    return places


def lottery(rng: Generator, odds: Sequence[Fraction]) -> int:
    """The number of one outcome, drawn in proportion to the odds."""
    # Hashing the state cuts the draw off from all that the search did with it.
    rng[:] = generator(int(rng[0]))
    drawn = Fraction(int(rng[0]), 2**64) * sum(odds)
    return sum(end <= drawn for end in accumulate(odds))
