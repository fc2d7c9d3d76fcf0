"""From the text of ARFF rows to their tokens: one row at a time, or plain rows all at once."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.formats.arff.syntax import ArffSyntaxError, number, tokens_of, unquote

Integers = NDArray[np.int64]

_INDEX = re.compile(r"[+-]?[0-9]{1,18}")
_LOW_BYTES = np.array([256**length - 1 for length in range(9)] + [0], np.uint64)
# A token whose bytes weigh at most 1, but for a leading minus, has digits and at most one point.
_WEIGHTS = bytes(
    0 if chr(byte) in "0123456789" else 1 if chr(byte) == "." else 2 for byte in range(256)
)


@dataclass(frozen=True)
class TokenLayout:
    """Some rows, and the row and column of each cell that they spell out."""

    lines: Integers
    sparse: NDArray[np.bool_]
    weights: NDArray[np.float64]
    rows: Integers
    columns: Integers


def split_rows(rows: Iterable[tuple[int, str]], width: int) -> tuple[TokenLayout, list[str]]:
    """Any numbered rows. Returns each cell's token too."""
    tokens: list[str] = []
    columns: list[int] = []
    facts = []
    for line, text in rows:
        cells, is_sparse, weight = _split_row(text)
        if is_sparse:
            if len(cells) % 2:
                raise ArffSyntaxError("a sparse row needs an index and a value for each cell")
            columns += _indices(cells[::2], width)
            cells = cells[1::2]
        elif len(cells) == width:
            columns += range(width)
        else:
            raise ArffSyntaxError(_wrong_width(text, len(cells), width))
        tokens += cells
        facts.append((line, is_sparse, weight, len(cells)))
    lines, sparse, weights, counts = map(np.array, zip(*facts, strict=True))
    row_of_cell = np.repeat(np.arange(len(lines)), counts)
    return TokenLayout(lines, sparse, weights, row_of_cell, np.array(columns, np.int64)), tokens


@dataclass(frozen=True)
class Tokens:
    """Tokens as places in ASCII text, which NumPy can judge without making a string of each."""

    text: str
    data: bytes
    starts: Integers
    ends: Integers

    def __getitem__(self, chosen: Integers | slice) -> "Tokens":
        return Tokens(self.text, self.data, self.starts[chosen], self.ends[chosen])

    def strings(self) -> list[str]:
        text = self.text
        return [text[a:b] for a, b in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    def single_bytes(self) -> NDArray[np.uint8] | None:
        """None unless every token is one byte, as in most multi-label data."""
        is_single = (self.ends - self.starts).max(initial=1) == 1
        return np.frombuffer(self.data, np.uint8).take(self.starts) if is_single else None

    def keys(self) -> NDArray[np.uint64]:
        """Each token's bytes as one little-endian number, or 0 if there are more than eight."""
        windows = np.ndarray(len(self.text), "<u8", self.data, strides=(1,))
        keys: NDArray[np.uint64] = windows[self.starts]
        return keys & _LOW_BYTES.take(self.ends - self.starts, mode="clip")

    def are_decimals(self) -> NDArray[np.bool_]:
        """Which tokens are surely numbers, such as ``-0.5``."""
        weights = np.frombuffer(self.data.translate(_WEIGHTS), np.uint8)
        before = weights.cumsum(dtype=np.int32)
        total = before[self.ends - 1] - before[self.starts] + weights[self.starts]
        total -= 2 * (np.frombuffer(self.data, np.uint8)[self.starts] == ord("-"))
        sure: NDArray[np.bool_] = (total <= 1) & (weights[self.ends - 1] == 0)
        return sure

    def whole_numbers(self) -> Integers | None:
        """None unless every token is one to eight digits."""
        codes = np.frombuffer(self.data, np.uint8)
        lengths, places = self.ends - self.starts, self.ends - 1
        longest = lengths.max(initial=0)
        if longest > 8:
            return None
        lengths, numbers = lengths.astype(np.uint8), np.zeros(len(lengths), np.int32)
        for place in range(longest):
            digits = (codes.take(places, mode="clip") - np.uint8(48)) * (lengths > place)
            if digits.max() > 9:
                return None
            numbers += digits.astype(np.int32) * 10**place
            places -= 1
        return numbers.astype(np.int64)


def split_plain_rows(text: str, first_line: int, width: int) -> tuple[TokenLayout, Tokens] | None:
    """The same as ``split_rows`` for lines with no quote, comment, weight or fault; else None."""
    if not text.isascii() or "'" in text or '"' in text or "%" in text:
        return None
    if "\r" in text and text.count("\r") != text.count("\r\n"):
        return None
    data = text.encode() + b"\n".ljust(9)  # Room to read eight bytes from any token.
    codes = np.frombuffer(data, np.uint8)
    opening, closing = codes == ord("{"), codes == ord("}")
    in_token = (codes > 32) & (codes != ord(",")) & ~(opening | closing)
    edges = np.flatnonzero(np.diff(in_token, prepend=False))
    tokens = Tokens(text, data, edges[::2], edges[1::2])
    line_ends = np.flatnonzero(codes == ord("\n"))

    def tokens_before(places: Integers) -> Integers:
        return edges.searchsorted(places, "right") // 2

    bounds = np.concatenate(([0], tokens_before(line_ends)))

    # Braces must come in pairs, one pair to a line, around all of that line's tokens.
    opens, closes = np.flatnonzero(opening), np.flatnonzero(closing)
    braced = line_ends.searchsorted(opens)
    if not (
        np.array_equal(braced, line_ends.searchsorted(closes))
        and np.all(opens < closes)
        and np.all(np.diff(braced))
        and np.array_equal(tokens_before(opens), bounds[braced])
        and np.array_equal(tokens_before(closes), bounds[braced + 1])
    ):
        return None
    counts = np.diff(bounds)
    sparse = np.zeros(len(counts), bool)
    sparse[braced] = True
    lines = np.flatnonzero(sparse | (counts > 0))
    counts, sparse = counts[lines], sparse[lines]

    if not len(braced) and np.all(counts == width):
        columns = np.tile(np.arange(width), len(lines))
        rows = np.repeat(np.arange(len(lines)), width)
    elif sparse.all() and not np.any(counts % 2):
        indices = tokens[::2].whole_numbers()
        if indices is None or indices.max(initial=0) >= width:
            return None
        rows, columns, tokens = np.repeat(np.arange(len(lines)), counts // 2), indices, tokens[1::2]
        if np.any((columns[1:] <= columns[:-1]) & (rows[1:] == rows[:-1])):
            return None
    else:
        return None
    return TokenLayout(lines + first_line, sparse, np.ones(len(lines)), rows, columns), tokens


def _split_row(text: str) -> tuple[list[str], bool, float]:
    """A row's tokens without braces, whether it is sparse, and its weight."""
    tokens = tokens_of(text)
    weight = 1.0
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        try:
            weight = number(tokens[-2])
        except ValueError:
            raise ArffSyntaxError(f"the weight {shorten(tokens[-2])} is not a number") from None
        del tokens[-3:]
    is_sparse = tokens[0] == "{"
    if is_sparse:
        if tokens[-1] != "}":
            raise ArffSyntaxError("the sparse row does not end with }")
        tokens = tokens[1:-1]
    if "{" in tokens or "}" in tokens:
        raise ArffSyntaxError("a brace is out of place. A value that holds one must be quoted")
    return tokens, is_sparse, 1.0 if math.isnan(weight) else weight


def _indices(tokens: list[str], width: int) -> list[int]:
    indices = [-1]
    for token in tokens:
        if not (token.isdecimal() and len(token) < 10) and not _INDEX.fullmatch(
            token := unquote(token)
        ):
            raise ArffSyntaxError(f"{shorten(token)} is not an attribute's index")
        index = int(token)
        if not 0 <= index < width:
            raise ArffSyntaxError(f"the index {index} is out of range: 0 to {width - 1}")
        if index <= indices[-1]:
            raise ArffSyntaxError(f"the index {index} follows {indices[-1]}, but indices must rise")
        indices.append(index)
    return indices[1:]


def _wrong_width(text: str, found: int, width: int) -> str:
    problem = f"the row has {found:,} value{'s' * (found != 1)}, but {width:,} are declared"
    if text.lstrip().startswith("@"):
        return f"{shorten(text.strip())} is among the rows. Give each file by itself, not joined"
    if text.count(";") >= width - 1 > 0:
        return f"{problem}. ARFF separates values with commas, not semicolons"
    if found > width:
        return f"{problem}. A value that holds spaces or commas must be quoted"
    if not text.endswith(("\n", "\r")):
        return f"{problem}. The file may be cut off"
    return f"{problem}. A missing value is written ?" if ",," in text else problem
