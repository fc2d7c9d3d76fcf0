"""A reader for each form that labels are written in. None of them guesses."""
