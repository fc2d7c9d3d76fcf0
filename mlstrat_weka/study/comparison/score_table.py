"""Reads a table of scores in the shapes in which people save one."""

import os
import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

import pandas as pd

from mlstrat_weka._text import first_few
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.csv.header import read_header
from mlstrat_weka.formats.csv.records import Dialect, detect_delimiter
from mlstrat_weka.formats.csv.values import typed_column
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.study.comparison.run import PLACE
from mlstrat_weka.study.measures import is_known
from mlstrat_weka.study.sets import check_names

Scores = pd.DataFrame | str | os.PathLike[str]
# The other columns of any release's trials.csv, so that one run's scores can join another's.
BESIDE_MEASURES = (*PLACE, "tuned", "crisp", "undefined_labels", "convention", "error")

_SUMMARY = re.compile(r"(average|avg\.?|mean|total)( ranks?)?|ranks?", re.IGNORECASE)
_INDEX = re.compile(r"|unnamed_\d+|index|id|no|nr")
_REMARKS = re.compile(r"(remark|note|comment)s?")
_LEARNER = re.compile(r"(learner|method|algorithm|classifier|model)s?")
_DATASET = re.compile(r"data_?sets?")
_NUMBER = r"[-+−]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
# A mean, then perhaps its deviation, then perhaps a deviation or a rank in brackets.
_SCORE = re.compile(
    rf"({_NUMBER})(?:\s*(?:±|\+/?-|\$\\pm\$|\\pm)\s*{_NUMBER})?(?:\s*\(±?\s*{_NUMBER}\))?"
)
_DASHES = ("-", "--", "–", "—")


def column_name(heading: object) -> str:
    """``Hamming loss`` is ``hamming_loss``. A measure's name also becomes part of a file's."""
    text = str(heading).lower()
    if precision := re.fullmatch(r"\s*precision\s*@\s*(\w+)\s*", text):
        return f"precision@{precision[1]}"
    name = re.sub(r"\W+", "_", text).strip("_")
    return "dataset" if _DATASET.fullmatch(name) else name


def read_scores(given: Scores, encoding: str, measures: Sequence[str] | None) -> pd.DataFrame:
    """With plain column names, and a row for each data set and learner, or for each fold.

    ``measures`` are those that were asked for. A table with a column for each learner needs one.
    """
    if isinstance(given, pd.DataFrame):
        table, delimiter = _with_index(given), ","
    else:
        table, delimiter = _read_csv(InputFile.at(given, encoding))
    headings = first_few(list(table.columns), 9)
    table = _tidied(table, delimiter)
    if not table.columns.has_duplicates and _is_wide(table, measures):
        assert measures
        table = _from_wide(table, measures[0])
    table = table.rename(columns=column_name)
    if table.columns.has_duplicates or not {*PLACE[:2]} < {*table.columns} or table.empty:
        raise InputError(
            "a table of scores needs rows, the columns dataset and learner, and one for each "
            f"measure. This one has {len(table)} rows of: {headings}. If it has a column for each "
            "learner, name its one measure in --measures (measures= in Python)"
        )
    for column in PLACE[:2]:
        table[column] = _checked_names(table[column], column)
    for _, row in table[table.duplicated([name for name in PLACE if name in table])].iterrows():
        raise InputError(
            f"the table of scores has {row['learner']} on {row['dataset']} twice. If the rows are "
            "folds, number them in the columns fold and repeat"
        )
    return table


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that names the rows becomes a column."""
    if frame.index.names == [None] and _holds_words(frame.index.to_series()):
        return frame.reset_index(names="", allow_duplicates=True)
    return frame.reset_index([name for name in frame.index.names if name])


def _read_csv(file: InputFile) -> tuple[pd.DataFrame, str]:
    """The cells as text, and the delimiter. The index is the number of each row's line."""
    dialect = Dialect(detect_delimiter(file, None))
    header = read_header(file, dialect, "-1")  # The first column may have no name.
    records = [record for record in header.rows(file, dialect) if not record.is_blank]
    width = len(header.names)
    cells = [[cell.strip() for cell in record.cells[:width]] for record in records]
    lines = [record.line for record in records]
    return pd.DataFrame(cells, lines, list(header.names), dtype=object), dialect.delimiter


def _tidied(table: pd.DataFrame, delimiter: str) -> pd.DataFrame:
    """Without row numbers and remarks, and with numbers for scores."""
    names = [column_name(heading) for heading in table.columns]
    columns: list[pd.Series[Any]] = []
    for place, name in enumerate(names):
        cells = table.iloc[:, place]
        heading = str(table.columns[place]).strip()
        if name in BESIDE_MEASURES:
            columns.append(cells.rename(name))
        elif _REMARKS.fullmatch(name):
            continue
        elif is_known(name) or not (_INDEX.fullmatch(name) or _holds_words(cells)):
            columns.append(_numbers(heading, cells, delimiter).rename(heading))
        elif _LEARNER.fullmatch(name) and "learner" not in names:
            columns.append(cells.rename("learner"))
        elif _holds_words(cells) and not columns and "dataset" not in names:
            columns.append(cells.rename("dataset"))
    return pd.concat(columns, axis=1) if columns else table.iloc[:, :0]


def _holds_words(cells: "pd.Series[Any]") -> bool:
    """Whether it has text, and at most a few cells that even look like a number."""
    texts = [str(cell).strip() for cell in cells if not _is_empty(cell)]
    words = [text for text in texts if not re.match(rf"[\W_]*({_NUMBER})(?![\w.,])", text)]
    has_score = any(_SCORE.fullmatch(text) for text in texts)
    return not has_score and 2 * len(words) > len(texts)


def _is_empty(cell: Any) -> bool:
    if isinstance(cell, str):
        return cell.strip() in _DASHES or is_missing(cell.strip())
    return bool(pd.isna(cell))


def _numbers(heading: str, cells: "pd.Series[Any]", delimiter: str) -> "pd.Series[Any]":
    """The mean in each cell. A cell with none stays, and is refused if its measure is wanted."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    scores = [_SCORE.fullmatch(normalize("NFKC", str(cell)).strip()) for cell in cells]
    means = typed_column(heading, [score[1] if score else "" for score in scores], delimiter, False)
    values = [
        mean if score or _is_empty(cell) else cell
        for cell, score, mean in zip(cells, scores, means, strict=True)
    ]
    return pd.Series(values, cells.index, dtype=object)


def _is_wide(table: pd.DataFrame, measures: Sequence[str] | None) -> bool:
    """Whether its columns are learners, or data sets, and not measures."""
    if measures is None or len(measures) != 1 or measures[0] in ("all", *BESIDE_MEASURES):
        return False
    names = [column_name(heading) for heading in table.columns]
    has_measure = measures[0] in names or any(map(is_known, names))
    return not has_measure and not {*PLACE[:2]} <= {*names}


def _from_wide(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    across = "dataset" if "learner" in table else "learner"
    if "learner" not in table and "dataset" not in table:
        table = table.assign(dataset=[f"set {row + 1}" for row in range(len(table))])
    beside = [name for name in table.columns if name in BESIDE_MEASURES]
    return table.melt(beside, var_name=across, value_name=measure, ignore_index=False)


def _checked_names(cells: "pd.Series[Any]", column: str) -> "pd.Series[str]":
    names = cells.astype(object).where(cells.notna(), "").map(str).str.strip().str.normalize("NFC")
    if (names == "").any():
        raise InputError(
            f"in the table of scores, row {cells.index[names == ''][0]} has no {column}"
        )
    check_names(list(names.unique()), f"{column}s in the table of scores", "in the other rows")
    kind = "data set" if column == "dataset" else column
    for name in filter(_SUMMARY.fullmatch, names):
        raise InputError(f"{name!r} in the table of scores would count as a {kind}. Remove it")
    return names
