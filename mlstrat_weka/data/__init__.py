"""A loaded data set, whatever it came from: its source, its files and its table of features."""
