"""Moved to ``data``."""

from mlstrat_weka.data.limits import *  # noqa: F403
