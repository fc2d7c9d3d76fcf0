"""ARFF, the format of Weka, Mulan and MEKA."""
