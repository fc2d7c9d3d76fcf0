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
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from mlstrat_weka.data import limits
from mlstrat_weka.errors import InputError
from mlstrat_weka.pickling import Stored

BOM = "\ufeff"
BLOCK_CHARACTERS = 2**17
"""Rows are handled in blocks of about this size, which stay in the processor's cache."""

_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SPREADSHEET_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""Of a ZIP archive, which today's spreadsheets are, and of Excel's earlier format."""
_SAVE_AS_CSV = "Save the sheet as CSV"

Advance = Callable[[int], object]
"""Is told of the bytes read, for a progress bar."""
Chunk = tuple[int, str]
"""The number of a line, and the text from there on."""


class _Streams(io.RawIOBase):
    """Every stream of a compressed file, as parallel compressors and ``cat`` make them.

    ``bz2.open`` and ``lzma.open`` stop in silence at the first that starts with padding or damage.
    """

    def __init__(self, stored: IO[bytes], new_decompressor: Callable[[], Any]) -> None:
        self._stored, self._new_decompressor = stored, new_decompressor
        self._decompressor = new_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        plain = b""
        while not plain:
            packed = b""
            if self._decompressor.eof:
                packed = self._decompressor.unused_data
                while not (packed := packed.lstrip(b"\0")):
                    if not (packed := self._stored.read(2**16)):
                        return 0
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input and not (packed := self._stored.read(2**16)):
                raise EOFError("the compressed data ends too early")
            plain = self._decompressor.decompress(packed, len(buffer))
        buffer[: len(plain)] = plain
        return len(plain)


_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": lambda stored: io.BufferedReader(_Streams(stored, bz2.BZ2Decompressor), 2**16),
    ".xz": lambda stored: io.BufferedReader(_Streams(stored, lzma.LZMADecompressor), 2**16),
}
_READ_FAULTS = (OSError, EOFError, zlib.error, lzma.LZMAError)


def plain_name(path: Path) -> Path:
    """A file's name without ``.gz`` and the like."""
    is_packed = path.suffix.lower() in _DECOMPRESSORS
    return Path(path.stem if is_packed else path.name)


@dataclass(frozen=True)
class InputFile(Stored):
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
        if plain_name(Path(path)).suffix.lower() in _SPREADSHEETS:
            raise InputError(f"{path} is a spreadsheet, which cannot be read. {_SAVE_AS_CSV}")
        encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        return cls(str(path), Path(path).absolute(), encoding, status.st_size, status.st_mtime_ns)

    @property
    def plain_name(self) -> Path:
        return plain_name(self.path)

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.shown}, line {line}: {problem}")

    def require_unchanged(self) -> None:
        now = InputFile.at(self.path)
        if (now.size, now.modified) != (self.size, self.modified):
            raise InputError(f"{self.shown} has changed since it was loaded")

    def chunks(
        self, advance: Advance = int, skip: int = 0, whole_lines: bool = True
    ) -> Generator[Chunk, None, None]:
        """Runs of whole lines after the first ``skip``, each with the number of its first line.

        Line endings stay as they are. ``advance`` is told of the bytes read.
        """
        self.require_unchanged()
        line, position = skip + 1, 0
        try:
            with self.path.open("rb") as stored, self._text(stored) as reader:
                for _ in range(skip):
                    reader.readline()
                while text := reader.read(BLOCK_CHARACTERS):
                    end = reader.readline(limits.LINE_CHARACTERS) if whole_lines else ""
                    if len(end) == limits.LINE_CHARACTERS:
                        problem = f"longer than the limit, {limits.LINE_CHARACTERS:,} characters"
                        raise self.error(line + _line_breaks(text), problem)
                    text += end
                    if not text.isascii():
                        text.encode()  # Fails at the first byte that could not be decoded.
                    advance(stored.tell() - position)
                    position = stored.tell()
                    yield line, text
                    line += _line_breaks(text)
        except UnicodeError as error:
            self._refuse_renamed_spreadsheet()
            if isinstance(error, UnicodeEncodeError):
                line += _line_breaks(error.object[: error.start])
            raise self.error(
                line,
                f"not {self.encoding} text. Name the file's encoding with --encoding "
                "(encoding= in Python), such as cp1252 or utf-16",
            ) from None
        except _READ_FAULTS as error:
            raise self.error(line, f"cannot be read from here on: {_reason(error)}") from None
        self.require_unchanged()

    def lines(self, advance: Advance = int) -> Generator[str, None, None]:
        with closing(self.chunks(advance)) as chunks:
            for _, text in chunks:
                yield from lines_of(text)

    def numbered_lines(self, advance: Advance = int) -> Generator[tuple[int, str], None, None]:
        """From 1, and without a BOM."""
        with closing(self.lines(advance)) as lines:
            if first := next(lines, "").removeprefix(BOM):
                yield 1, first
            yield from enumerate(lines, 2)

    def first_bytes(self, most: int) -> bytes:
        """Decompressed, and fewer if the file ends before."""
        try:
            with self.path.open("rb") as stored, self._plain(stored) as plain:
                # One read of ``most`` would reserve that much, however small the file is.
                content = bytearray()
                while block := plain.read(min(most - len(content), 2**20)):
                    content += block
                return bytes(content)
        except _READ_FAULTS as error:
            raise InputError(f"cannot read {self.shown}: {_reason(error)}") from None

    def _refuse_renamed_spreadsheet(self) -> None:
        if self.first_bytes(4) in _SPREADSHEET_STARTS:
            raise InputError(
                f"{self.shown} is a spreadsheet or a ZIP archive, whatever its name says. "
                f"{_SAVE_AS_CSV}, or unpack the archive"
            ) from None

    def _plain(self, stored: IO[bytes]) -> IO[bytes]:
        decompress = _DECOMPRESSORS.get(self.path.suffix.lower())
        return decompress(stored) if decompress else stored

    def _text(self, stored: IO[bytes]) -> IO[str]:
        return io.TextIOWrapper(self._plain(stored), self.encoding, "surrogateescape", newline="")


def lines_of(text: str) -> list[str]:
    """With their endings. ``str.splitlines`` would also break at form feeds and the like."""
    return io.StringIO(text, newline="").readlines()


def _line_breaks(text: str) -> int:
    lone_returns = text.count("\r") - text.count("\r\n") if "\r" in text else 0
    return text.count("\n") + lone_returns


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
