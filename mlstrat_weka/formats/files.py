"""Moved to ``data``."""

from mlstrat_weka.data.files import *  # noqa: F403
