"""fastText's lines: ``__label__cat __label__dog some words`` is a text with two labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from mlstrat_weka.data.copy import TextCopy
from mlstrat_weka.data.files import Advance, InputFile
from mlstrat_weka.data.source import TextSource
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Labels, Reading
from mlstrat_weka.labels.tables import from_rows

_LABEL = r"__label__(?<![^ \t\v\f\0]__label__)([^ \t\r\n\v\f\0]+)"
"""As in fastText, any word of a line can be a label, and only ASCII's blanks end a word."""


def is_fasttext(file: InputFile) -> bool:
    """Whether at least half of its first lines have a label."""
    with closing(file.numbered_lines()) as lines, suppress(InputError):
        texts = list(islice((text for _, text in lines if not text.isspace()), 100))
        n_labelled = sum(re.search(_LABEL, text) is not None for text in texts)
        return bool(texts) and 2 * n_labelled >= len(texts)
    return False


class FastTextSource(TextSource):
    """The one column is what remains of a line without its labels."""

    names = ("text",)

    def __init__(self, files: Sequence[InputFile], has_labels: bool) -> None:
        self.files = files
        self._has_labels = has_labels

    def copy(self) -> TextCopy:
        copy = TextCopy(self)
        # The parts of cooking.train are not all for training, and a line has no room for a column.
        copy.suffix = ".txt"
        copy.names = ()
        return copy

    def _read_labels(self, reading: Reading, advance: Advance) -> Labels:
        tags = ([" ".join(re.findall(_LABEL, text))] for text in self.row_texts(advance))
        reading = replace(reading, label_format="tags", tag_pattern="[^ ]+")
        names = ["labels"] if self._has_labels else []
        return from_rows(names, tags, reading)

    def _values(self, columns: Sequence[int]) -> Iterator[Iterable[Any]]:
        for text in self.row_texts(int):
            words = " ".join(re.sub(_LABEL, "", text).split())
            yield [words or None] * len(columns)
