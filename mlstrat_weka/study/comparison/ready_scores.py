"""Scores that were made elsewhere: reading their table, and joining it to a comparison."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.bridge.measures import MEASURES
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.formats.csv.header import read_header
from mlstrat_weka.formats.csv.records import Dialect, detect_delimiter
from mlstrat_weka.formats.csv.values import typed_column
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.study.comparison.run import PLACE, Comparison
from mlstrat_weka.study.sets import check_names

Scores = pd.DataFrame | str | os.PathLike[str]
# The other columns of our own trials.csv, so that one run's scores can join another's.
BESIDE_MEASURES = (*PLACE, "tuned", "crisp", "undefined_labels", "error")
_SUMMARY = re.compile(r"(average|avg\.?|mean|total)( ranks?)?", re.IGNORECASE)
_UNBOUNDED = ("coverage", "error_set_size", "hierarchical_loss")


def column_name(heading: object) -> str:
    """``Hamming loss`` is ``hamming_loss``. A measure's name also becomes part of a file's."""
    name = re.sub(r"\W+", "_", str(heading).lower()).strip("_")
    return "dataset" if name == "data_set" else name


def read_scores(given: Scores, encoding: str) -> pd.DataFrame:
    """With plain column names, and a row for each data set and learner, or for each fold."""
    if isinstance(given, pd.DataFrame):
        table = given.reset_index([name for name in given.index.names if name])
    else:
        table = _read_csv(InputFile.at(given, encoding))
    table = table.rename(columns=column_name).drop(columns="", errors="ignore")
    if table.columns.has_duplicates or not {*PLACE[:2]} < {*table.columns} or table.empty:
        raise InputError(
            "a table of scores needs rows, the columns dataset and learner, and one for each "
            f"measure. This one has {len(table)} rows of: {first_few(list(table.columns), 9)}"
        )
    for column in PLACE[:2]:
        names = table[column].astype(object).fillna("").map(str).str.strip().str.normalize("NFC")
        if (names == "").any():
            raise InputError(
                f"in the table of scores, row {table.index[names == ''][0]} has no {column}"
            )
        check_names(list(names.unique()), f"{column}s in the table of scores", "in the other rows")
        table[column] = names
    for name in filter(_SUMMARY.fullmatch, table["dataset"]):
        raise InputError(f"{name!r} in the table of scores would count as a data set. Remove it")
    for _, row in table[table.duplicated([name for name in PLACE if name in table])].iterrows():
        raise InputError(
            f"the table of scores has {row['learner']} on {row['dataset']} twice. If the rows are "
            "folds, number them in the columns fold and repeat"
        )
    return table


def checked_scores(
    table: pd.DataFrame, measures: Sequence[str], datasets: Collection[str], run: Collection[str]
) -> pd.DataFrame:
    """The table as trials. If learners are ``run`` too, it must fit them and their data sets."""
    trials = table.reindex(columns=[*dict.fromkeys([*PLACE, *measures, *BESIDE_MEASURES])])
    trials["crisp"] = trials["crisp"].map(str).str.lower() == "true"
    trials["undefined_labels"] = trials["error"] = trials["tuned"] = float("nan")
    for name in measures:
        numbers = pd.to_numeric(trials[name], errors="coerce").astype(float)
        is_share = bool(run) and name in MEASURES and name not in _UNBOUNDED
        wrong = trials[name].notna() & ~numbers.between(*((0, 1) if is_share else (-1e300, 1e300)))
        for _, row in trials[wrong].iterrows():
            raise InputError(
                f"in the table of scores, the {name} of {row['learner']} on {row['dataset']} is "
                f"{shorten(str(row[name]))}. Give a plain number{' from 0 to 1' * is_share}"
            )
        trials[name] = numbers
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


def _read_csv(file: InputFile) -> pd.DataFrame:
    """Its index is the number of each row's line."""
    dialect = Dialect(detect_delimiter(file, None))
    header = read_header(file, dialect, "1")
    records = list(header.rows(file, dialect))
    columns = []
    for place, name in enumerate(header.names):
        cells = [record.cells[place].strip() for record in records]
        if column_name(name) not in BESIDE_MEASURES:
            cells = ["" if is_missing(cell) else cell for cell in cells]
            columns.append(typed_column(name, cells, dialect.delimiter, False).rename(name))
        else:
            columns.append(pd.Series(cells, name=name))
    return pd.concat(columns, axis=1).set_axis([record.line for record in records])
