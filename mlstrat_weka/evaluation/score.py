"""``score``: Mulan's measures for predictions that were made anywhere."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge import scoring
from mlstrat_weka.bridge.measures import (
    MEASURES,
    Convention,
    Output,
    Predictions,
    as_convention,
    measure_names,
)
from mlstrat_weka.data.row_index import shared_index
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.report import UNDEFINED
from mlstrat_weka.labels import Labels, Missing, as_labels


def score(
    Y: Any,
    bipartition: Any = None,
    *,
    confidences: Any = None,
    ranking: Any = None,
    measures: str | Iterable[str] | None = None,
    convention: Convention = "neutral",
    pooled: bool = False,
    missing: Missing = "error",
) -> "pd.Series[float]":
    """Score predictions with Mulan's measures. Give at least one of the three outputs.

    Each output is an array, a sparse matrix or a DataFrame of shape (n_rows, n_labels). Rows are
    matched by position. So are columns, unless a DataFrame's are the labels' names.

    Parameters
    ----------
    Y : labels of shape (n_rows, n_labels)
        The truth, in any form that ``stratify`` takes.
    bipartition : shape (n_rows, n_labels), default None
        The chosen labels, as 0 or 1. None chooses the confidences of 0.5 or more, if all lie
        between 0 and 1.
    confidences : shape (n_rows, n_labels), default None
        Higher means likelier.
    ranking : shape (n_rows, n_labels), default None
        Each row's ranks, from 1 for the best. None ranks the confidences. Where it follows the
        confidences, their ties count.
    measures : str, list of str or None, default None
        Names, or ``"all"``. None means the thesis's seven. Of those and of all, the ones that the
        outputs allow are given.
    convention : "neutral" or "mulan", default "neutral"
        As for ``cross_validate``.
    pooled : bool, default False
        Leave a label with no positive row out of the averages over labels in Mulan's convention
        too, as ``Evaluation.pooled`` does.
    missing : "error", "negative" or "unknown", default "error"
        What a missing label means.

    Returns
    -------
    pandas.Series
        Each measure, and ``undefined_labels``: how many have no positive row.
    """
    convention = as_convention(convention)
    labels = as_labels(Y, missing)
    given: dict[Output, Any] = {
        "bipartition": bipartition,
        "ranking": ranking,
        "confidences": confidences,
    }
    shared_index({"Y": Y} | {str(name): values for name, values in given.items()})
    outputs: Predictions = {
        name: _as_output(name, values, labels)
        for name, values in given.items()
        if values is not None
    }
    if not outputs:
        raise InputError("give the predictions as bipartition, confidences or ranking")
    if "confidences" in outputs and (abs(outputs["confidences"] - 0.5) <= 0.5).all():
        outputs.setdefault("bipartition", outputs["confidences"] >= 0.5)
    names = measure_names(measures)
    if pooled:
        scores = scoring.pooled(labels, outputs, names, convention=convention)
    else:
        scores = scoring.score(scoring.truth_of(labels), outputs, names, convention=convention)
    if names not in (measure_names(None), tuple(MEASURES)):
        for name, reason in scores.left_out.items():
            raise InputError(f"{name} cannot be measured, as {reason}")
    return pd.Series(scores.values | {UNDEFINED: scores.undefined_labels}).rename_axis("measure")


def _as_output(name: Output, given: Any, labels: Labels) -> NDArray[Any]:
    if isinstance(given, pd.DataFrame):
        given = _in_order(name, given.rename(columns=str), labels.names)
    try:
        values = np.array(given.toarray() if scipy.sparse.issparse(given) else given, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a table of numbers, a column per label") from None
    if values.shape != labels.shape:
        raise InputError(f"{name} has the shape {values.shape}, and Y has {labels.shape}")
    if np.isnan(values).any():
        raise InputError(f"{name} has missing values")
    if name == "bipartition" and not np.isin(values, (0, 1)).all():
        raise InputError("bipartition must be 0 or 1. Give other numbers as confidences=")
    if name == "ranking" and (np.sort(values) != np.arange(labels.n_labels) + 1).any():
        raise InputError(f"each row of ranking must have each rank from 1 to {labels.n_labels}")
    return np.ascontiguousarray(values, {"bipartition": bool, "ranking": np.int32}.get(name, float))


def _in_order(output: Output, frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    absent = [name for name in names if name not in frame.columns]
    if 0 < len(absent) < len(names):
        raise InputError(f"{output} has columns for some labels, but none for {first_few(absent)}")
    return frame if absent else frame[list(names)]
