"""Splitters and ``train_test_split`` in scikit-learn's manner.

The classes take the arguments of iterative-stratification's, with the same defaults.
"""

import numbers
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from sklearn import model_selection
from sklearn.utils import _safe_indexing, check_random_state

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.row_index import shared_index
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import LabelFormat, Labels, Missing
from mlstrat_weka.pickling import State, Stored
from mlstrat_weka.splitting.cover import Cover
from mlstrat_weka.splitting.methods import method_for
from mlstrat_weka.splitting.methods.kernels import generator, permutation
from mlstrat_weka.splitting.parts import PartsRequest, row_count
from mlstrat_weka.splitting.record.applying import n_rows_of
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.split import Rows, Split, rows_of
from mlstrat_weka.splitting.splitter import Splitter, rows_to_split, with_parts

# The keywords of a request that the splitters keep, with what a pickle that lacks one meant.
_KEPT = {
    "method": "optimized",
    "effort": 1.0,
    "cover": False,
    "pairs": False,
    "equal_chance": False,
    "missing": "error",
    "counts": False,
    "tag_separator": None,
    "label_format": None,
    "fixed": None,
    "balance": None,
}


class _StratifiedSplitter(Stored, model_selection.BaseCrossValidator):  # type: ignore[misc]
    """Makes one ``Split`` per seed. Subclasses say which parts, and how many seeds."""

    __metadata_request__split: ClassVar = {"groups": True, "balance": True}

    def __init__(self, arguments: dict[str, Any]) -> None:
        """Keep a subclass's arguments unchanged under their own names, as scikit-learn asks."""
        for name in arguments.keys() - {"self", "__class__"}:
            setattr(self, name, arguments[name])

    def __setstate__(self, state: State) -> None:
        """A pickle from an earlier release lacks the options that came later."""
        super().__setstate__(_KEPT | state)

    def split(
        self, X: Any, y: Any = None, groups: Any = None, balance: Any = None
    ) -> Iterator[tuple[Rows, Rows]]:
        """Make the splits.

        With scikit-learn's metadata routing on, ``groups`` and ``balance`` arrive unasked, and an
        inner search gets those of its own rows.

        Parameters
        ----------
        X : array-like of shape (rows, features), or None
            Only its length is used, as a check.
        y : array-like of shape (rows, labels), default None
            The labels, in any form that ``stratify`` takes. None is refused.
        groups : array-like of shape (rows,) or (rows, columns), default None
            No group is divided. Rows that share a value in any column stay together.
        balance : array-like of shape (rows, columns), default None
            Further columns to balance, if the constructor got none.

        Returns
        -------
        iterator of (ndarray, ndarray)
            The positions of each split's training rows and test rows.
        """
        if y is None:
            raise InputError("a stratified split needs the labels: call split(X, y)")
        options = {name: getattr(self, name) for name in _KEPT}
        if balance is not None:
            if self.balance is not None:
                raise InputError("balance was given both to the splitter and to split. Give one")
            options["balance"] = balance
        request = Request.of(groups=groups, **options)
        shared_index({"X": X, "y": y, **request.columns()})
        resolved, request = rows_to_split(y, request)
        if X is not None:
            _check_length("X", X, resolved.n_rows)
        request = replace(request, parts=self._parts(resolved.n_rows))
        splits = Splitter(*with_parts(resolved, request), request).repeats(self._seeds())
        return (fold for split in splits for fold in self._folds(split))

    def get_n_splits(
        self, X: Any = None, y: Any = None, groups: Any = None, balance: Any = None
    ) -> int:
        """Count the pairs that ``split`` yields.

        Parameters
        ----------
        X, y, groups, balance : default None
            Ignored. scikit-learn passes them.
        """
        return int(self.n_splits * getattr(self, "n_repeats", 1))

    def _parts(self, n_rows: int) -> PartsRequest:
        return _count("n_splits", self.n_splits, least=2)

    @abstractmethod
    def _seeds(self) -> list[int]: ...

    def _folds(self, split: Split) -> Iterator[tuple[Rows, Rows]]:
        return rows_of(split.asked_parts.fold_pairs(), split.assignment)


class MultilabelStratifiedKFold(_StratifiedSplitter):
    """K folds that keep every label's proportion.

    Parameters
    ----------
    n_splits : int, default 3
        The number of folds, at least 2.
    shuffle : bool, default False
        With neither it nor ``random_state``, the seed is 0.
    random_state : int, RandomState, Generator or None, default None
        An integer gives the folds of ``stratify(y, n_splits, seed=random_state)``, and a generator
        advances.
    method, effort, cover, pairs, equal_chance, missing, counts, tag_separator, label_format
        As for ``stratify``, with the same defaults.
    fixed, balance : default None
        As for ``stratify``.
    """

    def __init__(
        self,
        n_splits: int = 3,
        *,
        shuffle: bool = False,
        random_state: Any = None,
        method: str = "optimized",
        effort: float = 1.0,
        cover: Cover = False,
        pairs: bool = False,
        equal_chance: bool = False,
        missing: Missing = "error",
        counts: bool = False,
        tag_separator: str | None = None,
        label_format: LabelFormat | None = None,
        fixed: Any = None,
        balance: Any = None,
    ) -> None:
        super().__init__(locals())

    def _seeds(self) -> list[int]:
        fixed = self.random_state is None and not self.shuffle
        return _seeds(0 if fixed else self.random_state, 1)


class RepeatedMultilabelStratifiedKFold(_StratifiedSplitter):
    """``MultilabelStratifiedKFold``, ``n_repeats`` times with different folds.

    Parameters
    ----------
    n_splits : int, default 5
        The number of folds, at least 2.
    n_repeats : int, default 10
        How many times the rows are split.
    random_state : int, RandomState, Generator or None, default None
        An integer repeats, a generator advances, and None draws from NumPy's global generator.
    method, effort, cover, pairs, equal_chance, missing, counts, tag_separator, label_format
        As for ``stratify``, with the same defaults.
    fixed, balance : default None
        As for ``stratify``.
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        n_repeats: int = 10,
        random_state: Any = None,
        method: str = "optimized",
        effort: float = 1.0,
        cover: Cover = False,
        pairs: bool = False,
        equal_chance: bool = False,
        missing: Missing = "error",
        counts: bool = False,
        tag_separator: str | None = None,
        label_format: LabelFormat | None = None,
        fixed: Any = None,
        balance: Any = None,
    ) -> None:
        super().__init__(locals())

    def _seeds(self) -> list[int]:
        return _seeds(self.random_state, _count("n_repeats", self.n_repeats, least=1))


class MultilabelStratifiedShuffleSplit(_StratifiedSplitter):
    """``n_splits`` independent stratified hold-out splits.

    Parameters
    ----------
    n_splits : int, default 10
        The number of splits.
    test_size : int or float, default None
        A number of rows, or a fraction, rounded up. None is the rows that ``train_size`` leaves,
        or a tenth if that is None too.
    train_size : int or float, default None
        A number of rows, or a fraction, rounded down. None is the other rows. Rows that neither
        size asks for are left out.
    random_state : int, RandomState, Generator or None, default None
        An integer repeats, a generator advances, and None draws from NumPy's global generator.
    equal_chance : bool or None, default None
        As for ``stratify``. None means equal chances for several splits with groups or counts,
        whose mean balance would bias, unless ``fixed`` or ``cover`` is given.
    method, effort, cover, pairs, missing, counts, tag_separator, label_format
        As for ``stratify``, with the same defaults.
    fixed, balance : default None
        As for ``stratify``. The parts are "train" or 0, and "test" or 1.
    """

    def __init__(
        self,
        n_splits: int = 10,
        *,
        test_size: float | str | None = None,
        train_size: float | None = None,
        random_state: Any = None,
        method: str = "optimized",
        effort: float = 1.0,
        cover: Cover = False,
        pairs: bool = False,
        equal_chance: bool | None = None,
        missing: Missing = "error",
        counts: bool = False,
        tag_separator: str | None = None,
        label_format: LabelFormat | None = None,
        fixed: Any = None,
        balance: Any = None,
    ) -> None:
        super().__init__(locals())

    def _parts(self, n_rows: int) -> PartsRequest:
        test_size = None if self.test_size == "default" else self.test_size
        return _hold_out_sizes(n_rows, self.train_size, test_size, default_test_size=0.1)

    def _seeds(self) -> list[int]:
        return _seeds(self.random_state, _count("n_splits", self.n_splits, least=1))

    def _folds(self, split: Split) -> Iterator[tuple[Rows, Rows]]:
        train, test, *_ = split.parts()
        yield train, test


def train_test_split(
    *arrays: Any,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: Any = None,
    shuffle: bool = True,
    stratify: Any = None,
    groups: Any = None,
    method: str = "optimized",
    effort: float = 1.0,
    cover: Cover = False,
    pairs: bool = False,
    equal_chance: bool = False,
    missing: Missing = "error",
    counts: bool = False,
    tag_separator: str | None = None,
    label_format: LabelFormat | None = None,
    fixed: Any = None,
    balance: Any = None,
) -> list[Any]:
    """Split arrays as scikit-learn's function does, with ``stratify`` taking labels in any form.

    Without ``stratify``, ``groups``, ``fixed`` or ``balance``, scikit-learn makes the split.

    Parameters
    ----------
    *arrays : array-likes of shape (rows, ...)
        Lists, arrays, sparse matrices or frames.
    test_size : int or float, default None
        A number of rows, or a fraction, rounded up. None is the rows that ``train_size`` leaves,
        or a quarter if that is None too.
    train_size : int or float, default None
        A number of rows, or a fraction, rounded down. None is the other rows. Rows that neither
        size asks for are left out.
    random_state : int, RandomState, Generator or None, default None
        An integer repeats, a generator advances, and None draws from NumPy's global generator.
    shuffle : bool, default True
        False keeps the rows of each part in their original order.
    stratify : array-like of shape (rows, labels), default None
        The labels to balance.
    groups : array-like of shape (rows,) or (rows, columns), default None
        No group is divided. Rows that share a value in any column stay together.
    method, effort, cover, pairs, equal_chance, missing, counts, tag_separator, label_format
        As for ``stratify``, with the same defaults.
    fixed, balance : default None
        As for ``stratify``. The parts are "train" or 0, and "test" or 1.

    Returns
    -------
    list
        The training and the test rows of each array in turn, each in its own container type.

    Examples
    --------
    >>> tags = [{"a"}, {"a", "b"}, {"b"}, set()] * 5
    >>> train, test = train_test_split(tags, stratify=tags, test_size=0.2, random_state=0)
    >>> len(test), sum("a" in row for row in test)
    (4, 2)
    """
    request = Request.of(
        groups=groups,
        method=method,
        effort=effort,
        cover=cover,
        pairs=pairs,
        equal_chance=equal_chance,
        missing=missing,
        counts=counts,
        tag_separator=tag_separator,
        label_format=label_format,
        fixed=fixed,
        balance=balance,
    )
    if not arrays:
        raise InputError("train_test_split needs at least one array to split")
    named = {f"arrays[{number}]": array for number, array in enumerate(arrays)}
    shared_index({**named, "stratify": stratify, **request.columns()})
    if all(one is None for one in (stratify, groups, fixed, balance)):
        method_for(method)
        if isinstance(random_state, np.random.Generator):
            [random_state] = _seeds(random_state, 1)
        # scikit-learn cannot take rows from every container, so for some it splits the positions.
        sides = model_selection.train_test_split(
            *(np.arange(n_rows_of(one)) if _takes_its_rows(one) else one for one in arrays),
            test_size=test_size,
            train_size=train_size,
            random_state=random_state,
            shuffle=shuffle,
        )
        pairs_of_sides = zip((one for one in arrays for _ in range(2)), sides, strict=True)
        return [_take(one, side) if _takes_its_rows(one) else side for one, side in pairs_of_sides]
    Y = [set()] * n_rows_of(arrays[0]) if stratify is None else stratify
    resolved, request = rows_to_split(Y, request)
    n_rows = resolved.n_rows
    for number, array in enumerate(arrays):
        _check_length(f"array {number}", array, n_rows)
    sizes = _hold_out_sizes(n_rows, train_size, test_size, default_test_size=0.25)
    request = replace(request, parts=sizes)
    [seed] = _seeds(random_state, 1)
    split = Splitter(*with_parts(resolved, request), request).split(seed)
    # The complement of the seed keeps this order apart from the draws that made the split.
    order = permutation(generator(~seed), n_rows) if shuffle else np.arange(n_rows)
    sides = [order[split.assignment[order] == part] for part in (0, 1)]
    return [_take(array, rows) for array in arrays for rows in sides]


def _seeds(random_state: Any, count: int) -> list[int]:
    """An integer repeats, and is itself the first seed. A generator advances."""
    if isinstance(random_state, numbers.Integral):
        return [int(random_state) + (repeat << 64) for repeat in range(count)]
    if isinstance(random_state, np.random.Generator):
        return [int(seed) for seed in random_state.integers(2**31, size=count)]
    return [int(seed) for seed in check_random_state(random_state).randint(2**31 - 1, size=count)]


def _hold_out_sizes(
    n_rows: int, train_size: Any, test_size: Any, default_test_size: float
) -> dict[str, int]:
    if train_size is None and test_size is None:
        test_size = default_test_size
    train = test = None
    if train_size is not None:
        train = row_count("train_size", train_size, n_rows, round_up=False)
    if test_size is not None:
        test = row_count("test_size", test_size, n_rows, round_up=True)
    train = n_rows - (test or 0) if train is None else train
    test = n_rows - train if test is None else test
    if min(train, test) < 1 or train + test > n_rows:
        raise InputError(
            f"train_size={train_size} and test_size={test_size} ask for {train} and {test} of the "
            f"{n_rows} rows. Each needs at least one, and together no more than there are"
        )
    sizes = {"train": train, "test": test, "unused": n_rows - train - test}
    return {name: size for name, size in sizes.items() if size}


def _count(name: str, value: Any, least: int) -> int:
    if not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def _check_length(name: str, array: Any, n_rows: int) -> None:
    if n_rows_of(array) != n_rows:
        raise InputError(f"{name} has {n_rows_of(array)} rows, but the labels have {n_rows}")


def _takes_its_rows(array: Any) -> bool:
    """Ours do, and so do Arrow's tables and Hugging Face's data sets."""
    return isinstance(array, Labels | Dataset) or hasattr(type(array), "column_names")


def _take(array: Any, rows: Any) -> Any:
    if _takes_its_rows(array):
        # To a Hugging Face data set, take() means the first so many rows.
        return array.select(rows) if hasattr(array, "train_test_split") else array.take(rows)
    if hasattr(array, "tocsr"):
        return array.tocsr()[rows].asformat(array.format)
    taken = _safe_indexing(array, rows)
    return tuple(taken) if isinstance(array, tuple) else taken
