"""Parquet files, through the optional pyarrow."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import ColumnNames, Selection
from mlstrat_weka.data.source import Advance, FileSource, require_rows
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.tables import cells_of, from_columns

_BATCH_BYTES = 2**25


class ParquetSource(FileSource):
    def __init__(self, files: Sequence[InputFile], labels: Selection | None) -> None:
        self.files = files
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
        self.schema = schemas[0]
        self.names = [name for name in self.schema.names if name not in index]
        self.label_columns = self._column_names().select(labels)

    @cached_property
    def full_schema(self) -> Any:
        """With a column for an index that pandas saved as a range, in the metadata alone."""
        ranges = self._ranges
        if all(r is None or (r["name"], r["start"], r["step"]) == (None, 0, 1) for r in ranges):
            return self.schema
        name = next(r["name"] for r in ranges if r)
        is_free = name is not None and str(name) not in self.schema.names
        field = str(name) if is_free else "__index_level_0__"
        pandas = self.schema.pandas_metadata or {}
        types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
        columns = [*pandas.get("columns", ()), {"name": name, "field_name": field, **types}]
        pandas = json.dumps(pandas | {"index_columns": [field], "columns": columns}).encode()
        metadata = (self.schema.metadata or {}) | {b"pandas": pandas}
        return self.schema.append(pa.field(field, pa.int64())).with_metadata(metadata)

    @cached_property
    def _ranges(self) -> list[dict[str, Any] | None]:
        return list(map(_index_range, self.files))

    def _range_column(self) -> Any:
        return pa.concat_arrays(
            [
                pa.array(np.arange(r["start"], r["stop"], r["step"], dtype=np.int64))
                if r
                else pa.nulls(size, pa.int64())
                for r, size in zip(self._ranges, self.sizes, strict=True)
            ]
        )

    def columns(self, selection: Selection) -> dict[str, NDArray[Any]]:
        try:
            return super().columns(selection)
        except InputError:
            # The index of pandas is no label or feature, but it may name the rows' groups.
            names = self.full_schema.names
            chosen = [names[c] for c in ColumnNames(names, self.files[0].shown).select(selection)]
            return dict(zip(chosen, map(_to_numpy, self._read(chosen)), strict=True))

    def table(self, labels: Labels) -> Table:
        from mlstrat_weka.data.features import table_of_columns

        names = [self.names[column] for column in self._feature_columns()]
        series = (column.to_pandas(date_as_object=False) for column in self._read(names))
        features = zip(names, series, strict=True)
        return table_of_columns(self.files[0].plain_name.stem, features, labels)

    def batches(self, advance: Advance) -> Iterator[Any]:
        """All rows, with the columns of ``full_schema``."""
        index = self._range_column() if len(self.full_schema) > len(self.schema) else None
        for batch in self._stored_batches(advance):
            if index is None:
                yield batch
            else:
                yield pa.record_batch([*batch.columns, index[: len(batch)]], self.full_schema.names)
                index = index[len(batch) :]

    def _stored_batches(self, advance: Advance) -> Iterator[Any]:
        for file in self.files:
            with _opened(file) as opened:
                for number in range(opened.num_row_groups):
                    group = opened.metadata.row_group(number)
                    n_rows = group.num_rows * _BATCH_BYTES // max(group.total_byte_size, 1)
                    yield from opened.iter_batches(
                        min(max(n_rows, 1), 2**16), [number], use_threads=False
                    )
            advance(file.size)

    def _read_labels(self, reading: Reading, advance: Advance) -> Labels:
        if not (names := self._label_names()):
            return Labels.from_pairs([], [], sum(self.sizes), [])
        return from_columns(names, self._read(names), reading)

    def _cells(self, columns: list[int]) -> Iterator[NDArray[Any]]:
        return map(_to_numpy, self._read([self.names[column] for column in columns]))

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
                if not (found := table.schema.get_all_field_indices(name)):
                    yield self._range_column()
                elif len(found) == 1:
                    yield table[name]
                else:
                    raise InputError(f"several columns are named {shorten(name)}")


def _index_range(file: InputFile) -> dict[str, Any] | None:
    """Like pandas, this passes over a range that does not fit the rows."""
    with _opened(file) as opened:
        for index in (opened.schema_arrow.pandas_metadata or {}).get("index_columns", []):
            if isinstance(index, dict) and index.get("kind") == "range":
                rows = range(index["start"], index["stop"], index["step"])
                return index if len(rows) == opened.metadata.num_rows else None
    return None


def _to_numpy(column: Any) -> NDArray[Any]:
    cells = cells_of(column)
    return cells if isinstance(cells, np.ndarray) else np.fromiter(cells, object, len(cells))


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    file.require_unchanged()
    try:
        with pq.ParquetFile(file.path, buffer_size=2**16, pre_buffer=False) as opened:
            yield opened
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"cannot read {file.shown} as Parquet: {str(error).strip()}") from None
