"""From any way of asking for folds to the rows that each fold trains and tests on."""

import os
from collections.abc import Iterable, Sized
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.assignment import as_assignment
from mlstrat_weka.splitting.keys import values_per_row
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.record.files import read_record
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.resolving import Resolved, resolve
from mlstrat_weka.splitting.roles import role_named
from mlstrat_weka.splitting.split import Split, loaded, rows_of
from mlstrat_weka.splitting.splitter import Splitter, as_seed

Rows = NDArray[np.integer[Any]]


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
    resolved: Resolved
    """The rows' ids and groups."""
    given: bool = True
    """Whether the folds came ready."""

    @property
    def groups(self) -> NDArray[np.int64] | None:
        return self.resolved.group_codes


def plan_folds(
    data: Dataset,
    folds: Any,
    request: Request,
    seed: int | None,
    repeats: int,
    holdout: bool | None,
) -> Plan:
    """The arguments are those of ``cross_validate``."""
    unused = request.asked_of_a_search()
    if repeats != 1:
        unused.append("repeats")
    if isinstance(folds, Split | str | os.PathLike):
        _refuse(unused)
        if isinstance(folds, Split):
            split = folds.applied_to(data, request)
        else:
            split = loaded(read_record(folds), data, request, must_be_whole=True)
        if holdout is None:
            holdout = not split.asked_parts.has_folds
        return plan_of_splits([split], [seed or 0], holdout)
    if isinstance(folds, Iterable) and not isinstance(folds, Sized):
        folds = list(folds)
    is_listed = isinstance(folds, list | tuple) and any(isinstance(one, Sized) for one in folds)
    if is_listed or hasattr(folds, "split"):
        _refuse([*unused, "holdout"] if holdout else unused)
        resolved = resolve(data, request)
        if not is_listed:
            folds = _ask_splitter(folds, resolved, request.groups)
        return _of_listed(resolved, folds, seed or 0)
    if repeats < 1:
        raise InputError(f"repeats must be 1 or more, not {repeats}")
    first = as_seed(seed)
    seeds = [first + repeat for repeat in range(repeats)]
    splitter = Splitter.of(data, replace(request, parts=folds))
    if holdout is None:
        parts = splitter.parts
        are_proportions = isinstance(folds, Iterable) and not parts.are_named_for_roles
        holdout = are_proportions or not parts.has_folds
    return replace(plan_of_splits(list(splitter.repeats(seeds)), seeds, holdout), given=False)


def plan_of_splits(splits: list[Split], seeds: list[int], holdout: bool) -> Plan:
    parts = splits[0].asked_parts
    if not holdout and parts.is_named_holdout:
        raise InputError(
            f"the parts {parts.listing()} are a hold-out by their names, so they cannot be tested "
            "in turn. Leave out holdout=False (--no-holdout)"
        )
    pairs = [parts.holdout_pair()] if holdout else parts.fold_pairs()
    trials = {}
    for repeat, (split, seed) in enumerate(zip(splits, seeds, strict=True)):
        for pair, (train, test) in zip(pairs, rows_of(pairs, split.assignment), strict=True):
            trials[repeat, pair.tested] = Trial(train, test, seed)
    protocol = protocol_of(parts, holdout)
    if len(splits) > 1:
        protocol += f", {len(splits)} repeats"
    return Plan(trials, splits, holdout, protocol, splits[0].resolved)


def protocol_of(parts: Parts, holdout: bool) -> str:
    """In words."""
    if not holdout:
        pairs = parts.fold_pairs()
        ending = ", without the test part" if pairs[0].unseen else ""
        return f"{len(pairs)}-fold cross-validation{ending}"
    tested = parts.holdout_pair().tested
    if parts.names and (role_named(parts.names[tested]) or tested < len(parts) - 1):
        return f"hold-out, tested on the part named {parts.names[tested]}, of {len(parts)}"
    return f"hold-out, tested on the last of {len(parts)} parts"


def _ask_splitter(splitter: Any, resolved: Resolved, given_groups: Any) -> list[Any]:
    from mlstrat_weka import sklearn  # Whoever holds a splitter has paid for this import.

    ours = (
        sklearn.MultilabelStratifiedKFold
        | sklearn.RepeatedMultilabelStratifiedKFold
        | sklearn.MultilabelStratifiedShuffleSplit
    )
    # Other splitters and methods know neither counts nor unmeasured labels.
    takes_all = isinstance(splitter, ours) and splitter.method == "optimized"
    y = resolved.labels if takes_all else resolved.labels.toarray()
    groups = resolved.group_codes
    if groups is not None and np.shape(given_groups) == groups.shape:
        # Their folds depend on the values, so those stay unless some were joined.
        values = values_per_row("groups", given_groups, len(groups))
        if len(set(values)) == groups.max() + 1:
            groups = given_groups
    try:
        return list(splitter.split(np.zeros((resolved.n_rows, 1)), y, groups))
    except ValueError as error:
        raise InputError(f"{type(splitter).__name__} cannot split these labels: {error}") from error


def _of_listed(resolved: Resolved, folds: Iterable[Any], seed: int) -> Plan:
    n_rows, trials = resolved.n_rows, {}
    for fold, pair in enumerate(folds):
        if not isinstance(pair, Sized) or len(pair) != 2:
            raise InputError(f"fold {fold} must be a pair: the training rows and the test rows")
        train, test = (_as_rows(rows, n_rows, fold) for rows in pair)  # type: ignore[attr-defined]
        _require_apart(resolved, train, test, fold)
        trials[0, fold] = Trial(train, test, seed)
    tests = [trial.test for trial in trials.values()]
    tested = np.concatenate(tests)
    splits = []
    if len(tested) == len(np.unique(tested)) == n_rows:
        folds_in_turn = np.repeat(np.arange(len(tests)), [len(test) for test in tests])
        assignment, parts = as_assignment(folds_in_turn[np.argsort(tested)], None, n_rows)
        splits = [Split(resolved, assignment, parts)]
    protocol = "1 given fold" if len(trials) == 1 else f"{len(trials)} given folds"
    return Plan(trials, splits, False, protocol, resolved)


def _require_apart(resolved: Resolved, train: Rows, test: Rows, fold: int) -> None:
    both = test[np.isin(test, train)]
    if len(both):
        raise InputError(f"fold {fold} both trains and tests on row {both[0]}")
    groups = resolved.groups
    if groups is None:
        return
    both = test[np.isin(groups.codes[test], groups.codes[train])]
    if len(both):
        raise InputError(
            f"fold {fold} both trains and tests on the group of row {both[0]}{groups.hint()}"
        )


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
