"""Looks at data and its splits: describes the data, checks a split, compares the methods."""
