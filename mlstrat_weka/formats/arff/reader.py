"""ARFF files, as Mulan and MEKA use them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.data.row_keys import key_of_values, keys_of_entries
from mlstrat_weka.data.selection import Selection
from mlstrat_weka.data.source import TextSource, require_rows
from mlstrat_weka.data.table import Attribute, Table, compress_rows, label_cells
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats import mulan_xml
from mlstrat_weka.formats.arff.copy import ArffCopy
from mlstrat_weka.formats.arff.header import Header, read_header
from mlstrat_weka.formats.arff.labels import labels_of_attributes
from mlstrat_weka.formats.arff.rows import RowReader, Values, row_texts
from mlstrat_weka.formats.arff.tokens import TokenLayout
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.reading import warn


class _SparseCells:
    """The cells of some columns that are not 0, with NaN for a missing value."""

    def __init__(self) -> None:
        self.n_rows = 0
        self._rows: list[NDArray[np.int32]] = []
        self._columns: list[NDArray[np.int32]] = []
        self._values: list[NDArray[np.float64]] = []

    def add(
        self,
        n_rows: int,
        rows: NDArray[np.int64],
        columns: NDArray[np.int64],
        values: NDArray[np.float64],
    ) -> None:
        """Append ``n_rows`` rows, which ``rows`` counts from 0."""
        self._rows.append((rows + self.n_rows).astype(np.int32))
        self._columns.append(columns.astype(np.int32))
        self._values.append(values)
        self.n_rows += n_rows

    def arrays(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        return (
            np.concatenate(self._rows),
            np.concatenate(self._columns),
            np.concatenate(self._values),
        )

    def by_column(self, width: int) -> Iterator[tuple[NDArray[np.int32], NDArray[np.float64]]]:
        rows, columns, values = self.arrays()
        order = np.argsort(columns.astype(np.min_scalar_type(width)), kind="stable")
        for cells in np.split(order, np.cumsum(np.bincount(columns, minlength=width)))[:-1]:
            yield rows[cells], values[cells]


class ArffSource(TextSource):
    is_dense = False

    def __init__(self, files: Sequence[InputFile], labels: Selection | Path | None) -> None:
        self.files = files
        self._headers = [read_header(file) for file in files]
        self.header = self._headers[0]
        for file, header in zip(files[1:], self._headers[1:], strict=True):
            _require_same_attributes(files[0], self.header, file, header)
        self.names = [attribute.name for attribute in self.header.attributes]
        self._parents: dict[str, str] = {}
        self.label_columns = self._choose_labels(labels)
        self._question_relation()

    def header_text(self, n_rows: int) -> str:
        return self.header.text

    def copy(self) -> ArffCopy:
        return ArffCopy(self)

    def feature_blocks(self) -> Iterator[list[bytes]]:
        columns = self._feature_columns()
        reader = RowReader(self.header.attributes, keep=columns)
        is_feature = np.isin(np.arange(len(self.names)), columns)
        is_text = np.array([a.kind in ("string", "date") for a in self.header.attributes])
        for _, block, found in self._blocks(reader):
            chosen, are_texts = is_feature[block.columns], is_text[block.columns]
            numbers = (cells[chosen & ~are_texts] for cells in (block.rows, block.columns, found))
            keys, words = keys_of_entries(len(block.lines), *numbers), reader.forget_texts()
            texts: list[list[Any]] = [[] for _ in keys]
            for entry in np.flatnonzero(chosen & are_texts & ~np.isnan(found)).tolist():
                column = int(block.columns[entry])
                texts[block.rows[entry]] += column, words[column][int(found[entry])]
            yield [key_of_values(row) + key for row, key in zip(texts, keys, strict=True)]

    def table(self, labels: Labels) -> Table:
        header = self.header
        ignored_names = set(self.ignored_names())
        if relational := [name for name in header.relational if name not in ignored_names]:
            raise InputError(
                f"{self.files[0].shown} has a relational attribute, {shorten(relational[0])}, "
                "which cannot be handed to Mulan. Leave it out with --ignore (ignore= in Python)"
            )
        stays = np.ones(len(self.names), bool)
        stays[list(self.ignored)] = False
        new_column = stays.cumsum() - 1
        reader = RowReader(header.attributes, keep=np.flatnonzero(stays).tolist())
        # A binary label's cells come from `labels`, where {1,0} and {no,yes} are resolved.
        multiclass, label_of_name = (
            set(labels.multiclass),
            {n: i for i, n in enumerate(labels.names)},
        )
        column_of_label = np.full(labels.n_labels, -1)
        is_binary = np.zeros(len(self.names), bool)
        for column in self.label_columns:
            if self.names[column] not in multiclass:
                column_of_label[label_of_name[self.names[column]]] = new_column[column]
                is_binary[column] = True
        is_date = np.array([attribute.kind == "date" for attribute in header.attributes])
        is_copied = stays & ~is_binary
        cells, weights, sparse = _SparseCells(), [], []
        for _, block, found in self._blocks(reader):
            kept = ((found != 0) | is_date[block.columns]) & is_copied[block.columns]
            columns = new_column[block.columns[kept]]
            cells.add(len(block.lines), block.rows[kept], columns, found[kept])
            weights.append(block.weights)
            sparse.append(block.sparse)
        rows, label_numbers, values = label_cells(labels)
        label_columns = column_of_label[label_numbers]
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
                (rows[kept], label_columns[kept], values[kept]),
            ),
            weights=np.concatenate(weights),
            sparse_rows=np.concatenate(sparse),
            label_columns=tuple(new_column[self.label_columns].tolist()),
            label_parents=self._parents,
        )

    def _read_labels(self, reading: Reading, advance: Advance) -> Labels:
        cells, vocabularies = self._stored(self.label_columns, advance)
        stored = cells.by_column(len(vocabularies))
        return labels_of_attributes(self.label_names(), vocabularies, stored, cells.n_rows, reading)

    def _cells(self, columns: list[int]) -> Iterable[NDArray[Any]]:
        cells, vocabularies = self._stored(columns, int)
        for words, (rows, values) in zip(vocabularies, cells.by_column(len(columns)), strict=True):
            dense = np.zeros(cells.n_rows)
            dense[rows] = values
            if words:
                yield np.array([*words, None], object)[np.nan_to_num(dense, nan=-1).astype(np.intp)]
            else:
                yield dense

    def _stored(
        self, columns: Sequence[int], advance: Advance
    ) -> tuple[_SparseCells, list[tuple[str, ...]]]:
        """The cells of some columns that are not 0, and what each column's numbers stand for."""
        reader = RowReader(self.header.attributes, keep=columns)
        place_of_column = np.full(len(self.names), -1)
        place_of_column[columns] = range(len(columns))
        is_chosen = place_of_column >= 0
        cells = _SparseCells()
        self.sizes = [0] * len(self.files)
        for number, block, found in self._blocks(reader, advance):
            self.sizes[number] += len(block.lines)
            kept = np.flatnonzero(is_chosen.take(block.columns) & (found != 0))
            places = place_of_column[block.columns[kept]]
            cells.add(len(block.lines), block.rows[kept], places, found[kept])
        require_rows(self.files, cells.n_rows)
        return cells, [reader.values_of(column) for column in columns]

    def _texts(self, number: int, advance: Advance) -> Iterator[tuple[int, str]]:
        for line, text in self.files[number].chunks(advance, self._headers[number].n_lines):
            yield from row_texts(text, line)

    def _blocks(
        self, reader: RowReader, advance: Advance = int
    ) -> Iterator[tuple[int, TokenLayout, Values]]:
        for number, (file, header) in enumerate(zip(self.files, self._headers, strict=True)):
            for line, text in file.chunks(advance, header.n_lines):
                if block := reader.read(file, line, text):
                    yield number, *block

    def _choose_labels(self, labels: Selection | Path | None) -> list[int]:
        """The user's choice comes first, then an XML file in the folder, then MEKA's ``-C n``."""
        file, count = self.files[0], self.header.meka_count
        position = {name: column for column, name in enumerate(self.names)}
        if isinstance(labels, Path):
            label_file = mulan_xml.read_label_file(labels)
            label_file.require_in(position, file)
        elif labels is not None:
            columns = self.column_names().select(labels)
            self.label_xml = mulan_xml.label_xml([self.names[column] for column in columns])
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
                return self._counted_labels(count)
            label_file = found
        self.label_path = label_file.path
        self.label_xml, self._parents = label_file.content, label_file.parents
        return sorted(position[name] for name in label_file.names)

    def _counted_labels(self, count: int) -> list[int]:
        columns = self.column_names().select(count)
        if moving := self.header.filter_that_may_move_labels():
            counted = first_few([shorten(self.names[column]) for column in columns], 3)
            raise InputError(
                f"the relation name of {self.files[0].shown} says -C {count}, but Weka's filter "
                f"{moving} has since changed the attributes, so the labels may have moved. Name "
                f"them with --labels (labels= in Python). If they are still {counted}, pass "
                f"--labels {count}"
            )
        return columns

    def _question_relation(self) -> None:
        """MEKA believes the relation name alone, and every copy of the rows keeps that name."""
        count = self.header.meka_count
        if not count or not self.label_columns:
            return
        by_count = self.names[:count] if count > 0 else self.names[count:]
        if by_count == self.label_names():
            return
        file, xml = self.files[0], self.label_path
        doubt = (
            f"the labels of {file.shown} are taken from {xml or 'your choice'}, which disagrees "
            f"with its -C {count}. MEKA would learn {first_few(by_count, 3)} instead, from this "
            "file or plain copies of it. `convert --to meka` and `split --to meka` correct that"
        )
        if xml and not file.path.name.casefold().startswith(mulan_xml.xml_stem(xml)):
            doubt += f". If that XML file belongs to other data, pass --labels {count}"
        warn(doubt)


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
