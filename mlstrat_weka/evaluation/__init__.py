"""Units of Mulan work, their runner, and cross-validation on top of both."""
