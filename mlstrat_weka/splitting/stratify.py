"""``stratify``: gives each row a part."""

from typing import Any

from mlstrat_weka.labels import LabelFormat, Missing
from mlstrat_weka.splitting.cover import Cover
from mlstrat_weka.splitting.parts import PartsRequest
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.splitting.splitter import Splitter


def stratify(
    Y: Any,
    parts: PartsRequest | None = None,
    *,
    test_size: float | None = None,
    method: str = "optimized",
    seed: int | None = 0,
    ids: Any = None,
    groups: Any = None,
    fixed: Any = None,
    balance: Any = None,
    independent: bool = False,
    allow_removed: bool = False,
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
    parts : int, dict or array-like of shape (parts,), default None
        A number of equal folds; or proportions that sum to 1, percentages or whole row counts,
        perhaps as a dict by the parts' names. None is ten folds, or the parts of the split that
        ``fixed`` extends.
    test_size : int or float, default None
        With a number of folds: first set this many rows, or this fraction, aside as the part
        ``test``. The folds share the rest, and ``Split.folds`` leaves the test part out.
    method : str, default "optimized"
        Or "iterative", "hybrid", "labelset", "pairwise" or "random". These refuse the options
        from ``groups`` to ``equal_chance``, and unknown labels.
    seed : int or None, default 0
        The same seed gives the same split. None draws one, and the result records it.
    ids : array-like of shape (rows,), or str, default None
        A name for each row, or a loaded data set's column. With ids, the split finds its rows
        in any order, and ``optimized`` gives each id the same part whatever their order.
    groups : array-like of shape (rows,) or (rows, columns), or str, default None
        No group is divided. Rows that share a value in any column stay together, and so on through
        chains. For a loaded data set, it may name columns, as "patient,device".
    fixed : array-like of shape (rows,), Split or path, default None
        Each row's part, by number or name, or -1 or None where it is free. An earlier or stored
        split fixes the rows and groups that it has placed: by id, or else the first rows. Its
        parts, ids, groups, ``balance`` and reading of the labels are used again.
    balance : array-like of shape (rows, columns), or str, default None
        Further columns, balanced after the labels: categories by value, and numbers by up to ten
        ranges. For a loaded data set, it may name them.
    independent : bool, default False
        Rows belong together only as ``groups`` says. By default the groups that the data states
        stay whole too, such as Roboflow's copies of one image among the ids.
    allow_removed : bool, default False
        Extend a split although most of its ids are gone and new ones have come. By default that is
        refused, since it is how ids look that were written in another way. It also allows groups
        with new values throughout, although the removed ones then cannot be known again.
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
    request = Request.of(
        parts,
        test_size=test_size,
        method=method,
        ids=ids,
        groups=groups,
        fixed=fixed,
        balance=balance,
        independent=independent,
        allow_removed=allow_removed,
        counts=counts,
        effort=effort,
        cover=cover,
        pairs=pairs,
        equal_chance=equal_chance,
        missing=missing,
        tag_separator=tag_separator,
        label_format=label_format,
    )
    return Splitter.of(Y, request).split(seed)
