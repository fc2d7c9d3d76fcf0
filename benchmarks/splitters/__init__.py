"""Our splitters beside their peers: ``python -m benchmarks.splitters FOLDER``."""
