"""Reading data sets, and copying their rows out."""
