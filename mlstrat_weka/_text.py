"""Results as text: aligned tables, short lists of names, and strict JSON."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns padded to one width: the first to the left, the others to the right."""
    lines = [list(header)]
    for row in rows:
        lines.append([_cell(value) for value in row])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = []
    for line in lines:
        cells = [line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]
        padded.append("  ".join(cells).rstrip())
    return "\n".join(padded)


def first_few(names: Sequence[object], most: int = 5) -> str:
    """``a, b, c and 4 more``."""
    shown = ", ".join(str(name) for name in names[:most])
    if len(names) <= most:
        return shown
    return f"{shown} and {len(names) - most:,} more"


def shorten(text: str) -> str:
    """A piece of the user's file, quoted for a message."""
    if len(text) > 60:
        text = f"{text[:57]}..."
    return repr(text)


def to_json(value: object) -> str:
    """JSON in which an infinite or undefined number is ``null``."""
    return json.dumps(_plain(value), indent=2, allow_nan=False)


def _cell(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        if math.isnan(value):
            return "undefined"
        return f"{value:.4g}"
    return str(value)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
