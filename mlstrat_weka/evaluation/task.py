"""One unit of Mulan work."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.scoring import Outcome

if TYPE_CHECKING:
    from mlstrat_weka.formats.dataset import Dataset

__all__ = ["Outcome", "Task"]


@dataclass(frozen=True, eq=False)
class Task:
    """Train a learner on some rows, and measure it on others."""

    data: Dataset
    train: NDArray[np.integer[Any]]
    test: NDArray[np.integer[Any]]
    learner: Learner
    measures: tuple[str, ...]
    seed: int
    per_label: bool = False
    predictions: bool = False
