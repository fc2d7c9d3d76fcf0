"""The records of a CSV or TSV file, each with its own text, and the dialect that they are in."""

import csv
from collections import Counter
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from mlstrat_weka.data import limits
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.errors import InputError
from mlstrat_weka.pickling import Stored

_SAMPLE_RECORDS = 100


class Record(NamedTuple):
    line: int
    cells: list[str]
    text: str
    n_lines: int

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

    def records(self, file: InputFile, advance: Advance = int) -> Generator[Record, None, None]:
        pending: list[str] = []
        start = self.skip + 1

        def lines() -> Generator[str, None, None]:
            length = 0
            for _, line in islice(file.numbered_lines(advance), self.skip, None):
                length = len(line) + (length if pending else 0)
                if length > limits.LINE_CHARACTERS:
                    limit = f"the limit, {limits.LINE_CHARACTERS:,} characters"
                    raise QuotingError(
                        f"{file.shown}, line {start}: a quoted cell runs past {limit}"
                    )
                pending.append(line)
                yield line

        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
        try:
            for cells in csv.reader(
                lines(),
                delimiter=self.delimiter,
                quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                skipinitialspace=True,
                strict=True,
            ):
                yield Record(start, cells, "".join(pending), len(pending))
                start += len(pending)
                pending.clear()
        except csv.Error:
            spaces = ". If spaces separate the cells, as R writes them, pass --delimiter ' '"
            raise QuotingError(
                f"{file.shown}, line {start}: a quoted cell is not closed, or text follows its "
                'closing quote. A quote inside a cell is written ""'
                + spaces
                * (self.delimiter != " " and '" "' in "".join(pending[:1]))
            ) from None

    def sample(self, file: InputFile) -> list[Record]:
        """The first records, as far as they can be read."""
        records: list[Record] = []
        length = 0
        with closing(self.records(file)) as all_records, suppress(QuotingError):
            for record in islice(all_records, 100 * _SAMPLE_RECORDS):
                records.append(record)
                length += len(record.text)
                if (len(records) >= _SAMPLE_RECORDS and not record.is_blank) or length > 2**24:
                    break
        return records


def detect_delimiter(
    file: InputFile, tag_separator: str | None, skip: int = 0, no_header: bool = False
) -> str:
    """The delimiter that gives most records one width. The file's extension breaks a tie."""
    usual = "\t" if file.plain_name.suffix.lower() in (".tsv", ".tab") else ","

    def score(delimiter: str) -> tuple[int, bool, int]:
        records = [
            record for record in Dialect(delimiter, skip=skip).sample(file) if not record.is_blank
        ]
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        width, count = max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))
        # In a file with one column, another delimiter may be common, but the header lacks it.
        splits_tags = (
            delimiter == tag_separator and width > 1 and (no_header or len(records[0].cells) == 1)
        )
        if delimiter != usual and (splits_tags or count * 2 <= len(records)):
            return 0, False, 0
        # The header has no decimal commas or tags, so the true delimiter fits one record more.
        return count, delimiter == usual, width

    return max(",;\t|", key=score)
