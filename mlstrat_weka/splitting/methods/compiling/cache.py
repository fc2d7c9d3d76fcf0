"""Keeps compiled kernels on disk. It builds on numba's private classes."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache

from mlstrat_weka.splitting.methods.compiling.sources import SOURCES


def cache_for(kernel: Callable[..., Any], on_miss: Callable[[], None]) -> Any:
    """It calls ``on_miss`` just before numba would compile."""
    try:
        found: Any = _Cache(kernel)
    except (RuntimeError, OSError):
        found = _NoCache()
    found.on_miss = on_miss
    return found


class _Cache(FunctionCache):  # type: ignore[misc]
    """Unlike numba's, it notices changes to helpers, and survives damage and a full disk."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, SOURCES)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # The public method first loads all of numba's NumPy support, which takes half a second
            # and which compiled kernels do not use.
            loaded = self._load_overload(signature, context)
        except Exception:  # Damaged pickles raise anything at all.
            loaded = None
            with suppress(OSError):
                self.flush()
        if loaded is None:
            self.on_miss()
        return loaded

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


class _NoCache(NullCache):  # type: ignore[misc]
    """For where no folder is writable."""

    def load_overload(self, signature: Any, context: Any) -> None:
        self.on_miss()


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Damaged machine code would load, and then crash or give another split."""

    def save(self, key: Any, data: Any) -> None:
        content = self._dump(data)
        super().save(key, (hashlib.sha256(SOURCES + content).digest(), content))

    def load(self, key: Any) -> Any:
        stored = super().load(key)
        if not stored:
            return None
        digest, content = stored
        if digest != hashlib.sha256(SOURCES + content).digest():
            return None
        return pickle.loads(content)
