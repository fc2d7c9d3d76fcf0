"""Has numba compile a kernel and its helpers.

The quick way uses numba's private names, which any release may change. The plain way uses only
``numba.njit``. It caches nothing and its code is slower, but the results are the same.
"""

import gc
import inspect
import sys
from collections.abc import Callable, Sequence
from functools import cache
from types import FunctionType
from typing import Any, cast

import numba
import numpy as np

Function = Callable[..., Any]

CASTS = {"signed": np.int64, "unsigned": np.uint64, "int32": np.int32, "double": np.float64}
"""An unsigned index spares a check for negative ones, and 32-bit sums go eight at a time."""
# Without numba's reference counts (_nrt), passing a tuple of arrays to a helper is free. Compiling
# is quicker without them, and without the wrappers that nothing calls.
_QUICK = {"no_cfunc_wrapper": True, "_nrt": False}
_QUICK_HELPER = {"no_cpython_wrapper": True, "forceinline": True, **_QUICK}


def compiled(kernel: Function, arguments: Sequence[Any], only_from_cache: bool) -> Function | None:
    """The kernel's machine code for such arguments, if it can be had."""
    if numba.config.DISABLE_JIT:
        return None
    # Compiling makes many objects and few cycles, so looking for those is a tenth of its time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _quick(kernel, arguments, only_from_cache)
    except Exception:  # A fault of the kernel's own comes up again when the plain one is called.
        if only_from_cache:
            return None
        return cast(Function, _jit(kernel, is_quick=False))
    finally:
        if was_collecting:
            gc.enable()


def _quick(kernel: Function, arguments: Sequence[Any], only_from_cache: bool) -> Function:
    from mlstrat_weka.splitting.methods.compiling.cache import cache_for

    def on_miss() -> None:
        if only_from_cache:
            raise LookupError(f"{kernel.__name__} is not cached")
        _announce()

    dispatcher = _jit(kernel, is_quick=True, **_QUICK)
    dispatcher._cache = cache_for(kernel, on_miss)
    dispatcher.compile(tuple(map(numba.typeof, arguments)))
    only_from_cache = False  # Other types may come later, such as a read-only array.
    return cast(Function, dispatcher)


def _jit(function: Function, is_quick: bool, **options: bool) -> Any:
    """Numba gets a copy of the function, in which the helpers and casts are numba's."""
    names = function.__globals__ | CASTS
    for name in function.__code__.co_names:
        if hasattr(names.get(name), "is_helper"):
            names[name] = _helper(inspect.unwrap(names[name]), is_quick)
    copy = FunctionType(function.__code__, names)
    return numba.njit(nogil=True, error_model="numpy", **options)(copy)


@cache
def _helper(function: Function, is_quick: bool) -> Any:
    if not is_quick:
        return _jit(function, is_quick=False)
    if function.__name__ == "prefetch":
        from mlstrat_weka.splitting.methods.compiling.prefetch import instruction

        return instruction
    return _jit(function, is_quick=True, **_QUICK_HELPER)


@cache
def _announce() -> None:
    if sys.stderr and sys.stderr.isatty():
        print("mlstrat: compiling the splitter (a few seconds, once)", file=sys.stderr)
