"""The table of methods. Each takes labels, parts and a generator, and gives each row a part."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.methods.hybrid import hybrid
from mlstrat_weka.splitting.methods.iterative import iterative
from mlstrat_weka.splitting.methods.kernels import Assignment
from mlstrat_weka.splitting.methods.labelset import labelset
from mlstrat_weka.splitting.methods.optimized import optimized
from mlstrat_weka.splitting.methods.pairwise import pairwise
from mlstrat_weka.splitting.methods.random import random

UNKNOWN = 'missing="unknown"'


@dataclass(frozen=True)
class Method:
    assign: Callable[..., Assignment]
    keeps_sizes: bool
    """Whether sizes are always within rounding."""
    weighs_parts: bool
    """Whether every part is weighed for every row, which limits rows × parts."""
    options: frozenset[str] = frozenset()
    """What it takes that others do not. With any, it also gets ``Options`` and ``Constraints``."""


METHODS = {
    "optimized": Method(
        optimized,
        keeps_sizes=True,
        weighs_parts=True,
        options=frozenset(
            {"groups", "fixed", "balance", "counts", "effort", "cover", "pairs", "equal_chance"}
        ),
    ),
    "iterative": Method(iterative, keeps_sizes=False, weighs_parts=True),
    "hybrid": Method(hybrid, keeps_sizes=False, weighs_parts=True),
    "labelset": Method(labelset, keeps_sizes=True, weighs_parts=False),
    "pairwise": Method(pairwise, keeps_sizes=False, weighs_parts=True),
    "random": Method(random, keeps_sizes=True, weighs_parts=False),
}


def method_for(name: str, asked: Iterable[str] = (), hint: str = "") -> Method:
    """The method of this name. It must take every option that was asked for: none is ignored."""
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(f"unknown method {name!r}. The methods are {', '.join(METHODS)}")
    for option in asked:
        # What can share out counts can also share out known negatives.
        needed = "counts" if option == UNKNOWN else option
        if needed not in METHODS[name].options:
            able = " or ".join(key for key, method in METHODS.items() if needed in method.options)
            raise InputError(f"the method {name} does not take {option}. Use {able}{hint}")
    return METHODS[name]
