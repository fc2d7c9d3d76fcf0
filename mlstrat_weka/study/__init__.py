"""The thesis's study: its data sets, experiments, stored results, tables and report."""
