"""Until its callers have switched."""

from mlstrat_weka.formats.conversion import copy_of

__all__ = ["copy_of"]
