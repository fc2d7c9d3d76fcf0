"""Runs the hot loops as plain Python at first, and as machine code once compiling pays.

A *kernel* is a loop over arrays that Python calls, and a *helper* is a function that only kernels
call. Neither allocates. A kernel may also serve as a helper.

Both ways must give the same result, which these rules ensure:

- Interpreted code sees only Python's own numbers (see ``views``). These compute as numba's 64-bit
  ones do, so no whole number may overflow without a mask.
- Numba adds two float32 in 32 bits. Store such a sum at once, or else make one term a ``double``.
- The result does not depend on how the work is cut into slices.
"""

import math
import time
from collections.abc import Callable, Sequence
from functools import update_wrapper
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

from numpy.typing import NDArray

# Read now: by the time a process compiles, an upgrade may have replaced the files of its code.
import mlstrat_weka.splitting.methods.compiling.sources  # noqa: F401
from mlstrat_weka.splitting.methods.compiling.views import largest_size, viewed

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

SLICE_WORK, _INTERPRETED_SLICE_WORK = 10_000_000, 20_000
_SECONDS_BEFORE_LOADING, _SECONDS_BEFORE_COMPILING = 0.3, 2.0
"""After so much interpreting, it pays to import numba and load what it has cached, or to compile.
Each is somewhat less than that takes, so a process never loses more than twice that."""
_MOST_INTERPRETED_SIZE = 300_000

# Casts, which only numba needs. It gets the NumPy types in ``machine_code.CASTS`` by these names.
signed = unsigned = int32 = int
double = float


class Kernel(Generic[Arguments, Result]):
    seconds_interpreted: ClassVar[float] = 0
    """By all kernels of this process."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        update_wrapper(self, helper(function))
        self._function: Callable[..., Result] = function
        self._compiled: Callable[..., Result] | None = None
        self._may_be_cached = True

    @property
    def slice_work(self) -> int:
        """The steps for one call. Only between calls can Python see Ctrl-C, or start compiling."""
        return SLICE_WORK if self._compiled else _INTERPRETED_SLICE_WORK

    def __call__(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        if not self._compiled:
            self._compiled = self._compiled_if_it_pays(arguments)
        if self._compiled:
            return self._compiled(*arguments)
        started = time.thread_time()
        result = self._function(*map(viewed, arguments))
        Kernel.seconds_interpreted += time.thread_time() - started
        return result

    def _compiled_if_it_pays(self, arguments: Sequence[Any]) -> Callable[..., Result] | None:
        seconds = Kernel.seconds_interpreted
        is_large = largest_size(arguments) > _MOST_INTERPRETED_SIZE
        compiling_pays = seconds > _SECONDS_BEFORE_COMPILING or is_large
        loading_pays = seconds > _SECONDS_BEFORE_LOADING and self._may_be_cached
        if not (compiling_pays or loading_pays):
            return None
        from mlstrat_weka.splitting.methods.compiling.machine_code import compiled

        self._may_be_cached = False
        return compiled(self._function, arguments, only_from_cache=not compiling_pays)


kernel = Kernel


def always_compile() -> None:
    """From now on, this process runs as one that has split often."""
    Kernel.seconds_interpreted = math.inf


def helper(function: Function) -> Function:
    """Mark a function to be compiled into the kernels that call it."""
    vars(function)["is_helper"] = True
    return function


@helper
def prefetch(array: NDArray[Any], position: Any) -> None:
    """Start loading ``array[position]``, without waiting. Any position is harmless."""
