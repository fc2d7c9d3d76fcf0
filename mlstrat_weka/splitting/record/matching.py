"""Finds the part that an earlier split gave each row and group: by id, or else by position."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.row_index import is_reordered
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.fixed import FREE
from mlstrat_weka.splitting.groups import divided, joined
from mlstrat_weka.splitting.keys import Codes, Inferred, Keys, likeness, renumbered
from mlstrat_weka.splitting.record.record import SplitRecord
from mlstrat_weka.splitting.record.report import REPORT, labels_digest
from mlstrat_weka.splitting.resolving import Resolved

NEW = -1
_SEVERAL = -2
"""In place of a part, for keys that look alike and were placed in different ones."""


@dataclass(frozen=True, eq=False)
class Match:
    resolved: Resolved
    """The rows, whose ids and groups now remember those that have gone."""
    positions: NDArray[np.intp]
    """Where each row is in the record, or ``NEW``."""
    assignment: Codes
    """The part that each row was ever given, or ``FREE``."""
    is_by_id: bool
    group_parts: list[tuple[Keys, Codes]]
    """Columns of groups, each with the part that every row's key was ever given, or ``FREE``."""
    renamed: list[Keys]
    """The record's columns of groups whose rows are still together, but under other keys."""
    unmatched: list[Keys]
    """The record's columns of groups that the rows have nothing like."""


def match(record: SplitRecord, resolved: Resolved, *, may_grow: bool = False) -> Match:
    """Rows that are evidently others are refused. If they ``may_grow``, new ones may follow."""
    ids = resolved.ids
    is_by_id = record.ids is not None and ids is not None
    if record.ids is not None and ids is not None:
        positions, assignment = _by_id(record, record.ids, ids)
        ids = ids.remembering(record.ids.placements(record.assignment))
    else:
        _require_same_rows(record, resolved, may_grow)
        positions = np.arange(resolved.n_rows)
        positions[record.n_rows :] = NEW
        assignment = np.append(record.assignment, FREE).astype(np.int64)[positions]

    columns = list(resolved.group_columns)
    links = [column.alike_codes for column in columns]
    unpaired = list(range(len(columns)))
    group_parts, renamed, unmatched = [], [], []
    for earlier in record.groups:
        place, has_same_keys = _counterpart(earlier, resolved, unpaired, positions)
        if place is None:
            unmatched.append(earlier)
            continue
        unpaired.remove(place)
        if not has_same_keys:
            renamed.append(earlier)
            continue
        placements = earlier.placements(record.assignment)
        columns[place], links[place], parts = _recalled(columns[place], placements, assignment)
        group_parts.append((columns[place], parts))
    groups = joined(columns, links) if group_parts else resolved.groups
    resolved = replace(resolved, ids=ids, groups=groups, origin=record.origin)
    return Match(resolved, positions, assignment, is_by_id, group_parts, renamed, unmatched)


def other_rows(record: SplitRecord, evidence: str, *, may_grow: bool = False) -> InputError:
    if record.ids is not None:
        remedy = "To match rows by id, pass ids (--id)"
    elif may_grow:
        remedy = "The earlier rows must come first, in their earlier order"
    else:
        remedy = "Give the rows in their earlier order, or make the split with ids (--id)"
    return InputError(f"{record.shown} was made for other data: {evidence}. {remedy}")


def _by_id(record: SplitRecord, earlier: Keys, ids: Keys) -> tuple[NDArray[np.intp], Codes]:
    if earlier.texts == ids.texts and np.array_equal(earlier.codes, ids.codes):
        return np.arange(record.n_rows), record.assignment.astype(np.int64)
    if not earlier.are_distinct:
        raise InputError(f"{record.shown} has ids that are repeated or missing")
    ids.require_distinct()
    # The ids that have gone follow those of the record's rows.
    texts = [*earlier.texts, *earlier.absent]
    parts = np.array([*record.assignment.tolist(), *earlier.absent.values(), FREE], np.int64)
    place_of = {text: place for place, text in enumerate(texts)}
    places = np.array([place_of.pop(text, NEW) for text in ids.texts], np.intp)

    # A new id that looks like a vanished one is that row, respelled.
    new_rows = np.flatnonzero(places == NEW).tolist()
    vanished: dict[str, list[int]] = {}
    for text, place in place_of.items() if new_rows else ():
        vanished.setdefault(likeness(text), []).append(place)
    for row in new_rows if vanished else ():
        alike = vanished.get(likeness(ids.texts[row]), [NEW])
        if len(set(parts[alike])) > 1:
            raise _ambiguous("id", ids.texts[row])
        places[row] = alike[0]
    return np.where(places < record.n_rows, places, NEW), parts[places]


def _require_same_rows(record: SplitRecord, resolved: Resolved, may_grow: bool) -> None:
    labels, index = resolved.labels, resolved.index
    if labels.n_rows < record.n_rows or (labels.n_rows > record.n_rows and not may_grow):
        sizes = f"it has {record.n_rows:,} rows, and the data has {labels.n_rows:,}"
        raise other_rows(record, sizes, may_grow=may_grow)
    if labels.n_rows > record.n_rows:
        labels = labels.take(slice(record.n_rows))
        index = None if index is None else index[: record.n_rows]
    objection = None
    if is_reordered(record.index, index):
        objection = "the same pandas index in another order"
    elif record.order is not None:
        objection = record.order.objection(labels)
    elif record.report and record.report["labels_digest"] not in _digests_of(labels, record):
        objection = (
            f"other labels, or another order. Its {REPORT} is from before release 0.4.0, and "
            "cannot tell which"
        )
    if objection is not None:
        raise other_rows(record, f"these rows have {objection}", may_grow=may_grow)


def _digests_of(labels: Labels, record: SplitRecord) -> Iterator[str]:
    """Of the labels as they may have been read before new rows brought labels of their own."""
    yield labels_digest(labels)
    yield labels_digest(labels.only(labels.counts > 0))  # New tags, anywhere among the old.
    yield labels_digest(labels.only(np.arange(labels.n_labels) < record.report.get("labels", 0)))


def _counterpart(
    earlier: Keys, resolved: Resolved, unpaired: list[int], positions: NDArray[np.intp]
) -> tuple[int | None, bool]:
    """The column that stands for an earlier one, and whether its keys still mean the same."""
    columns = resolved.group_columns
    candidates = [place for place in unpaired if columns[place].source == earlier.source]
    if not candidates or earlier.source is None:
        candidates = [one for one in unpaired if not isinstance(columns[one].source, Inferred)]
    if not candidates or resolved.groups is None:
        return None, False
    rows = np.flatnonzero(positions != NEW)
    rows = rows[earlier.codes[positions[rows]] >= 0]
    then = earlier.per_row(earlier.likenesses, "")[positions[rows]]
    agreement = {}
    for place in candidates:
        now = columns[place].per_row(columns[place].likenesses, "")[rows]
        agreement[place] = float((then == now).mean()) if len(rows) else 1.0
    best = max(candidates, key=agreement.__getitem__)
    # Numbers that only count the groups, as those of clusters do, shift with the rows.
    least_agreement = 1 if _is_counter(earlier) and _is_counter(columns[best]) else 0.5
    if agreement[best] >= least_agreement:
        return best, True
    if len(divided(earlier.codes[positions[rows]], resolved.groups.codes[rows])):
        return None, False
    return best, False


def _is_counter(column: Keys) -> bool:
    texts = {*column.texts, *column.absent} - {"-1"}
    return texts == set(map(str, range(len(texts))))


def _recalled(
    column: Keys, placements: list[tuple[str, int]], row_parts: Codes
) -> tuple[Keys, Codes, Codes]:
    """The column with its memory, what links its rows, and the part of each row's key."""
    by_likeness = _parts_by((likeness(text), part) for text, part in placements)
    parts = column.per_row((by_likeness.get(key, FREE) for key in column.likenesses), FREE)
    is_contested = parts == _SEVERAL
    if not is_contested.any():
        return column.remembering(placements), column.alike_codes, parts

    # An earlier release put two spellings in two parts. Each keeps its own.
    by_text = _parts_by(placements)
    by_spelling = column.per_row((by_text.get(text, _SEVERAL) for text in column.texts), FREE)
    parts[is_contested] = np.where(row_parts == FREE, by_spelling, row_parts)[is_contested]
    if (parts == _SEVERAL).any():
        raise _ambiguous("group", column.text_of(int((parts == _SEVERAL).argmax())))
    sides = np.where(is_contested, parts + 1, 0)
    n_sides = int(sides.max()) + 1
    codes, first_rows = renumbered(column.codes * n_sides + sides)
    values = [column.values[code] for code in column.codes[first_rows].tolist()]
    apart = Keys(column.source, codes, values).remembering(placements)
    return apart, renumbered(column.alike_codes * n_sides + sides)[0], parts


def _parts_by(placements: Iterable[tuple[str, int]]) -> dict[str, int]:
    parts: dict[str, int] = {}
    for key, part in placements:
        if parts.setdefault(key, part) != part:
            parts[key] = _SEVERAL
    return parts


def _ambiguous(kind: str, text: str) -> InputError:
    return InputError(
        f"the {kind} {shorten(text)} looks like several that the earlier split put in different "
        "parts. Spell it as the one that it is, or split anew"
    )
