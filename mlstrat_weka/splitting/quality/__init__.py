"""How good a split is, why it is no better, and the report that says so."""
