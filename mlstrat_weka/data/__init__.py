"""A loaded data set, whatever it came from."""
