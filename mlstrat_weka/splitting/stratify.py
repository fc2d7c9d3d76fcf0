"""``stratify``: validates a request, then calls the method."""

import numbers
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError, RareLabelWarning, SplitWarning, warn
from mlstrat_weka.labels import LabelFormat, Labels, Missing
from mlstrat_weka.splitting.constraints import Constraints, constraints_of
from mlstrat_weka.splitting.constraints.columns import with_columns
from mlstrat_weka.splitting.constraints.fixed import FREE
from mlstrat_weka.splitting.cover import Cover, demands
from mlstrat_weka.splitting.methods import METHODS, method_for
from mlstrat_weka.splitting.methods.kernels import Assignment, generator
from mlstrat_weka.splitting.options import Options, as_options, read_labels, split_options
from mlstrat_weka.splitting.parts import FoldsAndTest, Parts, PartsRequest, as_parts
from mlstrat_weka.splitting.split import Rows, Split

MAX_ROWS_TIMES_PARTS = 2 * 10**9


def stratify(
    Y: Any,
    parts: PartsRequest = 10,
    *,
    test_size: float | None = None,
    method: str = "optimized",
    seed: int | None = 0,
    ids: Any = None,
    groups: Any = None,
    fixed: Any = None,
    balance: Any = None,
    counts: bool = False,
    effort: float = 1.0,
    cover: Cover = False,
    pairs: bool = False,
    equal_chance: bool = False,
    missing: Missing = "error",
    tag_separator: str | None = None,
    label_format: LabelFormat | None = None,
) -> Split:
    """Give each row a part, so that every label keeps its proportions.

    Parameters
    ----------
    Y : array-like of shape (rows, labels), or Dataset
        A list, array, DataFrame, sparse matrix or loaded data set. Rows may also be sets of
        names, and columns may be multi-class.
    parts : int, dict or array-like of shape (parts,), default 10
        A number of equal folds; or proportions that sum to 1, percentages or whole row counts,
        perhaps as a dict by the parts' names.
    test_size : int or float, default None
        With a number of folds: first set this many rows, or this fraction, aside as the part
        ``test``. The folds share the rest, and ``Split.folds`` leaves the test part out.
    method : str, default "optimized"
        Or "iterative", "hybrid", "labelset", "pairwise" or "random". These refuse the options
        from ``groups`` to ``equal_chance``, and unknown labels.
    seed : int or None, default 0
        The same seed gives the same split. None draws one, and the result records it.
    ids : array-like of shape (rows,), or str, default None
        A name for each row, or a loaded data set's column. With ids, a stored or extended split
        finds its rows in any order.
    groups : array-like of shape (rows,) or (rows, columns), or str, default None
        No group is divided. Rows that share a value in any column stay together, and so on through
        chains. For a loaded data set, it may name columns, as "patient,device".
    fixed : array-like of shape (rows,), Split or path, default None
        Each row's part, by number or name, or -1 or None where it is free. An earlier or stored
        split fixes the rows and groups that it has placed: by id, or else the first rows.
    balance : array-like of shape (rows, columns), default None
        Further columns, balanced after the labels: categories by value, and numbers by up to ten
        ranges.
    counts : bool, default False
        Y holds whole counts, such as boxes, and their totals are shared out.
    effort : float, default 1.0
        Scales the search's budget of work.
    cover : bool, int or dict, default False
        First give every part one positive of each label that has enough rows, or this many. A dict
        such as ``{"train": 1, "test": 3}`` gives the number by part, and a label that is too rare
        for all of them goes to the earlier-named part first.
    pairs : bool, default False
        Balance pairs of labels too, after single labels.
    equal_chance : bool, default False
        Every row or group lands in each part with exactly that part's proportion as its chance,
        even where that costs balance. It refuses ``fixed`` and ``cover``.
    missing : {"error", "negative", "unknown"}, default "error"
        What NaN, None or ``?`` in Y means. "negative" reads it as negative. "unknown" reads it as
        not measured, and balances the known negatives too.
    tag_separator : str, default None
        Y is one column of texts, with this between the tags.
    label_format : str, default None
        What Y holds: "binary", "classes", "tags", "vector", "mapping", "slots" or "numbers".
        Nothing is then guessed. By default, the values decide.

    Returns
    -------
    Split
        Each row's part, with the split's quality and report.

    Examples
    --------
    >>> stratify([[1, 0], [1, 1], [0, 1], [1, 1], [0, 0], [0, 0]], 2).quality.exact
    True
    """
    parts = parts if test_size is None else FoldsAndTest(parts, test_size)
    return Splitter(Y, parts, **split_options(locals())).split(seed)


class Splitter:
    """A request that is validated, and warned about, once. It makes the split for any seed."""

    def __init__(self, Y: Any, parts: PartsRequest, /, **given: Any) -> None:
        given = with_columns(Y, given)
        self._options = options = as_options(given)
        self._labels = labels = read_labels(Y, options)
        # Labels that were loaded as counts, or with unknown cells, need no option to say so again.
        stated = given | vars(options) | {"counts": labels.amounts is not None}
        if labels.unknown is not None:
            stated["missing"] = "unknown"
        method = method_for(stated)
        self._parts = as_parts(parts, labels.n_rows)
        self._constraints = constraints_of(given, labels, self._parts, len(self._parts))
        demands(options.cover, self._parts)
        if options.equal_chance:
            _require_free_chances(options, self._constraints, self._parts)
        stated |= {name: value is not None for name, value in vars(self._constraints).items()}
        self._recorded = {name: stated[name] for name in sorted(method.options)}
        if stated["missing"] == "unknown":
            self._recorded["missing"] = "unknown"
        # With one row each there is nothing to balance, at any size.
        is_trivial = len(self._parts) == labels.n_rows and self._constraints.fixed is None
        self._method = METHODS["random"] if is_trivial else method
        if self._method.weighs_parts and labels.n_rows * len(self._parts) > MAX_ROWS_TIMES_PARTS:
            raise InputError(
                f"{labels.n_rows:,} rows × {len(self._parts):,} parts is above the limit of "
                f"{MAX_ROWS_TIMES_PARTS:,} for {options.method}. "
                "Use fewer parts, or labelset or random"
            )
        _warn_of_rare_labels(labels, len(self._parts))

    def inner_split(self, outer: Split) -> Split:
        """A sample, which is part 0, from among the rows of a larger one."""
        labels, parts, constraints = self._labels, self._parts, self._constraints
        is_inside, size = outer.assignment == 0, int(parts.sizes[0])
        rng = generator(as_seed(outer.seed) + (size << 128))
        if self._method.options:
            # By the sizes asked for: those that groups allow would tie a row's chance to its luck.
            chance = Fraction(size, int(outer.aim.sizes[0]))
            chances = [chance, 1 - chance] if constraints.fixed is None else None
            inside = FREE if constraints.fixed is None else constraints.fixed
            constraints = replace(constraints, fixed=np.where(is_inside, inside, np.int64(1)))
            assignment = self._method.assign(
                labels, parts, rng, self._options, constraints, (), chances
            )
        else:
            assignment, inner = np.ones(labels.n_rows, np.int32), labels.take(is_inside)
            parts = as_parts((size, inner.n_rows - size), inner.n_rows)
            assignment[is_inside] = self._method.assign(inner, parts, rng)
        return self._result(assignment, outer.seed)

    def split(self, seed: int | None, unlike: Sequence[Rows] = ()) -> Split:
        seed, labels, parts = as_seed(seed), self._labels, self._parts
        further = (self._options, self._constraints, unlike) if self._method.options else ()
        assignment = self._method.assign(labels, parts, generator(seed), *further)
        return self._result(assignment, seed)

    def _result(self, assignment: Assignment, seed: int | None) -> Split:
        made = self._options.method, seed, dict(self._recorded), self._constraints
        return Split(self._labels, assignment, self._parts, *made)

    def repeats(self, seeds: Iterable[int | None]) -> Iterator[Split]:
        """A split for each seed. Few groups often have one best split, so each avoids the last."""
        # Equal folds keep their chances whatever they avoid, but unequal parts would not.
        if self._constraints.groups is None or (
            self._options.equal_chance and not self._parts.equal
        ):
            yield from map(self.split, seeds)
            return
        distinct: dict[bytes, Rows] = {}
        n_repeats = 0
        for n_repeats, seed in enumerate(seeds, 1):  # noqa: B007
            split = self.split(seed, list(distinct.values()))
            # Naming each part by its first row makes the order of equal parts count for nothing.
            first_rows = np.unique(split.assignment, return_index=True)[1]
            names = first_rows + self._parts.weights * self._labels.n_rows
            distinct[names[split.assignment].tobytes()] = split.assignment
            yield split
        if len(distinct) < n_repeats:
            warn(
                f"only {len(distinct)} of the {n_repeats} repeats "
                f"{'is' if len(distinct) == 1 else 'are'} distinct: the groups allow no more "
                "splits of about these sizes",
                SplitWarning,
            )


def as_seed(seed: Any) -> int:
    if seed is None:
        return secrets.randbits(31)
    if not isinstance(seed, numbers.Integral):
        raise InputError(f"the seed must be a whole number, not {seed!r}")
    return int(seed)


def _require_free_chances(options: Options, constraints: Constraints, parts: Parts) -> None:
    if constraints.fixed is not None:
        raise InputError(
            "equal_chance contradicts fixed rows, which have no chance of another part"
        )
    if options.cover:
        raise InputError("equal_chance contradicts cover, which favours the rows of rare labels")
    if not (floors := parts.rounding(parts.sizes.sum())[0]).all():
        raise InputError(
            f"the share of {parts.title(int(floors.argmin()))} is less than one row, so with "
            "equal_chance it would be empty on some seeds"
        )


def _warn_of_rare_labels(labels: Labels, n_parts: int) -> None:
    rare = ((labels.counts > 0) & (labels.counts < n_parts)).nonzero()[0]
    if len(rare):
        names = first_few([labels.names[label] for label in rare.tolist()])
        subject = "1 label has" if len(rare) == 1 else f"{len(rare)} labels have"
        warn(
            f"{subject} fewer positive rows than the {n_parts} parts, so some parts get none: "
            + names,
            RareLabelWarning,
        )
