"""What is written to disk and read back: safe output, stored splits and their report."""
