"""Compressed files of several streams, as parallel compressors and ``cat`` make them."""

import io
from collections.abc import Callable
from typing import IO, Any


def open_streams(stored: IO[bytes], new_decompressor: Callable[[], Any]) -> IO[bytes]:
    """Every stream's content. ``bz2.open`` and ``lzma.open`` stop in silence at the first that
    starts with padding or damage, and so lose its rows."""
    return io.BufferedReader(_Streams(stored, new_decompressor), 2**16)


class _Streams(io.RawIOBase):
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
