"""A comparison of learners over several data sets: its trials, tables and report."""
