"""What the pages and figures of splits and of studies share."""
