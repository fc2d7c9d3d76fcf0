"""Has numba compile a kernel and its helpers.

The quick way uses numba's private names, which any release may change. The plain way uses only
``numba.njit``. It caches nothing and its code is slower, but the results are the same.
"""

import gc
import inspect
from collections.abc import Callable, Sequence
from functools import cache
from types import FunctionType
from typing import Any

import numba

Function = Callable[..., Any]

# Without numba's reference counts (_nrt), passing a tuple of arrays to a helper is free. Compiling
# is quicker without them, and without the wrappers that nothing calls.
_QUICK = {"no_cfunc_wrapper": True, "_nrt": False}
_QUICK_HELPER = {"no_cpython_wrapper": True, "forceinline": True, **_QUICK}


def compiled(kernel: Function, arguments: Sequence[Any]) -> Function:
    """The kernel's machine code for such arguments."""
    if numba.config.DISABLE_JIT:
        return kernel
    # Compiling makes many objects and few cycles, so looking for those is a tenth of its time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from mlstrat_weka.splitting.methods.compiling.cache import cache_for

        quick = _jit(kernel, is_quick=True, **_QUICK)
        quick._cache = cache_for(kernel)
        quick.compile(tuple(map(numba.typeof, arguments)))
    except Exception:  # A fault of the kernel's own comes up again when this one is called.
        quick = _jit(kernel, is_quick=False)
    finally:
        if was_collecting:
            gc.enable()
    result: Function = quick
    return result


def _jit(function: Function, is_quick: bool, **options: bool) -> Any:
    """Numba gets a copy of the function, which finds compiled helpers under its helpers' names."""
    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if hasattr(names.get(name), "is_helper"):
            names[name] = _helper(inspect.unwrap(names[name]), is_quick)
    copy = FunctionType(function.__code__, names)
    return numba.njit(nogil=True, error_model="numpy", **options)(copy)


@cache
def _helper(function: Function, is_quick: bool) -> Any:
    if is_quick and function.__name__ == "prefetch":
        from mlstrat_weka.splitting.methods.compiling.prefetch import instruction

        return instruction
    return _jit(function, is_quick, **(_QUICK_HELPER if is_quick else {}))
