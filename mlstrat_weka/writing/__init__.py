"""Writes a data set's rows as the parts of a split, or converted to ARFF."""
