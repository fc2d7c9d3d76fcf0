"""What a method gets beside the labels and the parts: its options, and the rows' constraints."""

import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.pickling import Stored
from mlstrat_weka.splitting.cover import Cover, as_cover

_MOST_EFFORT = 10**6


@dataclass(frozen=True)
class Options:
    """How to split. ``stratify`` explains each field."""

    method: str = "optimized"
    effort: float = 1.0
    cover: Cover = False
    pairs: bool = False
    equal_chance: bool | None = None
    """None leaves it to the request: chances are equal where several hold-outs are averaged."""

    def __post_init__(self) -> None:
        effort = self.effort
        if not isinstance(effort, numbers.Real) or not 0 < effort <= _MOST_EFFORT:
            raise InputError(f"effort must be a number above 0, up to a million, not {effort!r}")
        object.__setattr__(self, "effort", float(effort))
        object.__setattr__(self, "cover", as_cover(self.cover))
        object.__setattr__(self, "pairs", as_switch("pairs", self.pairs))
        if self.equal_chance is not None:
            object.__setattr__(self, "equal_chance", as_switch("equal_chance", self.equal_chance))

    def asked(self) -> list[str]:
        """The names of those that are not at their default, but for the method."""
        names = [name for name in ("cover", "pairs", "equal_chance") if getattr(self, name)]
        if self.effort != 1:
            names.append("effort")
        return names


@dataclass(frozen=True, eq=False)
class Constraints(Stored):
    """What ties rows down, with a value for each row. None is no constraint."""

    groups: NDArray[np.int64] | None = None
    """Each row's group, counted from 0 by first appearance."""
    fixed: NDArray[np.int64] | None = None
    balance: Labels | None = None


def as_switch(name: str, value: Any) -> bool:
    if value is None or isinstance(value, bool):
        return bool(value)
    # Any text is true to Python, even "false".
    if isinstance(value, numbers.Real | np.bool_) and value in (0, 1):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {value!r}")
