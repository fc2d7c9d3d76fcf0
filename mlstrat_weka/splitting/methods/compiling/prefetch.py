"""A hint to the processor's cache, for kernels that jump about in arrays too large for it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

_FOR_READING, _KEEP_CLOSE, _DATA = 0, 3, 1


def instruction(array: Any, position: Any) -> None:
    """What ``prefetch`` compiles to."""


def _typing(context: Any) -> Any:
    return lambda array, position: types.void


def _lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    position = context.cast(builder, arguments[1], signature.args[1], types.intp)
    pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
    address = builder.bitcast(builder.gep(array.data, [position]), pointer)
    kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
    intrinsic = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
    builder.call(intrinsic, [address, *map(flag, (_FOR_READING, _KEEP_CLOSE, _DATA))])
    return context.get_dummy_value()


type_callable(instruction)(_typing)
lower_builtin(instruction, types.Array, types.Integer)(_lowering)
