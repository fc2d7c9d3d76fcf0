"""Learners that are built in Python around another one."""
