"""From any way of asking for folds to the rows that each fold trains and tests on."""

import os
import secrets
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.labels import Labels, as_labels
from mlstrat_weka.splitting.constraints import Constraints
from mlstrat_weka.splitting.constraints.columns import with_columns
from mlstrat_weka.splitting.constraints.groups import as_column, as_groups, named_groups
from mlstrat_weka.splitting.options import changed
from mlstrat_weka.splitting.split import Split, load_split
from mlstrat_weka.splitting.stratify import Splitter

Rows = NDArray[np.integer[Any]]
_READING_OPTIONS = ("counts", "missing")


class Trial(NamedTuple):
    train: Rows
    test: Rows
    seed: int


@dataclass(frozen=True)
class Plan:
    trials: dict[tuple[int, int], Trial]
    """By repeat and fold."""
    splits: list[Split]
    """One per repeat, or none where listed folds do not test each row once."""
    holdout: bool
    protocol: str
    """In words."""
    given: bool = True
    """Whether the folds came ready."""
    constraints: Constraints = Constraints()  # noqa: RUF009 (it is frozen)
    """Its ids and groups."""

    def without_ids(self, data: Dataset) -> Dataset:
        ids = self.constraints.ids
        return data.without([ids.name]) if ids and ids.name else data

    @property
    def groups(self) -> NDArray[np.int64] | None:
        return None if self.constraints.groups is None else self.constraints.groups.ids


def plan_folds(
    data: Dataset,
    folds: Any,
    options: Mapping[str, Any],
    seed: int | None,
    repeats: int,
    holdout: bool | None,
) -> Plan:
    """The arguments are those of ``cross_validate``."""
    options = with_columns(data, options)
    reading = {name: options[name] for name in _READING_OPTIONS}
    naming = {name: options.get(name) for name in ("ids", "groups")}
    unused = [name for name in changed(options) if name not in reading | naming]
    unused += ["repeats"] * (repeats != 1)
    if isinstance(folds, Split | str | os.PathLike):
        _refuse(unused)
        split = folds if isinstance(folds, Split) else load_split(folds, data, **reading, **naming)
        _require_fit(split, data.labels)
        holdout = _is_guessed_holdout(split) if holdout is None else holdout
        return _named(plan_of_splits([split], [seed or 0], holdout), data.labels.n_rows, **naming)
    if hasattr(folds, "split"):
        folds = _ask_splitter(folds, as_labels(data.labels, **reading), naming["groups"])
    elif isinstance(folds, Iterable) and not isinstance(folds, Sized):
        folds = list(folds)
    if isinstance(folds, list | tuple) and any(isinstance(fold, Sized) for fold in folds):
        _refuse(unused + ["holdout"] * bool(holdout))
        return _named(_of_listed(data, folds, seed or 0, reading), data.labels.n_rows, **naming)
    if repeats < 1:
        raise InputError(f"repeats must be 1 or more, not {repeats}")
    first = secrets.randbits(31) if seed is None else seed
    splits = list(
        Splitter(data.labels, folds, **options).repeats(first + r for r in range(repeats))
    )
    if holdout is None:
        holdout = isinstance(folds, Iterable) and not splits[0].aim.held_out
    return replace(
        plan_of_splits(splits, [split.seed or 0 for split in splits], holdout), given=False
    )


def _require_fit(split: Split, labels: Labels) -> None:
    split.require_rows(labels.n_rows)
    made_from = split.labels
    is_alike = np.array_equal(made_from.counts, labels.counts)
    if is_alike and (made_from.tocsr() != labels.tocsr()).nnz:
        warn(
            "the split was made from these rows in another order, and is applied by position. To "
            "match the rows, make it with ids, save it, and give its folder",
            SplitWarning,
        )


def _is_guessed_holdout(split: Split) -> bool:
    """Three unequal folds of groups look like training, validation and test parts."""
    tested, in_words = split.tested_part
    is_named = split.names is not None and split.names[tested].lower() == "test"
    if split.is_holdout and split.n_parts > 2 and not is_named:
        warn(
            f"this split is read as a hold-out, tested on {in_words}. Pass holdout=False to test "
            "each part in turn, or holdout=True to confirm it",
            SplitWarning,
        )
    return split.is_holdout


def plan_of_splits(splits: list[Split], seeds: list[int], holdout: bool) -> Plan:
    tested, in_words = splits[0].tested_part
    trials = {
        (repeat, fold): Trial(train, test, seeds[repeat])
        for repeat, split in enumerate(splits)
        for fold, (train, test) in (
            [(tested, split.held_out())] if holdout else enumerate(split.folds())
        )
    }
    protocol = f"{len(trials) // len(splits)}-fold cross-validation"
    protocol += ", without the test part" * splits[0].aim.held_out
    protocol = f"hold-out, tested on {in_words}" if holdout else protocol
    protocol += f", {len(splits)} repeats" * (len(splits) > 1)
    return Plan(trials, splits, holdout, protocol, constraints=splits[0].constraints)


def _named(plan: Plan, n_rows: int, ids: Any, groups: Any) -> Plan:
    """Ready folds, with the ids that are given beside them, and the groups that they must keep."""
    known = plan.constraints
    named = known.groups if groups is None else named_groups(groups, n_rows, 2)
    for (_, fold), (train, test, _) in plan.trials.items():
        if named is not None and len(both := test[np.isin(named.ids[test], named.ids[train])]):
            leak = f"fold {fold} both trains and tests on the group of row {both[0]}"
            if groups is not None:
                raise InputError(leak)
            warn(leak, SplitWarning)
            break
    ids = known.ids if ids is None else as_column("ids", ids, n_rows)
    return replace(plan, constraints=Constraints(groups=named, ids=ids))


def _ask_splitter(splitter: Any, labels: Labels, groups: Any) -> list[Any]:
    from mlstrat_weka import sklearn  # Whoever holds a splitter has paid for this import.

    ours = (
        sklearn.MultilabelStratifiedKFold
        | sklearn.RepeatedMultilabelStratifiedKFold
        | sklearn.MultilabelStratifiedShuffleSplit
    )
    # Other splitters and methods know neither counts nor unmeasured labels.
    takes_all = isinstance(splitter, ours) and splitter.method == "optimized"
    if groups is not None and np.shape(groups) != (labels.n_rows,):
        groups = as_groups(groups, labels.n_rows, 2)
    try:
        y = labels if takes_all else labels.toarray()
        return list(splitter.split(np.zeros((labels.n_rows, 1)), y, groups))
    except ValueError as error:
        raise InputError(f"{type(splitter).__name__} cannot split these labels: {error}") from error


def _of_listed(data: Dataset, folds: Iterable[Any], seed: int, reading: Mapping[str, Any]) -> Plan:
    n_rows, trials = data.labels.n_rows, {}
    for fold, pair in enumerate(folds):
        if not isinstance(pair, Sized) or len(pair) != 2:
            raise InputError(f"fold {fold} must be a pair: the training rows and the test rows")
        train, test = (_as_rows(rows, n_rows, fold) for rows in pair)  # type: ignore[attr-defined]
        if len(both := test[np.isin(test, train)]):
            raise InputError(f"fold {fold} both trains and tests on row {both[0]}")
        trials[0, fold] = Trial(train, test, seed)
    tests = [trial.test for trial in trials.values()]
    tested = np.concatenate(tests)
    splits = []
    if len(tested) == len(np.unique(tested)) == n_rows:
        assignment = np.repeat(np.arange(len(tests)), [len(test) for test in tests])
        splits = [Split.from_assignment(data.labels, assignment[np.argsort(tested)], **reading)]
    return Plan(trials, splits, False, f"{len(trials)} given fold" + "s" * (len(trials) > 1))


def _as_rows(given: Any, n_rows: int, fold: int) -> Rows:
    rows = np.asarray(given)
    if rows.dtype == bool and rows.shape == (n_rows,):
        rows = np.flatnonzero(rows)
    is_list = rows.ndim == 1 and len(rows) and rows.dtype.kind in "iu"
    if not is_list or rows.min() < 0 or rows.max() >= n_rows:
        raise InputError(
            f"fold {fold} must have training and test rows, as numbers from 0 to {n_rows - 1}"
        )
    return rows


def _refuse(unused: list[str]) -> None:
    if unused:
        raise InputError(f"the folds are given already, so {unused[0]} cannot apply")
