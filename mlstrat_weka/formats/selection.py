"""Moved to ``data``."""

from mlstrat_weka.data.selection import ColumnNames as Columns

__all__ = ["Columns"]
