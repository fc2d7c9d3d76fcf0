"""A JSON file that is one array of objects. It is read an object at a time, as JSON Lines is."""

import json
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import Any

from mlstrat_weka.data import limits
from mlstrat_weka.data.files import BOM, Advance, InputFile
from mlstrat_weka.formats.json_lines import JsonLinesCopy, JsonLinesSource

_MARK = re.compile(rf"[{BOM}\s]*(\[\s*\]|.?)\s*")
"""What stands between the objects."""
_LONGEST_TOKEN = 20
"""But for a string. A fault this near to the end of what was read may be the cut alone."""


def is_json_array(file: InputFile) -> bool:
    with closing(file.chunks(whole_lines=False)) as chunks:
        _, start = next(chunks, (1, ""))
        return start.removeprefix(BOM).lstrip().startswith("[")


class JsonArraySource(JsonLinesSource):
    newline = ""

    def copy(self) -> "JsonArrayCopy":
        return JsonArrayCopy(self)

    def header_text(self, n_rows: int) -> str:
        return "[\n"

    def place_of(self, row: int) -> str:
        """All its objects may be on one line."""
        place = super().place_of(row)
        if len(self.files) == 1:
            place += f" (object {row + 1})"
        return place

    def _texts(self, number: int, advance: Advance) -> Iterator[tuple[int, str]]:
        return ((line, text) for line, text, _ in self._objects(number, advance))

    def _objects(self, number: int, advance: Advance) -> Iterator[tuple[int, str, dict[str, Any]]]:
        file = self.files[number]
        decode = json.JSONDecoder().raw_decode
        text = ""
        line = 1
        n_objects = 0
        enough = 0
        # An empty chunk stands for the end of the file.
        for _, chunk in chain(file.chunks(advance, whole_lines=False), [(0, "")]):
            text += chunk
            done = 0
            if chunk and len(text) < enough:
                continue
            while True:
                mark = _MARK.match(text, done)
                if not mark or (chunk and mark.end() == len(text)):
                    break
                start = mark.end()
                place = f"object {n_objects + 1:,}"
                first_line = line + text.count("\n", done, start)
                if n_objects:
                    expected = ","
                    closes = mark[1] == "]"
                else:
                    expected = "["
                    closes = mark[1].endswith("]")  # The array is empty.
                if closes and start == len(text):
                    return
                if mark[1] != expected:
                    problem = "text follows the array" if "]" in mark[1] else "expected , or ]"
                    raise file.error(first_line, f"not valid JSON before {place} ({problem})")
                try:
                    row, end = decode(text, start)
                except json.JSONDecodeError as error:
                    is_cut = "Unterminated" in error.msg or error.pos > len(text) - _LONGEST_TOKEN
                    if chunk and is_cut:
                        break
                    problem = f"not valid JSON in {place} ({error.msg.removesuffix(' at')})"
                    raise file.error(line + text.count("\n", done, error.pos), problem) from None
                except (ValueError, RecursionError):
                    problem = "a number is too long, or the nesting too deep"
                    raise file.error(first_line, problem) from None
                if not isinstance(row, dict):
                    raise file.error(
                        first_line, "the array must hold JSON objects, one for each row"
                    )
                yield first_line, text[start:end], row
                line = first_line + text.count("\n", start, end)
                done = end
                n_objects += 1
            # A long object is tried again only when twice as much of it has been read.
            text = text[done:]
            enough = min(2 * len(text), limits.LINE_CHARACTERS + 1)
            if len(text) > limits.LINE_CHARACTERS:
                limit = f"the limit, {limits.LINE_CHARACTERS:,} characters"
                raise file.error(line, f"object {n_objects + 1:,} is longer than {limit}")


class JsonArrayCopy(JsonLinesCopy):
    between = ",\n"
    end = "\n]\n"
