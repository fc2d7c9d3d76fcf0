"""``compare``: one request, split by every method."""

from dataclasses import replace
from typing import Any

from mlstrat_weka._progress import progress
from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.labels import Reading
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.splitting.parts import Parts, PartsRequest
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.resolving import Resolved
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.splitting.splitter import Splitter, rows_to_split, with_parts


def compare(
    Y: Any, parts: PartsRequest | None = None, *, seed: int | None = 0, **options: Any
) -> dict[str, Split]:
    """Split the same labels by every method.

    Only ``optimized`` aims at counts, unknown labels and ``balance``, but every split is scored on
    them. A method that cannot keep another option, such as ``groups``, is left out with a warning.

    Parameters
    ----------
    Y : array-like of shape (n_rows, n_labels)
        The labels, in any form that ``stratify`` takes.
    parts : int, dict or array-like of shape (n_parts,), default None
        As for ``stratify``.
    seed : int or None, default 0
        The seed of every method.
    **options
        The other options of ``stratify``, but for ``method``.

    Returns
    -------
    dict of str to Split
        Each method's split, whose ``quality`` has its measures.
    """
    if "method" in options:
        raise InputError("compare runs every method, so it takes no method")
    resolved, request = rows_to_split(Y, Request.of(parts, **options))
    resolved, asked = with_parts(resolved, request)
    splits, refusals = {}, {}
    with progress("splitting", len(METHODS), "method") as advance:
        for method in METHODS:
            try:
                splits[method] = _split_by(method, resolved, asked, request, seed)
            except InputError as refusal:
                refusals[method] = refusal
            advance(1)
    if not splits:
        raise refusals["optimized"]  # It takes every option, so its cause lies in the request.
    for method, cause in refusals.items():
        warn(f"{method} is left out: {cause}", SplitWarning)
    return splits


def _split_by(
    method: str, resolved: Resolved, parts: Parts, request: Request, seed: int | None
) -> Split:
    request = replace(request, options=replace(request.options, method=method))
    if METHODS[method].options:
        return Splitter(resolved, parts, request).split(seed)
    # It aims at the positives alone, and is scored on everything.
    positives = replace(resolved.labels, amounts=None, unknown=None)
    plain = replace(resolved, labels=positives, balance=None)
    made = Splitter(plain, parts, replace(request, reading=Reading())).split(seed)
    return Split(resolved, made.assignment, parts, made.method, made.seed)
