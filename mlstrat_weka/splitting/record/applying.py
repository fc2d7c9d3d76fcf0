"""Applies an earlier split to data: the same rows again, or some of them by id."""

import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mlstrat_weka._text import first_few
from mlstrat_weka.data.row_index import shared_index
from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.labels import Labels
from mlstrat_weka.labels.convert import read_labels
from mlstrat_weka.splitting.groups import divided, joined
from mlstrat_weka.splitting.record.matching import NEW, Match, match, other_rows
from mlstrat_weka.splitting.record.record import SplitRecord
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.resolving import Resolved, as_dataset, resolve, with_distinct_ids


def applied(record: SplitRecord, Y: Any, request: Request, *, must_be_whole: bool = True) -> Match:
    """Each row's part, with the record's ids and groups beside those that the rows bring.

    A split that would divide a group is refused. An audit counts such groups instead, and the
    groups that it is given are the only ones that it counts.
    """
    request = record.repeated_in(request, Y)
    has_own_groups = must_be_whole or request.groups is None
    if has_own_groups:
        # Groups that are computed need not be computed again, since no row is new.
        names = tuple(source for source in record.sources_in(Y) if isinstance(source, str))
        request = replace(request, earlier_groups=names)
    resolved = resolve(Y, request)
    if record.ids is None and request.ids is None:
        resolved = with_distinct_ids(resolved, request)
    found = match(record, resolved)
    if found.is_by_id:
        _require_known_ids(record, found)
    if has_own_groups and found.unmatched:
        found = match(record, _with_earlier_groups(resolved, found))
    resolved = found.resolved
    if resolved.ids is None and record.ids is not None:
        resolved = replace(resolved, ids=record.ids)
    if resolved.groups is None or resolved.groups.are_inferred:
        resolved = replace(resolved, lost_groups=record.lost_groups)
    if resolved.balance is None:
        resolved = replace(resolved, balance_columns=record.balance_columns)
    if not resolved.reading:
        resolved = replace(resolved, reading=record.reading)
    found = replace(found, resolved=resolved)
    if must_be_whole:
        _require_whole(record, found)
    return found


def as_request(record: SplitRecord, X: Any, y: Any, groups: Any) -> tuple[Any, Request]:
    """What scikit-learn's arguments tell of their rows, as the labels and request of a split."""
    index = shared_index({"X": X, "y": y, "groups": groups})
    if as_dataset(X) is not None:
        return X, Request(groups=groups)
    given = X if X is not None else y
    n_rows = record.n_rows if given is None else n_rows_of(given)
    labels = Labels.from_pairs([], [], n_rows, [])
    # A model may be fitted on any target, which then says nothing of the rows' order.
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        target = read_labels(y, record.repeated_in(Request(), y).reading)
        if target.n_rows == n_rows:
            labels = target
    ids = None
    if record.ids is not None:
        ids = _column_in(X, index, record.ids.column_name or "id")
    if groups is None:
        named = {one.column_name: _column_in(X, index, one.column_name) for one in record.groups}
        groups = {name: cells for name, cells in named.items() if cells is not None} or None
    return labels, Request(ids=ids, groups=groups, index=index)


def n_rows_of(container: Any) -> int:
    data = as_dataset(container)
    if data is not None:
        return data.labels.n_rows
    return int(container.shape[0]) if hasattr(container, "shape") else len(container)


def _require_whole(record: SplitRecord, found: Match) -> None:
    """Refuse a split that would put one group, or one id, in two parts of these rows."""
    groups, ids = found.resolved.groups, found.resolved.ids
    if ids is not None and not ids.are_distinct:
        repeated = divided(ids.codes, found.assignment)
        if len(repeated):
            raise InputError(
                f"{record.shown} leaks: the id {ids.texts[repeated[0]]!r} is in two parts. "
                "mlstrat check lists the leaks, and gives the command for a clean split"
            )
    if groups is None:
        return
    leaking = divided(groups.codes, found.assignment)
    if not len(leaking):
        return
    problem = f"it would divide the group {groups.title(leaking[0])}"
    if len(leaking) > 1:
        problem += f" and {len(leaking) - 1:,} more"
    if record.keeps_groups and not found.is_by_id:
        raise other_rows(record, problem)
    raise InputError(
        f"{record.shown} leaks: {problem}. Make a split with these groups{groups.hint()}"
    )


def _require_known_ids(record: SplitRecord, found: Match) -> None:
    ids, earlier = found.resolved.ids, record.ids
    assert ids is not None
    assert earlier is not None
    unknown = [repr(ids.text_of(row)) for row in np.flatnonzero(found.positions == NEW).tolist()]
    if unknown:
        raise InputError(
            f"{record.shown} has no part for the ids {first_few(unknown)}. Its own look like "
            f"{earlier.texts[0]!r}. To place new rows, extend the split (--extend)"
        )
    n_gone = record.n_rows - len(found.positions)
    if n_gone > 0:
        warn(f"the data lacks {n_gone:,} of the ids in {record.shown}", SplitWarning)


def _with_earlier_groups(resolved: Resolved, found: Match) -> Resolved:
    earlier = [column.take(found.positions) for column in found.unmatched]
    return replace(resolved, groups=joined([*earlier, *resolved.group_columns]))


def _column_in(X: Any, index: Any, name: str | None) -> Any:
    """A frame's column or index of this name, or None."""
    if name is None:
        return None
    if name in list(getattr(X, "column_names", None) or getattr(X, "columns", ())):
        return X[name]
    if index is not None and name in index.names:
        return index.get_level_values(name)
    return None
