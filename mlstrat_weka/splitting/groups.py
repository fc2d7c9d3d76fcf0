"""Groups: the rows that share a key in any of some columns, and so must stay together."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.pickling import stably_named
from mlstrat_weka.splitting.keys import (
    Codes,
    Duplicates,
    Inferred,
    Keys,
    as_keys,
    renumbered,
    shown_key,
)
from mlstrat_weka.splitting.parts import Parts


@stably_named
class Groups(NamedTuple):
    codes: Codes
    """Groups are numbered by first appearance, so that their names do not change the split."""
    names: Sequence[Any]
    columns: tuple[Keys, ...] = ()
    """What they were joined from."""

    @property
    def are_inferred(self) -> bool:
        """Whether nobody asked for any of them."""
        return all(isinstance(column.source, Inferred) for column in self.columns)

    def title(self, code: int) -> str:
        """For a message. The key of a set of duplicates is a digest, which would tell nothing."""
        if [column.source for column in self.columns] == [Duplicates()]:
            return repr(f"row {int((self.codes == code).argmax())}")
        return shown_key(self.names[code])

    def take(self, rows: NDArray[np.integer]) -> "Groups":
        codes, first_rows = renumbered(self.codes[rows])
        names = [self.names[code] for code in self.codes[rows[first_rows]].tolist()]
        return Groups(codes, names, tuple(column.take(rows) for column in self.columns))

    def require_enough(self, parts: Parts) -> None:
        if len(self.names) >= len(parts):
            return
        problem = f"cannot make {len(parts)} parts from {len(self.names)} groups"
        giant = self.giant(parts)
        if giant is not None:
            problem += f". {giant.removesuffix('.')}"
        raise InputError(problem + self.hint())

    def hint(self) -> str:
        """For the end of a refusal: how to do without the groups that nobody asked for."""
        inferred = [str(one.source) for one in self.columns if isinstance(one.source, Inferred)]
        if not inferred:
            return ""
        return (
            f". The data states groups ({', '.join(inferred)}). If its rows do not belong "
            "together, pass independent=True (--independent)"
        )

    def giant(self, parts: Parts) -> str | None:
        """Says which column chains the groups into one that the smallest part cannot hold."""
        largest = int(np.bincount(self.codes).max())
        if len(self.columns) < 2 or largest <= parts.sizes.min():
            return None
        largest_without = []
        for left_out in self.columns:
            others = [column.alike_codes for column in self.columns if column is not left_out]
            largest_without.append(int(np.bincount(_chained(others)[0]).max()))
        needed = [place for place, size in enumerate(largest_without) if 2 * size <= largest]
        if not needed:
            return None
        # Often either of two columns would break the chains. The coarser is the one to question.
        culprit = min(needed, key=lambda place: len(self.columns[place].values))
        return (
            f"Chains through {column_title(self.columns, culprit)} make one giant group, with "
            f"{largest:,} of the {len(self.codes):,} rows. Without that column, the largest group "
            f"has {largest_without[culprit]:,}."
        )


def joined(columns: Sequence[Keys], links: Sequence[Codes] | None = None) -> Groups | None:
    """Rows whose keys look alike in any column are one group, and so on through chains.

    ``links`` gives, for each column, other numbers by which its rows are joined.
    """
    if not columns:
        return None
    if links is None:
        links = [column.alike_codes for column in columns]
    first = columns[0]
    if len(columns) > 1 or first.codes.min() < 0:
        codes, first_rows = _chained(links)
        return Groups(codes, _names(columns, first_rows), tuple(columns))
    if links[0] is first.codes:
        return Groups(first.codes, first.values, (first,))
    codes, first_rows = renumbered(links[0])
    names = [first.values[code] for code in first.codes[first_rows].tolist()]
    return Groups(codes, names, (first,))


def columns_given(groups: Any, n_rows: int) -> list[Keys]:
    """From one column of values, or from several in any container."""
    given = _named_columns(groups, n_rows)
    if not given:
        raise InputError("groups has no columns")
    columns = []
    for name, cells in given:
        source = name if isinstance(name, str) and name else None
        columns.append(as_keys("groups", cells, n_rows, source, may_lack=len(given) > 1))
    return columns


def divided(codes: Codes, assignment: NDArray[np.integer]) -> Codes:
    """The codes that are in more than one part."""
    one_part_of = np.empty(codes.max(initial=0) + 2, assignment.dtype)
    one_part_of[codes] = assignment
    return np.unique(codes[(one_part_of[codes] != assignment) & (codes >= 0)])


def most_repeat(codes: Codes) -> bool:
    """Whether most rows share their code with another."""
    return bool(2 * np.count_nonzero(np.bincount(codes) == 1) < len(codes))


def column_title(columns: Sequence[Keys], place: int) -> str:
    return str(columns[place].source or f"group column {place + 1}")


def _named_columns(groups: Any, n_rows: int) -> list[tuple[Any, Any]]:
    if isinstance(groups, Mapping) or (hasattr(groups, "iloc") and groups.ndim == 2):
        return list(groups.items())
    names = getattr(groups, "column_names", None) or getattr(groups, "columns", None)
    if names:
        return [(name, groups[name]) for name in names]
    if isinstance(groups, list) and groups:
        # A list of tuples stays one column, in which each tuple is a name.
        is_nested = isinstance(groups[0], list) or getattr(groups[0], "ndim", 0) == 1
        if is_nested and len(groups) != n_rows:
            return [(None, column) for column in groups]
        if is_nested:
            groups = np.array(groups, object)
    if isinstance(groups, np.ndarray) and groups.ndim == 2:
        return [(None, column) for column in groups.T]
    return [(None, groups)]


def _chained(links: Sequence[Codes]) -> tuple[Codes, NDArray[np.intp]]:
    """Each row's group, and each group's first row."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n_rows = len(links[0])
    edges = []
    for codes in links:
        rows = np.flatnonzero(codes >= 0)
        one_row_of = np.empty(codes.max() + 1, np.intp)
        one_row_of[codes[rows]] = rows
        edges.append((rows, one_row_of[codes[rows]]))
    ends = np.hstack(edges).astype(np.int32)
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (n_rows, n_rows))
    return renumbered(connected_components(graph, directed=False)[1])


def _names(columns: Sequence[Keys], rows: NDArray[np.intp]) -> list[str]:
    """For the group of each of these rows, its first key, such as ``patient=7``."""
    names = [""] * len(rows)
    for place, column in enumerate(columns):
        if isinstance(column.source, Duplicates) or all(names):
            continue
        title = column_title(columns, place)
        for group, code in enumerate(column.codes[rows].tolist()):
            if code >= 0 and not names[group]:
                names[group] = f"{title}={column.values[code]}"
    return [name or f"row {row}" for name, row in zip(names, rows.tolist(), strict=True)]
