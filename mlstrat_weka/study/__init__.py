"""Experiments over several data sets, and what they share: stored tasks, tests and reports."""
