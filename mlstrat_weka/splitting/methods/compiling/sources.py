"""A digest of every file that a kernel takes code or constants from."""

import hashlib
from pathlib import Path

SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
).digest()
