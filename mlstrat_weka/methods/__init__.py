"""The table of methods. Each takes labels, parts and a generator, and gives each row a part."""

from collections.abc import Callable
from dataclasses import dataclass

from mlstrat_weka.methods.hybrid import hybrid
from mlstrat_weka.methods.iterative import iterative
from mlstrat_weka.methods.kernels import Assignment
from mlstrat_weka.methods.labelset import labelset
from mlstrat_weka.methods.optimized import optimized
from mlstrat_weka.methods.pairwise import pairwise
from mlstrat_weka.methods.random import random


@dataclass(frozen=True)
class Method:
    assign: Callable[..., Assignment]
    keeps_sizes: bool
    """Whether sizes are always within rounding."""
    weighs_parts: bool
    """Whether every part is weighed for every row, which limits rows × parts."""
    options: frozenset[str] = frozenset()


METHODS = {
    "optimized": Method(
        optimized,
        keeps_sizes=True,
        weighs_parts=True,
        options=frozenset({"groups", "effort", "cover", "pairs"}),
    ),
    "iterative": Method(iterative, keeps_sizes=False, weighs_parts=True),
    "hybrid": Method(hybrid, keeps_sizes=False, weighs_parts=True),
    "labelset": Method(labelset, keeps_sizes=True, weighs_parts=False),
    "pairwise": Method(pairwise, keeps_sizes=False, weighs_parts=True),
    "random": Method(random, keeps_sizes=True, weighs_parts=False),
}
