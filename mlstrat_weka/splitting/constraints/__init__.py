"""What ties rows down: groups, fixed rows and further columns to balance."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels
from mlstrat_weka.pickling import Stored
from mlstrat_weka.splitting.constraints.balance import as_balance
from mlstrat_weka.splitting.constraints.fixed import as_fixed, for_whole_groups
from mlstrat_weka.splitting.constraints.groups import Groups, named_groups
from mlstrat_weka.splitting.parts import Parts


@dataclass(frozen=True, eq=False)
class Constraints(Stored):
    """What ties rows down, with a value for each row. None is no constraint."""

    groups: Groups | None = None
    fixed: NDArray[np.int64] | None = None
    balance: Labels | None = None

    @classmethod
    def of(
        cls, given: Mapping[str, Any], n_rows: int, parts: Parts, least_groups: int
    ) -> "Constraints":
        groups, fixed, balance = given.get("groups"), given.get("fixed"), given.get("balance")
        if groups is not None:
            groups = named_groups(groups, n_rows, least_groups)
        if fixed is not None:
            fixed = as_fixed(fixed, n_rows, parts)
            fixed = fixed if groups is None else for_whole_groups(fixed, groups, parts)
        return cls(groups, fixed, None if balance is None else as_balance(balance, n_rows))
