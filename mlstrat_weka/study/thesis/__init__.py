"""The thesis's study of sampling methods: its experiments, tables and report."""
