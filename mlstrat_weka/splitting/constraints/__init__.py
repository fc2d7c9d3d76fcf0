"""What ties rows down: ids, groups, fixed rows and further columns to balance."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.pickling import Stored
from mlstrat_weka.splitting.constraints.balance import as_balance
from mlstrat_weka.splitting.constraints.earlier import Earlier
from mlstrat_weka.splitting.constraints.fixed import as_fixed, for_whole_groups
from mlstrat_weka.splitting.constraints.groups import (
    Groups,
    as_column,
    is_computed,
    named_groups,
    question_copies,
    require_distinct,
)
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.storage.memory import Column


@dataclass(frozen=True, eq=False)
class Constraints(Stored):
    """What ties rows down, with a value for each row. None is no constraint."""

    groups: Groups | None = None
    fixed: NDArray[np.int64] | None = None
    balance: Labels | None = None
    ids: Column | None = None
    duplicates: Groups | None = None
    """Only in a split made elsewhere, in which they may leak. There, ids may repeat too."""

    @property
    def group_columns(self) -> tuple[Column, ...]:
        if self.groups is None:
            return ()
        # A pickle from release 0.2.0 has only the groups themselves.
        return self.groups.columns or (Column(None, self.groups.ids, self.groups.names),)

    @property
    def column_names(self) -> list[str]:
        """The data's columns that the ids and groups came from."""
        names = [column.name for column in (self.ids, *self.group_columns) if column]
        return [name for name in names if name and not is_computed(name)]


def constraints_of(
    given: Mapping[str, Any], labels: Labels, parts: Parts, least: int, *, auditing: bool = False
) -> Constraints:
    """There must be ``least`` groups or more. ``auditing`` is for a split that exists already."""
    n_rows = labels.n_rows
    groups, fixed, balance, ids, duplicates = (given.get(one.name) for one in fields(Constraints))
    if duplicates is not None:
        if not auditing:
            raise InputError("to keep duplicates together, pass them as groups")
        duplicates = named_groups(duplicates, n_rows, 1)
    if groups is not None:
        groups = named_groups(groups, n_rows, parts if least == len(parts) else least)
    if ids is not None:
        ids = as_column("ids", ids, n_rows)
        question_copies(ids, groups)
        if not auditing:
            require_distinct(ids)
    if earlier := Earlier.of(fixed, wants_ids=ids is not None):
        if not auditing:
            earlier.require_all(n_rows, ids, groups)
        fixed, ids, groups = earlier.extension(labels, parts, ids, groups)
    elif fixed is not None:
        fixed = as_fixed(fixed, n_rows, parts)
    if fixed is not None and groups is not None:
        fixed = for_whole_groups(fixed, groups, parts)
    balance = None if balance is None else as_balance(balance, n_rows)
    return Constraints(groups, fixed, balance, ids, duplicates)
