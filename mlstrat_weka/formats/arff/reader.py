"""ARFF files, as Mulan and MEKA use them."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import shorten
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import Selection
from mlstrat_weka.data.source import Advance, FileSource, Target, copy_text_rows
from mlstrat_weka.data.table import Attribute, Table, compress_rows
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats import mulan_xml
from mlstrat_weka.formats.arff.header import Header, read_header
from mlstrat_weka.formats.arff.rows import RowReader, Values, row_texts
from mlstrat_weka.formats.arff.tokens import Layout
from mlstrat_weka.formats.cells import Cells, labels_of, refuse_missing
from mlstrat_weka.labels import Labels, Missing


class ArffSource(FileSource):
    def __init__(self, files: Sequence[InputFile], labels: Selection | Path | None) -> None:
        self.files = files
        self._headers = [read_header(file) for file in files]
        self._header = self._headers[0]
        for file, header in zip(files[1:], self._headers[1:], strict=True):
            _require_same_attributes(files[0], self._header, file, header)
        self._names = [attribute.name for attribute in self._header.attributes]
        self._parents: dict[str, str] = {}
        self._label_columns = self._choose_labels(labels)

    def read_labels(self, missing: Missing, advance: Advance) -> Labels:
        columns = self._label_columns
        names = [self._names[column] for column in columns]
        reader = RowReader(self._header.attributes, keep=columns)
        label_of_column = np.full(len(self._names), -1)
        label_of_column[columns] = range(len(columns))
        is_label = label_of_column >= 0
        cells = Cells()
        self.sizes = [0] * len(self.files)
        for file, block, found in self._blocks(reader, advance):
            self.sizes[self.files.index(file)] += len(block.lines)
            kept = np.flatnonzero(is_label.take(block.columns) & (found != 0))
            rows, values = block.rows[kept], found[kept]
            labels = label_of_column[block.columns[kept]]
            if missing == "error":
                refuse_missing(file, values, block.lines, rows, names, labels)
            cells.add(len(block.lines), rows, labels, values)
        return labels_of(self.files, cells, names, [reader.values_of(c) for c in columns])

    def column(self, name: str) -> NDArray[Any]:
        column = self._columns().position(name)
        reader = RowReader(self._header.attributes, keep=[column])
        pieces = []
        for file, block, found in self._blocks(reader):
            values = np.zeros(len(block.lines))
            stored = block.columns == column
            values[block.rows[stored]] = found[stored]
            if (missing := np.isnan(values)).any():
                raise file.error(block.lines[missing.argmax()], f"{shorten(name)} is missing")
            pieces.append(values)
        return np.concatenate(pieces)

    def table(self, labels: Labels) -> Table:
        header = self._header
        ignored_names = {self._names[column] for column in self.ignored}
        if relational := [name for name in header.relational if name not in ignored_names]:
            raise InputError(
                f"{self.files[0].shown} has a relational attribute, {shorten(relational[0])}, "
                "which cannot be handed to Mulan. Leave it out with --ignore (ignore= in Python)"
            )
        stays = np.ones(len(self._names), bool)
        stays[list(self.ignored)] = False
        new_column = stays.cumsum() - 1
        reader = RowReader(header.attributes, keep=np.flatnonzero(stays).tolist())
        # A binary label's cells come from `labels`, where {1,0} and {no,yes} are resolved.
        multiclass, label_of_name = (
            set(labels.multiclass),
            {n: i for i, n in enumerate(labels.names)},
        )
        column_of_label = np.full(labels.n_labels, -1)
        is_binary = np.zeros(len(self._names), bool)
        for column in self._label_columns:
            if self._names[column] not in multiclass:
                column_of_label[label_of_name[self._names[column]]] = new_column[column]
                is_binary[column] = True
        is_date = np.array([attribute.kind == "date" for attribute in header.attributes])
        is_copied = stays & ~is_binary
        cells, weights, sparse = Cells(), [], []
        for _, block, found in self._blocks(reader):
            kept = ((found != 0) | is_date[block.columns]) & is_copied[block.columns]
            columns = new_column[block.columns[kept]]
            cells.add(len(block.lines), block.rows[kept], columns, found[kept])
            weights.append(block.weights)
            sparse.append(block.sparse)
        label_rows = labels.entry_rows()
        label_columns = column_of_label[labels.indices]
        kept = label_columns >= 0
        attributes = tuple(
            Attribute(attribute.name, "nominal", ("0", "1"))
            if is_binary[column]
            else replace(attribute, values=reader.values_of(column))
            for column, attribute in enumerate(header.attributes)
            if stays[column]
        )
        return Table(
            header.relation,
            attributes,
            *compress_rows(
                labels.n_rows,
                cells.arrays(),
                (label_rows[kept], label_columns[kept], np.ones(kept.sum())),
            ),
            weights=np.concatenate(weights),
            sparse_rows=np.concatenate(sparse),
            label_columns=tuple(new_column[self._label_columns].tolist()),
            label_parents=self._parents,
        )

    def write_rows(self, targets: Sequence[Target], advance: Advance) -> None:
        chunks = self._chunks(advance)
        blocks = ([row for _, row in row_texts(text, line)] for _, line, text in chunks)
        copy_text_rows(self._header.text, blocks, targets, self.files[0].encoding)

    def _chunks(self, advance: Advance) -> Iterator[tuple[InputFile, int, str]]:
        for file, header in zip(self.files, self._headers, strict=True):
            for line, text in file.chunks(advance, skip=header.n_lines):
                yield file, line, text

    def _blocks(
        self, reader: RowReader, advance: Advance = int
    ) -> Iterator[tuple[InputFile, Layout, Values]]:
        for file, line, text in self._chunks(advance):
            if block := reader.read(file, line, text):
                yield file, *block

    def _choose_labels(self, labels: Selection | Path | None) -> list[int]:
        """The user's choice comes first, then an XML file in the folder, then MEKA's ``-C n``."""
        file, count = self.files[0], self._header.meka_count
        position = {name: column for column, name in enumerate(self._names)}
        if isinstance(labels, Path):
            label_file = mulan_xml.read_label_file(labels)
            label_file.require_in(position, file)
        elif labels is not None:
            columns = self._columns().select(labels)
            self.label_xml = mulan_xml.label_xml([self._names[column] for column in columns])
            return columns
        else:
            found, near_miss = mulan_xml.find_label_file(file, position)
            if found is None:
                if count is None:
                    raise InputError(
                        f"cannot tell which attributes of {file.shown} are labels: its relation "
                        f"name has no -C n, and no XML file beside it fits{near_miss}. Give an XML "
                        "file, a count or the names with --labels (labels= in Python)"
                    )
                return self._columns().select(count)
            label_file = found
            if count and not file.path.name.casefold().startswith(found.path.stem.casefold()):
                by_count = self._names[:count] if count > 0 else self._names[count:]
                if set(by_count) != set(found.names):
                    warnings.warn(
                        f"taking the labels of {file.shown} from {found.path}, which disagrees "
                        f"with its -C {count}. For the latter, pass --labels {count}",
                        stacklevel=4,
                    )
        self.label_path = label_file.path
        self.label_xml, self._parents = label_file.content, label_file.parents
        return sorted(position[name] for name in label_file.names)


def _require_same_attributes(
    first: InputFile, ours: Header, other: InputFile, theirs: Header
) -> None:
    for number, pair in enumerate(zip_longest(ours.attributes, theirs.attributes), 1):
        if pair[0] != pair[1]:
            raise InputError(
                f"{first.shown} and {other.shown} have different headers: attribute {number} is "
                + " against ".join(map(_declaration, pair))
            )


def _declaration(attribute: Attribute | None) -> str:
    if attribute is None:
        return "absent"
    values = f"{{{','.join(attribute.values)}}}" if attribute.values else attribute.kind
    return shorten(f"{attribute.name} {values} {attribute.date_format or ''}".strip())
