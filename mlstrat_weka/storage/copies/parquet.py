"""Parquet rows, copied with their schema, and perhaps a new column or in a new order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from mlstrat_weka.data.source import Advance
from mlstrat_weka.storage.copies.base import Copy, Target

_LONG = re.compile("int64|decimal")


class ParquetCopy(Copy):
    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self.names = source.full_schema.names  # With those of a pandas index.

    def cell_texts(self) -> Iterator[Mapping[str, Any]]:
        """Those that a float may round."""
        long = [c for c, field in enumerate(self.source.schema) if _LONG.search(str(field.type))]
        if not long:
            return super().cell_texts()
        return (row for batch in self.source.batches(int) for row in batch.select(long).to_pylist())

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        with ExitStack() as stack:
            writers = [stack.enter_context(self._open(path)) for path, _ in targets]
            self._copy_rows(writers, [chosen for _, chosen in targets], advance)

    def write_parts(self, path: Path, parts: Sequence[NDArray[np.intp]], advance: Advance) -> None:
        with self._open(path) as writer:
            for rows in parts:
                chosen = np.zeros(sum(self.source.sizes), bool)
                chosen[rows] = True
                self._copy_rows([writer], [chosen], int)
        advance(sum(file.size for file in self.source.files))

    def _open(self, path: Path) -> Any:
        schema = self.source.full_schema
        if self.column:
            schema = schema.append(pa.field(self.column.name, pa.array(self.column.parts).type))
        return pq.ParquetWriter(path, schema)

    def _copy_rows(
        self, writers: Sequence[Any], masks: Sequence[NDArray[np.bool_]], advance: Advance
    ) -> None:
        """One pass over the input, in which each writer gets the rows of its mask."""
        start = 0
        for batch in self.source.batches(advance):
            among_all, columns = slice(start, start := start + len(batch)), batch.columns
            if self.column:
                columns.append(pa.array(self.column.parts).take(self.column.assignment[among_all]))
            for writer, chosen in zip(writers, masks, strict=True):
                if len(rows := np.flatnonzero(chosen[among_all])):
                    taken = [_take(column, rows) for column in columns]
                    writer.write_batch(pa.record_batch(taken, schema=writer.schema))


def _take(column: Any, positions: NDArray[Any]) -> Any:
    try:
        return column.take(positions)
    except pa.ArrowNotImplementedError:
        # pyarrow takes nothing from string_view columns, in which polars keeps its texts.
        return pa.array([column[row].as_py() for row in positions.tolist()], column.type)
