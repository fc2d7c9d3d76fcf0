"""Making and measuring splits: parts, options, constraints, methods, quality and ``Split``."""
