"""The records that the tables of a study and of a comparison have in common."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.labels.statistics import describe
from mlstrat_weka.study.inference import Friedman, rank_methods

Records = Iterator[dict[str, Any]]
Tables = dict[str, pd.DataFrame]


def as_tables(failures: pd.DataFrame, named: Mapping[str, Records | pd.DataFrame]) -> Tables:
    """The failures come first. A table with no records is dropped."""
    listed = {"failures": _failure_records(failures), **named}
    tables = {name: pd.DataFrame(records) for name, records in listed.items()}
    return {name: table for name, table in tables.items() if not table.empty}


def data_set_records(datasets: Mapping[str, Dataset]) -> Records:
    described = {name: describe(data.labels) for name, data in datasets.items()}
    for name, found in sorted(described.items(), key=lambda item: item[1].labelsets_per_row):
        yield {
            "dataset": name,
            "labels": found.labels,
            "rows": found.rows,
            "labelsets": found.labelsets,
            "labelsets_per_row": found.labelsets_per_row,
            **_spread("rows_per_labelset", found.rows_per_labelset),
            **_spread("rows_per_label", found.rows_per_label),
            "cardinality": found.cardinality,
            "density": found.density,
        }


def _failure_records(failures: pd.DataFrame) -> Records:
    for _, failure in failures.iterrows():
        record: dict[str, Any] = {}
        for column, value in failure.items():
            record[str(column)] = None if pd.isna(value) else value
        yield record


def by_measure(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [(str(measure), rows) for measure, rows in table.groupby("measure", sort=False)]


def count_failed(trials: pd.DataFrame) -> int:
    return int(trials["error"].notna().sum())


def rank_records(losses: pd.DataFrame) -> Records:
    """A record for each column of ``losses``, whose name stands under the name of the columns."""
    test = rank_methods(losses.to_numpy(float))._asdict()
    for name, rank in zip(losses.columns, test.pop("average_ranks"), strict=True):
        yield {str(losses.columns.name): name, "average_rank": rank, **test}


def friedman_of(records: pd.DataFrame) -> Friedman:
    """The inverse of ``rank_records``."""
    test = records[list(Friedman._fields[1:])].to_dict("records")[0]
    return Friedman(records["average_rank"].to_numpy(float), *test.values())


def _spread(name: str, values: Sequence[float]) -> dict[str, float]:
    least, mean, most = values
    return {f"{name}_min": least, f"{name}_mean": mean, f"{name}_max": most}
