"""``stratify``: validates a request, then calls the method."""

import numbers
import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError, RareLabelWarning, SplitWarning, warn
from mlstrat_weka.labels import Labels, Missing
from mlstrat_weka.splitting.methods import METHODS, method_for
from mlstrat_weka.splitting.methods.kernels import generator
from mlstrat_weka.splitting.options import as_options, read_labels, split_options
from mlstrat_weka.splitting.parts import PartsRequest, as_parts
from mlstrat_weka.splitting.split import Rows, Split, constraints_of

MAX_ROWS_TIMES_PARTS = 2 * 10**9


def stratify(
    Y: Any,
    parts: PartsRequest = 10,
    *,
    method: str = "optimized",
    seed: int | None = 0,
    groups: Any = None,
    fixed: Any = None,
    balance: Any = None,
    counts: bool = False,
    effort: float = 1.0,
    cover: bool = False,
    pairs: bool = False,
    missing: Missing = "error",
    tag_separator: str | None = None,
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
    method : str, default "optimized"
        Or "iterative", "hybrid", "labelset", "pairwise" or "random". These refuse the options
        from ``groups`` to ``pairs``, and unknown labels.
    seed : int or None, default 0
        The same seed gives the same split. None draws one, and the result records it.
    groups : array-like of shape (rows,), default None
        A name or number for each row. No group is divided.
    fixed : array-like of shape (rows,), Split or path, default None
        Each row's part, by number or name, or -1 or None where it is free. An earlier or stored
        split fixes the first rows.
    balance : array-like of shape (rows, columns), default None
        Further columns, balanced after the labels: categories by value, and numbers by up to ten
        ranges.
    counts : bool, default False
        Y holds whole counts, such as boxes, and their totals are shared out.
    effort : float, default 1.0
        Scales the search's budget of work.
    cover : bool, default False
        First give every part one positive of each label that has enough rows.
    pairs : bool, default False
        Balance pairs of labels too, after single labels.
    missing : {"error", "negative", "unknown"}, default "error"
        What NaN, None or ``?`` in Y means. "negative" reads it as negative. "unknown" reads it as
        not measured, and balances the known negatives too.
    tag_separator : str, default None
        Y is one column of texts, with this between the tags.

    Returns
    -------
    Split
        Each row's part, with the split's quality and report.

    Examples
    --------
    >>> stratify([[1, 0], [1, 1], [0, 1], [1, 1], [0, 0], [0, 0]], 2).quality.exact
    True
    """
    return Splitter(Y, parts, **split_options(locals())).split(seed)


class Splitter:
    """A request that is validated, and warned about, once. It makes the split for any seed."""

    def __init__(self, Y: Any, parts: PartsRequest, /, **given: Any) -> None:
        self._options = options = as_options(given)
        self._labels = labels = read_labels(Y, options)
        # Labels that were loaded as counts, or with unknown cells, need no option to say so again.
        stated = given | vars(options) | {"counts": labels.amounts is not None}
        if labels.unknown is not None:
            stated["missing"] = "unknown"
        method = method_for(stated)
        self._parts = as_parts(parts, labels.n_rows)
        self._constraints = constraints_of(given, labels, self._parts, len(self._parts))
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

    def split(self, seed: int | None, unlike: Sequence[Rows] = ()) -> Split:
        seed, labels, parts = as_seed(seed), self._labels, self._parts
        further = (self._options, self._constraints, unlike) if self._method.options else ()
        assignment = self._method.assign(labels, parts, generator(seed), *further)
        method, options = self._options.method, dict(self._recorded)
        return Split(labels, assignment, parts, method, seed, options, self._constraints)

    def repeats(self, seeds: Iterable[int | None]) -> Iterator[Split]:
        """A split for each seed. Few groups often have one best split, so each avoids the last."""
        if self._constraints.groups is None:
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
