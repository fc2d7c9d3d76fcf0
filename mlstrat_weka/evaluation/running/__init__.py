"""Units of work, and the threads and processes that run them."""
