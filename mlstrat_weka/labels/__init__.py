"""Any form of Y, as one validated sparse label matrix."""

from mlstrat_weka.labels import tables
from mlstrat_weka.labels.convert import as_labels
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.reading import Missing, Reading

__all__ = ["Labels", "Missing", "Reading", "as_labels", "from_columns"]


def from_columns(names: list[str], columns: list[object], missing: Missing) -> Labels:
    return tables.from_columns(names, columns, Reading(missing))
