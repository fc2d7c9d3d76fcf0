"""``Splitter``: checks that a method can meet a resolved request, and then calls it."""

import numbers
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError, RareLabelWarning, SplitWarning, warn
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.cover import demands
from mlstrat_weka.splitting.fixed import FREE
from mlstrat_weka.splitting.keys import renumbered
from mlstrat_weka.splitting.methods import METHODS, UNKNOWN, method_for
from mlstrat_weka.splitting.methods.kernels import Assignment, Generator, generator
from mlstrat_weka.splitting.methods.optimized.units import NoEqualChancesError
from mlstrat_weka.splitting.options import Constraints
from mlstrat_weka.splitting.parts import DEFAULT_FOLDS, Parts, as_parts
from mlstrat_weka.splitting.record.extension import (
    earlier_split,
    extended,
    part_numbers,
    parts_again,
    request_again,
    with_listed_parts,
)
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.resolving import Resolved, resolve, with_distinct_ids
from mlstrat_weka.splitting.split import Rows, Split

MAX_ROWS_TIMES_PARTS = 2 * 10**9


def rows_to_split(Y: Any, request: Request) -> tuple[Resolved, Request]:
    """The rows, and the request with all that it repeats of a split which it extends."""
    if request.duplicates is not None:
        raise InputError("to keep duplicates together, pass them as groups")
    earlier = earlier_split(request.fixed)
    if earlier is not None:
        request = request_again(earlier, replace(request, fixed=earlier), Y)
    return with_distinct_ids(resolve(Y, request), request), request


def with_parts(resolved: Resolved, request: Request) -> tuple[Resolved, Parts]:
    """The rows with those that are fixed, and the parts that they are to fill."""
    earlier = earlier_split(request.fixed)
    if earlier is None:
        asked = DEFAULT_FOLDS if request.parts is None else request.parts
        parts = as_parts(asked, resolved.n_rows, request.test_size)
        return with_listed_parts(resolved, request.fixed, parts), parts
    parts = parts_again(earlier, request, resolved.n_rows)
    earlier = earlier.renumbered(part_numbers(earlier, parts))
    return extended(earlier, resolved, request, parts), parts


class Splitter:
    """A request that is validated, and warned about, once. It makes the split for any seed."""

    def __init__(self, resolved: Resolved, parts: Parts, request: Request) -> None:
        self.resolved, self.parts = resolved, parts
        self._request, self._options = request, request.options
        self._asked = _constraints_asked(resolved, request)
        hint = resolved.groups.hint() if resolved.groups else ""
        method = method_for(self._options.method, [*self._asked, *self._options.asked()], hint)
        self._takes = method.options
        if resolved.groups is not None:
            resolved.groups.require_enough(parts)
        demands(self._options.cover, parts)
        if self._options.equal_chance:
            self._require_free_chances()
        # With one row each there is nothing to balance, at any size.
        is_trivial = len(parts) == resolved.n_rows and resolved.fixed is None
        self._method = METHODS["random"] if is_trivial else method
        if self._method.weighs_parts and resolved.n_rows * len(parts) > MAX_ROWS_TIMES_PARTS:
            raise InputError(
                f"{resolved.n_rows:,} rows × {len(parts):,} parts is above the limit of "
                f"{MAX_ROWS_TIMES_PARTS:,} for {self._options.method}. "
                "Use fewer parts, or labelset or random"
            )
        _warn_of_rare_labels(resolved.labels, len(parts))

    @classmethod
    def of(cls, Y: Any, request: Request) -> "Splitter":
        resolved, request = rows_to_split(Y, request)
        return cls(*with_parts(resolved, request), request)

    def split(self, seed: int | None, unlike: Sequence[Rows] = ()) -> Split:
        seed = as_seed(seed)
        return self._result(self._assign(generator(seed), self.resolved.constraints, unlike), seed)

    def inner_split(self, outer: Split) -> Split:
        """A sample, which is part 0, from among the rows of a larger one."""
        is_inside, size = outer.assignment == 0, int(self.parts.sizes[0])
        rng = generator(as_seed(outer.seed) + (size << 128))
        if not self._method.options:
            inner = self.resolved.labels.take(is_inside)
            parts = as_parts((size, inner.n_rows - size), inner.n_rows)
            assignment = np.ones(len(is_inside), np.int32)
            assignment[is_inside] = self._method.assign(inner, parts, rng)
            return self._result(assignment, outer.seed)
        fixed, chances = self.resolved.fixed, None
        if fixed is None:
            # By the sizes asked for: those that groups allow would tie a row's chance to its luck.
            chance = Fraction(size, int(outer.asked_parts.sizes[0]))
            fixed, chances = np.full(len(is_inside), FREE, np.int64), [chance, 1 - chance]
        constraints = replace(self.resolved.constraints, fixed=np.where(is_inside, fixed, 1))
        return self._result(self._assign(rng, constraints, chances=chances), outer.seed)

    def repeats(self, seeds: Sequence[int]) -> Iterator[Split]:
        """A split for each seed, of which the scores are to be averaged."""
        if len(seeds) > 1 and self._would_be_biased():
            return self._with_equal_chances(seeds)
        # Equal folds keep their chances whatever they avoid, but unequal parts would not.
        if self.resolved.groups is None or (self._options.equal_chance and not self.parts.equal):
            return map(self.split, seeds)
        return self._distinct(seeds)

    def _would_be_biased(self) -> bool:
        """Balance favours some groups for a part, and does so again in every repeat."""
        options, resolved = self._options, self.resolved
        if options.equal_chance is not None or options.cover or resolved.fixed is not None:
            return False
        return not self.parts.equal and bool({"groups", "counts"}.intersection(self._asked))

    def _with_equal_chances(self, seeds: Sequence[int]) -> Iterator[Split]:
        request = replace(self._request, options=replace(self._options, equal_chance=True))
        try:
            yield from Splitter(self.resolved, self.parts, request).repeats(seeds)
        except NoEqualChancesError as error:
            raise InputError(
                f"several hold-outs are drawn with equal chances, so that their mean has no bias, "
                f"but {error}. To prefer balance, pass equal_chance=False (--no-equal-chance)"
            ) from None

    def _distinct(self, seeds: Sequence[int]) -> Iterator[Split]:
        """Few groups often have one best split, so each repeat avoids those before it."""
        distinct: dict[bytes, Rows] = {}
        for seed in seeds:
            split = self.split(seed, list(distinct.values()))
            # Naming each part by its first row makes the order of equal parts count for nothing.
            first_rows = np.unique(split.assignment, return_index=True)[1]
            names = first_rows + self.parts.weights * self.resolved.n_rows
            distinct[names[split.assignment].tobytes()] = split.assignment
            yield split
        if len(distinct) < len(seeds):
            verb = "is" if len(distinct) == 1 else "are"
            warn(
                f"only {len(distinct)} of the {len(seeds)} repeats {verb} distinct: the groups "
                "allow no more splits of about these sizes",
                SplitWarning,
            )

    def _assign(
        self,
        rng: Generator,
        constraints: Constraints,
        unlike: Sequence[Rows] = (),
        chances: Sequence[Fraction] | None = None,
    ) -> Assignment:
        labels, ids = self.resolved.labels, self.resolved.ids
        if ids is None or not self._takes:
            return self._call(labels, rng, constraints, unlike, chances)
        # The search sees the rows in the order of their ids, so their own order changes nothing.
        order = np.array(sorted(range(labels.n_rows), key=ids.texts.__getitem__))
        unlike = [assignment[order] for assignment in unlike]
        by_id = self._call(labels.take(order), rng, _in_order(constraints, order), unlike, chances)
        assignment = np.empty_like(by_id)
        assignment[order] = by_id
        return assignment

    def _call(
        self,
        labels: Labels,
        rng: Generator,
        constraints: Constraints,
        unlike: Sequence[Rows],
        chances: Sequence[Fraction] | None,
    ) -> Assignment:
        if not self._method.options:
            return self._method.assign(labels, self.parts, rng)
        return self._method.assign(
            labels, self.parts, rng, self._options, constraints, unlike, chances
        )

    def _result(self, assignment: Assignment, seed: int | None) -> Split:
        options = self._options
        values = vars(options) | {"equal_chance": bool(options.equal_chance)}
        recorded = {name: values.get(name, name in self._asked) for name in sorted(self._takes)}
        if UNKNOWN in self._asked:
            recorded["missing"] = "unknown"
        return Split(self.resolved, assignment, self.parts, options.method, seed, recorded)

    def _require_free_chances(self) -> None:
        if self.resolved.fixed is not None:
            raise InputError(
                "equal_chance contradicts fixed rows, which have no chance of another part"
            )
        if self._options.cover:
            raise InputError(
                "equal_chance contradicts cover, which favours the rows of rare labels"
            )
        floors = self.parts.rounding(self.resolved.n_rows)[0]
        if not floors.all():
            raise NoEqualChancesError(
                f"the share of {self.parts.title(int(floors.argmin()))} is less than one row, so "
                "with equal_chance it would be empty on some seeds"
            )


def as_seed(seed: Any) -> int:
    if seed is None:
        return secrets.randbits(31)
    if not isinstance(seed, numbers.Integral):
        raise InputError(f"the seed must be a whole number, not {seed!r}")
    return int(seed)


def _constraints_asked(resolved: Resolved, request: Request) -> list[str]:
    """By their keywords. Labels that were loaded as counts need none to say so again."""
    groups, labels = resolved.groups, resolved.labels
    if groups is not None and groups.are_inferred and len(groups.names) == labels.n_rows:
        groups = None  # They join no rows.
    present = {
        "groups": groups is not None,
        "fixed": resolved.fixed is not None,
        "balance": resolved.balance is not None,
        "counts": labels.amounts is not None,
        UNKNOWN: labels.unknown is not None or request.reading.missing == "unknown",
    }
    return [name for name, is_present in present.items() if is_present]


def _in_order(constraints: Constraints, order: Rows) -> Constraints:
    groups, fixed, balance = constraints.groups, constraints.fixed, constraints.balance
    return Constraints(
        None if groups is None else renumbered(groups[order])[0],
        None if fixed is None else fixed[order],
        None if balance is None else balance.take(order),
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
