"""The public data sets: their names, their files on disk, and their download."""
