"""Moved to ``data``."""

from mlstrat_weka.data.source import *  # noqa: F403
