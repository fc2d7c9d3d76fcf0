"""Takes ids and groups from a data set's columns: by name, or as an earlier split did."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlstrat_weka.errors import InputError, InputWarning, SplitWarning, warn
from mlstrat_weka.splitting.constraints.groups import DUPLICATES, PATTERN, as_column, is_computed
from mlstrat_weka.storage.memory import Column, ignored_by
from mlstrat_weka.storage.report import group_names, read_report

if TYPE_CHECKING:
    from mlstrat_weka.data.dataset import Dataset

_SCALARS = type(None), str, int, float
"""Most options are these, and ruling them out first spares each a slow test for a mapping."""


def with_columns(
    Y: Any,
    given: Mapping[str, Any],
    computed: Sequence[str] = (),
    *,
    no_features: Collection[str] = (),
    earlier: Any = None,
    auditing: bool = False,
) -> dict[str, Any]:
    """The options of a split, with the columns that only ``Y`` can supply.

    ``computed`` names further groups, and ``no_features`` is what duplicates leave out. ``earlier``
    is a split whose columns are used again, by default the one in ``fixed``. With ``auditing``,
    ids may repeat, and that split's groups only stand in for groups that are not given.
    """
    _question_order({"Y": Y, **given})
    if not hasattr(Y, "own_ids"):
        return dict(given)
    data: Dataset = Y
    n_rows, ids, groups = data.labels.n_rows, given.get("ids"), given.get("groups")
    id_name, names, ignored = _recorded_names(given.get("fixed") if earlier is None else earlier)
    if ids is None and id_name and _has(data, id_name):
        ids = id_name
    known = [n for n in names if n and (not auditing if is_computed(n) else _has(data, n))]
    if groups is None and not computed:
        known = known if known == names else []  # With only some, an extension is refused.
    elif auditing or not isinstance(groups, str | None):
        known = []

    plain = selected(data, groups) if isinstance(groups, str) else []
    plain += [data.column_names([name])[0] for name in known if not is_computed(name)]
    id_names = data.column_names([ids]) if isinstance(ids, str) else []
    cells = data.columns([*id_names, *plain]) if id_names or plain else {}
    column = partial(as_column, n_rows=n_rows, place_of=data.place_of)
    own = data.own_ids() if ids is None else None
    if id_names:
        ids = column("ids", cells[id_names[0]], name=id_names[0])
    elif ids is not None or own is not None:
        ids = as_column("ids", ids if own is None else own, n_rows)
    columns = [
        column("groups", cells[name], name=name, is_sparse=len(set(plain)) > 1)
        for name in dict.fromkeys(plain)
    ]
    for name in dict.fromkeys([*computed, *filter(is_computed, known)]):
        if name == DUPLICATES:
            columns.append(_duplicates(data, cells, [*ignored, *no_features], ids is not None))
        else:
            columns.append(_captured(name.removeprefix(PATTERN), ids))
    if own is not None and ids and len(ids.values) < n_rows and not auditing:
        ids = None
        if not any(one.name and one.name.startswith(PATTERN) for one in columns):
            warn(
                f"names repeat in {data.name}, so they are not stored as ids. To keep rows with "
                "one name together, pass --group-pattern '(.*)'",
                SplitWarning,
            )
    found = {"ids": ids, "groups": columns or groups}
    return {**given, **{name: value for name, value in found.items() if value is not None}}


def selected(data: "Dataset", selection: str) -> list[str]:
    """A column's exact name wins over a count, a list, a range or a pattern."""
    return data.column_names([selection] if _has(data, selection) else selection)


def _has(data: "Dataset", name: str) -> bool:
    try:
        return bool(data.column_names([name]))
    except InputError:
        return False


def _recorded_names(split: Any) -> tuple[str | None, list[str | None], list[str]]:
    """Those of a split's id column, its group columns, and the columns that duplicates ignore."""
    if hasattr(split, "as_earlier"):
        earlier = split.as_earlier()
        return (
            earlier.ids and earlier.ids.name,
            list(earlier.group_names),
            ignored_by(earlier.groups),
        )
    if not isinstance(split, str | os.PathLike):
        return None, [], []
    report = read_report(Path(split) if Path(split).is_dir() else Path(split).parent)
    return report.get("id_column"), group_names(report), report.get("duplicates_ignore", [])


def _duplicates(
    data: "Dataset", ids_and_groups: Collection[str], ignored: Collection[str], has_ids: bool
) -> Column:
    """Only a split with ids can lose rows, and so needs to know a group again by its digest."""
    from mlstrat_weka.data.duplicates import duplicate_keys, numbered

    ignored = sorted({*ignored, *data.ignored_names()}.difference(ids_and_groups))
    keys = duplicate_keys(data, [*ids_and_groups, *ignored])
    if has_ids:
        return replace(as_column("groups", keys, len(keys), DUPLICATES), ignored=ignored)
    codes = numbered(keys)
    return Column(DUPLICATES, codes, range(codes.max() + 1), ignored=ignored)


def _captured(pattern: str, ids: Column | None) -> Column:
    """What the pattern's first group captures in each id, or else the id."""
    if ids is None:
        raise InputError("--group-pattern looks at each row's id, so name its column with --id")
    try:
        search = re.compile(pattern).search
    except re.error as error:
        raise InputError(f"--group-pattern {pattern!r} is no regular expression: {error}") from None
    texts = ids.row_texts().tolist()
    found = [
        (match := search(text)) and next(filter(None, match.groups() or [match[0]]), None)
        for text in texts
    ]
    missed = [text for text, captured in zip(texts, found, strict=True) if not captured]
    if len(missed) == len(texts):
        raise InputError(
            f"--group-pattern '{pattern}' captures nothing in ids such as {missed[0]!r}"
        )
    if missed:
        warn(
            f"--group-pattern captures nothing in {len(missed):,} of the ids, such as "
            f"{missed[0]!r}. Each of them is a group of its own",
            InputWarning,
        )
    values = [captured or text for text, captured in zip(texts, found, strict=True)]
    return as_column("groups", values, len(values), PATTERN + pattern)


def _question_order(given: Mapping[str, Any]) -> None:
    """Pandas would align such objects by their index, and a split takes them by position."""
    indexes = [
        (name, column.index)
        for name, value in given.items()
        if not isinstance(value, _SCALARS)
        for column in (value.values() if isinstance(value, Mapping) else [value])
        if hasattr(column, "iloc")
    ]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if len(index) == len(first) and not index.equals(first) and set(index) == set(first):
            warn(
                f"{first_name} and {name} have the same index in another order. Rows are taken by "
                f"position, so align them first, as with {name}.loc[{first_name}.index]",
                InputWarning,
            )
