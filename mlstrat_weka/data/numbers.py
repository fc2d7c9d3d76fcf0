"""Numbers from text, many at a time. Arrow rounds as ``float`` does, in a fraction of the time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels.missing import is_missing

_SPACE, _LINE_FEED = b" \n"
_ENDS_A_NUMBER = np.isin(np.arange(256), list(b"0123456789."))
_LONG_CELL = 32
"""From this many bytes on, Python cuts cells out sooner than NumPy gathers their bytes."""


@dataclass(frozen=True)
class Spans:
    """Cells as places in UTF-8 text. At least one byte follows each cell."""

    content: bytes
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Spans":
        content = "\n".join(cells).encode() + b"\n"
        ends = np.flatnonzero(np.frombuffer(content, np.uint8) == _LINE_FEED).astype(np.int64)
        if len(ends) != len(cells):  # Some cell has several lines.
            lengths = np.fromiter(map(len, map(str.encode, cells)), np.int64, len(cells))
            ends = (lengths + 1).cumsum() - 1
        return cls(content, np.concatenate(([0], ends + 1))[:-1], ends)

    @property
    def codes(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.content, np.uint8)

    def lines(self) -> str:
        """The cells as one text, with a line feed after each."""
        lengths = self.ends - self.starts + 1
        if lengths.sum() > _LONG_CELL * len(lengths):
            places = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
            return b"\n".join([self.content[start:end] for start, end in places]).decode() + "\n"
        new_ends = lengths.cumsum()
        shifts = self.starts - (new_ends - lengths)
        places_of_bytes = shifts.repeat(lengths) + np.arange(lengths.sum())
        codes: NDArray[np.uint8] = self.codes.take(places_of_bytes)
        codes[new_ends - 1] = _LINE_FEED
        return codes.tobytes().decode()


def numbers_in(cells: Spans) -> NDArray[np.float64] | None:
    """The cells' values, with NaN for a missing one. The cells must be in the order of the text.

    None unless all are plain numbers, such as ``-1.5e3``, or missing. So a caller decides what any
    other cell means, such as ``inf`` or ``1,5``.
    """
    import pyarrow as pa

    codes, starts, ends = cells.codes, _after_spaces(cells), cells.ends
    may_be_number = _ENDS_A_NUMBER.take(codes.take(ends - 1)) & (starts < ends)
    others = np.flatnonzero(~may_be_number)
    lines = Spans(cells.content, starts[others], ends[others]).lines()
    if lines.count("\n") > len(others) or not all(map(is_missing, set(lines.split("\n")))):
        return None

    # Arrow's texts follow each other with no gap. So each gap is a null, and nothing is copied.
    bounds = np.empty(2 * len(starts), np.int64)
    bounds[::2], bounds[1::2] = starts, ends
    is_valid = np.zeros(len(bounds), bool)
    is_valid[::2] = may_be_number
    buffers = [np.packbits(is_valid, bitorder="little"), bounds, cells.content]
    n_texts = len(bounds) - 1
    texts = pa.Array.from_buffers(pa.large_string(), n_texts, list(map(pa.py_buffer, buffers)))
    try:
        converted = texts.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    # Arrow's own to_numpy would import pandas.
    values = np.frombuffer(converted.buffers()[1], np.float64, n_texts)[::2].copy()
    values[others] = np.nan
    return values


def _after_spaces(cells: Spans) -> NDArray[np.int64]:
    """Where the cells start, without the space that many files have after each delimiter."""
    if b" " not in cells.content:
        return cells.starts
    is_space = cells.codes.take(cells.starts) == _SPACE
    return np.asarray(np.minimum(cells.starts + is_space, cells.ends))
