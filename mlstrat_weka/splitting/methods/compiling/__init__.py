"""How the hot loops become machine code.

A *kernel* is a loop over plain arrays that Python calls, and a *helper* is a function that only
kernels call. Neither allocates. A kernel may also serve as a helper.
"""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# Numba keeps an unsigned number unsigned under int(), and mixing the two kinds gives a float.
signed = cast(Callable[[Any], int], np.int64)


class Kernel(Generic[Arguments, Result]):
    """Compiled on first use, and cached wherever a folder is writable."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        update_wrapper(self, helper(function))
        self._function = function
        self._compiled: Callable[..., Result] | None = None

    def __call__(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        if self._compiled is None:
            from mlstrat_weka.splitting.methods.compiling.machine_code import compiled

            self._compiled = compiled(self._function, arguments)
        return self._compiled(*arguments)


kernel = Kernel


def helper(function: Function) -> Function:
    """Mark a function to be compiled into the kernels that call it."""
    vars(function)["is_helper"] = True
    return function


@helper
def prefetch(array: NDArray[Any], position: Any) -> None:
    """Start loading ``array.flat[position]``, without waiting. Any position is harmless."""
