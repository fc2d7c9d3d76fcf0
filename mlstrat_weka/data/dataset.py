"""A loaded data set: its labels at hand, and its features on demand."""

import hashlib
from typing import Any

from numpy.typing import NDArray

from mlstrat_weka.data.source import FileSource, Source
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels


class Dataset:
    """What :func:`load` returns. Features stay in the files until Weka or Mulan needs them.

    Attributes:
        name: str. The file's name without its extension, or what the names of several files share.
        labels: label matrix of shape (n_rows, n_labels), accepted wherever ``Y`` is. It has
            ``names``, ``counts`` (each label's positive rows), ``shape``, ``toarray()``,
            ``tocsr()`` and ``take(rows)``.
    """

    def __init__(self, name: str, labels: Labels, source: Source) -> None:
        self.name = name
        self.labels = labels
        self._source = source
        self._cached_table: Table | None = None

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {self.labels.n_rows} rows, {self.labels.n_labels} labels>"

    @property
    def _files(self) -> FileSource:
        if not isinstance(self._source, FileSource):
            raise InputError(f"{self.name} is data in memory, so it has no files")
        return self._source

    def _table(self) -> Table:
        """Read once. After that it travels in a pickle, so the receiver needs no files."""
        if self._cached_table is None:
            self._cached_table = self._source.table(self.labels)
        return self._cached_table

    def _column(self, name: str) -> NDArray[Any]:
        return self._source.column(name)

    def _digest(self) -> str:
        """A hash of features and labels, whatever the files' names, comments and line endings."""
        table = self._table()
        declared = [(a.name, a.kind, a.values, a.date_format) for a in table.attributes]
        layout = (declared, table.label_columns, sorted(table.label_parents.items()))
        digest = hashlib.sha256(ascii(layout).encode())
        for array in (table.indptr, table.indices, table.values, table.weights):
            digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False).data)
        return digest.hexdigest()
