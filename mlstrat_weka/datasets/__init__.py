"""The public data sets: their names, and their download."""
