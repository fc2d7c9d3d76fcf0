"""Until its callers have switched."""

from mlstrat_weka.data.copy import Copy, PartColumn

__all__ = ["Copy", "PartColumn"]
