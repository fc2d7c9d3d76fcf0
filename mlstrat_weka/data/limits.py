"""Sizes beyond which a file is refused, well above what real data sets reach."""

LINE_CHARACTERS = 64 * 2**20
HEADER_CHARACTERS = 256 * 2**20
HEADER_LINES = 10_000_000
COLUMNS = 5_000_000
XML_BYTES = 128 * 2**20
XML_DEPTH = 200
REPORT_BYTES = 128 * 2**20
