"""Any form of Y, as one validated sparse label matrix."""

from mlstrat_weka.labels.convert import as_labels
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.reading import LabelFormat, Missing, Reading

__all__ = ["LabelFormat", "Labels", "Missing", "Reading", "as_labels"]
