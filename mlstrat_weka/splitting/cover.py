"""``cover``: the least number of each label's positives that a part should have."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.parts import Parts

Cover = int | Mapping[Any, int]

_MOST = 10**6
_MOST_URGENT = 30


def as_cover(cover: Any) -> Cover:
    """As a report can hold it: a switch, a number above 1, or numbers by text."""

    def number(value: Any) -> int:
        least = float(value) if isinstance(value, numbers.Real | np.bool_) else -1.0
        if least.is_integer() and 0 <= least <= _MOST:
            return int(least)
        raise InputError(
            "cover must be True or False, a least number of positives up to a million, or such "
            f"numbers by part, as in {{'train': 1, 'test': 3}}, not {cover!r}"
        )

    if isinstance(cover, Mapping):
        return {str(part): number(least) for part, least in cover.items()} or False
    least = 0 if cover is None else number(cover)
    return least if least > 1 else bool(least)


def demands(cover: Cover, parts: Parts) -> dict[int, int]:
    """The least number by part, in the order of priority."""
    if not isinstance(cover, Mapping):
        return dict.fromkeys(range(len(parts)), int(cover))
    names = parts.with_usual_names().names or ()
    part_of = {
        name: j for known in (map(str, range(len(parts))), names) for j, name in enumerate(known)
    }
    for name in cover:
        if name not in part_of:
            raise InputError(
                f"cover names the part {name!r}, but the parts are 0 to {len(parts) - 1}"
                + (f", or {first_few(names)}" if names else "")
            )
    return {part_of[name]: least for name, least in cover.items()}


def least_positives(
    cover: Cover, parts: Parts, counts: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """What each part should hold at least, and how urgently. All tables are parts × labels.

    ``counts`` is what the parts hold in a split made without ``cover``.
    """
    totals, urgency = counts.sum(axis=0), np.ones_like(counts)
    if not isinstance(cover, Mapping):
        # A label that cannot reach every part stays in those that have it.
        return np.maximum(np.minimum(cover, totals // len(parts)), counts > 0), urgency
    least, wanted = np.zeros_like(counts), demands(cover, parts)
    for part, number in wanted.items():
        least[part] = np.minimum(number, totals - least.sum(axis=0))
    # One positive of an earlier part outweighs all that the later parts want of a label.
    weight = 1
    for part, number in reversed(wanted.items()):
        urgency[part], weight = weight, min(weight * (number + 1), _MOST_URGENT)
    return least, urgency
