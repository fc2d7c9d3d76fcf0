"""Parquet rows, copied with a new column or in a new order."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from mlstrat_weka.data.source import Advance, Target
from mlstrat_weka.formats.parquet import take_rows
from mlstrat_weka.storage.copies.base import Copy


class ParquetCopy(Copy):
    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self.names = source.schema.names  # With those of a pandas index.

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        if not self.column:
            self.source.write_rows(targets, advance)
            return
        for path, chosen in targets:
            self.write_parts(path, [np.flatnonzero(chosen)], advance)

    def write_parts(self, path: Path, parts: Sequence[NDArray[np.intp]], advance: Advance) -> None:
        schema, cells = self.source.schema, []
        if self.column:
            cells = [pa.array(self.column.cells())]
            schema = schema.append(pa.field(self.column.name, cells[0].type))
        with pq.ParquetWriter(path, schema) as writer:
            for rows in parts:
                for batch, chosen, among_all in self._batches_of(rows):
                    columns = [
                        *take_rows(batch, chosen).columns,
                        *(c.take(among_all) for c in cells),
                    ]
                    writer.write_batch(pa.record_batch(columns, schema))
        advance(sum(file.size for file in self.source.files))

    def _batches_of(self, rows: NDArray[np.intp]) -> Iterator[tuple[Any, Any, Any]]:
        """Each batch with some of these rows, and their positions in it and in the data."""
        start = 0
        for batch in self.source.batches(int):
            among_all = rows[slice(*rows.searchsorted([start, start + len(batch)]))]
            if len(among_all):
                yield batch, among_all - start, among_all
            start += len(batch)
