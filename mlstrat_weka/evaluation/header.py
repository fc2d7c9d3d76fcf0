"""A table's attributes, which outlive its rows in a model or an evaluation."""

from dataclasses import replace

import numpy as np

from mlstrat_weka.data.table import Attribute, Table


def header_of(table: Table) -> Table:
    """The attributes, without the rows and their texts."""
    attributes = []
    for attribute in table.attributes:
        if attribute.kind != "nominal":
            attribute = replace(attribute, values=())
        attributes.append(attribute)
    return empty_table(tuple(attributes), table.label_columns, table.label_parents)


def empty_table(
    attributes: tuple[Attribute, ...], label_columns: tuple[int, ...], label_parents: dict[str, str]
) -> Table:
    return Table(
        relation="rows",
        attributes=attributes,
        indptr=np.zeros(1, np.int64),
        indices=np.zeros(0, np.int32),
        values=np.zeros(0),
        weights=np.zeros(0),
        sparse_rows=np.zeros(0, bool),
        label_columns=label_columns,
        label_parents=label_parents,
    )


def feature_columns(table: Table) -> dict[str, int]:
    """Each feature's position, by its name."""
    labels = set(table.label_columns)
    return {a.name: column for column, a in enumerate(table.attributes) if column not in labels}
