"""An ARFF file's rows, checked against its header and turned into numbers a block at a time."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile, lines_of
from mlstrat_weka.data.numbers import Spans, numbers_in
from mlstrat_weka.data.table import Attribute
from mlstrat_weka.formats.arff.syntax import ArffSyntaxError, holds_tokens, number, unquote
from mlstrat_weka.formats.arff.tokens import (
    Integers,
    TokenLayout,
    Tokens,
    split_plain_rows,
    split_rows,
)

Values = NDArray[np.float64]

_KEPT_NUMBER, _OTHER_NUMBER, _OTHER_TEXT = range(3)
_WORTH_ARROW = 200_000
"""Python reads so many numbers in about the time that importing pyarrow takes."""
_SCATTER = 0x9E3779B97F4A7C15  # Odd and large, so that keys of different types rarely meet.


def row_texts(text: str, first_line: int) -> list[tuple[int, str]]:
    """The lines that are rows, with their numbers."""
    lines = enumerate(lines_of(text), first_line)
    return [(place, line) for place, line in lines if line[0] > "," or holds_tokens(line)]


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
    """Checks every cell, and reads those in the columns ``keep`` as Weka would."""

    def __init__(self, attributes: Sequence[Attribute], keep: Sequence[int]) -> None:
        self._attributes = attributes
        self._n_kept_numbers = 0
        # Attributes of one type share a converter, so a block takes a few passes, not one a column.
        self._converters: list[Callable[[str], float]] = [number, number, lambda token: 0.0]
        self._texts: dict[int, _Positions] = {}
        nominal: dict[tuple[str, ...], int] = {}
        types = []
        kept = set(keep)
        for column, attribute in enumerate(attributes):
            if attribute.kind == "numeric":
                types.append(_KEPT_NUMBER if column in kept else _OTHER_NUMBER)
            elif attribute.kind == "nominal":
                if attribute.values not in nominal:
                    nominal[attribute.values] = len(self._converters)
                    self._converters.append(_Positions(attribute.values, False).__getitem__)
                types.append(nominal[attribute.values])
            elif column in kept:
                self._texts[column] = _Positions((), True)
                types.append(len(self._converters))
                self._converters.append(self._texts[column].__getitem__)
            else:
                types.append(_OTHER_TEXT)
        self._types = np.array(types, np.min_scalar_type(len(self._converters)))
        self._short_values = _ShortValues(nominal, len(self._converters))

    def values_of(self, column: int) -> tuple[str, ...]:
        """What the positions in a column stand for, in the rows read so far."""
        texts = self._texts.get(column)
        return self._attributes[column].values if texts is None else tuple(texts.declared)

    def forget_texts(self) -> dict[int, tuple[str, ...]]:
        """Each string or date column's texts so far. Positions then start again."""
        texts = {column: self.values_of(column) for column in self._texts}
        for positions in self._texts.values():
            positions.declared.clear()
        return texts

    def read(
        self, file: InputFile, first_line: int, text: str
    ) -> tuple[TokenLayout, Values] | None:
        """The rows among some whole lines and the values of their cells, or None for no rows."""
        width = len(self._attributes)
        with suppress(ArffSyntaxError):
            if plain := split_plain_rows(text, first_line, width):
                return plain[0], self._plain_values(plain[1], plain[0].columns)
        rows = row_texts(text, first_line)
        try:
            return self._read_rows(rows) if rows else None
        except ArffSyntaxError:
            # Rows are checked together, so find the first that fails alone.
            for row in rows:
                try:
                    self._read_rows([row])
                except ArffSyntaxError as error:
                    raise file.error(row[0], str(error)) from None
            raise

    def _read_rows(self, rows: list[tuple[int, str]]) -> tuple[TokenLayout, Values]:
        layout, tokens = split_rows(rows, len(self._attributes))
        return layout, self._values(tokens, layout.columns)

    def _plain_values(self, tokens: Tokens, columns: Integers) -> Values:
        """Only tokens that NumPy cannot settle become strings."""
        types = self._types.take(columns)
        values = np.zeros(len(types))
        is_kept = types == _KEPT_NUMBER
        self._n_kept_numbers += int(np.count_nonzero(is_kept))
        settled = types == _OTHER_NUMBER
        if self._n_kept_numbers > _WORTH_ARROW:
            settled |= is_kept
        if settled.any():
            settled &= tokens.are_decimals()
        decimals = np.flatnonzero(settled & is_kept)
        if len(decimals):
            found = numbers_in(Spans(tokens.data, tokens.starts[decimals], tokens.ends[decimals]))
            if found is None:
                settled[decimals] = False
            else:
                values[decimals] = found
        is_nominal = types > _OTHER_TEXT
        nominal = slice(None) if is_nominal.all() else np.flatnonzero(is_nominal)
        values[nominal], settled[nominal] = self._short_values.find(types[nominal], tokens[nominal])
        rest = np.flatnonzero(~settled)
        values[rest] = self._values(tokens[rest].strings(), columns[rest])
        return values

    def _values(self, tokens: list[str], columns: Integers) -> Values:
        values = np.empty(len(tokens))
        if tokens:
            types, boxed = self._types[columns], np.fromiter(tokens, object, len(tokens))
            order = np.argsort(types, kind="stable")
            for cells in np.split(order, np.flatnonzero(np.diff(types[order])) + 1):
                values[cells] = self._convert(boxed[cells].tolist(), columns[cells])
        return values

    def _convert(self, tokens: list[str], columns: Integers) -> Values:
        """The values of tokens that are all of one type."""
        convert = self._converters[self._types[columns[0]]]
        with suppress(KeyError, ValueError):
            is_simple = (
                convert is number and (text := "".join(tokens)).isascii() and "_" not in text
            )
            return np.fromiter(
                map(float if is_simple else convert, tokens), np.float64, len(tokens)
            )
        values = []
        for token in tokens:
            try:
                values.append(convert(token))
            except (KeyError, ValueError):
                name = shorten(self._attributes[columns[len(values)]].name)
                wanted = "a number" if convert is number else "a declared value"
                raise ArffSyntaxError(
                    f"{shorten(unquote(token))} is not {wanted}, in attribute {name}"
                ) from None
        return np.array(values, np.float64)


class _ShortValues:
    """The declared values of up to eight bytes, found by their type and their key."""

    def __init__(self, types: dict[tuple[str, ...], int], n_types: int) -> None:
        entries = [(2**64 - 1, 0, 0)]  # The last, so that every search ends on an entry.
        self._by_byte = np.full((n_types, 128), -1, np.int32)
        for values, kind in types.items():
            for position, value in enumerate(values):
                if 0 < len(value) <= 8 and value.isascii() and value.isprintable() and value != "?":
                    key = int.from_bytes(value.encode(), "little")
                    entries.append(((key + kind * _SCATTER) % 2**64, kind, position))
                    if len(value) == 1:
                        self._by_byte[kind, key] = position
        self._hashes, self._types, positions = np.array(sorted(entries), np.uint64).T.copy()
        self._positions = positions.astype(np.float64)

    def find(
        self, types: NDArray[np.unsignedinteger], tokens: Tokens
    ) -> tuple[Values, NDArray[np.bool_]]:
        """Each token's position among its type's values, and whether it has one."""
        if (codes := tokens.single_bytes()) is not None:
            positions = self._by_byte.take(types.astype(np.intp) * 128 + codes)
            return positions.astype(np.float64), positions >= 0
        wide = types.astype(np.uint64)
        hashes = tokens.keys() + wide * np.uint64(_SCATTER)
        found = self._hashes.searchsorted(hashes)
        return self._positions[found], (self._hashes[found] == hashes) & (
            self._types[found] == wide
        )
