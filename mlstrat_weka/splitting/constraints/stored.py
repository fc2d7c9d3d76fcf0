"""Matches a stored split to the data that it is read for."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.constraints import Constraints
from mlstrat_weka.splitting.constraints.earlier import rows_by_id
from mlstrat_weka.splitting.constraints.groups import as_column, require_distinct
from mlstrat_weka.storage.memory import MEMORY, Column
from mlstrat_weka.storage.report import labels_digest
from mlstrat_weka.storage.stored_split import StoredSplit


def matched(
    stored: StoredSplit, labels: Labels, given: dict[str, Any]
) -> tuple[NDArray[np.intp], dict[str, Any]]:
    """Each row's part, and the options with the stored ids and groups where none are given."""
    n_rows, ids = labels.n_rows, given.get("ids")
    if stored.ids is None or ids is None:
        stored.require_rows(labels, is_whole=True)
        rows, ids = np.arange(n_rows, dtype=np.int64), stored.ids or ids
    else:
        ids = as_column("ids", ids, n_rows)
        require_distinct(ids)
        rows = rows_by_id(stored.ids, ids)
        if unknown := [repr(ids.texts[row]) for row in np.flatnonzero(rows < 0).tolist()]:
            raise InputError(
                f"{stored.shown} has no part for the ids {first_few(unknown)}. Its own look like "
                f"{stored.ids.texts[0]!r}. To place new rows, extend the split (--extend)"
            )
        _question_data(stored, labels.take(rows.argsort()))
    if stored.has_lost_memory and stored.ids:
        warn(f"the {MEMORY} beside {stored.shown} is missing or damaged", SplitWarning)
    groups = [_of_rows(one, rows) for one in stored.groups if given.get("groups") is None]
    return stored.assignment[rows], given | {"ids": ids, "groups": groups or given.get("groups")}


def _of_rows(column: Column, rows: NDArray[np.int64]) -> Column:
    texts, is_sparse = column.row_texts()[rows], column.codes.min() < 0
    taken = as_column("groups", texts, len(rows), column.name, is_sparse=is_sparse)
    return replace(taken, ignored=column.ignored)


def remembering(stored: StoredSplit, constraints: Constraints) -> Constraints:
    """With the ids and groups that no row has now, so that an extension still knows them."""
    ids, groups = constraints.ids, constraints.groups
    if stored.ids is None or ids is None:
        return constraints
    if groups is not None:
        columns = list(groups.columns)
        for place, earlier in enumerate(stored.groups):
            named = [p for p, one in enumerate(columns) if one.name and one.name == earlier.name]
            if (place := next(iter(named), place)) < len(columns):
                columns[place] = columns[place].remembering(earlier.placed(stored.assignment))
        groups = groups._replace(columns=tuple(columns))
    ids = ids.remembering(stored.ids.placed(stored.assignment))
    return replace(constraints, ids=ids, groups=groups)


def _question_data(stored: StoredSplit, labels: Labels) -> None:
    """``labels`` are in the stored order."""
    if n_gone := len(stored.assignment) - labels.n_rows:
        warn(f"the data lacks {n_gone:,} of the ids in {stored.shown}", SplitWarning)
    elif stored.report and stored.report["labels_digest"] != labels_digest(labels):
        warn(
            f"{stored.shown} was made for other labels than these. Its rows are matched by id",
            SplitWarning,
        )
