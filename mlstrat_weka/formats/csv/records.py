"""The records of a CSV or TSV file, each with its own text, and the dialect that they are in."""

import csv
import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from mlstrat_weka.data import limits
from mlstrat_weka.data.files import BOM, Advance, Chunk, InputFile, lines_of
from mlstrat_weka.errors import InputError
from mlstrat_weka.pickling import Stored

_SAMPLE_RECORDS = 100
_CLOSING = re.compile(r'(?:[^"]++|"")*+"(.?)', re.DOTALL)


class CsvRecord(NamedTuple):
    line: int
    cells: list[str]
    text: str
    n_lines: int
    n_absent: int = 0
    """How many of the last cells are not in the text."""

    @property
    def is_blank(self) -> bool:
        """An empty line or a spreadsheet's empty row, but not ``""``, one column's empty cell."""
        return not any(map(str.strip, self.cells)) and self.text.strip() != '""'

    @property
    def filled_width(self) -> int:
        width = len(self.cells)
        while width and not self.cells[width - 1].strip():
            width -= 1
        return width


class QuotingError(InputError):
    pass


@dataclass(frozen=True)
class Dialect(Stored):
    delimiter: str
    quoted: bool = True
    skip: int = 0
    """The lines at the start that are no records."""
    is_padded: bool = False
    """Whether any run of spaces and tabs is one delimiter, and none at the ends of a line."""
    is_ragged: bool = False
    """Whether rows may end before the header does, or run past it."""
    keeps_empty: bool = False
    """Whether a line of empty cells is a row, in a table that has only labels or none."""
    keeps_last_empty: bool = False
    """Whether that also holds below the last filled row, where editors leave such lines."""

    def records(
        self, file: InputFile, advance: Advance = int, longest: int | None = None
    ) -> Generator[CsvRecord, None, None]:
        """``longest`` is a lower limit for a record of several lines."""
        with closing(file.chunks(advance, self.skip)) as chunks:
            for chunk in chunks:
                yield from self.records_from(file, chunk, chunks, longest)

    def records_from(
        self, file: InputFile, chunk: Chunk, later: Iterator[Chunk], longest: int | None = None
    ) -> Generator[CsvRecord, None, None]:
        """Those in one chunk of the file, and in as many later ones as a quoted cell runs into."""
        pending: list[str] = []
        start = end = chunk[0]

        def texts(held: IO[bytes]) -> Generator[str, None, None]:
            """The csv module takes four bytes a character, so a cell waits until it closes."""
            nonlocal end
            length = 0
            for first, content in chain([chunk], later):
                if first == 1:
                    content = content.removeprefix(BOM)
                is_within_cell = pending and '"' not in content.replace('""', "")
                pieces = [content] if is_within_cell else lines_of(content)
                for line, text in enumerate(pieces, first):
                    length = len(text) + (length if pending else 0)
                    if pending:
                        if length > (longest or limits.LINE_CHARACTERS):
                            raise OverflowError
                        held.write(text.encode())
                        if not (quote := '"' in text and _CLOSING.match(text)):
                            continue
                        if quote[1] not in self.delimiter + "\t" * self.is_padded + "\r\n":
                            raise csv.Error
                        held.seek(0)
                        text = held.read().decode()
                        held.seek(0)
                        held.truncate()
                    end = line
                    pending.append(text)
                    yield _unpadded(text, len(pending) == 1) if self.is_padded else text
                if not pending:
                    return

        csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.LINE_CHARACTERS))
        try:
            with SpooledTemporaryFile(2**22) as held:
                for cells in csv.reader(
                    texts(held),
                    delimiter=self.delimiter,
                    quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                    skipinitialspace=True,
                    strict=True,
                ):
                    yield CsvRecord(start, cells, "".join(pending), end - start + 1)
                    start = end + 1
                    pending.clear()
        except OverflowError:
            raise QuotingError(
                f"{file.shown}, line {start}: a quoted cell is not closed within the limit, "
                f'{limits.LINE_CHARACTERS:,} characters. A quote inside a cell is written ""'
            ) from None
        except csv.Error:
            problem = (
                f"{file.shown}, line {start}: a quoted cell is not closed, or text follows its "
                'closing quote. A quote inside a cell is written ""'
            )
            if self.delimiter != " " and pending and '" "' in pending[0]:
                problem += ". If spaces separate the cells, as R writes them, pass --delimiter ' '"
            raise QuotingError(problem) from None

    def sample(self, file: InputFile) -> list[CsvRecord]:
        """The first records, as far as they can be read."""
        records: list[CsvRecord] = []
        length = 0
        with closing(self.records(file, longest=2**20)) as all_records, suppress(QuotingError):
            for record in islice(all_records, 100 * _SAMPLE_RECORDS):
                records.append(record)
                length += len(record.text)
                if (len(records) >= _SAMPLE_RECORDS and not record.is_blank) or length > 2**24:
                    break
        return records


def _unpadded(text: str, is_first: bool) -> str:
    return (text.strip() if is_first else text.rstrip()).replace("\t", " ") + "\n"


def detect_delimiter(
    file: InputFile,
    tag_separator: str | None,
    skip: int = 0,
    no_header: bool = False,
    is_ragged: bool = False,
) -> str:
    """The delimiter that gives most records one width. The file's extension breaks a tie."""
    usual = "\t" if file.plain_name.suffix.lower() in (".tsv", ".tab") else ","

    def score(delimiter: str) -> tuple[int, bool, int]:
        records = [
            record for record in Dialect(delimiter, skip=skip).sample(file) if not record.is_blank
        ]
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        width, count = max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))
        count = widths.total() if is_ragged else count
        # In a file with one column, another delimiter may be common, but the header lacks it.
        splits_tags = (
            delimiter == tag_separator and width > 1 and (no_header or len(records[0].cells) == 1)
        )
        if delimiter != usual and (splits_tags or count * 2 <= len(records)):
            return 0, False, 0
        # The header has no decimal commas or tags, so the true delimiter fits one record more.
        return count, delimiter == usual, width

    return max(",;\t|", key=score)
