"""Ids, and groups of rows that must stay together, as a number per row."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.labels.missing import is_null
from mlstrat_weka.pickling import stably_named
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.storage.memory import Column

# The names of columns that are computed: the flags that ask for them.
DUPLICATES, PATTERN = "--group-duplicates", "--group-pattern "


@stably_named
class Groups(NamedTuple):
    ids: NDArray[np.int64]
    """Groups are numbered by first appearance, so that their names do not change the split."""
    names: Sequence[Any]
    columns: tuple[Column, ...] = ()
    """What they were joined from."""

    def giant(self, parts: Parts) -> str | None:
        """Says which column chains the groups into one that the smallest part cannot hold."""
        largest = int(np.bincount(self.ids).max())
        if len(self.columns) < 2 or largest <= parts.sizes.min():
            return None
        others = ([one for one in self.columns if one is not left] for left in self.columns)
        without = [int(np.bincount(_chained(columns)).max()) for columns in others]
        # Often either of two columns would break the chains. The coarser is the one to question.
        needed = [place for place, size in enumerate(without) if 2 * size <= largest]
        if not needed:
            return None
        culprit = min(needed, key=lambda place: len(self.columns[place].values))
        return (
            f"Chains through {column_title(self.columns, culprit)} make one giant group, with "
            f"{largest:,} of the {len(self.ids):,} rows. Without that column, the largest group "
            f"has {without[culprit]:,}."
        )


def is_computed(name: str | None) -> bool:
    return name is not None and name.startswith((DUPLICATES, PATTERN))


def named_groups(groups: Any, n_rows: int, parts: int | Parts) -> Groups:
    """From one column, or from several, which join rows that share a value in any of them."""
    given = _columns_in(groups, n_rows)
    columns = [
        as_column("groups", one, n_rows, name, is_sparse=bool(given[1:])) for name, one in given
    ]
    if not columns:
        raise InputError("groups has no columns")
    first = columns[0]
    if len(columns) == 1 and first.codes.min() >= 0:
        joined = Groups(first.codes, first.values, (first,))
    else:
        ids = _chained(columns)
        joined = Groups(ids, _names(columns, _first_rows(ids)), tuple(columns))
    n_parts = parts if isinstance(parts, int) else len(parts)
    if len(joined.names) < n_parts:
        giant = None if isinstance(parts, int) else joined.giant(parts)
        cause = f". {giant[:-1]}" if giant else ""
        raise InputError(f"cannot make {n_parts} parts from {len(joined.names)} groups{cause}")
    return joined


def as_groups(groups: Any, n_rows: int, n_parts: int) -> NDArray[np.int64]:
    return named_groups(groups, n_rows, n_parts).ids


def as_column(
    what: str,
    given: Any,
    n_rows: int,
    name: Any = None,
    *,
    is_sparse: bool = False,
    place_of: Callable[[int], str] | None = None,
) -> Column:
    """``what`` is ids or groups. Only if it ``is_sparse`` may a row have no value."""
    if isinstance(given, Column):
        return given
    if isinstance(given, str):
        raise InputError(
            f"{what} takes the column itself, or its name, such as {given!r}, if Y is a data set "
            "from load"
        )
    codes, values = _numbered(what, given, n_rows)
    # A lone column's empty text is a group's name, as in earlier releases.
    is_named = what == "groups" and not is_sparse
    is_empty = np.zeros(len(values), bool)
    if (kinds := set(map(type, values))) != {int} and (
        kinds != {str} or not all(map(str.strip, values))
    ):
        is_empty[:] = [
            not (is_named or v.strip()) if isinstance(v, str) else is_null(v) for v in values
        ]
    if is_empty.any():
        if not is_sparse:
            row = int(is_empty[codes].argmax())
            cell = f"the {what[:-1]} of row {row} (from 0)"
            raise InputError(f"{f'{place_of(row)}: {name!r}' if place_of else cell} is missing")
        codes = np.where(is_empty, -1, np.cumsum(~is_empty, dtype=np.int64) - 1)[codes]
        values = [value for value, empty in zip(values, is_empty, strict=True) if not empty]
    name = getattr(given, "name", None) if name is None else name
    return Column(name if isinstance(name, str) and name else None, codes, values)


def _numbered(what: str, given: Any, n_rows: int) -> tuple[NDArray[np.int64], list[Any]]:
    """The number of each row's value, by first appearance, and the distinct values."""
    if hasattr(given, "factorize") and given.shape == (n_rows,):  # From pandas, which is faster.
        with suppress(TypeError):
            codes, values = given.factorize(use_na_sentinel=False)
            return codes.astype(np.int64), np.asarray(values).tolist()
    seen: dict[Any, int] = {}
    codes = [seen.setdefault(cell, len(seen)) for cell in per_row(what, given, n_rows)]
    return np.array(codes, np.int64), list(seen)


def require_distinct(ids: Column) -> None:
    if len(ids.values) < len(ids.codes):
        first_rows: dict[str, int] = {}
        for row, text in enumerate(ids.row_texts()):
            if first_rows.setdefault(text, row) != row:
                raise InputError(
                    f"rows {first_rows[text]} and {row} (from 0) both have the id {text!r}. An id "
                    "names one row. To keep rows with one value together, pass it as groups "
                    "(--groups)"
                )


def question_copies(ids: Column, groups: Groups | None) -> None:
    """Roboflow names the augmented copies of an image NAME.rf.HASH."""
    if not isinstance(ids.values[0], str) or ".rf." not in "".join(map(str, ids.values)):
        return
    owners = ids.codes if groups is None else groups.ids
    originals = (text.rpartition(".rf.")[0] for text in ids.row_texts())
    places = Counter(name for name, _ in set(zip(originals, owners.tolist(), strict=True)) if name)
    if apart := sorted(name for name, count in places.items() if count > 1):
        warn(
            f"the ids show Roboflow's copies of {len(apart):,} of the images, such as "
            f"{apart[0]!r}. To keep each image's copies in one part, pass "
            r"--group-pattern '(.*)\.rf\.', or in Python that text of each id as groups",
            SplitWarning,
        )


def _columns_in(groups: Any, n_rows: int) -> list[tuple[Any, Any]]:
    if isinstance(groups, Mapping) or (hasattr(groups, "iloc") and groups.ndim == 2):
        return list(groups.items())
    if names := getattr(groups, "column_names", None) or getattr(groups, "columns", None):
        return [(name, groups[name]) for name in names]
    if isinstance(groups, list) and groups:
        # A list of tuples stays one column, in which each tuple is a name.
        is_nested = isinstance(groups[0], list) or getattr(groups[0], "ndim", 0) == 1
        if isinstance(groups[0], Column) or (is_nested and len(groups) != n_rows):
            return [(None, column) for column in groups]
        groups = np.array(groups, object) if is_nested else groups
    if isinstance(groups, np.ndarray) and groups.ndim == 2:
        return [(None, column) for column in groups.T]
    return [(None, groups)]


def _chained(columns: Sequence[Column]) -> NDArray[np.int64]:
    """Each row's group: the rows that it is linked to by any chain of shared values."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n_rows, links = len(columns[0].codes), []
    for column in columns:
        rows = np.flatnonzero(column.codes >= 0)
        one_row_of = np.empty(len(column.values), np.intp)
        one_row_of[column.codes[rows]] = rows
        links.append((rows, one_row_of[column.codes[rows]]))
    ends = np.hstack(links).astype(np.int32)
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (n_rows, n_rows))
    components = connected_components(graph, directed=False)[1]
    return np.asarray(_first_rows(components).argsort().argsort()[components], np.int64)


def _first_rows(ids: NDArray[np.integer]) -> NDArray[np.intp]:
    first_rows = np.full(ids.max() + 1, len(ids))
    np.minimum.at(first_rows, ids, np.arange(len(ids)))
    return first_rows


def _names(columns: Sequence[Column], rows: NDArray[np.intp]) -> list[str]:
    """For the group of each of these rows, its first value, such as ``patient=7``."""
    names = [""] * len(rows)
    for place, column in enumerate(columns):
        if column.name != DUPLICATES and not all(names):
            title, values = column_title(columns, place), column.values
            pairs = zip(names, column.codes[rows].tolist(), strict=True)
            names = [old if old or code < 0 else f"{title}={values[code]}" for old, code in pairs]
    return [name or f"row {row}" for name, row in zip(names, rows.tolist(), strict=True)]


def column_title(columns: Sequence[Column], place: int) -> str:
    return columns[place].name or f"group column {place + 1}"


def per_row(name: str, column: Any, n_rows: int) -> list[Any]:
    """The values of a list, an array or a column, taken by position."""
    values = column if isinstance(column, list) else np.asarray(column)
    if isinstance(values, np.ndarray):
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            raise InputError(f"{name} must hold one value per row, not the shape {values.shape}")
        values = values.tolist()
    if len(values) != n_rows:
        raise InputError(f"{name} has {len(values)} values, but there are {n_rows} rows")
    try:
        hash(tuple(values))
    except TypeError as error:
        raise InputError(f"{name} must hold one name or number per row: {error}") from None
    return list(values)
