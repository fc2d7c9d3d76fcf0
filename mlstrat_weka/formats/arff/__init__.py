"""ARFF, the format of Weka, Mulan and MEKA."""

from mlstrat_weka.pickling import released_names

__getattr__ = released_names(__name__)
