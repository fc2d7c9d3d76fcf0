"""Scores that were made elsewhere: checking their table, and joining it to a comparison."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.bridge.measures import CONVENTIONS, Convention, find_measure
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.study.comparison.run import PLACE, Comparison
from mlstrat_weka.study.comparison.score_table import BESIDE_MEASURES
from mlstrat_weka.study.measures import depends_on_convention
from mlstrat_weka.study.sets import check_names

_UNBOUNDED = ("coverage", "error_set_size", "hierarchical_loss")


def checked_scores(
    table: pd.DataFrame,
    measures: Sequence[str],
    datasets: Collection[str],
    run: Collection[str],
    convention: Convention,
) -> pd.DataFrame:
    """The table as trials. If learners are ``run`` too, it must fit them and their data sets."""
    trials = table.reindex(columns=[*dict.fromkeys([*PLACE, *measures, *BESIDE_MEASURES])])
    trials = trials.drop(columns="crisp").reset_index(drop=True)
    if "convention" not in table and {"undefined_labels", "error"} <= {*table.columns}:
        trials["convention"] = "mulan"  # The trials.csv of 0.3.0 or earlier.
    _require_one_convention(trials["convention"], measures, convention if run else None)
    trials["undefined_labels"] = trials["error"] = trials["tuned"] = float("nan")
    for name in measures:
        is_share = bool(run) and find_measure(name) is not None and name not in _UNBOUNDED
        trials[name] = _checked_numbers(trials, name, is_share)
    check_names([*run, *trials["learner"].unique()], "learners", "NAME=LEARNER")
    if not run:
        return trials
    spelt = trials["dataset"].str.lower().map({name.lower(): name for name in datasets})
    if unknown := first_few(list(trials.loc[spelt.isna(), "dataset"].unique())):
        message = (
            f"the table of scores has {unknown}, and the learners run on {first_few([*datasets])}"
        )
        if spelt.isna().all():
            raise InputError(f"{message}. Give the data sets the table's names")
        warn(f"{message}. Only the latter are ranked", InputWarning)
    return trials.assign(dataset=spelt)[spelt.notna()]


def with_scores(comparison: Comparison, ready: pd.DataFrame) -> Comparison:
    trials = pd.DataFrame([*comparison.trials.to_dict("records"), *ready.to_dict("records")])
    return replace(comparison, trials=trials)


def _checked_numbers(trials: pd.DataFrame, measure: str, is_share: bool) -> "pd.Series[float]":
    numbers = pd.to_numeric(trials[measure], errors="coerce").astype(float)
    if is_share:
        fits, wanted = numbers.between(0, 1), "a plain number from 0 to 1"
    else:
        fits, wanted = numbers.abs() <= 1e300, "a plain number"
    for _, row in trials[trials[measure].notna() & ~fits].iterrows():
        raise InputError(
            f"in the table of scores, the {measure} of {row['learner']} on {row['dataset']} is "
            f"{shorten(str(row[measure]))}. Give {wanted}"
        )
    return numbers


def _require_one_convention(
    of_rows: "pd.Series[str]", measures: Sequence[str], of_run: Convention | None
) -> None:
    """A learner would win or lose by the way in which its ties and undefined labels were scored."""
    used = {*of_rows, of_run} & {*CONVENTIONS}
    affected = [name for name in measures if depends_on_convention(name)]
    if len(used) > 1 and affected:
        raise InputError(
            "some of these scores have Mulan's convention, as all of 0.3.0 and earlier do, and "
            f"others the neutral one, so their {first_few(affected)} cannot be compared. Compute "
            "them all with one --convention (convention= in Python)"
        )
