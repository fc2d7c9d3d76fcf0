"""Parquet files, through the optional pyarrow. Rows are copied with their schema."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import ColumnNames, Selection
from mlstrat_weka.data.source import Advance, FileSource, Target
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.cells import require_rows
from mlstrat_weka.labels import Labels, Missing
from mlstrat_weka.labels.tag_text import labels_of_columns

_BATCH_BYTES = 2**25


class ParquetSource(FileSource):
    def __init__(
        self, files: Sequence[InputFile], labels: Selection | None, tag_separator: str | None
    ) -> None:
        self.files, self._tag_separator = files, tag_separator
        self.sizes, schemas = [], []
        for file in files:
            with _opened(file) as opened:
                schemas.append(opened.schema_arrow)
                self.sizes.append(opened.metadata.num_rows)
                index = (opened.schema_arrow.pandas_metadata or {}).get("index_columns", [])
            if not schemas[-1].equals(schemas[0]):
                raise InputError(
                    f"{files[0].shown} and {file.shown} have different columns or types"
                )
        require_rows(files, sum(self.sizes))
        self._schema = schemas[0]
        self._names = [name for name in self._schema.names if name not in index]
        self._label_columns = self._columns().select(labels)
        self._label_names = [self._names[column] for column in self._label_columns]

    def read_labels(self, missing: Missing, advance: Advance) -> Labels:
        arrays = (_to_numpy(column) for column in self._read(self._label_names))
        try:
            return labels_of_columns(self._label_names, arrays, missing, self._tag_separator)
        except InputError as error:
            raise InputError(f"{self.files[0].shown}: {error}") from None

    def column(self, name: str) -> NDArray[Any]:
        names = self._schema.names
        (column,) = self._read([names[ColumnNames(names, self.files[0].shown).position(name)]])
        return _to_numpy(column)

    def table(self, labels: Labels) -> Table:
        from mlstrat_weka.data.features import table_of_columns

        left_out = self.ignored.union(self._label_columns)
        names = [name for column, name in enumerate(self._names) if column not in left_out]
        features = zip(names, (column.to_pandas() for column in self._read(names)), strict=True)
        return table_of_columns(self.files[0].plain_name.stem, features, labels)

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        with ExitStack() as stack:
            writers = [
                stack.enter_context(pq.ParquetWriter(path, self._schema)) for path, _ in targets
            ]
            start = 0
            for batch in self._batches(advance):
                for writer, (_, chosen) in zip(writers, targets, strict=True):
                    if (rows := chosen[start : start + len(batch)]).any():
                        writer.write_batch(batch.filter(rows))
                start += len(batch)

    def _batches(self, advance: Advance) -> Iterator[Any]:
        for file in self.files:
            with _opened(file) as opened:
                for number in range(opened.num_row_groups):
                    group = opened.metadata.row_group(number)
                    n_rows = group.num_rows * _BATCH_BYTES // max(group.total_byte_size, 1)
                    yield from opened.iter_batches(
                        min(max(n_rows, 1), 2**16), [number], use_threads=False
                    )
            advance(file.size)

    def _read(self, names: list[str]) -> Iterator[Any]:
        """Whole columns, a few at a time, so that memory never holds rows × labels."""
        step = max(1, _BATCH_BYTES // (8 * sum(self.sizes)))
        for start in range(0, len(names), step):
            tables = []
            for file in self.files:
                with _opened(file) as opened:
                    tables.append(opened.read(names[start : start + step]))
                    tables[-1].validate(full=True)
            table = pa.concat_tables(tables)
            for name in names[start : start + step]:
                if len(table.schema.get_all_field_indices(name)) != 1:
                    raise InputError(f"several columns are named {shorten(name)}")
                yield table[name]


def _to_numpy(column: Any) -> NDArray[Any]:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    return np.asarray(column.to_numpy())


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    file.require_unchanged()
    try:
        with pq.ParquetFile(file.path, buffer_size=2**16, pre_buffer=False) as opened:
            yield opened
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"cannot read {file.shown} as Parquet: {str(error).strip()}") from None
