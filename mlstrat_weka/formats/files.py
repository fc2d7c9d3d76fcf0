"""Input files: what format they are in, their lines, and whether they changed between readings."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import stat
import zlib
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from mlstrat_weka.errors import InputError
from mlstrat_weka.formats import limits

BOM = "\ufeff"
BLOCK_CHARACTERS = 2**17
"""Rows are handled in blocks of about this size, which stay in the processor's cache."""

_DECOMPRESSORS: dict[str, Callable[..., IO[Any]]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


@dataclass(frozen=True)
class InputFile:
    """A file that is read once for its labels, and again for its features or rows."""

    shown: str
    """The path as the user gave it, for messages."""
    path: Path
    encoding: str
    size: int
    modified: int

    @classmethod
    def at(cls, path: str | os.PathLike[str], encoding: str = "utf-8") -> "InputFile":
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise InputError(f"there is no text encoding named {encoding!r}") from None
        try:
            status = Path(path).stat()
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {path}: {_reason(error)}") from None
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise InputError(f"{path} is {kind}, not a file")
        encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        return cls(str(path), Path(path).absolute(), encoding, status.st_size, status.st_mtime_ns)

    @property
    def plain_name(self) -> Path:
        """The file's name without ``.gz`` and the like."""
        packed = self.path.suffix.lower() in _DECOMPRESSORS
        return Path(self.path.stem if packed else self.path.name)

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.shown}, line {line}: {problem}")

    def require_unchanged(self) -> None:
        now = InputFile.at(self.path)
        if (now.size, now.modified) != (self.size, self.modified):
            raise InputError(f"{self.shown} has changed since it was loaded")

    def lines(self, advance: Callable[[int], object] = int) -> Generator[str, None, None]:
        """Each line with its own line ending. ``advance`` is told of the bytes read."""
        self.require_unchanged()
        number = position = 0
        try:
            with self.path.open("rb") as stored, self._text(stored) as text:
                next_line = partial(text.readline, limits.LINE_CHARACTERS + 1)
                for number, line in enumerate(iter(next_line, ""), 1):
                    if len(line) > limits.LINE_CHARACTERS:
                        raise self.error(
                            number, f"longer than the limit, {limits.LINE_CHARACTERS:,} characters"
                        )
                    if not number % 256:
                        advance(stored.tell() - position)
                        position = stored.tell()
                    yield line
                advance(self.size - position)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                number += error.object.count(b"\n", 0, error.start)
            raise self.error(
                number + 1,
                f"not {self.encoding} text. Name the file's encoding with --encoding "
                "(encoding= in Python), such as cp1252 or utf-16",
            ) from None
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            where = f" after line {number}" if number else ""
            raise InputError(f"cannot read {self.shown}{where}: {_reason(error)}") from None
        self.require_unchanged()

    def _text(self, stored: IO[bytes]) -> IO[str]:
        if decompress := _DECOMPRESSORS.get(self.path.suffix.lower()):
            return decompress(stored, "rt", encoding=self.encoding, newline="")
        return io.TextIOWrapper(stored, self.encoding, newline="")


def shorten(text: str) -> str:
    """A piece of the user's file, quoted for a message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
