"""An extension: an earlier split's request again, on rows that have changed."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.fixed import FREE, as_fixed, for_whole_groups
from mlstrat_weka.splitting.groups import joined
from mlstrat_weka.splitting.keys import NO_KEY, Codes, Inferred, Keys, KeySource
from mlstrat_weka.splitting.parts import Parts, as_parts
from mlstrat_weka.splitting.record.matching import NEW, Match, match
from mlstrat_weka.splitting.record.record import SplitRecord, has_column
from mlstrat_weka.splitting.request import GroupsBy, Request
from mlstrat_weka.splitting.resolving import COPIES, SAME_NAME, Resolved, as_dataset
from mlstrat_weka.splitting.roles import Role

# Keywords of load that are repeated together or not at all.
_OF_FORM = ("label_format", "positive", "tag_separator", "tag_pattern")
_OF_LAYOUT = ("no_header", "header_row", "delimiter")


def earlier_split(fixed: Any) -> SplitRecord | None:
    """What ``fixed`` refers to, unless it lists each row's part itself."""
    if fixed is None or isinstance(fixed, SplitRecord):
        return fixed
    if isinstance(fixed, str | os.PathLike):
        from mlstrat_weka.splitting.record.files import read_record

        return read_record(fixed)
    record = getattr(fixed, "record", None)
    if not isinstance(record, SplitRecord):
        return None
    if record.origin is None:
        return record
    from mlstrat_weka.splitting.record.files import version_of_record

    # It may yet be saved where it came from, and its extension after it.
    versions = (*record.origin.versions, version_of_record(record))
    return replace(record, origin=record.origin._replace(versions=versions))


def reading_again(
    earlier: SplitRecord, given: Mapping[str, Any], files: Sequence[str]
) -> dict[str, Any]:
    """The keywords of ``load`` that are given, and those of the earlier split that still apply."""
    repeated = dict(earlier.reading)
    names_labels = "labels" in given or "select" in given
    has_same_labels = all(given.get(name) == repeated.get(name) for name in ("labels", "select"))
    if (names_labels and not has_same_labels) or not given.keys().isdisjoint(_OF_FORM):
        repeated = _without(repeated, _OF_FORM)
    if names_labels:
        repeated = _without(repeated, ("labels", "select"))
    suffixes = {PurePath(str(name)).suffix for name in earlier.report.get("inputs", ())}
    if PurePath(files[0]).suffix not in suffixes or not given.keys().isdisjoint(_OF_LAYOUT):
        repeated = _without(repeated, _OF_LAYOUT)
    return {**repeated, **given}


def request_again(earlier: SplitRecord, request: Request, Y: Any) -> Request:
    """The request, with the earlier one's reading, ids, groups and balance where it has none."""
    request = earlier.repeated_in(request, Y)
    if isinstance(request.groups, str | GroupsBy | None):
        request = replace(request, earlier_groups=earlier.sources_in(Y))
    if as_dataset(Y) is not None and earlier.reading.get("counts"):
        # Reading them refuses labels that were loaded without their counts.
        request = replace(request, reading=replace(request.reading, counts=True))
    if request.balance is not None or not earlier.balance_columns:
        return request
    if not all(has_column(Y, name) for name in earlier.balance_columns):
        raise InputError(
            f"the earlier split balanced {first_few(earlier.balance_columns)}. Pass those columns "
            "again as balance (--balance), or do without them with balance={} (--balance '')"
        )
    return replace(request, earlier_balance=earlier.balance_columns)


def parts_again(earlier: SplitRecord, request: Request, n_rows: int) -> Parts:
    """The earlier parts. They may be asked for in other proportions, but keep their roles."""
    before = earlier.parts
    if request.parts is None and request.test_size is None:
        if before is None:
            raise InputError(
                f"{earlier.shown} has no report.json to tell what the split aimed at. Give the "
                "parts (--folds or --proportions)"
            )
        return before.resized(n_rows)
    asked = request.parts
    if before is not None and before.has_folds:
        n_folds = len(before.having(Role.FOLD))
        if asked is None:
            asked = n_folds
        if request.test_size is None and isinstance(asked, int | np.integer) and asked == n_folds:
            return before.resized(n_rows)  # With its test part, if it has one.
    parts = as_parts(earlier.n_parts if asked is None else asked, n_rows, request.test_size)
    if before is None or parts.names or len(parts) != len(before):
        return parts
    if isinstance(asked, int | np.integer) and set(before.roles) != {Role.FOLD}:
        raise _other_parts(earlier, parts)
    if before.names is None and parts.has_folds and not before.has_folds:
        before = before.with_usual_names()
    return replace(parts, names=before.names)


def part_numbers(earlier: SplitRecord, parts: Parts) -> NDArray[np.intp]:
    """Each earlier part's number now: by its name, or else by its role or position."""
    before = earlier.parts
    if before is not None and before.names and parts.names:
        if not set(before.names) <= set(parts.names):
            raise _other_parts(earlier, parts)
        return np.array([parts.names.index(name) for name in before.names], np.intp)
    if earlier.n_parts != len(parts):
        raise _other_parts(earlier, parts)
    if before is not None and not before.has_folds and set(before.roles) == set(parts.roles):
        return np.array([parts.roles.index(role) for role in before.roles], np.intp)
    return np.arange(len(parts))


def with_fixed(resolved: Resolved, request: Request, parts: Parts) -> Resolved:
    """For a split that exists already, whose moved rows are to be counted."""
    earlier = earlier_split(request.fixed)
    if earlier is None:
        return with_listed_parts(resolved, request.fixed, parts)
    found = match(earlier.renumbered(part_numbers(earlier, parts)), resolved, may_grow=True)
    if found.is_by_id and not request.allow_removed:
        _require_most_rows(earlier, found)
    return replace(resolved, fixed=_fixed_parts(found, parts))


def with_listed_parts(resolved: Resolved, fixed: Any, parts: Parts) -> Resolved:
    if fixed is None:
        return resolved
    fixed = as_fixed(fixed, resolved.n_rows, parts)
    if resolved.groups is not None:
        fixed = for_whole_groups(fixed, resolved.groups, parts)
    return replace(resolved, fixed=fixed)


def extended(earlier: SplitRecord, resolved: Resolved, request: Request, parts: Parts) -> Resolved:
    """The rows, each fixed to the part that it or its group was ever given.

    The earlier split's parts are numbered as ``parts`` are. What it would forget is refused.
    """
    if earlier.ids is not None and resolved.ids is None:
        where = f" in {earlier.ids.source!r}" if earlier.ids.source else ""
        raise InputError(f"the earlier split knows its rows by the ids{where}. Pass ids (--id)")
    found = match(earlier, resolved, may_grow=True)
    if found.is_by_id and not request.allow_removed:
        _require_most_rows(earlier, found)
    resolved = _with_forgotten_groups(earlier, found, request)
    _question_renamed_groups(found, request)
    return replace(resolved, fixed=_fixed_parts(found, parts))


def _without(keywords: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if name not in names}


def _other_parts(earlier: SplitRecord, parts: Parts) -> InputError:
    if earlier.parts is None:
        return InputError(
            f"the earlier split has {earlier.n_parts} parts, but {len(parts)} are asked for"
        )
    return InputError(
        f"the earlier split has {earlier.parts.listing()}, but the request is for "
        f"{parts.listing()}. Leave the parts out (--folds, --proportions) to keep the earlier ones"
    )


def _fixed_parts(found: Match, parts: Parts) -> Codes:
    fixed, ids = found.assignment, found.resolved.ids
    for column, of_group in found.group_parts:
        clashes = (fixed != FREE) & (of_group != FREE) & (fixed != of_group)
        if clashes.any():
            row = int(clashes.argmax())
            subject = f"row {row} (from 0)"
            if ids is not None:
                subject = f"the row with the id {ids.text_of(row)!r}"
            raise InputError(
                f"{subject} belongs to {parts.title(fixed[row])}, but its group "
                f"{column.text_of(row)!r} was placed in {parts.title(of_group[row])}. Leave the "
                "row out, or split anew"
            )
        fixed = np.maximum(fixed, of_group)
    if found.resolved.groups is None:
        return fixed
    return for_whole_groups(fixed, found.resolved.groups, parts)


def _require_most_rows(earlier: SplitRecord, found: Match) -> None:
    """Ids that were written in another way would all be placed anew, apart from their rows."""
    assert earlier.ids is not None
    assert found.resolved.ids is not None
    is_gone = np.ones(earlier.n_rows, bool)
    is_gone[found.positions[found.positions != NEW]] = False
    is_new = found.assignment == FREE
    if 2 * is_gone.sum() > earlier.n_rows and is_new.any():
        raise InputError(
            f"{is_gone.sum():,} of the {earlier.n_rows:,} earlier ids are gone, such as "
            f"{earlier.ids.text_of(int(is_gone.argmax()))!r}, and {is_new.sum():,} are new, such "
            f"as {found.resolved.ids.text_of(int(is_new.argmax()))!r}. If those are the same "
            "rows, write their ids as before. If they were removed, pass allow_removed=True "
            "(--allow-removed)"
        )


def _with_forgotten_groups(earlier: SplitRecord, found: Match, request: Request) -> Resolved:
    """Deals with the earlier groups that these rows do not have."""
    resolved = found.resolved
    sources = [column.source for column in resolved.group_columns]
    lacking: list[KeySource | None] = []
    kept = []
    for column in found.unmatched:
        was_given_anew = column.source in sources and request.groups is not None
        if was_given_anew or (isinstance(column.source, Inferred) and request.independent):
            continue
        if column.source in (COPIES, SAME_NAME):  # No row is a copy now, but one may come back.
            nobodys = Keys(column.source, np.full(resolved.n_rows, NO_KEY, np.int64), [])
            kept.append(nobodys.remembering(column.placements(earlier.assignment)))
        else:
            lacking.append(column.source)
    if resolved.groups is None or resolved.groups.are_inferred:
        lacking += earlier.lost_groups
    if lacking and (earlier.ids is not None or resolved.n_rows > earlier.n_rows):
        named = [str(source) for source in lacking if source is not None]
        by = f" by {first_few(named)}" if named else ""
        raise InputError(
            f"the earlier split was grouped{by}. Pass those groups again (--groups), or a new row "
            "could land apart from its group"
        )
    groups = resolved.groups
    if groups is None:
        groups = joined(kept)
    else:
        groups = groups._replace(columns=(*groups.columns, *kept))
    return replace(resolved, groups=groups, lost_groups=tuple(lacking))


def _question_renamed_groups(found: Match, request: Request) -> None:
    """Groups that have other keys now follow their rows. One that has none left is lost."""
    for column in found.renamed:
        remaining = np.unique(column.codes[found.positions[found.positions != NEW]])
        n_lost = len(column.absent) + len(column.values) - np.count_nonzero(remaining != NO_KEY)
        if not n_lost or request.allow_removed:
            continue
        raise InputError(
            f"the groups of the earlier split ({column.source or 'with no name'}) have other "
            f"values now, so the {n_lost:,} that have no row left could come back in another "
            "part. Write the groups as before, or forget those with allow_removed=True "
            "(--allow-removed)"
        )
