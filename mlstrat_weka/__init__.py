"""Stratified sampling of multi-label data, for Python, Mulan, Weka and MEKA.

The public names are those in ``__init__.pyi``. Each is imported on first use, because
scikit-learn, pandas and the JVM bridge each cost a second or more. Submodules are private.
"""

import sys

import lazy_loader

from mlstrat_weka.pickling import ReleasedModules

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
sys.meta_path.append(ReleasedModules())
