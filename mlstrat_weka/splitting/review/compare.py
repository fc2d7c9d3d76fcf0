"""``compare``: one request, split by every method."""

from dataclasses import replace
from typing import Any

from mlstrat_weka._progress import progress
from mlstrat_weka.errors import InputError, SplitWarning, warn
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.constraints.columns import with_columns
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.splitting.options import as_options, read_labels
from mlstrat_weka.splitting.parts import PartsRequest
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.splitting.stratify import stratify

AIMS = ("counts", "missing", "balance")
"""What only ``optimized`` aims at, though every method is scored on it."""


def compare(
    Y: Any, parts: PartsRequest = 10, *, seed: int | None = 0, **options: Any
) -> dict[str, Split]:
    """Split the same labels by every method.

    Only ``optimized`` aims at counts, unknown labels and ``balance``, but every split is scored on
    them. A method that cannot keep another option, such as ``groups``, is left out with a warning.

    Parameters
    ----------
    Y : array-like of shape (n_rows, n_labels)
        The labels, in any form that ``stratify`` takes.
    parts : int, dict or array-like of shape (n_parts,), default 10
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
    options = with_columns(Y, options)
    labels = read_labels(Y, as_options(options))
    splits, refusals = {}, {}
    with progress("splitting", len(METHODS), "method") as advance:
        for method in METHODS:
            try:
                splits[method] = _split_by(method, labels, parts, {**options, "seed": seed})
            except InputError as refusal:
                refusals[method] = refusal
            advance(1)
    if not splits:
        raise refusals["optimized"]  # It takes every option, so its cause lies in the request.
    for method, cause in refusals.items():
        warn(f"{method} is left out: {cause}", SplitWarning)
    return splits


def _split_by(method: str, labels: Labels, parts: PartsRequest, options: dict[str, Any]) -> Split:
    if method == "optimized":
        return stratify(labels, parts, **options)
    plain = replace(labels, amounts=None, unknown=None)
    rest = {name: value for name, value in options.items() if name not in AIMS}
    made = stratify(plain, parts, method=method, **rest)
    aims = {name: options[name] for name in AIMS if name in options}
    scored = Split.from_assignment(labels, made.assignment, parts, **aims)
    scored.method, scored.seed = made.method, made.seed
    return scored
