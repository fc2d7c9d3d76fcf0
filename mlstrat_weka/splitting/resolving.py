"""Resolves a request against its data, once: the labels, ids, groups and columns to balance."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.data.row_index import shared_index
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.convert import read_labels
from mlstrat_weka.pickling import Stored, stably_named
from mlstrat_weka.splitting.balance import as_balance, balance_given
from mlstrat_weka.splitting.groups import Groups, columns_given, joined
from mlstrat_weka.splitting.keys import (
    Captured,
    Codes,
    Duplicates,
    Inferred,
    Keys,
    KeySource,
    as_keys,
)
from mlstrat_weka.splitting.options import Constraints
from mlstrat_weka.splitting.request import GroupsBy, Request

if TYPE_CHECKING:
    from mlstrat_weka.data.dataset import Dataset

COPIES = Inferred("Roboflow's copies")
SAME_NAME = Inferred("file name")
_COPY_MARK = ".rf."


@stably_named
class Origin(NamedTuple):
    """The stored split that another one was loaded or extended from."""

    folder: str
    versions: tuple[str, ...]
    """What the folder may hold, so that writing over it forgets nothing."""


@dataclass(frozen=True, eq=False)
class Resolved(Stored):
    """A request's rows, with all that is known of each. None is what was not given."""

    labels: Labels
    ids: Keys | None = None
    groups: Groups | None = None
    fixed: Codes | None = None
    balance: Labels | None = None
    duplicates: Groups | None = None
    """Only in a split made elsewhere, in which they may leak. There, ids may repeat too."""
    index: Any = None
    """The pandas index that the rows had."""
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that read these labels, as those of ``load``."""
    balance_columns: tuple[str, ...] = ()
    independent: bool = False
    lost_groups: tuple[KeySource | None, ...] = ()
    """Groups that the split was made with, and that releases before 0.3.0 did not keep."""
    origin: Origin | None = None

    @property
    def n_rows(self) -> int:
        return self.labels.n_rows

    @property
    def group_columns(self) -> tuple[Keys, ...]:
        return () if self.groups is None else self.groups.columns

    @property
    def group_codes(self) -> Codes | None:
        return None if self.groups is None else self.groups.codes

    @property
    def constraints(self) -> Constraints:
        return Constraints(self.group_codes, self.fixed, self.balance)

    @property
    def key_columns(self) -> list[str]:
        """The data's columns that the ids and groups came from."""
        keys = [self.ids, *self.group_columns]
        return [one.column_name for one in keys if one and one.column_name]

    def take(self, rows: NDArray[np.intp]) -> "Resolved":
        taken: dict[str, Any] = {}
        for name in ("labels", "ids", "groups", "fixed", "balance", "duplicates", "index"):
            whole = getattr(self, name)
            if whole is not None:
                taken[name] = whole.take(rows)
        return replace(self, **taken)


def resolve(Y: Any, request: Request) -> Resolved:
    """The rows' fixed parts are left to the caller, who knows the parts."""
    index = shared_index({"Y": Y, **request.columns()})
    if request.index is not None:
        index = request.index
    labels = read_labels(Y, request.reading)
    data = as_dataset(Y)
    columns = _Columns(data, request, labels.n_rows)
    ids = columns.ids()
    balance = columns.balance()
    duplicates = None
    if request.duplicates is not None:
        duplicates = joined(columns_given(request.duplicates, labels.n_rows))
    reading = _keywords_of(request.reading)
    if data is not None:
        reading = {**data.reading, **reading}
    return Resolved(
        labels,
        ids,
        joined(columns.groups(ids)),
        balance=as_balance(balance, labels.n_rows),
        duplicates=duplicates,
        index=index,
        reading=reading,
        balance_columns=tuple(str(name) for name, _ in balance),
        independent=request.independent,
    )


def with_distinct_ids(resolved: Resolved, request: Request) -> Resolved:
    """For a split to find a row again, no two may have one id.

    Images with one file name have no ids, then. They are taken for copies, and stay together.
    """
    ids = resolved.ids
    if ids is None or ids.are_distinct:
        return resolved
    if request.ids is not None:
        ids.require_distinct()
    columns = [one for one in resolved.group_columns if one.source != SAME_NAME]
    if not request.independent:
        columns.append(replace(ids, source=SAME_NAME))
    return replace(resolved, ids=None, groups=joined(columns))


def as_dataset(Y: Any) -> "Dataset | None":
    """Tells a data set without importing its class, which a split of an array never needs."""
    return Y if hasattr(Y, "own_ids") else None


def _keywords_of(reading: Reading) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    if reading.missing != "error":
        keywords["missing"] = reading.missing
    for name in ("counts", "tag_separator", "label_format"):
        if getattr(reading, name):
            keywords[name] = getattr(reading, name)
    return keywords


class _Columns:
    """A request's ids, groups and further columns. Those that it names are read in one pass."""

    def __init__(self, data: "Dataset | None", request: Request, n_rows: int) -> None:
        self._data, self._request, self._n_rows = data, request, n_rows
        self._id_name: str | None = None
        self._balance_names: list[str] | None = None
        self._sources: list[KeySource] = []
        self._given_groups = request.groups
        self._cells: dict[str, NDArray[Any]] = {}
        if isinstance(request.groups, GroupsBy):
            self._sources, self._given_groups = list(request.groups.sources), None
        if data is not None:
            self._find_names(data)
        for source in request.earlier_groups:
            self._add_earlier(source)
        names = [*self._key_names(), *(self._balance_names or ())]
        if data is not None and names:
            self._cells = data.columns(names)

    def ids(self) -> Keys | None:
        if self._id_name is not None:
            return self._keys_in("ids", self._id_name, may_lack=False)
        given = self._request.ids
        if given is None and self._data is not None:
            given = self._data.own_ids()
        if given is None:
            return None
        return as_keys("ids", given, self._n_rows)

    def groups(self, ids: Keys | None) -> list[Keys]:
        columns = []
        if self._given_groups is not None:
            columns = columns_given(self._given_groups, self._n_rows)
        names = [source for source in self._sources if isinstance(source, str)]
        columns += [self._keys_in("groups", name, may_lack=len(names) > 1) for name in names]
        for source in self._sources:
            if isinstance(source, Captured):
                columns.append(_captured(source, ids))
            elif isinstance(source, Duplicates) and self._data is not None:
                keys = _duplicates(source, self._data, self._key_names(), ids is not None)
                if keys.are_distinct and source not in self._request.earlier_groups:
                    require_no_hidden_id(self._data, [*self._key_names(), *source.ignored])
                columns.append(keys)
        if not self._request.independent:
            columns += self._inferred(ids)
        return columns

    def balance(self) -> list[tuple[Any, Any]]:
        if self._balance_names is not None:
            return [(name, self._cells[name]) for name in self._balance_names]
        if self._request.balance is None:
            return []
        return balance_given(self._request.balance)

    def _find_names(self, data: "Dataset") -> None:
        request = self._request
        if isinstance(request.ids, str):
            self._id_name = data.column_name(request.ids)
        if isinstance(request.groups, str):
            self._sources, self._given_groups = list(data.column_names(request.groups)), None
        if isinstance(request.balance, str):
            self._balance_names = data.column_names(request.balance)
        elif request.earlier_balance:
            self._balance_names = data.column_names(request.earlier_balance)

    def _add_earlier(self, source: KeySource) -> None:
        if isinstance(source, str) and self._data is not None:
            source = self._data.column_name(source)
        if source not in self._sources:
            self._sources.append(source)
        elif isinstance(source, Duplicates):
            place = self._sources.index(source)
            asked = self._sources[place]
            assert isinstance(asked, Duplicates)
            self._sources[place] = Duplicates((*asked.ignored, *source.ignored))

    def _key_names(self) -> list[str]:
        return [name for name in (self._id_name, *self._sources) if isinstance(name, str)]

    def _keys_in(self, what: str, name: str, *, may_lack: bool) -> Keys:
        assert self._data is not None
        cells, place_of = self._cells[name], self._data.place_of
        return as_keys(what, cells, self._n_rows, name, may_lack=may_lack, place_of=place_of)

    def _inferred(self, ids: Keys | None) -> list[Keys]:
        stated: dict[Inferred, Any] = {}
        if ids is not None and _has_copies(ids):
            originals = [text.rpartition(_COPY_MARK)[0] for text in ids.texts]
            stated[COPIES] = ids.per_row(originals, "")
        if self._data is not None:
            stated |= {Inferred(name): cells for name, cells in self._data.own_groups().items()}
        return [
            as_keys("groups", cells, self._n_rows, source, may_lack=True)
            for source, cells in stated.items()
        ]


def _has_copies(ids: Keys) -> bool:
    """Roboflow names the augmented copies of an image NAME.rf.HASH."""
    return _COPY_MARK in "\n".join(ids.texts)


def _duplicates(
    source: Duplicates, data: "Dataset", key_names: Collection[str], has_ids: bool
) -> Keys:
    """Only a split with ids can lose rows, and so needs to know a group again by its digest."""
    from mlstrat_weka.data.duplicates import duplicate_keys, numbered

    ignored = {*source.ignored, *data.ignored_names()}.difference(key_names)
    source = Duplicates(tuple(sorted(ignored)))
    digests = duplicate_keys(data, [*key_names, *ignored])
    if has_ids:
        return as_keys("groups", digests, len(digests), source)
    codes = numbered(digests)
    return Keys(source, codes, range(codes.max() + 1))


def require_no_hidden_id(data: "Dataset", left_out: Collection[str]) -> None:
    """An id among the features makes all rows differ, so that no duplicates would be grouped."""
    from mlstrat_weka.splitting.survey import Survey

    found = Survey(data, left_out).hidden_duplicates()
    if found is None:
        return
    names, numbers = found
    n_rows = np.count_nonzero(np.bincount(numbers)[numbers] > 1)
    raise InputError(
        f"no duplicates would be grouped, since every row differs in "
        f"{first_few([shorten(name) for name in names])}. Otherwise {n_rows:,} rows have a "
        "duplicate. If that only names the rows, pass it as --id or --ignore (ignore= in load). If "
        "it is a feature, there are no duplicates to group"
    )


def _captured(source: Captured, ids: Keys | None) -> Keys:
    """What the pattern's first group captures in each id, or else the id."""
    pattern = shorten(source.pattern)
    if ids is None:
        raise InputError("--group-pattern looks at each row's id, so name its column with --id")
    try:
        expression = re.compile(source.pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"--group-pattern {pattern} is no regular expression: {error}") from None
    captures = [_capture(expression, text) for text in ids.texts]
    missed = [text for text, capture in zip(ids.texts, captures, strict=True) if not capture]
    if len(missed) == len(captures):
        raise InputError(f"--group-pattern {pattern} captures nothing in ids such as {missed[0]!r}")
    if missed:
        warn(
            f"--group-pattern captures nothing in {len(missed):,} of the ids, such as "
            f"{missed[0]!r}. Each of them is a group of its own",
            InputWarning,
        )
    values = [capture or text for text, capture in zip(ids.texts, captures, strict=True)]
    return as_keys("groups", ids.per_row(values, ""), len(ids.codes), source)


def _capture(expression: re.Pattern[str], text: str) -> str:
    match = expression.search(text)
    if match is None:
        return ""
    captures: Sequence[str | None] = match.groups() or [match[0]]
    return next(filter(None, captures), "").strip()
