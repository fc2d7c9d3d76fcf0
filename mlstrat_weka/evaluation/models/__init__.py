"""Trained learners: the estimators, their files, and the new rows that they predict."""
