"""Until its callers have switched."""

from mlstrat_weka.formats.conversion import Toolkit

__all__ = ["Toolkit"]
