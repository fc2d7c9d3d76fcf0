"""One unit of Mulan work."""

from dataclasses import dataclass

from mlstrat_weka.bridge.scoring import Fold, Outcome
from mlstrat_weka.data.dataset import Dataset

__all__ = ["Outcome", "Task"]


@dataclass(frozen=True, eq=False)
class _OnData:
    data: Dataset


@dataclass(frozen=True, eq=False)
class Task(Fold, _OnData):
    """``Task(data, train, test, learner, measures, seed)``: a fold, and the data that it is of."""

    def without_data(self) -> Fold:
        """The data travels apart, once for all its tasks."""
        return Fold(**{name: value for name, value in vars(self).items() if name != "data"})
