"""Parquet files, through pyarrow."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.copy import FileCopy, Target
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.data.row_keys import keys_of_arrays, rows_in_a_block
from mlstrat_weka.data.selection import ColumnNames, Selection
from mlstrat_weka.data.source import FileSource, require_rows
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.forms.class_names import with_class_names
from mlstrat_weka.labels.tables import cells_of, from_columns

_BATCH_BYTES = 2**25
_LONG = re.compile("int64|decimal")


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
        self.label_columns = ColumnNames(self.names, files[0].shown).select(labels)

    @cached_property
    def full_schema(self) -> Any:
        """With a column for an index that pandas saved as a range, in the metadata alone."""
        ranges = list(map(_index_range, self.files))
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

    def _range_column(self) -> Any:
        pieces = (
            pa.array(range(r["start"], r["stop"], r["step"]) if r else [None] * size, pa.int64())
            for r, size in zip(map(_index_range, self.files), self.sizes, strict=True)
        )
        return pa.concat_arrays(list(pieces))

    def resolve(self, selection: Selection) -> list[str]:
        # The index of pandas is no label or feature, but it may name the rows or their groups.
        with_index = ColumnNames(self.full_schema.names, self.files[0].shown)
        if not with_index.is_name(selection):
            with suppress(InputError):  # Counts and ranges pass over the index where they can.
                return super().resolve(selection)
        return [with_index.names[column] for column in with_index.resolve(selection)]

    def columns(self, selection: Selection) -> dict[str, NDArray[Any]]:
        names = self.resolve(selection)
        return dict(zip(names, map(_to_numpy, self._read(names)), strict=True))

    def copy(self) -> "ParquetCopy":
        return ParquetCopy(self)

    def feature_blocks(self) -> Iterator[list[bytes]]:
        names = self.feature_names()
        step = rows_in_a_block(len(names))
        for batch in self.batches(int):
            for start in range(0, len(batch), step):
                block = batch.slice(start, step).select(names)
                yield keys_of_arrays(len(block), list(map(_values_to_compare, block.columns)))

    def _series(self, columns: list[int]) -> Iterator[Any]:
        for array in self._read([self.names[column] for column in columns]):
            if pa.types.is_floating(array.type) or pa.types.is_integer(array.type):
                yield np.asarray(array)
            else:
                yield array.to_pandas(date_as_object=False)

    def batches(self, advance: Advance) -> Iterator[Any]:
        """All rows, with the columns of ``full_schema``."""
        index = self._range_column() if len(self.full_schema) > len(self.schema) else None
        for file in self.files:
            with _opened(file) as opened:
                for number in range(opened.num_row_groups):
                    group = opened.metadata.row_group(number)
                    fitting = group.num_rows * _BATCH_BYTES // max(group.total_byte_size, 1)
                    n_rows = min(max(fitting, 1), 2**16)
                    for batch in opened.iter_batches(n_rows, [number], use_threads=False):
                        if index is not None:
                            batch = batch.append_column(self.full_schema[-1], index[: len(batch)])
                            index = index[len(batch) :]
                        yield batch
            advance(file.size)

    def _read_labels(self, reading: Reading, advance: Advance) -> Labels:
        if not (names := self.label_names()):
            return Labels.from_pairs([], [], sum(self.sizes), [])
        labels = from_columns(names, self._read(names), reading)
        try:
            features = json.loads(self.schema.metadata[b"huggingface"])["info"]["features"]
            return with_class_names(labels, {name: features[name] for name in names})
        except (TypeError, LookupError, ValueError):
            return labels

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


class ParquetCopy(FileCopy):
    def __init__(self, source: ParquetSource) -> None:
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
        advance(self.size)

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


def _index_range(file: InputFile) -> dict[str, Any] | None:
    """Like pandas, this passes over a range that does not fit the rows."""
    with _opened(file) as opened:
        for index in (opened.schema_arrow.pandas_metadata or {}).get("index_columns", []):
            if isinstance(index, dict) and index.get("kind") == "range":
                rows = range(index["start"], index["stop"], index["step"])
                return index if len(rows) == opened.metadata.num_rows else None
    return None


def _values_to_compare(column: Any) -> Any:
    if pa.types.is_floating(column.type):
        return np.asarray(column)  # A null becomes NaN, and the two are equal as features.
    return cells_of(column)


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
