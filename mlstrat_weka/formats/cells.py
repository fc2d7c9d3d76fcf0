"""Moved to ``arff``."""

from mlstrat_weka.formats.arff.labels import label_column

__all__ = ["label_column"]
