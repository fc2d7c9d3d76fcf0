"""Stratified sampling of multi-label data, for Python, Mulan, Weka and MEKA."""

from mlstrat_weka._version import __version__

__all__ = ["__version__"]
