"""A reader for each format. ``loading`` chooses among them, and ``cells`` serves several."""
