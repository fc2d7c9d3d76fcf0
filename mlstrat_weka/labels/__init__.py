"""Any form of Y, as one validated sparse label matrix."""

from mlstrat_weka.labels.columns import from_columns
from mlstrat_weka.labels.convert import as_labels
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.missing import Missing

__all__ = ["Labels", "Missing", "as_labels", "from_columns"]
