"""An ARFF file's rows, checked against its header and turned into numbers a block at a time."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.arff_header import Header
from mlstrat_weka.formats.arff_syntax import ArffSyntaxError, holds_tokens, tokens_of, unquote
from mlstrat_weka.formats.files import BLOCK_CHARACTERS, InputFile, shorten
from mlstrat_weka.formats.table import Attribute

_JAVA_NUMBER = re.compile(r"([+-]?[\d.]+(?:[eE][+-]?\d+)?)[dDfF]")


@dataclass(frozen=True)
class Block:
    """Some rows. ``rows``, ``columns`` and ``values`` list the cells that the file spells out."""

    lines: list[int]
    sparse: NDArray[np.bool_]
    weights: NDArray[np.float64]
    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    values: NDArray[np.float64]


def row_texts(
    file: InputFile, header: Header, advance: Callable[[int], object] = int
) -> Iterator[tuple[list[int], list[str]]]:
    """Blocks of line numbers and of the rows on those lines."""
    numbers: list[int] = []
    texts: list[str] = []
    length = 0
    for number, line in islice(enumerate(file.lines(advance), 1), header.n_lines, None):
        if line[0] > "," or holds_tokens(line):
            numbers.append(number)
            texts.append(line)
            length += len(line)
            if length > BLOCK_CHARACTERS:
                yield numbers, texts
                numbers, texts, length = [], [], 0
    if texts:
        yield numbers, texts


class _Positions(dict[str, float]):
    """From a token to its position among an attribute's values. An open list grows."""

    def __init__(self, values: Sequence[str], is_open: bool) -> None:
        super().__init__({"?": math.nan})
        self.declared = {value: position for position, value in enumerate(values)}
        self.is_open = is_open

    def __missing__(self, token: str) -> float:
        if self.is_open:
            return self.declared.setdefault(unquote(token), len(self.declared))
        self[token] = self.declared[unquote(token)]
        return self[token]


class RowReader:
    """Reads rows as Weka would. Only string and date attributes in ``keep`` keep their texts."""

    def __init__(self, attributes: Sequence[Attribute], keep: Sequence[int] = ()) -> None:
        self._attributes = attributes
        # Attributes of one type share a converter, so a block takes a few passes, not one a column.
        self._converters: list[Callable[[str], float]] = [_number, lambda token: 0.0]
        self._texts: dict[int, _Positions] = {}
        nominal: dict[tuple[str, ...], int] = {}
        types = []
        kept = set(keep)
        for column, attribute in enumerate(attributes):
            if attribute.kind == "nominal":
                if attribute.values not in nominal:
                    nominal[attribute.values] = len(self._converters)
                    self._converters.append(_Positions(attribute.values, False).__getitem__)
                types.append(nominal[attribute.values])
            elif attribute.kind != "numeric" and column in kept:
                self._texts[column] = _Positions((), True)
                types.append(len(self._converters))
                self._converters.append(self._texts[column].__getitem__)
            else:
                types.append(int(attribute.kind != "numeric"))
        self._types = np.array(types, np.min_scalar_type(len(self._converters)))

    def values_of(self, column: int) -> tuple[str, ...]:
        """What the positions in a column stand for, in the rows read so far."""
        texts = self._texts.get(column)
        return self._attributes[column].values if texts is None else tuple(texts.declared)

    def read(self, file: InputFile, lines: list[int], texts: list[str]) -> Block:
        try:
            return self._block(lines, texts)
        except ArffSyntaxError as error:
            if len(lines) == 1:
                raise file.error(lines[0], str(error)) from None
        # Rows are checked together, so find the first that fails alone.
        for line, text in zip(lines, texts, strict=True):
            self.read(file, [line], [text])
        raise InputError(f"{file.shown}: cannot read lines {lines[0]} to {lines[-1]}")

    def _block(self, lines: list[int], texts: list[str]) -> Block:
        width = len(self._attributes)
        tokens: list[str] = []
        indices: list[str] = []
        counts, sparse, weights = [], [], []
        for text in texts:
            cells, is_sparse, weight = _split_row(text)
            if is_sparse:
                if len(cells) % 2:
                    raise ArffSyntaxError("a sparse row needs an index and a value for each cell")
                indices += cells[::2]
                cells = cells[1::2]
            elif len(cells) != width:
                raise ArffSyntaxError(_wrong_width(text, len(cells), width))
            tokens += cells
            counts.append(len(cells))
            sparse.append(is_sparse)
            weights.append(weight)
        rows = np.repeat(np.arange(len(texts)), counts)
        columns = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
        if indices:
            columns[np.array(sparse)[rows]] = _indices(indices, width)
            if np.any((np.diff(columns) <= 0) & (np.diff(rows) == 0)):
                raise ArffSyntaxError("the indices of a sparse row must rise")
        values = self._values(tokens, columns)
        return Block(lines, np.array(sparse), np.array(weights), rows, columns, values)

    def _values(self, tokens: list[str], columns: NDArray[np.int64]) -> NDArray[np.float64]:
        types = self._types[columns]
        if not tokens or types.min() == types.max():
            return self._convert(tokens, columns)
        values = np.empty(len(tokens))
        boxed = np.fromiter(tokens, object, len(tokens))
        order = np.argsort(types, kind="stable")
        for cells in np.split(order, np.flatnonzero(np.diff(types[order])) + 1):
            values[cells] = self._convert(boxed[cells].tolist(), columns[cells])
        return values

    def _convert(self, tokens: list[str], columns: NDArray[np.int64]) -> NDArray[np.float64]:
        """The values of tokens that are all of one type."""
        if not tokens:
            return np.empty(0)
        convert = self._converters[self._types[columns[0]]]
        try:
            if convert is not _number:
                return np.fromiter(map(convert, tokens), np.float64, len(tokens))
            if "_" not in "".join(tokens):  # Python alone reads 1_0 as a number
                return np.fromiter(map(float, tokens), np.float64, len(tokens))
        except (KeyError, ValueError):
            pass
        values = []
        for token in tokens:
            try:
                values.append(convert(token))
            except (KeyError, ValueError):
                name = shorten(self._attributes[columns[len(values)]].name)
                wanted = "a number" if convert is _number else "a declared value"
                raise ArffSyntaxError(
                    f"{shorten(unquote(token))} is not {wanted}, in attribute {name}"
                ) from None
        return np.array(values, np.float64)


def _split_row(text: str) -> tuple[list[str], bool, float]:
    """A row's tokens without braces, whether it is sparse, and its weight."""
    if text.isascii() and not ("'" in text or '"' in text or "%" in text):
        inside = text.rstrip()
        is_sparse = inside[0] == "{" and inside[-1] == "}"
        if is_sparse:
            inside = inside[1:-1]
        if not ("{" in inside or "}" in inside):
            return inside.replace(",", " ").split(), is_sparse, 1.0
    tokens = tokens_of(text)
    weight = 1.0
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        try:
            weight = _number(tokens[-2])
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


def _number(token: str) -> float:
    if token == "?":
        return math.nan
    text = unquote(token)
    if "_" in text or not text.isascii():
        raise ValueError(text)
    try:
        return float(text)
    except ValueError:
        if typed := _JAVA_NUMBER.fullmatch(text):
            return float(typed[1])
        raise


def _indices(tokens: list[str], width: int) -> NDArray[np.int64]:
    text = " ".join(tokens)
    if text.isascii() and text.encode().replace(b" ", b"").isdigit():
        indices = np.fromstring(text, np.int64, sep=" ")
        if indices.min() >= 0 and indices.max() < width:
            return indices
    for token in tokens:
        if not re.fullmatch(r"[+-]?[0-9]{1,18}", unquote(token)):
            raise ArffSyntaxError(f"{shorten(token)} is not an attribute's index")
        if not 0 <= int(unquote(token)) < width:
            raise ArffSyntaxError(f"the index {token} is out of range: 0 to {width - 1}")
    return np.array([int(unquote(token)) for token in tokens])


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
